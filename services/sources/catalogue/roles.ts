import { Info } from "luxon";
import type { ColumnInfo, ColumnType, TableInfo } from "../../../state/catalogue.js";
import { readUnit } from "../../units/spellings.js";
import type { Heading } from "./headers.js";
import { hasAny, isPlural, wordSet } from "./lexicon.js";
import { type ColumnProfile, ESTIMATE_ERROR, EXACT_ROWS } from "./profile.js";

type Nature = Pick<ColumnInfo, "role" | "additive" | "counts" | "calendar">;

/** Last words that make a column an identifier, whatever its cells are. */
export const IDENTIFIERS = wordSet("id key uuid guid sku isbn ean upc vin barcode mrn iban");
/** Last words of a column that identifies a row when it is unique, and groups rows when it is not. */
export const CODES = wordSet("number code reference serial");
const ROW_NUMBER = /^(column ?\d*|unnamed( \d+)?|index|idx|row|no|rowid|row names?)$/;
const NUMBERED_GROUPS = wordSet(`zip zipcode postcode phone telephone fax floor class zone tier group type category
  status district ward region season round cohort gender sex version line route room channel stage phase period day week
  store branch department site station account fips port`);
/** Last words that make a number a code even beside a word of measure, as in `payment_type`. */
const KINDS = wordSet("type category status class tier group method mode zone");
const FREE_TEXT = wordSet(`note comment description remark message text body summary feedback review url link email
  phone telephone fax address`);
const PREPOSITIONS = wordSet("to by for from with of in on at");
const YES_OR_NO = wordSet("yes no y n true false t f");

const STATISTICS = wordSet(`average mean median minimum maximum std stddev per rate ratio percent percentage share
  index cumulative running ytd hourly`);
const LEVELS = wordSet(`price temperature humidity pressure speed velocity age score rating rank grade level latitude
  longitude altitude elevation height width depth density concentration probability confidence moisture ph bmi gpa
  voltage margin star factor limit threshold efficiency frequency nps mpg expectancy odometer direction priority
  satisfaction thickness diameter radius hardness turbidity conductivity salinity viscosity`);
/** Levels only when they have a unit. A bare number is which stage or tide it is. */
const HEIGHTS = wordSet("stage tide");
export const MONEY =
  wordSet(`amount sale revenue cost profit income expense spend spending fee tax payment wage salary pay
  earning saving budget charge tip fare donation refund subtotal freight value loss proceed fund asset due receipt
  bonus commission turnover gross rent premium`);
const AMOUNTS = wordSet(`total sum weight mass volume distance duration energy consumption usage rain rainfall
  precipitation emission capacity size runtime mileage`);
/** Amounts of money or, when no cell is above one, fractions of it. */
const PROPORTIONS = wordSet("discount bonus commission tax vat markup interest rebate");
const TALLIES = wordSet("quantity population attendance headcount stock");
const ADDITIVE_DIMENSIONS = wordSet("mass length area volume time energy data money");

const HELD = /\b(balances?|stock|inventory|on hand|headcount|backlog|subscribers|followers|population|outstanding)\b/;
const MOVED = /\b(change|movement|added|received|sold|used|new|lost|stock (in|out))\b/;

/**
 * True for what is there at a moment, which adds up over things but not over time. Where rows have names of their
 * own, each is another thing, and its date is only when it came.
 */
export const isHeld = ({ labelColumns }: TableInfo, { label }: ColumnInfo): boolean =>
  labelColumns.length === 0 && HELD.test(label) && !MOVED.test(label);

const calendarNames = (names: (length: "long" | "short") => string[]) =>
  wordSet([...names("long"), ...names("short")].join(" ").toLowerCase());
const MONTHS = calendarNames((length) => Info.months(length, { locale: "en" }));
const WEEKDAYS = calendarNames((length) => Info.weekdays(length, { locale: "en" }));

const CALENDAR: [part: NonNullable<ColumnInfo["calendar"]>, header: RegExp, from: number, to: number][] = [
  ["year", /(^| )(year|fy)( |$)/, 1000, 2200],
  ["year", /(^| )(built|founded|released|published|born|vintage|season)$/, 1500, 2100],
  ["quarter", /(^| )quarter( number| of year)?$/, 1, 4],
  ["month", /(^| )month( number| of year)?$/, 1, 12],
  ["weekday", /(^| )(weekday|day of week|dow)$/, 0, 7],
  ["hour", /(^| )(hour|hr)( of day)?$/, 0, 24],
];

/** True when every row may have a value of its own. For a large table only an exact check can tell. */
export function mayBeUnique({ distinct = 0, missing = 0 }: ColumnProfile, rowCount = 0): boolean {
  return distinct > 0 && distinct * (rowCount > EXACT_ROWS ? ESTIMATE_ERROR : 1) >= rowCount - missing;
}

