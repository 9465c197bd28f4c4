import { findRooms, findSeries, type SeriesSource } from "../../../../services/sources/sensors/read-series.js";
import { fold, listOf } from "../../../../services/text/words.js";
import { findOwnSeries, isOutdoor } from "../../../../services/weather/own-series.js";
import { VARIABLES, Variable } from "../../../../services/weather/variables.js";
import type { Catalogue } from "../../../../state/catalogue.js";
import type { SlotDoubt } from "../../../../state/workflow.js";

/** One of the series that a question sets against each other, as it names it. */
export interface Side {
  quantity?: string;
  room?: string;
  outdoor?: boolean;
  indoor?: boolean;
  /** A name that is no room of the data. */
  place?: string;
}

/** Where a side's values come from: a table, or else the weather service. */
export type Origin = { label: string; quantity: string } & (
  | { source: SeriesSource }
  | { variable: Variable; place?: string }
);

const FILLER = new Set(
  `the a s of in at for from it its that was is were are average mean avg hourly reading readings sensor sensors level levels
  air indoor indoors inside measured recorded`.split(/\s+/),
);
const NAME = String.raw`\p{Lu}[\p{L}\d-]*(?:,? (?:de |la |am |upon )?[\p{Lu}\d][\p{L}\d-]*)*`;
const PLACE = new RegExp(
  String.raw`(?<=\b(?:in|at|for|of) (?:the )?)${NAME}|${NAME}(?=['’]s\b)|(?<=^\s*)${NAME}(?=\s*$)`,
  "u",
);
const ROOM_LIKE = /\b(lab|laboratory|room|office|zone|floor|building|\p{L}|\d+)\b/u;

export function readSide(text: string, catalogue: Catalogue): Side | undefined {
  const [room, another] = findRooms(text, catalogue);
  if (another) return undefined;
  const rest = room ? text.slice(0, room.start) + text.slice(room.end) : text;
  if (/[^\p{L}\p{N}\s,'’_-]/u.test(rest)) return undefined;
  const named = room ? undefined : PLACE.exec(rest)?.[0];
  const isPlace = named && !isOutdoor(named) && !findSeries(catalogue, named) && !variableOf(fold(named));
  const words = fold(isPlace ? rest.replace(named, " ") : rest).split(" ");
  const quantity = words
    .filter((word) => word && !FILLER.has(word) && !isOutdoor(word) && !(word === "room" && !named))
    .join(" ")
    .replace(/\btemp(eratures|s)?\b/, "temperature");
  const outdoor = words.some(isOutdoor);
  const indoor = words.some((word) => /^(indoors?|inside|room)$/.test(word));
  return { quantity: quantity || undefined, room: room?.value, outdoor, indoor, place: isPlace ? named : undefined };
}

/** Shares out what is said once and meant for both. Undefined when a side is left in two places. */
export function completed(first: Side, second: Side, quantity?: string): Side[] | undefined {
  const isPlaced = ({ room, place, outdoor }: Side) => Boolean(room ?? place) || outdoor;
  const unlike = first.quantity && second.quantity && first.quantity !== second.quantity;
  const beside = (side: Side, other: Side): Side => {
    // In "indoor and outdoor temperature in the kitchen", the room is the indoor side's.
    if (side.outdoor && side.room && !isPlaced(other)) return { ...side, room: undefined };
    if (isPlaced(side)) return side;
    if (other.outdoor && other.room) return { ...side, room: other.room };
    // In "temperature and humidity outside", both are outside.
    return unlike && !(side.indoor && !other.room) ? { ...other, quantity: side.quantity } : side;
  };
  const sides = [beside(first, second), beside(second, first)];
  if (sides.some(({ room, outdoor }) => room && outdoor)) return undefined;
  return sides.map((side) => ({ ...side, quantity: side.quantity ?? quantity }));
}

const variableOf = (quantity: string) =>
  Variable.options.find(
    (name) => VARIABLES[name].unit && [name, VARIABLES[name].label].includes(quantity.replace(/^relative /, "")),
  );

export function originOf(
  { quantity = "temperature", room, outdoor, place }: Side,
  catalogue: Catalogue,
): Origin | SlotDoubt | undefined {
  if (!outdoor && !place) {
    const source = findSeries(catalogue, quantity, room);
    return source && !("doubt" in source) ? { label: room ?? "indoor", quantity, source } : source;
  }
  const variable = variableOf(quantity);
  if (!variable) return undefined;
  if (place && ROOM_LIKE.test(fold(place))) {
    const rooms = catalogue.tables.flatMap(({ series, columns }) =>
      columns.flatMap(({ name, values = [] }) => (series?.by.includes(name) ? values.slice(0, 6) : [])),
    );
    if (rooms.length === 0) return undefined;
    return { doubt: { message: `The data has no "${place}". It has ${listOf([...new Set(rooms)].slice(0, 8))}.` } };
  }
  const own = place ? undefined : findOwnSeries(catalogue, variable);
  if (!own) return { label: place ?? "outdoor", quantity, variable, place };
  const columns = catalogue.tables.find(({ name }) => name === own.table)?.columns ?? [];
  const daily = columns.some(({ name, type }) => name === own.time && type === "date");
  return {
    label: "outdoor",
    quantity,
    source: { ...own, daily, additive: VARIABLES[variable].statistics[0] === "sum" },
  };
}
