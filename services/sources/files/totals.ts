import type { Engine } from "../../../state/source.js";
import { quoteText } from "../../query/quote.js";
import type { Draft } from "./drafts.js";
import { removeRows, wordsIn } from "./staged.js";

const SUM =
  "(grand |sub[- ]?|overall )?totals?|sum|(gesamt|zwischen)?summe|(ins)?gesamt|totaal|totale|sous-total|合计|合計|итого";
const TRIMMING = "[ *:.=#()-]*";
/** A label that is nothing but a word for a total, and one that only begins or ends with such a word. */
const plain = new RegExp(`^${TRIMMING}(${SUM})${TRIMMING}$`, "i");
const LOOSE = `(?m)^${TRIMMING}(?:${SUM})(?:[ :(*].*)?$|^.* (?:sub-?)?total[ :]*$`;
const loose = new RegExp(LOOSE.slice("(?m)".length), "i");

/** A longer table is searched only among rows with a gap. */
const SEARCHED_ROWS = 50_000;

export const isPlainTotal = (cell: string): boolean => plain.test(cell);
export const isTotalLabel = (cell: string): boolean => loose.test(cell);

/** Allows for a total of cells that were rounded when they were written. */
export const addsUp = (value: number, sum: number): boolean =>
  value !== 0 && Math.abs(value - sum) <= Math.abs(value) * 1e-3;

/**
 * Removes totals from among the rows: those that say so and equal the sum of the rows before or after them, or of all.
 * Each of `gaps` is a condition for an empty cell where other rows have a name or a date.
 */
export async function removeSubtotals(
  engine: Engine,
  table: string,
  drafts: Draft[],
  gaps: string[],
  rowCount: number,
) {
  const numbers = drafts.filter(({ reading }) => reading.type === "number").map(({ index }) => `v${index}`);
  const suspect = rowCount <= SEARCHED_ROWS ? "true" : gaps.join(" OR ");
  if (numbers.length === 0 || !suspect) return { removed: 0 };
  const cells = `concat_ws(chr(10), ${drafts.map(wordsIn)})`;
  const label = `CASE WHEN ${suspect} THEN nullif(trim(regexp_extract(lower(${cells}), ${quoteText(LOOSE)})), '') END`;
  if ((await engine.run(`SELECT 1 FROM ${table} WHERE ${label} IS NOT NULL LIMIT 1`)).rows.length === 0)
    return { removed: 0 };

  const matches = (sums: string) =>
    numbers.map(
      (cell) => `coalesce(r.${cell} <> 0 AND abs(r.${cell} - ${sums}.${cell}) <= abs(r.${cell}) * 1e-3, false)`,
    );
  // One row equals another by chance, so a total of a single row must match in every number.
  const agrees = (sums: string) =>
    `CASE WHEN ${sums}.size > 1 THEN ${matches(sums).join(" OR ")}
      ELSE ${sums}.size = 1 AND ${numbers.map((cell) => `(r.${cell} IS NULL OR r.${cell} = ${sums}.${cell})`).join(" AND ")} END`;
  // `Total Care` may be a product, unless its row says nothing else, or less than the others do.
  const isBare = [...gaps, `NOT contains(${cells}, chr(10))`].join(" OR ");
  const sums = `count(*) AS size, ${numbers.map((cell) => `sum(${cell}) AS ${cell}`)}`;
  const { rows } = await engine.run(`
    WITH r AS MATERIALIZED (
      SELECT *, count(label) OVER (ORDER BY id) AS block
      FROM (SELECT rowid AS id, part, ${numbers}, ${label} AS label, ${isBare} AS bare FROM ${table})),
    blocks AS (SELECT part, block, ${sums} FROM r WHERE label IS NULL GROUP BY ALL),
    whole AS (SELECT part, ${sums} FROM r WHERE label IS NULL GROUP BY ALL)
    SELECT r.label, list(r.id),
      avg(coalesce(${["above", "below", "whole"].map(agrees).join(" OR ")}, false)::INT) > 0.5, bool_and(r.bare)
    FROM r LEFT JOIN blocks above ON above.part = r.part AND above.block = r.block - 1
      LEFT JOIN blocks below ON below.part = r.part AND below.block = r.block LEFT JOIN whole ON whole.part = r.part
    WHERE r.label IS NOT NULL GROUP BY r.label ORDER BY r.label`);
  const ids = rows.flatMap(([text, list, isTotal, bare]) =>
    isTotal && (bare || isPlainTotal(String(text))) ? list : [],
  );
  return {
    removed: ids.length > 0 ? await removeRows(engine, table, `rowid IN (SELECT unnest([${ids}]))`) : 0,
    /** A plain label on rows whose numbers are not the sum of any others. */
    kept: rows.flatMap(([text, , isTotal]) => (!isTotal && isPlainTotal(String(text)) ? [String(text)] : []))[0],
  };
}
