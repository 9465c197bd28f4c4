import { type Word, wordsIn } from "./words.js";

interface Where {
  place?: string;
  /** A second place, to set beside the first. */
  beside?: string;
  /** The words that are not the place's. */
  rest: Word[];
}

const LEADS = new Set(["in", "at", "for", "near", "around", "about", "of", "over"]);
/** Lower case inside a name. */
const PARTICLES = new Set(
  "de del della des di da do dos du la le les el al am an im der den en of on upon sur d l s".split(" "),
);
/** No place starts with, or holds, one of these. */
const GRAMMAR = new Set(
  `or vs versus than not no without except excluding with by above below under between compared when where which why who if
  but per each every all my our your their its this that these those last next past first from since until before after
  here home more less most least many also then only spring summer autumn winter general`.split(/\s+/),
);
/** Parts of a building or of its equipment. */
const INDOORS =
  /\b(room|lab|laboratory|office|kitchen|bedroom|bathroom|basement|cellar|attic|garage|greenhouse|warehouse|workshop|lobby|atrium|corridor|hallway|classroom|library|building|floor|zone|freezer|fridge|oven|boiler|tank|rack|server|sensor|indoors?|inside)s?\b/;
const LONGEST_NAME = 8;

const isCapital = ({ text }: Word): boolean => /^\p{Lu}/u.test(text);

/** Finds the one run of words that are not the weather's. Undefined when they cannot be the name of a place. */
export function readWhere(question: string, words: Word[], isSoon: boolean): Where | undefined {
  let first = words.findIndex(({ meaning }) => !meaning);
  let last = words.findLastIndex(({ meaning }) => !meaning);
  if (first < 0) return { rest: words };
  // "Cold Lake", "The Hague" and "Portland, ME" hold words that mean something else as well.
  const isNamePart = (word?: Word) => word && isCapital(word) && !LEADS.has(word.key);
  let opening = first;
  while (isNamePart(words[opening - 1])) opening--;
  if (LEADS.has(words[opening - 1]?.key ?? "")) first = opening;
  const [after, end] = [words[last + 1], words[last]?.end];
  if (after && /^, ?[A-Z]{2}$/.test(question.slice(end, after.end))) last++;
  else if (after?.key === "s" && !/^(weather|forecast)$/.test(words[last + 2]?.key ?? "")) last++;

  const name = words.slice(first, last + 1);
  const place = question.slice(name[0]?.start, name.at(-1)?.end);
  const rest = words.filter((_, index) => index < first || index > last);
  const before = words[first - 1];
  const around = [before, words[last + (words[last + 1]?.key === "s" ? 2 : 1)]];
  const capital = name.slice(0, 1).some(isCapital);
  // "Forecast for revenue" names no place, but "forecast for paris tomorrow" does.
  const isWeather = isSoon || rest.some(({ meaning }) => meaning?.variable);
  const led = LEADS.has(before?.key ?? "") && (capital || isWeather || before?.key === "in");
  const placed = led || (capital && before?.key === "and") || rest.some(({ key }) => key === "weather");
  const anchored = LEADS.has(before?.key ?? "") || before?.key === "and" || around.some((word) => word?.meaning?.topic);
  const fits = (word: Word, index: number) => {
    if (index > 0 && PARTICLES.has(word.key)) return true;
    if (word.key === "and") return question.slice(name[0]?.start, word.start).includes(",");
    const isCode = index > 0 && /^[A-Z]{2}$/.test(word.text);
    if (!/^[\p{L}\p{M}]{2,}$/u.test(word.text) || (GRAMMAR.has(word.key) && !isCode)) return false;
    return capital ? isCapital(word) || /[,-] ?$/.test(question.slice(0, word.start)) : !word.meaning;
  };
  const whole = name.length <= LONGEST_NAME && !/ {2}|[?!:]/.test(place) && name.every(fits);
  return placed && anchored && whole && !INDOORS.test(place.toLowerCase()) ? { place, rest } : undefined;
}

const JOINT = /(?<=\p{L}) (?:and|or|vs\.?|versus|than|with|compared (?:to|with))(?: in)? (?=\p{L})/iu;

/** Two places, as in "in Rome or in Oslo". Each must read as the question's one place when the other is left out. */
export function readPair(question: string, isSoon: boolean): Where | undefined {
  const names = wordsIn(question).filter(({ meaning }) => !meaning);
  const [start = 0, end = 0] = [names[0]?.start, names.at(-1)?.end];
  const joint = JOINT.exec(question.slice(start, end));
  if (!joint) return undefined;
  const [first, second] = [
    question.slice(0, start + joint.index) + question.slice(end),
    question.slice(0, start) + question.slice(start + joint.index + joint[0].length),
  ].map((text) => readWhere(text, wordsIn(text), isSoon));
  return first?.place && second?.place ? { ...first, beside: second.place } : undefined;
}
