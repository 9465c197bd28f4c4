import { DEFAULT_USER } from "../../../state/user.js";
import { serveOverStdio } from "../../mcp/stdio.js";
import { openRuntime } from "../../open-runtime.js";
import { engineOptions } from "../engine-options.js";
import type { Run } from "../program.js";
import { untilStopped } from "../until-stopped.js";

export const mcp: Run = async (_, flags, terminal) => {
  // The configuration may name this very command as a server, or as a specialist's, and each would start another.
  const runtime = await openRuntime({ ...engineOptions(flags).options, mcpServers: {}, specialists: [] });
  try {
    // A store that cannot be opened is reported now, and not to the first client.
    await runtime.waste.own();
    const onError = (error: Error) => terminal.complain(error);
    return await untilStopped(terminal, (signal) => serveOverStdio(runtime, { user: DEFAULT_USER, signal, onError }));
  } finally {
    await runtime.close();
  }
};
