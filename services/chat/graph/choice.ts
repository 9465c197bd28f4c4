import { stemmer } from "stemmer";
import type { Mention } from "../../../state/chat.js";
import { technologiesIn } from "../extract/claim-technologies.js";
import { termsOf } from "./terms.js";

/** "Not to drop X" names X without giving it up. */
export const declinesOnly = ({ verb, chosen }: Choice): boolean => verb !== "" && chosen.length === 0;

/** A decision taken apart. Each list is of terms, and may be empty. */
export interface Choice {
  subject: string[];
  chosen: string[];
  replaced: string[];
  /** The stem of what was to be done, and empty for taking something into use. */
  verb: string;
  /** What sort of thing was chosen: `name`, `date`, a figure's unit, or mere `words`. Only two of a sort exclude each other. */
  sort?: string | undefined;
  /** The job of the technology chosen, and of the one replaced. */
  job?: string | undefined;
  replacedJob?: string | undefined;
  /** Its words say that something changes. */
  changes: boolean;
  /** Its words say that it comes on top of what there is. */
  adds: boolean;
}

const DECIDING =
  /^.*?\b(?:(?:decided|agreed|settled|opted|voted|decision (?:is|was))\b:?|(?:decision|final call|change of plans?)(?: made)?:)\s*(?:that )?/i;
