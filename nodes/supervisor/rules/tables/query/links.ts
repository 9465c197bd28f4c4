import { isRole } from "../../../../../services/query/roles.js";
import { listOf, wordsOf } from "../../../../../services/text/words.js";
import type { TableInfo } from "../../../../../state/catalogue.js";
import { equals } from "../grammar/conditions.js";
import { type Scope, typed } from "../grammar/cursor.js";
import { isAmount, isDate, namesRow, placeIn, type Schema } from "../schema.js";
import {
  type Bound,
  hasWord,
  is,
  ofKind,
  type Place,
  spanOf,
  type Token,
  tableOf,
  tagged,
  Unclear,
} from "../tokens.js";
import { isPeople } from "../words/concepts.js";
import { isPossessive } from "../words/possession.js";
import { singular } from "../words/singular.js";
import { isPast, verbRoots } from "../words/verbs.js";
import type { Draft } from "./draft.js";

const roleName = ({ column }: Place) => column.label.replace(/ (id|code|key|number)$/, "");

/** The keys of other tables that give a table's rows a role, as `driver_id` does for staff. */
function rolesOf(to: TableInfo, { catalogue }: Schema): Place[] {
  return catalogue.tables.flatMap((table) =>
    table.links
      .filter((link) => table !== to && link.table === to.name && isRole({ from: table, to, link, many: false }))
      .flatMap((link) => placeIn(table, link.columns[0]) ?? []),
  );
}

/** True when the word is a verb for what the table's rows record: "delivered" for deliveries. */
function tellsOf(word: Token, table: TableInfo, scope: Scope): boolean {
  const phrase = typed(scope, word).toLowerCase();
  if (!tagged(word, "verb", "act") && !isPast(phrase) && !(is(word, "table") && word.verbal)) return false;
  const [own = []] = verbRoots(wordsOf(table.label).slice(-1));
  return verbRoots(wordsOf(phrase).slice(0, 1)).some((roots) => roots.some((root) => own.includes(root)));
}

/** The role that the words give to `token`: by "Ann's customers", by a verb, or by the one table that is spoken of. */
function roleSaid(token: Token, words: Token[], roles: Place[], scope: Scope): Place | undefined {
  const at = words.indexOf(token);
  const owned = isPossessive(token, scope.text)
    ? words[at + 1]
    : tagged(words[at - 1], "of")
      ? words[at - 2]
      : undefined;
  const clues: ((role: Place) => boolean)[] = [
    ({ table }) => is(owned, "table") && owned.table === table,
    // What is delivered for Ann is not delivered by her.
    ({ table }) => !tagged(words[at - 1], "for", "to") && words.some((word) => tellsOf(word, table, scope)),
    ({ column }) => JSON.stringify(scope.previous ?? {}).includes(`"${column.name}>`),
    ({ table }) => table === scope.home,
    ({ table }) =>
      ofKind(words, "table", "column").some((noun) => noun.table === table && !tellsOf(noun, table, scope)),
  ];
  const [role, rival] = clues.map((clue) => roles.filter(clue)).find((found) => found.length > 0) ?? [];
  return rival ? undefined : role;
}

/** "Who delivered the order" asks for whoever has the role in the deliveries. */
function withDoer(words: Token[], scope: Scope): Token[] {
  const [who, verb] = words.filter((word) => !tagged(word, "have", "not"));
  if (!who || !verb || who !== words[0] || !tagged(who, "who")) return words;
  const [doer, rival] = scope.schema.catalogue.tables
    .filter(isPeople)
    .flatMap((table) => rolesOf(table, scope.schema).map((via) => ({ table, via })))
    .filter(({ via }) => tellsOf(verb, via.table, scope));
  if (!doer || rival) return words;
  const span = spanOf(who);
  return [
    { kind: "word", tag: "which", ...span },
    { kind: "table", ...doer, ...span },
    ...words.slice(words.indexOf(who) + 1),
  ];
}

/** A name that has no role in the question stands for that person in any. */
function inAnyRole(name: Token<"value">, roles: Place[], { schema, home }: Scope): Token<"filter"> {
  const any = roles.map((via) => {
    const { filter } = equals({ ...name, via }, name.values, name);
    return schema.toOne(home, via.table) ? filter : { related: via.table.name, where: [filter] };
  });
  return { kind: "filter", table: home, filter: { any }, ...spanOf(name) };
}

