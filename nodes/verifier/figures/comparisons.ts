import type { Binding } from "./binding.js";
import type { Claim } from "./claims.js";
import { percentScales } from "./columns.js";
import { CUES, ownWords } from "./cues.js";
import type { Mention } from "./mentions.js";
import { slice } from "./reading.js";
import { rowsNamed } from "./selections.js";
import { companions, isBaseline, wordsNamingColumns } from "./shares.js";
import { type Measure, ranked } from "./sheets.js";
import { contains, within } from "./spans.js";
import { timelineOf } from "./timeline.js";
import { cellValue, derive, pairs, statisticValue, sumOf, type Value, valueOver } from "./values.js";

/** The subject of a comparison and what it is measured against. Without `directed`, the text leaves the order open. */
interface Pair {
  sides: [Value, Value];
  directed: boolean;
}

const MOST_COMPARED = 8;
const directed = (sides: [Value, Value][]): Pair[] => sides.map((sides) => ({ sides, directed: true }));
const undirected = (sides: [Value, Value][]): Pair[] => sides.map((sides) => ({ sides, directed: false }));
const laterFirst = ([a, b]: [Value, Value]): [Value, Value] => ((a.time ?? 0) < (b.time ?? 0) ? [b, a] : [a, b]);

/** Pairs of rows, or of dated columns, that the text names. */
function namedPairs(binding: Binding, measure: Measure): Pair[] {
  const { reading, claim, scope } = binding;
  const { sheet, mentions, others } = scope;
  const mean = CUES.mean.test(ownWords(binding));
  const valueFor = (mention: Mention) => {
    // The parts of one date move together: its month goes with its year.
    const parts = [
      mention,
      ...others.filter(
        ({ start, date, dimension }) => date && start === mention.start && dimension !== mention.dimension,
      ),
    ];
    const kept = mentions.filter(
      ({ dimension, members, date }) =>
        !(members && date && mention.date) && !parts.some((part) => part.dimension === dimension),
    );
    const rows = [kept, kept.filter(({ date }) => date || mention.date)]
      .map((kept) => rowsNamed(sheet, [...kept, ...parts]))
      .find((rows) => rows.length > 0);
    const column = mention.columns ? mention.columns.find((other) => alike(other, measure)) : measure;
    return rows && column ? valueOver(sheet, rows, column, { mean }) : [];
  };
  const isCompared = (mention: Mention) =>
    /\b(?:than|vs\.?|versus|against|over|compared \w+)(?: (?:in|the))* $/i.test(
      reading.text.slice(Math.max(0, mention.start - 30), mention.start),
    );
  return mentions.flatMap((subject) => {
    const [first, ...rest] = subject.members ?? [subject];
    if (!first) return [];
    const candidates = others.filter(
      ({ dimension, value }) => dimension === subject.dimension && value !== first.value,
    );
    const [inClause, inSentence] = [claim.right, claim.sentence].map((span) =>
      candidates.filter((mention) => contains(span, mention)),
    );
    const elsewhere = contains(claim.sentence, first) && claim.gap?.overTime && !subject.date ? [] : candidates;
    const listed = !subject.date && inClause?.some((mention) => !rest.includes(mention)) ? [] : rest;
    const rivals = [listed, inClause, inSentence, elsewhere].find((found) => found?.length) ?? [];
    // "Wool rose 5% and Silk 6%" compares neither with the other.
    if (!subject.date && claim.gap?.moves && (sheet.times || measure.period !== undefined)) return [];
    return rivals.slice(0, MOST_COMPARED).flatMap((rival) => {
      const sides = pairs(valueFor(rest.length > 0 && listed.length === 0 ? subject : first), valueFor(rival));
      if (subject.date && (claim.gap?.overTime || !isCompared(rival)) && claim.gap)
        return directed(sides.map(laterFirst));
      return listed.length > 0 ? undirected(sides) : directed(sides);
    });
  });
}

/** Whether two columns hold one measure for different periods. */
function alike(a: Measure, b: Measure): boolean {
  const shared = [...a.keys].filter((key) => b.keys.has(key)).length;
  return (
    a.unit === b.unit &&
    a.period !== undefined &&
    b.period !== undefined &&
    shared >= Math.min(a.keys.size, b.keys.size) - 1
  );
}

