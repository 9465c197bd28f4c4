import { inUnitOf, states } from "./agrees.js";
import type { Binding } from "./binding.js";
import { OWN_CLAUSE } from "./columns.js";
import type { Numeral } from "./numerals.js";
import { slice } from "./reading.js";
import { rowsNamed } from "./selections.js";
import { type Label, type Measure, ranked, selection, valueAt } from "./sheets.js";
import { contains, firstIndex, within } from "./spans.js";
import { countValue, derive, type Value } from "./values.js";
import { keysOf } from "./words.js";

const PICKS = /\b(?:top|bottom|showing|shows?|listing|here are(?: the)?) +$/i;
const PICKED = /^ *(?:\w+est|most|least|best|worst|leading|main)\b|\b(?:shown|listed|displayed)\b/i;
/** "1 driver per load" is a rate, whatever the number of rows. */
const RATE = /^ +\p{L}+ +(?:per|for (?:each|every)) /iu;
const ROW_WORDS = keysOf("row record result match");
/** How far around a figure the names that it counts are looked for. */
const REACH = 4000;

const isLimit = ({ bound }: Numeral) => bound === "over" || bound === "under";

/** How many of the rows meet a bound such as "under $600". */
export function countMeeting({ scope: { sheet } }: Binding, limit: Numeral, { unit, index, column }: Measure): Value[] {
  if (!sheet.uncut || !isLimit(limit) || (limit.unit && !unit) || inUnitOf(limit, { amount: 0, unit }) === undefined)
    return [];
  const order = ranked(sheet, sheet.all, index);
  const amountAt = (place: number) =>
    inUnitOf(limit, { amount: valueAt(sheet, order[place] ?? 0, index) ?? 0, unit }) ?? 0;
  const description = `the number of rows with ${column.name} ${limit.bound} ${limit.value}`;
  const edge = firstIndex(order.length, (place) => states(limit, amountAt(place), true) === (limit.bound === "under"));
  return [countValue(sheet, limit.bound === "over" ? edge : order.length - edge, description)];
}

/** How many rows rose or fell between the first and last of the columns for periods. */
function countMoving({ claim: { verb: sign }, scope: { sheet } }: Binding): Value[] {
  const periods = sheet.measures
    .filter(({ period }) => period !== undefined)
    .sort((a, b) => (a.period ?? 0) - (b.period ?? 0));
  const [first, last] = [periods[0], periods.at(-1)];
  if (!first || !last || !sign) return [];
  const description = `the number of rows that ${sign > 0 ? "rose" : "fell"}`;
  const change = (row: number) =>
    (valueAt(sheet, row, last.index) ?? Number.NaN) - (valueAt(sheet, row, first.index) ?? Number.NaN);
  const rows = selection(sheet, description, () => sheet.all.filter((row) => change(row) * sign > 0));
  return [countValue(sheet, rows.length, description)];
}

/** The counts of rows that meet a bound which follows the figure or, with none there, one in the question. */
function countsByCondition(binding: Binding, limits: Numeral[]): Value[] {
  const { sheet } = binding.scope;
  const { siblings, numeral } = binding.claim;
  if (!sheet.uncut) return [];
  const stated = siblings.filter((limit) => limit.start > numeral.start && isLimit(limit)).slice(0, 1);
  const meeting = (stated.length > 0 ? stated : limits).flatMap((limit) =>
    sheet.measures.flatMap((measure) => countMeeting(binding, limit, measure)),
  );
  return [...meeting, ...countMoving(binding)];
}

