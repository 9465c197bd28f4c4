import { type BoundMeasure, type BoundQuery, signatureOf } from "../../../../services/query/bound.js";
import { rowsOf } from "../../../../services/query/words/values.js";
import { SMALL_SAMPLE } from "../../../../services/text/prose.js";
import { listOf } from "../../../../services/text/words.js";
import type { Cell } from "../../../../state/table.js";
import { sayRow } from "../label.js";

const MOST_NAMED = 3;

/** The count of rows that a rate is out of. Undefined for any other measure. */
export function baseOf(measure: BoundMeasure) {
  const base = measure.kind === "combination" && measure.fn === "percent" ? measure.right : undefined;
  return base?.kind === "aggregate" && base.fn === "count" ? base : undefined;
}

/** Says which rates rest on so few rows that one more would move them far. */
export function smallSamples(query: BoundQuery, rows: Cell[][]): string[] {
  if (query.overGroups) return [];
  return query.measures.flatMap(({ measure }) => {
    const base = baseOf(measure);
    const index = base ? query.measures.findIndex((each) => signatureOf(each.measure) === signatureOf(base)) : -1;
    if (!base || index < 0) return [];
    const sizeOf = (row: Cell[]) => Number(row[query.values.length + index]);
    const small = rows.filter((row) => sizeOf(row) > 0 && sizeOf(row) < SMALL_SAMPLE);
    if (small.length === 0) return [];
    const few = `fewer than ${SMALL_SAMPLE} ${rowsOf(base.table)}`;
    if (rows.length === 1) return `This is a small sample, of ${few}.`;
    if (small.length === rows.length) return `Each rate is from a small sample, of ${few}.`;
    const named = small.slice(0, MOST_NAMED).map((row) => sayRow(query, row));
    const rest = small.length > MOST_NAMED ? [`${small.length - MOST_NAMED} more`] : [];
    return `The sample is small, ${few}, for ${listOf([...named, ...rest])}.`;
  });
}
