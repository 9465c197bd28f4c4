import { DEFAULT_USER } from "../../../state/user.js";
import { serveOverStdio } from "../../mcp/stdio.js";
import type { Run } from "../program.js";
import { serving } from "../serving.js";

export const mcp: Run = (_, flags, terminal) =>
  serving(flags, terminal, (context, signal) =>
    serveOverStdio(context, { user: DEFAULT_USER, signal, onError: (error) => terminal.complain(error) }),
  );
