import { createHash } from "node:crypto";
import { type ChatGraph, EntityKind } from "../../../state/chat.js";
import type { Entity, Link, Space } from "../../relationships/contract.js";
import type { ChatServices } from "../contract.js";
import { readGraph } from "./read.js";

/** The relationship store's space for chat. */
export const CHAT = "chat";
const MOST_ROUNDS = 3;

/** The store holds one link of a type between two entities, so the latest message speaks for it. */
function linksOf({ relationships }: ChatGraph): Link[] {
  const latest = new Map(relationships.map((one) => [`${one.from}\n${one.type}\n${one.to}`, one]));
  return [...latest.values()].map(({ from, type, to, source, contradicted = false, ...rest }) => ({
    from,
    type,
    to,
    properties: { ...rest, ...source, contradicted },
  }));
}

/** Each has a digest of itself and its links, by which an unchanged one is left alone. */
function entitiesOf(graph: ChatGraph, links: Link[]): Entity[] {
  const contents = new Map(graph.entities.map((entity) => [entity.id, [JSON.stringify(entity)]]));
  for (const link of links) {
    const text = JSON.stringify(link);
    contents.get(link.from)?.push(text);
    contents.get(link.to)?.push(text);
  }
  return graph.entities.map(({ id, kind, name, aliases, properties }) => {
    const digest = createHash("sha256")
      .update(contents.get(id)?.join("") ?? "")
      .digest("base64url")
      .slice(0, 22);
    const at = properties.decided_at && { at: Date.parse(properties.decided_at) };
    return { id, kind, name, ...at, properties: { ...properties, aliases, digest } };
  });
}

async function write(space: Space, graph: ChatGraph): Promise<void> {
  const links = linksOf(graph);
  const wanted = entitiesOf(graph, links);
  const stored = (await Promise.all(EntityKind.options.map((kind) => space.find({ kind })))).flat();
  const digests = new Map(stored.map(({ id, properties }) => [id, properties.digest]));
  const kept = new Set(
    wanted.filter(({ id, properties }) => digests.get(id) === properties.digest).map(({ id }) => id),
  );
  const ids = [...digests.keys()].filter((id) => !kept.has(id));
  const entities = wanted.filter(({ id }) => !kept.has(id));
  if (ids.length === 0 && entities.length === 0) return;
  await space.write({
    remove: { ids },
    entities,
    links: links.filter(({ from, to }) => !kept.has(from) || !kept.has(to)),
  });
}

/** Makes the store's chat space equal the graph, in one transaction. It goes again if the chat changed meanwhile. */
export async function syncGraph(services: Pick<ChatServices, "chat" | "relationships">): Promise<void> {
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const version = await services.chat.version();
    await write(services.relationships.space(CHAT), await readGraph(services, undefined));
    if (version === (await services.chat.version())) return;
  }
}
