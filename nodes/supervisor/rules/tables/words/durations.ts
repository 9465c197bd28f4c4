import { readUnit } from "../../../../../services/units/spellings.js";
import { fieldOf, isDate } from "../schema.js";
import type { Direction, Meaning, Place, Token } from "../tokens.js";
import type { Edge } from "./edges.js";
import type { Lexicon } from "./lexicon.js";
import type { Piece } from "./pieces.js";

const LENGTH = /^(time|long|(second|minute|hour|day|week)s)$/;
const DEGREES = new Map<string, Direction>([
  ["longest", "desc"],
  ["slowest", "desc"],
  ["shortest", "asc"],
  ["quickest", "asc"],
  ["fastest", "asc"],
]);
const ELAPSES = /^(pass|passes|passed|elapse|elapsed|taken|take|takes|took|does|did|it|are|is|were|there|the)$/;

/** The time from one date of a row to another, as if it were a column. */
export function elapsed(from: Place, to: Place): Extract<Meaning, { kind: "column" }> & { note?: string } {
  const label = `time from ${from.column.label} to ${to.column.label}`;
  const dateOnly = from.column.type !== to.column.type && [from, to].find(({ column }) => column.type === "date");
  return {
    kind: "column",
    table: to.table,
    column: { ...to.column, label, type: "number", role: "measure", unit: "days", additive: false },
    operand: { left: fieldOf(to), op: "-", right: fieldOf(from) },
    plural: true,
    note: dateOnly ? `The ${dateOnly.column.label} has no time of day, so it counts as midnight.` : undefined,
  };
}

/** "hours between opened and closed", and "days to deliver" or "slowest to deliver", which count from the table's main date. */
export function durationsIn(pieces: Piece[], lexicon: Lexicon): Edge[] {
  const words = pieces.map(({ text }) => text);
  const skip = (index: number): number => (ELAPSES.test(words[index] ?? "") ? skip(index + 1) : index);
  const datesAt = (index: number) =>
    [1, 2, 3].flatMap((length) => {
      const next = skip(index) + length;
      const name = words.slice(skip(index), next);
      return (next > words.length ? [] : [...lexicon.find(name), ...lexicon.findByStem(name)]).flatMap(
        ({ meanings: [place] }) => (place?.kind === "column" && isDate(place.column) ? [{ place, next }] : []),
      );
    });
  const pairsAt = (index: number) => {
    const opener = words[index] ?? "";
    return datesAt(index + 1).flatMap(({ place, next }) => {
      const main = lexicon.schema.dateOf(place.table);
      if (/^(to|until)$/.test(opener)) return main ? [{ from: main, to: place, next }] : [];
      if (!/^(between|from)$/.test(opener) || !/^(and|to|until)$/.test(words[next] ?? "")) return [];
      return datesAt(next + 1).map((second) => ({ from: place, to: second.place, next: second.next }));
    });
  };
  return pieces.flatMap(({ text, start, end }, index) => {
    const direction = DEGREES.get(text);
    if (!direction && !LENGTH.test(text)) return [];
    const unit = readUnit(text);
    const numbered = /^\d+$/.test(words[index - 1] ?? "");
    return pairsAt(skip(index + 1))
      .filter(({ from, to }) => from.column !== to.column)
      .map(({ from, to, next }): Edge => {
        const column: Token<"column"> = { ...elapsed(from, to), start, end: pieces[next - 1]?.end ?? end };
        if (direction) {
          const ranked: Token[] = [
            { kind: "extreme", direction, start, end },
            { ...column, implied: true },
          ];
          return { from: index, to: next, tokens: ranked, cost: 0.5 };
        }
        const tokens: Token[] =
          unit && numbered
            ? [{ kind: "unit", unit, start, end }, column]
            : unit && text !== "days"
              ? [column, { kind: "convert", unit, start, end }]
              : [column];
        return { from: text === "long" && words[index - 1] === "how" ? index - 1 : index, to: next, tokens, cost: 0.5 };
      });
  });
}
