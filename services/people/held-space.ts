import type { Entity, Reached } from "../relationships/contract.js";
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
    async walk(start, { direction, depth: deepest = Infinity, limit = Infinity }) {
      const reached: Reached[] = [];
      const seen = new Set([start]);
      let cycle = false;
      const visit = (via: string, depth: number) => {
        if (depth > deepest) return;
        for (const entity of direction === "out" ? above(via) : (reports.get(via) ?? [])) {
          if (seen.has(entity.id)) cycle = true;
          else reached.push({ entity, depth, via });
          seen.add(entity.id);
        }
      };
      visit(start, 1);
      for (const { entity, depth } of reached) visit(entity.id, depth + 1);
      return { reached: reached.slice(0, limit), cycle, complete: reached.length <= limit };
    },
  };
}
