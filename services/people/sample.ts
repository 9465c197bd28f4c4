import { heldSpace } from "./held-space.js";
import { PERSON } from "./person.js";

const SAMPLE_PEOPLE: { name: string; title: string; department: string; manager?: string }[] = [
  { name: "Raj Mehta", title: "Head of Operations", department: "Operations" },
  { name: "Sarah Lindqvist", title: "Engineering Manager", department: "Engineering", manager: "Raj Mehta" },
  { name: "Mike Okafor", title: "Logistics Planner", department: "Operations", manager: "Raj Mehta" },
  { name: "Priya Nair", title: "Data Analyst", department: "Operations", manager: "Raj Mehta" },
  { name: "Tomas Berg", title: "Process Engineer", department: "Engineering", manager: "Sarah Lindqvist" },
  { name: "Leila Haddad", title: "Software Engineer", department: "Engineering", manager: "Sarah Lindqvist" },
  { name: "Jun Watanabe", title: "Test Engineer", department: "Engineering", manager: "Sarah Lindqvist" },
];

/** Held in memory, so that no store ever has sample people beside real ones. */
export const sampleSpace = heldSpace(
  SAMPLE_PEOPLE.map(({ name, title, department }) => {
    return { id: name, kind: PERSON, name, properties: { title, department } };
  }),
  new Map(SAMPLE_PEOPLE.flatMap(({ name, manager }) => (manager ? [[name, manager] as const] : []))),
);