export function natureOf(heading: Heading, type: ColumnType, profile: ColumnProfile, rowCount?: number): Nature {
  if (type === "boolean") return { role: "flag" };
  if (type !== "number" && type !== "text") return { role: "time" };
  const { words, unit } = heading;
  const last = words.at(-1) ?? "";
  const unique = mayBeUnique(profile, rowCount);
  if (type === "text" || (profile.whole !== false && !unit)) {
    const calendar = calendarOf(words.join(" "), type, profile);
    if (calendar) return { role: "category", calendar };
    if (IDENTIFIERS.has(last) || words[0] === "id") return { role: "key" };
    if (unique && ROW_NUMBER.test(words.join(" "))) return { role: "key" };
    const countsBefore = last === "number" && isPlural(words.at(-2) ?? "");
    if (CODES.has(last) && !countsBefore)
      return { role: unique && !/zip|post|phone/.test(heading.label) ? "key" : "category" };
  }
  return type === "text" ? { role: textRole(last, profile, rowCount) } : numberNature(heading, profile);
}

function calendarOf(header: string, type: ColumnType, { values, min, max }: ColumnProfile): Nature["calendar"] {
  if (type === "number") {
    const fits = (from: number, to: number) => Number(min ?? from) >= from && Number(max ?? to) <= to;
    if (/(^| )per /.test(header)) return undefined;
    return CALENDAR.find(([, pattern, from, to]) => pattern.test(header) && fits(from, to))?.[0];
  }
  const all = (test: (value: string) => boolean) =>
    values?.length && values.every((value) => test(value.toLowerCase()));
  const enough = (values?.length ?? 0) > 2;
  if ((enough || header.includes("month")) && all((value) => MONTHS.has(value))) return "month";
  if ((enough || header.includes("day")) && all((value) => WEEKDAYS.has(value))) return "weekday";
  return header.includes("quarter") && all((value) => /^q[1-4]$/.test(value)) ? "quarter" : undefined;
}

function textRole(last: string, { values, distinct = 0, longest = 0 }: ColumnProfile, rowCount = 0): Nature["role"] {
  if (values && values.length > 1 && values.every((value) => YES_OR_NO.has(value.toLowerCase()))) return "flag";
  const repeats = distinct <= rowCount / 2;
  if (hasAny([last], FREE_TEXT)) return last === "description" && repeats && distinct > 0 ? "category" : "text";
  return repeats || (longest <= 100 && (distinct <= 100 || distinct < 0.9 * rowCount)) ? "category" : "text";
}

function numberNature({ words, unit, tally }: Heading, { whole, min, max }: ColumnProfile): Nature {
  const last = words.at(-1) ?? "";
  if (hasAny(words, STATISTICS)) return { role: "measure", additive: false };
  const areFractions = whole === false && Number(min) >= 0 && Number(max) <= 1;
  if (areFractions && !unit && hasAny(words, PROPORTIONS)) return { role: "measure", additive: false };
  const isAmount = hasAny(words, MONEY) || hasAny(words, AMOUNTS);
  const isLevel = hasAny(words, LEVELS) || (HEIGHTS.has(last) && readUnit(unit ?? "")?.dimension === "length");
  if (whole !== false && !unit && !tally) {
    const asks = /^(is|has|was|can)$/.test(words[0] ?? "") || last === "flag";
    const measured = isAmount || isLevel || hasAny(words, TALLIES) || words.some(isPlural);
    const binary = Number(min) >= 0 && Number(max) <= 1 && (asks || (min !== max && !measured));
    if (binary) return { role: "flag" };
    const groups =
      (KINDS.has(last) && !words.some((word) => PREPOSITIONS.has(word))) || (NUMBERED_GROUPS.has(last) && !measured);
    if ((groups && !words.includes("total")) || (words.length > 1 && /^(to|by)$/.test(last))) {
      return { role: "category" };
    }
  }
  if (tally && !unit) return { role: "measure", additive: true, counts: true };
  if (isLevel && !hasAny([last], MONEY)) {
    return { role: "measure", additive: words.includes("total") && words.includes("price") };
  }
  if (words.includes("unit") && hasAny(words, MONEY)) return { role: "measure", additive: false };
  const dimension = unit && readUnit(unit)?.dimension;
  if (unit) return { role: "measure", additive: ADDITIVE_DIMENSIONS.has(dimension ?? "") };
  const things = hasAny(words, TALLIES) || words.some((word) => isPlural(word) && !readUnit(word));
  const measuresThem =
    hasAny(words, MONEY) ||
    hasAny(
      words.filter((word) => word !== "total"),
      AMOUNTS,
    );
  if (things && !measuresThem && whole !== false && Number(min ?? 0) >= 0) {
    return { role: "measure", additive: true, counts: true };
  }
  return { role: "measure", additive: isAmount || things || undefined };
}
