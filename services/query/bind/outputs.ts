import { TIME_BUCKETS } from "../../../state/query.js";
import type { Column } from "../../../state/table.js";
import { uniqueName } from "../../sources/catalogue/names.js";
import { isHeld } from "../../sources/catalogue/roles.js";
import { snakeCase, wordsOf } from "../../text/words.js";
import { COUNT_WORDS } from "../../units/counts.js";
import {
  aggregatesOf,
  type BoundMeasure,
  fieldsOf,
  type MeasureOutput,
  signatureOf,
  type Value,
  type ValueOutput,
} from "../bound.js";
import type { ResolvedField } from "../paths.js";
import { determines } from "../routes.js";
import { describeMeasure, nameMeasure } from "../words/measures.js";
import { describeValue } from "../words/values.js";
import { addsUp } from "./measure.js";

const FIGURE = new RegExp(
  `\\d|^${COUNT_WORDS}|^(hundred|thousand|[mb]illion|trillion|dozen|half|double|twice|triple)s?$`,
);

const piecesOf = (text: string) => wordsOf(text).flatMap((word) => word.split(/(\d+)/));

export const isTimeline = (value: Value): boolean =>
  value.kind === "field" &&
  (value.part
    ? TIME_BUCKETS.some((bucket) => bucket === value.part)
    : value.type === "date" || value.type === "timestamp" || value.field.column.calendar === "year");

/** Collects the columns of a result, each once and under a name of its own. */
export class Outputs {
  readonly values: ValueOutput[] = [];
  readonly measures: MeasureOutput[] = [];
  private readonly taken = new Set<string>();

  constructor(private readonly aggregated: boolean) {}

  find(value: Value): ValueOutput | undefined {
    const signature = signatureOf(value);
    return this.values.find((output) => signatureOf(output.value) === signature);
  }

  addValue(value: Value, implied?: boolean): ValueOutput {
    const known = this.find(value);
    if (known) return known;
    const info = value.kind === "field" && !value.part ? value.field.column : undefined;
    const isMeasure = !this.aggregated && value.type === "number" && (info?.role ?? "measure") === "measure";
    const column: Column = {
      name: uniqueName(nameValue(value), this.taken),
      ...(value.unit && { unit: value.unit }),
      synonyms: [describeValue(value), ...(info?.synonyms ?? [])],
      role: isMeasure ? "measure" : this.aggregated && isTimeline(value) ? "time" : "label",
    };
    const output = { value, column, implied };
    this.values.push(output);
    return output;
  }

  /** Call it after the groups are known. A measure under a name of its own gets a column of its own. */
  addMeasure(measure: BoundMeasure, { as, implied }: { as?: string; implied?: boolean } = {}): MeasureOutput {
    const signature = signatureOf(measure);
    const known = this.measures.find((output) => signatureOf(output.measure) === signature);
    if (known && !as) return known;
    const words = describeMeasure(measure);
    // Prose shows column names unchecked, so a name may hold only such figures as the measure itself does.
    const own = piecesOf(words);
    const honest = as && snakeCase(as) && piecesOf(as).every((word) => !FIGURE.test(word) || own.includes(word));
    const [value] = measure.kind === "aggregate" && /min|max/.test(measure.fn) ? measure.values : [];
    const aggregates = aggregatesOf(measure);
    const fields = aggregates.flatMap(({ values }) => values.flatMap(fieldsOf));
    const column: Column = {
      name: uniqueName(!honest ? nameMeasure(measure) : /^\w+$/.test(as) ? as : snakeCase(as), this.taken),
      ...(measure.unit && { unit: measure.unit }),
      synonyms: [...new Set([words, ...fields.flatMap(({ column }) => column.synonyms)])],
      role: value && value.type !== "number" ? "label" : "measure",
      additive:
        addsUp(measure) &&
        !aggregates.some(({ route }) => overlaps(route, this.values)) &&
        !this.hasUnlikeGroups(fields),
    };
    const output = { measure, column, implied };
    this.measures.push(output);
    return output;
  }

  /** Groups by currency, or by budget and actual, have no total. Nor has a balance over time. */
  private hasUnlikeGroups(measured: ResolvedField[]): boolean {
    const isOverTime = this.values.some(({ value }) => isTimeline(value));
    if (isOverTime && measured.some(({ table, column }) => isHeld(table, column))) return true;
    const isUnit = (name: string) => measured.some(({ column }) => column.unitFrom?.split(".").at(-1) === name);
    return this.values
      .flatMap(({ value }) => fieldsOf(value))
      .some(({ column }) => column.separates || isUnit(column.name));
  }
}

/** Whether one row at the end of `route` can fall into several groups. */
export const overlaps = (route: Parameters<typeof determines>[0], groups: ValueOutput[]): boolean =>
  groups.some(({ value }) => fieldsOf(value).some((field) => !determines(route, field.route)));

function nameValue(value: Value): string {
  if (value.kind !== "field") return snakeCase(describeValue(value));
  if (value.part) return value.part;
  const { column, route } = value.field;
  return route.length === 0 ? column.name : snakeCase(describeValue(value)) || column.name;
}
