import type { Channel, ChatServices } from "../../../services/chat/contract.js";
import { RETRACTING } from "../../../services/chat/extract/decisions.js";
import { CHANGE } from "../../../services/chat/graph/change-cues.js";
import { DATE } from "../../../services/chat/graph/choice.js";
import { type Days, type Query, readQuery } from "../../../services/chat/search/query.js";
import { termsOf } from "../../../services/search/terms.js";
import { fold, listOf } from "../../../services/text/words.js";
import { describePeriod } from "../../../services/time/describe.js";
import { findPeriods } from "../../../services/time/periods.js";
import type { Channels } from "../../../state/chat.js";
import { AssayError } from "../../../state/errors.js";
import type { ChatQuestion } from "./tool.js";
import * as wording from "./wording.js";

/** Words that shape a question and are no part of its subject, unless they follow "about". */
const ASKING = new Set(
  termsOf(`decide decision agree settle conclude choose chose chosen pick switch go going went made make finally ever
    already actually recently recent exactly still now currently latest new status know think suggest propose promise
    team people anybody everyone everything according search check find look show give list remind summarize summarise
    summary sum up overview recap catch brief main topic thread post long many much far hi hey ok okay get got
    say said tell mention talk discuss discussion write wrote chat happen anything anyone someone
    yet really even since lately anymore else other out over
    connected connection related linked relationship between`),
);
/** By its spelling, since "conversion" has the same stem. */
const TALK = /^conversations?$/i;
/** These name the kind of answer wanted, as "where" and "who" do, and a message that gives it seldom has the word. */
const ASPECTS = new Set(
  termsOf(
    "venue location place date day time deadline price cost total average value amount percentage handle organise organize",
  ),
);
/** How a message shows that it has the kind of answer wanted. */
const SHOWN_BY = new Map(
  Object.entries({
    "day date deadline": DATE,
    time: /\b\d\d?(?::\d\d|(?:\.\d\d)? ?[ap]m| o['’]clock)\b|\b(?:noon|midnight)\b/i,
    percentage: /%/,
    value: /= ?\d/,
    "price cost": /[$€£] ?\d|\d ?(?:[$€£]|k\b|(?:euro|dollar|pound)s?\b)/i,
  }).flatMap(([words, sign]) => termsOf(words).map((term) => [term, sign] as const)),
);
const DURATION =
  /(?:\d|\b(?:an?|two|three|four|five|six|ten|few) ) ?(?:sec(?:ond)?|min(?:ute)?|h(?:ou)?r|day|week|month|year)s?\b/i;
const GIVEN_UP = new RegExp(`${CHANGE.source}|${RETRACTING.source}`, "i");
/** After "the" these name something, as in "the search service". */
const ALSO_NOUNS = /^(?:search|check|show|post|brief)$/i;
const WORD = /[\p{L}\p{M}\p{N}]+(?:['’]s\b)?/gu;
const AFTERTHOUGHT = /(?:,? (?:yet|already|so far|recently|lately|in the end|exactly|again|now|please)){1,3}\W*$/i;
const CHANNELS_NAMED = 10;

const NO_CHAT =
  'No chat has been ingested, so I cannot say. Export it from Slack, Discord or Teams, and run "assay ingest EXPORT".';

export interface Word {
  text: string;
  /** Its term, and those of its other forms, as "bought" is of "buy". */
  terms: string[];
  /** A name or a number, without which a message is about something else. */
  needed: boolean;
  /** A message without it may still be on the subject. */
  aspect: boolean;
  /** What stands for it in other words, as "7am" does for "time". */
  shownBy?: RegExp | undefined;
  /** Only `shownBy` stands for it, since "works" is not "works on". */
  phrasal?: boolean;
  /** The term of the word that it narrows, as "side" does in "the side gate". */
  qualifies?: string | undefined;
}

/** One question, as it is put to the chat. */
export interface Inquiry {
  /** Its first clause, with what "it" stands for. */
  text: string;
  /** Its subject, speakers and period, without the words that only ask. */
  search: string;
  words: Word[];
  speakers: string[];
  /** The folded names by which a message speaks of them: the whole name, and a first name that nobody else has. */
  calledBy: string[];
  /** It asks for the speakers' own words, and not for messages about them. */
  byThem: boolean;
  periods: Days[];
  periodNames: Query["periodNames"];
  channels: Channels;
  readable: Channel[];
  onDecisions: boolean;
  onChange: boolean;
  /** It asks for the decisions that were changed, whatever their subject. */
  whichChanged: boolean;
  newestFirst: boolean;
  /** The kinds of link that its verbs ask for. */
  relations: typeof wording.RELATIONS;
  route: NonNullable<ChatQuestion["route"]>;
  depth: NonNullable<ChatQuestion["depth"]>;
  /** The speakers, channels and period, in words. */
  scope: string;
}

const firstClause = (question: string) => (wording.questionsIn(question)[0]?.first ?? "").replace(/\s+/g, " ").trim();

function withoutAsking(question: string): string {
  const whole = question.replace(AFTERTHOUGHT, "").replace(wording.HAS_CHANGED, "");
  const text = wording.HOW_LONG.test(whole)
    ? whole.replace(/\b(?:take|last)\b(?! (?:week|month|year|\w+day))/i, "")
    : whole;
  const topic = wording.TOPIC.exec(text)?.groups?.topic ?? "";
  const lead = text.slice(0, text.length - topic.length).replace(/(?<=\bwe (?:\w+ )?)us(?:e|ing)\b/i, "");
  // A capital within the sentence marks a name, as in "New York".
  const asks = (word: string, at: number) =>
    !(ALSO_NOUNS.test(word) && /\b(?:the|our) $/i.test(lead.slice(0, at))) &&
    (at === 0 || !/^\p{Lu}/u.test(word)) &&
    (TALK.test(word) || termsOf(word).some((term) => ASKING.has(term)));
  return lead.replace(WORD, (word, at: number) => (asks(word, at) ? "" : word)) + topic;
}

/** What "it" stands for after this question. */
export function subjectOf(question: string): string {
  const { rest } = wording.withoutPlaces(firstClause(question));
  const named = wording.TOPIC.exec(rest.replace(AFTERTHOUGHT, ""))?.groups?.topic ?? withoutAsking(rest);
  const bare = wording.RELATIONS.reduce((text, { words }) => text.replace(words, ""), named);
  return (bare.match(WORD) ?? []).filter((word) => termsOf(word).length > 0).join(" ");
}

/** A channel that the caller may not read is refused in the same words as one that does not exist. */
function channelsNamed(names: string[], readable: Channel[]): Channel[] {
  return names.map((name) => {
    const channel =
      readable.find((each) => each.name === name) ?? readable.find((each) => fold(each.name) === fold(name));
    if (channel) return channel;
    const others = readable.slice(0, CHANNELS_NAMED).map((each) => `#${each.name}`);
    throw new AssayError(
      "declined",
      `There is no channel #${name} that you can read. Try ${listOf(others, "disjunction")}.`,
    );
  });
}

export async function inquiryOf(services: ChatServices, asked: ChatQuestion, allowed: Channels): Promise<Inquiry> {
  const all = await services.chat.channels(allowed);
  if (all.length === 0)
    throw new AssayError("declined", allowed ? "The channels that you can read hold no messages." : NO_CHAT);
  const clauses = wording.questionsIn(asked.question).map(({ first }) => first.replace(/\s+/g, " ").trim());
  const { rest, channels: names } = wording.withoutPlaces(clauses.join(" "));
  const named = channelsNamed(names, all);
  const moment = { now: services.now(), timeZone: services.settings.timeZone };
  const { about } = asked;
  const undone = /\bdecisions\b/i.test(rest) && wording.UNDONE.test(rest);
  const search = `${withoutAsking(undone ? rest.replace(wording.UNDONE, "") : rest)} ${about ?? ""}`
    .replace(/\s+/g, " ")
    .trim();
  const { subject, speakers, periods, periodNames } = readQuery(search, all, moment);
  const relations = wording.RELATIONS.filter(({ words }) => words.test(rest.replace(wording.TOPIC, "")));
  const verb = wording.OUR_VERB.exec(rest)?.[0];
  const words = new Map<string, Word>();
  for (const { 0: word, index } of search.matchAll(WORD)) {
    const needed = /\p{N}/u.test(word) || (/^\p{Lu}/u.test(word) && (index > 0 || !rest.startsWith(word)));
    const text = word.replace(/['’]s$/, "");
    for (const term of termsOf(text).filter((each) => subject.has(each))) {
      const forms = [...subject].flatMap(([form, of]) => (of === term ? form : []));
      const relation = relations.find(({ words }) => words.test(text))?.words;
      const phrase = relations.find(({ words }) => words.exec(rest)?.[0].startsWith(`${text} `));
      const shownBy = text === verb && wording.GIVES_UP.test(text) ? GIVEN_UP : (SHOWN_BY.get(term) ?? relation);
      const next =
        /\b(?:the|our) $/i.test(search.slice(0, index)) && /^ (\p{L}+)/u.exec(search.slice(index + word.length));
      words.set(term, {
        text,
        terms: [term, ...forms],
        needed,
        aspect: ASPECTS.has(term) || text === verb,
        shownBy: shownBy ?? phrase?.words,
        phrasal: phrase !== undefined,
        qualifies: next ? termsOf(next[1] ?? "")[0] : undefined,
      });
    }
  }
  if (words.size > 0 && wording.HOW_LONG.test(rest))
    words.set("", { text: "how long", terms: [], needed: false, aspect: true, shownBy: DURATION });

  if (!about && words.size + speakers.size === 0 && wording.PRONOUN.test(wording.TOPIC.exec(rest)?.groups?.topic ?? ""))
    throw new AssayError("unclear", "I don't know what that stands for. Ask again, and name the subject.");
  const text = about ? rest.replace(wording.PRONOUN, () => about) : rest;
  const onDecisions = wording.ON_DECISIONS.test(rest);
  const relates = wording.CONNECTS.test(rest) || wording.WHO_IS.test(rest) || relations.length > 0;
  const who = wording.SOMEONE_SAID.exec(rest)?.groups?.who ?? "";
  const sayers = [...readQuery(who, all, moment).speakers.keys()];
  const broad = words.size + speakers.size === 0 && !onDecisions;
  const sumsUp = wording.SUMS_UP.test(asked.question) && words.size > 0 && sayers.length === 0;
  const described = findPeriods(search, moment).flatMap(({ value }) => (value ? describePeriod(value) : []));
  const scope = [
    sayers.length > 0 && `by ${listOf(sayers, "disjunction")}`,
    named.length > 0 && `in ${listOf(named.map(({ name }) => `#${name}`))}`,
    described.length > 0 && listOf(described, "disjunction"),
  ];
  const persons = sayers.length > 0 ? sayers : [...speakers.keys()];
  const firstName = (author: string) => fold(author).split(" ")[0] ?? "";
  const taken = new Set(
    all.flatMap(({ authors }) =>
      (persons.length > 0 ? authors : []).filter((each) => !persons.includes(each)).map(firstName),
    ),
  );
  return {
    text,
    search,
    words: [...words.values()],
    speakers: persons,
    calledBy: [
      ...persons.map(fold),
      ...persons.map(firstName).filter((name) => !taken.has(name) && termsOf(name).length > 0),
    ],
    byThem: sayers.length > 0,
    periods,
    periodNames,
    channels: named.length > 0 ? named.map(({ name }) => name) : allowed,
    readable: named.length > 0 ? named : all,
    onDecisions,
    onChange: wording.ON_CHANGE.test(asked.question),
    whichChanged: undone && words.size === 0,
    newestFirst: wording.LATEST.test(rest),
    relations,
    route: asked.route ?? (onDecisions || relates || sumsUp ? "both" : "search"),
    // A summary of whole channels does not answer a question that has a subject.
    depth: broad ? "overview" : asked.depth === "overview" ? "topic" : (asked.depth ?? (sumsUp ? "topic" : "detail")),
    scope: scope.filter(Boolean).join(" "),
  };
}
