import type { Binding } from "./binding.js";
import { CUES, leadingWords, ownWords } from "./cues.js";
import { slice } from "./reading.js";
import { INHERITED } from "./scope.js";
import { rowsNamed } from "./selections.js";
import { type Measure, ranked } from "./sheets.js";
import { contains, firstIndex, within } from "./spans.js";
import { timelineOf } from "./timeline.js";

/** In more rows than this, some cell would match almost any figure. */
const FEW_ROWS = 30;
const SELECTS = /\b(top|first|bottom|last) +\w+|\b\w+ +(?:largest|biggest|highest)\b/i;
const AGGREGATES = [
  CUES.mean,
  CUES.median,
  CUES.total,
  CUES.whole,
  CUES.every,
  CUES.extreme,
  CUES.high,
  CUES.low,
  CUES.unspecified,
];

/** The rows that the paragraph has not named yet. */
function remainingRows({ reading, claim: { sentence, numeral }, scope: { sheet } }: Binding): number[] {
  if (!sheet.uncut || sheet.all.length > FEW_ROWS) return [];
  const before = within(reading.mentions, {
    start: Math.max(sentence.paragraph.start, sentence.start - 2000),
    end: numeral.start,
  });
  const named = new Set(
    before.flatMap((mention) =>
      mention.sheet === sheet && mention.rows.length < sheet.all.length ? mention.rows : [],
    ),
  );
  return sheet.all.filter((row) => !named.has(row));
}

/** The periods next to the one named: "rose from 5 to 6 in May", "and 7 the following month". */
function neighbouringRows(binding: Binding): number[][] {
  const { claim, scope } = binding;
  const own = ownWords(binding);
  const goesOn = claim.end === "to" && /\bthen\b/.test(claim.before);
  const [starts, earlier, later] = [
    claim.end === "from" && (claim.moving || claim.nouns.length === 0),
    CUES.earlier.test(own),
    CUES.later.test(own) || goesOn,
  ];
  const datedElsewhere =
    !/\b(?:that|same) (?:day|week|month|quarter|year)\b/.test(own) &&
    !scope.mentions.some(
      (mention) => mention.date && (contains(claim.left, mention) || contains(claim.right, mention)),
    );
  const sinceThen = claim.end === "to" && (/\bsince\b/i.test(leadingWords(binding)) || goesOn);
  const [opens, closes] = [CUES.opens.test(own), CUES.closes.test(own) || sinceThen].map(
    (said) => said && datedElsewhere && scope.sheet.uncut,
  );
  if (!(starts || earlier || later || opens || closes) || scope.own.some(({ date }) => date)) return [];
  const { periods, placeOf } = timelineOf(scope.sheet, scope.mentions);
  const place = placeOf(scope.rows);
  const places = [
    ((starts && !earlier) || opens) && 0,
    (starts || earlier) && place - 1,
    later && place + 1,
    closes && periods.length - 1,
  ];
  return place < 0 ? [] : places.flatMap((place) => (typeof place !== "number" ? [] : [periods[place] ?? []]));
}

/** The sets of rows that a figure may be about: those named, and wider ones when it speaks of a whole. */
export function rowSets(binding: Binding): number[][] {
  const { claim, scope } = binding;
  const { sheet, stated, mentions } = scope;
  const { before, after } = claim;
  const [own, lead] = [ownWords(binding), leadingWords(binding)];
  if (CUES.excluding.test(own) && stated.length === 0 && scope.others.some(({ compared }) => compared))
    return [remainingRows(binding)];
  const neighbours = neighbouringRows(binding);
  const sets = [scope.rows, ...neighbours];

  const isWhole =
    claim.siblings[0]?.start !== claim.numeral.start &&
    /^(?!.*\b(?:an?|the) +\w+ +of *$)[^,]{0,12}\bof(?: +(?:the|all|a total of))? *$/.test(before.replace(/^,/, ""));
  const namesWhole = /\b(?:the|an?) +$/i.test(before) && /^ *(?:\w+ )?(?:average|mean|median|total)\b/.test(after);
  if (isWhole || namesWhole || CUES.whole.test(own)) {
    const against = /\b(?:above|below|than|against|versus|vs|compared \w+)\.? (?:the|an?) /i.test(before);
    const inClause = stated.filter(
      (mention) => !against && (claim.header || contains(claim.left, mention) || contains(claim.right, mention)),
    );
    sets.push(rowsNamed(sheet, inClause), rowsNamed(sheet, [...inClause, ...mentions.filter(({ date }) => date)]));
  }
  // In "7 of the 10 came from Wool", the name after the whole belongs to the part.
  if (isWhole)
    sets.push(
      rowsNamed(
        sheet,
        mentions.filter((mention) => mention.date || !contains(claim.right, mention)),
      ),
    );
  // A pronoun holds a sentence to the subject of the one before. Without one, it may have moved on.
  const continues = /^\W*(?:it|its|they|their|he|his|she|her)\b/i.test(lead);
  const movesOn =
    claim.end ||
    scope.distance < INHERITED ||
    mentions.every(({ date }) => date) ||
    AGGREGATES.some((cue) => cue.test(`${lead} ${own}`));
  if (!continues && movesOn) sets.push(rowsNamed(sheet, stated));
  if (CUES.allPeriods.test(own))
    sets.push(
      rowsNamed(
        sheet,
        mentions.filter(({ date }) => !date),
      ),
    );
  if (CUES.rest.test(`${lead} ${own}`)) sets.push(remainingRows(binding));
  // A total of all, or of the rest, is not the cell of the row that was named before it.
  const passedOver =
    scope.rows.length === 1 &&
    !continues &&
    !scope.mentions.some((mention) => contains(claim.left, mention) || contains(claim.right, mention)) &&
    (neighbours.length > 0 || namesWhole || /\b(?:the other|the rest|altogether|overall|across all)\b/i.test(own));
  const distinct = [...new Set(sets)].filter((rows) => rows.length > 0);
  return passedOver && distinct.length > 1 ? distinct.slice(1) : distinct;
}

