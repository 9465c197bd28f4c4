import { bindQuery } from "../../../services/query/bind/query.js";
import { aggregatesOf, type BoundQuery, fieldsOf, type Output, signatureOf } from "../../../services/query/bound.js";
import { runQuery } from "../../../services/query/run.js";
import { toSql } from "../../../services/query/sql/select.js";
import type { Catalogue } from "../../../state/catalogue.js";
import type { Measure, Query } from "../../../state/query.js";
import type { ToolContext } from "../../../state/specialist.js";
import type { Cell } from "../../../state/table.js";
import { missingCells, outliers, type Probe } from "./caveats/probes.js";
import { doubtfulSums } from "./caveats/sums.js";
import { cutAtLimit, ROWS_PAST_LIMIT } from "./caveats/ties.js";

interface Fetched {
  rows: Cell[][];
  complete: boolean;
  caveats: string[];
  /** What ran in the source, or else SQL that gives these rows. */
  statement: string;
}

/** The query's rows. What its caveats need rides along in the same scan, as further measures and a few further rows. */
export async function fetchRows(
  asked: Query,
  bound: BoundQuery,
  catalogue: Catalogue,
  context: ToolContext,
): Promise<Fetched> {
  const query = overReadings(asked, bound);
  const sql = () => toSql(query === asked ? bound : bindQuery(query, catalogue));
  // Sensors' readings are checked for gaps and spikes instead.
  const { sparse } = bound.table.series ?? {};
  const run = async (wider: Query) => {
    const plan = bindQuery(wider, catalogue);
    const { rows, complete, query: pushed } = await runQuery(wider, plan, context);
    const signatures = outputsOf(plan).map(signatureOfOutput);
    const indexOf = (output: Output) => signatures.indexOf(signatureOfOutput(output));
    const read = ({ measures }: Probe, from: Cell[][]) => {
      const indexes = measures.map(
        (measure) => outputsOf(bindQuery({ table: query.table, measures: [measure] }, catalogue)).map(indexOf)[0] ?? -1,
      );
      return from.map((row) => indexes.map((index) => Number(row[index] ?? NaN)));
    };
    return { rows, complete, indexOf, read, statement: pushed || sql() };
  };
  const measuresOf = (probes: Probe[]) => probes.flatMap(({ measures }) => measures);

  if (query.overGroups) {
    const probes = sparse ? [] : missingCells(bound);
    const whole =
      probes.length > 0 && run({ table: query.table, filters: query.filters, measures: measuresOf(probes) });
    const [{ rows, complete, statement }, counts] = await Promise.all([run(query), whole]);
    return {
      rows,
      complete,
      statement,
      caveats: counts ? probes.flatMap((probe) => probe.caveats(counts.read(probe, counts.rows), [])) : [],
    };
  }

  const probes = [...(sparse ? [] : [...missingCells(bound), ...outliers(bound)]), ...doubtfulSums(bound)];
  // The query's own measures stay in front, since the first decides the default order.
  const own: Measure[] = [...(query.orderBy ?? []), ...(query.having ?? [])].flatMap(({ measure }) => measure ?? []);
  const { rows, complete, indexOf, read, statement } = await run({
    ...query,
    ...(probes.length > 0 && { measures: [...(query.measures ?? []), ...own, ...measuresOf(probes)] }),
    ...(query.limit !== undefined && { limit: query.limit + ROWS_PAST_LIMIT }),
  });
  const shown = outputsOf(bound).map(indexOf);
  const narrow = probes.length > 0 ? rows.map((row) => shown.map((index) => row[index])) : rows;
  const { keep, ties } = cutAtLimit(bound, narrow);
  const kept = narrow.filter(keep);
  const wide = probes.length > 0 ? rows.filter(keep) : [];
  return {
    rows: kept,
    complete,
    statement,
    caveats: [...ties, ...probes.flatMap((probe) => probe.caveats(read(probe, wide), kept))],
  };
}

/** Where each field is recorded on its own, a group with no reading of the fields that are measured has no rows. */
function overReadings(query: Query, { table, measures, values }: BoundQuery): Query {
  const aggregates = measures.flatMap(({ measure }) => aggregatesOf(measure));
  const fields = aggregates.map(({ values }) => values.flatMap(fieldsOf)[0]);
  const names = fields.flatMap((field) =>
    field?.route.length === 0 && field.column.role === "measure" ? field.column.name : [],
  );
  // A count of nothing is a figure, and its group stays.
  const counts = aggregates.some(({ fn }) => fn === "count" || fn === "distinct");
  if (!table.series?.sparse || values.length === 0 || counts || names.length === 0 || names.length < fields.length)
    return query;
  const any = [...new Set(names)].map((column) => ({ column, op: "present" as const }));
  return { ...query, filters: [...(query.filters ?? []), { any }] };
}

const outputsOf = ({ values, measures }: BoundQuery): Output[] => [...values, ...measures];

const signatureOfOutput = ({ value, measure }: Output) => signatureOf(value ?? measure);
