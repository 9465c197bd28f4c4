import { once } from "node:events";
import { startServer } from "../../server/start.js";
import { engineOptions } from "../engine-options.js";
import type { Run } from "../program.js";
import { untilStopped } from "../until-stopped.js";

export const serve: Run = (_, flags, terminal) =>
  untilStopped(terminal, async (signal) => {
    const { host = "127.0.0.1", port = 4000 } = flags;
    const server = await startServer(engineOptions(flags).options, { host, port });
    terminal.print([`Listening on ${server.url}`, "Open that address in a browser to ask a question."]);
    if (!signal.aborted) await once(signal, "abort");
    await server.close();
  });
