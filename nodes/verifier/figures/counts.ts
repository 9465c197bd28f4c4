import { inUnitOf, states } from "./agrees.js";
import type { Binding } from "./binding.js";
import { rowsNamed } from "./mentions.js";
import type { Numeral } from "./numerals.js";
import { slice } from "./reading.js";
import { type Measure, selection, valueAt } from "./sheets.js";
import { contains, within } from "./spans.js";
import { countValue, derive, type Value } from "./values.js";
import { keysOf } from "./words.js";

const PICKS = /\b(?:top|bottom|showing|shows?|listing|here are(?: the)?) +$/i;
const PICKED = /^ *(?:\w+est|most|least|best|worst|leading|main)\b|\b(?:shown|listed|displayed)\b/i;

/** How many of the rows meet a bound such as "under $600". */
export function countMeeting({ scope: { sheet } }: Binding, limit: Numeral, measure: Measure): Value[] {
  if (!sheet.uncut || !/^(?:over|under)$/.test(limit.bound ?? "") || (limit.unit && !measure.unit)) return [];
  if (inUnitOf(limit, { amount: 0, unit: measure.unit }) === undefined) return [];
  const description = `the number of rows with ${measure.column.name} ${limit.bound} ${limit.value}`;
  const rows = selection(sheet, `${description} ${limit.unit}`, () =>
    sheet.all.filter((row) => {
      const amount = valueAt(sheet, row, measure.index);
      return amount !== undefined && states(limit, inUnitOf(limit, { amount, unit: measure.unit }) ?? Number.NaN, true);
    }),
  );
  return [countValue(sheet, rows.length, description)];
}

/** How many rows rose or fell between the first and last of the columns for periods. */
function countMoving({ reading, claim, scope: { sheet } }: Binding): Value[] {
  const periods = sheet.measures
    .filter(({ period }) => period !== undefined)
    .sort((a, b) => (a.period ?? 0) - (b.period ?? 0));
  const [first, last, sign] = [periods[0], periods.at(-1), claim.verb];
  if (!sheet.uncut || !first || !last || !sign || slice(reading, claim.sentence) === "") return [];
  const description = `the number of rows that ${sign > 0 ? "rose" : "fell"}`;
  const change = (row: number) =>
    (valueAt(sheet, row, last.index) ?? Number.NaN) - (valueAt(sheet, row, first.index) ?? Number.NaN);
  return [
    countValue(
      sheet,
      selection(sheet, description, () => sheet.all.filter((row) => change(row) * sign > 0)).length,
      description,
    ),
  ];
}

