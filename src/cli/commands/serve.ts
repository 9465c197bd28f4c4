import { once } from "node:events";
import { listen } from "../../server/listen.js";
import type { Run } from "../program.js";
import { serving } from "../serving.js";

export const serve: Run = (_, flags, terminal) =>
  serving(flags, terminal, async (context, signal) => {
    const { host = "127.0.0.1", port = 4000 } = flags;
    const server = await listen(context, { host, port, onError: (error) => terminal.complain(error) });
    if (flags.data) terminal.note("The waste routes do not read --data. Add records with assay import.");
    terminal.print([`Listening on ${server.url}`, `The routes are described at ${server.url}/api-docs`]);
    if (!signal.aborted) await once(signal, "abort");
    await server.close();
  });
