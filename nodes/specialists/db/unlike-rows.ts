import { bindField } from "../../../services/query/bind/value.js";
import {
  aggregatesOf,
  type BoundQuery,
  type Condition,
  type FieldValue,
  fieldsOf,
  flatten,
  hasShare,
  partsOf,
  tablesOf,
  testedFields,
  type Value,
  type ValueOutput,
} from "../../../services/query/bound.js";
import { toSql } from "../../../services/query/sql/select.js";
import { describeField, describeValue } from "../../../services/query/words/values.js";
import { listOf } from "../../../services/text/words.js";
import type { Catalogue } from "../../../state/catalogue.js";
import { AssayError } from "../../../state/errors.js";
import type { ToolContext } from "../../../state/specialist.js";

const MOST_NAMED = 5;

const named = (kinds: string[]) =>
  listOf(kinds.length > MOST_NAMED ? [...kinds.slice(0, MOST_NAMED), "others"] : kinds);

const isAmong = (outputs: ValueOutput[], { field }: FieldValue) =>
  outputs.some(({ value }) => value.kind === "field" && value.field.column === field.column);

/** The values of `marker` among the rows that the query and `further` keep. */
async function kindsOf(query: BoundQuery, marker: FieldValue, further: Condition[], { data, signal }: ToolContext) {
  const column = { name: "kind" };
  const values = [{ value: marker, column }];
  const probe: BoundQuery = {
    table: query.table,
    conditions: [...query.conditions, ...further],
    aggregated: true,
    values,
    measures: [],
    having: [],
    order: [],
    limit: MOST_NAMED + 1,
    limitPer: [],
    filled: values,
    columns: [column],
  };
  const tables = tablesOf(probe).map(({ name }) => name);
  return (await data.select(toSql(probe), tables, { signal })).rows.map(([kind]) => String(kind));
}

/** Each field of `values` that has a unit row by row, with the field that gives it. */
function unitsOf(values: Value[], catalogue: Catalogue) {
  return values.flatMap(fieldsOf).flatMap((field) => {
    const { unitFrom } = field.column;
    return unitFrom ? { field, marker: bindField({ catalogue, ...field }, unitFrom) } : [];
  });
}

async function checkUnits(query: BoundQuery, catalogue: Catalogue, context: ToolContext): Promise<string[]> {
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
        const kinds = new Set([...(found.get(unit) ?? []), ...(await kindsOf(query, marker, use.conditions, context))]);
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
    const kinds = await kindsOf(query, marker, [], context);
    if (kinds.length > 1)
      notes.push(`The ${describeField(field)} is tested as written, though it is in ${named(kinds)}.`);
  }
  return notes;
}

/** Parts may be set against each other, and are added up once the query names them. */
async function checkParts(query: BoundQuery, catalogue: Catalogue, context: ToolContext): Promise<void> {
  const aggregates = query.measures.flatMap(({ measure }) => aggregatesOf(measure));
  for (const { table, route, conditions } of aggregates.filter(({ fn }) => fn !== "distinct")) {
    const column = table.columns.find(({ separates }) => separates);
    if (!column) continue;
    const marker = bindField({ catalogue, table, route }, column.name);
    const chosen = flatten([...query.conditions, ...conditions]).flatMap(testedFields);
    if (isAmong(query.values, marker) || chosen.some((field) => field.column === column)) continue;
    const kinds = await kindsOf(query, marker, conditions, context);
    if (kinds.length < 2) continue;
    const cause = `The table ${table.name} holds ${named(kinds)}, which may be different things.`;
    throw new AssayError(
      "unclear",
      `${cause} Ask by ${describeValue(marker)}, or name those that you mean, such as ${kinds[0]}.`,
    );
  }
}

/**
 * Throws `unclear` when a figure or a ranking would mix units that differ from row to row, or rows of different kinds.
 * Gives sentences on the units that are in play.
 */
export async function checkAlike(query: BoundQuery, catalogue: Catalogue, context: ToolContext): Promise<string[]> {
  const inner = partsOf(query).conditions.flatMap((condition) => (condition.kind === "query" ? condition.query : []));
  const notes: string[] = [];
  for (const each of [query, ...inner]) {
    await checkParts(each, catalogue, context);
    notes.push(...(await checkUnits(each, catalogue, context)));
  }
  return notes;
}
