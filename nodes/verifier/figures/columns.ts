import type { Span } from "../../../services/text/spans.js";
import { wordsOf } from "../../../services/text/words.js";
import { readUnit } from "../../../services/units/spellings.js";
import type { Claim } from "./claims.js";
import { type Reading, slice } from "./reading.js";
import type { Scope } from "./scope.js";
import { type Measure, type Sheet, statistics } from "./sheets.js";
import { contains, textBefore, within } from "./spans.js";
import { keyOf, keysOf, type Word } from "./words.js";

export interface Columns {
  measures: Measure[];
  /** How far from the figure the words that name them are: 0 for the noun that it counts, `UNNAMED` for none. */
  distance: number;
}

export const OWN_CLAUSE = 2;
const UNNAMED = 9;
const STATISTICS = new Set(keysOf("average median maximum minimum"));
const VAGUE = new Set([...STATISTICS, ...keysOf("total sum count number value amount percent")]);
const PROPORTION = /\b(?:rate|share|ratio|percent(?:age)?|fraction|proportion|margin|probability|change|growth)\b/;

const isTelling = (key: string) => !VAGUE.has(key) && !/^\d+$/.test(key);
const dimensionOf = (unit: string) => readUnit(unit)?.dimension ?? unit.normalize("NFKC").toLowerCase();
const isTally = ({ column }: Measure) => /(?:[^s]s|count)$/i.test(column.name);

/** Whether the cells may be shown as percentages: as they are, or times a hundred. */
export function percentScales(sheet: Sheet, measure: Measure): number[] {
  if (measure.unit) return measure.unit === "%" ? [1] : [];
  const { min = 0, max = 0 } = statistics(sheet, sheet.all, measure.index) ?? {};
  const proportion =
    PROPORTION.test(wordsOf(measure.column.name).join(" ")) &&
    !sheet.measures.some(({ unit, keys }) => unit === "%" && [...measure.keys].every((key) => keys.has(key)));
  if (min >= -1 && max <= 1 && (proportion || !isTally(measure))) return [100];
  return proportion || (sheet.all.length === 1 && sheet.measures.length === 1 && !isTally(measure)) ? [1] : [];
}

function inUnit(measures: Measure[], unit: string | undefined, near: Word[]): Measure[] {
  if (!unit) return measures;
  const same = measures.filter((measure) =>
    measure.unit ? dimensionOf(measure.unit) === dimensionOf(unit) : unit.length > 3 && measure.keys.has(keyOf(unit)),
  );
  const bare = measures.filter(
    (measure) =>
      !measure.unit &&
      (!isTally(measure) ||
        (same.length === 0 &&
          (dimensionOf(unit) === "money" || measures.length === 1 || dimensionOf(unit) === "time"))),
  );
  const isNamed = ({ names }: Measure) => names.some((name) => near.some(({ key }) => key === name.at(-1)));
  return [...same, ...bare.filter((measure) => same.length === 0 || isNamed(measure))];
}

/** The words that may name a figure's column, in groups from the nearest to the farthest. */
function wordsAround(reading: Reading, claim: Claim, earlier: Span | undefined): [Word[], number][] {
  const { sentence, numeral, series, siblings, left, right, header, clauses } = claim;
  const words = (span?: Span) => (span ? within(reading.words, span) : []);
  const [opening, closing] = [series[0], series.at(-1)].map((member) => clauses.get(member?.start ?? -1));
  const preceding = siblings
    .filter(({ start }) => start < (series[0] ?? numeral).start)
    .toReversed()
    .slice(0, 12);
  const following = siblings
    .filter(({ start }) => start > (series.at(-1) ?? numeral).start)
    .map(({ start }) => clauses.get(start));
  const taken = new Set([
    ...[...clauses.values()].flatMap(({ nouns }) => nouns),
    ...following.flatMap((clause) => (claim.gap ? [clause?.left] : [clause?.left, clause?.right]).flatMap(words)),
  ]);
  // A figure that has no words of its own restates or continues the one before it.
  const restates = [left, right].flatMap(words).every(({ key }) => !key);
  const own: [Word[], number][] = [
    [words(header), 0],
    [claim.nouns.length > 0 ? claim.nouns : (closing?.nouns ?? []), 0],
    [[...new Set([opening?.left, left, right, closing?.right])].flatMap(words), OWN_CLAUSE],
  ];
  // A pair in brackets after a name, as in "Leeds (5-6)", is an aside that the rest of the sentence does not explain.
  if (isPair(reading, claim) && reading.text[(series[0]?.start ?? 0) - 1] === "(") return own;
  // In "waited 14 minutes and rated it 4.6", the second figure has a verb of its own and the same subject.
  // Nor does the whole in "using 5 of its 6" take the verb of its part.
  const movesOn =
    /^,? *and +(?:then +|also +)?(?:\w+ed|gave|got|had|has|have|took|made|won)\b/.test(claim.before) &&
    !numeral.unit &&
    preceding[0]?.unit !== undefined &&
    !claim.gap &&
    !claim.end &&
    [left, right].every((span) => within(reading.mentions, span).length === 0);
  if (movesOn || /\d\S* (?:\S+ )?of (?:its|their) $/.test(textBefore(reading.text, numeral.outer.start))) return own;
  // In "7 of 20 replied", the verb is said of the part.
  const afterPart = /\d(?:\/| (?:out )?of )$/.test(textBefore(reading.text, numeral.start));
  if (afterPart && !header && claim.nouns.length === 1 && claim.nouns[0]?.plain.endsWith("ed")) return [];
  return [
    ...own,
    [restates ? (clauses.get(preceding[0]?.start ?? -1)?.nouns ?? []) : [], 3],
    ...preceding.map(({ start }): [Word[], number] => [words(clauses.get(start)?.left), 3]),
    [words(sentence).filter((word) => !taken.has(word)), 4],
    ...preceding.map(({ start }): [Word[], number] => [clauses.get(start)?.nouns ?? [], 4]),
    [following.flatMap((clause) => (claim.gap ? [...words(clause?.left), ...(clause?.nouns ?? [])] : [])), 4],
    ...sentence.parents.map((parent): [Word[], number] => [words(parent), 5]),
    [words(earlier), 6],
  ];
}

