import { z } from "zod";
import { counted, formatLabel, isMeasure } from "../../../../services/text/prose.js";
import { listOf } from "../../../../services/text/words.js";
import { readUnit } from "../../../../services/units/spellings.js";
import { AssayError } from "../../../../state/errors.js";
import type { ToolContext } from "../../../../state/specialist.js";
import type { Column, Table } from "../../../../state/table.js";
import { declined } from "../amount.js";
import { isDifference } from "../operands.js";
import { describeStep, endOf, GRAINS, type Grain, startOf, writeStamp } from "./clock.js";
import { COVERED, type Timeline, timelineOf } from "./timeline.js";

export const Name = z
  .string()
  .max(120)
  .regex(/^[\p{L}_][\p{L}\d_]*$/u, "Use letters, digits and _")
  .refine((name) => name !== "time" && name !== COVERED.name, "That name is taken");

interface Series {
  label: string;
  column: Column;
  line: Timeline;
  values: Float64Array;
}

interface Paired extends Pick<Timeline, "stamps" | "starts" | "step" | "lengths" | "changes"> {
  columns: Column[];
  /** For each column, its value in each interval. */
  values: number[][];
  /** How the series were brought together. */
  method: string;
  warnings: string[];
}

export const wasOrWere = (count: number): string => (count === 1 ? "was" : "were");

/** Power and temperature never add up over time, though the power of two meters does. */
export async function addsUp(column: Column, table: Table, { data }: ToolContext): Promise<boolean> {
  if (/power|temperature/.test(readUnit(column.unit ?? "")?.dimension ?? "")) return false;
  if (column.additive !== undefined || table.tool !== "query") return column.additive ?? false;
  const tables = (await data.catalogue()).tables.filter(({ source }) => source === table.source);
  return tables.some(({ columns }) => columns.some(({ name, additive }) => name === column.name && additive));
}

async function seriesOf(name: string, reference: string, context: ToolContext): Promise<Series> {
  const { table, params, column: wanted } = context.resolve(reference);
  const index = table?.columns.findIndex((column) => column.name === wanted) ?? -1;
  const own = table?.columns[index];
  const label = name.replaceAll("_", " ");
  if (table && own && table.rows.every((row) => row[index] === null)) {
    throw declined(`There are no readings for ${label} at those times, so there is nothing to compare.`);
  }
  if (!table || !own || !isMeasure(table, index)) {
    throw new AssayError("bad_query", `${reference} is not a column of numbers. Write \${step[0].data.*.column}.`);
  }
  const additive = await addsUp(own, table, context);
  const line = timelineOf(table, params, context.settings.timeZone);
  const difference = isDifference(own) || undefined;
  const column: Column = { name, unit: own.unit, synonyms: own.synonyms, role: "measure", additive, difference };
  return { label, column, line, values: line.read(index, additive) };
}

/** One series over the intervals of another: the sum, the number and the length of its readings in each. */
function gathered({ line, values }: Series, grid: Timeline) {
  const zeros = () => grid.starts.map(() => 0);
  const [sums, counts, lengths] = [zeros(), zeros(), zeros()];
  let at = 0;
  for (const [row, value] of values.entries()) {
    const start = line.starts[row] ?? 0;
    while ((grid.ends[at] ?? Infinity) <= start) at++;
    if (Number.isNaN(value) || start < (grid.starts[at] ?? Infinity)) continue;
    sums[at] = (sums[at] ?? 0) + value;
    counts[at] = (counts[at] ?? 0) + 1;
    lengths[at] = (lengths[at] ?? 0) + (line.lengths?.[row] ?? 0);
  }
  return { sums, counts, lengths };
}

