import { plural } from "../../../../../services/sources/catalogue/lexicon.js";
import type { TableInfo } from "../../../../../state/catalogue.js";
import { fieldOf, isAmount, isSampled, tagsOf } from "../schema.js";
import { type Bound, is, ofKind, spanOf, type Token, tagged, Unclear } from "../tokens.js";
import { isPeople } from "../words/concepts.js";
import { outdoorTag } from "../words/sensors.js";
import { isPast } from "../words/verbs.js";
import type { Draft } from "./draft.js";

/** "Only" and "all" test every related row, where a plain condition asks for just one. */
function refuseUniversals(draft: Draft, root: TableInfo): void {
  const owner = draft.subject ?? draft.all("measure")[0]?.counted;
  if (!owner || draft.ranks) return;
  const { schema } = draft.scope;
  const tests = draft.all("filter").filter(({ start, inherited }) => start > owner.start && !inherited);
  const many = is(owner, "table") ? tests.some(({ table }) => !schema.toOne(root, table)) : tests.length > 0;
  const word = draft.tokens.find(
    (token) => tagged(token, "only", "all") && token.start > owner.start && !tagged(draft.beside(token, -1), "comma"),
  );
  const every = draft.asked
    ? draft.all("group").find(({ start }) => /\bevery\s+$/i.test(draft.scope.text.slice(0, start)))
    : undefined;
  const universal = (many ? word : undefined) ?? every;
  if (universal)
    throw new Unclear(universal, "I can find those with some such row, or with none, but not what {} asks.");
}

/** In "March against the previous month", the second period counts from the first, not from today. */
function refuseRelativeSides(draft: Draft): void {
  const relative = /^(?!.*\b(this|current|today)\b).+\b(previous|prior|preceding)\b/is;
  const sides = draft.all("filter").find((token) => token.timed && token.sides && relative.test(draft.typed(token)));
  if (sides) throw new Unclear(sides, "Please name both periods in {}.");
}

/** Two questions in one would have each other's conditions applied to them. */
function refuseTwoQuestions(draft: Draft): void {
  const filters = draft.all("filter").filter(({ inherited }) => !inherited);
  const [first, ...others] = draft.all("measure").filter(({ inherited }) => !inherited);
  const second = others.find(
    ({ start }) =>
      first &&
      filters.some((filter) => filter.start >= first.start && filter.start < start) &&
      filters.some((filter) => filter.start >= start),
  );
  const closed = filters.filter(
    ({ filter, negated }) => "period" in filter && filter.period.from && filter.period.to && !negated,
  );
  const opener = draft.tokens.find(
    (token, index) =>
      index > 0 &&
      (is(token, "measure", "group") || tagged(token, "which", "show", "who", "when")) &&
      /[?;]\s/.test(draft.scope.text.slice(draft.tokens[0]?.end, token.start)),
  );
  const another =
    second ??
    opener ??
    closed.find((each, index) => closed.slice(0, index).some(({ picks }) => picks?.column === each.picks?.column));
  if (another) throw new Unclear(another, "{} seems to begin another question. Please ask one at a time.");
}

/** One row has one date, so "jobs that took over 3 days" is no count of its days. */
function refuseDaysOfOneRow(draft: Draft): void {
  const owner = draft.subject ?? draft.all("measure")[0]?.counted;
  const days = draft
    .all("having")
    .find(({ measure, table }) => "part" in measure && is(owner, "table") && owner.table === table);
  if (days) throw new Unclear(days, "I cannot tell between which two dates {} is measured. Please name them.");
}

/** "Who trains Ann" is not answered by Ann's own row. */
function refuseOwnRow(draft: Draft): void {
  const { subject } = draft;
  const verb = draft.word("act", "verb");
  const manages = verb && /^manage/i.test(draft.typed(verb)) && /s$/.test(draft.typed(draft.beside(verb, 1) ?? verb));
  const own = draft
    .all("filter")
    .some(({ identifies, table }) => (identifies || manages) && is(subject, "table") && table === subject.table);
  if (verb && own && subject && /^who/i.test(draft.typed(subject)) && draft.all("column", "measure").length === 0)
    throw new Unclear(verb, "I found no column that says {}.");
}

