import type { ChatServices } from "../../../services/chat/contract.js";
import { readGraph } from "../../../services/chat/graph/index.js";
import { findEntities } from "../../../services/chat/graph/walk.js";
import { readQuery } from "../../../services/chat/search/query.js";
import { fold, listOf } from "../../../services/text/words.js";
import { type Channels, keyOf } from "../../../state/chat.js";
import { AssayError, Unsettled } from "../../../state/errors.js";
import type { Result } from "../../../state/specialist.js";
import { interpretationOf, missingFrom, notesOn, nothingFound, sharedName } from "./account.js";
import { decisionsOn, linksOf } from "./from-graph.js";
import { fromSearch, nearInMeaning } from "./from-search.js";
import { overviewOf, topicOf } from "./from-wiki.js";
import { withHistory } from "./history.js";
import { type Inquiry, inquiryOf } from "./inquiry.js";
import { withLater } from "./later.js";
import { citationId, passageOf } from "./passage.js";
import { exchangesIn } from "./render.js";
import { BASES, isAsking, lackingIn, type Support, statesDecision, suffices } from "./support.js";
import type { ChatQuestion } from "./tool.js";
import { COUNTS, OUR_VERB, PRESENT, perSubject, WHAT_IS, WHO_IS, WHY, withoutPlaces } from "./wording.js";

const MOST_MESSAGES = 6;
/** With their questions, answers and later messages. */
const MOST_QUOTED = { answer: 10, changes: 16 };
const MOST_WEIGHED = 50;
const MOST_RIVALS = 3;
const MOST_SUBJECTS = 4;
const MORE = 'More messages fit than are cited. Name a period, speaker or channel, or use "assay search-chat".';
const NO_CHANGE = "I found no later message on any of the newest decisions, but would miss a change in other words.";

interface Caller {
  channels: Channels;
  signal?: AbortSignal;
  /** A model will read the messages, and can tell a paraphrase from a chance match. */
  lenient?: boolean;
}

/** One word without the question's verb will do only if it singles out one conversation. */
function isGuess(found: Support[], { words, text }: Inquiry): boolean {
  const verb = WHY.test(text) ? undefined : OUR_VERB.exec(text)?.[0];
  const lacking = found[0]?.lacking ?? [];
  if (!lacking.some((word) => word.text === verb) || words.length - lacking.length > 1) return false;
  const starts = found.map(({ message, repliesTo = message }) => repliesTo);
  return (
    new Set(starts.map(({ channel, thread_id, message_id }) => keyOf({ channel, message_id: thread_id ?? message_id })))
      .size > 1
  );
}

/** Each message once, and only those that account for most of the subject. Statements go before questions. */
function merged(all: Support[], inquiry: Inquiry, lenient?: boolean): Support[] {
  const fitting = all.filter(({ lacking, astray }) => (lenient || !astray) && suffices(lacking, inquiry, lenient));
  const fewest = Math.min(...fitting.map(({ lacking }) => lacking.length));
  const nearest = fitting.filter(({ lacking }) => lacking.length === fewest);
  // Of two that lack as much, the one with the kind of answer wanted says more.
  const answering = nearest.filter(({ lacking }) => !lacking.some(({ aspect, shownBy }) => aspect && shownBy));
  const best = answering.length > 0 ? answering : nearest;
  const direct = best.some(({ basis }) => basis !== "nearby") ? best.filter(({ basis }) => basis !== "nearby") : best;
  const rank = ({ message, basis }: Support) => BASES.indexOf(basis) + (isAsking(message) ? BASES.length : 0);
  const once = new Map<string, Support>();
  for (const support of direct.toSorted((a, b) => rank(a) - rank(b)))
    if (!once.has(keyOf(support.message))) once.set(keyOf(support.message), support);
  const found = [...once.values()];
  return !lenient && isGuess(found, inquiry) ? [] : found;
}

