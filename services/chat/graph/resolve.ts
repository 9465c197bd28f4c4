import type { ChatEntity, ChatGraph, Claims, Member, Mention, Relationship } from "../../../state/chat.js";
import { flagContradictions } from "./contradictions.js";
import { decisionLog } from "./decisions.js";
import { peopleOf, type Roster } from "./people.js";
import { thingsOf } from "./things.js";

const order = (a: string, b: string) => (a < b ? -1 : Number(a > b));
const inTime = (a: Claims, b: Claims) =>
  order(a.timestamp, b.timestamp) ||
  order(a.source.channel, b.source.channel) ||
  a.source.message_id.length - b.source.message_id.length ||
  order(a.source.message_id, b.source.message_id);

const isThing = ({ kind }: Mention) => kind === "Project" || kind === "Technology";

/** The graph that these claims make, whatever their order and whichever batches they came in. */
export function resolveGraph(
  unordered: Claims[],
  members: Member[],
  { authors = [], limited = false }: Partial<Omit<Roster, "members">> = {},
): ChatGraph {
  const claims = unordered.toSorted(inTime);
  const stated = claims.flatMap(({ relationships }) => relationships);
  const mentions = [...claims.flatMap((claim) => claim.mentions), ...stated.flatMap(({ from, to }) => [from, to])];
  const people = mentions.filter(({ kind }) => kind === "Person");
  const personOf = peopleOf(people, { members: members.toSorted((a, b) => order(a.id, b.id)), authors, limited });
  const things = thingsOf();
  const decisions = decisionLog(things.named);

  // "Bob uses Figma" reads like "Beacon uses Kafka", and only the list of people tells them apart.
  const personFor = (mention: Mention) => (mention.kind === "Technology" ? undefined : personOf(mention));
  for (const mention of mentions)
    if (isThing(mention) && !mention.properties?.unsure && !personFor(mention)) things.add(mention);
  for (const { from, to } of stated) {
    const borneOut = from.kind === "Person" ? to : to.kind === "Technology" ? from : undefined;
    if (borneOut && isThing(borneOut) && !personFor(borneOut)) things.add(borneOut);
  }

  const entities = new Set<ChatEntity>();
  const entityOf = (mention: Mention, claim: Claims) => {
    if (mention.kind === "Decision") return decisions.add(mention, claim);
    return isThing(mention) ? (things.find(mention.name) ?? personFor(mention)) : personOf(mention);
  };
  const said: Relationship[] = [];
  for (const claim of claims) {
    const { source, timestamp: valid_from } = claim;
    for (const mention of claim.mentions) {
      const entity = entityOf(mention, claim);
      if (entity) entities.add(entity);
    }
    for (const { type, context, confidence, ...ends } of claim.relationships) {
      const [from, to] = [entityOf(ends.from, claim), entityOf(ends.to, claim)];
      if (!from || !to || from === to) continue;
      entities.add(from).add(to);
      said.push({ from: from.id, type, to: to.id, context, confidence, valid_from, source });
    }
  }

  for (const name of [...new Set(authors)].sort()) {
    const person = personOf({ kind: "Person", name });
    if (person && !person.properties.ambiguous) entities.add(person);
  }
  const linked = new Set(decisions.relationships.map(({ to }) => to));
  for (const thing of things.all()) if (linked.has(thing.id)) entities.add(thing);
  const names = new Map([...entities].map(({ id, name }) => [id, name]));
  flagContradictions(said);
  for (const relationship of said) {
    const uses = relationship.type === "USES" || relationship.type === "DEPENDS_ON";
    if (uses && decisions.undoes(relationship, names.get(relationship.from) ?? "")) relationship.contradicted = true;
  }
  for (const { aliases } of entities) aliases.sort();
  const relationships = [...said, ...decisions.relationships].sort((a, b) => order(a.valid_from, b.valid_from));
  return { entities: [...entities], relationships };
}
