import type { Entity } from "../../relationships/contract.js";
import { fold } from "../../text/words.js";
import { detail, EMPLOYEE_ID } from "../person.js";

export const KEYS = [EMPLOYEE_ID, "email"] as const;

/** A spreadsheet writes the id 7 as `7.0` in a column that has a blank. */
export const keyOf = (person: Entity, key: string): string | undefined => plainKey(detail(person, key));
const plainKey = (text?: string) => text?.toLowerCase().replace(/^(\d+)\.0+$/, "$1");

/** The same for "Lee, Ann" and "Ann Lee". */
const nameKey = (name: string) => fold(name.replace(/^([^,]+),([^,]+)$/, "$2 $1"));

/** People by their id, email address and name. */
export class Roster {
  private readonly index = new Map<string, Entity[]>();

  constructor(people: Iterable<Entity> = []) {
    for (const person of people) this.add(person);
  }

  add(person: Entity): void {
    const name = nameKey(person.name);
    const keys = KEYS.flatMap((key) => (keyOf(person, key) ? `${key} ${keyOf(person, key)}` : []));
    for (const key of [...keys, `name ${name}`, `first ${name.split(" ")[0]}`]) {
      const others = this.index.get(key);
      if (others) others.push(person);
      else this.index.set(key, [person]);
    }
  }

  by(key: (typeof KEYS)[number] | "name" | "first", text?: string): Entity[] {
    if (!text) return [];
    return this.index.get(`${key} ${key === "name" || key === "first" ? nameKey(text) : plainKey(text)}`) ?? [];
  }

  /** Those whom a manager's cell names in full. */
  named(text: string): Entity[] {
    return [...KEYS, "name" as const].map((key) => this.by(key, text)).find(({ length }) => length > 0) ?? [];
  }
}

/** Whether an id or an address shows that two people of one name are not the same. */
export function differ(one: Entity, other: Entity): boolean {
  const key = KEYS.find((key) => keyOf(one, key) && keyOf(other, key));
  return key !== undefined && keyOf(one, key) !== keyOf(other, key);
}
