import type { Filter } from "../../../../../state/query.js";
import { fieldOf, isAmount, isDate } from "../schema.js";
import { hasWord, is, ofKind, tagged, Unclear } from "../tokens.js";
import { INCURRED } from "../words/concepts.js";
import { ENGLISH } from "../words/english.js";
import { isPast } from "../words/verbs.js";
import { link, test } from "./conditions.js";
import { type Rule, typed } from "./cursor.js";

/** A row that "has a mentor" or "no mentor" has its own key filled or empty. One that "is a mentor" is in another's. */
const hasRole: Rule = (at, scope) => {
  const opener = at.word("no", "not", "missing", "have", "with", "is");
  const denied = opener === "is" && at.word("not");
  const role = at.take("table");
  const owner = ofKind(at.earlier, "table").at(-1);
  // As a verb, it says what the row does to others.
  if (!role?.via || role.verbal || /^manages?$/i.test(typed(scope, role))) return undefined;
  // "Not managed by anyone" says "no manager".
  const passive = / (to|by|for)$/i.test(typed(scope, role));
  if (passive ? at.next : opener === "not") return undefined;
  const { via, table } = role;
  if ((owner?.table ?? scope.home) !== via.table) return undefined;
  if (opener === "is" && !passive) {
    const filter = { related: `${via.column.name}>${table.name}` };
    const stated =
      owner && !owner.via && table === via.table && !is(at.next, "column", "filter") && !tagged(at.next, "of", "for");
    return stated && [test(via, filter, at.span, Boolean(denied))];
  }
  const negated = at.attempt(() => link(at) && tagged(at.next, "missing", "present"));
  const tail = at.attempt(() => !link(at) && at.word("missing", "present"));
  const described = tagged(at.next, "that", "who", "with", "have") || is(at.next, "column", "table", "compare");
  if (!tail && (!opener || described)) return undefined;
  const op = [opener, denied, tail].some((tag) => tag === "no" || tag === "not" || tag === "missing")
    ? "missing"
    : "present";
  return [test(via, { column: fieldOf(via), op }, at.span, negated)];
};

/** "email is missing" */
const columnThenBlank: Rule = (at) => {
  const column = at.take("column");
  const negated = link(at);
  const tag = at.word("missing", "present");
  if (!column || !tag || (is(at.next, "column") && !negated)) return undefined;
  return [test(column, { column: fieldOf(column), op: tag === "missing" ? tag : "present" }, at.span, negated)];
};

/** "no email", "missing a weight". Of an amount that can be 0 and is never empty, "no" means zero. */
const blankThenColumn: Rule = (at, scope) => {
  const word = at.next;
  const tag = at.word("no", "missing", "present");
  const words = at.words("value", "for", "in", "of", "their", "verb");
  const column = at.take("column");
  if (!word || !tag || !column) return undefined;
  const field = fieldOf(column);
  const zero: Filter = { column: field, op: "=", value: 0 };
  const missing: Filter = { column: field, op: tag === "present" ? tag : "missing" };
  const { min, missing: blanks, counts, label } = column.column;
  const saysZero = /^zero$/i.test(typed(scope, word));
  const saysBlank = tag !== "no" || words.length > 0 || tagged(at.next, "value", "verb");
  const mayBeZero = !saysBlank && isAmount(column.column) && Number(min) <= 0;
  // A client with no fees has none on any rental, rather than one rental without.
  const owner = ofKind(at.earlier, "table").at(-1)?.table;
  const inAll = owner && owner !== column.table && scope.schema.toOne(column.table, owner);
  if (mayBeZero && inAll && Number(min) === 0 && (!blanks || INCURRED.test(label)))
    return [{ ...test(column, { column: field, op: ">", value: 0 }, at.span), negated: true }];
  if (mayBeZero && blanks && !saysZero) {
    if (INCURRED.test(label)) return [test(column, { any: [zero, missing] }, at.span)];
    if (counts)
      throw new Unclear(at.span, "Does {} mean zero, or an empty cell?", [`zero ${label}`, `missing ${label}`]);
    scope.notes.push(`I took "${typed(scope, at.span)}" to mean an empty cell, not zero.`);
  }
  return [test(column, saysZero || (mayBeZero && !blanks) ? zero : missing, at.span)];
};

/** "have an email", "were shipped", "with a discount" */
const filled: Rule = (at, scope) => {
  const column = at.take("column");
  if (!column || column.implied || column.operand || hasWord(at.later.slice(0, 1), "by", "per")) return undefined;
  // "What have we spent" asks for the amount.
  const opens = at.earlier.every((token) => is(token, "word")) && hasWord(at.earlier, "which", "much");
  if (opens && isAmount(column.column) && (column.total || isPast(typed(scope, column)))) return undefined;
  const happened =
    isDate(column.column) &&
    (/(ed|[^o]n)$/i.test(typed(scope, column)) ||
      (isPast(typed(scope, column)) && !/date|time/i.test(typed(scope, column)))) &&
    ofKind(at.tokens, "when", "time", "extreme", "dated").length === 0 &&
    !hasWord(at.tokens, "when");
  const ends = at.later.every(
    (token) => is(token, "when", "filter") || (is(token, "word") && !tagged(token, "and", "comma", "their")),
  );
  const owns =
    ends &&
    (tagged(tagged(at.before, "verb") ? at.earlier.at(-2) : at.before, "have") ||
      (tagged(at.before, "verb", "act") && /\b(use|uses|used) an? $/i.test(scope.text.slice(0, column.start))) ||
      (tagged(at.before, "with") &&
        (hasWord(at.earlier, "count", "share") || /\ban? $/i.test(scope.text.slice(0, column.start))))) &&
    !is(at.next, "extreme");
  if (!happened && !owns) return undefined;
  // In "started and ended at Alder", both verbs may speak of the place.
  const other = tagged(at.next, "and", "or") ? at.later[1] : undefined;
  if (happened && is(other, "filter") && other.picks && /^\w+ed (at|in) /i.test(typed(scope, other)))
    throw new Unclear(column, "Please say for {} too which value is meant.");
  const field = fieldOf(column);
  const { min, missing, label } = column.column;
  const some =
    isAmount(column.column) && Number(min) === 0 && (!missing || INCURRED.test(label)) && !tagged(at.before, "verb");
  return [test(column, some ? { column: field, op: ">", value: 0 } : { column: field, op: "present" }, at.span)];
};

/** "shipped by Ann", "billed per depot": the verb says that the event took place, and by which date periods go. */
const pastEvent: Rule = (at, scope) => {
  const date = at.take("column");
  if (!date || date.implied || !isDate(date.column) || !tagged(at.next, "by", "per")) return undefined;
  const verb = typed(scope, date).toLowerCase();
  if (!isPast(verb) || /date|time| (at|on)$/.test(verb) || hasWord(at.tokens, "when", "sort", "not")) return undefined;
  if (ofKind(at.tokens, "extreme", "dated").length > 0 || ofKind(at.tokens, "when").some(({ names }) => names))
    return undefined;
  if (ENGLISH.get(verb)?.some((meaning) => meaning.kind === "word" && meaning.tag === "sold"))
    return [{ kind: "word", tag: "sold", ...at.span }];
  const always = !date.column.missing && date.table === scope.home;
  const happened = always ? [] : [test(date, { column: fieldOf(date), op: "present" }, at.span)];
  return [{ kind: "dated", date, ...at.span }, ...happened];
};

export const BLANKS: Rule[] = [hasRole, columnThenBlank, blankThenColumn, filled, pastEvent];