/** "The top three" are the rows with the greatest values, and "the first three" those that the table begins with. */
export function selectedRows({ reading, claim, scope: { sheet } }: Binding, measure: Measure): number[][] {
  const match = SELECTS.exec(slice(reading, claim.sentence));
  if (!match) return [];
  const start = claim.sentence.start + match.index;
  const count = claim.siblings.find((numeral) => contains({ start, end: start + match[0].length }, numeral));
  const { numeral, nouns } = claim;
  const isBare = nouns.length === 0 && numeral.form === "plain" && !numeral.unit;
  if (!count || count.start === numeral.start || count.value > FEW_ROWS || (count.start > numeral.start && isBare))
    return [];
  const rows = /first|last/i.test(match[1] ?? "") ? sheet.all : ranked(sheet, sheet.all, measure.index);
  if (/bottom|last/i.test(match[1] ?? "")) return sheet.uncut ? [rows.slice(-count.value)] : [];
  return [rows.slice(0, count.value)];
}

/** The first or last period, for a figure that starts or ends a movement. */
function endRows(binding: Binding, rows: number[]): number[][] {
  const { claim, scope } = binding;
  const moves = claim.end && claim.moving;
  if (!moves && !CUES.ends.test(ownWords(binding))) return [];
  const { periods } = timelineOf(scope.sheet, scope.mentions);
  const { times } = scope.sheet;
  const [from = 0, to = 0] = [rows[0], rows.at(-1)].map((row) => times?.[row ?? 0] ?? 0).sort((a, b) => a - b);
  const after = (passes: (time: number) => boolean) =>
    firstIndex(periods.length, (place) => passes(times?.[periods[place]?.[0] ?? 0] ?? 0));
  const whole = rows.length === scope.sheet.all.length;
  const [first, last] = whole
    ? [0, periods.length - 1]
    : [after((time) => time >= from), after((time) => time > to) - 1];
  const own = ownWords(binding);
  const end = claim.end ?? (CUES.opens.test(own) ? "from" : CUES.closes.test(own) || CUES.latest.test(own) ? "to" : "");
  const places = [...(end === "to" ? [] : [first]), ...(end === "from" || !scope.sheet.uncut ? [] : [last])];
  return places.map((place) => periods[place] ?? []);
}

/** Rows that the sentence points to without naming them: "the cheapest", "the latest", "another". */
export function describedRows(binding: Binding, rows: number[], measure: Measure): number[][] {
  const { reading, claim, scope } = binding;
  const { sheet } = scope;
  const own = ownWords(binding);
  if ([CUES.mean, CUES.median, CUES.total].some((cue) => cue.test(own)) && !CUES.extreme.test(own))
    return claim.end ? endRows(binding, rows) : [];
  // A figure for each period is given in time order.
  const { periods } = timelineOf(sheet, scope.mentions);
  if (claim.series.length > 2 && claim.series.length === periods.length)
    return [periods[claim.series.findIndex(({ start }) => start === claim.numeral.start)] ?? []];
  const narrates =
    sheet.times !== undefined &&
    claim.moving &&
    claim.siblings.length > 2 &&
    claim.nouns.length === 0 &&
    ![CUES.opens, CUES.closes].some((cue) => cue.test(own)) &&
    scope.stated.length === 0;
  const unnamed = claim.series.length > 2 || sheet.labels.length === 0 || narrates || CUES.unspecified.test(own);
  if (unnamed && rows.length <= FEW_ROWS && (!claim.end || (narrates && !claim.movement && claim.end === "to")))
    return rows.map((row) => [row]);
  const ends = endRows(binding, rows);
  if (!CUES.extreme.test(slice(reading, claim.sentence)) || claim.end) return ends;
  const keys = new Set(within(reading.words, claim.sentence).map(({ key }) => key));
  const named = sheet.measures.filter((other) => other !== measure && [...other.keys].some((key) => keys.has(key)));
  const [high, low] = [CUES.high, CUES.low].map((cue) => cue.test(slice(reading, claim.sentence)));
  const extremes = named.flatMap(({ index }) => {
    const order = ranked(sheet, rows, index);
    return [...(high || !low ? order.slice(0, 1) : []), ...(low || !high ? order.slice(-1) : [])];
  });
  // A cut result is taken to be a ranking, so only its first row is known to be an extreme.
  return sheet.uncut ? [...ends, ...extremes.map((row) => [row])] : [rows.slice(0, 1)];
}
