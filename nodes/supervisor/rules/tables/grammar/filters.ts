import { conversion } from "../../../../../services/units/convert.js";
import type { UnitInfo } from "../../../../../services/units/spellings.js";
import type { TableInfo } from "../../../../../state/catalogue.js";
import type { Filter, Literal } from "../../../../../state/query.js";
import { isAmount, operandOf, placesOf, unitOf } from "../schema.js";
import { type Bound, type Place, type Span, type Token, Unclear } from "../tokens.js";
import type { Scope } from "./cursor.js";

/** The unit to state for a number given in `unit`: none if it is the column's own. Throws if the two do not convert. */
export function unitFor({ column }: Place, unit: UnitInfo | undefined, span: Span): string | undefined {
  const own = unitOf(column);
  if (!unit || own?.symbol === unit.symbol) return undefined;
  const plain = unit.dimension === "money" || (unit.symbol === "years" && /\bage\b/.test(column.label)) || (unit.symbol === "%" && Number(column.max) > 1);
  if (!own && plain) return undefined;
  if (!own) throw new Unclear(span, `The data does not say what unit ${column.label} is in, so I cannot use {}.`);
  if (!column.unit || !conversion(own.symbol, unit.symbol)) throw new Unclear(span, `The ${column.label} is in ${own.symbol}, which I cannot convert for {}.`);
  return unit.symbol;
}

/** The amount that a bare number or unit must be about: the only one that fits, in the nearest table that has any. */
export function amountFor(unit: UnitInfo | undefined, table: TableInfo, span: Span, scope: Scope): Token<"column"> {
  const fits = (each: TableInfo) =>
    placesOf(each).filter(({ column }) => {
      const own = unitOf(column)?.dimension ?? (unit?.symbol === "years" && /\bage\b/.test(column.label) ? "time" : undefined);
      return isAmount(column) && (!unit || own === unit.dimension || (!own && unit.dimension === "money" && !column.counts));
    });
  const near = scope.schema.catalogue.tables.filter((each) => unit && scope.schema.distance(table, each) === 1);
  const found = fits(table).length > 0 ? fits(table) : near.flatMap(fits);
  const exact = found.filter(({ column }) => unit && unitOf(column)?.dimension === unit.dimension);
  const [place, rival] = exact.length > 0 ? exact : found;
  if (place && !rival) return { kind: "column", ...place, ...span };
  const words = scope.text.slice(span.start, span.end);
  const rewordings = found.flatMap(({ column }) => [`with ${column.label} ${words}`, `${column.label} in ${words}`]);
  throw new Unclear(span, "Which column is {} about?", rewordings);
}

/** A test of one row's number. */
export function numberTest(place: Token<"column">, bound: Bound, span: Span): Filter {
  const column = operandOf(place);
  if (place.column.type !== "number") throw new Unclear(span, `The ${place.column.label} is not a number, so I cannot test {}.`);
  if (bound.average) {
    const measures = [{ fn: bound.average === "median" ? "median" : "mean", column } as const];
    return { column, op: bound.op, query: { table: place.table.name, measures } };
  }
  const unit = unitFor(place, bound.unit, span);
  return { column, op: bound.op, value: bound.op === "between" ? bound.values : bound.values[0], ...(unit && { unit }) };
}

/** How a yes-or-no column spells `yes`. */
export function flagValue({ column }: Place, yes: boolean): Literal {
  if (column.type === "boolean") return yes;
  if (column.type === "number") return Number(yes);
  return column.values?.find((value) => /^[yt]/i.test(value) === yes) ?? (yes ? "yes" : "no");
}

const OPPOSITES = { "=": "!=", "!=": "=", ">": "<=", ">=": "<", "<": ">=", "<=": ">", in: "not_in", not_in: "in", missing: "present", present: "missing" } as const;
const hasOpposite = (op: string): op is keyof typeof OPPOSITES => op in OPPOSITES;

export function opposite(filter: Filter): Filter {
  if ("not" in filter) return filter.not;
  return "op" in filter && hasOpposite(filter.op) ? { ...filter, op: OPPOSITES[filter.op] } : { not: filter };
}
