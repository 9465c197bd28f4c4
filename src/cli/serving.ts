import { wasteService } from "../../services/waste/index.js";
import type { ReadContext } from "../../services/waste/tools/index.js";
import type { Settings } from "../../state/settings.js";
import { engineOptions } from "./engine-options.js";
import type { Flags } from "./flags.js";
import type { Terminal } from "./terminal.js";

/** Runs a server on the waste store. Ctrl-C or SIGTERM aborts its signal, and the store is closed once it has ended. */
export async function serving(
  flags: Flags,
  terminal: Terminal,
  serve: (context: ReadContext & { settings: Settings }, signal: AbortSignal) => Promise<void>,
): Promise<number> {
  const { options, settings } = engineOptions(flags);
  const { now = () => new Date() } = options;
  const service = wasteService({ settings, now });
  const stop = () => terminal.cancel();
  try {
    const waste = await service.own();
    process.once("SIGTERM", stop);
    await terminal.cancellable((signal) => serve({ waste, now, settings }, signal));
    return 0;
  } finally {
    process.off("SIGTERM", stop);
    await service.close();
  }
}
