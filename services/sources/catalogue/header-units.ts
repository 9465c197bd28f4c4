import { wordsOf } from "../../text/words.js";
import { readUnit, type UnitInfo } from "../../units/spellings.js";
import { hasAny, wordSet } from "./lexicon.js";

const LENGTHS = `length height ht width depth distance dist altitude elevation diameter radius thickness rain rainfall
  snow level stage tide wave clearance ascent descent visibility perimeter circumference spacing`;

/** Spellings that are a unit only beside a word for what they measure: `temp_min` and `revenue_m` have none. */
const DOUBTFUL: [units: Record<string, string>, beside: string][] = [
  [{ m: "m", meter: "m", in: "inch", mi: "mi", yard: "yd", foot: "ft" }, LENGTHS],
  [
    { s: "s", sec: "s", min: "min", h: "h", hr: "h" },
    "duration dur time delay wait elapsed latency runtime downtime uptime length interval",
  ],
  [{ c: "°C", f: "°F", k: "K" }, "temperature temp dewpoint dew tmin tmax"],
  [{ g: "g", t: "t", pound: "lb", pounds: "lb" }, "weight wt mass payload protein fat sugar emission"],
  [{ l: "L" }, "volume vol capacity fuel water"],
  [{ w: "W", hp: "hp" }, "power output engine"],
  [{ v: "V" }, "voltage battery"],
  [{ j: "J" }, "energy"],
  [{ bar: "bar", pa: "Pa" }, "pressure"],
  [{ mpa: "MPa" }, "pressure strength stress modulus"],
  [{ ha: "ha" }, "area size land"],
];
const doubtful = new Map(
  DOUBTFUL.flatMap(([units, beside]) =>
    Object.entries(units).map(([spelling, symbol]) => [spelling, { symbol, beside: wordSet(beside) }] as const),
  ),
);

const MEASURED = wordSet(
  `${DOUBTFUL.map(([, beside]) => beside).join(" ")} age tenure period term total amount quantity`,
);

/** True when the words say what is measured without the unit: "distance" does, and the "air" of air miles does not. */
export const namesQuantity = (words: string[]): boolean => hasAny(words, MEASURED);

/** Symbols that are units only in their own case, as GPa is and GPA is not, by what they measure. */
const SYMBOLS: [quantity: string, symbols: string][] = [
  ["turbidity", "NTU FNU"],
  ["hardness", "HV HB HBW HRC HRB"],
  ["conductivity", "µS/cm μS/cm uS/cm mS/cm"],
  ["frequency", "Hz kHz MHz GHz"],
  ["", "MPa GPa ksi mV kV mA kN Nm dB dBA dBm rpm RPM bpm ppb"],
];
const symbols = new Map(SYMBOLS.flatMap(([quantity, all]) => all.split(" ").map((symbol) => [symbol, quantity])));

/** What a unit is always a measure of, if it is one of those symbols. */
export const quantityIn = (unit = ""): string | undefined => symbols.get(unit) || undefined;

/** The symbol that ends a header, with the text before it. */
export function closingSymbol(header: string): { unit: string; before: string } | undefined {
  const [, before = "", unit = ""] = /^(.*[\p{L}\p{N}])[\s_([]+([\p{L}/]+)[)\]]?\s*$/u.exec(header) ?? [];
  const quantity = symbols.get(unit);
  if (quantity === undefined || QUALIFIER.test(wordsOf(before).at(-1) ?? "")) return undefined;
  // Two capitals are as often a code, such as HV for high voltage.
  return !/^[A-Z]{2}$/.test(unit) || wordsOf(before).includes(quantity) ? { unit, before } : undefined;
}

/** Brackets settle the other doubtful spellings. */
const DOUBTFUL_IN_BRACKETS = wordSet("m min k c f pound pounds");
const CALENDAR = wordSet("year yr month week day hour minute second");
const PRICES = wordSet("price cost rate fee revenue");
/** After one of these, a unit is not that of the cells: `cost_per_kg`, `sales_million_usd`. */
const QUALIFIER = /^(\d+|per|last|next|past|k|m|mn|bn|thousands?|millions?|billions?|square|sq|cubic|cu|fl|nautical)$/;

