import type { ColumnInfo } from "../../../state/catalogue.js";
import { type Entry, profileOf } from "./entry.js";
import { isOwnKey, subjectOf } from "./keys.js";
import { hasAny, singular, wordSet } from "./lexicon.js";
import { mayBeUnique } from "./roles.js";

export interface Place {
  entry: Entry;
  column: ColumnInfo;
}

/** Targets that are equally likely, and the share of the referring rows that one of them must hold. */
interface Guess {
  targets: Place[];
  share: number;
}

/** With more targets than this, a name says nothing, and checking them all would be quadratic. */
const MOST_TARGETS = 3;
const GENERIC = wordSet("name title label description note comment type category status value text code number id key");
const QUALIFIERS = wordSet("origin destination from to source target home away start end pickup parent primary");
const STAFF = wordSet("employee staff personnel worker");
const STAFF_ROLES = wordSet("manager supervisor boss mentor rep representative salesperson technician");
const SUPERIORS = /^(reports to|(line )?manager|supervisor|boss|mentor)$/;

const isKeyLike = ({ entry, column }: Place) =>
  column.type === "text"
    ? column.role !== "flag" && !column.calendar && (profileOf(entry, column.name).longest ?? 0) <= 100
    : column.type === "number" && !column.calendar && !column.unit && profileOf(entry, column.name).whole === true;

const isKey = ({ entry, column }: Place) => entry.info.key.length === 1 && entry.info.key[0] === column.name;

/** The pattern of a column of codes that could hardly match by chance, such as `INV-9` for INV-2041. */
function shapeOf({ entry, column }: Place): string | undefined {
  const { min, max, distinct = 0 } = profileOf(entry, column.name);
  if (typeof min !== "string" || typeof max !== "string" || distinct < 3) return undefined;
  const shape = (code: string) => {
    if (/^[\da-f]{8}-[\da-f-]{27}$/i.test(code)) return "uuid";
    return code.length >= 4 && /^\p{L}[\p{L}_-]*\d[\d_-]*$/u.test(code) ? code.replace(/\d+/g, "9") : undefined;
  };
  return shape(min) === shape(max) ? shape(min) : undefined;
}

function indexBy(places: Place[], keysOf: (place: Place) => (string | undefined)[]) {
  const index = new Map<string | undefined, Place[]>();
  for (const place of places) {
    for (const key of new Set(keysOf(place))) if (key && !index.get(key)?.push(place)) index.set(key, [place]);
  }
  return (key: string | undefined) => index.get(key) ?? [];
}

const endings = (phrase: string) => phrase.split(" ").map((_, index, words) => words.slice(index).join(" "));

/** Gives, for a column, the columns that it may refer to: the best evidence first. It runs no query. */
export function linkGuesser(entries: Entry[]): (from: Place) => Guess[] {
  const unique = entries
    .flatMap((entry) => entry.info.columns.map((column) => ({ entry, column })))
    .filter((place) => isKeyLike(place) && mayBeUnique(place.column, place.entry.info.rowCount));
  const identifying = unique.filter(
    (place) => isKey(place) || isOwnKey(place.column, place.entry.info) || place.column.type === "text",
  );
  const keyed = ({ entry }: Place) => entry.info.columns.find(({ name }) => name === entry.info.key[0]);
  // `people.csv` with the key `employee_id` is a table of employees too.
  const subjects = (place: Place) => {
    const key = keyed(place);
    return [place.entry.info.label, key && subjectOf(key).subject];
  };
  const byTable = indexBy(identifying, ({ entry }) => [entry.info.label]);
  const bySubject = indexBy(identifying, subjects);
  const byNoun = indexBy(identifying, ({ entry }) => endings(entry.info.label));
  const byLabel = indexBy(unique, ({ column }) => [column.label]);
  const byShape = indexBy(unique.filter(isKey), (place) => [shapeOf(place)]);
  const staff = unique.filter(
    (place) =>
      isKey(place) &&
      hasAny(
        subjects(place).flatMap((name) => name ?? []),
        STAFF,
      ),
  );

  return (from) => {
    const { entry, column } = from;
    const { info } = entry;
    const { subject, marked } = subjectOf(column);
    if (!isKeyLike(from) || column.counts || !column.distinct || (marked && subject === "")) return [];
    const isText = column.type === "text";
    const words = subject.replace(/ name$/, "").split(" ");
    const noun = words.join(" ").replace(/\w+$/, (word) => (marked ? singular(word) : word));
    // Without an `id` in its name, a number is a reference only when its whole name is the other table's.
    const names = marked || isText ? endings(noun) : endings(noun).slice(0, QUALIFIERS.has(words[0] ?? "") ? 2 : 1);
    const isOwn = marked && isOwnKey(column, info) && mayBeUnique(column, info.rowCount);
    const ownKey = unique.filter((place) => place.entry === entry && isKey(place));
    const isStaff = ownKey.some((key) => staff.includes(key)) || info.labelColumns.length === 2;
    const refersUp =
      /^parent( |$)/.test(subject) && (subject === "parent" || ` ${info.label}`.endsWith(subject.slice(6)));

    /** A table's key if the types allow it, else any of its unique text columns. */
    const into = (places: Place[]) =>
      places
        .filter((to) => (to.entry !== entry || (marked && isKey(to))) && (isText || to.column.role === "key"))
        .filter((to) => to.column.type === column.type || (marked && to.column.role === "key"));
    const sameName = byLabel(column.label).filter(
      (to) => to.entry !== entry && (marked || (isText && to.column.type === "text" && !GENERIC.has(column.label))),
    );
    const guesses: Guess[] = [
      ...(isOwn ? [] : names).map((name) => ({ targets: into(byTable(name)), share: 0.8 })),
      { targets: marked && !isOwn ? into(byNoun(noun)) : [], share: 0.9 },
      { targets: refersUp || (isStaff && SUPERIORS.test(subject)) ? ownKey : [], share: 0.9 },
      { targets: isOwn ? [] : sameName.filter((to) => isText || isKey(to)), share: 0.9 },
      ...(marked && !isOwn ? names : []).map((name) => ({ targets: into(bySubject(name)), share: 0.9 })),
      { targets: marked && hasAny(words.slice(-1), STAFF_ROLES) ? staff : [], share: 0.95 },
      { targets: isKey(from) ? [] : byShape(shapeOf(from)), share: 0.95 },
    ];
    return guesses
      .map(({ targets, share }) => ({ targets: targets.filter((to) => to.column !== column), share }))
      .filter(({ targets }) => targets.length > 0 && new Set(targets.map((to) => to.entry)).size <= MOST_TARGETS);
  };
}