/** Each row is one of its own kind, so none has the most. */
function refuseOwnCount({ subject, tokens }: Draft): void {
  const own = ofKind(tokens, "measure").find(
    ({ counted }) =>
      is(counted, "table") &&
      is(subject, "table") &&
      !subject.via &&
      !counted.via &&
      counted.table === subject.table &&
      subject.table.key.length > 0,
  );
  if (own && ofKind(tokens, "extreme").length > 0) throw new Unclear(own, "I cannot tell what {} counts.");
}

/** Each rental is of one van, so "rented more than 3 vans" is no test of a single rental. */
function refuseCountOfOne(draft: Draft): void {
  const mentions = draft.all("table");
  for (const [index, mention] of mentions.entries()) {
    const events = mentions[index - 1];
    if (mention.count && events?.verbal && draft.scope.schema.toOne(events.table, mention.table))
      throw new Unclear(
        mention,
        `I cannot tell whether {} counts repeats. Ask for the number of ${events.table.name}.`,
      );
  }
}

/** "How many vans were rented in May" may count a van once, or each time that it went out. */
function refuseThingsOrEvents(draft: Draft): void {
  const { schema, text } = draft.scope;
  const figure = draft.all("measure").find(({ counted, share, inherited }) => counted && !share && !inherited);
  const things = figure?.counted;
  if (!figure || !is(things, "table") || isPeople(things.table) || draft.all("having").length > 0) return;
  if (/\b(different|distinct|unique|separate|ever|once)\b/i.test(text)) return;
  const isEvent = ({ table }: { table: TableInfo }) => table !== things.table && schema.toOne(table, things.table);
  const isVerb = (token: Token<"table" | "filter">) =>
    is(token, "table")
      ? token.verbal && !token.count
      : (token.timed || !token.picks) &&
        (isPast(draft.typed(token)) || (token.timed && /\bdid (we|they)\b/i.test(text)));
  const bucket = draft
    .all("group")
    .flatMap(({ by }) => (is(by, "time") && by.names ? { ...by, table: by.names.table } : []));
  const verb =
    draft.all("table", "filter").find((token) => isEvent(token) && !token.negated && isVerb(token)) ??
    bucket.find((by) => isEvent(by) && /\b(were|did)\b/i.test(text));
  const narrowed = draft.all("filter", "group").length > 0 || draft.subject;
  // "How many depots rented vans" asks about those who act, each of whom counts once.
  const acts =
    !/\b(were|was|been|got|did|do|does)\b/i.test(text.slice(things.end)) && (verb?.start ?? 0) > things.start;
  if (verb && narrowed && !acts)
    throw new Unclear(things, `Should each of the {} count once, or once for each ${verb.table.label}?`, [
      `different ${draft.typed(things)}`,
      plural(verb.table.label),
    ]);
}

/** What is "on hire" is out now, which is more than having been hired at some time. */
function refuseStateOfEvents(draft: Draft, root: TableInfo): void {
  const { schema, text } = draft.scope;
  const state = draft
    .all("table")
    .find(
      ({ table, plural: many, start }) => !many && !schema.toOne(root, table) && /\bon $/i.test(text.slice(0, start)),
    );
  if (state?.table.dateColumn)
    throw new Unclear(
      state,
      `I cannot tell which are on {} now. Please ask about ${plural(state.table.label)} instead.`,
    );
}

/** "How much did we take" asks for one sum, which a list of each row's rate or price is not. */
function refuseListedSum(draft: Draft, root: TableInfo): void {
  const { schema, text } = draft.scope;
  const amount = draft.all("column").find(({ column }) => isAmount(column));
  const past = /\bhow much\b.*\b(?:did|ha(?:ve|s)(?= .*(?:ed|paid|spent)\b))( (?:we|i)\b)?/i.exec(text);
  if (!amount || !past || draft.ranks || draft.all("measure").length > 0) return;
  const tests = draft.all("filter", "table");
  const oneRow = draft.all("filter").some(({ identifies, table }) => identifies && table === root);
  const overTime = isPeople(root) && draft.all("filter").some(({ timed }) => timed);
  const distant = tests.some(({ table }) => !schema.toOne(root, table));
  if (overTime || (!oneRow && (distant || past[1])))
    throw new Unclear(
      draft.word("much") ?? amount,
      `I cannot tell which sum {} asks for. I found only each ${root.label}'s ${amount.column.label}, so please name the amount.`,
    );
}

