import { createHash } from "node:crypto";
import { type ChatEntity, type Claims, keyOf, type Mention, type Relationship } from "../../../state/chat.js";
import { type Choice, choiceOf, declinesOnly } from "./choice.js";
import { reviser } from "./revisions.js";
import { reaches, superseder } from "./supersede.js";
import { termsOf, within } from "./terms.js";

const CONFIDENCE = 0.8;

/** Keeps the decisions, which are given in time order, with what each is about and what it supersedes. */
export function decisionLog(thingsIn: (text: string) => ChatEntity[]) {
  const entities = new Map<string, ChatEntity>();
  const relationships: Relationship[] = [];
  const supersedes = superseder();
  const revises = reviser((id) => entities.get(id)?.properties.status === "current");
  const read = new Map<string, { choice: Choice; things: ChatEntity[] }>();
  /** For each technology, the latest decision to give it up for each subject. */
  const givenUp = new Map<string, Map<string, { choice: Choice; at: string }>>();

  function add(mention: Mention, { source, timestamp }: Claims): ChatEntity {
    const { name, properties } = mention;
    const id = `decision:${createHash("sha256")
      .update(keyOf(source) + name)
      .digest("hex")
      .slice(0, 16)}`;
    const known = entities.get(id);
    if (known) return known;
    const entity: ChatEntity = {
      id,
      kind: "Decision",
      name,
      aliases: [],
      properties: { status: "current", decided_at: timestamp, author: properties?.author ?? "", ...source },
    };
    entities.set(id, entity);
    const key = JSON.stringify([name, properties?.subject, properties?.chosen, properties?.replaced]);
    const { choice, things } = read.get(key) ?? { choice: choiceOf(mention), things: thingsIn(name) };
    read.set(key, { choice, things });
    const link = (type: string, to: string) =>
      relationships.push({ from: id, type, to, context: name, confidence: CONFIDENCE, valid_from: timestamp, source });
    for (const thing of things) {
      link("ABOUT", thing.id);
      if (thing.kind !== "Technology" || declinesOnly(choice) || !within(termsOf(thing.name), choice.replaced))
        continue;
      givenUp.set(
        thing.id,
        (givenUp.get(thing.id) ?? new Map()).set(choice.subject.join(" "), { choice, at: timestamp }),
      );
    }
    const [plainly, loosely] = [supersedes(id, choice, source.channel), revises(id, name, source.channel)];
    for (const earlier of plainly.length > 0 ? plainly : loosely) {
      link("SUPERSEDES", earlier);
      Object.assign(entities.get(earlier)?.properties ?? {}, { status: "superseded" });
    }
    return entity;
  }

  /** Whether a later decision gave up the technology that `user` is said to use. */
  const undoes = ({ to, valid_from }: Relationship, user: string): boolean =>
    [...(givenUp.get(to)?.values() ?? [])].some(({ choice, at }) => at > valid_from && reaches(choice, termsOf(user)));

  return { add, undoes, relationships };
}
