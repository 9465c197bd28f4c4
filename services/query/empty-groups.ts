import { type BoundQuery, type Condition, fieldsOf, flatten, testedFields } from "./bound.js";
import type { Route } from "./paths.js";
import { isRole } from "./roles.js";
import { sameRoute, startsWith } from "./routes.js";

/**
 * Where the groups are the rows of a parent table, one with no children has the fewest, and lowers their average number.
 * Gives the route to those parents and the conditions on them, or nothing if groups come from the query's rows alone.
 */
export function emptyGroupsOf(query: BoundQuery): { route: Route; conditions: Condition[] } | undefined {
  const { overGroups, order, measures, having, limitPer } = query;
  const measure = measures[0]?.measure;
  if (measures.length !== 1 || having.length + limitPer.length > 0 || measure?.kind !== "aggregate") return undefined;
  const counts = measure.fn === "count";
  // A total of empty cells is unknown, and must not pass for zero.
  const adds = measure.fn === "sum" && measure.values.flatMap(fieldsOf).every(({ column }) => column.missing === 0);
  const matters = overGroups
    ? counts && /mean|median|min/.test(overGroups.fn) && query.limit === undefined
    : (counts || adds) && order[0]?.output.measure && order[0].direction === "asc";
  if (!matters || measure.route.length + measure.conditions.length > 0) return undefined;

  const fields = query.values.flatMap(({ value }) => fieldsOf(value));
  const route = fields[0]?.route ?? [];
  const key = route.at(-1)?.to.key ?? [];
  const byParent =
    key.length > 0 &&
    route.every((hop) => !hop.many && !isRole(hop)) &&
    fields.every((field) => sameRoute(field.route, route)) &&
    key.every((name) => fields.some(({ column }) => column.name === name));
  if (!byParent) return undefined;

  const isOnParent = (condition: Condition) =>
    flatten([condition]).every(
      (each) => each.kind !== "related" && testedFields(each).every((field) => startsWith(field.route, route)),
    );
  const conditions = query.conditions.filter(isOnParent);
  // Any other test of the children may be what says which parents are meant.
  const known = query.conditions.every((each) => conditions.includes(each) || each.kind === "period");
  return known ? { route, conditions } : undefined;
}