/** The numbers of rows that a figure may be stating. `limits` are the bounds in the question. */
export function counts(binding: Binding, limits: Numeral[]): Value[] {
  const { reading, claim, scope, stated } = binding;
  const { sheet } = scope;
  const { numeral, nouns, sentence } = claim;
  const { table } = sheet;
  const total = countValue(
    sheet,
    table.row_count,
    table.complete === false ? "the number of rows fetched" : "the number of rows",
  );
  const inScope = rowsNamed(sheet, scope.stated);
  const ofRows =
    sheet.uncut && inScope.length < table.row_count
      ? [countValue(sheet, inScope.length, "the number of rows named")]
      : [];
  if (numeral.form === "percent" || numeral.form === "fraction") {
    return !claim.gap && (inScope.length > 1 || sheet.measures.length === 0)
      ? ofRows.flatMap((count) => derive("share", count, total))
      : [];
  }
  const isPeriod = /^(?:days|weeks|months|years|h)$/.test(numeral.unit ?? "") && sheet.times !== undefined;
  if (numeral.form !== "plain" || (numeral.unit && !isPeriod) || !Number.isInteger(numeral.value)) return [];
  const keys = [...nouns.map(({ key }) => key), ...keysOf(numeral.unit ?? "")];
  const labels = sheet.labels.filter((label) => label.keys.some((key) => keys.includes(key)));
  const inOrder =
    /\b(?:first|last|next) +$/i.test(claim.before) &&
    (labels.length > 0 || isPeriod || !sheet.uncut || nouns.length === 0 || sheet.times !== undefined);
  const picks = inOrder || PICKS.test(claim.before) || (PICKED.test(claim.after) && !numeral.bound);
  if (picks && numeral.value <= table.rows.length && numeral.value > 0)
    return [countValue(sheet, numeral.value, "the number of rows picked out")];
  if (claim.gap && !/more|other|further|additional/i.test(claim.gap.word)) return [];
  const countsMeasure =
    stated.distance === 0 &&
    stated.measures.some(
      ({ names, unit }) =>
        !unit && names.some((name) => name.every((key) => keys.includes(key)) || /count|num/.test(name.join())),
    );
  if (
    labels.length === 0 &&
    (countsMeasure ||
      (nouns.length === 0 && !isPeriod && stated.distance <= 2 && !/\b(?:of(?: the)?|all) +$/.test(claim.before)))
  )
    return [];

  const values: Value[] = [];
  const narrowed = scope.stated.some(
    (mention) =>
      mention.rows.length < table.rows.length &&
      !mention.members &&
      (contains(claim.left, mention) || contains(claim.right, mention)),
  );
  const ofAll = /\b(?:of|among|across|all|the)(?: the)? +$/i.test(claim.before);
  const limited = claim.siblings
    .filter((limit) => limit.start > numeral.start && /^(?:over|under)$/.test(limit.bound ?? ""))
    .slice(0, 1);
  if (!claim.gap && (!narrowed || ofAll || !sheet.uncut)) values.push(total);
  if (inScope.length !== 1 || labels.length > 0) values.push(...ofRows);
  if (sheet.uncut) {
    for (const { rowsOf, index } of labels)
      values.push(countValue(sheet, rowsOf.size, `the number of values of ${table.columns[index]?.name}`));
    for (const limit of [...limited, ...limits])
      values.push(...sheet.measures.flatMap((measure) => countMeeting(binding, limit, measure)));
    values.push(...countMoving(binding));
  }
  // "Two sites stand out: A and B" counts the names that follow, and "the other three" those that were not given.
  const named = (start: number, end: number) => {
    const mentions = within(reading.mentions, { start, end: Math.min(end, start + 4000) }).filter(
      (mention) =>
        mention.sheet === sheet &&
        (labels.length === 0 ||
          labels.some(({ index, dates }) => (dates ? mention.date : String(index) === mention.dimension))),
    );
    const dimensions = new Set(mentions.map(({ dimension }) => dimension));
    return [...dimensions].map(
      (dimension) =>
        new Set(mentions.flatMap((mention) => (mention.dimension === dimension ? mention.value : []))).size,
    );
  };
  if (
    /\b(?:other|remaining|another) +$/i.test(claim.before) ||
    /^ *(?:others?|more|further|additional)\b/.test(claim.after)
  ) {
    for (const given of [
      ...named(Math.max(0, numeral.start - 4000), numeral.start),
      ...named(sentence.start, numeral.start),
      table.rows.length,
    ]) {
      values.push(countValue(sheet, table.row_count - given, "the number of rows not named"));
    }
  } else if (
    /\b(?:these|those|the|both) +$/i.test(claim.before) ||
    /:\s*$|^[^.]*[:(—]/.test(reading.text.slice(numeral.end, sentence.end)) ||
    /^ *of\b/.test(claim.after)
  ) {
    const introduces = /:\s*$/.test(slice(reading, sentence));
    const listEnd = introduces
      ? (reading.sentences.find(({ start }) => start >= sentence.end)?.paragraph.end ?? sentence.end)
      : sentence.end;
    const sizes = [
      ...named(sentence.start, sentence.end),
      ...named(numeral.end, listEnd),
      ...(/these|those|the/i.test(claim.before) ? named(sentence.paragraph.start, numeral.start) : []),
    ];
    const isSubset = sheet.uncut || /\b(?:these|those) +$/i.test(claim.before) || /^ *of\b/.test(claim.after);
    if (isSubset)
      values.push(...sizes.map((size) => countValue(sheet, size, "the number of rows that the text names")));
  }
  return values.map((value) => ({ ...value, certain: value === total && labels.length > 0 }));
}
