import { wordsOf } from "../../../../../services/text/words.js";
import { isDate } from "../schema.js";
import { ENGLISH } from "./english.js";
import type { Entry } from "./phrase-index.js";
import { isPast } from "./verbs.js";

export const LAST_STATE = /^(delivered|completed?|closed|received|done)$/i;

const namesDate = ({ meanings: [first] }: Entry) => first?.kind === "column" && isDate(first.column);

/** A value that is spelled out in full leaves no room for a part of another, unless the word before says whose it is. */
function withoutParts(listed: Entry[], previous: string): Entry[] {
  if (!listed.some(({ meanings: [first], cost }) => cost <= 0 && first?.kind === "value" && !first.shy)) return listed;
  return listed.filter(
    ({ meanings: [first], readAs }) =>
      !readAs || first?.kind !== "value" || wordsOf(`${first.table.label} ${first.column.label}`).includes(previous),
  );
}

/** A verb tells of an event, so "opened" is not the state "Open", nor "billed" the subject "Billing". */
function withoutStates(phrase: string, related: Entry[]): Entry[] {
  const event = related.some(namesDate) || ENGLISH.has(phrase);
  return related.filter(
    ({ meanings: [first] }) =>
      !(isPast(phrase) && first?.kind === "value" && (event || /ing$/i.test(String(first.values[0])))),
  );
}

/** "Did deliver" and "delivers" say what "delivered" does: the value so spelled, unless a date has the name of that event. */
export function participles(related: Entry[], past: boolean): Entry[] {
  if (related.some(namesDate)) return [];
  // What we "ship" includes what has since been delivered, so a habit names only a last state.
  const isLast = (value: string, all: string[] = []) =>
    LAST_STATE.test(value) || !all.some((it) => LAST_STATE.test(it));
  return related
    .filter(({ meanings: [first] }) => {
      if (first?.kind !== "value") return false;
      const value = String(first.values[0]);
      return isPast(value) && (past || isLast(value, first.column.values));
    })
    .map(({ meanings }) => ({ meanings, cost: -0.1 }));
}

/**
 * The meanings that a phrase may have, of those that it spells (`listed`) and those that share its stem (`related`).
 * A looser match never stands in for a closer one. `previous` is the word before the phrase.
 */
export function liveEntries(phrase: string, previous: string, listed: Entry[], related: Entry[]): Entry[] {
  if (listed.length === 0) return withoutStates(phrase, related);
  // In "did we open", the word is a verb however a value is spelled.
  if (/^(we|i|they)$/.test(previous) && related.some(namesDate) && !isPast(phrase))
    return [...listed.filter(({ meanings: [first] }) => first?.kind !== "value"), ...related.filter(namesDate)];
  // "Started" is part of the name of a date, and may yet speak of the start depot.
  const others = related.filter(({ meanings: [first] }) => first?.kind === "column" && first.column.type === "text");
  return [...withoutParts(listed, previous), ...(listed.every(namesDate) ? others : [])];
}
