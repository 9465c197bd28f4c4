import { type Channels, keyOf, type Message } from "../../../state/chat.js";
import type { ChatServices } from "../contract.js";
import { decayed } from "./decay.js";
import { refOf, spaceOf } from "./entries.js";
import { type Days, type Query, readQuery } from "./query.js";
import { fitOf, type Hit, rank, signalsOf, sumOf, WEIGHTS, widened } from "./rank.js";

export { embedMessages, indexMessages, unindex } from "./entries.js";

/** These bound the work of a search, unless it asks for more hits. */
const BY_WORDS = 100;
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
async function listed({ chat }: Searching, search: ChatSearch, { speakers, periods }: Query): Promise<Message[]> {
  if (!speakers.size && !periods.length) return [];
  const { channels, limit } = search;
  const authors = speakers.size ? [...speakers.keys()] : undefined;
  const lists = (periods.length ? periods : [undefined]).map((period) =>
    chat.list({ channels, authors, limit, ...boundsOf(search, period) }),
  );
  return (await Promise.all(lists)).flat().sort((a, b) => Date.parse(b.timestamp) - Date.parse(a.timestamp));
}

async function ranked(services: Searching, search: ChatSearch, query: Query): Promise<ChatHits> {
  const { channels: groups, limit, signal } = search;
  const space = spaceOf(services);
  const asked = { text: query.words, limit: Math.max(BY_WORDS, limit), groups, signal };
  const near = query.subject.size ? { text: query.meaning, limit: Math.max(BY_MEANING, limit) } : undefined;
  // A period is searched apart too, or the rest of a long history would crowd it out.
  const evidence = await Promise.all([
    space.evidence({ ...asked, ...boundsOf(search) }, near),
    ...query.periods
      .slice(0, PERIODS)
      .map((period) => space.evidence({ ...asked, ...boundsOf(search, widened(period)) }, near)),
  ]);
  const found = signalsOf(evidence, query);
  const related = await services.chat.messages([...found].flatMap(([id, { related }]) => (related ? [refOf(id)] : [])));
  const best = related
    .map((message) => ({
      message,
      score: sumOf(found.get(keyOf(message))?.signals ?? new Map()) * fitOf(message, query),
    }))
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
  const search = { ...asked, limit: Math.floor(Math.min(asked.limit, MOST_HITS)) };
  const channels = search.text.trim() && search.limit >= 1 ? await services.chat.channels(search.channels) : [];
  if (!channels.length) return { hits: [], warnings: [] };
  const authors = [...new Set(channels.flatMap(({ authors }) => authors))];
  const query = readQuery(search.text, authors, { now: services.now(), timeZone: services.settings.timeZone });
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
