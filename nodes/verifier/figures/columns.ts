import { readUnit } from "../../../services/units/spellings.js";
import type { Claim } from "./claims.js";
import type { Reading } from "./reading.js";
import type { Scope } from "./scope.js";
import { type Measure, type Sheet, statistics } from "./sheets.js";
import { type Span, within } from "./spans.js";
import { keysOf, type Word } from "./words.js";

export interface Columns {
  measures: Measure[];
  /** How far from the figure the words that name them are: 0 for the noun that it counts, `UNNAMED` for none. */
  distance: number;
}

export const OWN_CLAUSE = 2;
export const UNNAMED = 9;
const STATISTICS = new Set(keysOf("average median maximum minimum"));
const VAGUE = new Set([...STATISTICS, ...keysOf("total sum count number value amount percent")]);
const PROPORTION = new Set(keysOf("rate share ratio percent fraction proportion margin probability change growth"));

const dimensionOf = (unit: string) => readUnit(unit)?.dimension ?? unit.normalize("NFKC").toLowerCase();
const isTally = ({ column }: Measure) => /(?:[^s]s|count)$/i.test(column.name);

/** Whether the cells may be shown as percentages: as they are, or times a hundred. */
export function percentScales(sheet: Sheet, measure: Measure): number[] {
  if (measure.unit) return measure.unit === "%" ? [1] : [];
  const { min = 0, max = 0 } = statistics(sheet, sheet.all, measure.index) ?? {};
  const proportion = [...measure.keys].some((key) => PROPORTION.has(key));
  if (min >= -1 && max <= 1 && (proportion || !isTally(measure))) return [100];
  return proportion || (sheet.all.length === 1 && sheet.measures.length === 1 && !isTally(measure)) ? [1] : [];
}

function inUnit(measures: Measure[], unit: string | undefined, near: Word[]): Measure[] {
  if (!unit) return measures;
  const same = measures.filter((measure) => measure.unit && dimensionOf(measure.unit) === dimensionOf(unit));
  const bare = measures.filter(
    (measure) =>
      !measure.unit &&
      (!isTally(measure) ||
        (same.length === 0 &&
          (dimensionOf(unit) === "money" || measures.length === 1 || dimensionOf(unit) === "time"))),
  );
  return [...same, ...bare.filter(({ keys }) => same.length === 0 || near.some(({ key }) => keys.has(key)))];
}

/** The words that may name a figure's column, in groups from the nearest to the farthest. */
function wordsAround(reading: Reading, claim: Claim, earlier: Span | undefined): [Word[], number][] {
  const { sentence, numeral, series, siblings, left, right, header } = claim;
  const words = (span?: Span) => (span ? within(reading.words, span) : []);
  const closing = series.at(-1) ?? numeral;
  const shared = closing.start > numeral.start ? (claim.clauses.get(closing.start)?.right ?? right) : right;
  const preceding = siblings.filter(({ start }) => start < numeral.start).toReversed();
  // What another figure counts is not what this one does, unless nothing else is named.
  const groups: [Word[], number][] = [
    [words(header), 0],
    [claim.nouns, 0],
    [[...words(left), ...words(right), ...words(shared)], OWN_CLAUSE],
    ...preceding.slice(0, 12).map(({ start }): [Word[], number] => [words(claim.clauses.get(start)?.left), 3]),
    [words(sentence), 4],
    ...sentence.parents.map((parent): [Word[], number] => [words(parent), 5]),
    [words(earlier), 6],
  ];
  return groups;
}

function best(measures: Measure[], score: (measure: Measure) => number): Measure[] {
  const top = Math.max(...measures.map(score));
  return measures.filter((measure) => score(measure) === top);
}

/** Of two columns such as a mean and a peak, the one whose statistic the words name. */
function byStatistic(measures: Measure[], words: Word[]): Measure[] {
  // "Highest" ranks rows, and does not name a column of maxima.
  const named = words.filter(({ key, plain }) => STATISTICS.has(key) && !plain.endsWith("est")).map(({ key }) => key);
  const matching = measures.filter(({ keys }) => named.some((key) => keys.has(key)));
  if (matching.length === 0) return measures;
  return measures.filter(
    (measure) => matching.includes(measure) || ![...measure.keys].some((key) => STATISTICS.has(key)),
  );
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
  let distance = UNNAMED;
  for (const [words, away] of groups) {
    const keys = new Set(words.map(({ key }) => key));
    const hits = (name: string[]) =>
      name.filter((key) => keys.has(key) && !VAGUE.has(key) && !/^\d+$/.test(key)).length;
    const score = ({ names }: Measure) => Math.max(0, ...names.map(hits));
    if (!measures.some(score)) continue;
    // Words of another clause or sentence choose only among columns that the figure's own words left open.
    if (away >= 4 && distance === UNNAMED && claim.nouns.length > 0 && !claim.numeral.unit) break;
    if (away > 5 && !claim.gap) break;
    measures = best(measures, score);
    distance = Math.min(distance, away);
    const isWhole = ({ names }: Measure) => names.some((name) => name.every((key) => keys.has(key)));
    if (away >= OWN_CLAUSE && measures.some(isWhole))
      measures = measures.filter((measure) => isWhole(measure) || [...measure.keys].some((key) => VAGUE.has(key)));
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
  measures = byStatistic(measures, near);
  for (const { columns } of scope.mentions) {
    if (columns) measures = measures.filter((measure) => !measure.date || columns.includes(measure));
  }
  const [first, second] = claim.series;
  const joined =
    scope.rows.length === 1 &&
    !claim.numeral.unit &&
    /^[-–/]$/.test(reading.text.slice(first?.outer.end, second?.outer.start));
  const lead = within(reading.words, { start: claim.sentence.start, end: first?.start ?? 0 });
  return { measures: byOrder(measures, claim, lead, joined), distance };
}