/** Where several tables refer to one in different roles, settles which is meant. The shortest way is no evidence. */
function withRoles(words: Token[], scope: Scope): Token[] {
  const { schema, home } = scope;
  const nouns = ofKind(words, "table", "column", "value");
  return words.map((token) => {
    if (!is(token, "table", "column", "value") || (is(token, "column") && isAmount(token.column))) return token;
    const roles = rolesOf(token.table, schema).filter(({ table }) => schema.route(home, table));
    const own = nouns.filter(({ table }) => table === token.table);
    if (new Set(roles.map(({ table }) => table)).size < 2 || own.some(({ via }) => via)) return token;
    if (token.table === home) {
      const acted = is(token, "table") && roles.find(({ table }) => words.some((word) => tellsOf(word, table, scope)));
      return acted ? { ...token, via: acted } : token;
    }
    const via = roleSaid(token, words, roles, scope);
    if (via) return { ...token, via };
    if (is(token, "value") && namesRow(token) && own.length === 1) return inAnyRole(token, roles, scope);
    const names = roles.map(roleName);
    throw new Unclear(
      token,
      `Is {} meant as the ${listOf(names, "disjunction")}?`,
      names.map((name) => (is(token, "table") ? name : `${name} ${typed(scope, token)}`)),
    );
  });
}

/** What a driver "delivered" is told by the deliveries, and not by a status of that name elsewhere. */
function withEvents(words: Token[], scope: Scope): Token[] {
  const events = ofKind(words, "table", "value").flatMap(({ via, table }) =>
    via && via.table !== table ? via.table : [],
  );
  const unnamed = events.filter((each) => !ofKind(words, "table").some(({ table }) => table === each));
  const timed = ofKind(words, "period", "time", "cycle", "hours").length > 0;
  // "When" and "last" need the date that the verb names.
  const asksDate =
    hasWord(words, "when") || ofKind(words, "column").some(({ implied, column }) => implied && isDate(column));
  return words.flatMap((word): Token[] => {
    const table = unnamed.find((each) => tellsOf(word, each, scope));
    if (!table || (asksDate && !is(word, "value"))) return [word];
    const date = timed && placeIn(table, table.dateColumn);
    const mention: Token = { kind: "table", table, plural: true, ...spanOf(word) };
    return date ? [mention, { kind: "dated", date, ...spanOf(word) }] : [mention];
  });
}

/** "Which driver" asks for one in that role, although Driver is also a job title, once other tables come into it. */
function withTitles(words: Token[], scope: Scope): Token[] {
  return words.flatMap((word, index): Token | Token[] => {
    if (!is(word, "value") || !tagged(words[index - 1], "which", "per", "each")) return word;
    const name = singular(typed(scope, word).toLowerCase());
    const via = rolesOf(word.table, scope.schema).find((role) => roleName(role) === name);
    const reaches = ofKind(words, "table", "column", "value", "unit").some((each) => tableOf(each) !== word.table);
    const plural = name !== typed(scope, word).toLowerCase();
    const noun: Token = { kind: "table", table: word.table, plural, ...spanOf(word) };
    if (!via || is(words[index + 1], "table")) return word;
    return reaches ? { ...noun, via } : [word, noun];
  });
}

/** Gives each person in the question the role that its words mean. */
export const chooseRoles = (words: Token[], scope: Scope): Token[] =>
  [withDoer, withTitles, withRoles, withEvents].reduce((current, step) => step(current, scope), words);

/** "The drivers" are only the staff with deliveries, and "which driver took order 17" goes by way of those. */
export function followRole(draft: Draft, root: TableInfo): void {
  const role = draft.subject;
  if (!is(role, "table") || !role.via || role.table !== root || draft.all("measure", "having").length > 0) return;
  const { via } = role;
  const others = draft.all("table", "filter");
  if (others.some((each) => each.negated || (is(each, "table") && each.table === via.table))) return;
  const count: Bound = { op: ">=", values: [1] };
  draft.tokens.unshift({ kind: "table", table: via.table, plural: true, via, count, ...spanOf(role) });
}
