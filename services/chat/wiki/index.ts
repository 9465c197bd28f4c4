import { z } from "zod";
import { type Channels, Fact } from "../../../state/chat.js";
import { digest } from "../../digest.js";
import type { Channel, ChatReader, ChatServices } from "../contract.js";
import { contentOf } from "./content.js";
import { keepAt } from "./keep.js";
import { laterOf } from "./later.js";
import { type Page, pagesOf } from "./pages.js";
import { subjectsOf } from "./subjects.js";
import { Clusters, findTopics, keyFacts } from "./topics.js";

/** Raise it when pages or topics are made otherwise, so that what an earlier release kept is made again. */
const FORMAT = 3;
const TOPIC_FACTS = 30;
const SUMMARY = { topics: 12, facts: 3, decisions: 10 };

const TopicFact = Fact.extend({ supersededBy: Fact.optional() });
const Topic = z.object({ title: z.string(), facts: z.array(TopicFact) });
export type Topic = z.infer<typeof Topic>;

const Edition = z.object({
  /** What it was made from: the store's version and the settings that shape it. */
  basis: z.string(),
  refreshedAt: z.string(),
  pages: z.array(z.object({ path: z.string(), title: z.string(), markdown: z.string() })),
  warnings: z.array(z.string()),
  topics: z.array(Topic),
  decisions: z.array(Fact),
  clusters: Clusters.optional(),
});
type Edition = z.infer<typeof Edition>;

export interface Wiki {
  /** The overview first. None if there is no message to read. */
  pages: Page[];
  refreshedAt: string;
  warnings: string[];
}

export interface WikiOptions {
  channels?: Channels;
  /** Finds the topics afresh. Otherwise new facts join the topics that there are. */
  refresh?: boolean;
  signal?: AbortSignal;
}

/** The last turn taken at each wiki. Readers who come during a refresh wait for it, and do not start their own. */
const turns = new WeakMap<ChatReader, Map<string, Promise<unknown>>>();

function inTurn<T>(chat: ChatReader, key: string, work: () => Promise<T>): Promise<T> {
  const open = turns.get(chat) ?? new Map<string, Promise<unknown>>();
  turns.set(chat, open);
  const turn = (open.get(key) ?? Promise.resolve()).then(work, work);
  open.set(key, turn);
  return turn.finally(() => open.get(key) === turn && open.delete(key));
}

/** Each set of channels has a wiki of its own, made from those alone: filtering a wider one would leak its titles. */
async function editionOf(services: ChatServices, { channels, refresh, signal }: WikiOptions): Promise<Edition> {
  const { chat, settings, now } = services;
  const readable = (await chat.channels(channels)).map(({ name }) => name).sort();
  if (readable.length === 0) {
    return { basis: "", refreshedAt: now().toISOString(), pages: [], warnings: [], topics: [], decisions: [] };
  }
  const scope = channels && readable;
  const key = `wiki/${scope ? digest(scope).slice(0, 32) : "all"}`;
  const { timeZone, vectorStore, embedder = vectorStore?.embeddings } = settings;

  return inTurn(chat, key, async () => {
    const version = await chat.version();
    const basis = digest(FORMAT, version, timeZone, typeof embedder === "string" ? embedder : Boolean(embedder));
    const kept = refresh ? undefined : Edition.safeParse(await chat.kept(key)).data;
    if (kept?.basis === basis) return kept;

    const content = await contentOf(services, scope);
    const { topics, clusters, warnings } = await findTopics(services, content, {
      version,
      earlier: kept?.clusters,
      signal,
    });
    const marked = (fact: Fact) => {
      const later = content.decisionOf.get(fact.id)?.supersededBy;
      return later ? { ...fact, supersededBy: later.fact } : fact;
    };
    const standing = content.decisions.filter(({ supersededBy }) => !supersededBy);
    const subjects = await subjectsOf(chat, content, topics);
    const later = await laterOf(services, content, subjects, { channels: scope, signal });
    const edition = {
      basis,
      refreshedAt: now().toISOString(),
      pages: pagesOf(content, subjects, later, timeZone),
      warnings,
      topics: topics.map(({ title, facts }) => ({ title, facts: keyFacts(facts, TOPIC_FACTS).map(marked) })),
      decisions: standing.slice(0, SUMMARY.decisions).map(({ fact }) => fact),
      clusters,
    };
    await keepAt(chat, version, key, edition);
    return edition;
  });
}

/** Brought up to date if the chat has changed, and otherwise read as it was kept. */
export async function wikiOf(services: ChatServices, options: WikiOptions = {}): Promise<Wiki> {
  const { pages, refreshedAt, warnings } = await editionOf(services, options);
  return { pages, refreshedAt, warnings };
}

/** The most discussed first, each with its most telling facts first. */
export async function topicsOf(services: ChatServices, channels: Channels): Promise<Topic[]> {
  return (await editionOf(services, { channels })).topics;
}

/** `decisions` are the newest of those that no decision superseded. */
export async function summaryOf(
  services: ChatServices,
  channels: Channels,
): Promise<{ channels: Channel[]; topics: Topic[]; decisions: Fact[] }> {
  const { topics, decisions } = await editionOf(services, { channels });
  return {
    channels: await services.chat.channels(channels),
    topics: topics
      .slice(0, SUMMARY.topics)
      .map(({ title, facts }) => ({ title, facts: facts.slice(0, SUMMARY.facts) })),
    decisions,
  };
}