/** A period against the one before it, or the end of a series against its start, when the text names no two. */
function impliedPairs(binding: Binding, measure: Measure): Pair[] {
  const { claim, scope, reading } = binding;
  const { sheet, mentions, stated } = scope;
  const dates = within(reading.mentions, claim.sentence).filter((mention) => mention.sheet === sheet && mention.date);
  if (
    dates.some((a) => dates.some((b) => a.dimension === b.dimension && a.value !== b.value)) &&
    claim.siblings.length === 1
  )
    return [];
  if (measure.period !== undefined) {
    const sets = new Set([scope.rows, rowsNamed(sheet, stated)]);
    const rivals = sheet.measures.filter((other) => other !== measure && alike(other, measure));
    return directed(
      [...sets].flatMap((rows) =>
        rivals.flatMap((other) =>
          pairs(valueOver(sheet, rows, measure), valueOver(sheet, rows, other)).map(laterFirst),
        ),
      ),
    );
  }
  const { periods, placeOf } = timelineOf(sheet, mentions);
  const at = (place: number) => valueOver(sheet, periods[place] ?? [], measure);
  const last = periods.length - 1;
  const position = placeOf(scope.rows);
  const sentence = slice(reading, claim.sentence);
  const steps: [number, number][] = position < 0 ? [] : [[position, position - 1]];
  if (position >= 0 && /\b(?:since|from|after|next|following|then)\b/i.test(sentence))
    steps.push([last, position], [position + 1, position]);
  const arrives = position === last && /\b(?:reach|end|finish)\w* /.test(sentence) && scope.own.length === 0;
  if (position >= 0 && (arrives || /\b(?:by|start|overall|first)\b/i.test(sentence))) steps.push([position, 0]);
  if (position >= 0 && /\byear|yoy/i.test(sentence)) steps.push([position, position - 12], [position, position - 4]);
  if (sheet.uncut && !stated.some(({ date, rows }) => date && rows.length < sheet.all.length))
    steps.push([last, 0], [last, last - 1]);
  return directed(
    steps.filter(([later, earlier]) => later > earlier).flatMap(([later, earlier]) => pairs(at(later), at(earlier))),
  );
}

/** Against the mean, the next in rank or another column, or from the least to the greatest. */
function describedPairs(binding: Binding, measure: Measure, namesRival: boolean): Pair[] {
  const { claim, scope, reading } = binding;
  const { sheet, rows } = scope;
  const sentence = slice(reading, claim.sentence);
  const subject = valueOver(sheet, rows, measure);
  const overall = (operation: "mean" | "median" | "min" | "max") =>
    statisticValue(sheet, sheet.all, measure, operation);
  const found: Pair[] = [];
  // A mean in another clause is the base only of a gap that has no other.
  const reach = namesRival || (!claim.gap && claim.numeral.form !== "multiple") ? ownWords(binding) : sentence;
  if (CUES.mean.test(reach)) found.push(...directed(pairs(subject, overall("mean"))));
  if (CUES.median.test(reach)) found.push(...directed(pairs(subject, overall("median"))));
  if (/\b(?:range|spread|gap|\w+est)\b/i.test(sentence)) {
    found.push(...undirected(pairs(overall("max"), overall("min"))));
    if (rows.length === 1) found.push(...directed(pairs(subject, [...overall("max"), ...overall("min")])));
  }
  if (
    rows.length === 1 &&
    (/\b(?:next|second|runner|any other|closest|nearest|lead)\b/i.test(sentence) || sheet.all.length === 2)
  ) {
    const order = ranked(sheet, sheet.all, measure.index);
    const place = order.indexOf(rows[0] ?? 0);
    const neighbours = order.slice(Math.max(0, place - 1), place + 2).filter((row) => row !== rows[0]);
    if (!sheet.times && measure.period === undefined)
      found.push(
        ...directed(
          pairs(
            subject,
            neighbours.flatMap((row) => cellValue(sheet, row, measure)),
          ),
        ),
      );
  }
  const words = wordsNamingColumns(binding);
  const place = (a: Measure, b: Measure) => words.findIndex(({ key }) => a.keys.has(key) && !b.keys.has(key));
  // "5% under budget" names only the column that is measured against.
  if (isBaseline(binding, measure)) {
    const others = companions(binding, measure).filter((other) => other !== measure);
    if (others.length === 1)
      found.push(
        ...directed(
          pairs(
            others.flatMap((other) => valueOver(sheet, rows, other)),
            subject,
          ),
        ),
      );
  }
  for (const other of sheet.measures) {
    if (other.unit !== measure.unit || other.period !== undefined || place(other, measure) < 0 || claim.gap?.moves)
      continue;
    const sides = pairs(subject, valueOver(sheet, rows, other));
    const leads = place(measure, other) < place(other, measure);
    found.push(...directed(leads ? sides : sides.map(([a, b]) => [b, a])));
  }
  return found;
}

