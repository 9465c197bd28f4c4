import type { Data } from "../../state/source.js";
import { type Criteria, type Entity, type RelationshipStore, type Space, TEAM } from "../relationships/contract.js";
import { peopleInTables } from "./own-table.js";
import { PERSON, REPORTS_TO } from "./person.js";
import { sampleSpace } from "./sample.js";

/** The people that questions are about. */
export interface Directory {
  space: Pick<Space, "find" | "links" | "walk">;
  source: string;
  sample: boolean;
  /** Set when they are the rows of one of the user's tables. */
  table?: string;
}

const MOST_LOOKUPS = 200;
const lookups = new WeakMap<RelationshipStore, { version: string; found: Map<string, Entity[]> }>();

/** One question looks a name up several times, which is slow among many people. Results last until the next write. */
async function importedSpace(store: RelationshipStore): Promise<Directory["space"] | undefined> {
  const space = store.space(TEAM);
  const version = await space.version();
  const last = lookups.get(store);
  const found = last?.version === version && last.found.size < MOST_LOOKUPS ? last.found : new Map<string, Entity[]>();
  lookups.set(store, { version, found });
  async function find(criteria: Criteria): Promise<Entity[]> {
    const key = JSON.stringify(criteria);
    const people = found.get(key) ?? (await space.find(criteria));
    if (criteria.words || criteria.limit) found.set(key, people);
    return people;
  }
  if ((await find({ kind: PERSON, limit: 1 })).length === 0) return undefined;
  return { find, links: (type) => space.links(type), walk: (start, walk) => space.walk(start, walk) };
}

export const hasPeople = async (store: RelationshipStore): Promise<boolean> => Boolean(await importedSpace(store));

/** The imported people, or else those in the user's tables, or the sample's while the tables are the sample too. */
export async function openDirectory(store: RelationshipStore, data: Data): Promise<Directory | undefined> {
  const space = await importedSpace(store);
  if (space) return { space, source: store.name, sample: false };
  const { sample } = await data.catalogue();
  return sample ? { space: sampleSpace, source: "the bundled sample", sample } : peopleInTables(data);
}

/** Everyone, and the id of each one's manager by their own. */
export async function everyone(space: Directory["space"]) {
  const [people, links] = await Promise.all([space.find({ kind: PERSON }), space.links(REPORTS_TO)]);
  return { people, managers: new Map(links.map(({ from, to }) => [from, to])) };
}

/** The managers above a person, the nearest first. `loop` is the one whom the last reports to, in a cycle. */
export async function chainAbove({ space }: Directory, person: Entity): Promise<{ chain: Entity[]; loop?: Entity }> {
  const up = { type: REPORTS_TO, direction: "out" } as const;
  const chain = (await space.walk(person.id, up)).reached.map(({ entity }) => entity);
  const last = chain.at(-1);
  return { chain, loop: last && (await space.walk(last.id, { ...up, depth: 1 })).reached[0]?.entity };
}

/** Those with no manager. `heads` are the ones who have reports, or all of them if nobody has. */
export async function topOf({ space }: Directory): Promise<{ heads: Entity[]; alone: number }> {
  const { people, managers } = await everyone(space);
  const leading = new Set(managers.values());
  const free = people.filter(({ id }) => !managers.has(id));
  const heads = leading.size > 0 ? free.filter(({ id }) => leading.has(id)) : free;
  return { heads, alone: free.length - heads.length };
}
