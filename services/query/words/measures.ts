import pluralize from "pluralize";
import { plural } from "../../sources/catalogue/lexicon.js";
import { snakeCase } from "../../text/words.js";
import type { BoundAggregate, BoundMeasure } from "../bound.js";
import { describeConditions, nameConditions } from "./conditions.js";
import { asNoun, describeGroup, describeValue, rowsOf } from "./values.js";

const NAME_CHARACTERS = 60;
const ORDINALS: Record<string, string> = { one: "st", two: "nd", few: "rd" };

export const STATISTICS = {
  sum: "total",
  mean: "average",
  median: "median",
  min: "lowest",
  max: "highest",
  stddev: "standard deviation of",
};

/** A noun phrase without its article: "average weight in 2024". */
export function describeMeasure(measure: BoundMeasure): string {
  if (measure.named) return measure.named.name.replaceAll("_", " ") + describeConditions(measure.named.conditions);
  if (measure.kind === "aggregate") return describeAggregate(measure) + describeConditions(measure.conditions);
  if (measure.kind === "share") return `share of the ${describeMeasure(measure.of)}`;
  const [left, right] = [describeMeasure(measure.left), describeMeasure(measure.right)];
  if (measure.fn === "percent") {
    const isPart = left.startsWith(`${right} `);
    return isPart ? `percentage of ${left.replace(/^number of /, "")}` : `${left} as a percentage of the ${right}`;
  }
  const [after, before] = [measure.left, measure.right];
  if (/change|difference/.test(measure.fn) && after.kind === "aggregate" && before.kind === "aggregate") {
    const [subject, side] = [
      describeAggregate(after),
      ({ conditions }: BoundAggregate) => describeConditions(conditions) || " overall",
    ];
    if (subject === describeAggregate(before))
      return `${measure.fn} in ${subject}${side(after)} against${side(before)}`;
  }
  if (measure.fn === "change") return `change from the ${right} to the ${left}`;
  return `${left} ${{ ratio: "divided by", difference: "minus", add: "plus" }[measure.fn]} the ${right}`;
}

/** Without its conditions. */
export function describeAggregate({ fn, table, values: [value, second], percentile = 0 }: BoundAggregate): string {
  if (!value) return `number of ${rowsOf(table)}`;
  const subject = describeValue(value);
  if (fn === "count") return `number of ${rowsOf(table)} with ${subject} given`;
  if (fn === "distinct") return `number of different ${pluralOf(describeGroup(value))}`;
  if (fn === "correlation") return `correlation between ${subject} and ${second && describeValue(second)}`;
  if (fn === "percentile") {
    const ending = ORDINALS[new Intl.PluralRules("en", { type: "ordinal" }).select(percentile)] ?? "th";
    return `${percentile}${ending} percentile of ${subject}`;
  }
  const timed = /date|time/.test(value.type);
  if (timed) return `${fn === "min" ? "earliest" : "latest"} ${asNoun(subject)}`;
  const isTally =
    value.kind === "field" && value.field.column.counts && pluralize.isPlural(subject) && !/^number /.test(subject);
  const said = subject === "total" ? `${table.label} total` : isTally ? `number of ${subject}` : subject;
  return fn === "sum" && /\btotal\b/.test(said)
    ? `sum of ${said.replace(/total$/, "totals")}`
    : `${STATISTICS[fn]} ${said}`;
}

/** "days of the week" for "day of the week". */
export const pluralOf = (words: string): string => words.replace(/^.*?(?= of |$)/, (head) => plural(head));

export function nameMeasure(measure: BoundMeasure): string {
  const name = snakeCase(nameWords(measure).replace(/\bpH\b/g, "ph"));
  return name.length > NAME_CHARACTERS ? name.slice(0, NAME_CHARACTERS).replace(/_[^_]*$/, "") : name;
}

function nameWords(measure: BoundMeasure): string {
  if (measure.named) return `${measure.named.name} ${nameConditions(measure.named.conditions)}`;
  if (measure.kind === "share") return "share";
  if (measure.kind === "combination")
    return { add: "sum", change: "percent change", percent: "percent", ratio: "ratio", difference: "difference" }[
      measure.fn
    ];
  const words = measure.values.length === 0 ? `${measure.table.label} count` : describeAggregate(measure);
  return `${words.replace(/^number of different/, "distinct").replace(" number of ", " ")} ${nameConditions(measure.conditions)}`;
}
