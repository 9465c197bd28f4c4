import { spanOf } from "../../../../services/text/spans.js";
import type { Found, ReadContext, SlotReading, SlotValues } from "../../../../state/workflow.js";
import { readTeam, Team } from "./read-team.js";
import { readWhen, When } from "./read-when.js";
import { CHANGES, isInDataNames, isKnown } from "./wording.js";

const PREFERENCES =
  /\b(?:(?:food|dietary|diet|meal|eating) (?:preferences?|needs|requirements|restrictions|habits)|preferences|diets?|allergies)\b/gi;
const LISTS = /\b(?:list|show|tell|give me|what are)\b[^.]*$/i;
const WORD = /[\p{L}\p{N}][\p{L}\p{M}\p{N}'’-]*/gu;
/** What may stand between the words of one name: Rio de Janeiro, St. Ives, Paris, Texas. */
const JOINS = /^(?:[.,]? | (?:de|del|da|do|dos|la|le|of|on|upon|am|an der|im|en|sur) | \()$/;
const CONCERNS_DIETS = /allerg|\bsafe|health|\bdiet|\bteam\b|\bveg|halal|kosher|gluten|dairy/i;

type Reader<T> = (text: string, context: ReadContext) => SlotReading<T> | Promise<SlotReading<T>>;

/** After a trip, a slot takes words only from what is worded as a change to it. */
const custom = <T>(read: Reader<T>) => ({
  type: "custom" as const,
  read: (text: string, context: ReadContext) =>
    context.followUp && !CHANGES.test(context.request) ? undefined : read(text, context),
});

function everyMatch<T>(pattern: RegExp, text: string, value: (before: string) => T): Found<T> | undefined {
  const [first, ...also] = [...text.matchAll(pattern)].map(spanOf);
  return first && { value: value(text.slice(0, (also.at(-1) ?? first).start)), ...first, also };
}

/** The runs of words that nothing else accounts for. In a run with capitals, any word with one belongs. */
function unknownRuns(text: string): (Found<string> & { capital: boolean })[] {
  const runs: (Found<string> & { capital: boolean })[] = [];
  const words = [...text.matchAll(WORD)];
  const hasCapital = (word?: string) => /^\p{Lu}/u.test(word ?? "");
  const titled = words.filter(([word]) => isKnown(word) && hasCapital(word)).length > 3;
  for (const [at, match] of words.entries()) {
    const { start, end } = spanOf(match);
    const [last, capital, next] = [runs.at(-1), hasCapital(match[0]), words[at + 1]];
    const joined = last && JOINS.test(text.slice(last.end, start)) && last.capital === capital;
    const opens = /\b(?:to|in) $/.test(text.slice(0, start)) && next?.index === end + 1 && hasCapital(next[0]);
    const inName = capital && !titled && (opens || (joined && text.slice(last.end, start) === " "));
    if (isKnown(match[0]) && !inName) continue;
    if (joined && last.capital === capital) Object.assign(last, { end, value: text.slice(last.start, end) });
    else if (!/^(?:de|del|da|dos|la|le|upon|am|im|en|sur)$/.test(match[0]) || !last?.capital)
      runs.push({ value: match[0], start, end, capital });
  }
  return runs.map((run) => (run.value.includes("(") ? { ...run, value: `${run.value})` } : run));
}

/** It reads last, so a word that is neither known nor the place is one that nothing understood. */
async function readPlace(text: string, { request, followUp, data }: ReadContext): Promise<SlotReading<string>> {
  const runs = unknownRuns(text).filter(({ value }) => /\p{L}/u.test(value));
  const led = ({ start }: Found<string>) => /\b(?:to|in|at|around|visit|about)\s+$/i.test(text.slice(0, start));
  const plain = request.slice(1) === request.slice(1).toLowerCase();
  const placed = ({ start, end }: Found<string>) =>
    /\b(?:for|of)\s+$/i.test(text.slice(0, start)) || /^\s+(?:trip|itinerary)\b/i.test(text.slice(end));
  const named = runs.filter(({ capital, start }) => capital && !/\b(?:from|with)\s$/i.test(text.slice(0, start)));
  const place = named.find(led) ?? runs.find(led) ?? named[0] ?? (plain ? runs.find(placed) : undefined);
  if (followUp) return place && !isInDataNames(place.value, await data.catalogue()) ? place : undefined;
  const other = unknownRuns(text).find(({ start }) => start !== place?.start);
  // Otherwise a model would take the request, and its prose could call a dish safe or healthy.
  if (!other || !CONCERNS_DIETS.test(request)) return place;
  const span = { start: other.start, end: other.end };
  const negated = /\b(?:no|not|non|never|without|except|excl\w*|avoid\w*)\b|n['’]t\b/i.test(other.value);
  const question = `${request.slice(0, span.start)}${request.slice(span.end).trimStart()}`;
  const message = `I don't understand "${other.value}" in this request. I plan by one place, one team, days, dates, and an emphasis on food or healthy food.`;
  const choices = negated ? [] : [{ label: "leave it out", question }];
  return { doubt: { message: negated ? message : `${message} Reword it, or say "leave it out".`, span, choices } };
}

function readWhose(text: string, { previous, followUp }: ReadContext): SlotReading<Team> {
  const found = readTeam(text, followUp ? Team.safeParse(previous).data : undefined);
  const own = !found && /\b(?:my|our) team\b/i.exec(text);
  const message = `Whose team is that? Name its head, as in "Ann's team", so that I can take in their diets.`;
  return own ? { doubt: { message, span: spanOf(own) } } : found;
}

export const slots = {
  team: custom(readWhose),
  when: {
    ...custom(readWhen),
    merge: (previous: unknown, value: unknown) => ({ ...When.parse(previous), ...When.parse(value) }),
  },
  /** True when they are asked for in their own right, and not only to be taken in. */
  preferences: custom((text) => everyMatch(PREFERENCES, text, (before) => LISTS.test(before))),
  healthy: custom((text) => everyMatch(/\b(?:health(?:y|ier)|wholesome)(?: eating)?\b/gi, text, () => true)),
  food: custom((text) => everyMatch(/\b(?:food(?:ie)?|culinary|gastronomic)\b/gi, text, () => true)),
  place: { ...custom(readPlace), ask: "Where is the trip to?" },
};
export type TripSlots = SlotValues<typeof slots>;
