import { openAssay, resultOf } from "../../../support/assay.js";
import { startWeatherServer } from "../../../support/weather-server.js";

/** Assay beside a weather service, both on one clock: Monday 3 November 2025 unless `at` says otherwise. */
export async function openWeather({ at = "2025-11-03T12:10:00Z", service = {}, ...options } = {}) {
  const now = () => new Date(at);
  const server = await startWeatherServer({ now, ...service });
  const assay = await openAssay({ now, timeZone: "Europe/Lisbon", ...server.settings, ...options });
  return { assay, server };
}

export function columnOf(answer, name) {
  const { columns, rows } = resultOf(answer);
  return rows.map((row) => row[columns.findIndex((column) => column.name === name)]);
}

export const weatherParams = (answer) =>
  answer.metadata.steps.find(({ specialist }) => specialist === "weather")?.params;