function unitBeside(spelling: string, others: string[]): UnitInfo | undefined {
  const doubt = doubtful.get(spelling);
  if (doubt) return hasAny(others, doubt.beside) ? readUnit(doubt.symbol) : undefined;
  if (CALENDAR.has(spelling)) return undefined;
  const unit = readUnit(spelling === "percentage" ? "%" : spelling);
  const isPricePerUnit = unit && !["money", "percent"].includes(unit.dimension) && hasAny(others, PRICES);
  return isPricePerUnit ? undefined : unit;
}

/** The unit that a header's brackets state. One that Assay cannot convert, such as `mg/L`, is kept as written. */
export function unitInBrackets(text: string, words: string[]): string | undefined {
  const spelling = text.trim().replace(/^in\s+/i, "");
  const lower = spelling.toLowerCase();
  if (/^m[WJV]h?$/.test(spelling)) return spelling;
  if (DOUBTFUL_IN_BRACKETS.has(lower)) return unitBeside(lower, words)?.symbol;
  const compound = /^[\p{L}$€£]{1,4}\/\p{L}{1,4}[23²³]?$/u.test(spelling) && spelling.split("/").some(readUnit);
  return readUnit(spelling)?.symbol ?? doubtful.get(lower)?.symbol ?? (compound ? spelling : undefined);
}

/** The dimensions that a header divides even with no sign between them. `kw_h` and `ft_lb` are products. */
const DENSITY = /^((mass|volume|power|energy) area|(mass|energy) volume)$/;

/** A unit such as `t_ha` or `mg_per_l` that ends a header. */
export function closingRatio(words: string[]): { unit: string; rest: string[] } | undefined {
  const start = words.at(-2) === "per" ? -3 : -2;
  const rest = words.slice(0, start);
  const [over, under] = [words.at(start), words.at(-1)].map((word = "") =>
    readUnit(doubtful.get(word)?.symbol ?? word),
  );
  if (!over || !under || rest.length === 0 || QUALIFIER.test(rest.at(-1) ?? "")) return undefined;
  const unit = `${over.symbol}/${under.symbol}`;
  return DENSITY.test(`${over.dimension} ${under.dimension}`) || /^[µm]?g\/kg$/.test(unit) ? { unit, rest } : undefined;
}

/** The unit that ends or begins a header, and the words that are left to name the column. */
export function unitInWords(words: string[]): { unit: string; rest: string[] } | undefined {
  // An `hour_meter` is an instrument, and reads in hours.
  const metered = words.at(-1) === "meter" ? readUnit(words.at(-2) ?? "") : undefined;
  if (metered && /time|energy/.test(metered.dimension)) return { unit: metered.symbol, rest: words };
  for (let size = Math.min(3, words.length); size > 0; size--) {
    const [rest, tail] = [words.slice(0, -size), words.slice(-size)];
    const unit = unitBeside(tail.join(" "), rest) ?? (size === 2 ? readUnit(tail.join("/")) : undefined);
    if (!unit) continue;
    const before = rest.at(-1) ?? "";
    // In `temp_min_c`, "min" is the minimum.
    const isWord = CALENDAR.has(before) || (before === "min" && rest.length > 1 && unit.dimension !== "time");
    if (QUALIFIER.test(before) || (readUnit(before) && !isWord)) return undefined;
    if (before === "in") rest.pop();
    return { unit: unit.symbol, rest: rest.length > 0 ? rest : words };
  }
  const [first = "", ...others] = words;
  const unit = others.some((word) => QUALIFIER.test(word) || readUnit(word)) ? undefined : unitBeside(first, others);
  const leads = unit && !doubtful.has(first) && (unit.dimension !== "time" || first.endsWith("s"));
  return leads ? { unit: unit.symbol, rest: words } : undefined;
}
