import { wordsOf } from "../../../../../services/text/words.js";
import { Unanswerable } from "../query/draft.js";
import { dateNamedBy } from "../query/events.js";
import { fieldOf, isDate, isFlag } from "../schema.js";
import { hasWord, is, ofKind, tagged } from "../tokens.js";
import { ENGLISH } from "../words/english.js";
import { isPast } from "../words/verbs.js";
import { test } from "./conditions.js";
import { type Rule, typed } from "./cursor.js";

const OBJECT = /^ (all|every|the|an?|my|our|this|these|those|it|them|today|tomorrow)\b/i;

/** "Cancel all bookings" is an order, and no question about the cancelled ones. */
const command: Rule = (at, scope) => {
  const verb = at.take("value", "column");
  if (!verb || !at.earlier.every((token) => tagged(token, "and", "again", "next"))) return undefined;
  const word = typed(scope, verb).toLowerCase();
  const { column } = verb;
  const name = is(verb, "value") ? String(verb.values[0]) : isFlag(column) || isDate(column) ? column.label : "";
  const isBare = /^\p{L}+$/u.test(word) && !isPast(word) && !/([^s]s|ing|ion|al)$/.test(word);
  // "Return the totals" and "order the vans by age" ask for no change.
  const asks = ENGLISH.get(word)?.some((meaning) => meaning.kind !== "word" || meaning.tag !== "act");
  if (!isBare || asks || !isPast(name) || wordsOf(name).includes(word)) return undefined;
  const describes = /^(open|complete)$/.test(word);
  if (OBJECT.test(scope.text.slice(verb.end)) || (is(at.next, "table") && !describes))
    throw new Unanswerable(verb, "{} asks for a change, and I can only read these tables.");
  return undefined;
};

/** What "is open" has no closing date. The date on which a state began does not say that it still holds. */
const stillInState: Rule = (at, scope) => {
  const date = at.take("column");
  if (!date || date.implied || !isDate(date.column)) return undefined;
  const [word, lead] = [typed(scope, date), scope.text.slice(0, date.start)];
  const [isOpen, still] = [/^open$/i.test(word), /\bstill $/i.test(lead)];
  const describes =
    tagged(at.before, "is") ||
    /\b(is|are|was|were)(n.?t| not) $/i.test(lead) ||
    (is(at.next, "table") && !/\b(we|they|i|you|to|did) $/i.test(lead));
  if (!(isOpen ? still || describes : still && isPast(word))) return undefined;
  const end = isOpen ? dateNamedBy("closed", date.table, scope.schema) : undefined;
  if (end?.table !== date.table)
    throw new Unanswerable(date, `The ${date.column.label} does not say which are still {}.`);
  const timed = ofKind(at.tokens, "period", "time").length > 0 || hasWord(at.tokens, "how", "when");
  if (timed || tagged(at.next, "for") || is(at.next, "extreme", "compare", "column"))
    throw new Unanswerable(date, "I can tell which are {} now, but not when or for how long.");
  scope.notes.push(`I took "${word}" to mean that there is no ${end.column.label}.`);
  return [test(end, { column: fieldOf(end), op: "missing" }, at.span)];
};

export const STATES: Rule[] = [command, stillInState];
