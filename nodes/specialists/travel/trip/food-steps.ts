import { z } from "zod";
import { findFoodTables, selectionOf } from "../../../../services/food/tables.js";
import { type AddStep, dataOf } from "../../../../services/plan-steps.js";
import type { Catalogue } from "../../../../state/catalogue.js";
import type { Fault } from "../../../../state/errors.js";
import type { Team } from "./read-team.js";

/** Only the people with one of the diets, or with an allergy, which may have to be to `allergen`. */
export const Wanted = z.object({ diets: z.array(z.string()), allergy: z.boolean(), allergen: z.string().optional() });
export type Wanted = z.infer<typeof Wanted>;

const NO_TABLE =
  "No table holds food preferences. Add one with a name column, and columns such as diet, allergies, likes or dislikes.";

/** The team, then its rows of each food table. With no such table, `lack` says why there is no `diners` step. */
export function addFoodSteps(add: AddStep, team: Team, catalogue: Catalogue, wanted?: Wanted) {
  const params = { person: team.person, depth: team.whole ? undefined : 1, include_self: team.withHead || undefined };
  const members = add("team_members", params, { name: "team", asksBack: true });
  const people = dataOf(members, "name");
  const tables = findFoodTables(catalogue).map((layout) => {
    const { table, names } = layout;
    const spellings = add("query", { table, select: names });
    const matched = add("match_names", { people, spellings: dataOf(spellings) });
    const byName = names.map((column, at) => ({
      column,
      op: "in",
      value: dataOf(matched, at === 0 ? "first" : "last"),
    }));
    // Either half of a name may be empty, and an empty cell meets no condition.
    const filters = byName.length > 1 ? [{ any: byName }] : byName;
    const rows = add("query", { table, select: selectionOf(layout), filters });
    return { layout, matches: dataOf(matched), rows: dataOf(rows) };
  });
  const [problem] = catalogue.problems;
  const unread: Fault | undefined = problem && {
    code: problem.code,
    message: `Food preferences may be in ${problem.source}, which could not be read. ${problem.message}`,
  };
  const diners =
    tables.length > 0 ? add("food_preferences", { people, tables, wanted }, { name: "diners" }) : undefined;
  const none: Fault = { code: "declined", message: NO_TABLE };
  return { members, diners, lack: unread ?? (diners === undefined ? none : undefined) };
}
