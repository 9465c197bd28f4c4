import { wordsOf } from "../../../../../services/text/words.js";
import type { TableInfo } from "../../../../../state/catalogue.js";
import type { Filter } from "../../../../../state/query.js";
import { fieldOf, isDate, placeIn, placesOf, type Schema } from "../schema.js";
import { is, ofKind, type Place, type Span, spanOf, type Token, tagged, Unclear } from "../tokens.js";
import { LAST_STATE } from "../words/precedence.js";
import { isPast, rootOfVerb, verbRoots } from "../words/verbs.js";
import { type Draft, Unanswerable } from "./draft.js";

/** A date that says when something is to happen. */
const PLANNED = /\b(due|expected|estimated|planned|promised|scheduled|target|required|requested|est) (?!(date|at|on)$)/;

/** The date that is named for a verb's event: one of `table`, or that of a table of such events which refers to it. */
export function dateNamedBy(verb: string, table: TableInfo, schema: Schema): Place | undefined {
  const children = schema.referrers(table);
  const datesOf = (each: TableInfo) =>
    placesOf(each).filter(({ column }) => isDate(column) && !PLANNED.test(column.label));
  for (const roots of verbRoots([verb])) {
    const names = (label: string) =>
      wordsOf(label).some((word) => roots.includes(rootOfVerb(word.replace(/ment$/, ""))));
    const [own, related] = [[table], children].map((tables) =>
      tables.flatMap(datesOf).filter(({ column }) => names(column.label)),
    );
    const events = children.filter(({ label }) => names(label)).flatMap((each) => placeIn(each, each.dateColumn) ?? []);
    const found = [own, related, events].find((places) => places?.length);
    if (found) return found.length === 1 ? found[0] : undefined;
  }
  return undefined;
}

/** The nouns of the question, including those that a count has taken in. */
const nounsOf = (draft: Draft): Span[] => [
  ...ofKind([...draft.tokens, ...(draft.subject ? [draft.subject] : [])], "table"),
  ...draft.all("measure").flatMap(({ counted, inherited }) => (counted && !inherited ? counted : [])),
];

/** The states that are said as verbs: "jobs completed", and neither "completed jobs" nor "completed or cancelled". */
function verbsIn(draft: Draft): Token<"filter">[] {
  const stated = draft.all("filter").filter(({ inherited }) => !inherited);
  return stated.filter((state) => {
    const { filter, picks, negated } = state;
    const word = draft.typed(state);
    if (!picks || negated || !("op" in filter) || filter.op !== "=" || !/^\p{L}+$/u.test(word)) return false;
    const describes = nounsOf(draft).some(({ start }) => start === state.end + 1);
    const rivalled = stated.some((other) => other !== state && other.picks?.column === picks.column);
    return (isPast(word) || isPast(String(filter.value))) && !describes && !rivalled;
  });
}

interface DatedEvent {
  state: Token<"filter">;
  date: Place;
}

/** When a verb's event happened: the date of that name, or else that of the related rows which record it. */
function dated(draft: Draft, state: Token<"filter">, root: TableInfo): DatedEvent | undefined {
  const { schema } = draft.scope;
  const date =
    dateNamedBy(draft.typed(state).toLowerCase(), state.table, schema) ??
    (schema.toOne(root, state.table) ? undefined : placeIn(state.table, state.table.dateColumn));
  return date && { state, date };
}

