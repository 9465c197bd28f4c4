import { readUnit } from "../../../services/units/spellings.js";
import type { Assumption, FigureSource, Passage } from "../../../state/evidence.js";
import { findNumerals, type Numeral } from "./numerals.js";
import { withoutEmphasis } from "./spans.js";
import type { Value } from "./values.js";

/** A number that stands in the evidence as text, not in a table. */
export interface Given extends Value {
  numeral?: Numeral;
}

export function givenIn(text: string, kind: FigureSource["kind"], description: string): Given[] {
  return findNumerals(withoutEmphasis(text)).map((numeral) => ({
    amount: numeral.value,
    unit: numeral.form === "percent" || numeral.form === "fraction" ? "%" : numeral.unit,
    source: { kind, description, value: numeral.value },
    numeral,
  }));
}

export function assumed({ name, value, unit, from }: Assumption): Given[] {
  const description = `the assumption ${name}`;
  const symbol = unit && (readUnit(unit)?.symbol ?? unit);
  const values: Given[] =
    typeof value === "string"
      ? givenIn(`${value} ${unit ?? ""}`, "assumption", description)
      : [{ amount: value, unit: symbol, source: { kind: "assumption", description, value } }];
  const percentages = values.flatMap((given) =>
    !given.unit && Math.abs(given.amount) <= 1 ? { ...given, amount: given.amount * 100, unit: "%" } : [],
  );
  return [...values, ...percentages].map((given) =>
    from === "model" ? { ...given, source: { ...given.source, assumed: true } } : given,
  );
}

/** Gives the numbers of the passages that a stretch of text cites, reading each passage once. */
export function passageReader(passages: Passage[]): (text: string) => Given[] {
  const byId = new Map(passages.map((passage) => [passage.id, passage]));
  const known = new Map<string, Given[]>();
  return (text) =>
    [
      ...new Set(
        Array.from(text.matchAll(/\[([^[\]\n]{1,200})\]/g), ([, ids = ""]) => [ids, ...ids.split(/[,;] */)]).flat(),
      ),
    ].flatMap((id) => {
      const passage = byId.get(id);
      if (passage && !known.has(id))
        known.set(id, givenIn(`${passage.title}\n${passage.text}`, "passage", `passage [${id}]`));
      return known.get(id) ?? [];
    });
}
