import { distance } from "fastest-levenshtein";
import { Unsettled } from "../../state/errors.js";
import type { Entity } from "../relationships/contract.js";
import { fold, listOf } from "../text/words.js";
import type { Directory } from "./directory.js";
import { detail, EMPLOYEE_ID, PERSON } from "./person.js";

const MOST_OPTIONS = 8;
const MOST_NEAREST = 3;

const wordsIn = (text: string) => fold(text).split(" ").filter(Boolean);

/** A whole name outranks a first name, and that any other word of a name. */
async function named({ space }: Directory, text: string): Promise<Entity[]> {
  const words = wordsIn(text);
  if (words.length === 0) return [];
  const found = await space.find({ kind: PERSON, words });
  const whole = found.filter(({ name }) => fold(name) === fold(text));
  const first = found.filter(({ name }) => wordsIn(name.replace(/^[^,]*,/, ""))[0] === words[0]);
  return [words.length > 1 ? whole : [], first, found].find(({ length }) => length > 0) ?? [];
}

const traits = (person: Entity, keys: string[]) => keys.flatMap((key) => detail(person, key) ?? []);

/** Words for one of `rivals` that `matching` reads as that one alone. */
function labelAmong(person: Entity, rivals: Entity[]): string {
  const own = wordsIn(person.name);
  const others = rivals.filter(
    ({ id, name }) =>
      id !== person.id && (own.length > 1 ? fold(name) === fold(person.name) : wordsIn(name).includes(own[0] ?? "")),
  );
  if (others.length === 0) return person.name;
  const role = traits(person, ["title", "department"]).join(", ");
  const tells = role && !/[()]/.test(role) && !others.some((other) => fits(other, role));
  return `${person.name} (${tells ? role : (traits(person, [EMPLOYEE_ID, "email"])[0] ?? person.id)})`;
}

function fits(person: Entity, hint: string): boolean {
  const known = new Set(traits(person, ["title", "department"]).flatMap(wordsIn));
  return wordsIn(hint).every((word) => known.has(word));
}

const hasKey = (person: Entity, key: string) =>
  [person.id, ...traits(person, [EMPLOYEE_ID, "email"])].some((own) => own.toLowerCase() === key.toLowerCase());

/** Everyone whom the text may mean: a name or part of one, `Name (hint)`, an id or an email address. */
export async function matching(directory: Directory, text: string): Promise<Entity[]> {
  const direct = text.includes("@") ? [] : await named(directory, text);
  if (direct.length > 0) return direct;
  const [, name, bracketed, loose] = /^(.+?)\s*(?:\((.+)\)| (?:in|from) (.+))$/.exec(text) ?? [];
  const hint = bracketed ?? loose;
  if (name && hint) {
    const rivals = await named(directory, name);
    // Beside a name that needs no hint, "in Sales" may as well narrow the answer.
    if (loose && rivals.length < 2) return [];
    const keyed = rivals.filter((person) => hasKey(person, hint));
    return keyed.length > 0 ? keyed : rivals.filter((person) => fits(person, hint));
  }
  if (!/[@\d]/.test(text)) return [];
  return (await directory.space.find({ kind: PERSON })).filter((person) => hasKey(person, text));
}

/** Words that mean this person and nobody else. */
export async function labelOf(directory: Directory, person: Entity): Promise<string> {
  return labelAmong(person, await named(directory, person.name));
}

/** The people whose names are spelt most like the text. `close` is false if none could be a slip for it. */
export async function nearest(directory: Directory, text: string): Promise<{ labels: string[]; close: boolean }> {
  const typed = wordsIn(text);
  const gapsTo = (name: string) => {
    const words = wordsIn(name);
    const gap = (word: string) =>
      Math.min(
        ...words.map((own) => (word.length > 2 && own.startsWith(word) ? 0 : distance(word, own) / word.length)),
      );
    return typed.map(gap);
  };
  const ranked = (await directory.space.find({ kind: PERSON }))
    .map((person) => ({ person, gap: gapsTo(person.name).reduce((sum, gap) => sum + gap, 0) }))
    .sort((a, b) => a.gap - b.gap)
    .slice(0, MOST_NEAREST);
  const close = ranked.filter(({ person }) => gapsTo(person.name).every((gap) => gap <= 0.5));
  const shown = close.length > 0 ? close : ranked;
  return { labels: await Promise.all(shown.map(({ person }) => labelOf(directory, person))), close: close.length > 0 };
}

export function unknownName(text: string, labels: string[]): Unsettled {
  const offer = labels.length > 1 ? `The nearest names are ${listOf(labels)}.` : `Do you mean ${labels[0]}?`;
  return new Unsettled(`I know nobody called "${text}". ${offer}`, { words: text, options: labels, lead: "for" });
}

export function sharedName(text: string, rivals: Entity[]): Unsettled {
  const options = rivals.slice(0, MOST_OPTIONS).map((person) => labelAmong(person, rivals));
  const more = rivals.length > options.length ? ["someone else (give the full name or the id)"] : [];
  const message = `More than one person is called "${text}". Do you mean ${listOf([...options, ...more], "disjunction")}?`;
  return new Unsettled(message, { words: text, options, lead: "for" });
}

/** Throws `Unsettled` unless the text means exactly one person. */
export async function identify(directory: Directory, text: string): Promise<Entity> {
  const found = await matching(directory, text);
  if (found.length > 1) throw sharedName(text, found);
  if (!found[0]) throw unknownName(text, (await nearest(directory, text)).labels);
  return found[0];
}
