import {
  aggregatesOf,
  type BoundMeasure,
  type Condition,
  fieldsOf,
  type MeasureOutput,
  type Output,
  signatureOf,
} from "../../../../services/query/bound.js";
import { emptyGroupsOf } from "../../../../services/query/empty-groups.js";
import type { ResolvedField } from "../../../../services/query/paths.js";
import { describeConditions } from "../../../../services/query/words/conditions.js";
import { describeAggregate, describeMeasure, pluralOf, STATISTICS } from "../../../../services/query/words/measures.js";
import { describeHaving, describeOutput, describeScope, groupNames } from "../../../../services/query/words/query.js";
import { countable, describeGroup, describeValue, rowsOf } from "../../../../services/query/words/values.js";
import { cell, figure, series } from "../../../../services/text/prose.js";
import { listOf } from "../../../../services/text/words.js";
import type { FigureSource, Prose } from "../../../../state/evidence.js";
import { baseOf } from "../caveats/small-samples.js";
import type { Sheet } from "./sheet.js";

/** A result of one row without groups. The first sentence holds every figure that was asked for. */
export function renderFigures(sheet: Sheet): Prose[] {
  const { asked, query } = sheet;
  const [first] = asked;
  if (!first) return [];
  const where = describeConditions(query.conditions);
  if (asked.length === 1) {
    const sentence = countOf(sheet, first) ?? comparisonOf(sheet, first);
    if (sentence) return [sentence];
  }
  const [, second, third] = asked;
  const both = second && !third && haveSameSides(first.measure, second.measure) && comparisonOf(sheet, first, second);
  if (both) return [both];
  if (asked.every((output) => sheet.value(0, output) === null)) return [nothingFor(sheet, first)];
  const facts = asked.map((output, index): Prose => {
    const subject = describeOutput(output) + (asked.length === 1 ? describeScope(sheet.query) : "");
    return [
      index === 0 ? "" : "the ",
      sheet.words(subject),
      " is ",
      sheet.cell(0, output),
      asked.length === 1 ? sidesOf(sheet, 0, output) : countsOf(sheet, 0, output),
    ];
  });
  const lead = asked.length > 1 && where ? ["For ", sheet.words(rowsOf(query.table) + where), ", the "] : "The ";
  return [[lead, series(facts), "."]];
}

export function thereAre(sheet: Sheet, count: unknown, shown: Prose, noun: string, rest: string): Prose {
  const lead = count === 1 && sheet.context.tone !== "casual" ? "There is " : sheet.thereAre;
  return [
    lead,
    count === 0 ? "no" : shown,
    " ",
    sheet.words((count === 1 ? countable(noun) : pluralOf(countable(noun))) + rest),
  ];
}

function countOf(sheet: Sheet, output: MeasureOutput): Prose | undefined {
  const { measure } = output;
  if (measure.kind !== "aggregate" || measure.named) return undefined;
  if (measure.fn !== "distinct" && measure.values.length > 0) return undefined;
  // There are as many different keys as rows.
  const isKey = (field: ResolvedField) => field.route.length === 0 && field.table.key.join() === field.column.name;
  const value = measure.values.find((each) => !(each.kind === "field" && !each.part && isKey(each.field)));
  const { table, conditions } = sheet.query;
  const where = describeConditions([...conditions, ...measure.conditions]);
  const among =
    !value && measure.route.length === 0
      ? where
      : `${describeConditions(measure.conditions)} among ${rowsOf(table)}${describeConditions(conditions)}`;
  const rest = value && measure.route.length === 0 ? where && ` among ${rowsOf(table)}${where}` : among;
  const noun = value ? `different ${describeGroup(value)}` : measure.table.label;
  return [thereAre(sheet, sheet.value(0, output), sheet.cell(0, output), noun, rest), "."];
}

function nothingFor(sheet: Sheet, output: MeasureOutput): Prose {
  const { measure } = output;
  const subject = sheet.words(describeOutput(output));
  const [value] = measure.kind === "aggregate" ? measure.values : [];
  if (measure.kind !== "aggregate" || !value || /stddev|correlation/.test(measure.fn)) {
    const cause =
      measure.kind === "aggregate"
        ? "too few different values match."
        : "no rows match, or what it is measured against is zero.";
    return ["There is no ", subject, sheet.words(describeScope(sheet.query)), ": ", cause];
  }
  const rows = rowsOf(sheet.query.table) + describeConditions([...sheet.query.conditions, ...measure.conditions]);
  const isFull =
    value.kind === "field" && fieldsOf(value).every(({ column, route }) => column.missing === 0 && route.length === 0);
  const lacking = isFull ? "" : ` that have any ${describeValue(value)}`;
  return [
    sheet.thereAre,
    "no ",
    sheet.words(rows + lacking),
    ", so there is no ",
    sheet.words(describeAggregate(measure)),
    ".",
  ];
}

function outputFor({ query }: Sheet, side: BoundMeasure): MeasureOutput | undefined {
  return query.measures.find(({ measure }) => signatureOf(measure) === signatureOf(side));
}