function compare({ numeral, gap, after }: Claim, { sides: [a, b], directed }: Pair, scale = 1): Value[] {
  const both = (operation: "change" | "ratio" | "share") => [
    ...derive(operation, a, b),
    ...(directed ? [] : derive(operation, b, a)),
  ];
  if (numeral.form === "multiple") return [...both("ratio"), ...(gap && gap.sign < 0 ? derive("ratio", b, a) : [])];
  const difference = derive("difference", a, b).map((value) => ({ ...value, directed }));
  const points = difference.map((value) => ({ ...value, amount: value.amount * scale, unit: "%" }));
  if (numeral.form === "points") return points;
  if (numeral.form === "plain") return /^ *points?\b/.test(after) && !numeral.unit ? points : difference;
  return gap ? both("change").map((value) => ({ ...value, directed })) : both("share");
}

const comparesAt = ({ gap, numeral, after }: Claim) =>
  gap !== undefined ||
  numeral.form === "multiple" ||
  (numeral.form !== "plain" && /^ *(?:as|that|of|the|what)\b(?! (?:the total|all)\b)/.test(after));

/** The differences, changes and ratios that a figure may be stating, from the rows that its sentence names. */
export function comparisons(binding: Binding): Value[] {
  const { claim, scope, operands } = binding;
  if (!comparesAt(claim)) return [];
  return operands.measures.flatMap((measure) => {
    const named = namedPairs(binding, measure);
    const overTime = claim.gap?.overTime || named.length === 0;
    const found = [
      ...named,
      ...(overTime && (claim.gap || claim.numeral.form === "multiple") ? impliedPairs(binding, measure) : []),
      ...describedPairs(binding, measure, named.length > 0),
    ];
    return found.flatMap((pair) => compare(claim, pair, percentScales(scope.sheet, measure)[0]));
  });
}

/** The same from figures that stand near it and are already traced, in text order. */
export function comparisonsOfFigures(claim: Claim, nearby: Value[]): Value[] {
  const values = nearby.slice(-MOST_COMPARED);
  const sides = values
    .flatMap((a, position) => pairs([a], values.slice(position + 1)))
    .filter(([a, b]) => a.unit === b.unit && a.amount !== b.amount);
  if (!comparesAt(claim) && claim.numeral.form === "plain") {
    if (!/\b(?:total\w*|combined|together|sum|in all)\b/i.test(`${claim.before} ${claim.after}`)) return [];
    return sumOf(values.filter(({ unit }) => unit === values.at(-1)?.unit));
  }
  return sides.flatMap(([a, b]) => {
    if (!comparesAt(claim) && a.unit === "%") return [];
    const timed = a.time !== b.time && a.time !== undefined && b.time !== undefined;
    const comparable =
      timed ||
      a.measure === b.measure ||
      [a, b].some(({ source }) => !source.table) ||
      !claim.gap ||
      claim.gap.word === "range";
    // Two columns of one row may be compared, but which is taken from which is a convention.
    if (!comparable && /\bnet\b/.test(claim.before)) return compare(claim, { sides: [a, b], directed: true });
    if (!comparable) return claim.header ? compare(claim, { sides: [a, b], directed: false }) : [];
    if (timed && claim.gap?.overTime) return compare(claim, { sides: laterFirst([a, b]), directed: true });
    return claim.gap
      ? compare(claim, { sides: a.source.table || !b.source.table ? [a, b] : [b, a], directed: true })
      : compare(claim, { sides: [a, b], directed: false });
  });
}
