import { bindQuery } from "../../../../../services/query/bind/query.js";
import { aggregatesOf, type BoundQuery, partsOf, tablesOf } from "../../../../../services/query/bound.js";
import { toSql } from "../../../../../services/query/sql/select.js";
import { isReading, scannedFacts } from "../../../../../services/sources/sensors/facts.js";
import { leastJump } from "../../../../../services/sources/sensors/quantities.js";
import type { Catalogue, ColumnInfo, TableInfo } from "../../../../../state/catalogue.js";
import { faultOf } from "../../../../../state/errors.js";
import type { Assumption } from "../../../../../state/evidence.js";
import type { Filter, Measure, Query } from "../../../../../state/query.js";
import type { SeriesFacts, SeriesRequest } from "../../../../../state/source.js";
import type { ToolContext } from "../../../../../state/specialist.js";
import { DAY_MS } from "../span.js";
import { recordedApart } from "./apart.js";
import { findingsOf } from "./findings.js";
import { envelopeOf, holds, instantOf } from "./scope.js";
import { type Counted, sayFindings } from "./words.js";

const LATELY_MS = 30 * DAY_MS;

/** Units that a query's figures carry, or its conditions rest on, though no source states them. */
export function assumedUnits(query: BoundQuery): Assumption[] {
  const columns = [...new Set(partsOf(query).fields.map(({ column }) => column))];
  return columns.flatMap(({ label, unit, unitAssumed }) =>
    unit && unitAssumed ? { name: `unit of ${label}`, value: unit, from: "default" } : [],
  );
}

/** The query that counts each series' readings in the places and times asked about, whatever their values. */
function countingQuery(query: Query, bound: BoundQuery, fields: ColumnInfo[], catalogue: Catalogue): Query {
  const { name: table, series } = bound.table;
  const situating = (filters: Filter[] = []): Filter[] =>
    filters.flatMap((filter) => {
      if ("all" in filter) return situating(filter.all);
      const read = partsOf(bindQuery({ table, filters: [filter], measures: [{ fn: "count" }] }, catalogue)).fields;
      const situates = read.every(
        ({ column, route }) => route.length > 0 || column.name === series?.time || series?.by.includes(column.name),
      );
      return situates ? filter : [];
    });
  const sides = bound.measures
    .flatMap(({ measure }) => aggregatesOf(measure))
    .map(({ source }) => situating(source?.where));
  const either = sides.length > 0 && sides.every(({ length }) => length > 0);
  const anyReading = bound.table.columns.filter(isReading).map(({ name }): Filter => ({ column: name, op: "present" }));
  const filled = ({ name }: ColumnInfo): Measure =>
    name === series?.time ? { fn: "count", where: [{ any: anyReading }] } : { fn: "count", column: name };
  return {
    table,
    filters: [...situating(query.filters), ...(either ? [{ any: sides.map((all) => ({ all })) }] : [])],
    groupBy: series?.by.map((column) => ({ column })),
    measures: [{ fn: "count" }, ...fields.map(filled)],
  };
}

/** Each series' counts by its tags. Undefined where counting would mean fetching a source's rows. */
async function countReadings(
  query: Query,
  plan: BoundQuery,
  isRemote: boolean,
  { data, signal, settings }: ToolContext,
) {
  const tables = tablesOf(plan).map(({ name }) => name);
  const limits = { signal, maxRows: settings.maxRows };
  const result = await (isRemote
    ? data.pushDown(query, tables, { ...limits, columns: plan.columns })
    : data.select(toSql(plan), tables, limits));
  if (!result || result.complete === false) return undefined;
  const placeOf = (row: unknown[]) =>
    row.slice(0, query.groupBy?.length).map((tag) => (tag === null ? tag : String(tag)));
  return new Map(result.rows.map((row) => [JSON.stringify(placeOf(row)), row.slice(plan.values.length).map(Number)]));
}

function chosenTags({ columns, series }: TableInfo, { conditions }: BoundQuery): SeriesRequest["tags"] {
  const chosen = columns.flatMap(({ name, values }) => {
    const admits = (value: string | null) => holds(conditions, { cells: { [name]: value } }) !== false;
    return values && series?.by.includes(name) && !admits(null) ? [[name, values.filter(admits)] as const] : [];
  });
  return Object.fromEntries(chosen);
}

