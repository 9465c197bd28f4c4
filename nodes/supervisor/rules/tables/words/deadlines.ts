import { isDate, placesOf } from "../schema.js";
import { is, type Token } from "../tokens.js";
import type { Edge } from "./edges.js";
import type { Piece } from "./pieces.js";
import { isPast } from "./verbs.js";

const DEADLINE = /\b(due|deadline|promised|required)\b/;
const TESTS = [
  ["late", ">", "after"],
  ["early", "<", "before"],
  ["on time", "<=", "no later than"],
] as const;

/** "Paid late" and "paid on time" set the date that the verb names against the row's one deadline. */
export function deadlinesIn(pieces: Piece[], edges: Edge[]): Edge[] {
  const typed = (from: number, to: number) =>
    pieces
      .slice(from, to)
      .map(({ text }) => text)
      .join(" ");
  return edges.flatMap(({ from, to, cost, tokens: [date, more] }) => {
    if (more || !is(date, "column") || !isDate(date.column) || !isPast(typed(from, to))) return [];
    const [due, rival] = placesOf(date.table).filter(({ column }) => isDate(column) && DEADLINE.test(column.label));
    // Against a bare date, any time on the last day would count as late.
    if (!due || rival || due.column === date.column || due.column.type !== date.column.type) return [];
    return TESTS.flatMap(([phrase, op, meaning]): Edge[] => {
      const next = to + phrase.split(" ").length;
      // "Late in May" is a time, and the data's own word for lateness comes first.
      const isTime = /^(in|on|at|last|this)$/.test(typed(next, next + 1)) && op !== "<=";
      const isOwn = edges.some((edge) => edge.from === to && edge.to >= next && !is(edge.tokens[0], "word"));
      if (typed(to, next) !== phrase || isTime || isOwn) return [];
      const span = { start: pieces[to]?.start ?? 0, end: pieces[next - 1]?.end ?? 0 };
      const note = `I took "${phrase}" to mean ${meaning} the ${due.column.label}.`;
      const tokens: Token[] = [date, { kind: "compare", op, ...span, note }, { kind: "column", ...due, ...span }];
      return [{ from, to: next, cost, tokens }];
    });
  });
}
