import { AssayError } from "../../state/errors.js";
import type { Data } from "../../state/source.js";
import { listOf } from "../text/words.js";
import { type BoundQuery, partsOf } from "./bound.js";
import type { ResolvedField } from "./paths.js";
import { describeField } from "./words/values.js";

const FEW_VALUES = 8;

/**
 * Throws `unclear` when a filter names a text value that its column lacks, which would otherwise pass for a zero.
 * With `fromData`, lists and keys may come from earlier results, where a value without a match is no mistake.
 */
export async function checkValues(query: BoundQuery, data: Data, { fromData = false } = {}): Promise<void> {
  for (const condition of partsOf(query).conditions) {
    if (condition.kind !== "literal" || !["=", "!=", "in", "not_in"].includes(condition.op)) continue;
    const { value, literals, op } = condition;
    if (value.kind !== "field" || value.type !== "text" || value.part) continue;
    if (fromData && (op !== "=" || value.field.column.role === "key")) continue;
    let lacking = literals.map(String);
    for (const place of placesOf(value.field)) {
      const listed =
        place.values ?? (lacking.length > 0 ? (await data.findValues(lacking, place)).map((match) => match.value) : []);
      const held = new Set(listed.map((stored) => stored.toLowerCase()));
      lacking = lacking.filter((text) => !held.has(text.toLowerCase()));
    }
    if (lacking[0] !== undefined) throw await unknownValue(lacking[0], value.field, data);
  }
}

/** A key that no row refers to yet is still a value of the data. */
function placesOf({ table, column }: ResolvedField): { table: string; column: string; values?: string[] }[] {
  const referred = table.links.flatMap((link) => {
    const target = link.targets[link.columns.indexOf(column.name)];
    return target ? [{ table: link.table, column: target }] : [];
  });
  return [{ table: table.name, column: column.name, values: column.values }, ...referred];
}

async function unknownValue(text: string, field: ResolvedField, data: Data): Promise<AssayError> {
  const quoted = (values: string[], type?: "disjunction") =>
    listOf(
      values.map((value) => `"${value.slice(0, 80)}"`),
      type,
    );
  const start = `No ${describeField(field)} is "${text.slice(0, 80)}".`;
  const near = await data.nearestValues(text, { table: field.table.name, column: field.column.name });
  if (near.length > 0) {
    return new AssayError(
      "unclear",
      `${start} Did you mean ${quoted(
        near.slice(0, 5).map(({ value }) => value),
        "disjunction",
      )}?`,
    );
  }
  const [elsewhere] = await data.findValues([text]);
  if (elsewhere)
    return new AssayError("unclear", `${start} That is a value of ${elsewhere.column} in ${elsewhere.table}.`);
  const { values = [] } = field.column;
  const lead = values.length > FEW_VALUES ? "Its values include" : "Its values are";
  return new AssayError(
    "unclear",
    `${start} ${values.length > 0 ? `${lead} ${quoted(values.slice(0, FEW_VALUES))}.` : "Check the spelling."}`,
  );
}
