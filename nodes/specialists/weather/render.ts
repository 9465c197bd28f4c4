import { columnIndex } from "../../../services/text/cells.js";
import { cell, formatLabel, name, restated, rowCount, series } from "../../../services/text/prose.js";
import { meanOf, totalOf } from "../../../services/text/tallies.js";
import { capitalize } from "../../../services/text/words.js";
import { WEATHER_CREDIT } from "../../../services/weather/service.js";
import { type Statistic, VARIABLES } from "../../../services/weather/variables.js";
import type { Prose } from "../../../state/evidence.js";
import type { RenderContext, StepResult } from "../../../state/specialist.js";
import type { Table } from "../../../state/table.js";
import { SERVICE_SOURCE } from "./from-service.js";
import { type Output, outputsOf, WeatherInput } from "./input.js";
import { describeWindow } from "./tabulate.js";

type Shown = Output & { index: number };

const WORDS: Record<Statistic, string> = { mean: "mean", min: "lowest", max: "highest", sum: "total" };

const titleOf = ({ variable, statistic }: Output): string => `${WORDS[statistic]} ${VARIABLES[variable].label}`;
const when = (time: unknown): string => `${String(time).length > 7 ? "on" : "in"} ${formatLabel(time)}`;

/** "light rain, 4 °C to 9 °C, precipitation 2 mm": a row as a forecast words it. */
function outlook(table: Table, row: number, outputs: Shown[]): Prose {
  const filled = outputs.filter(({ index }) => table.rows[row]?.[index] !== null);
  const parts = [...new Set(filled.map(({ variable }) => variable))].map((variable): Prose => {
    const own = filled.filter((output) => output.variable === variable);
    const of = (statistic: Statistic) => own.find((output) => output.statistic === statistic);
    const [low, high, first] = [of("min"), of("max"), own[0]];
    const at = (output?: Shown) => cell(table, row, output?.index ?? -1);
    const { label } = VARIABLES[variable];
    if (!first?.unit) return at(first);
    if (low && high) return [`${label} `, at(low), " to ", at(high), " (mean ", at(first), ")"];
    if (high && high !== first) return [`${label} up to `, at(high)];
    const isHour = String(table.rows[row]?.[0]).length > 10;
    if (high && !isHour && high.name === variable) return [`${label} `, at(high), " in the likeliest hour"];
    return [`${first.name === variable ? label : titleOf(first)} `, at(first)];
  });
  return parts.length > 0 ? parts.map((part, index) => [index ? ", " : "", part]) : "no values";
}

/** What the rows come to, in one figure for each column. An extreme comes with its time. */
function overall(table: Table, output: Shown): Prose[] {
  const { index, statistic, name: column } = output;
  const values = table.rows.flatMap((cells, row) => {
    const value = cells[index];
    return typeof value === "number" ? { row, value } : [];
  });
  if (values.length === 0) return [];
  const title = `${titleOf(output)} `;
  if (statistic === "mean") return [[title, meanOf(table, column)]];
  if (statistic === "sum") return [[title, totalOf(table, column)]];
  const sign = statistic === "max" ? 1 : -1;
  const { row } = values.reduce((best, next) => (sign * next.value > sign * best.value ? next : best));
  const timed = table.columns[0]?.role === "time";
  return [[title, cell(table, row, index), timed ? name(` (${when(table.rows[row]?.[0])})`) : ""]];
}

/** Answers "will it rain?" in words, before the figures. */
function verdict(table: Table, [only, other]: Shown[], forecast: boolean): Prose[] {
  if (!only || other || only.statistic !== "sum" || table.complete === false) return [];
  const { label } = VARIABLES[only.variable];
  const any = table.rows.some((cells) => Number(cells[only.index]) > 0);
  if (forecast) return [any ? `${capitalize(label)} is forecast.` : `No ${label} is forecast.`];
  return any ? [] : [`There was no ${label}.`];
}

export function render({ params, table }: StepResult, { items }: RenderContext): Prose[] | undefined {
  const input = WeatherInput.safeParse(params).data;
  if (!table || !input) return undefined;
  const outputs = outputsOf(input).flatMap((output) => {
    const index = columnIndex(table, output.name);
    return index < 0 ? [] : { ...output, index };
  });
  const place = table.source?.startsWith(SERVICE_SOURCE) ? table.source.slice(SERVICE_SOURCE.length) : undefined;
  const ahead = table.rows.filter((cells) => cells.at(-1) === "forecast").length;
  const kind = ahead === 0 ? "Weather" : ahead === table.row_count ? "Forecast" : "Weather and forecast";
  const subject = place ? `${kind} for ${place}` : "Your outdoor readings";
  const part = table.complete === false ? " (in part)" : "";
  const heading = [name(`${subject}, `), restated(describeWindow(input), table), part, ":"];
  const credit = place ? [name(`\n${WEATHER_CREDIT.title} (${WEATHER_CREDIT.url}).`)] : [];
  const said = verdict(table, outputs, ahead > 0);
  if (table.row_count === 1 && (input.every === "hour" || input.every === "day"))
    return [[heading, " ", outlook(table, 0, outputs), "."], ...said, ...credit];

  // An hour has one value, so its column gives the extremes too.
  const extremes = (output: Shown): Shown[] =>
    input.every === "hour" && output.statistic === "mean"
      ? VARIABLES[output.variable].statistics.map((statistic) => ({ ...output, statistic }))
      : [output];
  const listed = input.every !== "period" && table.row_count <= 3 * items;
  const summed = listed && input.variables.length > 2 ? [] : outputs;
  const figures = summed.flatMap(extremes).flatMap((output) => overall(table, output));
  const lines = table.rows.slice(0, listed ? undefined : 0).map((cells, row) => {
    const mark = kind === "Weather and forecast" ? ` (${cells.at(-1)})` : "";
    return [name(`\n- ${formatLabel(cells[0])}${mark}: `), outlook(table, row, outputs), "."];
  });
  const rest = listed || input.every === "period" ? [] : [["The table has all ", rowCount(table), ` ${input.every}s.`]];
  const lead =
    figures.length > 0
      ? [[heading, " ", series(figures), "."], ...lines]
      : [[heading, lines[0] ?? ""], ...lines.slice(1)];
  return [lead[0] ?? "", ...said, ...lead.slice(1), ...rest, ...credit];
}
