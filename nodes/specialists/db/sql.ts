import { z } from "zod";
import { literalsOf } from "../../../services/query/guard/literals.js";
import { parseSelect } from "../../../services/query/guard/syntax.js";
import { guardedTables } from "../../../services/query/guard/tables.js";
import { uniqueName } from "../../../services/sources/catalogue/names.js";
import { listOf } from "../../../services/text/words.js";
import { AssayError } from "../../../state/errors.js";
import type { Data, SqlOptions } from "../../../state/source.js";
import { defineTool } from "../../../state/specialist.js";
import { findFigures } from "../../verifier/figures/index.js";

const SQL_CHARACTERS = 20_000;

export const sqlTool = defineTool({
  name: "sql",
  description:
    "One DuckDB SELECT over the tables, only for what query cannot say, such as window functions. Name each column.",
  input: z.strictObject({ sql: z.string().min(1).max(SQL_CHARACTERS) }),
  effect: "read",
  async check({ sql }, { data }) {
    guardedTables(await parseSelect(sql, data), await data.catalogue());
  },
  async run({ sql }, { data, signal, settings }) {
    const statement = await parseSelect(sql, data);
    const tables = guardedTables(statement, await data.catalogue());
    const { numbers, texts } = literalsOf(statement);
    // Prose repeats column names and text cells unchecked, so a figure in one is the model's own too.
    const written = texts.flatMap((text) => findFigures(text.replaceAll("_", " "))).map(({ value }) => value);
    const names = tables.map(({ name }) => name);
    const { columns, rows, complete } = await select(data, sql, names, {
      signal,
      maxRows: settings.maxRows,
      readOnly: true,
    });
    const words = new Set(sql.toLowerCase().split(/[^\p{L}\p{N}_]+/u));
    const used = tables
      .flatMap((table) => table.columns)
      .filter(({ name }) => words.has(name) || /(select|,|\.)\s*\*/i.test(sql));
    const markers = [
      ...used.flatMap(({ unitFrom }) => unitFrom?.split(".").at(-1) ?? []),
      ...tables.flatMap(({ columns }) => columns.flatMap(({ name, separates }) => (separates ? name : []))),
    ];
    const ignored = markers.find((name) => !words.has(name));
    if (ignored) {
      const advice = `Ask by ${ignored.replaceAll("_", " ")}, or for one of its values.`;
      throw new AssayError("unclear", `Rows that differ in ${ignored} cannot be added up or compared. ${advice}`);
    }
    const taken = new Set<string>();
    return {
      table: { columns: columns.map(({ name }) => ({ name: uniqueName(name, taken) })), rows },
      complete,
      interpretation: `Model-written SQL ${names.length > 0 ? `on ${listOf(names)}` : "that reads no table"}`,
      query: sql,
      source: [...new Set(tables.map(({ source }) => source))].join(", ") || undefined,
      constants: [...new Set([...numbers, ...written])].map((value) => ({ value })),
      warnings: [
        "A model wrote the SQL behind this answer, so check that it says what you meant.",
        ...[...tables, ...used].flatMap(({ warnings }) => warnings),
      ],
    };
  },
});

/** An error that DuckDB raises here is the statement's fault, so another plan may do better. */
async function select(data: Data, sql: string, tables: string[], options: SqlOptions) {
  try {
    return await data.select(sql, tables, options);
  } catch (error) {
    if (error instanceof AssayError || options.signal?.aborted || !(error instanceof Error)) throw error;
    const cause = error.message
      .split(/\n\s*LINE \d/)[0]
      ?.replace(/\s+/g, " ")
      .trim()
      .slice(0, 400);
    throw new AssayError("bad_query", `The SQL failed. ${cause}`, { cause: error });
  }
}
