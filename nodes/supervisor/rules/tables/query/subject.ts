import type { TableInfo } from "../../../../../state/catalogue.js";
import { countOf } from "../grammar/measures.js";
import { isAmount, placesOf } from "../schema.js";
import { is, type Noun, type Token, tableOf, tagged, Unclear } from "../tokens.js";
import { columnsFor, recordsSales } from "../words/concepts.js";
import type { Draft } from "./draft.js";

export const isBareAmount = (token: Token | undefined): boolean =>
  is(token, "column") && (isAmount(token.column) || token.implied === true);

const isNoun = (token: Token | undefined): token is Noun =>
  is(token, "time") || (is(token, "table") && !token.negated && !token.count) || (is(token, "column") && !isBareAmount(token));

const PEOPLE = /\b(customer|client|employee|staff|user|person|member|student|patient|player|agent|driver|author|rep|salesperson|owner|manager|teacher|doctor|donor|guest|buyer|seller|name)s?$/;

/** What "who" asks for: the one kind of person that the rows are, or belong to. */
function person(draft: Draft, who: Token): Noun {
  const { schema, home } = draft.scope;
  const span = { start: who.start, end: who.end };
  const people = (table: TableInfo) => table.labelColumns.length > 1 || PEOPLE.test(table.label);
  if (people(home)) return { kind: "table", table: home, plural: true, ...span };
  const columns = placesOf(home).filter((place) => place.column.type === "text" && !schema.target(place) && PEOPLE.test(place.column.label.replace(/ name$/, "")));
  const tables = home.links.flatMap((link) => schema.table(link.table) ?? []).filter(people);
  const [only, rival]: Noun[] = [
    ...columns.map((place): Noun => ({ kind: "column", ...place, ...span })),
    ...tables.map((table): Noun => ({ kind: "table", table, ...span })),
  ];
  if (only && !rival) return only;
  const labels = [...columns.map(({ column }) => column.label), ...tables.map(({ label }) => label)];
  throw new Unclear(who, "I cannot tell which column {} asks for.", labels.map((label) => `which ${label}`));
}

/** Finds the subject and takes it out of the draft. */
export function takeSubject(draft: Draft): void {
  const asked = draft.all("group").find((group) => group.asked);
  const figure = draft.tokens.findIndex((token) => is(token, "measure", "having") ? !("inherited" in token && token.inherited) : is(token, "column") && isBareAmount(token) && !token.implied);
  const ranked = (token: Token) => {
    const earlier = draft.tokens.slice(0, draft.tokens.indexOf(token));
    const opener = earlier.findLast((each) => !is(each, "filter", "when", "limit") && !tagged(each, "common", "sold") && !(is(each, "column") && each.implied));
    return is(opener, "extreme") && !(is(token, "column") && token.column.role === "time");
  };
  const nouns = draft.tokens.filter(isNoun);
  const leading = nouns.filter((noun) => figure < 0 || draft.tokens.indexOf(noun) < figure);
  const dates = (noun: Noun) => is(noun, "column") && noun.column.role === "time" && (is(draft.beside(noun, -1), "extreme") || draft.all("time").length > 0 || draft.all("group").some(({ by }) => is(by, "time")));
  let subject = asked?.by ?? nouns.find(ranked) ?? leading.find((noun) => !dates(noun));
  // In "the names of the customers", the columns only say what to show.
  const owner = nouns.find((noun) => is(noun, "table") && tagged(draft.tokens.slice(0, draft.tokens.indexOf(noun)).findLast((each) => !is(each, "filter", "when") && !tagged(each, "all")), "of"));
  if (!asked && is(subject, "column") && !ranked(subject) && is(owner, "table") && owner.table === subject.table && !draft.has("distinct", "common")) subject = owner;
  const who = draft.word("who");
  const opens = who && draft.tokens.slice(0, draft.tokens.indexOf(who)).every((token) => is(token, "word"));
  if (who && opens && !(subject && (tagged(draft.beside(who, 1), "is") || asked))) subject = person(draft, who);
  draft.takeWords("who");
  draft.subject = subject;
  draft.drop(asked, subject);
}

/** "Sold" and "bought" bring in the table of sales, where the things named are not sales themselves. */
export function readSales(draft: Draft): void {
  const sold = draft.word("sold");
  if (!sold) return;
  const { schema, home } = draft.scope;
  const span = { start: sold.start, end: sold.end };
  const named = draft.tokens.flatMap((token) => tableOf(token) ?? []);
  const [sales] = schema.catalogue.tables.filter((table) => table === home || schema.toOne(table, home)).filter(recordsSales)
    .sort((a, b) => columnsFor(b, "quantity qty units").length - columnsFor(a, "quantity qty units").length);
  const [quantity] = columnsFor(sales ?? home, "quantity qty units");
  const figures = draft.tokens.some((token) => is(token, "measure", "having") || isBareAmount(token));
  const counted = draft.all("measure").find((figure) => figure.counted && tableOf(figure.counted) !== (sales ?? home) || is(figure.counted, "column"));
  const before = draft.tokens.slice(0, draft.tokens.indexOf(sold)).findLast((token) => !tagged(token, "is", "have"));
  const negation = tagged(before, "not") && draft.tokens.slice(draft.tokens.indexOf(sold) + 1).every((token) => is(token, "when") || is(token, "word")) ? before : undefined;
  const passive = tagged(draft.beside(sold, -1), "is") || !draft.tokens.slice(draft.tokens.indexOf(sold)).some((token) => is(token, "filter", "table"));
  const units = counted && passive && !negation && !/different|distinct|unique/i.test(draft.typed(counted));
  if (quantity && (units || (!figures && (draft.has("count") || draft.all("extreme").length > 0)))) {
    draft.note(`I added up ${quantity.column.label}.`);
    draft.drop(counted, draft.word("count"));
    draft.replace(sold, { kind: "fn", fn: "sum", ...span }, { kind: "column", ...quantity, ...span });
  } else if (sales && !named.includes(sales) && !named.some(recordsSales)) {
    const mention: Token<"table"> = { kind: "table", table: sales, negated: Boolean(negation), ...span };
    draft.drop(negation);
    const ranks = !figures && draft.all("extreme").length > 0;
    draft.replace(sold, ranks ? countOf(mention, span, draft.scope) : mention);
  }
}
