import type { FoundPeriod } from "../../../../services/time/periods.js";

type Claim = "up" | "down" | undefined;

/** One way to take the words of a question as saying that something changed. */
export interface Premise {
  claim: Claim;
  /** The words that say so. */
  words: string;
  /** True for "higher" or "more", which may compare groups as well as times. */
  comparative: boolean;
  /** Questions for the figure that changed, the likeliest first. */
  subjects: string[];
}

const POLITE = "(?:(?:and|so|but|please|can you|could you|do you know|tell me|show me),? )*";
const CAUSES =
  "drove|drives|driving|driven|explains?|caused|causes|causing|behind|accounts? for|(?:led|contributed) to|made";
export const OPENER = new RegExp(
  `^\\s*${POLITE}(?:(?<why>(?:explain )?why|how come)|explain|what(?:['’]s| is| was| has| lies| are| were)? (?:${CAUSES}|the (?:reasons?|causes?|drivers?) (?:for|of|behind)))\\b`,
  "i",
);

const MOVING = "(?:(?:go|goes|going|gone|went|come|came|coming|trending|shot|shoot|creeping) )?";
const GETTING = "(?:(?:get|gets|getting|got|gotten|become|became|becoming) )?";

/** `counts` words stand before what is counted, and `moves` beside the figure. */
const DIRECTIONS: { claim: Claim; moves: string; levels: string; counts?: string }[] = [
  {
    claim: "up",
    moves: `${MOVING}up|(?:on the )?(?:ris(?:e|es|en|ing)|increas(?:e|es|ed|ing))|rose|gr[oe]w(?:s|n|ing|th)?|(?:climb|jump|soar)(?:s|ed|ing)?|(?:spik|surg)(?:e|es|ed|ing)|uptick`,
    levels: "higher|greater|larger|bigger|so high",
    counts: "more|so many",
  },
  {
    claim: "down",
    moves: `${MOVING}down|fall(?:s|en|ing)?|fell|(?:drop|dip)(?:s|ped|ping)?|(?:decreas|declin|plung)(?:e|es|ed|ing)|shr[iau]nk(?:s|ing)?|(?:slump|plummet)(?:s|ed|ing)?|reduction|downturn`,
    levels: "lower|smaller|so low",
    counts: "fewer|less|so few",
  },
  {
    claim: undefined,
    moves: "chang(?:e|es|ed|ing)|improv(?:e|es|ed|ing|ement)|worsen(?:ed|ing)?",
    levels: "better|worse|different",
  },
];

const DEGREE =
  /\b(?:so much|so (?=sharply|fast|quickly)|much(?= \w+er\b| more| less)|sharply|suddenly|significantly|steadily|quickly|fast|a lot|(?:sharp|sudden|big|recent|steep)(?= \w+ in\b))\b/gi;
const LATELY =
  /\b(?:recently|lately|of late|now|these days|over time|than (?:usual|normal|before|ever|previously))\b/gi;
const AUXILIARY = /^(?:['’]s|is|are|was|were|do|does|did|has|have|had)\b/i;
const VERSUS = "(?:than|compared (?:to|with)|versus|vs\\.?|against|relative to)";
/** "Than the month before" counts from the period that is asked about, and not from today. */
export const PRECEDING = new RegExp(
  `\\b${VERSUS} (?:in )?the (?:(?:previous|prior|preceding) (\\w+)|(\\w+) before)\\b`,
  "i",
);
const AGAINST = new RegExp(`\\b${VERSUS}\\s*(?:(?:it|they) (?:was|were|did)\\s*)?$`, "i");

const tidy = (text: string) => text.replace(/[\s?!]+/g, " ").replace(/^[ ,]+|[ ,.]+$/g, "");

/** Takes the periods out of the words, and tells the one that is asked about from the one that it is set against. */
export function sidesOf(text: string, periods: FoundPeriod[]) {
  const sides: { period: FoundPeriod[]; baseline: FoundPeriod[] } = { period: [], baseline: [] };
  let [rest, at] = ["", 0];
  for (const found of periods) {
    const lead = text.slice(at, found.start);
    const against = AGAINST.exec(lead);
    rest += `${lead.slice(0, against?.index)} `;
    at = found.end;
    const [first, second] = found.ends ?? [];
    // "From 3 to 20 May" is one period, and "from May to June" two.
    const isWindow = first?.value.from === first?.value.to && daysBetween(first?.value.to, second?.value.from) > 1;
    if (against) sides.baseline.push(found);
    else if (!first || !second || isWindow) sides.period.push(found);
    else {
      sides.baseline.push({ ...first, yearless: found.yearless });
      sides.period.push({ ...second, yearless: found.yearless });
    }
  }
  return { ...sides, rest: rest + text.slice(at) };
}

const daysBetween = (from = "", to = "") => (Date.parse(to) - Date.parse(from)) / 86_400_000;

/** Whether words with no period in them still speak of a course of time. */
export const isOngoing = (text: string): boolean =>
  text.search(LATELY) >= 0 ||
  /\b(?:is|are|been)\b.*ing (?:\w+er|more|less)\b|\bare (?:more|fewer) \w+ \w+ing\b|\b(?:got|gotten|become|became|being)\b/i.test(
    text,
  );

/** Each word that could state the change. Any other such word is left in the subject, to be read as data. */
export function premisesOf(words: string): Premise[] {
  const text = tidy(words.replace(DEGREE, " ").replace(LATELY, " "));
  const auxiliary = AUXILIARY.exec(text)?.[0] ?? "";
  const body = text.slice(auxiliary.length);
  return DIRECTIONS.flatMap(({ claim, moves, levels, counts = "(?!)" }) => {
    const pattern = `(?<![\\w-])(?:(?<moves>${moves})|${GETTING}(?:${levels})|(?<counts>${counts}))(?![\\w-])(?! than\\b| to \\d| by \\d)`;
    return [...body.matchAll(new RegExp(pattern, "gi"))].flatMap(({ 0: said, index, groups = {} }): Premise[] => {
      const [before, after] = [tidy(body.slice(0, index)), tidy(body.slice(index + said.length))];
      // "Were declined" says what was done to the rows.
      const isPassive =
        /ed$/i.test(said) && (/^(is|are|was|were)$/i.test(auxiliary) || /\b(been|being|get|got)$/i.test(before));
      if (isPassive) return [];
      const subjects = groups.counts ? counted(auxiliary, before, after) : [moved(before, after)];
      return [{ claim, words: said, comparative: !groups.moves, subjects: subjects.map(tidy) }];
    });
  });
}

/** "Are the branches lending more maps" asks about "how many maps are the branches lending". */
function counted(auxiliary: string, before: string, after: string): string[] {
  const clause =
    before && !/^(there( been)?|we (see|seeing|get|getting))$/i.test(before) ? `${auxiliary} ${before}` : "";
  return ["how many", "how much"].map((how) => `${how} ${after} ${clause}`);
}

function moved(before: string, after: string): string {
  const isNoun = /^(?:there (?:been )?|we (?:see|seeing|have) )?(?:the|an?|this|that)?$/i.test(before);
  if (isNoun) return after.replace(/^(?:in|of)\b/i, "");
  return `${before.replace(/ (?:to|been|keep|keeps|kept)$/i, "")} ${after}`;
}
