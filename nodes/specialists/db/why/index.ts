import { bindQuery } from "../../../../services/query/bind/query.js";
import { isDated } from "../../../../services/query/bind/value.js";
import { partsOf, tablesOf } from "../../../../services/query/bound.js";
import { checkValues } from "../../../../services/query/check-values.js";
import { resolveField } from "../../../../services/query/paths.js";
import { describeField, isPlainDate, rowsOf } from "../../../../services/query/words/values.js";
import { listOf } from "../../../../services/text/words.js";
import { momentOf } from "../../../../services/time/calendar.js";
import type { Catalogue } from "../../../../state/catalogue.js";
import { AssayError } from "../../../../state/errors.js";
import { defineTool } from "../../../../state/specialist.js";
import { thresholdsOf } from "../query.js";
import { checkAlike } from "../unlike-rows.js";
import { dateFieldOf, dimensionsOf } from "./dimensions.js";
import { doubtsOf, isSmall } from "./doubts.js";
import { CHANGE_SIGNATURE, Change } from "./input.js";
import { asPeriod, type Comparison, comparisonsOf, coverageOf, lengthOf, sayDays } from "./periods.js";
import { type Quantity, quantityOf } from "./quantity.js";
import { changeOf, type Group, restatesOutcome, splitChange } from "./split.js";
import { changeTable, type Dimension } from "./table.js";
import { type Study, type Tallied, tally } from "./tally.js";

type Compared = Pick<Tallied, "sql" | "sources"> & { periods: Comparison; whole: Group };

const ASKS_WHY = /\b(why|how come|explain|dr[io]v|caus|reason|behind|contribut|accounts? for|led to|blame|happened)/i;
const MOST_DIMENSIONS = 24;
/** A trait of a linked row often only stands in for that row, so it must explain more to come first. */
const HOP_COST = 0.15;
/** In a period of up to this many days, one unfinished day matters. */
const SHORT_DAYS = 14;

export const explainTool = defineTool({
  name: "explain_change",
  description: "For why a count, total, average or rate rose or fell over time: finds the groups behind the change.",
  input: Change,
  signature: CHANGE_SIGNATURE,
  effect: "read",
  analyses: true,
  suits: (topic) => ASKS_WHY.test(topic),
  tableOf: ({ table }) => (typeof table === "string" ? table : undefined),
  async check(change, { data }) {
    await checkValues(quantityOf(change, await data.catalogue()).bound, data);
  },
  async run(change, context) {
    const catalogue = await context.data.catalogue();
    const quantity = quantityOf(change, catalogue);
    const { bound } = quantity;
    const { date, field } = dateOf(change, quantity, catalogue);
    const study = { quantity, date, catalogue, context };
    const { today } = momentOf(context.now(), context.settings.timeZone);
    const covered = coverageOf(field.column, today);
    const { periods, whole, sql, sources } = await compare(study, comparisonsOf(change, covered, today));
    const within = { any: [periods.before, periods.after].map((days) => ({ column: date, period: asPeriod(days) })) };
    const both = { table: change.table, measures: [change.measure], filters: [...(change.filters ?? []), within] };
    const units = await checkAlike(both, bindQuery(both, catalogue), catalogue, context);
    const { dimensions, notes } = await splitEveryWay(study, periods, whole);
    const fields = [field, ...partsOf(bound).fields];
    const warnings = [
      ...periods.notes,
      ...doubtsOf(whole, dimensions[0], periods, quantity),
      +periods.after.to === +today &&
        lengthOf(periods.after) <= SHORT_DAYS &&
        "Today is not over, and counts as a day.",
      covered.weekly && lengthOf(periods.after) % 7 > 0 && "The rows are weekly, so one period may hold a week more.",
      !change.date && !isPlainDate(field) && `Dates go by the ${describeField(field)}.`,
      ...notes,
      ...units,
      ...[...tablesOf(bound), ...fields.map(({ column }) => column)].flatMap((each) => each.warnings),
    ];
    return {
      table: changeTable(whole, dimensions, periods, quantity),
      interpretation: `Change in the ${quantity.words}: ${sayDays(periods.after)} against ${sayDays(periods.before)}`,
      query: sql.join(";\n"),
      source: [...new Set(sources)].join(", "),
      constants: thresholdsOf(bound),
      warnings: [...new Set(warnings.filter((warning) => warning !== false))],
    };
  },
});

function dateOf(change: Change, { bound }: Quantity, catalogue: Catalogue) {
  const date = change.date ?? dateFieldOf(bound.table, catalogue);
  const field = date === undefined ? undefined : resolveField(catalogue, bound.table, date);
  if (!date || !field || !isDated(field.column.type) || field.route.some(({ many }) => many))
    throw new AssayError("declined", `The ${rowsOf(bound.table)} have no date of their own to compare periods by.`);
  if (partsOf(bound).conditions.some((each) => each.kind === "period" && each.value.field.column === field.column))
    throw new AssayError("bad_query", "Give the dates as period and baseline, not among the filters.");
  return { date, field };
}

/** The first pair of periods with enough rows, or else the last. Which way the figure moved plays no part in it. */
async function compare(study: Study, [periods, ...longer]: Comparison[]): Promise<Compared> {
  if (!periods) throw new AssayError("declined", "There are no periods to compare.");
  const { quantity } = study;
  const { groups, sql, sources } = await tally(study, periods);
  const [whole] = groups;
  if (!whole) throw new AssayError("internal", "A total gave no row.");
  if (longer.length > 0 && isSmall(whole, quantity)) return compare(study, longer);
  const empty = (["before", "after"] as const).find((side) => whole[side].size === 0);
  if (empty && quantity.scale !== undefined)
    throw new AssayError("declined", `There is no ${quantity.words} ${sayDays(periods[empty])}: no rows give one.`);
  return { periods, whole, sql, sources };
}

async function splitEveryWay(study: Study, periods: Comparison, whole: Group) {
  const { quantity, catalogue } = study;
  const fields = changeOf(whole, quantity) === 0 ? [] : dimensionsOf(quantity, catalogue);
  const dimensions: Dimension[] = [];
  const restating: string[] = [];
  for (const field of fields.slice(0, MOST_DIMENSIONS)) {
    const { name, groups } = await tally(study, periods, field);
    if (groups.length < 2 || dimensions.some((each) => each.name === name)) continue;
    if (restatesOutcome(groups, quantity)) restating.push(name);
    else dimensions.push({ name, hops: field.split(">").length - 1, ...splitChange(groups, whole, quantity) });
  }
  const notes = [
    restating.length > 0 && `I left out what goes hand in hand with the outcome itself: ${listOf(restating)}.`,
    fields.length > MOST_DIMENSIONS && `I tried only the nearest ${MOST_DIMENSIONS} of ${fields.length} columns.`,
  ];
  const merit = ({ score, hops }: Dimension) => score - HOP_COST * hops;
  return { dimensions: dimensions.sort((a, b) => merit(b) - merit(a)), notes };
}
