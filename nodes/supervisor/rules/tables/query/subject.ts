import { isAmount, namesRow, placesOf } from "../schema.js";
import { is, type Noun, type Span, spanOf, type Token, tagged, Unclear } from "../tokens.js";
import { isPeople, namesPeople } from "../words/concepts.js";
import { rootOfVerb } from "../words/verbs.js";
import type { Draft } from "./draft.js";

/** An amount that has no statistic yet. */
export const isBareAmount = (token: Token | undefined): boolean =>
  is(token, "column") && (isAmount(token.column) || token.implied === true);

const isNoun = (token: Token): token is Noun =>
  is(token, "time") ||
  (is(token, "table") && !token.negated && !token.count) ||
  (is(token, "column") && !isBareAmount(token));

/** A column that says who did something, or who is to. */
const AGENT = /^(assigned to|(?!caused)\w+ed by)$/;

/** What "who" asks for: the one kind of person that the rows are, or belong to. */
function person(draft: Draft, who: Token): Noun {
  const { schema, home } = draft.scope;
  const span = spanOf(who);
  const texts = placesOf(home).filter((place) => place.column.type === "text" && !schema.target(place));
  // "Who supplied" asks for the supplier.
  const verb = draft.beside(who, 1);
  const root = verb && tagged(verb, "verb", "act") && rootOfVerb(draft.typed(verb).toLowerCase());
  const doer = texts.find(({ column }) => root === rootOfVerb(column.label.replace(/[eo]r( name)?$/, "ed")));
  if (doer) return { kind: "column", ...doer, ...span };
  if (isPeople(home)) return { kind: "table", table: home, ...span };
  const tables = home.links.flatMap((link) => schema.table(link.table) ?? []).filter(isPeople);
  const columns = texts.filter(({ column }) => namesPeople(column.label) || AGENT.test(column.label));
  const [only, rival] = [
    ...columns.map((place): Noun => ({ kind: "column", ...place, ...span })),
    ...tables.map((table): Noun => ({ kind: "table", table, ...span })),
  ];
  if (only && !rival) return only;
  const labels = [...columns.map(({ column }) => column.label), ...tables.map(({ label }) => label)];
  throw new Unclear(
    who,
    "I cannot tell which column {} asks for.",
    labels.map((label) => `which ${label}`),
  );
}

/** The columns that name a table's rows, as if they were asked for at `span`. */
const namesOf = ({ table, via }: Token<"table">, span: Span): Token[] =>
  placesOf(table)
    .filter(({ column }) => table.labelColumns.includes(column.name))
    .map((place) => ({ kind: "column", ...place, via, ...spanOf(span) }));

/** The word before a noun and its modifiers. */
function opener(draft: Draft, noun: Token): Token | undefined {
  const modifies = (token: Token) =>
    is(token, "filter", "when", "limit") ||
    tagged(token, "common", "sold", "all") ||
    (is(token, "column") && token.implied);
  return draft.earlier(noun).findLast((token) => !modifies(token));
}

/** In "which sold more, A or B?", the column that A and B are values of. */
function choice(draft: Draft): Noun | undefined {
  const filters = draft.all("filter");
  const first = filters.find(
    (each) => each.picks && filters.some((other) => other !== each && other.picks?.column === each.picks?.column),
  );
  const place = first && draft.scope.schema.place(first.picks?.column, first.table);
  return place && draft.has("or") && draft.all("extreme").length > 0
    ? { kind: "column", ...place, ...spanOf(first) }
    : undefined;
}

function leadingNoun(draft: Draft, nouns: Noun[]): Noun | undefined {
  const isDate = (noun: Noun) => is(noun, "column") && noun.column.role === "time";
  // The figure may stand between them, as in "the highest revenue product".
  const afterExtreme = (noun: Noun) =>
    is(opener(draft, noun), "extreme") ||
    is(
      draft.earlier(noun).findLast((token) => !is(token, "measure", "fn", "limit") && !isBareAmount(token)),
      "extreme",
    );
  const ranked = nouns.find((noun) => afterExtreme(noun) && !isDate(noun));
  if (ranked) return ranked;
  const isFigure = (token: Token) =>
    is(token, "having") ||
    (is(token, "measure") && !token.inherited) ||
    (is(token, "column") && isAmount(token.column) && !token.implied);
  const ranksByDate = (noun: Noun) => isDate(noun) && draft.all("extreme").length > 0 && !draft.tokens.some(isFigure);
  const first = nouns.find((noun) => !ranksByDate(noun) && !draft.earlier(noun).some(isFigure));
  if (!is(first, "column") || draft.has("distinct", "common", "repeated")) return first;
  // In "the cities of the customers" and "names and ages", the columns only say what to show.
  const owner = nouns.find(
    (noun) => is(noun, "table") && noun.table === first.table && tagged(opener(draft, noun), "of"),
  );
  const ownName = namesRow(first) && !first.via && draft.all("measure", "having").length === 0;
  return owner ?? (ownName ? { kind: "table", table: first.table, plural: first.plural, ...spanOf(first) } : first);
}

/** Finds the subject and takes it out of the draft. */
export function takeSubject(draft: Draft): void {
  const asked = draft.all("group").find((group) => group.asked);
  const nouns = draft.tokens.filter(isNoun);
  let subject = asked?.by ?? leadingNoun(draft, nouns) ?? choice(draft);
  const who = draft.word("who");
  const opens = who && draft.earlier(who).every((token) => is(token, "word"));
  const isRole = is(subject, "column") && subject.via && !draft.all("filter").some(({ identifies }) => identifies);
  if (opens && !(subject && (isRole || tagged(draft.beside(who, 1), "is") || subject.start === choice(draft)?.start)))
    subject = person(draft, who);
  // "The longest job, and who did it" shows the person beside the row.
  const adds =
    who &&
    tagged(draft.beside(who, -1), "and") &&
    draft.tokens.every((each) => each.start < who.start || is(each, "word"));
  if (adds && is(subject, "table") && !isPeople(subject.table)) {
    const doer = person(draft, who);
    draft.replace(who, ...(is(doer, "table") ? namesOf(doer, who) : [doer]));
  }
  // "Customers and their orders" lists the orders.
  const theirs = nouns.find((noun) => is(noun, "table") && tagged(opener(draft, noun), "their"));
  if (is(subject, "table") && theirs && draft.has("and", "with") && draft.all("measure").length === 0) {
    if (draft.ranks) throw new Unclear(theirs, "Please ask for the ranking first, and then for {}.");
    // Each has only one mentor, whose name is shown beside theirs.
    const role = is(theirs, "table") && theirs.via?.table === subject.table ? theirs : undefined;
    const names = role ? namesOf(role, role) : [];
    if (names.length > 0) draft.replace(theirs, ...names);
    else subject = theirs;
  }
  // "The most common faults" are the most common kinds of fault.
  const kind =
    is(subject, "table") && draft.has("common") && !/\b(busi|quiet)est\b/i.test(draft.scope.text)
      ? placesOf(subject.table).find(({ column, table }) => [`${table.label} type`, "type"].includes(column.label))
      : undefined;
  draft.subject = kind && subject ? { ...subject, kind: "column", ...kind } : subject;
  draft.asked = subject !== undefined && subject === asked?.by;
  draft.drop(asked, subject);
  draft.takeWords("who");
}
