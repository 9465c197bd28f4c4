import { wordsOf } from "../../../../../services/text/words.js";
import { readUnit } from "../../../../../services/units/spellings.js";
import type { ColumnInfo } from "../../../../../state/catalogue.js";
import { isAmount, unitOf } from "../schema.js";
import { spellingsOf } from "./sensors.js";

const QUANTITIES: Record<string, string> = { length: "distance", mass: "weight", voltage: "voltage" };
const EXTENT = /^(depth|concentration|conc|content|weight|mass|volume|used|consumed)$/;
const OPPOSITE_STATES = new Map([
  ["open", "closed"],
  ["closed", "open"],
  ["on", "off"],
  ["late", "on time"],
  ["delayed", "on time"],
]);

/** Each shorter run of a name's words. */
export function parts(words: string[]): string[][] {
  if (words.length > 6) return [];
  const all = words.flatMap((_, from) => words.slice(from).map((_word, index) => words.slice(from, from + index + 1)));
  return all.filter((part) => part.length < words.length);
}

/** What an amount is of, where the rest of its name is only a unit, a symbol or a word for how much: "snow" in `snow depth`. */
export function substanceOf(column: ColumnInfo): string[] {
  const words = wordsOf(column.label);
  const last = words.findLastIndex((word) => word.length > 2 && !readUnit(word) && !EXTENT.test(word));
  return isAmount(column) ? words.slice(0, last + 1) : [];
}

/** "Outside temperature" for `outdoor_temperature`, "walk distance" for `walk_km`, "time lost" for `hours_lost`. */
export function otherNames(column: ColumnInfo): string[][] {
  const words = wordsOf(column.label);
  const quantity = QUANTITIES[unitOf(column)?.dimension ?? ""];
  const measured = quantity && !words.some((word) => word === quantity || readUnit(word));
  const timed = words.length > 1 && readUnit(words[0] ?? "")?.dimension === "time";
  const bought = column.additive && /^costs?$/.test(words.at(-1) ?? "") ? words.slice(0, -1) : [];
  const earned = column.additive && /^(fare|fee|rent|toll|fine)s?$/.test(words.at(-1) ?? "");
  const volts = column.type === "number" && words.length > 1 && words.at(-1) === "v";
  const lasts = unitOf(column)?.dimension === "time" && !words.some((word) => word === "time" || readUnit(word));
  const used = words.findIndex((word) => /^(used|consumed)$/.test(word));
  return [
    ...spellingsOf(column.label),
    ...(used > 0 ? ["use", "usage", "consumption"].map((word) => [...words.slice(0, used), word]) : []),
    ...(measured
      ? [
          [...words, quantity],
          [quantity, ...words],
        ]
      : []),
    ...(lasts ? ["time", "duration", "length"].map((word) => [...words, word]) : []),
    ...(earned ? ["revenue", "income", "takings"].map((word) => [...words, word]) : []),
    ...(words.length === 3 && isAmount(column) ? [words.toSpliced(1, 1)] : []),
    ...(/^(zip|postal)$/.test(words.at(-1) ?? "") ? [[...words, "code"]] : []),
    ...(volts ? [words.with(-1, "voltage")] : []),
    ...(timed ? [words.with(0, "time")] : []),
    ...(bought.length > 0 ? ["spend", "spent", "spending"].map((verb) => [verb, "on", ...bought]) : []),
  ];
}

/** "Phone number" and "contact number" for `contact_phone`, "email address" for `email`. */
export function contactNames(words: string[]): string[][] {
  const [, lead = "", means] = /^(?:(.+?) )??(e ?mail|(?:tele)?phone|mobile)$/.exec(words.join(" ")) ?? [];
  if (!means) return [];
  const form = means.endsWith("mail") ? "address" : "number";
  const names = [
    `${lead} ${means} ${form}`,
    `${means} ${form}`,
    ...(lead === "contact" && form === "number" ? ["contact number"] : []),
  ];
  return names.map(wordsOf);
}

/** "Door was open" and "door closed" for the flag `door_open`, each with the value that it means. */
export function statesOf(words: string[], state: string): [phrase: string[], yes: boolean][] {
  const thing = words.slice(0, words.lastIndexOf(state));
  const opposite = OPPOSITE_STATES.get(state);
  const verbs = thing.length > 0 ? [[], ["is"], ["was"], ["are"], ["were"]] : [[]];
  const states = [...(thing.length > 0 ? [state] : []), ...(opposite ? [opposite] : [])];
  return verbs.flatMap((verb) =>
    states.map((word): [string[], boolean] => [[...thing, ...verb, ...word.split(" ")], word === state]),
  );
}
