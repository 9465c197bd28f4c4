import { z } from "zod";
import { sum } from "../../../../services/numbers.js";
import { counted, isMeasure } from "../../../../services/text/prose.js";
import { snakeCase } from "../../../../services/text/words.js";
import { AssayError } from "../../../../state/errors.js";
import { defineTool, type ToolContext } from "../../../../state/specialist.js";
import type { Column, Rows, Table } from "../../../../state/table.js";
import { type Amount, decimal, declined, isTemperature, multiply } from "../amount.js";
import { inUnit } from "../calculate.js";
import { factorBetween } from "../unit-scale.js";
import { powersOf, writeUnit } from "../unit-text.js";
import { DAY, describeStep, GRAIN_NAMES, GRAINS, type Grain, HOUR, writeStamp } from "./clock.js";
import { overColumns, ROW_FUNCTIONS, rescaled, type Vector } from "./columnwise.js";
import { addsUp, bucketsOf, wasOrWere } from "./pairing.js";
import { COVERED, type Timeline, timeColumnOf, timelineOf, timeOutput } from "./timeline.js";
import { bearsOnSeries } from "./topic.js";

const Measure = z.object({
  name: z.string().min(1).max(80),
  expression: z.string(),
  fn: z.enum(["mean", "min", "max", "sum", "integral", "hours", "hours_positive"]).optional(),
  unit: z.string().optional(),
});
type Measure = z.infer<typeof Measure>;
type Reduction = NonNullable<Measure["fn"]>;

/** Over the cells that have a value, and the hours for which each holds. */
const REDUCTIONS: Record<Reduction, (cells: number[], hours: number[]) => number> = {
  mean: (cells, hours) => REDUCTIONS.integral(cells, hours) / sum(hours),
  min: (cells) => cells.reduce((a, b) => Math.min(a, b)),
  max: (cells) => cells.reduce((a, b) => Math.max(a, b)),
  sum,
  integral: (cells, hours) => sum(cells.map((cell, at) => cell * (hours[at] ?? 0))),
  hours: (_, hours) => tidy(sum(hours)),
  hours_positive: (cells, hours) => tidy(sum(hours.filter((_, at) => (cells[at] ?? 0) > 0))),
};
const NEEDS_LENGTHS = ["integral", "hours", "hours_positive"];
const ONE_HOUR = (): Amount => ({ values: [decimal(1)], unit: powersOf("h") });

const tidy = (hours: number) => Number(hours.toPrecision(10));
const unitOf = ({ unit, difference }: Amount) =>
  difference && writeUnit(unit) === "%" ? "percentage points" : writeUnit(unit) || undefined;
const isEnergy = ({ unit }: Amount) => factorBetween(unit, powersOf("kWh")) !== undefined;

export const seriesTool = defineTool({
  name: "series",
  description: `Formulas over the columns of one time series, with units, such as 120 W/K * (indoor - outdoor) or \
max(18 °C - outdoor, 0). Has + - * / ^, ${ROW_FUNCTIONS.join(", ")}. Without fn it works row by row. With fn it gives \
a row per by, or one in all. integral is over time (K·h, kWh); hours is the time covered, and hours_positive the time above zero.`,
  input: z.object({
    rows: z.string().describe("${step[0].data}"),
    by: z.enum(GRAIN_NAMES).optional(),
    measures: z.array(Measure).min(1).max(20),
  }),
  effect: "read",
  keepsReferences: true,
  suits: bearsOnSeries,
  async run({ rows, by, measures }, context) {
    const { table, params } = context.resolve(rows);
    if (!table?.row_count) throw declined("There are no readings at those times, so there is nothing to work on.");
    const reduces = by !== undefined || measures.some(({ fn }) => fn);
    if (reduces && measures.some(({ fn }) => !fn))
      throw new AssayError("bad_query", "With by or any fn, give every measure a fn.");
    const timed = reduces || timeColumnOf(table) >= 0;
    const line = timed ? timelineOf(table, params, context.settings.timeZone) : undefined;
    const work = await workerFor(table, line, context);
    const worked = measures.map((measure) => work(measure));
    const columns = worked.map(({ column }) => column);
    const result = line && reduces ? reduced(worked, line, by) : rowByRow(worked, table, line);
    const names = result.columns.map(({ name }) => name);
    const twice = names.find((name, at) => names.indexOf(name) < at);
    if (twice)
      throw new AssayError("bad_query", `Two columns would be named ${twice}. Give each measure its own name.`);
    const formulas = worked
      .map(({ fn, shown }, at) => `${columns[at]?.name} = ${fn ? `${fn}(${shown})` : shown}`)
      .join("; ");
    const empty = Math.max(...worked.map(({ cells }) => cells.filter((cell) => !Number.isFinite(cell)).length));
    if (worked.some(({ cells }) => !cells.some(Number.isFinite))) {
      throw declined("No row has the values that the formula needs, so there is nothing to work on.");
    }
    const held =
      line && measures.some(({ fn }) => fn === "integral")
        ? `. Each value holds for its ${describeStep(line.step)}, and never across a gap`
        : "";
    return {
      table: result,
      query: formulas,
      interpretation: `Calculate ${formulas}${by ? `, by ${by}` : ""}${held}`,
      constants: worked.flatMap(({ constants }) => constants).filter(({ value, unit }) => value !== 0 || unit),
      warnings: empty > 0 ? [`${counted(empty, "row")} had no value and ${wasOrWere(empty)} left out.`] : [],
    };
  },
});

