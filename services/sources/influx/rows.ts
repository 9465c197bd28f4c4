import type { Cell } from "../../../state/table.js";
import { aggregatesOf, type BoundQuery, partsOf, type Value } from "../../query/bound.js";
import { sortsOf } from "../../query/sql/select.js";
import { offsetAt } from "../../time/offsets.js";
import type { Ask } from "./client.js";
import { spanOf } from "./spans.js";
import { rangeOf } from "./stretches.js";
import { type Column, type Layout, numeral, referTo, select, timeTerms } from "./syntax.js";
import { among, isSettled, whereOf, witnessesOf } from "./where.js";

export interface Reader {
  ask: Ask;
  layout: Layout;
  maxRows: number;
}

/** What the server gave, as a table for DuckDB. */
export interface Moved {
  columns: Pick<Column, "name" | "type">[];
  rows: Cell[][];
  complete: boolean;
}

/** The points that have one of `fields`, in time order, with every tag. */
export async function readRows({ ask, layout, maxRows }: Reader, fields: Column[], where: string[]): Promise<Moved> {
  const cells = [...layout.tags, ...fields].map((column) => referTo(layout, column));
  const { series, complete } = await ask(select(layout, cells, { where, limit: maxRows + 1 }), { preciseTimes: true });
  const rows = series.flatMap(({ values }) => values);
  const columns = [layout.time, ...layout.tags, ...fields];
  return { columns, rows: rows.slice(0, maxRows), complete: complete && rows.length <= maxRows };
}

/** The points that the query may need, as narrowly as InfluxQL can say. Its conditions are still to be tested. */
export async function matchingRows(query: BoundQuery, reader: Reader, zone: string): Promise<Moved> {
  const { layout } = reader;
  const witnesses = witnessesOf(query, layout);
  const used = new Set(partsOf(query).fields.map(({ column }) => column.name));
  const fields = layout.fields.filter((field) => used.has(field.name) || witnesses.fields.includes(field));
  const range = rangeOf(spanOf(witnesses.rest), zone);
  const where = [...timeTerms(range), ...whereOf(witnesses.rest, layout)];
  const isExact = range.exact && witnesses.rest.every((each) => isSettled(each, layout));
  const ranking = isExact ? rankingOf(query, layout) : undefined;
  const cutOff = ranking ? await cutOffOf(ranking, where, reader, zone) : [];
  return readRows(reader, fields, [...where, ...cutOff]);
}

/** The query needs only the first `limit` rows by `column`, for each combination of `per`. */
interface Ranking {
  column: Column;
  descending: boolean;
  limit: number;
  per: Column[];
}

function rankingOf(query: BoundQuery, layout: Layout): Ranking | undefined {
  const groups: Value[] = (query.aggregated ? query.values : query.limitPer).map(({ value }) => value);
  const per = groups.flatMap((value) => among(layout.tags, value) ?? []);
  if (per.length < groups.length) return undefined;
  if (query.aggregated) {
    const aggregates = query.measures.flatMap(({ measure }) => aggregatesOf(measure));
    const end = ["min", "max"].find((name) =>
      aggregates.every(
        ({ fn, values, conditions }) => fn === name && among([layout.time], values[0]) && !conditions[0],
      ),
    );
    return end ? { column: layout.time, descending: end === "max", limit: 1, per } : undefined;
  }
  const [sort] = sortsOf(query);
  const numbers = per.length > 0 ? [] : layout.fields.filter(({ type }) => type === "number");
  const column = sort ? among([layout.time, ...numbers], sort.output.value) : layout.time;
  const { limit } = query;
  return column && limit !== undefined ? { column, descending: sort?.direction === "desc", limit, per } : undefined;
}

/** A condition that keeps the leading rows and all that tie with them, so that DuckDB settles ties as for a file. */
async function cutOffOf(ranking: Ranking, where: string[], { ask, layout }: Reader, zone: string): Promise<string[]> {
  const { column, descending, limit, per } = ranking;
  const name = referTo(layout, column);
  const isTime = column === layout.time;
  const fields = layout.fields.map((field) => referTo(layout, field));
  const { series, complete } = await ask(
    isTime
      ? select(layout, fields, { where, by: per, newestFirst: descending, limit })
      : select(layout, [`${descending ? "top" : "bottom"}(${name}, ${limit})`], { where }),
  );
  const leaders = series.flatMap(({ values }) =>
    values.map(([time, value]) => (isTime ? Number(time) + offsetAt(Number(time), zone) : Number(value))),
  );
  if (!complete || leaders.length < (isTime ? 1 : limit)) return [];
  const last = leaders.reduce((a, b) => (descending ? Math.min(a, b) : Math.max(a, b)));
  if (!isTime) return [`${name} ${descending ? ">=" : "<="} ${numeral(last)}`];
  return timeTerms(rangeOf(descending ? { from: last, to: Infinity } : { from: -Infinity, to: last + 1 }, zone));
}