async function consult(services: ChatServices, inquiry: Inquiry, { channels, signal, lenient }: Caller) {
  // A decision may be superseded in another channel than the one asked about.
  const graph = await readGraph(services, channels);
  if (inquiry.depth === "overview")
    return { graph, found: merged(await overviewOf(services, inquiry), inquiry), hits: [], warnings: [] };
  const { route, depth, onDecisions, words, readable } = inquiry;
  const walked = route === "search" ? [] : await (onDecisions ? decisionsOn : linksOf)(services, graph, inquiry);
  const linked = walked.filter(({ message }) => readable.some(({ name }) => name === message.channel));
  const walkedEnough = route === "graph" && linked.some(({ lacking }) => lacking.length === 0);
  const searches = !walkedEnough && (words.length > 0 || route === "search");
  const { found: hits, warnings } = searches
    ? await fromSearch(services, inquiry, signal)
    : { found: [], warnings: [] };
  const facts = depth === "topic" ? await topicOf(services, inquiry) : [];
  const found = merged([...linked, ...facts, ...hits], inquiry, lenient);
  if (found.length > 0 || hits.length === 0) return { graph, found, hits, warnings };
  return { graph, found: await nearInMeaning(services, inquiry, hits, signal), hits, warnings };
}

/** A question on a person and nothing else has no subject by which to tell namesakes apart. */
function requireOnePerson(inquiry: Inquiry): void {
  const { words, relations, speakers, text } = inquiry;
  const name = sharedName(inquiry);
  const onPerson = relations.length > 0 || WHO_IS.test(text);
  const verbs = relations.flatMap(({ words }) => words.exec(text) ?? []);
  if (!name || !onPerson || lackingIn(words, ...verbs).length > 0) return;
  const message = `Do you mean ${listOf(speakers, "disjunction")}?`;
  throw new Unsettled(message, { words: name, options: speakers, lead: "" });
}

async function answerOne(services: ChatServices, asked: ChatQuestion, caller: Caller): Promise<Result> {
  const inquiry = await inquiryOf(services, asked, caller.channels);
  requireOnePerson(inquiry);
  const { timeZone } = services.settings;
  const { graph, found: all, hits, warnings } = await consult(services, inquiry, caller);
  if (all.length === 0)
    throw new AssayError("declined", [nothingFound(inquiry, hits, timeZone), ...warnings].join(" "));

  const decided = new Set(graph.relationships.filter(statesDecision).map(({ source }) => keyOf(source)));
  const decisions = all.filter(({ message }) => decided.has(keyOf(message)));
  const linked = all.filter(({ basis }) => basis === "graph");
  // Where the graph has the very thing that was asked, talk round it would only bury it.
  const exact = inquiry.depth !== "detail" ? [] : inquiry.onDecisions ? decisions : linked;
  const chosen = exact.length > 0 ? exact : all;
  // Of a few statements on how things are, the last is the one that holds.
  const rivals =
    chosen.length <= MOST_RIVALS && chosen.every(({ basis, message }) => basis === "message" && !isAsking(message));
  if (inquiry.newestFirst || (rivals && PRESENT.test(inquiry.text)))
    chosen.sort((a, b) => Date.parse(b.message.timestamp) - Date.parse(a.message.timestamp));
  const weighed = inquiry.whichChanged ? MOST_WEIGHED : MOST_MESSAGES;
  const traced = await withHistory(services, graph, chosen.slice(0, weighed), inquiry.onDecisions || inquiry.onChange);
  const most = inquiry.whichChanged ? MOST_QUOTED.changes : MOST_QUOTED.answer;
  const later = await withLater(services, traced.found.slice(0, weighed), inquiry, { ...caller, decided, most });
  const found = later.cited;
  if (found.length === 0) throw new AssayError("declined", NO_CHANGE);
  const passages = later.exchanges.flatMap((exchange) =>
    exchange.map((support, place) => ({
      ...passageOf(support, inquiry.words, timeZone),
      ...(place > 0 && { continues: true }),
    })),
  );
  const changes = traced.changes.filter(({ from }) => passages.some(({ id }) => id === citationId(from)));
  const missing = missingFrom(found, inquiry);
  const cut = inquiry.depth !== "overview" && (Math.max(chosen.length, traced.found.length) > weighed || later.cut);
  return {
    passages,
    citations: passages.map(({ text, continues, ...source }) => ({ ...source, quote: text })),
    source: "chat",
    interpretation: interpretationOf(inquiry),
    missing,
    warnings: [...notesOn(found, changes, missing, inquiry, timeZone), ...(cut ? [MORE] : []), ...warnings],
  };
}

