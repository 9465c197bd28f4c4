import { stemmer } from "stemmer";
import { fold } from "../../../../services/text/words.js";
import type { Catalogue } from "../../../../state/catalogue.js";
import type { ReadContext } from "../../../../state/workflow.js";

const split = (words: string) => words.trim().split(/\s+/);

export const TRIP_NOUNS = split(
  "trip itinerary visit tour offsite outing getaway holiday vacation retreat weekend day week",
);

/** These change nothing in a request for a trip. */
export const TRIP_WORDS =
  split(`plan planning organise organize arrange make create suggest draft build put together prepare
  design help come up write map out travel travelling traveling going go heading take taking into account consider considering
  mind keep keeping based around their them everyone everybody each all team group company work short quick nice good great full
  by per schedule sightseeing sights things see where eat meals that who which suits suit suitable fits cover covers covering
  according list include including along as well they re m ll have has from starting beginning leaving departing spend
  focused focus themed friendly oriented options places people members lets`);

export const FOLLOW_UP_WORDS = split(
  "trip plan itinerary change switch only more less long from starting leaving departing beginning focus go one",
);

const GENERAL =
  split(`a an the some of for to in on at with and is are be was it s this what whats how about now then also
  please kindly thanks thank can could would will you i d we me us my our want like need let just do does tell give show get
  hi hello hey ok okay again instead same use try rather`);

const KNOWN = new Set([...GENERAL, ...TRIP_NOUNS, ...TRIP_WORDS, ...FOLLOW_UP_WORDS].map((word) => stemmer(word)));
export const isKnown = (word: string): boolean =>
  fold(word)
    .split(" ")
    .every((part) => KNOWN.has(stemmer(part)));

const NOUN = "(?:trip|itinerary|visit|tour|offsite|outing|getaway|holiday|vacation|retreat)";
const OPENING = String.raw`(?:^|[.,;:!?] |\b(?:please|you|me|us|to|let['’]?s|and|am|are|['’]m|['’]re) )`;
const BETWEEN = String.raw`(?:(?!(?:of|by|per|from|chart|report|table|list)\b)[^\s.;?]+ ){0,7}?`;
const CLOSE = String.raw`(?= (?:to|for|in|at|of|with|around|plan|that|next|this|from|on|and)\b|\s*[.,;:!?]|\s*$)`;
const PLANS = new RegExp(
  `${OPENING}(?:plan(?:ning)?|organi[sz]e|arrange) ${BETWEEN}(?:${NOUN}${CLOSE}|(?:days?|weekend|week) (?:in|at|to)\\b)`,
  "i",
);
const ASKS_FOR_ONE = new RegExp(
  `${OPENING}(?:make|create|suggest|draft|build|put together|prepare|design|come up with|(?:i|we) (?:need|want)) (?:me |us )?an? ${BETWEEN}${NOUN}${CLOSE}`,
  "i",
);
const NAMES_ONE =
  /\b(?:itinerary|(?:trip|travel) plan)\b(?=.* (?:for|to|in|of) )|\S+ itinerary\W*$|\b(?:itinerary|(?:trip|travel) plan) (?:for|to|in|of) /i;
const QUESTION = /^\W*(?:how (?:many|much)|which|who|when|why|did|what (?:is|was|does|did)(?! a good))\b/i;

/** Whether the word is in the name of a table or a column. */
export const isInDataNames = (word: string, { tables }: Catalogue): boolean =>
  tables.some(({ name, columns }) =>
    [name, ...columns.map((column) => column.name)].some((each) =>
      fold(each)
        .split(" ")
        .some((part) => stemmer(part) === stemmer(fold(word))),
    ),
  );

/** An order to plan one is always a request for a trip. A mere mention is, unless the data has such things. */
export async function asksForTrip(request: string, { data }: ReadContext): Promise<boolean> {
  if (QUESTION.test(request)) return false;
  if (PLANS.test(request)) return true;
  const mention = ASKS_FOR_ONE.test(request) || NAMES_ONE.test(request);
  const noun = mention && (/itinerary|travel/i.exec(request) ?? new RegExp(NOUN, "i").exec(request));
  return noun ? !isInDataNames(noun[0], await data.catalogue()) : false;
}

/** How a change to the last request opens or ends. "Show me Sarah's team" is a new question. */
export const CHANGES =
  /^\W*(?:(?:and|now|ok|okay|actually|please|can you|could you)\W+)*(?:what about|how about|make (?:it|that)|change|switch|(?:do |plan )?(?:the )?same|try|for|to|in|from|on|starting|with|without|includ\w+|only|just|next|this|tomorrow|\d+|and)\b|\binstead\W*$/i;
