import type { Engine } from "../../../state/source.js";
import type { Cell } from "../../../state/table.js";
import { isGap } from "./cells/reading.js";
import type { Draft } from "./drafts.js";
import { groupBy } from "./group-by.js";
import { wordsIn } from "./staged.js";
import { addsUp, isPlainTotal, isTotalLabel } from "./totals.js";

const END_ROWS = 30;
const STATISTIC = /^(average|avg|mean|median|min(imum)?|max(imum)?|count)\W*$/i;
const NOTE =
  /^[^\p{L}\p{N}]|: |:$|[.!]$|(\s\S+){6}|^(end|sources?|notes?|generated|exported|printed|page)\b|\d (rows|records)/iu;

/** A cell of a last row, beside the rows above it. */
interface EndCell {
  /** True in a column that says what a row is about, and that nearly every row fills. */
  names: boolean;
  isText: boolean;
  number?: number;
  word?: string;
  isEmpty: boolean;
  /** Of the column above this row, and the largest in it. */
  sum: number;
  max: number;
}

function isTotal(row: EndCell[], rowsAbove: number): boolean {
  const numbers = row.flatMap(({ number, sum, max }) => (number === undefined ? [] : [{ number, sum, max }]));
  const matching = numbers.filter(({ number, sum }) => addsUp(number, sum)).length;
  const words = row.flatMap(({ word }) => word ?? []);
  const naming = row.filter(({ names }) => names);
  // A word among dates or numbers names nothing either.
  const unnamed = naming.filter(({ isEmpty, isText, word }) => isEmpty || (word && !isText)).length;
  if (words.some(isTotalLabel) && matching > 0 && (unnamed > 0 || (rowsAbove > 1 && words.length === 1))) return true;
  if (words.some(isPlainTotal)) {
    return (
      unnamed > 0 || (words.length === 1 && numbers.some(({ number, max }) => number >= max) && naming.length <= 1)
    );
  }
  if (words.length === 1 && STATISTIC.test(words.join()))
    return unnamed >= Math.max(1, naming.length - 1) || (naming.length === 1 && /^(average|mean)/i.test(words.join()));
  const isUnnamed = unnamed >= Math.max(1, naming.length - 1) && matching >= numbers.length / 2;
  return rowsAbove > 2 && matching > 0 && (isUnnamed || (rowsAbove > 5 && matching > 1 && matching === numbers.length));
}

function isNote(row: EndCell[]): boolean {
  const [first, ...others] = row.filter(({ isEmpty }) => !isEmpty);
  if (!first?.word || others.length > (first.word.endsWith(":") ? 1 : 0)) return false;
  return !first.isText || (first === row[0] && NOTE.test(first.word));
}

function readBack({ reading }: Draft, value: Cell, text: Cell) {
  const word = typeof text === "string" && !isGap(text) ? text.trim() : undefined;
  const isText = reading.type === "text";
  const read = isText ? undefined : (value ?? (word && reading.read(word)));
  if (read === undefined) return { isText, word, isEmpty: !word };
  return { isText, number: reading.type === "number" ? Number(read) : undefined, isEmpty: false };
}

/** The run of totals and notes that ends each part. A note is given with its text. */
export async function findFooters(engine: Engine, table: string, drafts: Draft[], naming: Draft[]) {
  const measures = drafts.map(({ index, reading }) =>
    reading.type === "number" ? `sum(v${index}), max(v${index})` : "NULL, NULL",
  );
  const parts = await engine.run(
    `SELECT part, max(rowid), count(*), ${measures} FROM ${table} GROUP BY part ORDER BY part`,
  );
  const ids = parts.rows.flatMap(([, last]) => Array.from({ length: END_ROWS }, (_, back) => Number(last) - back));
  if (ids.length === 0) return [];
  const last = await engine.run(`SELECT part, rowid, ${drafts.map((draft) => `v${draft.index}, ${wordsIn(draft)}`)}
    FROM ${table} WHERE rowid >= ${ids[END_ROWS - 1]} AND rowid IN (SELECT unnest([${ids}])) ORDER BY rowid DESC`);
  const byPart = groupBy(last.rows, ([part]) => part);
  const lastRows = new Map(byPart.map((rows) => [rows[0][0], rows]));
  const found: { id: number; note?: string }[] = [];
  for (const [part, , count = 0, ...facts] of parts.rows.map((row) => row.map(Number))) {
    const rows = lastRows.get(part)?.slice(0, count - 1) ?? [];
    const sums = drafts.map(({ index }) => facts[2 * index] ?? 0);
    const ends = rows.map(([, id, ...pairs]) => ({
      id: Number(id),
      cells: drafts.map((draft): EndCell => {
        const { index, reading } = draft;
        const value = pairs[2 * index];
        const sum = (sums[index] ?? 0) - (reading.type === "number" ? Number(value) : 0);
        sums[index] = sum;
        return {
          ...readBack(draft, value, pairs[2 * index + 1]),
          names: naming.includes(draft),
          sum,
          max: facts[2 * index + 1] ?? 0,
        };
      }),
    }));
    for (const [position, { id, cells }] of ends.entries()) {
      if (isTotal(cells, count - position - 1)) found.push({ id });
      else if (isNote(cells)) found.push({ id, note: cells.find(({ word }) => word)?.word });
      else break;
    }
  }
  return found;
}
