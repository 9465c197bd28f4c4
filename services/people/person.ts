import type { Entity } from "../relationships/contract.js";

export const PERSON = "Person";
export const REPORTS_TO = "REPORTS_TO";
/** The people's table in the catalogue. */
export const STAFF = "staff";

/** The property that holds the id from the user's file. An entity's own id never changes, and this one may. */
export const EMPLOYEE_ID = "employee_id";

export const HOW_TO_IMPORT =
  'Import your people with "assay import people.csv", from a file with the columns name and manager.';

export function detail({ properties }: Entity, key: string): string | undefined {
  const value = Object.hasOwn(properties, key) ? properties[key] : undefined;
  return value === undefined ? undefined : String(value);
}

/** The properties that any of them has, besides the title. */
export function detailsOf(people: Iterable<Entity>): string[] {
  const keys = new Set<string>();
  for (const { properties } of people) for (const key in properties) keys.add(key);
  keys.delete("title");
  return [...keys].sort();
}
