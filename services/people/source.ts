import { setTimeout as delay } from "node:timers/promises";
import type { Source } from "../../state/source.js";
import { type RelationshipStore, TEAM } from "../relationships/contract.js";
import { everyone } from "./directory.js";
import { detail, detailsOf, STAFF } from "./person.js";

const UNREACHED = "unreached";
const LONGEST_WAIT_MS = 5000;

/** The imported people as a table. Being the user's own data, it also ends the use of every sample table. */
export function peopleSource(store: RelationshipStore, timeoutMs: number): Source {
  let version = UNREACHED;
  let rows: (string | null)[][] = [];
  let attempt: Promise<string> | undefined;

  /** Questions share one attempt and its deadline, so a store that hangs holds up only the first. */
  function versionIfReached(): Promise<string> {
    if (attempt) return attempt;
    const reply = store
      .space(TEAM)
      .version()
      .catch(() => UNREACHED)
      .finally(() => {
        attempt = undefined;
      });
    attempt = Promise.race([reply, delay(Math.min(LONGEST_WAIT_MS, timeoutMs / 2), UNREACHED, { ref: false })]);
    return attempt;
  }

  return {
    name: `The list of people in ${store.name}`,
    async version() {
      // The store also holds memories, whose loss must cost no answer. Only people who were there can be missed.
      version = await (rows.length > 0 ? store.space(TEAM).version() : versionIfReached());
      return version;
    },
    async describe() {
      if (version === UNREACHED) return [];
      const { people, managers } = await everyone(store.space(TEAM));
      const names = new Map(people.map(({ id, name }) => [id, name]));
      const details = ["title", ...detailsOf(people)];
      rows = people.map((person) => [
        person.name,
        names.get(managers.get(person.id) ?? "") ?? null,
        ...details.map((key) => detail(person, key) ?? null),
      ]);
      // A department called Sales must not change what "sales" means in a question on other tables.
      const columns = ["name", "manager", ...details].map(
        (name) => ({ name, type: "text", onlyWith: "table" }) as const,
      );
      return rows.length > 0 ? [{ name: STAFF, label: "staff member", labelColumns: ["name"], columns }] : [];
    },
    scan: async () => ({ rows }),
  };
}
