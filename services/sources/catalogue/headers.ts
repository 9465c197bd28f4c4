import type { ColumnType } from "../../../state/catalogue.js";
import { fold, wordsOf } from "../../text/words.js";
import { readUnit } from "../../units/spellings.js";
import { unitInBrackets, unitInWords } from "./header-units.js";
import { ABBREVIATIONS, isPlural, singular, splitRunTogether, wordSet } from "./lexicon.js";

export interface Heading {
  /** Whole words, without numbering or unit. */
  words: string[];
  label: string;
  /** The header's own words. */
  spellings: string[];
  /** Shorter or looser forms, which give way to another column's label. */
  aliases: string[];
  unit?: string;
  /** True when the header says that it counts, as `num_visitors` and `visit_count` do. */
  tally: boolean;
}

const NUMBERING = /^\s*(\d{1,3}[a-z]?\s*[.):]|\d{1,2}\s+-\s|0\d[\s_-])\s*(?=\p{L})/iu;
const BRACKETS = /[([]([^()[\]]*)[)\]]/g;
const SIGNS = /°\s?[CF]|[%$€£¥₹]/;
/** `kWh` and `pH` are one word each. `mW` stays apart, as in lower case it would read as megawatts. */
const MIXED_CASE_SYMBOL = /(?<![A-Za-z])(?!mW)[a-z][A-Z][a-z]?(?![a-z])/g;
const COUNT_PREFIX = /^(number of|count of|no of|number|count|n) (?=.)/;
/** What a column that is named only for its unit holds. */
const QUANTITIES: Record<string, string> = { time: "duration", mass: "weight", data: "size", volume: "volume" };
const NUMERIC_FORMS = wordSet("temp vol len pop rev hum dist disc min max acc");

function expand(words: string[], type?: ColumnType): string[] {
  return words.flatMap((word, index) => {
    if (word === "no" && index > 0 && index === words.length - 1) return ["number"];
    return (NUMERIC_FORMS.has(word) && type !== "number" ? undefined : ABBREVIATIONS.get(word)) ?? [word];
  });
}

function separateUnit(text: string, known: ReadonlySet<string>, numeric: boolean): { unit?: string; rest: string[] } {
  const split = (part: string) =>
    wordsOf(part.replace(MIXED_CASE_SYMBOL, (symbol) => symbol.toLowerCase())).flatMap((word) =>
      splitRunTogether(word, known),
    );
  const words = split(text);
  if (!numeric) return { rest: words };
  for (const [whole, inner = ""] of text.matchAll(BRACKETS)) {
    const rest = split(text.replace(whole, " "));
    const unit = unitInBrackets(inner, rest);
    if (unit) return { unit, rest: rest.length > 0 ? rest : words };
  }
  const scaled = /[$€£¥₹]\s?(k|m|bn|'?000s?)\b|\b(thousand|million|billion)s?\b|\//i.test(text);
  const sign = scaled ? undefined : SIGNS.exec(text)?.[0];
  if (sign) return { unit: readUnit(sign.replace(" ", ""))?.symbol, rest: split(text.replace(sign, " ")) };
  // A slash divides: `Cost/kg` is not a mass.
  const divided = text.includes("/") && !readUnit(text.split(/[\s_]/).at(-1) ?? "");
  return (!divided && unitInWords(words)) || { rest: words };
}

/** Reads a header as people write it. `known` holds further words, such as table names, that it may run together. */
export function readHeader(
  header: string,
  type: ColumnType,
  known: ReadonlySet<string>,
  siblings: ReadonlySet<string>,
): Heading {
  const text = header.replace(NUMBERING, "").replace(/#/g, " number ");
  const own = wordsOf(text).join(" ");
  const isRangeEnd = own.endsWith(" min") && siblings.has(own.replace(/min$/, "max"));
  const { unit, rest } = separateUnit(text, known, type === "number" && !isRangeEnd);
  const words = expand(rest, type);
  const full = words.join(" ") || header.trim();
  const counted = type === "number" ? full.replace(COUNT_PREFIX, "") : full;
  const suffixed = type === "number" ? /^(.+) count$/.exec(full)?.[1] : undefined;
  const [first = "", second, third] = counted.split(" ");
  const quantity = readUnit(full) && QUANTITIES[readUnit(full)?.dimension ?? ""];
  const aliases = [
    suffixed,
    full.replace(/^(total|is|has|q\d{1,2}[a-z]?) | total$/, ""),
    // Headers often put the noun first, to sort together: `tickets_adult`.
    type === "number" && second && !third && isPlural(first) ? `${second} ${first}` : undefined,
    type === "text" ? /^(.+) name$/.exec(full)?.[1] : undefined,
    type === "date" || type === "timestamp" ? /^(.+) (at|on)$/.exec(full)?.[1] : undefined,
    full.replace(/^date of (.+)/, "$1 date"),
    unit && quantity,
  ];
  return {
    words,
    label: counted,
    spellings: [wordsOf(header).join(" "), fold(header), own, rest.join(" "), full],
    aliases: aliases.flatMap((alias) => alias || []),
    unit,
    tally: counted !== full || suffixed !== undefined || full === "count" || full === "n",
  };
}

const NOISE = wordSet(`export exported extract dump final draft copy backup latest new old raw clean cleaned data
  dataset table tbl dim fact list master all full sheet csv xlsx json of`);
const VERSION = /^(v?\d+|(q|h|fy|rev|sheet)\d+)$/;
const MONTH =
  /^(jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec|(jan|febr)uary|march|april|june|july|august|(septem|octo|novem|decem)ber)\d*$/;

/** What one row of a table is: `Orders_export_2024-03 (final)` holds an `order`. */
export function readTableName(name: string, known: ReadonlySet<string>): { label: string; synonyms: string[] } {
  const own = wordsOf(name);
  const meant = own
    .filter((word) => !NOISE.has(word) && !VERSION.test(word) && !MONTH.test(word))
    .flatMap((word) => splitRunTogether(word.replace(/(?<=\p{L}{3})(19|20)\d+$/u, ""), known));
  const words = expand(meant.map((word, index) => (index === meant.length - 1 ? singular(word) : word)));
  const label = words.join(" ") || "row";
  return { label, synonyms: [...new Set([own.join(" "), meant.join(" ")])].filter((text) => text && text !== label) };
}
