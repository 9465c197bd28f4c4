import { plural } from "../../../../../services/sources/catalogue/lexicon.js";
import { isAmount, isDate, isFlag, namesRow, placeIn, placesOf, unitOf } from "../schema.js";
import { hasWord, is, ofKind, spanOf, type Token, tagged, Unclear } from "../tokens.js";
import { isPeople, namesPeople } from "../words/concepts.js";
import { isPossessive, ownsItsRole } from "../words/possession.js";
import { singular } from "../words/singular.js";
import { isPast } from "../words/verbs.js";
import { type Rule, typed } from "./cursor.js";

/** "Ann's manager" and "the manager of Ann" ask for another row of Ann's own table. */
const roleOfName: Rule = (at, scope) => {
  const wanted = at.many(() => {
    const column = at.take("column");
    return at.word("of", "for", "and", "comma") && column;
  });
  const leading = at.take("value");
  const role = at.take("table");
  // As a verb it runs the other way: "who manages Ann", and "whom does Ann manage".
  const verb = role && /^manages?$/i.test(typed(scope, role));
  if (verb && leading) return wanted.length === 0 && [{ ...leading, via: role.via, ...at.span }];
  const name = leading ?? ((verb || at.word("of", "for")) && at.take("value"));
  if (!name || role?.via?.table !== name.table || role.table !== name.table) return undefined;
  // A "night manager" is a kind of manager.
  if (leading && !namesRow(name) && !isPossessive(name, scope.text)) return undefined;
  if (wanted.some(({ table }) => table !== role.table)) return undefined;
  const surname = at.many(() => !leading && is(at.next, "value") && namesRow(at.next) && at.take("value"));
  if (leading && is(at.next, "value")) return undefined;
  const asked = [...wanted, ...at.many(() => at.take("column"))];
  if (ofKind(at.earlier, "fn").length > 0)
    throw new Unclear(at.span, "I can list {}, but not work out a figure over them.");
  const shown = asked.length > 0 ? asked : role.table.labelColumns.flatMap((each) => placeIn(role.table, each) ?? []);
  if (shown.length === 0) throw new Unclear(role);
  return [
    ...shown.map((place) => ({ kind: "column", ...place, via: role.via, ...spanOf(role) }) as const),
    { kind: "word", tag: "comma", ...spanOf(role) },
    name,
    ...surname,
  ];
};

/** "Ann's staff" and "the staff that Ann has", where she is one of the staff herself, are those who have her in a role. */
const othersOfName: Rule = (at, { schema, text }) => {
  const leading = at.take("table");
  if (leading) at.words("is", "verb", "that");
  const names = at.many(() => at.take("value"));
  const last = names.at(-1);
  const others = leading
    ? at.word("have") && !at.next && leading
    : last && isPossessive(last, text) && at.take("table");
  if (!last || !others) return undefined;
  if (!others.plural || others.via) return undefined;
  if (!names.every((name) => name.table === others.table && namesRow(name))) return undefined;
  const [via, rival] = placesOf(others.table).filter((place) => schema.target(place)?.table === others.table);
  return (
    via &&
    !rival && [others, { kind: "word", tag: "with", ...spanOf(last) }, ...names.map((name) => ({ ...name, via }))]
  );
};

/** The rows whose mentor is Ann do not say who mentors her. */
const ownRole: Rule = (at, { text }) => {
  const value = at.take("value");
  if (!value || !ofKind(at.tokens, "column").some((role) => ownsItsRole(value, role, text))) return undefined;
  const { label } = value.column;
  throw new Unclear(value, `I find {} only as someone's ${label}, so I cannot tell who their own ${label} is.`);
};

