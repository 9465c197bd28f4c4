import { once } from "node:events";
import { defineWorkflow } from "../../src/index.js";
import { scratchFolder, specialist, table } from "./assay.js";
import { openServer, TEAM } from "./server.js";
import { stockYard, stored } from "./yard.js";

export const CHANGE = "Mark shipment S12 as rejected";

/** A team's server on the yard's records. `statusNow()` gives the status that `CHANGE` is about. */
export async function openYardServer(options = {}) {
  const home = scratchFolder();
  await stockYard(home);
  const server = await openServer({ home, serveKeys: TEAM, ...options });
  const statusNow = async () => (await stored(home, "shipments")).find(({ id }) => id === "S12").status;
  return { ...server, statusNow };
}

/** A specialist that answers "Open the gate" once `release()` is called, unless its run is cancelled first. */
export function gate(more = {}) {
  const opened = new AbortController();
  const held = specialist(
    "gate",
    async (_, { signal }) => {
      if (!opened.signal.aborted) await once(opened.signal, "abort", { signal });
      return table(["carts"], [7]);
    },
    more,
  );
  const steps = (params, { firstId }) => [{ id: firstId, tool: "gate", params }];
  const workflows = [defineWorkflow({ name: "gate", triggers: ["open the gate"], slots: {}, steps })];
  return Object.assign(held, { workflows, release: () => opened.abort() });
}
