import type { Span } from "../../../services/text/spans.js";
import { ATTACHED, asOne, attachedTo, BORROWED, listsIn } from "./attachment.js";
import { type Claim, IN_ORDER } from "./claims.js";
import { findDates } from "./dates.js";
import type { Mention } from "./mentions.js";
import { type Reading, slice } from "./reading.js";
import { rowsNamed } from "./selections.js";
import type { Sheet } from "./sheets.js";
import { within } from "./spans.js";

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

/** The distance of a mention in an earlier sentence. A heading is nearer, and the question farther. */
export const INHERITED = 10_000;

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
    .map((group) => attachedTo(reading, claim, group))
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
  // "Respectively" with no list of its own follows the order of the sentence before.
  if (claim.series.length > 1 && IN_ORDER.test(slice(reading, sentence))) {
    const position = claim.series.findIndex(({ start }) => start === claim.numeral.start);
    const lists = byDimension(context.named, sheet).filter((group) => group.length === claim.series.length);
    inherit(
      lists.flatMap((group) => group[position] ?? []),
      INHERITED,
    );
  }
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
  const own = [...at((away) => away <= ATTACHED), ...inHeader];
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
    /^\W*(?:(?:\p{Lu}[\p{L}-]* ){1,3}(?:had|has)\b|(?:In|At|For) \p{Lu}[\p{L}-]*(?: \p{Lu}[\p{L}-]*){0,2},|\p{Lu}[\p{L}-]*(?: \p{Lu}[\p{L}-]*){0,2}['’]s )/u.exec(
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