/** "Two sites stand out: A and B" counts the names that follow, and "the other three" those that were not given. */
function countsOfNames({ reading, claim, scope: { sheet } }: Binding, labels: Label[]): Value[] {
  const { numeral, sentence, before, after } = claim;
  const named = (start: number, end: number) => {
    const values = new Map<string, Set<string>>();
    const span = { start: Math.max(start, numeral.start - REACH), end: Math.min(end, numeral.start + REACH) };
    for (const { sheet: owner, dimension, value, date } of within(reading.mentions, span)) {
      const counted =
        labels.length === 0 || labels.some(({ index, dates }) => (dates ? date : String(index) === dimension));
      if (owner === sheet && counted) values.set(dimension, (values.get(dimension) ?? new Set<string>()).add(value));
    }
    return [...values.values()].map(({ size }) => size);
  };
  if (/\b(?:other|remaining|another) +$/i.test(before) || /^ *(?:others?|more|further|additional)\b/.test(after)) {
    const given = [...named(0, numeral.start), ...named(sentence.start, numeral.start), sheet.all.length];
    return given.map((size) => countValue(sheet, sheet.table.row_count - size, "the number of rows not named"));
  }
  const pointsBack = /\b(?:these|those) +$/i.test(before);
  const isPart = /^ *of\b/.test(after);
  const lists =
    (!/\( *$/.test(before) && /^[^.]*[:(—]/.test(reading.text.slice(numeral.end, sentence.end))) ||
    /\b(?:the|both) +$/i.test(before);
  if (!pointsBack && !isPart && !(lists && sheet.uncut)) return [];
  const [following] = /:\s*$/.test(slice(reading, sentence))
    ? within(reading.sentences, { start: sentence.end, end: sentence.end + 4 })
    : [];
  const sizes = [
    ...named(sentence.start, sentence.end),
    ...named(numeral.end, following?.paragraph.end ?? sentence.end),
  ];
  if (pointsBack || /\bthe +$/i.test(before)) sizes.push(...named(sentence.paragraph.start, numeral.start));
  return sizes.map((size) => countValue(sheet, size, "the number of rows that the text names"));
}

/** Whether the words give the figure to a column, so that it counts no rows. */
function belongsToColumn({ claim, stated }: Binding, keys: string[]): boolean {
  if (claim.header) return true;
  if (keys.length === 0)
    return (
      stated.distance <= OWN_CLAUSE && !/\b(?:of(?: the)?|all) +$/.test(claim.before) && !/^ *of\b/.test(claim.after)
    );
  const isCounted = (name: string[]) => name.every((key) => keys.includes(key)) || /count|num/.test(name.join());
  return stated.distance === 0 && stated.measures.some(({ names, unit }) => !unit && names.some(isCounted));
}

/** The numbers of rows that a figure may be stating. `limits` are the bounds in the question. */
export function counts(binding: Binding, limits: Numeral[]): Value[] {
  const { claim, scope } = binding;
  const { sheet } = scope;
  const { numeral, nouns, gap, before } = claim;
  const { row_count: size, complete, columns } = sheet.table;
  const total = countValue(sheet, size, complete === false ? "the number of rows fetched" : "the number of rows");
  const inScope = rowsNamed(sheet, scope.stated).length;
  const named = sheet.uncut && inScope < size ? [countValue(sheet, inScope, "the number of rows named")] : [];
  if (numeral.form === "percent" || numeral.form === "fraction") {
    const parts = [
      ...(inScope > 1 || sheet.measures.length === 0 ? named : []),
      ...(/^ *of\b/.test(claim.after) ? countsByCondition(binding, limits) : []),
    ];
    return gap ? [] : parts.flatMap((count) => derive("share", count, total));
  }
  const isPeriod =
    /^(?:days|weeks|months|years|h)$/.test(numeral.unit ?? "") &&
    sheet.times !== undefined &&
    !sheet.measures.some(({ unit }) => unit === numeral.unit);
  if (numeral.form !== "plain" || (numeral.unit && !isPeriod) || !Number.isInteger(numeral.value)) return [];
  if (/\.\d+$/.test(slice(binding.reading, numeral))) return [];
  const keys = [...nouns.map(({ key }) => key), ...keysOf(numeral.unit ?? "")];
  const labels = sheet.labels.filter((label) => label.keys.some((key) => keys.includes(key)));
  const inOrder =
    /\b(?:first|last|next) +$/i.test(before) &&
    (labels.length > 0 || !sheet.uncut || nouns.length === 0 || sheet.times !== undefined);
  const isSome = labels.length > 0 && /^One$/.test(slice(binding.reading, numeral));
  const picks = inOrder || isSome || PICKS.test(before) || (PICKED.test(claim.after) && !numeral.bound);
  if (picks && numeral.value > 0 && numeral.value <= sheet.all.length)
    return [countValue(sheet, numeral.value, "the number of rows picked out")];
  if (gap && !/more|other|further|additional/i.test(gap.word)) return [];
  if (labels.length === 0 && (belongsToColumn(binding, keys) || RATE.test(claim.after))) return [];
  // The one row of a computed result is not one of anything but results.
  if (size === 1 && sheet.labels.length === 0 && !keys.some((key) => ROW_WORDS.includes(key))) return [];

  const narrowed = scope.stated.some(
    (mention) =>
      mention.rows.length < size &&
      !mention.members &&
      (contains(claim.left, mention) || contains(claim.right, mention)),
  );
  const ofAll = /\b(?:of|among|across|all|the)(?: the)? +$/i.test(before);
  const distinct = labels.map(({ rowsOf, index }) =>
    countValue(sheet, rowsOf.size, `the number of values of ${columns[index]?.name}`),
  );
  return [
    ...(!gap && (!narrowed || ofAll) ? [{ ...total, certain: labels.length > 0 }] : []),
    ...(inScope !== 1 || labels.length > 0 || scope.own.length > 0 ? named : []),
    ...(sheet.uncut && (!narrowed || ofAll) ? distinct : []),
    ...(narrowed && inScope === 1 ? [] : countsByCondition(binding, limits)),
    ...countsOfNames(binding, labels),
  ];
}