/** "Guest" alone is no name for a `guest type`: "the oldest guest" and "guests under 30" speak of the guest's age. */
const bearer: Rule = (at, scope) => {
  const column = at.take("column");
  const [, thing, form = ""] = /^(.+) (type|kind|method|mode|status)$/.exec(column?.column.label ?? "") ?? [];
  if (!column || !thing || !new RegExp(`^${thing.replace(/\W/g, ".")}s?$`, "i").test(typed(scope, column)))
    return undefined;
  const { before, next } = at;
  if (is(before, "column") && isAmount(before.column) && before.column.label.startsWith(`${thing} `)) return [];
  const age = placesOf(column.table).find((place) => place.column.label === `${thing} age`);
  if (age && is(next, "column") && next.column === age.column) return [];
  if (age && (is(next, "compare") || tagged(next, "between"))) return [{ kind: "column", ...age, ...at.span }];
  const picked = at.later.some((token) => is(token, "value") && token.column === column.column);
  if (picked && /method|mode/.test(form) && tagged(before, "count"))
    return [{ kind: "table", table: column.table, plural: true, ...at.span }];
  const opener = at.earlier.findLast((token) => !is(token, "value") || token.column === column.column);
  if (tagged(opener, "count", "distinct") || (is(before, "column") && before.implied))
    throw new Unclear(column, "No column tells one of the {} from another.", picked ? [] : [`${thing} ${form}s`]);
  return undefined;
};

/**
 * In "how many juniors rented a van", the value is the noun: it asks for customers, and not for their rentals.
 * Where the rentals themselves hold the `customer type`, only a `customer id` can tell the juniors apart.
 */
const valueAsNoun: Rule = (at, scope) => {
  const opener = at.earlier.findLast((token) => !is(token, "value") && !tagged(token, "of", "distinct"));
  const value = at.take("value");
  if (!value || !tagged(opener, "count", "share", "which") || namesRow(value)) return undefined;
  const word = typed(scope, value).toLowerCase().split(" ").at(-1) ?? "";
  const { next } = at;
  const modifies = is(next, "table") ? !next.verbal : is(next, "column") && !isPast(typed(scope, next));
  if (singular(word) === word || modifies || is(next, "value") || tagged(next, "rows", "and", "or", "versus", "comma"))
    return undefined;
  const { table, column } = value;
  const events = ofKind(at.later, "table").some(
    (other) => other.table !== table && scope.schema.toOne(other.table, table),
  );
  if (events) return [value, { kind: "table", table, plural: true, ...at.span }];
  const thing = /^(.+) (type|kind|category|class)$/.exec(column.label)?.[1];
  if (!thing || !table.dateColumn || isPeople(table) || table.label.endsWith(thing) || tagged(opener, "share"))
    return undefined;
  const id = placesOf(table).find((place) =>
    [thing, singular(word)].some((name) => place.column.label === `${name} id`),
  );
  if (id) return namesRow(id) ? undefined : [value, { kind: "column", ...id, plural: true, ...at.span }];
  if (!namesPeople(thing) || !tagged(opener, "count")) return undefined;
  throw new Unclear(value, "No column tells one of the {} from another.", [
    `${value.values[0]} ${plural(table.label)}`,
  ]);
};

/** "rented the most times" counts the rentals. */
const mostTimes: Rule = (at) => {
  const events = at.take("table");
  const extreme = at.take("extreme");
  const namesThings = is(at.next, "table", "column", "value") || tagged(at.next, "distinct");
  if (!events?.verbal || !extreme?.amount || !(at.word("rows", "common") || !namesThings)) return undefined;
  return [extreme, { ...events, ...at.span }];
};

/** Whoever "rented no vans" has no rental, rather than a rental without a van. */
const didNone: Rule = (at, { schema }) => {
  const events = at.take("table");
  const none = at.word("no");
  const things = at.later.find((token) => !is(token, "value"));
  if (!events?.verbal || !none || !is(things, "table") || !schema.toOne(events.table, things.table)) return undefined;
  return [{ kind: "word", tag: "not", ...at.span }, events];
};

/** "rented at least once", "renewed at least once" */
const atLeastOnce: Rule = (at) => {
  const noun = at.take("table", "column");
  if (!noun || !at.word("once")) return undefined;
  return is(noun, "table")
    ? [noun]
    : noun.column.counts && [noun, { kind: "bound", bound: { op: ">=", values: [1] }, ...at.span }];
};

