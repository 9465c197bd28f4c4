import { fold } from "../../../../../services/text/words.js";
import { readUnit } from "../../../../../services/units/spellings.js";
import type { TableInfo } from "../../../../../state/catalogue.js";
import { fieldOf, isAmount, isSampled, placeIn, placesOf, tagsOf, unitOf } from "../schema.js";
import type { Meaning, Place } from "../tokens.js";

type Words = [phrase: string, meanings: Meaning[]][];

const INDOORS = ["indoor", "indoors", "inside", "interior", "internal"];
const OUTDOORS = ["outdoor", "outdoors", "outside", "exterior", "external"];
/** Words that stand for one another within a name. */
const SAME = [
  INDOORS,
  OUTDOORS,
  ...["laboratory lab", "room rm", "building bldg", "conference conf", "meeting mtg"].map((each) => each.split(" ")),
];

const mentions = (text: string, words: string[]): boolean =>
  fold(text)
    .split(" ")
    .some((word) => words.includes(word));

export const namesSide = (text: string): boolean => mentions(text, [...INDOORS, ...OUTDOORS]);

const isOutdoors = ({ name }: TableInfo): boolean => mentions(name, [...OUTDOORS, "weather"]);

/** The ways to write a name: "Lab 2", "lab2" and "Laboratory 2" are one. */
export function spellingsOf(name: string): string[][] {
  const words = fold(name)
    .replace(/(?<=\p{L}{3})(?=\d)/gu, " ")
    .split(" ");
  const swapped = words.flatMap((word, index) =>
    (SAME.find((each) => each.includes(word)) ?? []).map((other) => words.with(index, other)),
  );
  const joined = (each: string[]) => each.join(" ").replace(/(?<=\p{L}{3}) (?=\d)/gu, "");
  return [words, ...swapped].flatMap((each) => [each, joined(each).split(" ")]);
}

/** The tag that marks some of a table's rows as from outdoors, and the values that do. */
export function outdoorTag(table: TableInfo): (Place & { values: string[] }) | undefined {
  return tagsOf(table)
    .map((place) => ({ ...place, values: place.column.values?.filter((each) => mentions(each, OUTDOORS)) ?? [] }))
    .find(({ values }) => values.length > 0);
}

/** "Indoor" and "outdoor" name a table of readings, or those of its rows that are not from outdoors, as "room" does. */
function sides(table: TableInfo): Words {
  const rows: Meaning = { kind: "table", table };
  if (isOutdoors(table)) return OUTDOORS.map((word) => [word, [rows]]);
  const tag = outdoorTag(table);
  const indoors: Meaning[] = tag
    ? [{ kind: "filter", table, filter: { column: fieldOf(tag), op: "not_in", value: tag.values } }]
    : [];
  const places = tagsOf(table).filter(({ column }) => /\b(room|location|zone|space)\b/.test(column.label));
  const rooms: Words =
    places.length === 1 ? places.map((place) => ["room", [...indoors, { kind: "column", ...place }]]) : [];
  const named = table.columns.some(({ label }) => namesSide(label));
  const outdoors: Words = tag ? OUTDOORS.map((word) => [word, [{ kind: "value", ...tag }]]) : [];
  return [
    ...rooms,
    ...outdoors,
    ...(named ? [] : INDOORS).map((word): Words[number] => [word, tag ? indoors : [rows]]),
  ];
}

/** A field that is named only for its unit, as `ppm` is, holds what its measurement is named for. */
export const holdsMeasurement = ({ table, column }: Place): boolean =>
  table.series !== undefined && readUnit(column.label) !== undefined && table.columns.filter(isAmount).length === 1;

/** Of "Hall 1" and "Hall 2", or "East Hall" and "West Hall", "hall" names the column: "which hall", "per hall". */
function kinds(place: Place): Words {
  const { table, column } = place;
  const byKind = new Map<string, Set<string>>();
  for (const value of column.values ?? []) {
    for (const [first = "", last = "", more] of spellingsOf(value)) {
      const kind = /^(\p{L}|\p{L}?\d+\p{L}?)$/u.test(last) ? first : last;
      if (!more && last && kind !== column.label) byKind.set(kind, (byKind.get(kind) ?? new Set()).add(value));
    }
  }
  return [...byKind].flatMap(([kind, { size }]): Words => {
    const value = [...(byKind.get(kind) ?? [])];
    const some: Meaning[] =
      size < (column.values?.length ?? 0)
        ? [{ kind: "filter", table, filter: { column: fieldOf(place), op: "in", value } }]
        : [];
    return size > 1 ? [[kind, [...some, { kind: "column", ...place }]]] : [];
  });
}

/** A unit that converts to no other is still understood after a number. */
export function ownUnits({ column }: Place): Words {
  const unit = unitOf(column);
  if (!unit || readUnit(unit.symbol)) return [];
  return [unit.symbol, unit.symbol.normalize("NFKC"), unit.symbol.normalize("NFKC").replace("μ", "u")].map((each) => [
    fold(each),
    [{ kind: "unit", unit }],
  ]);
}

function energy(table: TableInfo): Words {
  const holding = (dimension: string) =>
    placesOf(table).filter(({ column }) => unitOf(column)?.dimension === dimension);
  const [power, rival] = holding("power");
  if (!power || rival || holding("energy").length > 0) return [];
  const meanings: Meaning[] = [
    { kind: "word", tag: "energy" },
    { kind: "column", ...power },
  ];
  return ["energy", "energy use", "energy usage", "energy consumption", "electricity", "kwh"].map((phrase) => [
    phrase,
    meanings,
  ]);
}

const SILENCES = ["drop out", "dropped out", "go offline", "went offline", "stop reporting", "stopped reporting"];

/** Gaps are looked for in a series, whose usual rate can be found. */
function gaps(table: TableInfo): Words {
  const phrases = ["gap", "dropout", "data gap", ...SILENCES.flatMap((each) => [each, `sensor ${each}`])];
  const meanings: Meaning[] = [
    { kind: "word", tag: "gaps" },
    { kind: "table", table },
  ];
  return table.series ? phrases.map((phrase) => [phrase, meanings]) : [];
}

/** What people say of a table of readings. */
export function wordsForReadings(table: TableInfo): Words {
  const date = placeIn(table, table.dateColumn);
  if (!date || !isSampled(table)) return [];
  const latest: Meaning[] = [
    { kind: "extreme", direction: "desc" },
    { kind: "column", ...date, implied: true },
  ];
  const lasting = ["how long", "how much time"].map((phrase): Words[number] => [
    phrase,
    [{ kind: "word", tag: "lasting" }],
  ]);
  const rows: Words = [[`${fold(table.name)} reading`, [{ kind: "table", table }]]];
  for (const place of placesOf(table).filter(holdsMeasurement))
    rows.push([fold(table.name), [{ kind: "column", ...place }]]);
  return [
    ["current", latest],
    ...rows,
    ...lasting,
    ...energy(table),
    ...gaps(table),
    ...sides(table),
    ...tagsOf(table).flatMap(kinds),
  ];
}
