import type { Filter, Literal } from "../../../../../state/query.js";
import { fieldOf, namesRow } from "../schema.js";
import { type Place, type Span, spanOf, type Token } from "../tokens.js";
import type { Cursor } from "./cursor.js";
import { opposite } from "./filters.js";

export type Column = Place & { via?: Place };

export function test(place: Column, filter: Filter, span: Span, negated = false): Token<"filter"> {
  return {
    kind: "filter",
    table: place.via?.table ?? place.table,
    filter: negated ? opposite(filter) : filter,
    ...spanOf(span),
  };
}

export function equals(place: Column, values: Literal[], span: Span): Token<"filter"> {
  const column = fieldOf(place);
  const filter: Filter =
    values.length > 1 ? { column, op: "in", value: values } : { column, op: "=", value: values[0] };
  return { ...test(place, filter, span), picks: { column }, identifies: namesRow(place) && !place.via };
}

/** The words between a column and its test. True if they negate it. */
export const link = (at: Cursor): boolean =>
  at.words("is", "of", "in", "that", "value", "not", "either", "verb", "have").includes("not");
export const not = (at: Cursor): Token => ({ kind: "word", tag: "not", ...at.span });
