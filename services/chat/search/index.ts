import { type Channels, keyOf, type Message } from "../../../state/chat.js";
import type { Evidence } from "../../search/contract.js";
import type { ChatServices } from "../contract.js";
import { decayed } from "./decay.js";
import { refOf, spaceOf } from "./entries.js";
import { type Days, type Query, readQuery } from "./query.js";
import { fitOf, type Hit, rank, signalsOf, sumOf, WEIGHTS, weightsOf, widened } from "./rank.js";

export { embedMessages, indexMessages, unindex } from "./entries.js";

/** These bound the work of a search, unless it asks for more hits. */
const BY_WORDS = 100;
const BY_SPEAKER = 30;
const BY_MEANING = 60;
const PASSAGES = 30;
const PERIODS = 2;
const MOST_HITS = 1000;

export interface ChatSearch {
  text: string;
  limit: number;
  channels?: Channels;
  /** Bounds on timestamps, in milliseconds since 1970. `to` is excluded. */
  from?: number;
  to?: number;
  signal?: AbortSignal;
}

export interface ChatHits {
  hits: Hit[];
  warnings: string[];
}

type Searching = Omit<ChatServices, "relationships">;

function boundsOf(search: ChatSearch, period?: Days) {
  const from = Math.max(search.from ?? -Infinity, period?.from ?? -Infinity);
  const to = Math.min(search.to ?? Infinity, period?.to ?? Infinity);
  return { ...(Number.isFinite(from) && { from }), ...(Number.isFinite(to) && { to }) };
}

/** For a search with no subject, such as "What did Ada say yesterday?". The newest first. */
async function listed({ chat }: Searching, search: ChatSearch, query: Query): Promise<Message[]> {
  const { speakers, periods } = query;
  if (!speakers.size && !periods.length && !query.channels) return [];
  const { channels, limit } = search;
  const authors = speakers.size ? [...speakers.keys()] : undefined;
  const lists = (periods.length ? periods : [undefined]).map((period) =>
    chat.list({ channels, authors, limit, ...boundsOf(search, period) }),
  );
  return (await Promise.all(lists)).flat().sort((a, b) => Date.parse(b.timestamp) - Date.parse(a.timestamp));
}

/** A period and a speaker are searched apart too, or the rest of a long history would crowd them out. */
async function evidenceFor(services: Searching, search: ChatSearch, query: Query): Promise<Evidence[]> {
  const { channels: groups, limit, signal } = search;
  const space = spaceOf(services);
  const asked = { text: query.words, weights: weightsOf(query), limit: Math.max(BY_WORDS, limit), groups, signal };
  const near = query.subject.size ? { text: query.meaning, limit: Math.max(BY_MEANING, limit) } : undefined;
  const labels = [...query.speakers.keys()];
  const within = async (period?: Days) => {
    const bounded = { ...asked, ...boundsOf(search, period) };
    const all = await space.evidence(bounded, near);
    if (!labels.length || all.words.length < asked.limit) return [all];
    return [all, await space.evidence({ ...bounded, labels, limit: Math.max(BY_SPEAKER, limit) })];
  };
  return (await Promise.all([undefined, ...query.periods.slice(0, PERIODS).map(widened)].map(within))).flat();
}

async function ranked(services: Searching, search: ChatSearch, query: Query): Promise<ChatHits> {
  const { limit } = search;
  const evidence = await evidenceFor(services, search, query);
  const found = signalsOf(evidence, query);
  const related = await services.chat.messages([...found].flatMap(([id, { related }]) => (related ? [refOf(id)] : [])));
  const best = related
    .map((message) => {
      const signals = found.get(keyOf(message))?.signals ?? new Map<string, number>();
      return { message, score: sumOf(signals) * fitOf(message, signals, query) };
    })
    .sort((a, b) => b.score - a.score)
    .slice(0, Math.max(PASSAGES, limit))
    .map(({ message }) => message);
  const around = query.subject.size && best.length ? await services.chat.around(best, WEIGHTS.forward.length) : [];
  const passages = best.map((message, index) => ({ message, before: [], after: [], ...around[index] }));
  const { from = -Infinity, to = Infinity } = search;
  const hits = rank(passages, found, query).filter(
    ({ timestamp }) => from <= Date.parse(timestamp) && Date.parse(timestamp) < to,
  );
  const warnings = [...new Set(evidence.flatMap(({ warnings }) => warnings))];
  if (!query.asksNow || !hits.length) return { hits, warnings };
  return { hits: decayed(hits, await services.chat.facts({ sources: hits }), services.now()), warnings };
}

/** The best first. Each hit is related to the subject, or lies in the conversation round one that is. */
export async function searchMessages(services: Searching, asked: ChatSearch): Promise<ChatHits> {
  const limit = Math.floor(Math.min(asked.limit, MOST_HITS));
  const readable = asked.text.trim() && limit >= 1 ? await services.chat.channels(asked.channels) : [];
  if (!readable.length) return { hits: [], warnings: [] };
  const query = readQuery(asked.text, readable, { now: services.now(), timeZone: services.settings.timeZone });
  const search = { ...asked, limit, channels: query.channels ?? asked.channels };
  if (query.subject.size) {
    const { hits, warnings } = await ranked(services, search, query);
    return { hits: hits.slice(0, search.limit), warnings };
  }
  // A name or a date alone may also be what messages speak of, as "Q3" or "Ada" is.
  const spoken = query.alone ? (await ranked(services, search, query)).hits : [];
  const messages = new Map([...spoken, ...(await listed(services, search, query))].map((hit) => [keyOf(hit), hit]));
  const hits = [...messages.values()].slice(0, search.limit).map((hit, index) => ({ ...hit, score: 1 / (index + 1) }));
  return { hits, warnings: [] };
}