/** Pairs at the coarsest rate first, so that a mean over a longer interval covers the same times in every series. */
export async function pairSeries(references: [string, string][], context: ToolContext, every?: Grain): Promise<Paired> {
  const all = await Promise.all(references.map(([name, reference]) => seriesOf(name, reference, context)));
  const coarsest = all.reduce((a, b) => (b.line.step > a.line.step ? b : a));
  const grid = coarsest.line;
  if (every && GRAINS[every] < grid.step) {
    throw declined(`${coarsest.label} has one value per ${describeStep(grid.step)}, too few for one per ${every}.`);
  }
  const parts = all.map((series) => ({ ...series, ...gathered(series, grid) }));
  const shared = [...grid.starts.keys()].filter((at) => parts.every(({ counts }) => counts[at]));
  if (shared.length === 0) {
    const spans = all.map(
      ({ label, line }) => `${label} runs from ${formatLabel(line.stamps[0])} to ${formatLabel(line.stamps.at(-1))}`,
    );
    throw declined(`The series have no time in common: ${listOf(spans)}.`);
  }
  // Readings that come a little early or late still fill their interval.
  const lengthAt = (at: number) => {
    const whole = grid.lengths?.[at] ?? 0;
    const filled = ({ lengths, line }: (typeof parts)[number]) =>
      line.step < grid.step && whole - (lengths[at] ?? 0) < line.step / 2 ? whole : (lengths[at] ?? 0);
    return Math.min(whole, ...parts.map(filled));
  };
  const lengths = all.every(({ line }) => line.lengths) ? shared.map(lengthAt) : undefined;
  const finer = all.filter(({ line }) => line.step < grid.step);
  const partial = lengths?.filter(
    (length, row) => finer.length > 0 && length < (grid.lengths?.[shared[row] ?? 0] ?? 0),
  );
  const reductions = finer.map(({ label, column }) => `${label} ${column.additive ? "summed" : "averaged"}`);
  const how = finer.length > 0 ? `, with ${listOf(reductions)} over the interval that starts at each stamp` : "";
  const paired: Paired = {
    stamps: shared.map((at) => grid.stamps[at] ?? ""),
    starts: shared.map((at) => grid.starts[at] ?? 0),
    step: grid.step,
    lengths,
    changes: grid.changes,
    columns: all.map(({ column }) => column),
    values: parts.map(({ sums, counts, column }) =>
      shared.map((at) => (sums[at] ?? 0) / (column.additive ? 1 : (counts[at] ?? 1))),
    ),
    method: `${listOf(all.map(({ label }) => label))} paired per ${describeStep(grid.step)}${how}`,
    warnings: [
      ...parts.flatMap((part) =>
        leftOut(
          part,
          shared.reduce((sum, at) => sum + (part.counts[at] ?? 0), 0),
        ),
      ),
      ...(partial?.length
        ? [`${counted(partial.length, "interval")} ${wasOrWere(partial.length)} only partly covered by readings.`]
        : []),
    ],
  };
  return every && GRAINS[every] > grid.step ? coarsened(paired, every) : paired;
}

function leftOut({ label, values, line }: Series, used: number): string[] {
  const empty = values.filter(Number.isNaN).length;
  const alone = values.length - empty - used;
  const noun = Object.values(GRAINS).includes(line.step) ? describeStep(line.step) : "reading";
  const sentence = (count: number, lack: string) =>
    count > 0 ? [`${counted(count, noun)} of ${label} had no ${lack} and ${wasOrWere(count)} left out.`] : [];
  return [...sentence(empty, "value"), ...sentence(alone, "partner")];
}

/** Each bucket's start, and the range of the ordered times that fall in it. */
export function bucketsOf(starts: number[], grain: Grain): { start: number; from: number; to: number }[] {
  const buckets: ReturnType<typeof bucketsOf> = [];
  let end = -Infinity;
  for (const [at, time] of starts.entries()) {
    const last = buckets.at(-1);
    if (last && time < end) last.to = at + 1;
    else {
      const start = startOf(time, grain);
      buckets.push({ start, from: at, to: at + 1 });
      end = endOf(start, GRAINS[grain]);
    }
  }
  return buckets;
}

function coarsened(paired: Paired, every: Grain): Paired {
  const buckets = bucketsOf(paired.starts, every);
  const totals = (term: (at: number) => number) =>
    buckets.map(({ from, to }) => {
      let sum = 0;
      for (let at = from; at < to; at++) sum += term(at);
      return sum;
    });
  const weight = (at: number) => paired.lengths?.[at] ?? 1;
  const weights = totals(weight);
  return {
    ...paired,
    stamps: buckets.map(({ start }) => writeStamp(start, every)),
    starts: buckets.map(({ start }) => start),
    step: GRAINS[every],
    lengths: paired.lengths && weights,
    values: paired.values.map((values, index) =>
      paired.columns[index]?.additive
        ? totals((at) => values[at] ?? 0)
        : totals((at) => (values[at] ?? 0) * weight(at)).map((sum, bucket) => sum / (weights[bucket] ?? 1)),
    ),
    method: `${paired.method}, then by ${every}`,
  };
}
