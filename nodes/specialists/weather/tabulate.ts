import { mean, sum } from "../../../services/numbers.js";
import { describePeriod } from "../../../services/time/describe.js";
import { conversion } from "../../../services/units/convert.js";
import { timeOf } from "../../../services/weather/clock.js";
import { DAY } from "../../../services/weather/series-reply.js";
import { describeCode, type Statistic, VARIABLES } from "../../../services/weather/variables.js";
import type { Column, Rows } from "../../../state/table.js";
import { type Output, outputsOf, type WeatherInput } from "./input.js";

/** One hour or day, at its wall-clock start, with a cell for each output in its variable's own unit. */
export interface Sample {
  wall: number;
  cells: (number | null)[];
  forecast: boolean;
}

const REDUCE: Record<Statistic, (values: number[]) => number> = {
  sum,
  mean,
  min: (values) => values.reduce((a, b) => Math.min(a, b)),
  max: (values) => values.reduce((a, b) => Math.max(a, b)),
};

const LABEL_LENGTH = { hour: 16, day: 10, month: 7, period: 0 };

/** Whether the hour or day that starts at `wall` is among the hours and days asked for. */
export function isWanted(wall: number, { hours, days }: WeatherInput): boolean {
  if (days && (new Date(wall).getUTCDay() % 6 === 0) !== (days === "weekends")) return false;
  if (!hours) return true;
  const [time, from] = [timeOf(wall).slice(11), `${hours.from.slice(0, 2)}:00`];
  return hours.from < hours.to ? time >= from && time < hours.to : time >= from || time < hours.to;
}

/** "on weekdays from 08:00 to 18:00, in March 2024" */
export function describeWindow({ from, to, hours, days }: WeatherInput): string {
  const within = [days && `on ${days}`, hours && `from ${hours.from} to ${hours.to}`].filter(Boolean).join(" ");
  return [within, describePeriod({ from, to })].filter(Boolean).join(", ");
}

function cellOf(samples: Sample[], { variable, statistic, unit }: Output, index: number): number | string | null {
  const values = samples.flatMap(({ cells }) => cells[index] ?? []);
  if (values.length === 0) return null;
  const value = REDUCE[statistic](values);
  if (!unit) return describeCode(value);
  const { factor = 1, offset = 0 } = conversion(VARIABLES[variable].unit ?? unit, unit) ?? {};
  // Adding tenths leaves noise in the last digits.
  return Number((value * factor + offset).toPrecision(13));
}

/** A row for each hour, day or month. The hour that the clocks repeat is one row. */
export function tabulate(samples: Sample[], input: WeatherInput, step: number): Rows {
  const outputs = outputsOf(input);
  const groups = new Map<string, Sample[]>();
  for (const sample of samples) {
    const label = timeOf(sample.wall).slice(0, LABEL_LENGTH[input.every]);
    const group = groups.get(label) ?? [];
    groups.set(label, group);
    group.push(sample);
  }
  const [only] = outputs.length === 1 ? outputs : [];
  const extreme = input.every === "period" && only?.unit && (only.statistic === "min" || only.statistic === "max");
  const timeOfExtreme = (group: Sample[]) => {
    const value = REDUCE[only?.statistic ?? "max"](group.flatMap(({ cells }) => cells[0] ?? []));
    return timeOf(group.find(({ cells }) => cells[0] === value)?.wall ?? 0).slice(0, step === DAY ? 10 : 16);
  };
  const timed = input.every !== "period" || extreme;
  const rows = [...groups].map(([label, group]) => [
    ...(timed ? [extreme ? timeOfExtreme(group) : label] : []),
    ...outputs.map((output, index) => cellOf(group, output, index)),
    group.some(({ forecast }) => forecast) ? "forecast" : "observed",
  ]);
  const columns = outputs.map(({ name, unit, statistic }): Column => {
    return unit ? { name, unit, role: "measure", additive: statistic === "sum" } : { name, role: "label", spare: true };
  });
  const time: Column[] = timed ? [{ name: "time", role: "time" }] : [];
  return { columns: [...time, ...columns, { name: "kind", role: "label", spare: true }], rows };
}

/** Says how many values of each variable are missing. The result is `complete` while no more than a tenth are. */
export function missingValues(samples: Sample[], input: WeatherInput, step: number, source: string) {
  const counts = outputsOf(input).map(({ variable }, index) => {
    return [variable, samples.filter(({ cells }) => cells[index] === null).length] as const;
  });
  const warnings = [...new Map(counts.filter(([, count]) => count > 0))].map(([variable, count]) => {
    const { label, statistics } = VARIABLES[variable];
    const effect = statistics[0] === "sum" ? ", so totals may be too low" : "";
    const share = `${count} of ${samples.length} ${step === DAY ? "days" : "hours"}`;
    return `${source} has no ${label} for ${share}, which ${count === 1 ? "is" : "are"} left out${effect}.`;
  });
  return { warnings, complete: counts.every(([, count]) => count <= samples.length / 10) };
}
