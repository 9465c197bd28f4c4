import { quoteText } from "../../query/quote.js";
import { BLANKS } from "./cells/reading.js";
import type { Draft } from "./convert.js";
import type { Workspace } from "./part.js";

/** Trims a text column, empties its blanks, and gives spellings that differ only in case their commonest form. */
export async function tidyText(
  { engine }: Workspace,
  table: string,
  { index, sample, clues }: Draft,
): Promise<string[]> {
  const column = `v${index}`;
  const cells = [...sample.keys()].map((cell) => cell.trim());
  // Among other short capitals, NA is a code, as for a country or a region.
  const isCoded =
    cells.some((cell) => cell !== "NA" && /^[A-Z]{2,4}$/.test(cell)) && cells.every((cell) => cell.length <= 5);
  const blanks = [...BLANKS.filter((blank) => blank !== "nan").map(quoteText)];
  const changes = `changes_${crypto.randomUUID().replaceAll("-", "")}`;
  await engine.run(`CREATE TABLE ${changes} AS
    WITH spellings AS (SELECT ${column} AS old, count(*) AS uses, min(rowid) AS first FROM ${table} WHERE ${column} IS NOT NULL GROUP BY 1),
    trimmed AS (
      SELECT *, CASE WHEN regexp_matches(old, '[^!-~ ]|^[ =]|  | $')
        THEN regexp_replace(trim(regexp_replace(nfc_normalize(old), '[\\pZ\\t\\x{200b}\\x{feff}]+', ' ', 'g'), ' \r\n'), '^="(.*)"$', '\\1') ELSE old END AS tidy
      FROM spellings),
    keyed AS (
      SELECT *, CASE WHEN lower(tidy) IN (${blanks}) OR tidy IN ('NaN', 'nan'${isCoded ? "" : ", 'NA'"}) THEN NULL
        WHEN regexp_full_match(tidy, '[\\w-]{6,}') AND regexp_matches(tidy, '\\d') AND regexp_matches(tidy, '[a-z].*[A-Z]|\\d.*[A-Z].*[a-z]') THEN tidy
        ELSE lower(tidy) END AS key
      FROM trimmed),
    chosen AS (SELECT key, arg_max(tidy, (uses, tidy NOT IN (lower(tidy), upper(tidy)), -first)) AS new FROM keyed GROUP BY key)
    SELECT old, tidy, new FROM keyed LEFT JOIN chosen USING (key) WHERE old IS DISTINCT FROM new`);
  try {
    const [example] = (
      await engine.run(`SELECT tidy, new FROM ${changes} ORDER BY tidy <> new DESC NULLS LAST, tidy LIMIT 1`)
    ).rows;
    if (!example) return [];
    await engine.run(`UPDATE ${table} SET ${column} = new FROM ${changes} WHERE ${column} = old`);
    const [tidy, chosen] = example;
    return chosen === null || tidy === chosen
      ? []
      : [`Spellings in ${clues.header} that differ only in case count as one, such as "${tidy}" and "${chosen}".`];
  } finally {
    await engine.run(`DROP TABLE ${changes}`);
  }
}
