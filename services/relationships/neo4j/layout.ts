import { isDeepStrictEqual } from "node:util";
import type { Node } from "neo4j-driver";
import { type Entity, type Properties, TEAM } from "../contract.js";
import { OWN, plain } from "./plain.js";

/** On every node that Assay has written. */
export const ENTITY = "AssayEntity";
/** The space and the id, as JSON. A node that another program made has none, and goes by its element id. */
export const KEY = `${OWN}key`;
/** The space and the kind, as JSON. */
export const GROUP = `${OWN}group`;
export const AT = `${OWN}at`;
/** Goes before the name of a property that would clash with these, or with the entity's name. */
const ESCAPED = `${OWN}property_`;

const ELEMENT_ID = /^\d+:[\da-f-]{36}:\d+$/;

const quoted = (name: string) => `\`${name.replace(/`|\\u0060/g, "``")}\``;

/**
 * How a space lies in the graph. The team has plain labels and types. Those of every other space have a prefix, so
 * that no pattern which names the team's can match them.
 */
export function layoutOf(space: string) {
  const isTeam = space === TEAM;
  const own = (text: string) => JSON.stringify([space, text]);
  const label = (kind: string) => quoted(isTeam ? kind : `Assay_${kind}`);
  return {
    space,
    isTeam,
    own,
    label,
    type: (type: string) => quoted(isTeam ? type : `ASSAY_${type}`),
    /** Binds `n` to each entity of a kind, given `$group`. More conditions may follow, after AND. */
    ofKind: (kind: string) =>
      isTeam ? `MATCH (n:${label(kind)}) WHERE true` : `MATCH (n:${ENTITY}) WHERE n.${GROUP} = $group`,
    /** The parameters of `WITH_IDS`. */
    ids: (ids: string[]) => ({ keys: ids.map(own), elements: isTeam ? ids.filter((id) => ELEMENT_ID.test(id)) : [] }),
  };
}
export type Layout = ReturnType<typeof layoutOf>;

/** Binds `n` to each entity that has one of the ids. */
export const WITH_IDS = `CALL {
  UNWIND $keys AS key MATCH (n:${ENTITY} {${KEY}: key}) RETURN n
  UNION
  UNWIND $elements AS element MATCH (n) WHERE elementId(n) = element AND n.${KEY} IS NULL AND NOT n:AssaySpace RETURN n
}`;

/** Cypher for a node's id, as `idFrom` reads it. */
export const idOf = (node: string): string => `coalesce(${node}.${KEY}, elementId(${node}))`;
export const idFrom = (text: string): string => (text.startsWith("[") ? JSON.parse(text)[1] : text);

export function entityOf({ properties, labels, elementId }: Node): Entity {
  const group = properties[GROUP];
  return {
    id: idFrom(properties[KEY] ?? elementId),
    kind: group ? JSON.parse(group)[1] : labels.includes("Person") ? "Person" : (labels[0] ?? ""),
    name: String(plain(properties.name) ?? ""),
    ...(AT in properties && { at: properties[AT] }),
    properties: propertiesOf(properties),
  };
}

function propertyOf(stored: unknown): Properties[string] {
  const value = plain(stored);
  if (typeof value === "string" || typeof value === "number" || typeof value === "boolean") return value;
  return Array.isArray(value) ? value.map(String) : JSON.stringify(value);
}

const clashes = (key: string) => key === "name" || key.startsWith(OWN);

export const propertiesOf = (stored: Record<string, unknown>): Properties =>
  Object.fromEntries(
    Object.entries(stored).flatMap(([key, value]) => {
      if (key.startsWith(ESCAPED)) return [[key.slice(ESCAPED.length), propertyOf(value)]];
      return clashes(key) ? [] : [[key, propertyOf(value)]];
    }),
  );

/** A value that reads the same as `before` stays as it was, so a date that another program stored is still a date. */
export const storedProperties = (properties: Properties, before: Record<string, unknown> = {}) =>
  Object.fromEntries(
    Object.entries(properties).map(([key, value]) => {
      if (clashes(key)) return [ESCAPED + key, value];
      if (Object.hasOwn(before, key) && isDeepStrictEqual(propertyOf(before[key]), value)) return [key, before[key]];
      return [key, typeof value === "number" && Number.isSafeInteger(value) ? BigInt(value) : value];
    }),
  );