/** "rented 5 times or more" counts the rentals. */
const soManyTimes: Rule = (at, scope) => {
  const verb = at.take("table", "column");
  const everyRow = is(verb, "table") ? verb.verbal : verb && isDate(verb.column) && !verb.column.missing;
  const compare = at.take("compare");
  at.word("than");
  const [number, times] = [at.take("number"), at.take("word")];
  if (!verb || !everyRow || !isPast(typed(scope, verb)) || !number || !times) return undefined;
  if (!/^times$/i.test(typed(scope, times))) return undefined;
  const tail = compare ? undefined : at.word("orMore", "orLess");
  const op = compare?.op ?? (tail && (tail === "orMore" ? ">=" : "<=")) ?? "=";
  return [
    { kind: "word", tag: "have", ...spanOf(verb) },
    { kind: "bound", bound: { op, values: [number.value] }, ...spanOf(number) },
    { kind: "table", table: verb.table, plural: true, ...spanOf(times) },
  ];
};

/** In "for guests from Peru" and "which countries do guests come from", the word only says whose country it is. */
const whose: Rule = (at, scope) => {
  const owner = at.take("column");
  if (!owner?.plural || ofKind(at.later, "table", "fn", "compare", "extreme").length > 0) return undefined;
  const word = singular(typed(scope, owner).toLowerCase());
  const isTheirs = (token?: Token) =>
    is(token, "column", "value") &&
    token.table === owner.table &&
    token.column !== owner.column &&
    [token, owner].every(({ column }) => column.label.startsWith(`${word} `) && column.type === "text");
  const described = tagged(at.before, "for") && tagged(at.next, "from", "in") && isTheirs(at.later[1]);
  const asked = is(at.before, "column") && isTheirs(at.before) && tagged(at.next, "verb");
  return (described || asked) && [];
};

/** Those who act, and may do so in many rows. */
const isParty = (word: string) => namesPeople(word) || /^((sub)?contractor|supplier|vendor)s$/.test(word);

/** A yes-or-no `contractor` marks the jobs that one did, and does not say how many contractors there are. */
const flagAsParty: Rule = (at, scope) => {
  const flag = at.take("column");
  if (!flag?.plural || !isFlag(flag.column) || !tagged(at.before, "count", "distinct", "which")) return undefined;
  const { table } = flag;
  if (is(at.next, "table") || !table.dateColumn || isPeople(table) || !isParty(typed(scope, flag).toLowerCase()))
    return undefined;
  throw new Unclear(flag, `The data says only yes or no for each ${table.label}, so I cannot tell the {} apart.`, [
    `${singular(typed(scope, flag))} ${plural(table.label)}`,
  ]);
};

/** "The first parcel delivered" is first by that date, not by the main one. */
const firstByVerb: Rule = (at, scope) => {
  const implied = at.take("column");
  if (!implied?.implied || !isDate(implied.column) || /^(old|young)/i.test(typed(scope, implied))) return undefined;
  const verb = ofKind(at.tokens, "column").find((token) => isDate(token.column) && isPast(typed(scope, token)));
  return verb && [{ ...implied, table: verb.table, column: verb.column }];
};

/** "How long do callers wait" asks for the wait, not for a duration as well. */
const howLong: Rule = (at, scope) => {
  const asked = at.take("column");
  if (!asked || !/^how long$/i.test(typed(scope, asked)) || hasWord(at.later, "and", "with", "that")) return undefined;
  const named = ofKind(at.later, "column").some(({ column }) => unitOf(column)?.dimension === "time");
  return named && ofKind(at.later, "compare", "extreme").length === 0 && [];
};

/** "grew taller than" says no more than "is taller than". */
const becomes: Rule = (at) =>
  at.word("rise") && is(at.next, "column") && at.next.implied && [{ kind: "word", tag: "is", ...at.span }];

export const ROLES: Rule[] = [
  roleOfName,
  othersOfName,
  ownRole,
  bearer,
  valueAsNoun,
  flagAsParty,
  whose,
  mostTimes,
  didNone,
  soManyTimes,
  atLeastOnce,
  firstByVerb,
  howLong,
  becomes,
];
