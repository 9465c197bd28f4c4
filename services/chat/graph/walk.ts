import { distance } from "fastest-levenshtein";
import type { ChatEntity, ChatGraph, Relationship } from "../../../state/chat.js";
import { fold } from "../../text/words.js";
import { technologiesIn } from "../extract/claim-technologies.js";
import { termsOf } from "./terms.js";

const MOST_DECISIONS = 20;
const SHORTEST_MISSPELT = 6;

interface Index {
  byId: Map<string, ChatEntity>;
  touching: Map<string, Relationship[]>;
  terms?: { entity: ChatEntity; terms: string[] }[];
}
const indexes = new WeakMap<ChatGraph, Index>();

function indexOf(graph: ChatGraph): Index {
  const known = indexes.get(graph);
  if (known) return known;
  const touching = new Map(graph.entities.map(({ id }): [string, Relationship[]] => [id, []]));
  for (const one of graph.relationships) for (const id of [one.from, one.to]) touching.get(id)?.push(one);
  const index = { byId: new Map(graph.entities.map((entity) => [entity.id, entity])), touching };
  indexes.set(graph, index);
  return index;
}

/** One slip, or two letters swapped, after the first letter. */
function misspells(written: string, name: string): boolean {
  if (name.length < SHORTEST_MISSPELT || written[0] !== name[0] || /\d/.test(name)) return false;
  const letters = (word: string) => [...word].sort().join("");
  const apart = distance(written, name);
  return apart === 1 || (apart === 2 && letters(written) === letters(name));
}

/** The longest name at each place wins, so "Alice Chen" does not find the other Alice. */
function namedIn(graph: ChatGraph, text: string): ChatEntity[] {
  const words = fold(text).split(" ");
  const technologies = technologiesIn(text).map(({ name }) => name);
  const capitals = new Set(text.match(/(?<=^|[^\p{L}])\p{Lu}\p{L}*|(?<=@)\p{L}+/gu)?.map(fold));
  const matches: { entity: ChatEntity; start: number; end: number; exact: boolean }[] = [];
  for (const entity of graph.entities) {
    if (entity.kind === "Decision") continue;
    const names = [entity.name, ...entity.aliases].map(fold).filter(Boolean);
    const parts = entity.kind === "Person" ? fold(entity.name).split(" ") : [];
    // A surname may be an ordinary word, so it needs its capital.
    for (const name of new Set([...names, ...parts.filter((part, place) => place === 0 || capitals.has(part))])) {
      const length = name.split(" ").length;
      for (let start = 0; start + length <= words.length; start++) {
        if (words[start]?.[0] !== name[0]) continue;
        const written = words.slice(start, start + length).join(" ");
        if (written === name || misspells(written, name))
          matches.push({ entity, start, end: start + length, exact: written === name });
      }
    }
  }
  const rank = ({ start, end, exact }: (typeof matches)[number]) => (end - start) * 2 + Number(exact);
  const best = words.map(() => 0);
  for (const match of matches)
    for (let place = match.start; place < match.end; place++) best[place] = Math.max(best[place] ?? 0, rank(match));
  const winners = matches.filter((match) => rank(match) === best[match.start]).sort((a, b) => rank(b) - rank(a));
  const respelled = graph.entities.filter(({ kind, name }) => kind === "Technology" && technologies.includes(name));
  return [...new Set([...winners.map(({ entity }) => entity), ...respelled])];
}

/** The people, projects and technologies that a text names, the surest first. Then the decisions that share most words with it. */
export function findEntities(graph: ChatGraph, text: string): ChatEntity[] {
  const index = indexOf(graph);
  index.terms ??= graph.entities
    .filter(({ kind }) => kind === "Decision")
    .map((entity) => ({ entity, terms: termsOf(entity.name) }))
    .reverse();
  const sought = new Set(termsOf(text));
  const decisions = index.terms
    .map(({ entity, terms }) => ({ entity, shared: terms.filter((term) => sought.has(term)).length }))
    .filter(({ shared }) => shared > 0)
    .sort((a, b) => b.shared - a.shared);
  return [...namedIn(graph, text), ...decisions.slice(0, MOST_DECISIONS).map(({ entity }) => entity)];
}

/** What lies within `hops` links of an entity, either way, the nearest first. A mere mention is never followed further. */
export function neighbours(graph: ChatGraph, id: string, hops = 1): ChatGraph {
  const { byId, touching } = indexOf(graph);
  const [reached, walked, relationships] = [new Set<string>(), new Set([id]), new Set<Relationship>()];
  let edge = [id];
  for (let hop = 0; hop < hops && edge.length > 0; hop++) {
    const next: string[] = [];
    for (const near of edge) {
      for (const relationship of touching.get(near) ?? []) {
        const mere = relationship.type === "MENTIONS";
        if (mere && hop > 0) continue;
        const far = relationship.from === near ? relationship.to : relationship.from;
        relationships.add(relationship);
        if (far !== id) reached.add(far);
        if (mere || walked.has(far)) continue;
        walked.add(far);
        next.push(far);
      }
    }
    edge = next;
  }
  return { entities: [...reached].flatMap((far) => byId.get(far) ?? []), relationships: [...relationships] };
}

export interface Turn {
  decision: ChatEntity;
  /** Who decided it, or only reported it, and in which message. */
  decided: Relationship[];
  supersededBy?: ChatEntity;
}

/** A decision with all that it superseded and all that superseded it, the oldest first. */
export function historyOf(graph: ChatGraph, decisionId: string): Turn[] {
  const { byId, touching } = indexOf(graph);
  const ids = new Set([decisionId]);
  const links = (id: string) => touching.get(id) ?? [];
  for (const id of ids) for (const { from, type, to } of links(id)) if (type === "SUPERSEDES") ids.add(from).add(to);
  return graph.entities
    .filter(({ id, kind }) => kind === "Decision" && ids.has(id))
    .map((decision) => {
      const incoming = links(decision.id).filter(({ to }) => to === decision.id);
      const supersededBy = byId.get(incoming.find(({ type }) => type === "SUPERSEDES")?.from ?? "");
      const decided = incoming.filter(({ type }) => type !== "SUPERSEDES");
      return { decision, decided, ...(supersededBy && { supersededBy }) };
    });
}