/** The event that a word of time is about. In "jobs from May that were completed", it is about the jobs instead. */
export function eventAt(draft: Draft, time: Token, root: TableInfo): DatedEvent | undefined {
  // Of the rows that have the event's date, all are in its state.
  if (draft.has("share") || draft.all("measure").some(({ share }) => share)) return undefined;
  if (time.end === 0) return undefined;
  const verbs = verbsIn(draft);
  const opens = nounsOf(draft).every(({ start }) => start > time.start);
  const state = verbs.findLast(({ start }) => start < time.start) ?? (opens ? verbs[0] : undefined);
  const between = draft.tokens.filter(({ start }) => state && start > state.start && start < time.start);
  if (!state || between.some((token) => tagged(token, "verb", "act", "sold", "that"))) return undefined;
  // A group of rows with some such event would take in the dates of their other events too.
  if (!is(time, "when") && !draft.scope.schema.toOne(root, state.table) && state.table.dateColumn)
    throw new Unclear(state, `The date of {} is in the ${state.table.label} data, so please ask about those rows.`);
  return dated(draft, state, root);
}

const valueIn = ({ filter }: Token<"filter">): string => ("op" in filter ? String(filter.value) : "");

/** True for a "ship date" and "shipped". A noun may cover failures too, as a "payment date" does. */
const spells = ({ column }: Place, value: string): boolean =>
  wordsOf(column.label).some((word) => word.length > 2 && value.toLowerCase().startsWith(word));

/** What was shipped in May may since have been delivered, so the date stands in for any state but the last. */
export function dropPassedState(draft: Draft, { state, date }: DatedEvent): void {
  const { schema, notes } = draft.scope;
  const { values = [] } = schema.place(state.picks?.column, state.table)?.column ?? {};
  const value = valueIn(state);
  const named = dateNamedBy(value.toLowerCase(), state.table, schema)?.column === date.column;
  if (!named || LAST_STATE.test(value) || !(spells(date, value) || values.some((each) => LAST_STATE.test(each))))
    return;
  const filter = { column: fieldOf(date), op: "present" } as const;
  draft.replace(state, { kind: "filter", table: date.table, filter, ...spanOf(state) });
  const untrue = notes.findIndex((note) => note.startsWith(`I read "${draft.typed(state)}" as`));
  if (untrue >= 0) notes.splice(untrue, 1);
}

