import type { ColumnType } from "../../../state/catalogue.js";
import { fold, wordsOf } from "../../text/words.js";
import { isCurrency, readUnit } from "../../units/spellings.js";
import { closingRatio, closingSymbol, namesQuantity, quantityIn, unitInBrackets, unitInWords } from "./header-units.js";
import { ABBREVIATIONS, hasAny, isPlural, splitRunTogether, wordSet } from "./lexicon.js";

export interface Heading {
  /** Whole words, without numbering or unit. */
  words: string[];
  label: string;
  /** The header's own words. */
  spellings: string[];
  /** Shorter or looser forms, which give way to another column's label. */
  aliases: string[];
  unit?: string;
  /** The label with its unit or count, for when the short one is taken. */
  long: string;
  /** Set when each cell stands for so many, as under `Revenue ($M)`. */
  scale?: string;
  /** True when the header says that it counts, as `num_visitors` and `visit_count` do. */
  tally: boolean;
}

const NUMBERING =
  /^\s*(\d{1,3}[a-z]?\s*[.):]|\d{1,2}\s+-\s|(0\d|(col|column|field|var)[\s_]?\d{1,3})[\s_:-])\s*(?=\p{L})/iu;
const BRACKETS = /[([]([^()[\]]*)[)\]]/g;
const SIGNS = /°\s?[CF]|[%$€£¥₹]/;
/** `kWh` and `pH` are one word each. `mW` and `mPa` stay apart, as in lower case they would read as MW and MPa. */
const MIXED_CASE_SYMBOL = /(?<![A-Za-z])(?!mW|mPa)[a-z][A-Z][a-z]?(?![a-z])/g;
const COUNT_PREFIX = /^(number of|count of|no of|number|count|n) (?=.)/;
/** What a column that is named only for its unit holds. */
const QUANTITIES: Record<string, string> = { time: "duration", mass: "weight", data: "size", volume: "volume" };
const NUMERIC_FORMS = wordSet("temp vol len pop rev hum dist disc min max acc arr comm cum elev");
/** Beside one of these, a unit of time is only a unit. Elsewhere it is the noun, as in `sick_days`. */
const SPANS = wordSet(
  "duration time age tenure length delay wait latency runtime downtime uptime interval period term",
);
/** So it is with a unit of size that is written out: `air_miles`, but `distance_miles`. */
const SIZES = /(mile|met(er|re)|lit(er|re)|gallon|ton(ne)?|acre|hectare)s$/;
const BOUNDS = /^(.+) (min|max|avg|mean|minimum|maximum|average)$/;
const SCALES: [scale: string, spelling: RegExp][] = [
  ["thousands", /^(thousands?|000s?|k)$/],
  ["millions", /^(millions?|mn|mio|m)$/],
  ["billions", /^(billions?|bn)$/],
];

/** `Revenue ($M)` and `sales_thousands`. A lone letter is a scale only beside money. */
function separateScale(words: string[], header: string): { scale: string; rest: string[] } | undefined {
  const priced = /[$€£¥₹]/.test(header) || words.some(isCurrency);
  for (const [scale, spelling] of SCALES) {
    const at = words.findIndex((word) => spelling.test(word) && (priced || word.length > 1));
    const rest = words.slice(0, at).filter((word) => word !== "in" && !isCurrency(word));
    if (
      at > 0 &&
      rest.length > 0 &&
      !rest.includes("per") &&
      words.slice(at + 1).every((word) => word === "of" || readUnit(word))
    ) {
      return { scale, rest };
    }
  }
  return undefined;
}

export function expand(words: string[], type?: ColumnType): string[] {
  return words.flatMap((word, index) => {
    if (word === "no" && index > 0 && index === words.length - 1) return ["number"];
    return (NUMERIC_FORMS.has(word) && type !== "number" ? undefined : ABBREVIATIONS.get(word)) ?? [word];
  });
}

/** The "(1-5)" of a rating says how it is marked, and is no part of its name. */
const SCALE_OF_MARKS = /(?<=(?:rating|score|satisfaction|stars) ?)[([][01] ?(?:[-–]|to) ?\d{1,3}[)\]]/i;

/** Nor is the "(Y/N)" of a question. */
const ANSWERS = /(?<=[\p{L}\p{N}?])[\s_]*[\s_([](y[/_ ]?n|yes[/_ ]no|t\/f|true[/_ ]false|0\/1|1\/0)[)\]]?\??\s*$/iu;

