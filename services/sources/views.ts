import type { Engine, SqlOptions, SqlRows } from "../../state/source.js";
import { quoteName } from "../query/quote.js";
import { cellOf, type Entry } from "./catalogue/entry.js";

function selectOf(entry: Entry, relation: string): string {
  const cells = entry.info.columns.map(({ name }) => `${cellOf(entry, name)} AS ${quoteName(name)}`);
  return `SELECT ${cells} FROM ${relation}`;
}

/** The statement that shows a table to all others, under its catalogue name. */
export const viewOf = (entry: Entry, relation: string): string =>
  `CREATE OR REPLACE VIEW main.${quoteName(entry.info.name)} AS ${selectOf(entry, relation)}`;

/** Each of these tables gets a view that no other statement sees. A live one is scanned for this statement, too. */
export async function overOwnViews(
  engine: Engine,
  [entry, ...others]: Entry[],
  sql: string,
  options: SqlOptions = {},
): Promise<SqlRows> {
  if (!entry) return engine.run(sql, options);
  const over = async ({ relation, complete }: { relation: string; complete: boolean }) => {
    const views = { ...options.views, [entry.info.name]: selectOf(entry, relation) };
    const result = await overOwnViews(engine, others, sql, { ...options, views });
    return { ...result, complete: result.complete && complete };
  };
  return entry.stored.source.live ? entry.stored.scanFor(over, options.signal) : over(await entry.stored.load());
}
