import { type BoundQuery, type Condition, partsOf } from "../../../../services/query/bound.js";
import type { ResolvedField } from "../../../../services/query/paths.js";
import { describeField } from "../../../../services/query/words/values.js";
import { differenceBetween, spellingKey } from "../../../../services/text/spellings.js";
import { capitalize } from "../../../../services/text/words.js";

/** Names spellings of one value that the query keeps apart: in the fields that it groups or counts, or by a filter. */
export const spellingCaveats = (query: BoundQuery, grouped: ResolvedField[]): string[] => [
  ...grouped.flatMap(amongGroups),
  ...partsOf(query).conditions.flatMap(missedBy),
];

function keptApart(field: ResolvedField, one: string, other: string): string {
  const difference = differenceBetween(one, other);
  return capitalize(
    `${describeField(field)} values that differ only in ${difference}, such as "${one}" and "${other}", are kept apart.`,
  );
}

function amongGroups(field: ResolvedField): string[] {
  const seen = new Map<string, string>();
  for (const value of field.column.values ?? []) {
    const key = spellingKey(value);
    const other = seen.get(key);
    if (other) return [keptApart(field, other, value)];
    seen.set(key, value);
  }
  return [];
}

/** A filter ignores case, and no other difference. */
function missedBy(condition: Condition): string[] {
  if (condition.kind !== "literal" || condition.value.kind !== "field") return [];
  if (!["=", "!=", "in", "not_in"].includes(condition.op)) return [];
  const { field } = condition.value;
  const texts = condition.literals.map(String);
  const matched = new Set(texts.map((text) => text.toLowerCase()));
  const byKey = new Map(texts.map((text) => [spellingKey(text), text]));
  for (const value of field.column.values ?? []) {
    const named = byKey.get(spellingKey(value));
    if (named && !matched.has(value.toLowerCase())) return [keptApart(field, named, value)];
  }
  return [];
}