/** "Were shipped" and "never shipped" go by the date where more rows have it than that status. "Are shipped" does not. */
export function dropPassedStates(draft: Draft): void {
  const { schema, text, previous } = draft.scope;
  for (const state of verbsIn(draft)) {
    const { place, date } = stateOf(state, schema);
    const inState = place?.column.frequencies?.[valueIn(state)] ?? Infinity;
    if (!date?.column.missing || date.table !== place?.table || !spells(date, valueIn(state))) continue;
    const isNow = /\b(is|are|still|currently|now|as|in)(n['’]?t| not)? $/i.test(text.slice(0, state.start));
    // After "how many are pending", "and shipped?" asks about the status too.
    const goesOn = JSON.stringify(previous ?? {}).includes(`"${state.picks?.column}"`);
    const passed = (date.table.rowCount ?? 0) - date.column.missing > inState;
    if (!passed || goesOn || (isNow && !/\byet\b/i.test(text))) continue;
    dropPassedState(draft, { state, date });
    if (!draft.tokens.includes(state))
      draft.note(`I went by the ${date.column.label}, whatever the ${place.column.label} is.`);
  }
}

/** What was "not shipped in May" includes what was never shipped. */
export function denyEvent(draft: Draft, token: Token<"filter">, date: Place): void {
  const column = fieldOf(date);
  const before = draft.beside(token, -1);
  const isState = is(before, "filter") && "op" in before.filter && before.filter.column === column;
  const denial = draft.earlier(isState ? before : token).findLast((each) => !tagged(each, "is", "have"));
  if (!denial || !/(n(o|['’]?)t|never)$/i.test(draft.typed(denial)) || !tagged(denial, "not", "except")) return;
  if (isState) draft.drop(before);
  // Only a test of the rows themselves: a group with no such event is found by counting them.
  const owner = draft.subject ?? draft.all("measure")[0]?.counted;
  const ends = draft.tokens.every((each) => each.start <= token.start || is(each, "word"));
  if (!date.column.missing || (owner && !is(owner, "table")) || !ends) return;
  draft.drop(denial);
  draft.replace(token, {
    ...token,
    filter: { any: [{ not: token.filter }, { column, op: "missing" }] },
    picks: undefined,
  });
}

/** True for a date that is named for one event, and so does not tell when another took place. */
export const isOfOneEvent = ({ column }: Place): boolean => /^\w+ed\b/.test(column.label);

export interface LastingState {
  state: Token<"filter">;
  first: Place;
  last: Place;
}

/** True for the test of a start and an end date that a lasting state becomes. */
const isOverlap = (filter: Filter): boolean =>
  "all" in filter && filter.all.some((each) => "any" in each && each.any.some((side) => "period" in side));

/** The state of "active in May", with the dates between which a row is in it. */
export function lastingState(draft: Draft, when: Token<"when">): LastingState | undefined {
  const before = draft.earlier(when).findLast((token) => !tagged(token, "in", "is"));
  const said = is(before, "filter") && !before.negated && /^(active|valid|in force)$/i.test(draft.typed(before));
  const state = said ? before : draft.all("filter").find(({ filter, inherited }) => inherited && isOverlap(filter));
  if (when.names || !state) return undefined;
  const [first, last] = [/\b(start|begin|from|effective)/, /\b(end|expir|until)/].map((name) =>
    placesOf(state.table).find(({ column }) => isDate(column) && name.test(column.label)),
  );
  return first && last && { state, first, last };
}

/** "Last" and "first" go by the date of the question's verb, or else by that of the rows which it names. */
export function dateRanking(draft: Draft, root: TableInfo): void {
  const token = draft.all("column").find(({ implied, column, end }) => implied && isDate(column) && end > 0);
  if (!token) return;
  const [state] = verbsIn(draft);
  const event = state && dated(draft, state, root);
  if (event && !draft.scope.schema.toOne(root, event.date.table)) {
    const { label } = event.date.table;
    throw new Unclear(spanOf(token, event.state), `The ${label} data has the date for {}, so please ask about that.`, [
      `${draft.typed(token)} ${label}`,
    ]);
  }
  // In "which customer ordered last", the customers' own date says nothing of their orders.
  const verb = draft
    .all("table")
    .find(
      ({ start, end }) => isPast(draft.typed({ start, end })) && (end + 1 === token.start || token.end + 1 === start),
    );
  if (verb?.table.dateColumn && !event && token.table === root && !draft.scope.schema.toOne(root, verb.table))
    throw new Unclear(
      spanOf(token, verb),
      `Please ask for the ${draft.typed(token)} ${verb.table.label} instead of {}.`,
    );
  const named = draft.all("table").some(({ table }) => table === token.table);
  const own = token.table !== root && !named && is(draft.subject, "table") ? placeIn(root, root.dateColumn) : undefined;
  const date = event?.date ?? own;
  if (date) draft.replace(token, { ...token, ...date });
  if (state && !event && isOfOneEvent(date ?? token)) {
    const [fact, { label }] = [`The data does not say when a row was ${draft.typed(state)}`, (date ?? token).column];
    if (draft.has("when"))
      throw new Unanswerable({ start: 0, end: draft.scope.text.length }, `${fact}.`, [
        `${draft.typed(token)} ${draft.typed(state)} ${root.label}`,
      ]);
    draft.note(`${fact}, so "${draft.typed(token)}" goes by the ${label}.`);
  }
  if (event) dropPassedState(draft, event);
}

/** The column whose value a condition picks, and the date that is named for that value. */
export function stateOf({ filter, table }: Token<"filter">, schema: Schema): { place?: Place; date?: Place } {
  if (!("op" in filter)) return {};
  const place = schema.place(filter.column, table);
  if (place && filter.op === "present" && isDate(place.column)) return { date: place };
  const picked = filter.op === "=" && place;
  return picked ? { place, date: dateNamedBy(String(filter.value).toLowerCase(), picked.table, schema) } : {};
}
