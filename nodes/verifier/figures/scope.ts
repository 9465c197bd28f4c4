import type { Claim } from "./claims.js";
import { findDates } from "./dates.js";
import type { Mention } from "./mentions.js";
import { type Reading, slice } from "./reading.js";
import { merged, rowsNamed, spanning } from "./selections.js";
import type { Sheet } from "./sheets.js";
import { contains, type Span, textBefore, within } from "./spans.js";
import { anyOf } from "./words.js";

/** The rows of one table that a figure is about. */
export interface Scope {
  sheet: Sheet;
  /** At most one of each dimension. */
  mentions: Mention[];
  /** Those of `mentions` that its own sentence or heading gives, and not an earlier sentence. */
  stated: Mention[];
  /** Those that are attached to this figure and no other. */
  own: Mention[];
  /** Every mention that it might be compared with. */
  others: Mention[];
  rows: number[];
  /** How far off the nearest mention is. It tells which table a figure is about. */
  distance: number;
}

/** What the text has been speaking of. */
export interface Context {
  /** The subjects of the last sentence that had any, and all that it named. */
  subjects: Mention[];
  named: Mention[];
  question: Mention[];
}

/** The distances of a mention that belongs to a later figure, and of one from an earlier sentence. */
const BORROWED = 4000;
export const INHERITED = 10_000;
const ATTACHES = new RegExp(
  `(?:${anyOf("in for at of on from by during to are were")}(?: +(?:the|its|their))?|^) *$`,
  "i",
);
const OWNS_NEXT = /^(?:['’]s?(?: +\w+){0,3}|,? +(?:at|which \w+|who \w+))? *[:(=]? *$/;
const OBLIQUE = /\b(?:for|of|in|at|from)(?: +the)? +$/;
const LISTS = /^(?:['’]s)? *(?:,|,? *(?:and|&|plus|or|vs\.?|versus)|[+/]) *(?:the +)?$/;
const RANGES = /^ *(?:to|through|until|[-–→]) *$/;

const between = (reading: Reading, a: Span, b: Span) => reading.text.slice(a.end, b.start);

const inBrackets = ({ text }: Reading, position: number) => /\([^()]*$/.test(textBefore(text, position));

/** Runs of mentions that are listed together, or that are the two ends of a period. */
function listsIn(reading: Reading, mentions: Mention[]): Mention[][] {
  const lists: Mention[][] = [];
  for (const mention of mentions) {
    const last = lists.at(-1)?.at(-1);
    const joint = last ? between(reading, last, mention) : "";
    if (last && (LISTS.test(joint) || (mention.date && RANGES.test(joint)))) lists.at(-1)?.push(mention);
    else lists.push([mention]);
  }
  // A comma between just two names parts clauses: "Unlike Glass, Paper rose".
  return lists.flatMap((list) => {
    const [first, second] = list;
    const parted = first && second && list.length === 2 && between(reading, first, second).includes(",");
    return parted ? [[first], [second]] : [list];
  });
}

function asOne(reading: Reading, list: Mention[]): Mention | undefined {
  const [first, second] = list;
  if (!first || !second) return first;
  const ranges =
    RANGES.test(between(reading, first, second)) || /between $/i.test(textBefore(reading.text, first.start));
  return first.date && ranges ? spanning(first, second) : merged(first, list);
}

/** The mention of one dimension that a figure belongs to, and how far off it is. */
function choose(reading: Reading, claim: Claim, mentions: Mention[]): [Mention | undefined, number] {
  const { numeral, series, siblings, right } = claim;
  const [opening = numeral, closing = numeral] = [series[0], series.at(-1)];
  const lists = listsIn(reading, mentions);
  const owner = (mention: Mention) => {
    const figure = siblings.findLast(({ outer }) => outer.end <= mention.start);
    const joint = figure && between(reading, figure.outer, mention);
    if (joint === undefined || mention.compared || (figure?.form === "multiple" && !joint.trim())) return undefined;
    if (/^ *\($/.test(joint) && reading.text[mention.end] === ")") return figure;
    const next = siblings.find(({ outer }) => outer.start >= mention.end);
    if (next && /^['’]s? *$/.test(between(reading, mention, next.outer))) return undefined;
    return ATTACHES.test(joint) && !/[,;()|]|\b(?:and|but|while|whereas|with)\b/.test(joint) ? figure : undefined;
  };
  const earlier = lists.filter(([first]) => first && first.start < numeral.start);
  const later = lists.filter(([first]) => first && first.start > numeral.start);

  if (series.length > 1) {
    const free = earlier.filter(([first]) => first && !owner(first) && first.start < opening.start);
    const trailing = later.filter(([first]) => first && owner(first)?.start === closing.start);
    const paired = [...trailing, ...free.toReversed()].find((list) => list.length === series.length);
    const distinct = [...new Map(free.flat().map((mention) => [mention.value, mention])).values()];
    const adjoins = /^ *\($/.test(between(reading, earlier.at(-1)?.at(-1) ?? opening, opening.outer));
    const opposed = /vs|versus|against/.test(between(reading, opening, closing));
    const interrupted = siblings.some(
      ({ start }) => start > (distinct[0]?.start ?? 0) && start < opening.start && !inBrackets(reading, start),
    );
    const inOrder =
      paired ?? (distinct.length === series.length && (opposed || (!adjoins && !interrupted)) ? distinct : undefined);
    const position = series.findIndex(({ start }) => start === numeral.start);
    const ranged =
      paired &&
      /^(?:between|from) $/i.test(textBefore(reading.text, opening.outer.start).slice(-8)) &&
      /\brang/i.test(slice(reading, claim.sentence));
    if (inOrder && !ranged) return [inOrder[position], 0];
  }
  const own = later.find(([first]) => first && contains(right, first) && owner(first)?.start === numeral.start);
  if (own) return [asOne(reading, own), 1];
  const [upcoming] = later;
  const fronted = /(?:^|\b(?:and|but|while) +)(?:With|At) +$|\b(?:and|but|while) +(?:with|at) +$/.test(claim.before);
  if (fronted && upcoming?.[0] && /^, (?:the )?$/.test(between(reading, right, upcoming[0])))
    return [asOne(reading, upcoming), 1];
  const subject = earlier.findLast((list) => {
    const [first, last] = [list[0], list.at(-1)];
    if (!first || !last || owner(first)) return false;
    return (
      !first.compared || ((!claim.gap || claim.gap.tentative) && OWNS_NEXT.test(between(reading, last, opening.outer)))
    );
  });
  const shared = later.find(([first]) => first && owner(first)?.start === closing.start);
  const list =
    shared ??
    subject ??
    earlier.findLast(([first]) => first && !first.compared) ??
    later.find(([first]) => first && !first.compared);
  const mention = list && asOne(reading, list);
  if (!mention) return [undefined, Infinity];
  const belongsToLater =
    !shared &&
    siblings.some(
      ({ start }) =>
        start > closing.start && (start < mention.start || !/[,;]/.test(reading.text.slice(mention.end, start))),
    );
  if (mention.start > numeral.start)
    return [mention, belongsToLater && !mention.date ? BORROWED : 2000 + mention.start - numeral.end];
  // In "Ada sold most for the North, with 5", the figure is the subject's, though the other name is nearer.
  const oblique =
    OBLIQUE.test(textBefore(reading.text, mention.start)) && !OWNS_NEXT.test(between(reading, mention, opening.outer));
  return [mention, (oblique ? 1000 : 3) + numeral.start - mention.end];
}

function byDimension(mentions: Mention[], sheet: Sheet): Mention[][] {
  const groups = new Map<string, Mention[]>();
  for (const mention of mentions) {
    if (mention.sheet === sheet && !groups.get(mention.dimension)?.push(mention))
      groups.set(mention.dimension, [mention]);
  }
  return [...groups.values()];
}

/** The dimensions that have just one value among the mentions. */
function unambiguous(mentions: Mention[], sheet: Sheet): Mention[] {
  return byDimension(mentions, sheet).flatMap((group) =>
    new Set(group.map(({ value }) => value)).size === 1 ? group.slice(0, 1) : [],
  );
}

export function scopeOf(reading: Reading, claim: Claim, sheet: Sheet, context: Context): Scope {
  const { sentence, header } = claim;
  const named = within(reading.mentions, sentence);
  const chosen = byDimension(named, sheet)
    .map((group) => choose(reading, claim, group))
    .sort((a, b) => a[1] - b[1]);
  const inHeader = header ? unambiguous(within(reading.mentions, header), sheet) : [];
  const mentions = [...inHeader];
  let distance = mentions.length > 0 ? 0 : Infinity;
  const isOpen = ({ dimension }: Mention) => !mentions.some((taken) => taken.dimension === dimension);
  for (const [mention, away] of chosen) {
    if (!mention || !isOpen(mention)) continue;
    // Once a name has picked out one row, a name that contradicts it is about something else.
    const settled = mentions.some(({ date, rows }) => !date && rows.length === 1);
    if (settled && !mention.date && rowsNamed(sheet, [...mentions, mention]).length === 0) continue;
    const overruled =
      !mention.date && mention.rows.length === 1 && rowsNamed(sheet, [...mentions, mention]).length === 0;
    if (
      overruled &&
      sheet.labels.some(({ index, rowsOf }) => String(index) === mention.dimension && rowsOf.size === sheet.all.length)
    ) {
      mentions.splice(0, mentions.length, ...mentions.filter(({ date }) => date));
    }
    mentions.push(mention);
    distance = Math.min(distance, away);
  }
  const inherit = (candidates: Mention[], away: number) => {
    const dated = mentions.some(({ date }) => date);
    for (const mention of candidates) {
      if (!isOpen(mention) || (dated && mention.date && mention.dimension !== "year" && away >= INHERITED)) continue;
      if (mentions.length > 0 && rowsNamed(sheet, [...mentions, mention]).length === 0) continue;
      mentions.push(mention);
      distance = Math.min(distance, away);
    }
  };
  const headings = sentence.parents.map((parent) => within(reading.mentions, parent));
  for (const heading of headings) inherit(unambiguous(heading, sheet), INHERITED / 2);
  const at = (test: (away: number) => boolean) =>
    chosen.flatMap(([mention, away]) => (mention && test(away) ? mention : []));
  const stated = mentions.filter((mention) => !at((away) => away === BORROWED).includes(mention));
  inherit(
    context.subjects.filter((mention) => mention.sheet === sheet),
    INHERITED,
  );
  inherit(
    unambiguous(context.question, sheet).filter(({ rows }) => rows.length > 0),
    2 * INHERITED,
  );

  const nearby = [named, header ? within(reading.mentions, header) : [], ...headings, context.named, context.question];
  const others = nearby.flatMap((group) => group.filter((mention) => mention.sheet === sheet));
  const own = [...at((away) => away <= 1), ...inHeader];
  return { sheet, mentions, stated, own, others, rows: rowsNamed(sheet, mentions), distance };
}

/** What the next sentence speaks of when it names nothing itself: the first that this one names of each dimension. */
export function subjectsOf(reading: Reading, sentence: Span, sheets: Sheet[], earlier: Mention[]): Mention[] {
  const named = within(reading.mentions, sentence).filter(({ compared }) => !compared);
  const subjects = sheets.flatMap((sheet) =>
    byDimension(named, sheet).flatMap((group) => {
      const lists = listsIn(reading, group);
      return asOne(reading, (group[0]?.date ? lists.at(-1) : lists[0]) ?? []) ?? [];
    }),
  );
  const kept = earlier.filter(({ date }) => !subjects.some((subject) => !subject.date === !date));
  return [...subjects.sort((a, b) => a.rows.length - b.rows.length), ...kept];
}

/** Whether a sentence opens with a name that no table holds, and so is not about the row of the sentence before. */
export function namesStranger(reading: Reading, sentence: Span, sheets: Sheet[]): boolean {
  const name =
    /^\W*(?:(?:\p{Lu}[\p{L}-]* ){1,3}(?:had|has)\b|(?:In|At|For) (?:\p{Lu}[\p{L}-]* ?){1,3},|(?:\p{Lu}[\p{L}-]* ?){1,3}['’]s )/u.exec(
      slice(reading, sentence),
    );
  const span = { start: sentence.start, end: sentence.start + (name?.[0].length ?? 0) };
  const words = within(reading.words, span).filter(({ key }) => key);
  const isColumn = (key: string) =>
    sheets.some(
      ({ measures, labels }) =>
        measures.some(({ keys }) => keys.has(key)) || labels.some(({ keys }) => keys.includes(key)),
    );
  return (
    words.length > 0 &&
    within(reading.mentions, span).length === 0 &&
    !words.some(({ key }) => isColumn(key)) &&
    findDates(slice(reading, span)).length === 0
  );
}
