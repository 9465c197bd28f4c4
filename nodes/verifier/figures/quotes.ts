import type { Binding } from "./binding.js";
import type { Value } from "./values.js";

/** In more rows than this, the words of a figure could stand in some cell by chance. */
const SEARCHED = 200;
const WITHIN_NUMBER = /[\d.,]$|(?<![\p{L}\p{N}%])[-−]$/u;

/** A figure copied, with its unit or the next word, from a text cell of the rows named: "the 40 mm hinge". */
export function quoted({ reading, claim: { numeral, nouns }, scope: { sheet, rows } }: Binding): Value[] {
  const end = numeral.outer.end > numeral.end ? numeral.outer.end : nouns[0]?.end;
  if ((end === undefined && !numeral.unit) || rows.length > SEARCHED) return [];
  const words = reading.text.slice(numeral.outer.start, end ?? numeral.end).toLowerCase();
  // "40 m" is not in "40 mm", nor "18 °C" in "-18 °C". A noun may stand in the plural.
  const runsOn = numeral.unit ? /^[\p{L}\p{N}]/u : /^(?!e?s\b)[\p{L}\p{N}]/u;
  const holds = (cell: string) =>
    cell
      .toLowerCase()
      .split(words)
      .some((after, at, parts) => at > 0 && !runsOn.test(after) && !WITHIN_NUMBER.test(parts[at - 1]?.slice(-2) ?? ""));
  const { id: table, columns } = sheet.table;
  return rows.flatMap((row) =>
    sheet.labels.flatMap(({ index }): Value[] => {
      const [cell, column] = [sheet.table.rows[row]?.[index], columns[index]?.name ?? ""];
      if (
        typeof cell !== "string" ||
        !(end === undefined ? cell.split(/\s+|[,.;]\s|\.$/).includes(words) : holds(cell))
      )
        return [];
      const description = `the text in ${column} of row ${row + 1}`;
      const source = { description, table, column, cells: [{ table, row, column }], value: numeral.value };
      return [{ amount: numeral.value, source: { kind: "cell", ...source } }];
    }),
  );
}
