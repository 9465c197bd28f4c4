import { DateTime } from "luxon";
import type { Source, SourceContext } from "../../../state/source.js";
import type { Cell } from "../../../state/table.js";
import { describeMeasurement } from "./describe.js";

const NAME = "the lab sample";
const DAYS = 21;
const HOUR_MS = 3_600_000;
const INDOOR_STEP_MS = HOUR_MS / 2;

/** `warmth` is how far a room stays above the outdoor air at the least, and `people` how many work in it. */
const ROOMS = [
  { name: "Optics Lab", setPoint: 20.5, warmth: 4, people: 4 },
  { name: "Robotics Lab", setPoint: 19, warmth: 3, people: 2 },
];
/** The sample's flaws, so many days before today. */
const GAP = { room: "Robotics Lab", daysAgo: 16, fromHour: 10, toHour: 14 };
const SPIKE = { room: "Robotics Lab", daysAgo: 3, hour: 4, rise: 16 };

const wave = (position: number, period: number) => Math.cos((2 * Math.PI * position) / period);
const rounded = (value: number) => Math.round(value * 10) / 10;

/** An instant, with what the local clock and calendar show. Its readings depend on nothing else. */
function* moments(start: DateTime, end: number, stepMs: number) {
  for (let daysAgo = DAYS - 1, day = start; daysAgo >= 0; daysAgo--) {
    const next = day.plus({ days: 1 });
    for (let instant = day.toMillis(); instant < next.toMillis() && instant <= end; instant += stepMs) {
      const [hour, days] = [(instant - day.toMillis()) / HOUR_MS, instant / HOUR_MS / 24];
      const daily = wave(hour - 15, 24);
      const outdoor = 10 - 7 * wave(days - 18, 365.25) + 2 * wave(days, 5.3) + 3.5 * daily;
      const busy = day.weekday <= 5 && hour > 8 && hour < 19 ? Math.sin((Math.PI * (hour - 8)) / 11) : 0;
      yield { time: new Date(instant).toISOString(), daysAgo, hour, days, daily, outdoor, busy };
    }
    day = next;
  }
}

function* indoorRows(start: DateTime, end: number): Iterable<Cell[]> {
  for (const { time, daysAgo, hour, days, outdoor, busy } of moments(start, end, INDOOR_STEP_MS)) {
    for (const { name, setPoint, warmth, people } of ROOMS) {
      if (name === GAP.room && daysAgo === GAP.daysAgo && hour >= GAP.fromHour && hour < GAP.toHour) continue;
      const spike = name === SPIKE.room && daysAgo === SPIKE.daysAgo && hour === SPIKE.hour ? SPIKE.rise : 0;
      const base = Math.max(setPoint + 0.12 * (outdoor - 10), outdoor + warmth);
      const temperature = base + 0.35 * people * busy + 0.1 * wave(days, 0.13) + spike;
      const humidity = 38 + 0.6 * outdoor + people * busy;
      yield [
        time,
        name,
        Math.round(430 + 130 * people * busy + 6 * wave(days, 0.17)),
        rounded(humidity),
        rounded(temperature),
      ];
    }
  }
}

function* outdoorRows(start: DateTime, end: number): Iterable<Cell[]> {
  for (const { time, days, daily, outdoor } of moments(start, end, HOUR_MS)) {
    yield [time, rounded(72 - 14 * daily - 6 * wave(days, 5.3)), rounded(outdoor)];
  }
}

function describe(name: string, rooms: string[], units: Record<string, string>) {
  const tags = rooms.length > 0 ? [{ name: "room", values: rooms }] : [];
  const fields = Object.keys(units).map((field) => ({ name: field, type: "number" as const }));
  const table = describeMeasurement({ name, source: NAME, tags, fields });
  const columns = table.columns.map((column) => ({ ...column, unit: units[column.name], unitAssumed: undefined }));
  return { ...table, columns };
}

/** Two rooms and the air outside them, from 20 days ago to the last whole hour. */
export function labSample({ now, settings }: SourceContext): Source {
  let end = DateTime.fromMillis(0);
  return {
    name: NAME,
    sample: true,
    async version() {
      end = DateTime.fromJSDate(now(), { zone: settings.timeZone }).startOf("hour");
      return String(end.toMillis());
    },
    describe: async () => [
      describe(
        "indoor",
        ROOMS.map(({ name }) => name),
        { co2: "ppm", humidity: "%", temperature: "°C" },
      ),
      describe("outdoor", [], { humidity: "%", temperature: "°C" }),
    ],
    async scan(table) {
      const start = end.startOf("day").minus({ days: DAYS - 1 });
      return { rows: (table === "indoor" ? indoorRows : outdoorRows)(start, end.toMillis()) };
    },
  };
}