/** The two figures that a combination was worked from, in brackets. */
export function sidesOf(sheet: Sheet, row: number, { measure }: MeasureOutput, [open, close] = [" (", ")"]): Prose {
  if (measure.kind !== "combination") return "";
  const [left, right] = [outputFor(sheet, measure.left), outputFor(sheet, measure.right)];
  if (!left || !right || sheet.value(row, left) === null || sheet.value(row, right) === null) return "";
  if (measure.fn === "change") return [" (from ", sheet.cell(row, right), " to ", sheet.cell(row, left), ")"];
  const joint = { percent: " of ", ratio: " to ", difference: " against ", add: " and " }[measure.fn];
  const side = (output: MeasureOutput) => [
    sheet.cell(row, output),
    countsOf(sheet, row, output, [", ", output === left ? "," : ""]),
  ];
  return [open, side(left), joint, side(right), close];
}

/** The counts behind a rate, and nothing for any other output. */
export const countsOf = (sheet: Sheet, row: number, output: Output, around?: [string, string]): Prose =>
  output.measure && baseOf(output.measure) ? sidesOf(sheet, row, output, around) : "";

const startOf = (conditions: Condition[]) =>
  conditions.flatMap((each) => (each.kind === "period" ? (each.period.from ?? []) : []))[0];

/** True for a difference and a change between the same two figures. */
function haveSameSides(a: BoundMeasure, b: BoundMeasure): boolean {
  if (a.kind !== "combination" || b.kind !== "combination" || [a.fn, b.fn].sort().join() !== "change,difference")
    return false;
  return signatureOf(a.left) === signatureOf(b.left) && signatureOf(a.right) === signatureOf(b.right);
}

/** One measure under two conditions: "rose by 5%, from ... to ...", or "is 5% higher". `also` follows in brackets. */
function comparisonOf(sheet: Sheet, output: MeasureOutput, also?: MeasureOutput): Prose | undefined {
  const { measure } = output;
  if (measure.kind !== "combination" || measure.named || measure.factor !== 1) return undefined;
  const { fn, left, right } = measure;
  if ((fn !== "change" && fn !== "difference") || left.kind !== "aggregate" || right.kind !== "aggregate")
    return undefined;
  const [after, before, amount] = [outputFor(sheet, left), outputFor(sheet, right), sheet.value(0, output)];
  if (!after || !before || typeof amount !== "number" || describeAggregate(left) !== describeAggregate(right))
    return undefined;
  const sizeOf = (each: MeasureOutput) => {
    const operation = each.measure.kind === "combination" ? each.measure.fn : fn;
    const source: FigureSource = {
      kind: "derived",
      operation,
      description: `${operation} from ${before.column.name} to ${after.column.name}`,
      table: sheet.table.id,
      cells: [sheet.address(0, after), sheet.address(0, before)],
    };
    const exact = sheet.context.tone === "technical";
    return figure(Math.abs(Number(sheet.value(0, each))), source, each.column.unit, { exact });
  };
  const size = [sizeOf(output), also && sheet.value(0, also) !== null ? [" (", sizeOf(also), ")"] : ""];
  const side = (each: MeasureOutput) => {
    const [aggregate] = aggregatesOf(each.measure);
    return [sheet.cell(0, each), sheet.words(describeConditions(aggregate?.conditions ?? []) || " overall")];
  };
  const where = describeConditions(sheet.query.conditions);
  const subject = [
    "The ",
    sheet.words(
      describeAggregate(left) + (where && left.values.length > 0 ? ` of ${rowsOf(sheet.query.table)}` : "") + where,
    ),
  ];
  const [later, earlier] = [startOf(left.conditions), startOf(right.conditions)];
  if (amount === 0) return [subject, " is the same: ", side(after), " and ", side(before), ", with no difference."];
  if (later && earlier && later > earlier) {
    return [subject, amount > 0 ? " rose by " : " fell by ", size, ", from ", side(before), " to ", side(after), "."];
  }
  return [
    subject,
    " is ",
    side(after),
    ", which is ",
    size,
    amount > 0 ? " more" : " less",
    " than the ",
    side(before),
    ".",
  ];
}

export function renderOverGroups(sheet: Sheet): Prose[] {
  const { query, table } = sheet;
  const [names, value] = [groupNames(query), table.rows[0]?.[0]];
  const noun = names.length === 1 ? listOf(names) : `combination of ${listOf(names)}`;
  const where = describeConditions(query.conditions);
  const among = where && `, among ${rowsOf(query.table)}${where}`;
  const shown = cell(table, 0, 0, { exact: sheet.context.tone === "technical" });
  const [first] = query.measures;
  const fn = query.overGroups?.fn ?? "count";
  if (fn === "count" || !first) return [[thereAre(sheet, value, shown, noun, describeHaving(query) + among), "."]];
  const chosen = query.limit === undefined ? "" : ` the first ${query.limit}`;
  const rows = pluralOf(aggregatesOf(first.measure)[0]?.table.label ?? "row");
  const which = describeHaving(query) || (emptyGroupsOf(query) ? `, also those with no ${rows}` : ` that have ${rows}`);
  const groups = `${chosen} ${pluralOf(noun)}${value === null && emptyGroupsOf(query) ? describeHaving(query) : which}${among}`;
  if (value === null) return [[sheet.thereAre, "no", sheet.words(groups), "."]];
  const measure = describeMeasure(first.measure);
  const statistic =
    /^(number|total) /.test(measure) && fn !== "sum"
      ? `${STATISTICS[fn]} ${measure}`
      : `${fn === "sum" ? "sum" : STATISTICS[fn]} of the ${measure}`;
  return [["The ", sheet.words(`${statistic} per ${noun}`), " is ", shown, ", over", sheet.words(groups), "."]];
}
