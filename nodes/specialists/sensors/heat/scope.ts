import { DateTime } from "luxon";
import type { Times } from "../../../../services/sources/sensors/read-series.js";
import { formatLabel } from "../../../../services/text/prose.js";
import { listOf } from "../../../../services/text/words.js";
import { describePeriod } from "../../../../services/time/describe.js";
import type { Assumption } from "../../../../state/evidence.js";
import type { Settings } from "../../../../state/settings.js";
import type { SlotDoubt } from "../../../../state/workflow.js";
import type { Layer } from "./building.js";
import type { When } from "./read-when.js";
import { isSameRoom, type Room } from "./rooms.js";
import type { HeatSlots } from "./slots.js";

/** The hours that an estimate is over. */
export interface Scope extends Times {
  period: { from: string; to: string };
  /** ISO dates. */
  except: string[];
  /** "from 5 to 9 May 2025, on weekdays from 08:00 to 18:00" */
  words: string;
  assumptions: Assumption[];
}

const MOST_DAYS = 732;

export function scopeOf(when: When = {}, request = ""): Scope | SlotDoubt {
  const { from, to } = when.period ?? {};
  const end = { start: request.length, end: request.length };
  if (!from || !to) {
    return {
      doubt: {
        message: 'For which days? Give the first and the last, as in "from 3 to 7 March".',
        span: when.period ? undefined : end,
      },
    };
  }
  const first = DateTime.fromISO(from.slice(0, 10), { zone: "utc" });
  const length = DateTime.fromISO(to.slice(0, 10), { zone: "utc" }).diff(first, "days").days + 1;
  if (length > MOST_DAYS)
    return { doubt: { message: `A heat estimate covers at most ${MOST_DAYS} days. Name a shorter period.` } };
  const dates = Array.from({ length }, (_, days) => first.plus({ days }).toFormat("yyyy-MM-dd"));
  const matches = (when.except ?? []).map((ending) => dates.filter((date) => date.endsWith(ending)));
  const during = describePeriod({ from, to });
  if (matches.some((found) => found.length !== 1)) {
    return { doubt: { message: `The day to leave out is not one single day ${during}. Give its whole date.` } };
  }
  const except = [...new Set(matches.flat())];
  const [hours, days] = [when.hours === "all" ? undefined : when.hours, when.days === "all" ? undefined : when.days];
  const clock = hours ? `from ${hours.from} to ${hours.to}` : "all day";
  const without = except.length > 0 ? `, without ${listOf(except.map(formatLabel))}` : "";
  const usual = (name: "hours" | "days", value: string): Assumption[] =>
    !when[name] || when.usual?.includes(name) ? [{ name: `${name} counted`, value, from: "default" }] : [];
  return {
    period: { from, to },
    hours,
    days,
    except,
    words: `${during}, ${days ? `on ${days} ` : ""}${clock}${without}`,
    assumptions: [...usual("hours", clock), ...(length > 1 ? usual("days", days ?? "every day") : [])],
  };
}

/** From the most general to the most particular. */
export function layersFor({ name, asked }: Omit<Room, "source">, { building }: HeatSlots, settings: Settings): Layer[] {
  const { rooms = {}, ...common } = settings.building;
  const own = <Values>(byRoom: Record<string, Values>) =>
    Object.entries(byRoom).find(([key]) => [name, asked].some((room) => room && isSameRoom(key, room)))?.[1] ?? {};
  return [
    { values: common, from: "settings" },
    { values: own(rooms), from: "settings" },
    { values: building?.all ?? {} },
    { values: own(building?.rooms ?? {}) },
  ];
}