/** "More than 3 rentals per month" tests each month's number, and does not split the answer by month. */
function refuseCountPerPeriod(draft: Draft): void {
  for (const mention of draft.all("table").filter(({ count }) => count)) {
    const group = draft.beside(mention, 1);
    if (
      is(group, "group") &&
      is(group.by, "time") &&
      !group.inherited &&
      !/\bby\s+$/i.test(draft.scope.text.slice(0, group.start))
    )
      throw new Unclear(spanOf(mention, group), "I cannot test {} for every period. Please name one period.");
  }
}

/** "Are all vans insured?" is not answered by a list of those that are. */
function refuseYesOrNo({ scope }: Draft): void {
  const opening = /^\s*(are|were|is|was|do|does|did|have|has) (all|every)\b/i.exec(scope.text);
  if (opening)
    throw new Unclear({ start: 0, end: opening[0].length }, "I cannot say yes or no to {}, but I can give the share.", [
      "What percentage of",
    ]);
}

/** In "depots that sent no glass in May", the period lies within what is denied. */
function refuseSplitDenial(draft: Draft, root: TableInfo): void {
  const { subject, scope } = draft;
  const owner = draft.asked && is(subject, "table") && !draft.ranks ? subject.table : root;
  const distant = draft
    .all("filter")
    .filter(({ table, inherited }) => !inherited && !scope.schema.toOne(owner, table))
    .filter(({ table }) => !draft.all("table").some((mention) => mention.table === table));
  // Totals over the other rows would list the very depots that sent both.
  const totalled = owner !== root && draft.all("having").length === 0;
  const denied = distant.find(
    (each) =>
      each.negated &&
      (totalled
        ? /^(not|never|\w+n.?t) /i.test(draft.typed(each))
        : !each.timed && distant.some((other) => !other.negated && (other.timed || other === draft.beside(each, 1)))),
  );
  if (denied) throw new Unclear(denied, 'I cannot tell how far {} reaches. Say "with no" and name the rows instead.');
}

/** "The overall rating" is one figure, never a list of each row's. */
function refuseListedOverall(draft: Draft): void {
  const amount = draft
    .all("column")
    .find((token) => tagged(draft.beside(token, -1), "overall") && isAmount(token.column));
  if (amount && !draft.subject && !draft.ranks && !draft.all("filter").some(({ identifies }) => identifies))
    throw new Unclear(amount, "Which statistic of {} do you want?", [`average ${draft.typed(amount)}`]);
}

/** A figure over rooms and the open air together describes neither. */
function noteMixedSides(draft: Draft, root: TableInfo): void {
  const tag = isSampled(root) ? outdoorTag(root) : undefined;
  const split = [draft.subject, ...draft.all("group").map(({ by }) => by)].some((by) => is(by, "column"));
  const picked = draft
    .all("filter")
    .some(({ filter }) => tagsOf(root).some((each) => JSON.stringify(filter).includes(fieldOf(each))));
  if (tag && tag.values.length < (tag.column.values?.length ?? 0) && !split && !picked)
    draft.note('This takes indoor and outdoor readings together. Say "indoor" to leave the outdoor ones out.');
}

/** "Over 3 parcels in both May and June" may be so many in each month, or in the two together. */
export function refuseBoundOnBoth(draft: Draft): void {
  const both = draft.all("filter").find(({ joiner, negated }) => joiner === "both" && !negated);
  const counts = draft.all("table").flatMap(({ count }) => count ?? []);
  const asksForAny = ({ op, values }: Bound) => op === ">=" && values[0] === 1;
  if (both && ![...counts, ...draft.all("having").map(({ bound }) => bound)].every(asksForAny))
    throw new Unclear(both, 'Is the number meant for each of {}? Ask about one at a time, or say "or" to add them up.');
}

/** Ends a reading whose words all have a place, but which would answer another question than the one asked. */
export function refuseMisreadings(draft: Draft, root: TableInfo): void {
  refuseUniversals(draft, root);
  refuseYesOrNo(draft);
  refuseSplitDenial(draft, root);
  refuseListedOverall(draft);
  refuseDaysOfOneRow(draft);
  refuseOwnRow(draft);
  refuseOwnCount(draft);
  refuseCountOfOne(draft);
  refuseThingsOrEvents(draft);
  refuseStateOfEvents(draft, root);
  refuseListedSum(draft, root);
  refuseCountPerPeriod(draft);
  refuseRelativeSides(draft);
  refuseTwoQuestions(draft);
  noteMixedSides(draft, root);
}