/** Whether it is one of two bare numbers that are joined, as in "5-6" or "5/6". */
export function isPair({ text }: Reading, { series: [first, second, third], numeral }: Claim): boolean {
  return !third && !numeral.unit && /^(?:[-–/]|-\w+-)$/.test(text.slice(first?.outer.end, second?.outer.start ?? 0));
}

function best(measures: Measure[], score: (measure: Measure) => number): Measure[] {
  const top = Math.max(...measures.map(score));
  return measures.filter((measure) => score(measure) === top);
}

/** Of two columns such as a mean and a peak, the one whose statistic the words name. */
function byStatistic(measures: Measure[], words: Word[]): Measure[] {
  // "Highest" ranks rows, and does not name a column of maxima.
  const named = words
    .filter(({ key, plain }) => (STATISTICS.has(key) || key === "total") && !plain.endsWith("est"))
    .map(({ key }) => key);
  const matching = measures.filter(({ keys }) => named.some((key) => keys.has(key)));
  if (matching.length === 0) return measures;
  return measures.filter(
    (measure) =>
      matching.includes(measure) || ![...measure.keys].some((key) => STATISTICS.has(key) || /^p\d\d$/.test(key)),
  );
}

/** A bare number that no word explains has the unit of the figure that it parallels, or else none. */
function byBareness(measures: Measure[], reading: Reading, claim: Claim): Measure[] {
  const { numeral, siblings, header, gap, nouns, left, right } = claim;
  if (numeral.unit || numeral.form !== "plain" || header || gap) return measures;
  if (/°|degree/.test(slice(reading, numeral.outer)))
    return measures.filter(({ unit }) => !unit || /^(?:°|deg|K$)/.test(unit));
  const parallels = nouns.length === 0 && [left, right].some((span) => within(reading.mentions, span).length > 0);
  const unit = parallels ? siblings.findLast(({ start, unit }) => start < numeral.start && unit)?.unit : undefined;
  const alike = measures.filter((measure) => dimensionOf(measure.unit ?? "") === dimensionOf(unit ?? ""));
  return alike.length > 0 ? alike : measures;
}

/** Of columns for several periods, those of the date named. A movement runs from an earlier one to a later one. */
function byPeriod(measures: Measure[], claim: Claim, { mentions, own }: Scope): Measure[] {
  const headed = claim.header && own.find(({ columns }) => columns)?.columns;
  if (headed && measures.some((measure) => headed.includes(measure))) measures = measures.filter(({ date }) => date);
  const dated = measures.filter(
    (measure) => !measure.date || mentions.every(({ columns }) => columns?.includes(measure) ?? true),
  );
  const periods = dated.flatMap(({ period }) => period ?? []);
  if (!claim.end || !claim.moving || periods.length === 0 || own.some(({ columns }) => columns)) return dated;
  const latest = Math.max(...periods);
  const moved = measures.filter(
    ({ period }) => period !== undefined && (claim.end === "to" ? period === latest : period < latest),
  );
  return moved.length > 0 ? moved : dated;
}

/** Figures in a list go with columns in the order that these are named: "cost and tax were 5 and 6". */
function byOrder(measures: Measure[], claim: Claim, words: Word[], joined: boolean): Measure[] {
  if (measures.length !== claim.series.length || measures.length < 2) return measures;
  const own = (measure: Measure, key: string) => measures.every((other) => other.keys.has(key) === (other === measure));
  const place = (measure: Measure) => words.findIndex(({ key }) => own(measure, key));
  if (!joined && measures.some((measure) => place(measure) < 0)) return measures;
  const position = claim.series.findIndex(({ start }) => start === claim.numeral.start);
  return (joined ? measures : measures.toSorted((a, b) => place(a) - place(b))).slice(position, position + 1);
}

