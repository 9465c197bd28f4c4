// A specialist of your own, with a read and a write:
//   assay ask "How many gloves are in stock?" --specialist examples/stockroom.mjs
//   assay ask "Restock 40 gloves" --specialist examples/stockroom.mjs --thread shop
//   assay approve --thread shop --specialist examples/stockroom.mjs
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { defineTool, defineWorkflow } from "assay-graph";
import { z } from "zod";

const Item = z.enum(["gloves", "masks", "goggles"]);
const file = ({ settings }) => join(settings.home, "stock.json");
const load = (context) =>
  existsSync(file(context)) ? JSON.parse(readFileSync(file(context), "utf8")) : { gloves: 120, masks: 45, goggles: 8 };
const level = (item, count) => ({ table: { columns: [{ name: "item" }, { name: "stock" }], rows: [[item, count]] } });

const stockLevel = defineTool({
  name: "stock_level",
  description: "How many of an item are in the stockroom.",
  input: z.object({ item: Item }),
  effect: "read",
  run: ({ item }, context) => level(item, load(context)[item]),
});

const restock = defineTool({
  name: "restock",
  description: "Adds a delivery to the stockroom.",
  input: z.object({ item: Item, count: z.number().int().positive() }),
  effect: "write",
  preview: ({ item, count }, context) => `Add ${count} ${item} to the ${load(context)[item]} in stock.`,
  run({ item, count }, context) {
    const stock = load(context);
    stock[item] += count;
    writeFileSync(file(context), JSON.stringify(stock));
    return level(item, stock[item]);
  },
});

// A model plans from the tools alone. Workflows let these two requests work without one.
const item = { type: "pattern", pattern: /\b(gloves|masks|goggles)\b/, ask: "Gloves, masks or goggles?" };
const workflows = [
  defineWorkflow({
    name: "check stock",
    triggers: ["in stock"],
    words: ["many", "have"],
    slots: { item },
    steps: (params, { firstId }) => [{ id: firstId, tool: "stock_level", params }],
  }),
  defineWorkflow({
    name: "restock",
    triggers: ["restock"],
    slots: { item, count: { type: "quantity", ask: "How many?" } },
    steps: (params, { firstId }) => [{ id: firstId, tool: "restock", params }],
  }),
];

export default { name: "stockroom", description: "Safety gear in stock.", tools: [stockLevel, restock], workflows };
