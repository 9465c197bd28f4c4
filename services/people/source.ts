import type { Source } from "../../state/source.js";
import { type RelationshipStore, TEAM } from "../relationships/contract.js";
import { everyone } from "./directory.js";
import { detail, detailsOf, STAFF } from "./person.js";

const UNREACHED = "unreached";

/** The imported people as a table. Being the user's own data, it also ends the use of every sample table. */
export function peopleSource(store: RelationshipStore): Source {
  let version = UNREACHED;
  let rows: (string | null)[][] = [];
  return {
    name: "the imported people",
    async version() {
      try {
        version = await store.space(TEAM).version();
      } catch (error) {
        // The store also holds memories, whose loss must cost no answer. Only people who were there can be missed.
        if (rows.length > 0) throw error;
        version = UNREACHED;
      }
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
