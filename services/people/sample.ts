import { fold } from "../text/words.js";
import type { Directory } from "./directory.js";
import { PERSON, REPORTS_TO } from "./person.js";

export const SAMPLE_PEOPLE: { name: string; title: string; department: string; manager?: string }[] = [
  { name: "Raj Mehta", title: "Head of Operations", department: "Operations" },
  { name: "Sarah Lindqvist", title: "Engineering Manager", department: "Engineering", manager: "Raj Mehta" },
  { name: "Mike Okafor", title: "Logistics Planner", department: "Operations", manager: "Raj Mehta" },
  { name: "Priya Nair", title: "Data Analyst", department: "Operations", manager: "Raj Mehta" },
  { name: "Tomas Berg", title: "Process Engineer", department: "Engineering", manager: "Sarah Lindqvist" },
  { name: "Leila Haddad", title: "Software Engineer", department: "Engineering", manager: "Sarah Lindqvist" },
  { name: "Jun Watanabe", title: "Test Engineer", department: "Engineering", manager: "Sarah Lindqvist" },
];

const entities = SAMPLE_PEOPLE.map(({ name, title, department }) => {
  return { id: name, kind: PERSON, name, properties: { title, department } };
}).sort((a, b) => a.name.localeCompare(b.name));
const links = SAMPLE_PEOPLE.flatMap(({ name, manager }) =>
  manager ? { from: name, type: REPORTS_TO, to: manager } : [],
);

/** Held in memory, so that no store ever has sample people beside real ones. It has no cycle. */
export const sampleSpace: Directory["space"] = {
  find: async ({ ids, words = [] }) =>
    entities.filter(
      ({ id, name }) => (ids?.includes(id) ?? true) && words.every((word) => fold(name).split(" ").includes(word)),
    ),
  links: async () => links,
  async walk(start, { direction, depth: deepest = Infinity, limit = Infinity }) {
    const [near, far] = direction === "out" ? (["from", "to"] as const) : (["to", "from"] as const);
    const next = (via: string, depth: number) =>
      entities
        .filter(({ id }) => depth <= deepest && links.some((link) => link[near] === via && link[far] === id))
        .map((entity) => ({ entity, depth, via }));
    const reached = next(start, 1);
    for (const { entity, depth } of reached) reached.push(...next(entity.id, depth + 1));
    return { reached: reached.slice(0, limit), cycle: false, complete: reached.length <= limit };
  },
};
