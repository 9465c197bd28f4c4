import { findSeries, type SeriesSource } from "../../../../services/sources/sensors/read-series.js";
import { fold, listOf } from "../../../../services/text/words.js";
import { isOutdoor } from "../../../../services/weather/own-series.js";
import type { Catalogue, ColumnInfo } from "../../../../state/catalogue.js";
import type { Fault } from "../../../../state/errors.js";
import type { SlotDoubt } from "../../../../state/workflow.js";
import { EVERY_ROOM } from "./read-where.js";

export interface Room {
  /** As it is stored, if the data names it. */
  name?: string;
  /** As the request named it. */
  asked?: string;
  source: SeriesSource;
}

const QUANTITY = "temperature";
/** So many rooms' steps fit into one plan. */
const MOST_ROOMS = 4;
const MOST_CHOICES = 12;
const NO_SENSORS =
  "There is no indoor temperature in your data. Pass sensor readings with --data, or set AGENT_INFLUX_URL.";

const wordsIn = (name: string): string[] =>
  fold(name)
    .replace(/\blaboratory\b/g, "lab")
    .match(/\p{L}+|\p{N}+/gu) ?? [];
export const isSameRoom = (one: string, other: string): boolean => wordsIn(one).join(" ") === wordsIn(other).join(" ");

/** The values that pick out one indoor temperature each, of the column that is most like a room. */
export function roomsOf(catalogue: Catalogue): string[] {
  const names = catalogue.tables.flatMap(({ columns }) => {
    const tags = columns.filter(({ type, values }) => type === "text" && values);
    const lists = tags.map(({ name, values = [] }) => {
      const picks = (value: string) => !isOutdoor(value) && "table" in (findSeries(catalogue, QUANTITY, value) ?? {});
      return { name, values: values.slice(0, 4 * MOST_CHOICES).filter(picks) };
    });
    const usable = lists.filter(({ values }) => values.length > 0).sort((a, b) => b.values.length - a.values.length);
    return (usable.find(({ name }) => /room|lab|zone|space|location/.test(name)) ?? usable[0])?.values ?? [];
  });
  return [...new Set(names)];
}

export const columnOf = ({ table, column }: SeriesSource, { tables }: Catalogue): ColumnInfo | undefined =>
  tables.find(({ name }) => name === table)?.columns.find(({ name }) => name === column);

function whichRoom(real: string[], request: string, unknown?: string): SlotDoubt {
  const at = unknown ? request.indexOf(unknown) : -1;
  const span = unknown && at >= 0 ? { start: at, end: at + unknown.length } : undefined;
  const asked = (room: string) =>
    span ? request.slice(0, span.start) + room + request.slice(span.end) : `In ${room}: ${request}`;
  const shown = real.slice(0, MOST_CHOICES);
  const lead = unknown ? `I found no indoor temperature for "${unknown}". ` : "";
  const more = real.length > shown.length ? ", among others" : "";
  const message = `${lead}Which room do you mean? The data has ${listOf(shown)}${more}.`;
  return { doubt: { message, span, choices: shown.map((label) => ({ label, question: asked(label) })) } };
}

/** The indoor series of each room that was named, a question back, or why there is none to be had. */
export function resolveRooms(named: string[], catalogue: Catalogue, request: string): Room[] | SlotDoubt | Fault {
  const real = roomsOf(catalogue);
  const unnamed = findSeries(catalogue, QUANTITY);
  // The room may well be in the source that could not be read.
  const [problem] = catalogue.problems;
  const outage = problem && { code: problem.code, message: problem.message };
  if (!unnamed && real.length === 0) return outage ?? { code: "bad_input", message: NO_SENSORS };
  const names = named[0] === EVERY_ROOM ? real : named;
  if (names.length > MOST_ROOMS)
    return { doubt: { message: `I can estimate ${MOST_ROOMS} rooms at a time. Name them.` } };
  if (names.length === 0 || (names.length === 1 && real.length === 0)) {
    if (unnamed && "table" in unnamed)
      return outage && names[0] ? outage : [{ name: real[0], asked: names[0], source: unnamed }];
    return real.length > 0 || !unnamed ? whichRoom(real, request) : unnamed;
  }
  const rooms: Room[] = [];
  for (const asked of names) {
    const [near, rival] = real.filter((room) =>
      ` ${wordsIn(room).join(" ")} `.includes(` ${wordsIn(asked).join(" ")} `),
    );
    const name = findSeries(catalogue, QUANTITY, asked) || rival ? asked : (near ?? asked);
    const source = findSeries(catalogue, QUANTITY, name);
    if (!source)
      return (
        outage ??
        (real.length > 0
          ? whichRoom(real, request, asked)
          : { doubt: { message: "The data names no rooms, so name one at most." } })
      );
    if ("doubt" in source) return source;
    if (!rooms.some((room) => room.name === name)) rooms.push({ name, asked, source });
  }
  const tags = new Set(
    rooms.map(({ source }) =>
      JSON.stringify([source.table, source.filters.map((filter) => "column" in filter && filter.column)]),
    ),
  );
  if (tags.size <= new Set(rooms.map(({ source }) => source.table)).size) return rooms;
  return { doubt: { message: `${listOf(names)} are not all rooms. Name one of them.` }, forModel: true };
}
