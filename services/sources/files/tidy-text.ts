import { quoteText } from "../../query/quote.js";
import { BLANK } from "./cells/reading.js";
import type { Draft } from "./drafts.js";
import type { Workspace } from "./part.js";

/** Up to this many changes are made by rewriting the column, which is quicker than an update. */
const FEW_CHANGES = 40;
const UNTIDY = "[^!-~ ]|^[ =]|  | $";
/** In a generated id, such as `aB3xZ9`, case matters. */
const GENERATED =
  "regexp_full_match(tidy, '[\\w-]{6,}') AND regexp_matches(tidy, '\\d') AND regexp_matches(tidy, '[a-z].*[A-Z]|\\d.*[A-Z].*[a-z]')";
const TIDY = `regexp_replace(trim(regexp_replace(nfc_normalize(old), '[\\pZ\\t\\x00\\x{200b}\\x{feff}]+', ' ', 'g'), ' \r\n'), '^="(.*)"$', '\\1')`;

/** Trims a text column, empties its blanks, and gives spellings that differ only in case their commonest form. */
export async function tidyText(
  workspace: Workspace,
  table: string,
  { index, sample, clues }: Draft,
): Promise<string[]> {
  const run = async (sql: string) => (await workspace.engine.run(sql)).rows;
  const column = `v${index}`;
  const cells = [...sample.keys()].map((cell) => cell.trim());
  // Among other short capitals, NA is a code, as for a country or a region.
  const isCoded =
    cells.some((cell) => cell !== "NA" && /^[A-Z]{2,5}$/.test(cell)) && cells.every((cell) => cell.length <= 5);
  const blank = quoteText(`(?i:${BLANK})|NaN|nan${isCoded ? "" : "|NA"}`);
  // Codes that never repeat have no other spellings to be compared with, and comparing them all is slow.
  const isSerial =
    cells.length > 200 && [...sample].every(([cell, uses]) => uses === 1 && /^\S*$/.test(cell) && /\d/.test(cell));
  const wanted = isSerial ? `regexp_matches(${column}, ${quoteText(`${UNTIDY}|^\\D*$`)})` : `${column} IS NOT NULL`;
  const changes = workspace.newTable();
  await run(`CREATE TABLE ${changes} AS
    WITH spellings AS MATERIALIZED (
      SELECT *, CASE WHEN regexp_matches(old, ${quoteText(UNTIDY)}) THEN ${TIDY} ELSE old END AS tidy
      FROM (SELECT ${column} AS old, count(*) AS uses FROM ${table} WHERE ${wanted} GROUP BY 1)),
    keyed AS (
      SELECT *, CASE WHEN regexp_full_match(tidy, ${blank}) THEN NULL WHEN ${GENERATED} THEN tidy ELSE lower(tidy) END AS key
      FROM spellings WHERE tidy <> old OR (strlen(tidy) < 9 AND regexp_full_match(tidy, ${blank}))
        OR hash(lower(tidy)) IN (SELECT hash(lower(tidy)) FROM spellings GROUP BY 1 HAVING count(*) > 1)),
    chosen AS (
      SELECT key, arg_max(tidy, (uses, tidy NOT IN (lower(tidy), upper(tidy)), tidy)) AS new
      FROM (SELECT key, tidy, sum(uses) AS uses FROM keyed GROUP BY ALL) GROUP BY key)
    SELECT old, tidy, new FROM keyed LEFT JOIN chosen USING (key) WHERE old IS DISTINCT FROM new`);
  const found = await run(`FROM ${changes} ORDER BY tidy <> new DESC NULLS LAST, old LIMIT ${FEW_CHANGES + 1}`);
  if (found.length === 0) return [];
  const literal = (cell: unknown) => (cell === null ? "NULL" : quoteText(String(cell)));
  const cases = found.map(([old, , chosen]) => `WHEN ${literal(old)} THEN ${literal(chosen)}`).join(" ");
  await run(
    found.length > FEW_CHANGES || cases.includes("\0")
      ? `UPDATE ${table} SET ${column} = new FROM ${changes} WHERE ${column} = old`
      : `ALTER TABLE ${table} ALTER ${column} TYPE VARCHAR USING CASE ${column} ${cases} ELSE ${column} END`,
  );
  const [, tidy, chosen] = found[0] ?? [];
  if (chosen === null || tidy === chosen) return [];
  return [`Spellings in ${clues.header} that differ only in case count as one, such as "${tidy}" and "${chosen}".`];
}