const splitWords = (text: string, known: ReadonlySet<string>) =>
  wordsOf(text.replace(MIXED_CASE_SYMBOL, (symbol) => symbol.toLowerCase())).flatMap((word) =>
    splitRunTogether(word, known),
  );

function separateUnit(text: string, known: ReadonlySet<string>, numeric: boolean): { unit?: string; rest: string[] } {
  const split = (part: string) => splitWords(part, known);
  const words = split(text);
  if (!numeric) return { rest: words };
  const symbol = closingSymbol(text);
  if (symbol) return { unit: symbol.unit, rest: split(symbol.before) };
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
  return closingRatio(words) ?? ((!divided && unitInWords(words)) || { rest: words });
}

/** A yield in t/ha is also the "yield per ha", and the "t/ha" of "over 7 t/ha". */
function ratioNames(name: string, unit = ""): string[] {
  const [over, under] = unit.toLowerCase().split("/");
  if (!under || readUnit(unit)) return [];
  return [`${name} per ${under}`, `${name} ${over} per ${under}`, `${over} ${under}`];
}

/** Reads a header as people write it. `known` holds further words, such as table names, that it may run together. */
export function readHeader(
  header: string,
  type: ColumnType,
  known: ReadonlySet<string>,
  siblings: ReadonlySet<string>,
): Heading {
  const text = header.replace(NUMBERING, "").replace(ANSWERS, "").replace(/#/g, " number ");
  const own = wordsOf(text).join(" ");
  const isRangeEnd = own.endsWith(" min") && siblings.has(own.replace(/min$/, "max"));
  const separated = separateUnit(text.replace(SCALE_OF_MARKS, ""), known, type === "number" && !isRangeEnd);
  const scaled = type === "number" ? separateScale(wordsOf(text), text) : undefined;
  const [unit, rest] = scaled ? [undefined, scaled.rest] : [separated.unit, separated.rest];
  const words = expand(rest, type);
  const long = expand(splitWords(text.replace("%", " percent "), known), unit === "min" ? undefined : type).join(" ");
  const isTime = readUnit(unit ?? "")?.dimension === "time";
  const isCounted = isTime
    ? /(day|hour|week|month|year|minute)s$/.test(long) && !hasAny(words, SPANS)
    : unit && SIZES.test(long) && !namesQuantity(words);
  const isNoun = isCounted && !/[([]|[ _]in[ _]/i.test(text);
  const full = words.join(" ") || header.trim();
  const counted = type === "number" ? full.replace(COUNT_PREFIX, "") : full;
  const suffixed = type === "number" ? /^(.+) count$/.exec(full)?.[1] : undefined;
  const [first = "", second, third] = counted.split(" ");
  const quantity = readUnit(full) && QUANTITIES[readUnit(full)?.dimension ?? ""];
  const aliases = [
    suffixed,
    suffixed && rest.slice(0, -1).join(" "),
    counted,
    full.replace(/^(total|is|has|q\d{1,2}[a-z]?) /, ""),
    wordsOf(text.replace(BRACKETS, " ")).join(" "),
    fold(text.replace(BRACKETS, " ")),
    ...[full, rest.join(" ")].map((name) => name.replace(BOUNDS, "$2 $1")),
    isTime && !readUnit(counted) && !hasAny(words, SPANS) && words.length <= 2 ? `${counted} time` : undefined,
    // Headers often put the noun first, to sort together: `tickets_adult`.
    type === "number" && second && !third && isPlural(first) && second.length > 2 ? `${second} ${first}` : undefined,
    type === "text" ? /^(.+) name$/.exec(full)?.[1] : undefined,
    type === "date" || type === "timestamp" ? /^(.+) (at|on)$/.exec(full)?.[1] : undefined,
    full.replace(/^date of (.+)/, "$1 date"),
    unit && quantity,
    quantityIn(unit),
    ...ratioNames(full, unit),
  ];
  return {
    words,
    label: scaled ? `${counted} in ${scaled.scale}` : isNoun ? long : counted,
    long,
    scale: scaled?.scale,
    spellings: [wordsOf(header).join(" "), fold(header), own, long],
    aliases: [rest.join(" "), full, ...aliases].flatMap((alias) => alias || []),
    unit,
    tally: counted !== full || suffixed !== undefined || full === "count" || full === "n",
  };
}