const declines = (error: unknown): error is AssayError => error instanceof AssayError && error.code === "declined";

/** Quotes the messages that answer a question, or declines. Subjects that no message has together are taken one by one. */
export async function answerFromChat(services: ChatServices, asked: ChatQuestion, caller: Caller): Promise<Result> {
  const attempt = (question: string) =>
    answerOne(services, { ...asked, question }, caller).catch((error: unknown) =>
      declines(error) ? error : Promise.reject(error),
    );
  const whole = await attempt(asked.question);
  if (!(whole instanceof AssayError) && !whole.missing?.length) return whole;
  const questions = perSubject(asked.question);
  const apart = questions.length <= MOST_SUBJECTS ? await Promise.all(questions.map(attempt)) : [];
  const results = apart.flatMap((each) => (each instanceof AssayError ? [] : each));
  if (results.length === 0) return whole instanceof AssayError ? Promise.reject(whole) : whole;
  // Taken in turns, so that a short answer still speaks of every subject.
  const ranked = results.flatMap(({ passages = [] }) =>
    exchangesIn(passages).map((exchange, rank) => ({ exchange, rank })),
  );
  const inTurns = ranked.sort((a, b) => a.rank - b.rank).flatMap(({ exchange }) => exchange);
  const passages = new Map(inTurns.map((passage) => [passage.id, passage]));
  return {
    passages: [...passages.values()],
    citations: results.flatMap(({ citations = [] }) => citations),
    source: "chat",
    interpretation: results.map(({ interpretation }) => interpretation).join("; "),
    missing: apart.flatMap((each) => (each instanceof AssayError ? each.message : (each.missing ?? []))),
    warnings: results.flatMap(({ warnings = [] }) => warnings),
  };
}

const readable = (services: ChatServices, asked: ChatQuestion, channels: Channels) =>
  inquiryOf(services, asked, channels).catch((error: unknown) => {
    if (error instanceof AssayError && ["declined", "unclear"].includes(error.code)) return undefined;
    throw error;
  });

/** Whether a message, a reply or the graph accounts for every word of a question that does not name the chat. */
export async function isSupported(services: ChatServices, asked: ChatQuestion, channels: Channels): Promise<boolean> {
  const inquiry = await readable(services, asked, channels);
  if (!inquiry || (inquiry.words.length === 0 && !WHO_IS.test(asked.question))) return false;
  const { graph, found } = await consult(services, inquiry, { channels });
  const [best] = found;
  // "Who owns Kafka?" is the chat's to decline, if the chat knows Kafka.
  const kinds = findEntities(graph, inquiry.text).map(({ kind }) => kind);
  if (inquiry.relations.length > 0 && (kinds.includes("Project") || kinds.includes("Technology"))) return true;
  if (inquiry.depth === "overview" || (WHAT_IS.test(asked.question) && !kinds.includes("Project"))) return false;
  return best !== undefined && best.basis !== "nearby" && best.lacking.every(({ aspect }) => aspect);
}

/** The greatest share of a question's subject that one message of any date holds, leaving aside how it is to be counted. */
export async function shareHeld(
  services: ChatServices,
  { question }: ChatQuestion,
  channels: Channels,
): Promise<number> {
  const inquiry = await readable(services, { question: question.replace(new RegExp(COUNTS, "gi"), "") }, channels);
  if (!inquiry || inquiry.words.length === 0) return 0;
  const { found } = await fromSearch(services, { ...inquiry, periods: [] });
  const fitting = found.filter(({ basis, lacking }) => basis !== "nearby" && !lacking.some(({ needed }) => needed));
  return Math.max(0, ...fitting.map(({ lacking }) => 1 - lacking.length / inquiry.words.length));
}

/** Whether the caller can read messages by that speaker, or a channel that the text names. */
export async function knows(services: ChatServices, allowed: Channels, { speaker = "", place = "" }): Promise<boolean> {
  const channels = await services.chat.channels(allowed);
  const { speakers, subject } = readQuery(speaker, channels, {
    now: services.now(),
    timeZone: services.settings.timeZone,
  });
  const named = withoutPlaces(place).channels.map(fold);
  // "Bob Dylan" is not the team's Bob.
  return (speakers.size > 0 && subject.size === 0) || channels.some(({ name }) => named.includes(fold(name)));
}
