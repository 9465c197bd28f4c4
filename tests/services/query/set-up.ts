import { afterAll } from "vitest";
import { queryTool } from "../../../nodes/specialists/db/query.js";
import { DuckEngine } from "../../../services/query/engine.js";
import { loadSettings } from "../../../services/settings.js";
import { Warehouse } from "../../../services/sources/warehouse.js";

const engines = [];
afterAll(() => Promise.all(engines.map((engine) => engine.close())));

/** A table from `"name:type:unit ..."` and its rows. Columns are text unless a type is given. */
export const table = (name, header, rows, stated = {}) => ({
  name,
  rows,
  columns: header.split(" ").map((column) => {
    const [name, type = "text", unit] = column.split(":");
    return { name, type, ...(unit && { unit }) };
  }),
  ...stated,
});

export const link = (column, table, target = "id") => ({ columns: [column], table, targets: [target] });

/** The tables in a real warehouse, and the db specialist's tools over them. */
export function open(tables, { measures, run, ...given } = {}) {
  const settings = loadSettings({ timeZone: "UTC", ...given }, {});
  const engine = new DuckEngine({ timeZone: settings.timeZone, readable: [] });
  engines.push(engine);
  const source = {
    name: "memory",
    version: async () => "1",
    describe: async () => tables.map(({ rows, ...description }) => description),
    scan: async (wanted) => ({ rows: tables.find(({ name }) => name === wanted).rows }),
    ...(run && { run }),
  };
  const context = { settings, engine, now: () => new Date("2024-07-01T00:00:00Z"), progress() {} };
  const data = new Warehouse({ specialists: [{ name: "db", tools: [], sources: [source], measures }], context });
  const tools = { data, settings, signal: new AbortController().signal };
  const call = async (tool, params) => {
    const input = tool.input.parse(params);
    await tool.check(input, tools);
    return tool.run(input, tools);
  };
  const ask = (query) => call(queryTool, query);
  return { data, engine, tools, call, ask, rows: async (query) => (await ask(query)).table.rows };
}

export const sum = (column, more) => ({ fn: "sum", column, ...more });
export const count = (more) => ({ fn: "count", ...more });
export const is = (column, value) => ({ column, op: "=", value });
export const by = (...columns) => columns.map((column) => (typeof column === "string" ? { column } : column));
export const during = (column, from, to) => ({ column, period: { from, to } });

export const SHOP = [
  table(
    "buyers",
    "id:number name town referrer_id:number",
    [
      [1, "Ada", "Lyon", null],
      [2, "Bram", "Ghent", 1],
      [3, "Cleo", "Lyon", 1],
      [4, "Dov", null, 2],
    ],
    { key: ["id"], labelColumns: ["name"], links: [link("referrer_id", "buyers")] },
  ),
  table(
    "orders",
    "id:number buyer_id:number placed:date amount:number:EUR weight:number:kg",
    [
      [1, 1, "2024-01-01", 100, 1500],
      [2, 1, "2024-02-10", 200, null],
      [3, 2, "2024-03-31", 400, 2500],
    ],
    { key: ["id"], links: [link("buyer_id", "buyers")] },
  ),
  table(
    "lines",
    "order_id:number item quantity:number price:number:EUR",
    [
      [1, "Rope", 1, 10],
      [1, "Rope", 1, 10],
      [1, "Sail", 2, 40],
      [2, "Rope", 4, 10],
      [2, "Oar", 8, 20],
      [3, "Sail", 10, 40],
    ],
    { key: [], links: [link("order_id", "orders")] },
  ),
  table(
    "refunds",
    "id:number buyer_id:number amount:number:EUR",
    [
      [1, 1, 5],
      [2, 1, 7],
      [3, 1, 8],
      [4, 3, 30],
    ],
    { key: ["id"], links: [link("buyer_id", "buyers")] },
  ),
];
