import type { Mention } from "./mentions.js";
import { rowsNamed } from "./selections.js";
import type { Sheet } from "./sheets.js";
import { firstIndex } from "./spans.js";

/** The rows of each period in time order, and the place among them of some rows: -1 unless they share a period. */
interface Timeline {
  periods: number[][];
  placeOf(rows: number[]): number;
}

/** Of the rows that the mentions name at any date. It has no periods when the table has no time. */
export function timelineOf(sheet: Sheet, mentions: Mention[]): Timeline {
  const rows = rowsNamed(
    sheet,
    mentions.filter(({ date }) => !date),
  );
  const timeOf = (row = -1) => sheet.times?.[row] ?? Number.NaN;
  let periods = sheet.periods.get(rows);
  if (!periods) {
    periods = [];
    for (const row of sheet.times ? rows.toSorted((a, b) => timeOf(a) - timeOf(b)) : []) {
      const last = periods.at(-1);
      if (last && timeOf(last[0]) === timeOf(row)) last.push(row);
      else periods.push([row]);
    }
    sheet.periods.set(rows, periods);
  }
  const known = periods;
  const placeOf = (some: number[]) => {
    const place = firstIndex(known.length, (position) => timeOf(known[position]?.[0]) >= timeOf(some[0]));
    return known[place]?.length === some.length && timeOf(some.at(-1)) === timeOf(known[place]?.[0]) ? place : -1;
  };
  return { periods, placeOf };
}
