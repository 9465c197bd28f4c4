import { DateTime } from "luxon";
import { offsetAt } from "../time/offsets.js";

/** An instant's wall-clock time, held as UTC. */
export const wallClock =
  (timeZone: string) =>
  (instant: number): number =>
    instant + offsetAt(instant, timeZone);

export const instantOf = (wall: number, timeZone: string): number =>
  DateTime.fromMillis(wall, { zone: "utc" }).setZone(timeZone, { keepLocalTime: true }).toMillis();

export const dateOf = (time: number): string => new Date(time).toISOString().slice(0, 10);

export const timeOf = (time: number): string => new Date(time).toISOString().slice(0, 16);

/** Local ISO text, a date or a time, as a wall-clock time. */
export const wallOf = (text: string): number => Date.parse(text.length > 10 ? `${text.replace(" ", "T")}Z` : text);

export const floorTo = (time: number, step: number): number => Math.floor(time / step) * step;
