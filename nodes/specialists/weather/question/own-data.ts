import { fold, wordsOf } from "../../../../services/text/words.js";
import { holds, isOutdoor, namesTowns } from "../../../../services/weather/own-series.js";
import type { Catalogue, ColumnInfo, TableInfo } from "../../../../state/catalogue.js";
import type { Data } from "../../../../state/source.js";
import { valuesOf, type Word } from "./words.js";

const namesOf = ({ name, columns }: TableInfo): string[] => [name, ...columns.map((column) => column.name)];
const saysOutdoor = (table: TableInfo): boolean =>
  [...namesOf(table), ...table.columns.flatMap(({ values = [] }) => values)].some(isOutdoor);
const holdsPlaces = (column: ColumnInfo): boolean =>
  namesTowns(column) || /location|origin|destination|address/.test(column.name);

/** The tables that have a word for each of the question's words on the weather. */
export async function tablesWith(words: Word[], { tables }: Catalogue, data: Data): Promise<TableInfo[]> {
  const subjects = words.filter(({ meaning }) => meaning?.topic ?? meaning?.variable);
  if (subjects.length === 0) return [];
  const values = await data.findValues(subjects.map(({ text }) => text));
  return tables.filter((table) =>
    subjects.every(({ text, key, meaning: { topic, variable } = {} }) => {
      if (topic === "outdoor") return saysOutdoor(table);
      if (variable && table.columns.some((column) => holds(column, variable))) return true;
      if (namesOf(table).some((name) => wordsOf(name).includes(key))) return true;
      return !topic && values.some((match) => match.table === table.name && match.phrase === text);
    }),
  );
}

interface Asked {
  place: string;
  words: Word[];
  /** From `tablesWith`. */
  own: TableInfo[];
  /** No record can hold the period yet. */
  ahead: boolean;
}

/** Whether a name in the place of a town means something in the user's own tables. */
export async function isOwnName({ place, words, own, ahead }: Asked, catalogue: Catalogue, data: Data) {
  const topics = valuesOf(words, "topic");
  const outdoors = topics.includes("weather") || topics.includes("outdoor");
  const near = new Set(own.flatMap(({ name, links }) => [name, ...links.map(({ table }) => table)]));
  const tables = catalogue.tables.filter(({ name }) => near.has(name));
  const matches = await data.findValues([place]);
  const isTown = matches.some(({ table, column }) =>
    catalogue.tables.some((it) => it.name === table && it.columns.some((c) => c.name === column && holdsPlaces(c))),
  );
  if (matches.some(({ table }) => near.has(table))) return !(ahead && (outdoors || isTown));
  if (outdoors) return false;

  // "Forecast for Widgets" and "what about Revenue?" name no weather at all.
  const isWord = catalogue.tables.flatMap(namesOf).some((name) => ` ${fold(name)} `.includes(` ${fold(place)} `));
  if (isWord || (matches.length > 0 && !isTown && valuesOf(words, "variable").length === 0)) return true;
  // The name may be a room of the source that could not be read.
  if (topics.length === 0 && catalogue.problems.length > 0) return true;
  if (own.length === 0 || ahead || catalogue.sample) return false;
  const parts = new Set(wordsOf(place));
  const values = tables.flatMap(({ columns }) => columns.flatMap(({ values = [] }) => values));
  if (hasTowns(tables) || !/^\p{Lu}/u.test(place) || values.flatMap(wordsOf).some((word) => parts.has(word)))
    return true;
  return (await data.nearestValues(place)).some(({ table }) => near.has(table));
}

const hasTowns = (tables: TableInfo[]): boolean => tables.some(({ columns }) => columns.some(namesTowns));

const namesZone = (place: string): boolean =>
  Intl.supportedValuesOf("timeZone").some((zone) => fold(zone.slice(zone.lastIndexOf("/") + 1)) === fold(place));

/**
 * The user's rooms, when a name may as well be one that the data lacks: sensors measure what is asked, and nothing
 * speaks for a town. Such a name is not sent to the place search, which may know a town of that name.
 */
export function rivalRooms({ place, words, own, ahead }: Asked, catalogue: Catalogue): string[] {
  const isTown = place.includes(",") || words.some(({ key, meaning }) => meaning?.topic ?? key === "it");
  if (isTown || ahead || catalogue.sample) return [];
  const rooms = own.flatMap(({ series, columns }) =>
    columns.flatMap(({ name, values = [] }) => (series?.by.includes(name) ? values : [])),
  );
  return rooms.length === 0 || namesZone(place) ? [] : [...new Set(rooms)];
}
