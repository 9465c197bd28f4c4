import type { Engine } from "../../../state/source.js";
import type { Cell } from "../../../state/table.js";
import { quoteText } from "../../query/quote.js";
import { formatNumber } from "../../text/prose.js";
import { type Draft, hasUnread } from "./convert.js";

const SUMS =
  "(grand |sub[- ]?|overall )?totals?|sum|summe|gesamt(summe)?|zwischensumme|totaal|totale|sous-total|合计|合計|итого";
const TOTAL = `(?i)^\\W*((${SUMS})([\\s:(].*)?|.* (sub-?)?total|average|mean)\\W*$`;
const isTotalLabel = new RegExp(TOTAL.slice(4), "i");
const END_ROWS = 30;

const textOf = (draft: Draft) =>
  hasUnread(draft) ? `u${draft.index}` : draft.reading.type === "text" ? `v${draft.index}` : "NULL::VARCHAR";
const isBlank = (draft: Draft) =>
  `(${draft.reading.type === "text" ? "" : `v${draft.index} IS NULL AND `}coalesce(trim(${textOf(draft)}), '') = '')`;

/** Removes rows that are not data: blank rows, repeats of the header, totals, and notes below the table. */
export async function removeStrayRows(engine: Engine, table: string, drafts: Draft[]): Promise<string[]> {
  const remove = async (condition: string) =>
    Number((await engine.run(`DELETE FROM ${table} WHERE ${condition}`)).rows[0]?.[0]);
  const typed = drafts.filter(({ reading }) => reading.type !== "text");
  // The cheap test of the typed columns comes first, and spares nearly every row the rest.
  const untyped = typed.map(({ index }) => `v${index} IS NULL`).join(" AND ") || "true";
  const repeats = drafts
    .filter(({ clues }) => clues.header)
    .map((draft) => `trim(${textOf(draft)}) = ${quoteText(draft.clues.header)}`);
  const isHeader = repeats.length > 1 ? repeats.join(" AND ") : "false";
  await remove(
    `CASE WHEN ${untyped} THEN (${drafts.map(isBlank).join(" AND ")} AND NOT overflow) OR (${isHeader}) END`,
  );
  if (drafts.length < 2) return [];

  const [[rowCount = 0, ...counts] = []] = (
    await engine.run(`SELECT count(*), ${drafts.map(({ index }) => `count(v${index})`)} FROM ${table}`)
  ).rows.map((row) => row.map(Number));
  // Columns that say what a row is about, and that nearly every row fills.
  const naming = drafts.filter(
    ({ reading }, position) =>
      (reading.type !== "number" || position === 0) && (counts[position] ?? 0) >= rowCount * 0.6,
  );
  const ends = await endRows(engine, table, drafts, naming);
  let totals = 0;
  if (ends.length > 0) await remove(`rowid IN (${ends.map(({ id }) => id)})`);
  const sparse = naming.filter((draft) => (counts[drafts.indexOf(draft)] ?? 0) < rowCount);
  if (sparse.length > 0) {
    const labelled = (draft: Draft) => `regexp_matches(${textOf(draft)}, ${quoteText(TOTAL)})`;
    const others = naming.map((draft) => `coalesce(${isBlank(draft)} OR ${labelled(draft)}, false)::INT`).join(" + ");
    totals = await remove(`CASE WHEN ${sparse.map(({ index }) => `v${index} IS NULL`).join(" OR ")}
      THEN (${drafts.map(labelled).join(" OR ")}) AND ${others} >= ${Math.max(naming.length - 1, Math.min(naming.length, 2))} END`);
  }
  totals += ends.filter(({ isTotal }) => isTotal).length;
  const notes = ends.find(({ isTotal }) => !isTotal);
  return [
    totals > 0 ? `Rows of totals are left out: ${formatNumber(totals)}.` : "",
    notes ? `Notes below the table are left out, such as "${notes.label.slice(0, 60)}".` : "",
  ].filter(Boolean);
}

/** The run of totals and notes that ends each part. */
async function endRows(engine: Engine, table: string, drafts: Draft[], naming: Draft[]) {
  const cells = drafts.map((draft) => `v${draft.index}, ${textOf(draft)}`);
  const sums = drafts.map(({ index, reading }) => (reading.type === "number" ? `sum(v${index})` : "NULL"));
  const parts = await engine.run(`SELECT part, max(rowid), count(*), ${sums} FROM ${table} GROUP BY part`);
  const found: { id: number; isTotal: boolean; label: string }[] = [];
  for (const [part, last, count, ...columnSums] of parts.rows.map((row) => row.map(Number))) {
    const { rows } = await engine.run(`SELECT rowid, ${cells} FROM ${table}
      WHERE part = ${part} AND rowid > ${Number(last) - END_ROWS} ORDER BY rowid DESC LIMIT ${Number(count) - 1}`);
    for (const [id, ...pairs] of rows) {
      const row = drafts.map((draft, position) => readBack(draft, pairs[2 * position], pairs[2 * position + 1]));
      const numbers = row.flatMap(({ value }, position) => (typeof value === "number" ? [{ value, position }] : []));
      for (const { value, position } of numbers) columnSums[position] = (columnSums[position] ?? 0) - value;
      const matching = numbers.filter(
        ({ value, position }) => value !== 0 && Math.abs(value - (columnSums[position] ?? 0)) <= Math.abs(value) * 1e-4,
      );
      const words = row.flatMap(({ word }) => word ?? []);
      const [label = ""] = words;
      const unnamed = naming.filter((draft) => (row[drafts.indexOf(draft)]?.value ?? null) === null).length;
      const isLabelled = words.some((word) => isTotalLabel.test(word));
      const isTotal = isLabelled
        ? matching.length > 0 ||
          (words.length === 1 &&
            (unnamed > 0 || /^\W*(grand total|totals?|average|mean)\W*$/i.test(label)) &&
            row.every(({ value, word }) => word || value === null || typeof value === "number"))
        : matching.length > 0 &&
          Number(count) > 3 &&
          (unnamed > 0 || (matching.length > 1 && matching.length === numbers.length));
      const filled = row.filter(({ value, word }) => value !== null || word);
      const isSentence = /^\W|[:(]|(\s\S+){3}|^end\b|\d (rows|records)/i.test(label);
      const isNote =
        words.length > 0 &&
        filled.length <= (label.endsWith(":") ? 2 : 1) &&
        Boolean(row[0]?.word) &&
        (row[0]?.value === null || isSentence);
      if (!isTotal && !isNote) break;
      found.push({ id: Number(id), isTotal, label });
    }
  }
  return found;
}

/** A cell's value, or the words that it holds instead. Text has both. */
function readBack({ reading }: Draft, value: Cell, text: Cell): { value: Cell; word?: string } {
  const word = typeof text === "string" && text.trim() ? text.trim() : undefined;
  if (reading.type === "text") return { value: word ?? null, word };
  const read = word && reading.read(word);
  if (read) return { value: reading.type === "number" ? Number(read) : read };
  return { value, word };
}
