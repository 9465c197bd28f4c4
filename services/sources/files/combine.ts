import type { Engine } from "../../../state/source.js";
import { listOf } from "../../text/words.js";
import type { Draft } from "./drafts.js";
import type { Group } from "./shapes.js";
import { removeRows } from "./staged.js";

/** All the parts' rows, with the part that each came from. */
export function union({ parts, columns }: Group, drafts: Draft[]): string {
  const selects = parts.map((part, position) => {
    const cells = drafts.map(({ index, isTyped }) => {
      const place = columns[index]?.places[position] ?? -1;
      return `${place < 0 ? "NULL" : `c${place}`}${isTyped ? "" : "::VARCHAR"} AS c${index}`;
    });
    return `SELECT ${position} AS part, coalesce(${part.overflow ?? "NULL"}, false) AS overflow, ${cells} FROM ${part.relation}`;
  });
  // Halving keeps the query shallow, however many files there are.
  const join = (some: string[], half = some.length >> 1): string =>
    half === 0 ? `(${some[0]})` : `(${join(some.slice(0, half))} UNION ALL ${join(some.slice(half))})`;
  return join(selects);
}

export const someOf = (names: string[]): string =>
  names.length > 3 ? `${names[0]} and ${names.length - 1} more` : listOf(names);

/** Leaves out a part that repeats an earlier one of its series row for row, and says how the rest were combined. */
export async function checkCombined(
  engine: Engine,
  table: string,
  { origin }: Group,
  drafts: Draft[],
): Promise<string[]> {
  if (!origin) return [];
  const { header, values, isSeries } = origin;
  const { rows } = await engine.run(`SELECT part, min(part) OVER (PARTITION BY size, content) AS original
    FROM (SELECT part, count(*) AS size, sum(hash(${drafts.map(({ index }) => `v${index}`)})) AS content FROM ${table} GROUP BY part)
    QUALIFY original < part ORDER BY part`);
  const [copies, [, original] = []] = [rows.map(([part]) => Number(part)), rows[0]];
  const names = someOf(copies.map((part) => values[part] ?? ""));
  // Two months can have the same rows. Only a dated table, or a name that says so, shows a copy.
  const areCopies =
    drafts.some(({ reading }) => ["date", "timestamp"].includes(reading.type)) ||
    copies.every((part) => /copy|\(\d\)|\./i.test(`${values[part]}${values[Number(original)]}`));
  if (copies.length > 0 && areCopies) await removeRows(engine, table, `part IN (${copies})`);
  const fate = areCopies ? "so they count once" : "and all of them count";
  return [
    copies.length > 0 ? `The rows of ${names} repeat those of ${values[Number(original)]}, ${fate}.` : [],
    isSeries ? [] : `The rows of ${someOf(values)} form one table, in which ${header} tells them apart.`,
  ].flat();
}
