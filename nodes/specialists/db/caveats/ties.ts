import type { BoundQuery, Output } from "../../../../services/query/bound.js";
import { listOf } from "../../../../services/text/words.js";
import type { Cell } from "../../../../state/table.js";
import { sayRow } from "../label.js";

/** Enough to name a few rows that tie, and to see that there are more. */
export const ROWS_PAST_LIMIT = 4;

const isSame = (a: Cell, b: Cell): boolean =>
  typeof a === "number" && typeof b === "number" ? Math.abs(a - b) <= 1e-12 * Math.abs(a) : a === b;

/** Which of the rows lie within the limit, and a sentence if the limit parts rows that rank the same. */
export function cutAtLimit(query: BoundQuery, rows: Cell[][]) {
  const { limit, limitPer, order } = query;
  if (limit === undefined) return { keep: () => true, ties: [] };
  const outputs: Output[] = [...query.values, ...query.measures];
  const cells = (row: Cell[], of: Output[]) => of.map((output) => row[outputs.indexOf(output)]);
  const ranks = (row: Cell[]) =>
    cells(
      row,
      order.map(({ output }) => output),
    );
  const seen = new Map<string, { count: number; last: Cell[] }>();
  const tied: { row: Cell[]; last: Cell[] }[] = [];
  const kept = rows.map((row) => {
    const key = JSON.stringify(cells(row, limitPer));
    const { count, last } = seen.get(key) ?? { count: 0, last: row };
    if (count < limit) seen.set(key, { count: count + 1, last: row });
    else if (order.length > 0 && ranks(row).every((cell, at) => cell !== null && isSame(cell, ranks(last)[at])))
      tied.push({ row, last });
    return count < limit;
  });
  const keep = (_: unknown, index: number) => kept[index] === true;
  const [first] = tied;
  if (!first) return { keep, ties: [] };
  const level = tied.filter(({ last }) => last === first.last);
  const names = level.slice(0, ROWS_PAST_LIMIT - 1).map(({ row }) => sayRow(query, row));
  const shown = sayRow(query, first.last);
  if (!shown || names.includes(shown))
    return { keep, ties: ["There is a tie: other rows rank the same as the last one shown."] };
  const others = listOf(level.length > names.length ? [...names, "others"] : names);
  const elsewhere = tied.length > level.length ? " Other groups have ties too." : "";
  return {
    keep,
    ties: [`There is a tie: ${others} ${level.length > 1 ? "rank" : "ranks"} the same as ${shown}.${elsewhere}`],
  };
}
