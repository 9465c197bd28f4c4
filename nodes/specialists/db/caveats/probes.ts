import { overlaps } from "../../../../services/query/bind/outputs.js";
import { aggregatesOf, type BoundQuery, fieldsOf } from "../../../../services/query/bound.js";
import { keyOf } from "../../../../services/query/paths.js";
import { sameRoute } from "../../../../services/query/routes.js";
import { describeConditions } from "../../../../services/query/words/conditions.js";
import { countable, describeField, describeValue } from "../../../../services/query/words/values.js";
import { plural } from "../../../../services/sources/catalogue/lexicon.js";
import { formatNumber } from "../../../../services/text/prose.js";
import { listOf } from "../../../../services/text/words.js";
import type { Measure } from "../../../../state/query.js";
import type { Cell } from "../../../../state/table.js";
import { sayRow } from "../label.js";

/** Measures to work out beside a query's own, and what to say about their values in each row of the result. */
export interface Probe {
  measures: Measure[];
  caveats(values: number[][], rows: Cell[][]): string[];
}

/** One value drives a mean when it moves it by this fraction, and lies this many deviations from the others. */
const OUTLIER = { shift: 0.1, deviations: 5, fewestRows: 10 };

export function missingCells(query: BoundQuery): Probe[] {
  const aggregates = query.measures.flatMap(({ measure, implied }) => (implied ? [] : aggregatesOf(measure)));
  return aggregates.flatMap(({ fn, source, values, table, route, conditions }): Probe[] => {
    const fields = values.flatMap(fieldsOf);
    const divides = typeof source?.column === "object" && source.column.op === "/";
    const isFull = fields.every((field) => field.column.missing === 0 && sameRoute(field.route, route)) && !divides;
    if (fn === "count" || isFull) return [];
    const gappy = fields.filter((field) => field.column.missing !== 0 || !sameRoute(field.route, route));
    const names = divides ? values.map(describeValue) : gappy.map(describeField);
    const lacks = listOf(
      names.map((name) => name.replace(`${table.label} `, "")),
      "disjunction",
    );
    // A query cannot name the rows of a named measure, nor those that a table's own rows refer to.
    const uncounted = [`Any ${table.label} with no ${lacks} is left out.`];
    if (!source || route.some((hop) => hop.from === hop.to && !hop.many))
      return [{ measures: [], caveats: () => uncounted }];
    const rows = route.length > 0 ? [...route.map(keyOf), table.name].join(">") : undefined;
    const where = [...(source.where ?? []), ...(source.with ? [{ column: source.with, op: "present" as const }] : [])];
    const measures: Measure[] = [
      { fn: "count", table: rows, where: source.where },
      { fn: "count", table: source.table, column: source.column, where },
    ];
    const caveats = (counts: number[][]) => {
      const missing = counts.reduce((sum, [all = 0, filled = 0]) => sum + all - filled, 0);
      if (!(missing > 0)) return [];
      // A row that is in several groups would be counted in each.
      if (counts.length > 1 && overlaps(route, query.values)) return uncounted;
      const cut = !query.overGroups && (query.limit !== undefined || query.having.length > 0);
      const subject = `${cut ? "In the groups shown, " : ""}${formatNumber(missing)} ${plural(countable(table.label), missing)}${describeConditions(conditions)}`;
      return [`${subject} ${missing === 1 ? `has no ${lacks} and is` : `have no ${lacks} and are`} left out.`];
    };
    return [{ measures, caveats }];
  });
}

export function outliers(query: BoundQuery): Probe[] {
  return query.measures.flatMap(({ measure }): Probe[] => {
    const [value] = measure.kind === "aggregate" && measure.fn === "mean" ? measure.values : [];
    if (measure.kind !== "aggregate" || !measure.source || value?.type !== "number") return [];
    if (fieldsOf(value).some(({ column }) => column.role === "flag")) return [];
    const { source, unit, table } = measure;
    const amount = (number: number) => formatNumber(number) + (unit ? ` ${unit}` : "");
    const caveats = (statistics: number[][], rows: Cell[][]) => {
      const found = statistics.map(driverOf);
      const row = found.findIndex(Boolean);
      const driver = found[row];
      if (!driver) return [];
      const group = query.values.length > 0 ? ` for ${sayRow(query, rows[row] ?? [])}` : "";
      const one = `One ${table.label}, with ${describeValue(value)} ${amount(driver.extreme)},`;
      return [`${one} drives the average${group}: without it, that is ${amount(driver.rest)}.`];
    };
    return [
      { measures: (["count", "mean", "stddev", "min", "max"] as const).map((fn) => ({ ...source, fn })), caveats },
    ];
  });
}

function driverOf([count = 0, mean = 0, deviation = 0, min = 0, max = 0]: number[]) {
  if (!(count >= OUTLIER.fewestRows)) return undefined;
  const extreme = max - mean >= mean - min ? max : min;
  const rest = (count * mean - extreme) / (count - 1);
  const squares = (count - 1) * deviation ** 2 - (extreme - mean) * (extreme - rest);
  const spread = Math.sqrt(Math.max(0, squares) / (count - 2));
  const moves = Math.abs(mean - rest) > OUTLIER.shift * Math.abs(rest);
  return moves && Math.abs(extreme - rest) > OUTLIER.deviations * spread ? { extreme, rest } : undefined;
}
