import type { ColumnInfo, TableInfo } from "../../../state/catalogue.js";
import { wordsOf } from "../../text/words.js";
import type { Entry } from "./entry.js";
import { expand } from "./headers.js";
import { isOwnKey, subjectOf } from "./keys.js";
import { hasAny, isPlural, singular, splitRunTogether, wordSet } from "./lexicon.js";
import { MONEY } from "./roles.js";

const NOISE = wordSet(`export exported extract dump final draft copy backup latest new old raw clean cleaned data
  dataset table tbl dim fact list master all full sheet csv xlsx json of as utc`);
const VERSION = /^(v?\d+(st|nd|rd|th|z|am|pm)?|\d*t\d+z?|z|(q|h|fy|rev|sheet)\d+)$/;
/** After the name of the rows, these say how the file was made. */
const MAKING = wordSet("download downloaded snapshot updated output");
const MONTH =
  /^\d*(jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec|(jan|febr)uary|march|april|june|july|august|(septem|octo|novem|decem)ber)\d*$/;

/** What one row of a table is: `Orders_export_2024-03 (final)` holds an `order`. */
export function readTableName(name: string, known: ReadonlySet<string>): { label: string; synonyms: string[] } {
  const own = wordsOf(name);
  const telling = own.filter((word) => !NOISE.has(word) && !VERSION.test(word) && !MONTH.test(word));
  const meant = telling
    .filter((word, index) => !(MAKING.has(word) && telling.slice(0, index).some(isPlural)))
    .flatMap((word) => splitRunTogether(word.replace(/(?<=\p{L}{3})(19|20)\d+$/u, ""), known));
  const words = expand(meant.map((word, index) => (index === meant.length - 1 ? singular(word) : word)));
  const label = words.join(" ") || "row";
  return { label, synonyms: [...new Set([own.join(" "), meant.join(" ")])].filter((text) => text && text !== label) };
}

/** Words that name a row, whatever it is of. */
const ROWS = wordSet("row record entry line item");

/** True when the headers call a row by this noun alone, as `ticket_type` does in a table of parking tickets. */
function isCalledBy({ columns }: TableInfo, noun: string): boolean {
  const holders = columns.filter(({ label }) => label.split(" ").map(singular).includes(noun));
  const isRival = ({ role, label }: ColumnInfo) => !label.startsWith(`${noun} `) && role !== "key";
  return (
    !ROWS.has(noun) &&
    holders.some(({ role }) => role !== "measure") &&
    !holders.some(isRival) &&
    !hasAny([noun], MONEY)
  );
}

/**
 * Names the rows of tables whose own name does not: `hr` with the key `employee_id` holds employees, `orders_north`
 * holds orders, and `weather` holds weather rows. It needs keys and links, and takes no other table's word.
 */
export function settleLabels(entries: Entry[]): void {
  const uses = new Map<string, number>();
  for (const { info } of entries) {
    for (const word of new Set([info.label, ...wordsOf(info.name).map(singular)]))
      uses.set(word, (uses.get(word) ?? 0) + 1);
  }
  const referred = new Set(entries.flatMap(({ info }) => info.links.map(({ table }) => table)));
  for (const { info, stored } of entries) {
    if (stored.described.label) continue;
    const own = wordsOf(info.name);
    const key = info.key.length === 1 ? info.columns.find(({ name }) => name === info.key[0]) : undefined;
    const named = key && !info.links.some(({ columns }) => columns.includes(key.name)) ? subjectOf(key) : undefined;
    const subject = named?.marked && !uses.has(named.subject) && !ROWS.has(named.subject) ? named.subject : "";
    const inColumns = new Set(
      info.columns.flatMap((column) => (column === key ? [] : column.label.split(" ").map(singular))),
    );
    const plurals = own
      .slice(0, -1)
      .filter((word) => isPlural(word) && !hasAny([word], MONEY) && !hasAny([word], inColumns));
    const nouns =
      own.includes("by") || own.includes("per") ? [] : plurals.filter((word) => uses.get(singular(word)) === 1);
    const isOwn = key && isOwnKey(key, info);
    const last = info.label.split(" ").at(-1) ?? "";
    const isThing =
      own.some((word) => isPlural(word) && singular(word).endsWith(last)) ||
      ROWS.has(last) ||
      (isOwn && named?.subject) ||
      referred.has(info.name) ||
      info.links.length > 0;
    const fallback = isOwn ? info.label : `${info.label} row`;
    const label =
      isThing && last !== "row"
        ? info.label
        : subject || singular(nouns[0] ?? "") || (last === "row" ? last : fallback);
    const short = uses.get(last) === 1 && isCalledBy(info, last) ? last : "";
    const synonyms = [...info.synonyms, info.label, subject, short, ...nouns];
    info.synonyms = [...new Set(synonyms)].filter((text) => text && text !== label && text !== "row");
    info.label = label;
  }
}
