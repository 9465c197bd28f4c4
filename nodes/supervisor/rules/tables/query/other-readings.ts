import type { TableInfo } from "../../../../../state/catalogue.js";
import { Query } from "../../../../../state/query.js";
import { fieldOf, isLevel, isSampled, placeIn, placesOf, type Schema, tagsOf } from "../schema.js";
import { is, ofKind, type Token } from "../tokens.js";

/**
 * "And outside?" asks the last question of another table of readings. Each column becomes its like there, and a
 * condition on a tag that the table lacks is dropped. Gives nothing if anything else has no like.
 */
export function askedElsewhere(previous: Query, tokens: Token[], schema: Schema): Query | undefined {
  const from = schema.table(previous.table);
  const nouns = ofKind(tokens, "table", "column", "value");
  const to: TableInfo | undefined = nouns[0]?.table;
  if (!from || !to || to === from || !isSampled(from) || !isSampled(to)) return undefined;
  const named = nouns.find((noun) => is(noun, "column") && isLevel(noun));
  const likes = new Map(
    placesOf(from).map((place) => {
      const { name, label, synonyms } = place.column;
      const like =
        name === from.dateColumn
          ? placeIn(to, to.dateColumn)
          : placesOf(to).find(
              ({ column }) => [label, ...synonyms].includes(column.label) || column.synonyms.includes(label),
            );
      return [fieldOf(place), like && fieldOf(like)];
    }),
  );
  const lacking = tagsOf(from)
    .map(fieldOf)
    .filter((field) => !likes.get(field));
  const kept = (field: unknown) => !lacking.some((each) => each === field);
  const filters = previous.filters?.filter((filter) => !("column" in filter) || kept(filter.column));
  const measures = previous.measures?.map((measure) =>
    is(named, "column") && "column" in measure ? { ...measure, column: fieldOf(named), unit: undefined } : measure,
  );
  let whole = true;
  const moved = JSON.stringify(
    { ...previous, filters, measures, select: previous.select?.filter(kept) },
    (key, value) => {
      if (key === "table") return to.name;
      if (likes.has(value) && !likes.get(value)) whole = false;
      return likes.get(value) ?? value;
    },
  );
  return whole ? Query.parse(JSON.parse(moved)) : undefined;
}