type Worked = ReturnType<Awaited<ReturnType<typeof workerFor>>>;

/** Gives each measure's cells, already in the unit that its reduction will have. */
async function workerFor(table: Table, line: Timeline | undefined, context: ToolContext) {
  const columns = table.columns.filter((_, index) => isMeasure(table, index));
  const additive = await Promise.all(columns.map((column) => addsUp(column, table, context)));
  const read = (column: Column) => {
    const index = table.columns.indexOf(column);
    return (
      line?.read(index, additive[columns.indexOf(column)]) ??
      Float64Array.from(table.rows, (row) => Number(row[index] ?? Number.NaN))
    );
  };
  return ({ name, expression, fn, unit }: Measure) => {
    const { shown, constants, ...raw } = overColumns(expression, columns, read, context.resolve);
    const constant = raw.amount.values[0]?.toNumber() ?? Number.NaN;
    let vector: Vector = {
      ...raw,
      cells: raw.cells ?? new Float64Array(line?.starts.length ?? table.row_count).fill(constant),
    };
    if (fn === "integral" && isEnergy(vector.amount))
      throw declined(`${shown} is an energy already. Take its sum, not its integral.`);
    if (fn === "integral") vector = rescaled(vector, (amount) => multiply(amount, ONE_HOUR(), 1));
    const isTime = fn === "hours" || fn === "hours_positive";
    if (isTime && unit && writeUnit(powersOf(unit)) !== "h")
      throw new AssayError("bad_query", `${fn} gives hours. Leave the unit out.`);
    const wanted = unit ?? (fn === "integral" && isEnergy(vector.amount) ? "kWh" : undefined);
    if (!isTime) vector = rescaled(vector, (amount) => inUnit(amount, { expression, unit: wanted }));
    const { amount, cells = new Float64Array() } = vector;
    const column: Column = {
      name: snakeCase(name) || "value",
      unit: isTime ? "h" : unitOf(amount),
      role: "measure",
      additive: fn
        ? fn === "sum" || NEEDS_LENGTHS.includes(fn)
        : (additive[columns.findIndex((each) => each.name === expression.trim())] ?? false),
      ...(!isTime && isTemperature(amount) && { difference: amount.difference ?? false }),
    };
    return { column, cells, fn, shown, constants };
  };
}

function rowByRow(worked: Worked[], table: Table, line?: Timeline): Rows {
  const columns = worked.map(({ column }) => column);
  const cellsAt = (row: number) => worked.map(({ cells }) => cells[row]);
  if (!line) {
    const labels = (_: unknown, index: number) => !isMeasure(table, index);
    return {
      columns: [...table.columns.filter(labels), ...columns],
      rows: table.rows.map((cells, row) => [...cells.filter(labels), ...cellsAt(row)]),
    };
  }
  const { column, covered } = timeOutput(line, line.column.name);
  return {
    columns: [column, ...columns, ...(covered ? [COVERED] : [])],
    rows: line.stamps.map((stamp, row) => [stamp, ...cellsAt(row), ...(covered ? [covered[row]] : [])]),
  };
}

function reduced(worked: Worked[], { starts, step, lengths }: Timeline, by?: Grain): Rows {
  if (by && GRAINS[by] < step)
    throw declined(`The series has one value per ${describeStep(step)}, too few for one per ${by}.`);
  if (!lengths && worked.some(({ fn = "" }) => NEEDS_LENGTHS.includes(fn))) {
    throw declined("The rows do not say how long each of them lasts, so they cannot be integrated. Use hourly values.");
  }
  const buckets = by ? bucketsOf(starts, by) : [{ start: 0, from: 0, to: starts.length }];
  const rows = buckets.flatMap(({ start, from, to }) => {
    const values = worked.map(({ cells, fn = "mean" }) => {
      // A mean of days or months counts each once, as people expect.
      const weighs = lengths && (fn !== "mean" || step < DAY);
      const [present, hours]: [number[], number[]] = [[], []];
      for (let at = from; at < to; at++) {
        const cell = cells[at] ?? Number.NaN;
        if (!Number.isFinite(cell)) continue;
        present.push(cell);
        hours.push(weighs ? (lengths[at] ?? 0) / HOUR : 1);
      }
      return present.length > 0 ? REDUCTIONS[fn](present, hours) : null;
    });
    return values.every((value) => value === null) ? [] : [[...(by ? [writeStamp(start, by)] : []), ...values]];
  });
  return {
    columns: [...(by ? [{ name: by, role: "time" as const }] : []), ...worked.map(({ column }) => column)],
    rows,
  };
}
