import type { Terminal } from "./terminal.js";

/** Runs a server, whose signal Ctrl-C or SIGTERM aborts. */
export async function untilStopped(terminal: Terminal, serve: (signal: AbortSignal) => Promise<void>): Promise<number> {
  const stop = () => terminal.cancel();
  process.once("SIGTERM", stop);
  try {
    await terminal.cancellable(serve);
    return 0;
  } finally {
    process.off("SIGTERM", stop);
  }
}
