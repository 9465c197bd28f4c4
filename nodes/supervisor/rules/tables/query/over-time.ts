import { bindQuery } from "../../../../../services/query/bind/query.js";
import { describeConditions } from "../../../../../services/query/words/conditions.js";
import { fold } from "../../../../../services/text/words.js";
import type { Catalogue } from "../../../../../state/catalogue.js";
import type { Measure, Query } from "../../../../../state/query.js";
import type { OverTime } from "../../../../../state/reading.js";
import { type Scope, typed } from "../grammar/cursor.js";
import { openTags } from "../schema.js";
import { is, spanOf, type Token, tagged, Unclear } from "../tokens.js";

/** A measure of this name is added up over time, in a follow-up too, into a column of the other. */
const INTEGRALS: Record<string, string> = { condition_met: "duration", power_drawn: "energy" };
const GRAINS = ["hour", "day", "week", "month"] as const;

export const marksIntegral = (token: Token): boolean => tagged(token, "lasting", "energy");

/** Names the measure of a question that asks for an integral, and refuses one that a single series cannot answer. */
export function markIntegral(query: Query, words: Token[], scope: Scope): Query {
  const word = words.find(marksIntegral);
  const [measure, other] = query.measures ?? [];
  const as = word ? (tagged(word, "lasting") ? "condition_met" : "power_drawn") : measure?.as;
  if (!as || !INTEGRALS[as]) return query;
  const span = word ? spanOf(word) : { start: 0, end: scope.text.length };
  const [open] = openTags(query, scope.schema);
  if (open) {
    const { label, values = [] } = open.column;
    const named = values.filter((value) => ` ${fold(scope.text)} `.includes(` ${fold(value)} `));
    const rewordings = (named.length > 0 ? named : values).map(
      (value) => `for ${value}, ${typed(scope, span).replace(/^\p{Lu}(?=\p{Ll})/u, (letter) => letter.toLowerCase())}`,
    );
    throw new Unclear(span, `I work out {} for one ${label} at a time. Which ${label} do you mean?`, rewordings);
  }
  const [group, second] = query.groupBy ?? [];
  const plain = !other && !second && !query.orderBy && !query.having && !query.overGroups;
  const fits = measure?.fn === "mean" || (measure?.fn === "percent" && !words.some((each) => is(each, "fn")));
  if (!measure || !fits || !plain || (group && !GRAINS.some((grain) => grain === group.part))) throw new Unclear(span);
  return { ...query, measures: [{ ...measure, as }] };
}

/** For a marked query: its measure at each reading's time, and how to add that up. */
export function overTimeOf(query: Query, time: string | undefined): OverTime | undefined {
  const [measure] = query.measures ?? [];
  const name = INTEGRALS[measure?.as ?? ""];
  if (!measure?.as || !name || !time) return undefined;
  const each: Measure = measure.fn === "percent" ? { ...measure, fn: "ratio" } : measure;
  return {
    rows: { ...query, measures: [each], groupBy: [{ column: time }] },
    by: GRAINS.find((grain) => grain === query.groupBy?.[0]?.part),
    measures: [{ name, expression: measure.as, fn: "integral" }],
  };
}

/** A sentence on what was added up. */
export function describeOverTime({ rows }: OverTime, catalogue: Catalogue): string {
  const [measure] = rows.measures ?? [];
  const where = (filters: Query["filters"]) =>
    describeConditions(bindQuery({ table: rows.table, filters }, catalogue).conditions);
  if (measure?.fn === "mean") return `That is the power, added up over time, of the readings${where(rows.filters)}.`;
  const condition = measure && "left" in measure && "where" in measure.left ? measure.left.where : undefined;
  return `That is the time, in all, of the readings${where([...(rows.filters ?? []), ...(condition ?? [])])}.`;
}
