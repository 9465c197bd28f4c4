import { wasteService } from "../../../services/waste/index.js";
import { DEFAULT_USER } from "../../../state/user.js";
import { serveOverStdio } from "../../mcp/stdio.js";
import { engineOptions } from "../engine-options.js";
import type { Run } from "../program.js";
import { untilStopped } from "../until-stopped.js";

export const mcp: Run = async (_, flags, terminal) => {
  const { options, settings } = engineOptions(flags);
  const { now = () => new Date() } = options;
  const service = wasteService({ settings, now });
  try {
    const context = { waste: await service.own(), now, settings };
    const onError = (error: Error) => terminal.complain(error);
    return await untilStopped(terminal, (signal) => serveOverStdio(context, { user: DEFAULT_USER, signal, onError }));
  } finally {
    await service.close();
  }
};
