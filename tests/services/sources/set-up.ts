import { onTestFinished } from "vitest";
import { DuckEngine } from "../../../services/query/engine.js";
import { Warehouse } from "../../../services/sources/warehouse.js";
import { Settings } from "../../../state/settings.js";

function typeOf(cells) {
  const cell = cells.find((value) => value !== null);
  if (typeof cell !== "string") return typeof cell === "boolean" ? "boolean" : "number";
  return /^\d{4}-\d\d-\d\d$/.test(cell) ? "date" : /^\d{4}-\d\d-\d\dT/.test(cell) ? "timestamp" : "text";
}

/** A source over `{ table: { header: cells } }`. `stated` adds to each table's description. */
export function memorySource(tables, { stated = {}, ...overrides } = {}) {
  const source = {
    name: "memory",
    tables,
    revision: 1,
    scans: 0,
    version: async () => String(source.revision),
    describe: async () =>
      Object.entries(source.tables).map(([name, columns]) => ({
        name,
        columns: Object.entries(columns).map(([header, cells]) => ({ name: header, type: typeOf(cells) })),
        ...stated[name],
      })),
    async scan(table) {
      source.scans++;
      const columns = Object.values(source.tables[table]);
      return { rows: columns[0].map((_, row) => columns.map((cells) => cells[row])) };
    },
    ...overrides,
  };
  return source;
}

export function openWarehouse(sources, settings = {}, specialist = {}) {
  const parsed = Settings.parse({ timeZone: "UTC", ...settings });
  const engine = new DuckEngine({ timeZone: parsed.timeZone, readable: [] });
  onTestFinished(() => engine.close());
  const context = { settings: parsed, engine, now: () => new Date("2025-06-01T12:00:00Z"), progress() {} };
  const specialists = [{ name: "db", description: "Tables", tools: [], sources, ...specialist }];
  return { engine, data: new Warehouse({ specialists, context }) };
}

export async function catalogueOf(tables, catalogue = {}, stated = {}) {
  const { data } = openWarehouse([memorySource(tables, { stated })], { catalogue });
  const whole = await data.catalogue();
  const table = (name) => whole.tables.find((each) => each.name === name);
  const column = (name, header) => table(name).columns.find((each) => each.header === header);
  const links = whole.tables.flatMap(({ name, links }) =>
    links.map((link) => `${name}.${link.columns} > ${link.table}.${link.targets}`),
  );
  return { data, catalogue: whole, table, column, links };
}

export const cells = (count, cell) => Array.from({ length: count }, (_, row) => cell(row));
export const ids = (count) => cells(count, (row) => row + 1);
export const cycle = (count, values) => cells(count, (row) => values[row % values.length]);
