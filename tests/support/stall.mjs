// A specialist whose step lasts until its run is cancelled. Ask "Stall".
import { once } from "node:events";
import { z } from "zod";

async function run(_params, { signal }) {
  if (!signal.aborted) await once(signal, "abort");
  throw signal.reason;
}

export default {
  name: "staller",
  description: "Never answers.",
  tools: [{ name: "stall", description: "Never answers.", input: z.object({}), effect: "read", run }],
  workflows: [
    {
      name: "stall",
      triggers: ["stall"],
      slots: {},
      steps: (params, { firstId }) => [{ id: firstId, tool: "stall", params }],
    },
  ],
};