/** The columns that fit a figure's unit and are best named by the words around it. Several remain only on a tie. */
export function columnsOf(reading: Reading, claim: Claim, scope: Scope, offered: Measure[], earlier?: Span): Columns {
  const groups = wordsAround(reading, claim, earlier);
  const near = groups.flatMap(([words, distance]) => (distance <= OWN_CLAUSE ? words : []));
  let measures = inUnit(offered, claim.numeral.unit, near);
  // Beside a sum that is written with its currency, a bare number is none.
  const currencies = claim.siblings.flatMap(({ unit }) => (unit && dimensionOf(unit) === "money" ? unit : []));
  if (
    !claim.numeral.unit &&
    claim.numeral.form === "plain" &&
    claim.numeral.scale === 1 &&
    !claim.header &&
    claim.series.length === 1
  ) {
    measures = measures.filter(
      ({ unit = "", keys }) => !currencies.includes(unit) || near.some(({ key }) => keys.has(key)),
    );
  }
  // "14 lamps" is no number of watts.
  const [noun] = claim.nouns;
  if (
    noun &&
    !claim.numeral.unit &&
    claim.numeral.form === "plain" &&
    !claim.header &&
    noun.plain !== noun.text.toLowerCase()
  ) {
    measures = measures.filter(
      ({ unit = "", names }) =>
        unit === "%" ||
        !readUnit(unit) ||
        claim.nouns.some(({ key }) =>
          names.some((name) => name.at(-1) === key || (name.includes(key) && dimensionOf(unit) !== "money")),
        ),
    );
  }
  let distance = UNNAMED;
  // "Cancelled 5 flights" and "5 flights were cancelled" are cells of `cancelled`, though there is a column of flights.
  const passive = /\bof(?: \w+)? +$/.test(claim.before)
    ? null
    : /^ *\w+ (?:is|are|was|were) (\w+ed)\b/.exec(claim.after);
  const verb = (/\b(\w+ed) +(?:just +|only +)?$/.exec(claim.before) ?? passive)?.[1];
  const done = measures.filter(({ column }) => column.name.toLowerCase() === verb);
  if (done.length > 0) [measures, distance] = [done, 0];
  // "Late orders total 9. Wool has 5": a sentence with nothing but names and figures goes on with the column before.
  const continues = within(reading.words, claim.sentence).every(
    (word) => !word.key || within(reading.mentions, claim.sentence).some((mention) => contains(mention, word)),
  );
  const nearKeys = new Set(near.map(({ key }) => key));
  const isSpeltOut = ({ names }: Measure) =>
    names.some((name) => name.every((key) => nearKeys.has(key) || !isTelling(key)));
  for (const [words, away] of groups) {
    const keys = new Set(words.map(({ key }) => key));
    const score = ({ names }: Measure) =>
      Math.max(0, ...names.map((name) => name.filter((key) => keys.has(key) && isTelling(key)).length));
    // A figure that counts something the table does not name takes no column from another clause.
    if (away >= 4 && distance === UNNAMED && claim.nouns.length > 0 && !claim.numeral.unit) break;
    if (away > 5 && !claim.gap && !(claim.end && claim.moving) && !continues) break;
    if (!measures.some(score)) continue;
    measures = best(measures, score);
    distance = Math.min(distance, away);
    if (away <= OWN_CLAUSE && measures.some(isSpeltOut)) measures = measures.filter(isSpeltOut);
  }
  const spelt = measures.filter(({ names }) =>
    names.some((name) => name.every((key) => near.some((word) => word.key === key))),
  );
  if (
    distance === UNNAMED &&
    spelt.length > 0 &&
    spelt.some(({ keys }) => [...keys].some((key) => STATISTICS.has(key)))
  )
    measures = spelt;
  if (distance === UNNAMED) measures = byBareness(measures, reading, claim);
  measures = byStatistic(measures, near);
  // A range runs from the column of minima to that of maxima.
  const extreme = claim.end && !claim.moving ? keyOf(claim.end === "from" ? "minimum" : "maximum") : "";
  const hasBoth = keysOf("minimum maximum").every((key) => measures.some(({ keys }) => keys.has(key)));
  if (extreme && hasBoth && scope.rows.length === 1) measures = measures.filter(({ keys }) => keys.has(extreme));
  measures = byPeriod(measures, claim, scope);
  const [first] = claim.series;
  const joined = scope.rows.length === 1 && isPair(reading, claim);
  const lead = within(reading.words, { start: claim.sentence.start, end: first?.start ?? 0 });
  return { measures: byOrder(measures, claim, lead, joined), distance };
}
