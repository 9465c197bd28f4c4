import type { WasteService } from "../../../../services/waste/contract.js";
import { type ReadTool, WASTE_TOOLS } from "../../../../services/waste/tools/index.js";
import type { Tool } from "../../../../state/specialist.js";
import { recordsInUse } from "./records-in-use.js";
import { suits } from "./suits.js";
import { resultOf } from "./tables.js";
import { approvedEdits, reset, SEVERAL } from "./writes.js";

/** The waste tools as the specialist offers them, and two that change several records under one approval. */
export function specialistTools(service: WasteService): Tool[] {
  const shared = WASTE_TOOLS.map((tool) => {
    if (tool.effect === "read") return read(tool, service);
    return tool.effect === "write" ? approvedEdits(tool, service) : reset(tool.name, service);
  });
  const all = [...shared, ...SEVERAL.map((tool) => approvedEdits(tool, service))];
  return all.map((tool) => ({ ...tool, suits: (topic, catalogue) => suits(tool.name, topic, catalogue) }));
}

function read(tool: ReadTool, service: WasteService): Tool {
  const { name, description, input } = tool;
  return {
    name,
    description,
    input,
    effect: "read",
    async run(given, { data, now, settings }) {
      const waste = await recordsInUse(service, await data.catalogue());
      return { ...resultOf(tool, await tool.read(given, { waste, now, settings })), source: waste.store.name };
    },
  };
}
