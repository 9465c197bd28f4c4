import type { ColumnInfo } from "../../../state/catalogue.js";
import { type Entry, factsOf } from "./entry.js";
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
const GENERIC = wordSet(`name title label description note comment type category group status value text code number no
  id key uuid guid reference serial`);
/** Words that place an id in another system than the tables at hand. */
const ELSEWHERE = wordSet("external legacy old foreign remote");
/** Table names that, over a column of plain numbers, more often mean a place in a sequence. */
const POSITIONS = wordSet("order position line step page");
const PEOPLE = wordSet("person user member agent");
const QUALIFIERS = wordSet("origin destination from to source target home away start end pickup parent primary");
const STAFF = wordSet("employee staff personnel worker");
const STAFF_ROLES = wordSet("manager supervisor boss mentor rep representative salesperson technician");
const SUPERIORS = /^((line )?manager|supervisor|boss|mentor)$/;

const isKeyLike = ({ entry, column }: Place) =>
  column.type === "text"
    ? column.role !== "flag" && !column.calendar && (factsOf(entry, column.name).longest ?? 0) <= 100
    : column.type === "number" && !column.calendar && !column.unit && factsOf(entry, column.name).whole === true;

const isKey = ({ entry, column }: Place) => entry.info.key.length === 1 && entry.info.key[0] === column.name;

/** A column that is unique only by chance, as the cities of a few shops are, identifies nothing. */
const identifies = (place: Place) => {
  const {
    entry: { info },
    column,
  } = place;
  return (
    isKey(place) ||
    column.role === "key" ||
    info.labelColumns.join() === column.name ||
    (info.key.length === 0 && info.columns[0] === column)
  );
};

/** Two exports of one kind number their rows apart, and neither describes the other. Every table is like itself. */
function isAlike({ info: a }: Entry, { info: b }: Entry): boolean {
  const names = new Set(a.columns.map(({ name }) => name));
  const shared = b.columns.filter(({ name }) => names.has(name)).length;
  return a.label === b.label || shared > 0.7 * Math.max(a.columns.length, b.columns.length);
}

/** Small numbers are found among any keys that count from 1, so a reference must reach into their upper half. */
const reachesInto = ({ column }: Place, { column: key }: Place) =>
  2 * Number(column.max) >= Number(key.min) + Number(key.max);

/** The pattern of a column of codes that could hardly match by chance, such as `INV-9` for INV-2041. */
function shapeOf({ entry, column }: Place): string | undefined {
  const { min, max, distinct = 0 } = factsOf(entry, column.name);
  if (typeof min !== "string" || typeof max !== "string" || distinct < 3) return undefined;
  const shape = (code: string) => {
    if (/^[\da-f]{8}-[\da-f-]{27}$/i.test(code)) return "uuid";
    if (/^[A-Z]{3,5}$/.test(code)) return "capitals";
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

  const tableLabels = new Set(entries.map(({ info }) => info.label));

  return (from) => {
    const { entry, column } = from;
    const { info } = entry;
    const { subject, marked } = subjectOf(column);
    if (!isKeyLike(from) || column.counts || !column.distinct) return [];
    const isText = column.type === "text";
    const words = subject.replace(/ name$/, "").split(" ");
    if (hasAny(words, ELSEWHERE)) return [];
    const noun = words.join(" ").replace(/\w+$/, (word) => (marked ? singular(word) : word));
    // Without an `id` in its name, a number is a reference only when it is no known measure and is named as a table is.
    const isBare = !marked && !isText;
    if (isBare && (column.additive !== undefined || POSITIONS.has(noun))) return [];
    const names = isBare ? endings(noun).slice(0, QUALIFIERS.has(words[0] ?? "") ? 2 : 1) : endings(noun);
    const isOwn = marked && subject !== "" && isOwnKey(column, info) && mayBeUnique(column, info.rowCount);
    const refers = marked && subject !== "" && !isOwn;
    const ownKey = byTable(info.label).filter((place) => place.entry === entry && isKey(place));
    const isStaff = ownKey.some((key) => staff.includes(key)) || PEOPLE.has(info.label);
    const refersUp =
      subject === "parent" ||
      subject === "reports to" ||
      (isStaff && SUPERIORS.test(subject)) ||
      (subject.startsWith("parent ") && ` ${info.label}`.endsWith(subject.slice(6)));

    /** A table's key if the types allow it, else any of its unique text columns. */
    const into = (places: Place[]) =>
      places
        .filter((to) => (to.entry !== entry || (marked && isKey(to))) && (isText || to.column.role === "key"))
        .filter((to) => to.column.type === column.type || (marked && to.column.role === "key"))
        .filter((to) => !isBare || reachesInto(from, to));
    /** `status_id` in orders is not the key of `ticket_statuses`, but `vendor_id` may be that of `food_vendors`. */
    const isFor = ({ entry: { info: to } }: Place) => {
      const owner = to.label.slice(0, -noun.length).trim();
      return info.label.startsWith(owner) || !(tableLabels.has(owner) || GENERIC.has(noun));
    };
    const sameName = byLabel(column.label).filter(
      (to) =>
        !GENERIC.has(column.label) &&
        identifies(to) &&
        !isAlike(entry, to.entry) &&
        (marked || (isText && to.column.type === "text")),
    );
    const guesses: Guess[] = [
      ...(isOwn ? [] : names).map((name) => ({
        targets: into(byTable(name)),
        share: isBare ? 0.99 : marked && name === noun ? 0.5 : 0.8,
      })),
      { targets: refers ? into(byNoun(noun)).filter(isFor) : [], share: 0.9 },
      { targets: refersUp ? ownKey : [], share: 0.9 },
      { targets: isOwn ? [] : sameName.filter((to) => isText || isKey(to)), share: 0.9 },
      ...(refers ? names : []).map((name) => ({
        targets: into(bySubject(name)).filter((to) => to.entry === entry || !isAlike(entry, to.entry)),
        share: 0.9,
      })),
      { targets: marked && hasAny(words.slice(-1), STAFF_ROLES) ? staff : [], share: 0.95 },
      { targets: isKey(from) ? [] : byShape(shapeOf(from)).filter((to) => !isAlike(entry, to.entry)), share: 0.95 },
    ];
    return guesses
      .map(({ targets, share }) => ({ targets: targets.filter((to) => to.column !== column), share }))
      .filter(({ targets }) => targets.length > 0 && new Set(targets.map((to) => to.entry)).size <= MOST_TARGETS);
  };
}
