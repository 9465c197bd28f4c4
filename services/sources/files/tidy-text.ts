import { quoteText } from "../../query/quote.js";
import { CHARACTERS, differenceBetween, plainlySpelled, spellingKey } from "../../text/spellings.js";
import { LISTED_VALUES } from "../catalogue/profile.js";
import { BLANK, BLANK_TEXT } from "./cells/reading.js";
import type { Draft } from "./drafts.js";
import type { Workspace } from "./part.js";

/** Up to this many changes are made by rewriting the column, which is quicker than an update. */
const FEW_CHANGES = 40;
const ODD_SPACES = "\\x00\\t\u00a0\u2000-\u200b\u202f\u3000\ufeff";
const UNTIDY = `[${ODD_SPACES}\u0300-\u036f]|^[\\s=]|  |\\s$`;
const SPACES = new RegExp(`[ ${ODD_SPACES}]+`, "g");

const tidy = (cell: string) =>
  cell
    .normalize("NFC")
    .replace(SPACES, " ")
    .trim()
    .replace(/^="(.*)"$/, "$1");
/** In a generated id, such as `aB3xZ9`, case matters. */
const isGenerated = (cell: string) =>
  /^[\w-]{6,64}$/.test(cell) && /\d/.test(cell) && /[a-z].*[A-Z]|\d.*[A-Z].*[a-z]/.test(cell);
const keyOf = (cell: string) => (isGenerated(cell) ? cell : spellingKey(cell));
const isMixedCase = (cell: string) => cell !== cell.toLowerCase() && cell !== cell.toUpperCase();
/** Less than one use. */
const tieBreak = (text: string) => Number(isMixedCase(text)) / 2 + Number(plainlySpelled(text) === text) / 4;

/** With their counts: all of a few spellings or, of many, only those that may need a change. */
async function suspects({ engine }: Workspace, table: string, { index, sample }: Draft) {
  const column = `v${index}`;
  // Codes that never repeat have no other spellings to be compared with, and comparing them all is slow.
  const isSerial =
    sample.size > 200 && [...sample].every(([cell, uses]) => uses === 1 && /^\S*$/.test(cell) && /\d/.test(cell));
  const wanted = isSerial ? `regexp_matches(${column}, ${quoteText(`${UNTIDY}|^\\D*$`)})` : `${column} IS NOT NULL`;
  // Looser than `keyOf`, which has the last word.
  const spaceless = `CASE WHEN untidy
    THEN regexp_replace(nfc_normalize(cell), ${quoteText(`[\\s${ODD_SPACES}]|^="|"$`)}, '', 'g') ELSE replace(cell, ' ', '') END`;
  const plain = `CASE WHEN regexp_matches(cell, ${quoteText(`[${CHARACTERS.variant}]`)})
    THEN translate(${spaceless}, ${quoteText(CHARACTERS.variant)}, ${quoteText(CHARACTERS.plain)}) ELSE ${spaceless} END`;
  const { rows } = await engine.run(`
    SELECT cell, uses, count(*) OVER () <= ${LISTED_VALUES} AS few FROM (
      SELECT ${column} AS cell, count(*) AS uses, regexp_matches(cell, ${quoteText(UNTIDY)}) AS untidy
      FROM ${table} WHERE ${wanted} GROUP BY 1)
    QUALIFY few OR untidy OR (strlen(cell) < 9 AND regexp_full_match(cell, ${quoteText(`(?i)${BLANK}|nan?`)}))
      OR count(*) OVER (PARTITION BY hash(rtrim(lower(${plain}), '.'))) > 1
    ORDER BY cell`);
  const spellings = rows.map(([cell, uses]) => ({ cell: String(cell), text: tidy(String(cell)), uses: Number(uses) }));
  return { spellings, areAll: !isSerial && rows[0]?.[2] === true };
}

/**
 * Trims a text column, empties its blanks, and gives the spellings of one value their commonest form.
 * Gives the values that are left, if they are few.
 */
export async function tidyText(workspace: Workspace, table: string, draft: Draft) {
  const { spellings, areAll } = await suspects(workspace, table, draft);
  const cells = [...draft.sample.keys()].map(tidy);
  // Among other short capitals, NA is a code, as for a country or a region.
  const isCoded =
    cells.some((cell) => cell !== "NA" && /^[A-Z]{2,5}$/.test(cell)) && cells.every((cell) => cell.length <= 5);
  const isBlank = (text: string) => BLANK_TEXT.test(text) || /^(NaN|nan)$/.test(text) || (text === "NA" && !isCoded);

  const weights = new Map<string, number>();
  for (const { text, uses } of spellings) weights.set(text, (weights.get(text) ?? tieBreak(text)) + uses);
  const ranked = [...weights].filter(([text]) => !isBlank(text)).sort((a, b) => a[1] - b[1]);
  const commonest = new Map(ranked.map(([text]) => [keyOf(text), text]));
  const changes = spellings
    .map(({ cell, text }) => ({ cell, text, chosen: isBlank(text) ? undefined : commonest.get(keyOf(text)) }))
    .filter(({ cell, chosen }) => cell !== chosen);
  const values = areAll ? [...commonest.values()] : undefined;
  if (changes.length === 0) return { values };

  const column = `v${draft.index}`;
  if (changes.length > FEW_CHANGES || changes.some(({ cell }) => cell.includes("\0"))) {
    const known = await workspace.stage(
      2,
      changes.map(({ cell, chosen }) => [cell, chosen]),
    );
    await workspace.engine.run(`UPDATE ${table} SET ${column} = c1 FROM ${known} WHERE ${column} = c0`);
  } else {
    const cases = changes.map(
      ({ cell, chosen }) => `WHEN ${quoteText(cell)} THEN ${chosen ? quoteText(chosen) : "NULL"}`,
    );
    await workspace.engine.run(
      `ALTER TABLE ${table} ALTER ${column} TYPE VARCHAR USING CASE ${column} ${cases.join(" ")} ELSE ${column} END`,
    );
  }
  const merged = changes.find(({ text, chosen }) => chosen && text !== chosen);
  if (!merged?.chosen) return { values };
  const [first, second] = [merged.text, merged.chosen].map((text) => text.slice(0, 40));
  const difference = differenceBetween(merged.text, merged.chosen);
  const warning = `Spellings in ${draft.clues.header} that differ only in ${difference} count as one, such as "${first}" and "${second}".`;
  return { values, warning };
}
