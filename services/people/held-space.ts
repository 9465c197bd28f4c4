import type { Entity } from "../relationships/contract.js";
import { walkFrom } from "../relationships/walk.js";
import { fold } from "../text/words.js";
import type { Directory } from "./directory.js";
import { REPORTS_TO } from "./person.js";

/** People who are in no store. `managers` has the id of each one's manager by their own. */
export function heldSpace(people: Entity[], managers: Map<string, string>): Directory["space"] {
  const sorted = people.toSorted((a, b) => a.name.localeCompare(b.name));
  const byId = new Map(sorted.map((person) => [person.id, person]));
  const reports = new Map<string | undefined, Entity[]>();
  for (const person of sorted) {
    const manager = managers.get(person.id);
    if (!reports.get(manager)?.push(person)) reports.set(manager, [person]);
  }
  const above = (id: string) => [byId.get(managers.get(id) ?? "") ?? []].flat();
  return {
    find: async ({ ids, words = [], limit }) =>
      sorted
        .filter(
          ({ id, name }) => (ids?.includes(id) ?? true) && words.every((it) => fold(name).split(" ").includes(it)),
        )
        .slice(0, limit),
    links: async () => [...managers].map(([from, to]) => ({ from, type: REPORTS_TO, to })),
    walk(start, walk) {
      const next = (id: string) => (walk.direction === "out" ? above(id) : (reports.get(id) ?? []));
      return walkFrom(start, walk, async (ids) => ids.flatMap((via) => next(via).map((entity) => ({ entity, via }))));
    },
  };
}