/** A series that did not run in the period counts only if it stopped lately, or none ran in a place that is named. */
function bearing(all: SeriesFacts[], { from = -Infinity, to = Infinity, tags }: SeriesRequest, { series }: TableInfo) {
  const placeOf = (facts: SeriesFacts) =>
    JSON.stringify([facts.field, facts.tags.filter((_, index) => tags[series?.by[index] ?? ""])]);
  const served = new Set(all.filter(({ first, last }) => last >= from && first < to).map(placeOf));
  return all.filter((facts) => (facts.last >= from - LATELY_MS && facts.first < to) || !served.has(placeOf(facts)));
}

/** What to check for a count of rows, which reads no field: whole rows where fields share them, or else the first. */
function standIn({ columns, series, remote }: TableInfo): ColumnInfo[] {
  const readings = columns.filter(isReading);
  const shareRows = readings.length > 1 && !series?.sparse && !remote;
  return shareRows ? columns.filter(({ name }) => name === series?.time) : readings.slice(0, 1);
}

async function inspect(
  query: Query,
  bound: BoundQuery,
  catalogue: Catalogue,
  context: ToolContext,
): Promise<Counted[]> {
  const { table } = bound;
  const { data, signal, settings } = context;
  const zone = settings.timeZone;
  const read = new Set(partsOf(bound).fields.map(({ column }) => column));
  const named = table.columns.filter((column) => isReading(column) && read.has(column));
  const counts = bound.measures.some(({ measure }) => aggregatesOf(measure).some(({ fn }) => fn === "count"));
  const fields = named.length > 0 || !counts ? named : standIn(table);
  if (fields.length === 0) return [];

  const counting = countingQuery(query, bound, fields, catalogue);
  const plan = bindQuery(counting, catalogue);
  const envelope = envelopeOf(plan.conditions);
  if (envelope.from >= envelope.to) return [];
  const period = { from: instantOf(envelope.from, zone), to: instantOf(envelope.to, zone) };
  const request: SeriesRequest = {
    table: table.name,
    fields: fields.map((column) => ({ name: column.name, leastJump: leastJump(column) })),
    tags: chosenTags(table, plan),
    from: Number.isFinite(period.from) ? period.from : undefined,
    to: Number.isFinite(period.to) ? period.to : undefined,
    signal,
  };
  const remote = await data.seriesFacts?.(request);
  const asked = { scope: plan.conditions, conditions: bound.conditions, period, zone, now: context.now().getTime() };
  const cellsOf = (tags: (string | null)[]) =>
    Object.fromEntries((table.series?.by ?? []).map((name, index) => [name, tags[index] ?? null]));
  const chosen = (remote ?? (await scannedFacts(table, request, data)))
    .filter(({ tags }) => holds(plan.conditions, { cells: cellsOf(tags) }) !== false)
    .sort((a, b) => String(a.tags).localeCompare(String(b.tags)));
  const findings = bearing(chosen, request, table)
    .map((facts) => findingsOf(facts, cellsOf(facts.tags), asked))
    .map((each) => (named.length > 0 ? each : { ...each, spikes: [] }));
  // Only a count shows which series a condition on another table leaves.
  const isJoined = tablesOf(plan).length > 1;
  if (!isJoined && findings.every(({ missing }) => missing === 0)) return findings;
  const found = await countReadings(counting, plan, remote !== undefined, context);
  return findings.flatMap((each) => {
    const row = found?.get(JSON.stringify(each.tags));
    if (isJoined && !row) return [];
    const [rows = 0, ...filled] = row ?? [];
    const count = filled[fields.findIndex(({ name }) => name === each.field)] ?? 0;
    return found ? { ...each, found: count, blank: rows - count } : each;
  });
}

/** Finds what is amiss in the series that a query reads, and words it beside what is `said` already. */
export async function readingCaveats(
  query: Query,
  bound: BoundQuery,
  catalogue: Catalogue,
  context: ToolContext,
): Promise<(said: string[]) => string[]> {
  if (!bound.table.series) return () => [];
  try {
    const scope = () => countingQuery(query, bound, [], catalogue).filters;
    const [apart, findings] = await Promise.all([
      recordedApart(query, bound, scope, catalogue, context),
      inspect(query, bound, catalogue, context),
    ]);
    return (said) => [...apart, ...sayFindings(findings, bound.table, context.settings.timeZone, said)];
  } catch (error) {
    context.signal.throwIfAborted();
    return () => [`The readings could not be checked for gaps and spikes: ${faultOf(error).message}`];
  }
}
