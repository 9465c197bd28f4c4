import type { Span } from "../../../services/text/spans.js";
import type { Claim } from "./claims.js";
import type { Mention } from "./mentions.js";
import type { Numeral } from "./numerals.js";
import { type Reading, slice } from "./reading.js";
import { merged, spanning } from "./selections.js";
import { contains, textAfter, textBefore } from "./spans.js";
import { anyOf } from "./words.js";

/** How far off a mention is, from one joined to the figure to one that belongs to a later figure. */
export const ATTACHED = 1;
const SUBJECT = 3;
const ASIDE = 1000;
const LATER = 2000;
export const BORROWED = 4000;

const ATTACHES = new RegExp(
  `(?:${anyOf("in for at of on from by during to when are were")}(?: +(?:the|its|their))?|^) *$`,
  "i",
);
const OWNS_NEXT = /^(?:['’]s?(?: +\w+){0,3}| (?:figure|total|value|level) of|,? +(?:at|which \w+|who \w+))? *[:(=]? *$/;
const OBLIQUE = /\b(?:for|of|in|at|from)(?: +the)? +$/;
const FRONTS = /^ *(?:With|At) +$|\b(?:and|but|while) +(?:with|at) +$/;
const LISTS = /^(?:['’]s)? *(?:,|,? *(?:and|&|plus|or|vs\.?|versus)|[+/]) *(?:(?:the|an?) +)?$/;
const OPPOSES = /vs|versus|against|compared/;
const RANGES = /^ *(?:to|through|until|[-–→]) *$/;

const between = (reading: Reading, a: Span, b: Span) => reading.text.slice(a.end, b.start);

const inBrackets = ({ text }: Reading, position: number) => /\([^()]*$/.test(textBefore(text, position));

/** Runs of mentions that are listed together, or that are the two ends of a period. */
export function listsIn(reading: Reading, mentions: Mention[]): Mention[][] {
  const lists: Mention[][] = [];
  for (const mention of mentions) {
    const last = lists.at(-1)?.at(-1);
    const joint = last ? between(reading, last, mention) : "";
    if (last && (LISTS.test(joint) || (mention.date && RANGES.test(joint)))) lists.at(-1)?.push(mention);
    else lists.push([mention]);
  }
  // A comma between just two names parts clauses: "Unlike Wool, Silk rose".
  return lists.flatMap((list) => {
    const [first, second] = list;
    const parted = first && second && list.length === 2 && between(reading, first, second).includes(",");
    return parted ? [[first], [second]] : [list];
  });
}

export function asOne(reading: Reading, list: Mention[]): Mention | undefined {
  const [first, second] = list;
  if (!first || !second) return first;
  const ranges =
    RANGES.test(between(reading, first, second)) || /between $/i.test(textBefore(reading.text, first.start));
  return first.date && ranges ? spanning(first, second) : merged(first, list);
}

/** The figure that a mention follows and is joined to: "5 in May", "5 (Wool)". */
function ownerOf(reading: Reading, siblings: Numeral[], mention: Mention): Numeral | undefined {
  const figure = siblings.findLast(({ outer }) => outer.end <= mention.start);
  if (!figure || mention.compared) return undefined;
  const joint = between(reading, figure.outer, mention);
  if (figure.form === "multiple" && !joint.trim()) return undefined;
  if (/^ *\($/.test(joint) && reading.text[mention.end] === ")") return figure;
  if (/^ +with +$/.test(joint) && /^(?:[,.;)]|$)/.test(textAfter(reading.text, mention.end))) return figure;
  const next = siblings.find(({ outer }) => outer.start >= mention.end);
  if (next && /^['’]s? *\(?$/.test(between(reading, mention, next.outer))) return undefined;
  return ATTACHES.test(joint) && !/[,;()|]|\b(?:and|but|while|whereas|with)\b/.test(joint) ? figure : undefined;
}

interface Listing {
  members: Mention[];
  first: Mention;
  last: Mention;
  owner?: Numeral;
}

/** Figures in a list go with as many mentions, in order: "Wool and Silk had 5 and 6". */
function inOrder(
  reading: Reading,
  { numeral, series, siblings, sentence }: Claim,
  listings: Listing[],
): Mention | undefined {
  const [opening, closing] = [series[0], series.at(-1)];
  if (!opening || !closing || opening === closing) return undefined;
  const position = series.findIndex(({ start }) => start === numeral.start);
  const earlier = listings.filter(({ first }) => first.start < opening.start);
  const free = earlier.filter(({ owner }) => !owner);
  const trailing = listings.filter(({ owner }) => owner === closing);
  const paired = [...trailing, ...free.toReversed()].find(({ members }) => members.length === series.length);
  // "From May to June it ranged from 5 to 6" gives extremes, and not a figure for each month.
  if (paired)
    return /\branged?s? (?:between|from)\b/i.test(slice(reading, sentence)) ? undefined : paired.members[position];

  const distinct = [
    ...new Map(free.flatMap(({ members }) => members).map((mention) => [mention.value, mention])).values(),
  ].sort((a, b) => Number(a.compared ?? false) - Number(b.compared ?? false));
  const opposed = OPPOSES.test(between(reading, opening, closing));
  const adjoins = /^ *\($/.test(between(reading, earlier.at(-1)?.last ?? opening, opening.outer));
  const interrupted = siblings.some(
    ({ start }) => start > (distinct[0]?.start ?? 0) && start < opening.start && !inBrackets(reading, start),
  );
  return distinct.length === series.length && (opposed || (!adjoins && !interrupted)) ? distinct[position] : undefined;
}

/** The mention of one dimension that a figure belongs to, and how far off it is. */
export function attachedTo(reading: Reading, claim: Claim, mentions: Mention[]): [Mention | undefined, number] {
  const { numeral, series, siblings, right, gap } = claim;
  const [opening = numeral, closing = numeral] = [series[0], series.at(-1)];
  const listings = listsIn(reading, mentions).flatMap((members): Listing[] => {
    const [first, last] = [members[0], members.at(-1)];
    return first && last ? [{ members, first, last, owner: ownerOf(reading, siblings, first) }] : [];
  });
  const ordered = inOrder(reading, claim, listings);
  if (ordered) return [ordered, 0];

  const earlier = listings.filter(({ first }) => first.start < numeral.start);
  const later = listings.filter(({ first }) => first.start > numeral.start);
  const fronted =
    FRONTS.test(claim.before) && later.find(({ first }) => /^, (?:the )?$/.test(between(reading, right, first)));
  const own = later.find(({ first, owner }) => contains(right, first) && owner?.start === numeral.start) ?? fronted;
  if (own) return [asOne(reading, own.members), ATTACHED];

  // "Behind Wool with 5" is the subject's figure, unless the subject has already had one.
  const ownsFigure = (last: Mention) => {
    const joint = between(reading, last, opening.outer);
    const parallels = last.compared && /^ +(?:with|on) +$/.test(joint) && siblings.some(({ end }) => end < last.start);
    return OWNS_NEXT.test(joint) || parallels;
  };
  const subject = earlier.findLast(
    ({ first, last, owner }) => !owner && (!first.compared || ((!gap || gap.tentative) && ownsFigure(last))),
  );
  // In "Wool had 5 against 6 for Silk", the last name is not shared by both figures.
  const contrasts = subject && OPPOSES.test(between(reading, opening, closing));
  const shared = contrasts ? undefined : later.find(({ owner }) => owner?.start === closing.start);
  const listing = shared ?? subject ?? [...earlier.toReversed(), ...later].find(({ first }) => !first.compared);
  const mention = listing && asOne(reading, listing.members);
  if (!mention) return [undefined, Infinity];
  if (mention.start > numeral.start) {
    const takes = ({ start }: Numeral) =>
      start > closing.start && (start < mention.start || !/[,;]/.test(reading.text.slice(mention.end, start)));
    return [mention, !shared && !mention.date && siblings.some(takes) ? BORROWED : LATER + mention.start - numeral.end];
  }
  // In "Ada sold most for the North, with 5", the figure is the subject's, though the other name is nearer.
  const oblique = OBLIQUE.test(textBefore(reading.text, mention.start)) && !ownsFigure(mention);
  return [mention, (oblique ? ASIDE : SUBJECT) + numeral.start - mention.end];
}
