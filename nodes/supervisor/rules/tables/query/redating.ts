import type { TableInfo } from "../../../../../state/catalogue.js";
import type { Filter, PeriodFilter } from "../../../../../state/query.js";
import { fieldOf } from "../schema.js";
import { is, type Place, type Token, tagged } from "../tokens.js";
import { isPast } from "../words/verbs.js";
import type { Draft } from "./draft.js";
import { dateNamedBy, dropPassedState, isOfOneEvent, stateOf } from "./events.js";

/** The date that the last question's period or time bucket went by, unless it is simply that of the rows. */
function carriedEventDate({ scope: { previous, schema } }: Draft, root: TableInfo): Place | undefined {
  return [...(previous?.filters ?? []), ...(previous?.groupBy ?? [])]
    .flatMap((each) => ("period" in each || "part" in each ? (schema.place(each.column, root) ?? []) : []))
    .find((date) => date.column.name !== date.table.dateColumn || isOfOneEvent(date));
}

/** "And cancelled?" after "completed in May" asks about another event, so the period moves to that event's date. */
export function redateCarried(draft: Draft, root: TableInfo): void {
  const { schema } = draft.scope;
  if (draft.has("those", "only", "count")) return;
  const states = draft.all("filter").map((token) => ({ token, ...stateOf(token, schema) }));
  const old = states.find(({ token, date }) => token.inherited && date);
  const [opener, ...said] = draft.tokens.filter(({ end }) => end > 0);
  const turns = tagged(opener, "and", "again") && said.filter((token) => !is(token, "word")).length === 1;
  const column = (old?.date ?? (turns ? carriedEventDate(draft, root) : undefined))?.column;
  if (!column) return;
  const isOld = (filter: Filter): filter is PeriodFilter =>
    "period" in filter && schema.place(filter.column, root)?.column === column;
  const periodIn = (filter: Filter) => ("related" in filter ? (filter.where ?? []) : [filter]).find(isOld);
  const timed = draft.all("filter").find(({ filter, inherited }) => inherited && periodIn(filter));
  const bucket = draft.all("group").find(({ by }) => is(by, "time") && by.names?.column === column);
  // The date may have stood in for a value of the status.
  const isStatus = ({ table, column: { values = [] } }: Place) =>
    values.some((value) => isPast(value) && dateNamedBy(value.toLowerCase(), table, schema)?.column === column);
  const follows = (token: Token, place: Place) =>
    old?.place ? place.column === old.place.column : old && (isPast(draft.typed(token)) || isStatus(place));
  const other = states.find(({ token, place, date }) => !token.inherited && (date || (place && follows(token, place))));
  if (!other) return;
  const date = other.date ?? schema.dateOf(root);
  if (turns || timed || bucket) draft.drop(old?.token);
  if (!date || !(timed ?? bucket)) return;
  const period = timed && periodIn(timed.filter);
  draft.note(`Dates go by the ${date.column.label}.`);
  if (period) draft.replace(timed, { ...timed, table: date.table, filter: { ...period, column: fieldOf(date) } });
  if (bucket && is(bucket.by, "time")) draft.replace(bucket, { ...bucket, by: { ...bucket.by, names: date } });
  if (other.place) dropPassedState(draft, { state: other.token, date });
  else if (!date.column.missing && date.table === root) draft.drop(other.token);
}
