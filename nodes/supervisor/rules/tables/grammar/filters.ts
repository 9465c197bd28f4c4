import { conversion } from "../../../../../services/units/convert.js";
import type { UnitInfo } from "../../../../../services/units/spellings.js";
import type { ColumnInfo, TableInfo } from "../../../../../state/catalogue.js";
import type { Filter } from "../../../../../state/query.js";
import { isAmount, isDate, operandOf, placesOf, unitOf } from "../schema.js";
import { type Bound, type Place, type Span, spanOf, type Token, Unclear } from "../tokens.js";
import { columnsFor } from "../words/concepts.js";
import { type Scope, typed } from "./cursor.js";

/** Amounts that come with a row, and are not what its size is told by. */
const INCIDENTAL = /\b(fee|shipping|freight|postage|discount|tax|vat|tip|bonus|surcharge|rating|satisfaction|age)\b/;

const LENGTH_OF_TIME = /\b(duration|length|time|elapsed|age)\b/;

const isAge = ({ label }: ColumnInfo) => /\bage\b/.test(label);

/** The unit to state for a number given in `unit`: none if it is the column's own. Throws if the two do not convert. */
export function unitFor({ column }: Place, unit: UnitInfo | undefined, span: Span): string | undefined {
  const own = unitOf(column);
  if (!unit || own?.symbol === unit.symbol) return undefined;
  if (column.unitFrom)
    throw new Unclear(span, `Each row has its own unit for the ${column.label}, so I cannot use {}.`);
  const plain =
    unit.dimension === "money" ||
    (unit.symbol === "years" && isAge(column)) ||
    (unit.symbol === "%" && Number(column.max) > 1);
  if (!own && plain) return undefined;
  if (!own) throw new Unclear(span, `The data does not say what unit ${column.label} is in, so I cannot use {}.`);
  if (!column.unit || !conversion(own.symbol, unit.symbol))
    throw new Unclear(span, `The ${column.label} is in ${own.symbol}, which I cannot convert for {}.`);
  return unit.symbol;
}

/**
 * The amount that a bare number, unit or statistic must be about: the only one that fits, in the nearest table that has
 * any. `reword` names a column in the words of `span`, for asking back.
 */
export function amountFor(
  unit: UnitInfo | undefined,
  table: TableInfo,
  span: Span,
  scope: Scope,
  reword: (label: string, words: string) => string,
): Token<"column"> {
  const { schema } = scope;
  const holds = /\b(can|could|holds?|fits?)\b/i.test(scope.text);
  const fits = (each: TableInfo) => {
    // A unit means the quantity itself, and a capacity only where the question speaks of one.
    const amounts = placesOf(each).filter(
      (place) => isAmount(place.column) && !(unit && !holds && schema.onlyLimits(place)),
    );
    const exact = amounts.filter(
      ({ column }) => unit && (unitOf(column)?.dimension ?? (isAge(column) && "time")) === unit.dimension,
    );
    // Beside a yield in t/ha, tonnes are not the total of some other weight in grams.
    const rated = amounts.some(({ column }) => {
      const [top = "", per] = column.unit?.split("/") ?? [];
      return per && unit?.dimension === "mass" && conversion(top, unit.symbol);
    });
    if (rated) return exact.filter(({ column }) => column.unit === unit?.symbol || /weight|mass/.test(column.label));
    if (exact.length > 0 || (unit && unit.dimension !== "money")) return exact;
    const main = columnsFor(each, "=total =amount =revenue =sales");
    return main.length === 1
      ? main
      : unit
        ? columnsFor(each, "price cost fee fare charge salary amount total")
        : amounts;
  };
  const reach = !unit ? [0] : unit.dimension === "mass" ? [0, 1, 2] : [0, 1];
  const inLine = (each: TableInfo) => schema.toOne(each, table) || schema.toOne(table, each);
  const within = (hops: number) =>
    schema.catalogue.tables.filter((each) => schema.distance(table, each) === hops && (hops < 2 || inLine(each)));
  const found = reach.map((hops) => within(hops).flatMap(fits)).find(({ length }) => length > 0) ?? [];
  const [place, rival] = found;
  const words = typed(scope, span);
  const [start, ...ends] = placesOf(table).filter(({ column }) => isDate(column));
  // Days are more likely those between two dates than a sum of working hours.
  const lasts = found.some(
    ({ column }) => unitOf(column)?.symbol === unit?.symbol || LENGTH_OF_TIME.test(column.label),
  );
  if (start && ends.length > 0 && /^(days|weeks)$/.test(unit?.symbol ?? "") && !lasts)
    throw new Unclear(span, "I cannot tell between which two dates {} is measured. Please name them.", [
      ...ends.map(({ column }) => `${words} from ${start.column.label} to ${column.label}`),
      ...found.map(({ column }) => reword(column.label, words)),
    ]);
  if (!place) throw new Unclear(span, "I found no amount that {} could be about.");
  const aside = INCIDENTAL.exec(place.column.label)?.[0];
  const unnamed = aside && !place.table.label.includes(aside) && (!unit || unit.dimension === "money");
  if (rival || unnamed)
    throw new Unclear(
      span,
      rival ? "Which column is {} about?" : `I cannot tell what amount {} is about. Is it the ${place.column.label}?`,
      found.map(({ column }) => reword(column.label, words)),
    );
  if (!unit || unit.dimension === "money") scope.notes.push(`I took "${words}" to be about the ${place.column.label}.`);
  return { kind: "column", ...place, ...spanOf(span) };
}

/** A test of one row's number. */
export function numberTest(place: Token<"column">, bound: Bound, span: Span): Filter {
  const column = operandOf(place);
  if (place.column.type !== "number")
    throw new Unclear(span, `The ${place.column.label} is not a number, so I cannot test {}.`);
  if (bound.average) {
    const measures = [{ fn: bound.average === "median" ? "median" : "mean", column } as const];
    return { column, op: bound.op, query: { table: place.table.name, measures } };
  }
  const unit = unitFor(place, bound.unit, span);
  return {
    column,
    op: bound.op,
    value: bound.op === "between" ? bound.values : bound.values[0],
    ...(unit && { unit }),
  };
}

const OPPOSITES = {
  "=": "!=",
  "!=": "=",
  ">": "<=",
  ">=": "<",
  "<": ">=",
  "<=": ">",
  in: "not_in",
  not_in: "in",
  missing: "present",
  present: "missing",
} as const;
const hasOpposite = (op: string): op is keyof typeof OPPOSITES => op in OPPOSITES;

export function opposite(filter: Filter): Filter {
  if ("not" in filter) return filter.not;
  return "op" in filter && hasOpposite(filter.op) ? { ...filter, op: OPPOSITES[filter.op] } : { not: filter };
}