const LETS = /^(?:(?:ok|okay|so|right|fine),? )*let['’]s /i;
const FROM_THEN = /^from (?:now on|today|tomorrow|next \w+)(?: \([^)]*\))?,? /i;
const WE =
  /^(?:(?:[^,]*, |\S+ )?(?:we|the team)(?:['’](?:ll|re|ve)| will| are| is| have| has)? (?:now |all |finally |just )?)?(?:to )?/i;
const REASON =
  /\s(?:because|since|so that|so we|due to|given|as (?:it|we|they)|but|which|after|[-–—])\s.*|[;:]\s.*|[.!]+$/i;
const FILLER =
  /,? \b(?:instead(?! of)|after all|from now on|going forward|for now|again|as well|too)\b|\b(?:also|now) /gi;
const GIVING_UP =
  /^(?:not (?:to )?|against |no longer |stop |(?:drop|cancel|abandon|scrap|retir|remov|ditch|revers|revert(?! (?:back )?to))\w* |(?:mov|migrat|switch)\w* (?:off|away from) )/i;
const TAKING_UP = / (?:in favou?r of|and (?:us(?:e|ing)|go(?:ing)? with|(?:switch|mov)\w* to)) /;
/** "Move off X to Y" is "move from X to Y". */
const MOVING_OFF = /(?<=^(?:mov|migrat|switch)\w* )(?:off(?: of)?|away from)(?= .+ to )/i;
const USING =
  /^(?:us(?:e|ing)|adopt\w*|cho(?:ose|se|sen)|pick\w*|(?:go|going|went|stick\w*|stay\w*) with|standardi[sz]\w+ on|(?:switch|mov|migrat|go|revert|return)\w* (?:back |over )?to|on|for) /i;
const REPLACING = [
  /^replac\w+ (?<old>.+?) (?:with|by) /i,
  /(?<=^(?:switch|mov|migrat|chang|go|revert|rais|lower|increas|reduc|cut|extend|shorten|postpon|push|reschedul|renam).*)\bfrom (?<old>.+?) (?=(?:back |over )?to )/i,
  /,? (?:instead of|rather than|in place of|over(?! to)|(?<=, )not) (?<old>.+?)(?= (?:for|as) |$)/i,
];
const CHANGING =
  /\b(?:switch|mov(?:e|ing)|migrat|chang|rais|lower|increas|reduc|cut|extend|shorten|postpon|push|delay|reschedul|revers|revert|replac|back to|instead|after all|from now on)/i;
const ADDING = /\b(?:also|too|as well|alongside|in addition|second|another)\b/i;
export const DATE =
  /\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun)days?|jan(?:uary)?|feb(?:ruary)?|march|apr(?:il)?|may|june?|july?|aug(?:ust)?|sept?(?:ember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?|q[1-4]|\d{4}-\d\d)\b/i;
export const FIGURE =
  /\d[\d.,]*k?|\b(?:one|two|three|four|five|six|seven|eight|nine|ten|twelve|twenty|thirty|fifty)\b/gi;
const BEFORE_VALUE = / (?:(?:back |over )?to|at|on|in|for|until|by|every|is|will be) /gi;

function sortOf(chosen: string): string | undefined {
  if (DATE.test(chosen)) return "date";
  if (/^(?:the )?\p{Lu}/u.test(chosen) || technologiesIn(chosen).length > 0) return "name";
  if (chosen.search(FIGURE) < 0) return undefined;
  return `figure ${chosen.match(/[%$€£]/)?.[0] ?? ""}${termsOf(chosen.replace(FIGURE, " ")).join(" ")}`;
}

/** "use X for S", or "verb S to X" where X is a name, a date or a figure. */
function partsOf(text: string): { verb: string; subject: string; chosen: string } {
  const [, subject, chosen] = /^on (?:an?|the) (.+?) of (\W?\d.*)/.exec(text) ?? [];
  if (subject && chosen) return { verb: "set", subject, chosen };
  const using = USING.exec(text);
  if (using) {
    const [chosen = "", ...rest] = text.slice(using[0].length).split(/ (?:for|as|in|on|to|from) /);
    return { verb: "", chosen, subject: rest.join(" ") };
  }
  const verb = /^(?!the |our )\p{Ll}+/u.exec(text)?.[0] ?? "";
  const rest = text.slice(verb.length);
  const joint = [...rest.matchAll(BEFORE_VALUE)].findLast((match) => sortOf(rest.slice(match.index + match[0].length)));
  if (!joint) return { verb, subject: rest, chosen: "" };
  const [value = "", ...more] = rest.slice(joint.index + joint[0].length).split(/ (?:for|as) /);
  return { verb, subject: [rest.slice(0, joint.index), ...more].join(" "), chosen: value };
}

function wordsOf(sentence: string) {
  const text = sentence
    .replace(/[*`]/g, "")
    .replace(DECIDING, "")
    .replace(LETS, "")
    .replace(FROM_THEN, "")
    .replace(WE, "")
    .replace(FILLER, "")
    .replace(REASON, "")
    .replace(MOVING_OFF, "from");
  const givingUp = GIVING_UP.exec(text);
  if (givingUp) {
    const [given = "", taken = ""] = text.slice(givingUp[0].length).split(TAKING_UP);
    const { verb, subject, chosen } = partsOf(/^not /i.test(text) || USING.test(given) ? given : `use ${given}`);
    const next = partsOf(`use ${taken}`);
    return { verb, subject: `${chosen && subject} ${next.subject}`, chosen: next.chosen, replaced: chosen || subject };
  }
  for (const pattern of REPLACING) {
    const match = pattern.exec(text);
    if (match)
      return {
        ...partsOf(text.replace(pattern, /^replac/i.test(match[0]) ? "use " : "")),
        replaced: match.groups?.old ?? "",
      };
  }
  return { ...partsOf(text), replaced: "" };
}

/** The parts that a model named take the place of those read by rule. */
export function choiceOf({ name, properties }: Mention): Choice {
  const byModel = properties?.chosen || properties?.replaced;
  const { verb = "", subject = "", chosen = "", replaced = "" } = byModel ? properties : wordsOf(name);
  const jobOf = (words: string) => technologiesIn(`a ${words}`)[0]?.job;
  const said = name.split(/\b(?:because|since)\b/i, 1)[0] ?? "";
  return {
    subject: termsOf(subject),
    chosen: termsOf(chosen),
    replaced: termsOf(replaced),
    verb: stemmer(verb),
    sort: sortOf(chosen) ?? (verb === "" && chosen !== "" ? "words" : undefined),
    job: jobOf(chosen),
    replacedJob: jobOf(replaced),
    changes: CHANGING.test(said),
    adds: ADDING.test(said),
  };
}
