import { z } from "zod";
import type { Fact } from "../../../state/chat.js";
import { AssayError, faultOf } from "../../../state/errors.js";
import { digest } from "../../digest.js";
import { grouped } from "../../grouped.js";
import { fold } from "../../text/words.js";
import type { ChatServices } from "../contract.js";
import { cluster, type Space } from "./cluster.js";
import type { Content } from "./content.js";
import { newestFirst } from "./decisions.js";
import { Wording } from "./wording.js";

const MOST_TOPICS = 100;
const KEY_FACTS = 10;
const CONVERSATION_MS = 3_600_000;
const IMPORTANCE = { high: 0.6, medium: 0.2, low: 0 };

/** What the next refresh starts from. A member is a digest of its fact, so an edited fact is placed anew. */
export const Clusters = z.object({
  by: z.enum(["words", "meaning"]),
  topics: z.array(z.object({ title: z.string(), members: z.array(z.string()) })),
});
export type Clusters = z.infer<typeof Clusters>;

export interface Topic {
  title: string;
  /** The most telling first. */
  facts: Fact[];
}

export interface Clustering {
  version: string;
  earlier?: Clusters;
  signal?: AbortSignal;
}

/** Of facts that have the most telling first, those that a page shows. What was said twice is there once. */
export function keyFacts(facts: Fact[], most = KEY_FACTS): Fact[] {
  const chosen = new Map<string, Fact>();
  for (const fact of facts) {
    if (chosen.size === most) break;
    if (!chosen.has(fold(fact.text))) chosen.set(fold(fact.text), fact);
  }
  return [...chosen.values()];
}

/** A question states nothing, and a superseded decision gives way to one that stands. */
export function worthOf(fact: Fact, { decisionOf }: Content): number {
  const isPast = decisionOf.get(fact.id)?.supersededBy !== undefined;
  return fact.quality + (isPast ? 0 : IMPORTANCE[fact.importance]) - (fact.kind === "question" ? 1 : 0);
}

/** People take up a subject from each other, while a turn of phrase merely recurs. */
function prominenceOf(members: number[], facts: Fact[]): number {
  const last = new Map<string, Fact>();
  let prominence = 0;
  for (const fact of members.toSorted((a, b) => a - b).flatMap((member) => facts[member] ?? [])) {
    const before = last.get(fact.source.channel);
    const isTakenUp =
      before !== undefined &&
      before.source.message_id !== fact.source.message_id &&
      Date.parse(fact.timestamp) - Date.parse(before.timestamp) < CONVERSATION_MS;
    prominence += 0.1 + Number(isTakenUp) + IMPORTANCE[fact.importance];
    last.set(fact.source.channel, fact);
  }
  return prominence;
}

async function byMeaning(services: ChatServices, texts: string[], { version, signal }: Clustering) {
  const found: { space?: Space; warnings: string[] } = { warnings: [] };
  try {
    const embedder = texts.length > 0 && (await services.search.embedder());
    if (!embedder) return found;
    const { meaningSpace } = await import("./meaning.js");
    return { ...found, space: await meaningSpace(services.chat, embedder, { texts, version, signal }) };
  } catch (cause) {
    if (signal?.aborted) throw new AssayError("cancelled", "The wiki's refresh was cancelled.", { cause });
    return { ...found, warnings: [`The wiki's topics were found by words alone. ${faultOf(cause).message}`] };
  }
}

/** The most discussed first. With `earlier`, facts stay in their topics and topics keep their titles, while they still fit. */
export async function findTopics(services: ChatServices, content: Content, clustering: Clustering) {
  const { facts, channels, graph } = content;
  const texts = facts.map(({ text }) => text);
  const people = graph.entities.flatMap(({ kind, name }) => (kind === "Person" ? [name] : []));
  const wording = new Wording(texts, [...new Set([...channels.flatMap(({ authors }) => authors), ...people])]);
  const { space, warnings } = await byMeaning(services, texts, clustering);
  const by = space ? "meaning" : "words";

  const keys = facts.map(({ id, text }) => digest(id, text).slice(0, 12));
  const places = new Map(keys.map((key, place) => [key, place]));
  const earlier = (clustering.earlier?.by === by ? clustering.earlier.topics : []).map(({ title, members }) => ({
    title,
    members: members.flatMap((key) => places.get(key) ?? []),
  }));
  const found = await cluster(
    space ?? wording.space(),
    earlier.map(({ members }) => members),
  );

  const leading = <Item extends { members: number[] }>(items: Item[]) =>
    items
      .map((item) => ({ ...item, prominence: prominenceOf(item.members, facts) }))
      .sort((a, b) => b.prominence - a.prominence)
      .slice(0, MOST_TOPICS);
  const titled = leading(found.map((members) => ({ members }))).map(({ members }) => {
    const held = new Set(members);
    const before = earlier.find(
      (topic) => topic.members.filter((one) => held.has(one)).length > topic.members.length / 2,
    );
    const title = before && wording.bears(before.title, members) ? before.title : wording.titleOf(members);
    return { title: title || "Other", members };
  });
  // A reader could not tell two topics of one title apart.
  const namesakes = [...grouped(titled, ({ title }) => fold(title).split(" ").sort().join(" ")).values()];
  const distinct = leading(
    namesakes.map((same) => ({ title: same[0]?.title ?? "", members: same.flatMap(({ members }) => members) })),
  );

  const topics = distinct.map(({ title, members }): Topic => {
    const scored = members.flatMap((member, rank) => {
      const fact = facts[member];
      if (!fact) return [];
      const [typical, recent] = [1 - rank / members.length, member / facts.length];
      return [{ fact, score: worthOf(fact, content) + 0.2 * typical + 0.2 * recent }];
    });
    scored.sort((a, b) => b.score - a.score || newestFirst(a.fact, b.fact));
    return { title, facts: scored.map(({ fact }) => fact) };
  });
  const kept = distinct.map(({ title, members }) => ({ title, members: members.flatMap((one) => keys[one] ?? []) }));
  return { topics, clusters: { by, topics: kept } satisfies Clusters, warnings };
}
