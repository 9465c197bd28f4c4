import { DateTime } from "luxon";
import { expect } from "vitest";
import { openAssay, resultOf, scratchFile } from "./assay.js";
import { ELSEVIER_KEY, startLiteratureServer } from "./literature-server.js";
import { startWeatherServer } from "./weather-server.js";

const HOUR = 3_600_000;
const STEP = HOUR / 3;
export const ZONE = "Europe/Berlin";
export const NOW = () => new Date("2025-02-18T09:00:00Z");
const [FIRST, LAST] = [Date.parse("2025-02-02T23:00Z"), Date.parse("2025-02-16T23:00Z")];
const instants = (step) => Array.from({ length: (LAST - FIRST) / step }, (_, at) => FIRST + at * step);

/** The default room, worked out separately: walls, windows, and the air that is changed. */
export const DEFAULT_H = 15 * 0.5 + 7.5 * 2 + (1.2 * 1005 * 140 * 1.5) / 3600;

export const outdoorAt = (instant) => 3 + ((Number(instant) / HOUR) % 24) / 4 + (Math.floor(instant / HOUR / 24) % 5);
const ROOMS = {
  "Workshop North": (instant) => 20 + ((instant / STEP) % 13) / 4,
  "Studio 2": (instant) => 17.5 + ((instant / STEP) % 7) / 2,
};

export const SENSOR_LINES = Object.entries(ROOMS).flatMap(([room, at]) =>
  instants(STEP).map(
    (time) => `climate,space=${room.replace(" ", "\\ ")} temperature=${at(time)},co2=500i ${time}000000`,
  ),
);
export const csvOf = (header, row, step = HOUR) =>
  [header, ...instants(step).map((time) => `${new Date(time).toISOString()},${row(time)}`)].join("\n");

/** The estimate in plain loops, for days of February 2025 and whole local hours. */
export function worked(room, days, [from, to], coefficient = DEFAULT_H) {
  const rows = days.map((day) => {
    let degreeHours = 0;
    for (let hour = from; hour < to; hour++) {
      const start = DateTime.fromObject({ year: 2025, month: 2, day, hour }, { zone: ZONE }).toMillis();
      degreeHours +=
        (ROOMS[room](start) + ROOMS[room](start + STEP) + ROOMS[room](start + 2 * STEP)) / 3 - outdoorAt(start);
    }
    const energy = (coefficient * degreeHours) / 1000;
    return {
      day: `2025-02-${String(day).padStart(2, "0")}`,
      degree_hours: degreeHours,
      power: (1000 * energy) / (to - from),
      energy,
    };
  });
  const energy = rows.reduce((sum, row) => sum + row.energy, 0);
  return { rows, energy, power: (1000 * energy) / (rows.length * (to - from)) };
}

export const recordsOf = ({ columns, rows }) =>
  rows.map((row) => Object.fromEntries(columns.map(({ name }, at) => [name, row[at]])));
export const watts = (power) => `${Math.round(power).toLocaleString("en-US")} W`;

export function expectEstimate(answer, { rows, power, energy }) {
  const close = ({ day, ...figures }) => ({
    day,
    ...Object.fromEntries(Object.entries(figures).map(([name, value]) => [name, expect.closeTo(value, 6)])),
  });
  expect(answer.message).toContain(`averaged ${watts(power)}`);
  expect(answer.message).toContain(`${Number(energy.toFixed(2))} kWh`);
  expect(recordsOf(resultOf(answer))).toMatchObject(rows.map(close));
  expectTraced(answer);
}

export function expectTraced({ figures, quality }) {
  expect(figures.filter(({ supported, source }) => !supported || !source)).toEqual([]);
  expect(quality.verdict).toBe("pass");
}

/** An Assay on two rooms' readings, with the weather and literature services on loopback. */
export async function openLab({ temperature = outdoorAt, papers, faults, ...options } = {}) {
  const weather = await startWeatherServer({ now: NOW, temperature });
  const literature = await startLiteratureServer({ papers, faults });
  const assay = await openAssay({
    ...{ ...weather.settings, ...literature.settings, elsevierKey: ELSEVIER_KEY },
    data: [scratchFile("rooms.lp", SENSOR_LINES.join("\n"))],
    ...{ timeZone: ZONE, now: NOW, maxAttempts: 1 },
    ...options,
  });
  return { assay, weather, literature };
}
