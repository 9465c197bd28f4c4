import type { z } from "zod";
import type { Rows } from "../../../../state/table.js";

export function tableOf<Row>(names: (keyof Row & string)[], rows: Row[]): Rows {
  return {
    columns: names.map((name) => ({ name, role: "label" })),
    rows: rows.map((row) => names.map((name) => row[name] ?? null)),
  };
}

export function recordsOf<Row>(schema: z.ZodType<Row>, table?: Rows): Row[] {
  const { columns = [], rows = [] } = table ?? {};
  return rows.map((cells) => schema.parse(Object.fromEntries(columns.map(({ name }, at) => [name, cells[at]]))));
}
