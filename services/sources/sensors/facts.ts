import type { ColumnInfo, TableInfo } from "../../../state/catalogue.js";
import type { Data, SeriesFacts, SeriesRequest } from "../../../state/source.js";
import { quoteName, quoteText } from "../../query/quote.js";
import { FEWEST_STEPS, GAP_STEPS, isSpike, JUMP_DEVIATIONS, NEIGHBOURS, REGULAR_SHARE } from "./flaws.js";

type Field = SeriesRequest["fields"][number];

const listed = (cell: unknown): unknown[] => (Array.isArray(cell) ? cell : []);
const numbers = (cell: unknown) => listed(cell).map(Number);
const instant = (time: string) => `epoch_ms(${time}::TIMESTAMPTZ)`;
const local = (time: number | undefined, open: string) =>
  time === undefined ? `TIMESTAMP '${open}'` : `make_timestamptz(${Math.round(time)}::BIGINT * 1000)::TIMESTAMP`;

export const isReading = ({ role, type }: ColumnInfo): boolean => role === "measure" && type === "number";

/** The time column, as a field, stands for whole rows: it has a value, always the same, where any reading has one. */
function cellOf({ columns, series }: TableInfo, { name }: Field): string {
  if (name !== series?.time) return quoteName(name);
  return `CASE WHEN coalesce(${columns.filter(isReading).map((column) => quoteName(column.name))}) IS NOT NULL THEN 0 END`;
}

/**
 * One row for each series. Times are local, so a silence is a gap only if both the clock and the time that passed say
 * so, and the two passes through the hour that repeats count as one.
 */
function factsSql(table: TableInfo, field: Field, { tags, from, to }: SeriesRequest): string {
  const { name, series } = table;
  const [time, value] = [quoteName(series?.time ?? ""), cellOf(table, field)];
  const [start, end] = [local(from, "-infinity"), local(to, "infinity")];
  const chosen = Object.entries(tags).map(
    ([tag, values]) => `${quoteName(tag)} IN (${["NULL", ...values.map(quoteText)]})`,
  );
  const place = `[${(series?.by ?? []).map((tag) => `${quoteName(tag)}::VARCHAR`)}]::VARCHAR[]`;
  return `WITH readings AS NOT MATERIALIZED (
      SELECT hash(${["1", ...(series?.by ?? []).map(quoteName)]}) AS id, ${place} AS place, ${time} AS t, ${value} AS v
      FROM ${quoteName(name)} WHERE ${[`${time} IS NOT NULL`, `${value} IS NOT NULL`, ...chosen].join(" AND ")}
    ), ends AS MATERIALIZED (
      SELECT id, any_value(place) AS place, min(t) AS first, max(t) AS last,
        coalesce(list_min(max(t, ${NEIGHBOURS}) FILTER (t < ${start})), min(t)) AS earliest,
        coalesce(list_max(min(t, ${NEIGHBOURS}) FILTER (t >= ${end})), max(t)) AS latest,
        ${field.leastJump ?? `${JUMP_DEVIATIONS} * stddev_samp(v) FILTER (t >= ${start} AND t < ${end})`}::DOUBLE AS least_jump
      FROM readings GROUP BY id
    ), near AS MATERIALIZED (
      SELECT id, t, v, row_number() OVER w AS n, lag(t) OVER w AS previous, nullif(epoch_ms(t) - epoch_ms(lag(t) OVER w), 0) AS step,
        greatest(least(v - lag(v) OVER w, v - lead(v) OVER w), least(lag(v) OVER w - v, lead(v) OVER w - v)) > least_jump AS leaps
      FROM readings JOIN ends USING (id) WHERE t BETWEEN earliest AND latest WINDOW w AS (PARTITION BY id ORDER BY t)
    ), rates AS MATERIALIZED (
      SELECT id, quantile_disc(step, 0.5) AS usual FROM near GROUP BY id HAVING count(step) >= ${FEWEST_STEPS}
    ), regular AS MATERIALIZED (
      SELECT id, usual FROM near JOIN rates USING (id) GROUP BY ALL
      HAVING avg((abs(step - usual) <= usual / 2)::INTEGER) >= ${REGULAR_SHARE}
    ), gaps AS (
      SELECT id, list([${instant("previous")}, ${instant("t")}] ORDER BY t) AS gaps FROM near JOIN regular USING (id)
      WHERE step > ${GAP_STEPS} * usual AND t > ${start} AND previous < ${end} GROUP BY id
    ), around AS (
      SELECT id, n AS centre, t AS at_time, v AS at_value, n + unnest(range(-${NEIGHBOURS}, ${NEIGHBOURS + 1})) AS n
      FROM near WHERE leaps AND t >= ${start} AND t < ${end}
    ), leaps AS (
      SELECT id, list(leap ORDER BY centre) AS leaps FROM (
        SELECT id, centre, [[${instant("at_time")}, at_value], list(v ORDER BY n) FILTER (n < centre), list(v ORDER BY n) FILTER (n > centre)] AS leap
        FROM around JOIN near USING (id, n) GROUP BY id, centre, at_time, at_value
      ) GROUP BY id
    )
    SELECT place, ${instant("first")}, ${instant("last")}, usual, least_jump, gaps, leaps
    FROM ends LEFT JOIN regular USING (id) LEFT JOIN gaps USING (id) LEFT JOIN leaps USING (id) ORDER BY place`;
}

/** The facts of a table whose rows are in the engine. */
export async function scannedFacts(table: TableInfo, request: SeriesRequest, data: Data): Promise<SeriesFacts[]> {
  const ofField = async (field: Field) => {
    const { rows } = await data.select(factsSql(table, field, request), [table.name], { signal: request.signal });
    return rows.map(([place, first, last, usual, leastJump, gaps, leaps]): SeriesFacts => {
      const spikes = listed(leaps).flatMap((leap) => {
        const [[time = 0, value = 0] = [], before = [], after = []] = listed(leap).map(numbers);
        return isSpike(before, value, after, Number(leastJump)) ? { time, value } : [];
      });
      return {
        tags: listed(place).map((tag) => (tag === null ? null : String(tag))),
        field: field.name,
        first: Number(first),
        last: Number(last),
        intervalMs: usual === null ? undefined : Number(usual),
        gaps: listed(gaps)
          .map(numbers)
          .flatMap(([after = 0, before = 0]) => (before - after > GAP_STEPS * Number(usual) ? { after, before } : [])),
        spikes,
      };
    });
  };
  return (await Promise.all(request.fields.map(ofField))).flat();
}
