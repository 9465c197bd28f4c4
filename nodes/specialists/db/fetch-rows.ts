import { bindQuery } from "../../../services/query/bind/query.js";
import { type BoundQuery, type Output, signatureOf, tablesOf } from "../../../services/query/bound.js";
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
}

/** The query's rows. What its caveats need rides along in the same scan, as further measures and a few further rows. */
export async function fetchRows(
  query: Query,
  bound: BoundQuery,
  catalogue: Catalogue,
  context: ToolContext,
): Promise<Fetched> {
  const run = async (wider: Query) => {
    const plan = bindQuery(wider, catalogue);
    const tables = tablesOf(plan).map(({ name }) => name);
    const { data, signal, settings } = context;
    const limits = { signal, maxRows: settings.maxRows };
    const { rows, complete = true } =
      (await data.pushDown(wider, tables, { ...limits, columns: plan.columns })) ??
      (await data.select(toSql(plan), tables, limits));
    const signatures = outputsOf(plan).map(signatureOfOutput);
    const indexOf = (output: Output) => signatures.indexOf(signatureOfOutput(output));
    const read = ({ measures }: Probe, from: Cell[][]) => {
      const indexes = measures.map(
        (measure) => outputsOf(bindQuery({ table: query.table, measures: [measure] }, catalogue)).map(indexOf)[0] ?? -1,
      );
      return from.map((row) => indexes.map((index) => Number(row[index] ?? NaN)));
    };
    return { rows, complete, indexOf, read };
  };
  const measuresOf = (probes: Probe[]) => probes.flatMap(({ measures }) => measures);

  if (query.overGroups) {
    const probes = missingCells(bound);
    const whole =
      probes.length > 0 && run({ table: query.table, filters: query.filters, measures: measuresOf(probes) });
    const [{ rows, complete }, counts] = await Promise.all([run(query), whole]);
    return {
      rows,
      complete,
      caveats: counts ? probes.flatMap((probe) => probe.caveats(counts.read(probe, counts.rows), [])) : [],
    };
  }

  const probes = [...missingCells(bound), ...outliers(bound), ...doubtfulSums(bound)];
  // The query's own measures stay in front, since the first decides the default order.
  const own: Measure[] = [...(query.orderBy ?? []), ...(query.having ?? [])].flatMap(({ measure }) => measure ?? []);
  const { rows, complete, indexOf, read } = await run({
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
    caveats: [...ties, ...probes.flatMap((probe) => probe.caveats(read(probe, wide), kept))],
  };
}

const outputsOf = ({ values, measures }: BoundQuery): Output[] => [...values, ...measures];

const signatureOfOutput = ({ value, measure }: Output) => signatureOf(value ?? measure);
