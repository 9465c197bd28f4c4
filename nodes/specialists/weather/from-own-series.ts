import { bindQuery } from "../../../services/query/bind/query.js";
import { runQuery } from "../../../services/query/run.js";
import { capitalize, listOf } from "../../../services/text/words.js";
import { describePeriod } from "../../../services/time/describe.js";
import { conversion } from "../../../services/units/convert.js";
import { dateOf, floorTo, instantOf, wallClock, wallOf } from "../../../services/weather/clock.js";
import { findOwnSeries, isSamePlace, type OwnSeries } from "../../../services/weather/own-series.js";
import { DAY, HOUR } from "../../../services/weather/series-reply.js";
import { type Statistic, VARIABLES, type Variable } from "../../../services/weather/variables.js";
import type { Catalogue } from "../../../state/catalogue.js";
import type { Assumption } from "../../../state/evidence.js";
import type { Query } from "../../../state/query.js";
import type { Result, ToolContext } from "../../../state/specialist.js";
import { outputsOf, type WeatherInput, windowOf } from "./input.js";
import { describeWindow, isWanted, missingValues, type Sample, tabulate } from "./tabulate.js";

/** One variable's statistics for each hour (or day, if that is all there is), in the variable's own unit. */
async function readOwn(
  { table, column, time, filters }: OwnSeries,
  { variable, statistics }: { variable: Variable; statistics: Statistic[] },
  { from, to }: WeatherInput,
  catalogue: Catalogue,
  context: ToolContext,
) {
  const info = catalogue.tables.find(({ name }) => name === table);
  const [measure, clock] = [column, time].map((wanted) => info?.columns.find(({ name }) => name === wanted));
  const { unit = "", label } = VARIABLES[variable];
  const scale = conversion(measure?.unit ?? unit, unit);
  if (!scale) return undefined;
  const daily = clock?.type === "date";
  const query: Query = {
    table,
    measures: statistics.map((fn) => ({ fn, column })),
    filters: [...filters, { column: time, period: { from, to } }],
    groupBy: [{ column: time, part: daily ? "day" : "hour" }],
  };
  const { rows, complete } = await runQuery(query, bindQuery(query, catalogue), context);
  const converted = (cell: unknown) => (typeof cell === "number" ? cell * scale.factor + scale.offset : null);
  const tags = filters.flatMap((filter) => ("value" in filter ? `, ${filter.column} ${filter.value}` : []));
  const assumed: Assumption = { name: `unit of the outdoor ${label}`, value: measure?.unit ?? unit, from: "default" };
  return {
    variable,
    statistics,
    values: new Map(rows.map(([start, ...cells]) => [wallOf(String(start)), cells.map(converted)])),
    step: daily ? DAY : HOUR,
    complete,
    source: info?.source ?? table,
    name: `${column} in ${table}${tags.join("")}`,
    assumptions: measure?.unit && !measure.unitAssumed ? [] : [assumed],
    warnings: [...(info?.warnings ?? []), ...(measure?.warnings ?? [])],
  };
}

/** The user's own outdoor readings, in the columns that the service's would have. Undefined when there are none. */
export async function fromOwnSeries(input: WeatherInput, context: ToolContext): Promise<Result | undefined> {
  const { timeZone, place: home } = context.settings;
  const place = input.place ?? home ?? undefined;
  const catalogue = await context.data.catalogue();
  // The sample is made up, so it never stands in for a real place.
  if (place && (catalogue.sample || (home && !isSamePlace(place, home)))) return undefined;
  const outputs = outputsOf(input);
  const read = await Promise.all(
    [...new Set(input.variables)].map((variable) => {
      const series = findOwnSeries(catalogue, variable, place);
      const statistics = outputs.flatMap((output) => (output.variable === variable ? output.statistic : []));
      return series && readOwn(series, { variable, statistics }, input, catalogue, context);
    }),
  );
  const found = read.flatMap((series) => series ?? []);
  const step = found[0]?.step;
  const own = found.filter((series) => series.step === step && series.values.size > 0);
  if (!step || own.length === 0 || (step === DAY && (input.every === "hour" || input.hours))) return undefined;

  // Rows run from the first reading to the last, so that a long period costs no more than the readings do.
  const asked = windowOf(input);
  const times = own.flatMap(({ values }) => [...values.keys()]);
  const [first, last] = [times.reduce((a, b) => Math.min(a, b)), times.reduce((a, b) => Math.max(a, b))];
  const wall = wallClock(timeZone);
  const kept = { ...input, variables: own.map(({ variable }) => variable) };
  const samples: Sample[] = [];
  const add = (at: number) => {
    const cells = own.flatMap(({ values, statistics }) => values.get(at) ?? statistics.map(() => null));
    if (isWanted(at, input) && at !== samples.at(-1)?.wall) samples.push({ wall: at, cells, forecast: false });
  };
  if (step === DAY) for (let day = first; day <= last; day += DAY) add(day);
  else for (let at = instantOf(first, timeZone); wall(at) <= last; at += HOUR) add(floorTo(wall(at), HOUR));
  if (samples.every(({ cells }) => cells.every((cell) => cell === null))) return undefined;

  // The hours and days that are asked for repeat every week.
  const wantsAny = (from: number, to: number) =>
    Array.from({ length: Math.min(to - from, 7 * DAY) / step }).some((_, index) =>
      isWanted(from + index * step, input),
    );
  const short = wantsAny(floorTo(asked.from, step), first) || wantsAny(last + step, asked.to);
  const missing = missingValues(samples, kept, step, "Your outdoor series");
  const labelsOf = (variables: Variable[], type?: "disjunction") =>
    listOf(
      variables.map((variable) => VARIABLES[variable].label),
      type,
    );
  const absent = input.variables.filter((variable) => !kept.variables.includes(variable));
  const names = listOf(own.map(({ name }) => name));
  const whose = catalogue.sample ? "the bundled sample's" : "your own";
  const covered = describePeriod({ from: dateOf(first), to: dateOf(last) });
  return {
    table: tabulate(samples, kept, step),
    source: listOf([...new Set(own.map(({ source }) => source))]),
    interpretation: `${capitalize(`outdoor ${labelsOf(kept.variables)}`)} ${describeWindow(input)}, from ${names}`,
    assumptions: own.flatMap(({ assumptions }) => assumptions),
    complete: missing.complete && !short && own.every(({ complete }) => complete),
    missing: absent.length > 0 ? [`Your outdoor series has no ${labelsOf(absent, "disjunction")}.`] : [],
    warnings: [
      place
        ? `The outdoor values are ${whose} (${names}), and are not known to be for ${place}.`
        : `No place was named, so the outdoor values are ${whose} (${names}).`,
      ...(short ? [`Your outdoor series covers only a part of the period: it has readings ${covered}.`] : []),
      ...missing.warnings,
      ...own.flatMap(({ warnings }) => warnings),
    ],
  };
}
