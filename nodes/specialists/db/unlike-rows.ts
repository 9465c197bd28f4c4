import { bindField } from "../../../services/query/bind/value.js";
import {
  aggregatesOf,
  type BoundQuery,
  type FieldValue,
  fieldsOf,
  flatten,
  hasShare,
  partsOf,
  testedFields,
  type Value,
  type ValueOutput,
} from "../../../services/query/bound.js";
import { describeField, describeValue } from "../../../services/query/words/values.js";
import { firstFew, listOf } from "../../../services/text/words.js";
import type { Catalogue } from "../../../state/catalogue.js";
import { AssayError } from "../../../state/errors.js";
import type { Filter, Query } from "../../../state/query.js";
import type { ToolContext } from "../../../state/specialist.js";
import { type Asked, kindsOf, MOST_NAMED } from "./kinds.js";

const named = (kinds: string[]) => listOf(firstFew(kinds, MOST_NAMED));

const isAmong = (outputs: ValueOutput[], { field }: FieldValue) =>
  outputs.some(({ value }) => value.kind === "field" && value.field.column === field.column);

/** Each field of `values` that has a unit row by row, with the field that gives it. */
function unitsOf(values: Value[], catalogue: Catalogue) {
  return values.flatMap(fieldsOf).flatMap((field) => {
    const { unitFrom } = field.column;
    return unitFrom ? { field, marker: bindField({ catalogue, ...field }, unitFrom) } : [];
  });
}

async function checkUnits(asked: Asked, context: ToolContext): Promise<string[]> {
  const { bound: query, catalogue } = asked;
  const { limit, limitPer, overGroups, having, values, order } = query;
  const figures = query.measures.map(({ measure }) => ({
    uses: aggregatesOf(measure).filter(({ fn }) => fn !== "count" && fn !== "distinct"),
    // Even in groups of one unit each, these set one group's figure against another's.
    compares:
      hasShare(measure) ||
      (overGroups && overGroups.fn !== "count") ||
      having.some(({ value }) => typeof value !== "number"),
  }));
  const sorts = order.flatMap(({ output: { value } }) =>
    value && !query.aggregated ? { uses: [{ values: [value], conditions: [] }], compares: limitPer.length === 0 } : [],
  );
  const notes: string[] = [];
  for (const { uses, compares } of [...figures, ...sorts]) {
    const found = new Map<string, Set<string>>();
    for (const use of uses) {
      for (const { field, marker } of unitsOf(use.values, catalogue)) {
        if (!compares && isAmong(limit === undefined ? values : limitPer, marker)) continue;
        const [subject, unit] = [describeField(field), marker.field.column.label];
        const kinds = new Set([...(found.get(unit) ?? []), ...(await kindsOf(asked, marker, use, context))]);
        found.set(unit, kinds);
        const [first, second] = kinds;
        if (second !== undefined) {
          const cause = `The ${subject} is in ${named([...kinds])}, which I cannot add up or compare.`;
          throw new AssayError("unclear", `${cause} Ask for it by ${unit}, or add "where ${unit} is ${first}".`);
        }
        if (first !== undefined) notes.push(`The ${subject} of these rows is in ${first}.`);
      }
    }
  }
  const tested = flatten(query.conditions).flatMap((each) =>
    "value" in each && "op" in each && /[<>]|between/.test(each.op) ? each.value : [],
  );
  for (const { field, marker } of unitsOf(tested, catalogue)) {
    const kinds = await kindsOf(asked, marker, { conditions: [] }, context);
    if (kinds.length > 1)
      notes.push(`The ${describeField(field)} is tested as written, though it is in ${named(kinds)}.`);
  }
  return notes;
}

/** Parts may be set against each other, and are added up once the query names them. */
async function checkParts(asked: Asked, context: ToolContext): Promise<void> {
  const { bound: query, catalogue } = asked;
  const aggregates = query.measures.flatMap(({ measure }) => aggregatesOf(measure));
  for (const { table, route, conditions, source } of aggregates.filter(({ fn }) => fn !== "distinct")) {
    const column = table.columns.find(({ separates }) => separates);
    if (!column) continue;
    const marker = bindField({ catalogue, table, route }, column.name);
    const chosen = flatten([...query.conditions, ...conditions]).flatMap(testedFields);
    if (isAmong(query.values, marker) || chosen.some((field) => field.column === column)) continue;
    const kinds = await kindsOf(asked, marker, { conditions, source }, context);
    if (kinds.length < 2) continue;
    const cause = `The table ${table.name} holds ${named(kinds)}, which may be different things.`;
    throw new AssayError(
      "unclear",
      `${cause} Ask by ${describeValue(marker)}, or name those that you mean, such as ${kinds[0]}.`,
    );
  }
}

/** The query and those within it. One that a `where` holds is known only as bound. */
function withInner(query: Query, bound: BoundQuery, catalogue: Catalogue): Asked[] {
  const within = (filter: Filter): Query[] => ("query" in filter && filter.query ? [filter.query] : []);
  const written = (query.filters ?? []).flatMap(within);
  const outermost = bound.conditions.filter((condition) => condition.kind === "query");
  const inner = partsOf(bound).conditions.flatMap((condition) =>
    condition.kind === "query"
      ? { query: written[outermost.indexOf(condition)], bound: condition.query, catalogue }
      : [],
  );
  return [{ query, bound, catalogue }, ...inner];
}

/**
 * Throws `unclear` when a figure or a ranking would mix units that differ from row to row, or rows of different kinds.
 * Gives sentences on the units that are in play.
 */
export async function checkAlike(
  query: Query,
  bound: BoundQuery,
  catalogue: Catalogue,
  context: ToolContext,
): Promise<string[]> {
  const notes: string[] = [];
  for (const each of withInner(query, bound, catalogue)) {
    await checkParts(each, context);
    notes.push(...(await checkUnits(each, context)));
  }
  return notes;
}
