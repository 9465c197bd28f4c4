import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { expect, it, onTestFinished } from "vitest";
import { openAssay, resultOf } from "../support/assay.js";
import { startWeatherServer, town } from "../support/weather-server.js";

const FOLDER = new URL("../../../shared/reference/replies/open-meteo/", import.meta.url);
const textOf = (file) => readFileSync(new URL(file, FOLDER), "utf8");

/** Asks with the recorded reply in the place of the geocoder, or of the archive and the forecast. */
async function ask(file, question, at, timeZone) {
  const status = file.startsWith("error-400") ? 400 : 200;
  const recorded = createServer((_, response) => response.writeHead(status).end(textOf(file)));
  await new Promise((resolve) => recorded.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => {
    recorded.closeAllConnections();
    recorded.close();
  });
  const url = `http://127.0.0.1:${recorded.address().port}`;
  const now = () => new Date(at);
  const places = [town("Dale", "Vale", "Ruritania", "RR", timeZone, 1, 2, 900)];
  const { settings } = await startWeatherServer({ now, places, temperature: (_, { latitude }) => latitude });
  const addresses = file.startsWith("geocoding") ? { geocodingUrl: url } : { archiveUrl: url, forecastUrl: url };
  const assay = await openAssay({ now, timeZone, ...settings, ...addresses });
  const answer = await assay.ask(question, { thread: "t" });
  return { answer, reply: (words) => assay.ask(words, { thread: "t" }), sample: JSON.parse(textOf(file)) };
}

function column(answer, name) {
  const { columns, rows } = resultOf(answer);
  return rows.map((row) => row[columns.findIndex((each) => each.name === name)]);
}

async function refused(file) {
  const { answer, sample } = await ask(file, "weather in Dale tomorrow", "2023-10-25T12:00Z", "UTC");
  expect(answer).toMatchObject({ status: "failed", data: [] });
  expect(answer.message).toContain(`HTTP 400: ${sample.reason}`);
}

async function coded(file) {
  const { answer } = await ask(file, "hourly weather in Dale today", "2023-11-13T10:45Z", "UTC");
  const conditions = column(answer, "conditions");
  expect([0, 1, 5, 17, 21].map((hour) => conditions[hour])).toEqual([
    "partly cloudy",
    "overcast",
    "mainly clear",
    "light rain",
    "rain showers",
  ]);
  expect(column(answer, "temperature")).toEqual(Array(24).fill(null));
  expect([answer.status, answer.message]).toEqual(["partial", expect.stringContaining("no temperature for 24 of 24")]);
}

const CHECKS = {
  async "archive-daily.json"(file) {
    const question = "daily highest temperature in Dale from 29 December 2022 to 8 January 2023";
    const { answer, sample } = await ask(file, question, "2023-10-25T12:00Z", "America/Sao_Paulo");
    expect(column(answer, "time")).toEqual(sample.daily.time);
    expect(column(answer, "temperature_max")).toEqual(sample.daily.temperature_2m_max);
  },
  async "archive-daily-two-variables.json"(file) {
    const question = "daily mean temperature and rainfall in Dale in January 2024";
    const { answer, sample } = await ask(file, question, "2026-09-21T12:00Z", "America/Guayaquil");
    expect(column(answer, "temperature")).toEqual(sample.daily.temperature_2m_mean);
    expect(column(answer, "precipitation")).toEqual(sample.daily.precipitation_sum);
  },
  async "archive-hourly.json"(file) {
    const question = "hourly temperature in Dale on 29 December 2022";
    const local = await ask(file, question, "2023-10-25T12:00Z", "America/Sao_Paulo");
    expect(column(local.answer, "time")).toEqual(local.sample.hourly.time);
    expect(column(local.answer, "temperature")).toEqual(local.sample.hourly.temperature_2m);
    const { answer, sample } = await ask(file, question, "2023-10-25T12:00Z", "UTC");
    expect(column(answer, "temperature")).toEqual([null, null, null, ...sample.hourly.temperature_2m.slice(0, 21)]);
  },
  "error-400-bad-unit.json": refused,
  "error-400-bad-variable.json": refused,
  "forecast-all-blocks.json": coded,
  "forecast-two-models.json": coded,
  async "forecast-daily-2026.json"(file) {
    const question = "rain in Dale for the next 15 days";
    const { answer, sample } = await ask(file, question, "2026-09-21T12:00Z", "America/Guayaquil");
    expect(column(answer, "precipitation")).toEqual(sample.daily.precipitation_sum.slice(0, 15));
    expect(column(answer, "kind")).toEqual(Array(15).fill("forecast"));
  },
  async "forecast-daily-all-null.json"(file) {
    const question = "daily highest temperature in Dale from 29 December 2022 to 8 January 2023";
    const { answer } = await ask(file, question, "2023-10-25T12:00Z", "UTC");
    expect(answer).toMatchObject({ status: "failed", data: [], message: expect.stringContaining("has no values") });
  },
  async "forecast-hourly.json"(file) {
    const question = "hourly temperature in Dale for the next 7 days";
    const { answer, sample } = await ask(file, question, "2023-10-25T12:00Z", "America/Sao_Paulo");
    expect(column(answer, "time")).toEqual(sample.hourly.time);
    expect(column(answer, "temperature")).toEqual(sample.hourly.temperature_2m);
  },
  async "geocoding-berlin.json"(file) {
    const { answer, sample } = await ask(file, "temperature in Berlin yesterday", "2023-10-25T12:00Z", "UTC");
    expect(answer.message).toContain("Berlin, Land Berlin, Germany");
    expect(column(answer, "temperature")).toEqual([sample.results[0].latitude]);
  },
  async "geocoding-hollywood.json"(file) {
    const { answer, reply, sample } = await ask(file, "temperature in Hollywood yesterday", "2025-04-06T12:00Z", "UTC");
    expect(answer.status).toBe("clarify");
    expect(answer.message).toMatch(/1\. Hollywood, California, United States\n2\. Hollywood, Florida, United States$/);
    expect(column(await reply("Florida"), "temperature")).toEqual([sample.results[0].latitude]);
  },
  async "geocoding-no-match.json"(file) {
    const { answer } = await ask(file, "weather in Quillhaven", "2023-10-25T12:00Z", "UTC");
    expect(answer).toMatchObject({
      status: "clarify",
      message: expect.stringContaining('no place named "Quillhaven"'),
    });
  },
};

it.each(readdirSync(FOLDER))("handles %s", (file) => {
  expect(Object.keys(CHECKS)).toContain(file);
  return CHECKS[file](file);
});
