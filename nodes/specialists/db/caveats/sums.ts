import { aggregatesOf, type BoundQuery } from "../../../../services/query/bound.js";
import { describeField } from "../../../../services/query/words/values.js";
import { isHeld } from "../../../../services/sources/catalogue/roles.js";
import { formatNumber } from "../../../../services/text/prose.js";
import type { Probe } from "./probes.js";

/** These are not additive as a rule, but one to a row they are what was paid or scored. */
const SOMETIMES_ADDED = /^(?!.*\b(unit|average|per)\b).*\b(price|score)s?\b/;

/** Caveats on totals of what does not add up: rates, percentages, and levels over several dates. */
export function doubtfulSums(query: BoundQuery): Probe[] {
  const sums = query.measures.flatMap(({ measure }) => aggregatesOf(measure)).filter(({ fn }) => fn === "sum");
  return sums.flatMap(({ values: [value], source, table, route }): Probe[] => {
    if (value?.kind !== "field" || !source) return [];
    const { label, additive, unit } = value.field.column;
    const subject = describeField(value.field);
    const time = table.dateColumn ?? table.columns.find(({ calendar }) => calendar)?.name;
    if (isHeld(table, value.field.column) && time && route.length === 0) {
      const caveats = (counts: number[][]) => {
        const dates = counts.reduce((most, [count = 0]) => Math.max(most, count), 0);
        const sum = `This adds up the ${subject} of ${formatNumber(dates)} different dates.`;
        return dates > 1
          ? [`${sum} If it is a level on each date, that counts the same thing again: ask about one date.`]
          : [];
      };
      return [{ measures: [{ fn: "distinct", column: time, where: source.where }], caveats }];
    }
    if (additive !== false || (unit !== "%" && SOMETIMES_ADDED.test(label))) return [];
    const caveat = `The ${subject} is a ${unit === "%" ? "percentage" : "rate or level"}, so its total may mean little. The average may suit better.`;
    return [{ measures: [], caveats: () => [caveat] }];
  });
}
