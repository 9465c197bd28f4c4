import { expect, it } from "vitest";
import { resultOf, scratchFile } from "../../../support/assay.js";
import { columnOf, openWeather } from "./open.js";

const QUESTION = "hourly outdoor temperature in Porto on 9 January 2024";
const HOURS = Array.from({ length: 24 }, (_, hour) => hour);
const csv = (header, row, hours = HOURS) =>
  `time,${header}\n${hours.flatMap((hour) => [row(hour)].flat().map((cells) => `2024-01-09 ${String(hour).padStart(2, "0")}:00,${cells}`)).join("\n")}`;
const nanoseconds = (hour) => `${Date.UTC(2024, 0, 9, hour)}000000`;
const OUTSIDE = ["outside.csv", csv("temp_c", (hour) => hour)];

async function askWithout(files, { question = QUESTION, fault = 503, ...options } = {}) {
  const data = files.map(([name, text]) => scratchFile(name, text));
  const { assay, server } = await openWeather({ data, maxAttempts: 1, ...options });
  server.fail(fault);
  return assay.ask(question);
}

it.each([
  ["a table's name", OUTSIDE],
  ["a column's name", ["plant.csv", csv("indoor_temp_c,outdoor_temp_c", (hour) => `21,${hour}`)]],
  ["a tag", ["loggers.csv", csv("spot,temperature_c", (hour) => ["Studio,21", `External,${hour}`])]],
  [
    "a tag of line protocol",
    [
      "site.lp",
      HOURS.map(
        (hour) =>
          `air,zone=outside temperature=${hour} ${nanoseconds(hour)}\nair,zone=hall temperature=20 ${nanoseconds(hour)}`,
      ).join("\n"),
    ],
  ],
  ["a table in °F", ["weather_station.csv", csv("Temperature (°F),Dew point (°F)", (hour) => `${32 + hour * 1.8},5`)]],
  [
    "the town's own rows",
    ["weather.csv", csv("city,temp_c", (hour) => ["Oslo,-9", `Porto,${hour}`])],
    "hourly weather in Porto, Portugal on 9 January 2024",
  ],
])("finds the user's outdoor series by %s, and says that it stood in", async (_, file, question = QUESTION) => {
  const answer = await askWithout([file], { question });
  expect(resultOf(answer).columns.map(({ name, unit }) => [name, unit])).toEqual([
    ["time", undefined],
    ["temperature", "°C"],
    ["kind", undefined],
  ]);
  expect(columnOf(answer, "temperature")).toEqual(HOURS.map((hour) => expect.closeTo(hour, 6)));
  expect(answer.message).toMatch(/your own.*not known to be for Porto.*HTTP 503/s);
  expect(answer.warnings.filter((note) => /service|failed/.test(note))).toHaveLength(1);
  expect(answer.citations).toEqual([]);
});

it("stands in for a reply of nothing but nulls, and for the place of the setting", async () => {
  const options = {
    fault: "nulls",
    place: "Porto, Portugal",
    question: "lowest temperature in Porto on 9 January 2024",
  };
  const answer = await askWithout([OUTSIDE], options);
  expect(resultOf(answer).rows).toEqual([["2024-01-09T00:00", 0, "observed"]]);
  expect(answer.message).toContain("has no values");
});

it("leaves a gap empty, and says when the series covers only a part", async () => {
  const answer = await askWithout([["outside.csv", csv("temp_c", (hour) => hour, [3, 4, 6])]]);
  expect([answer.status, columnOf(answer, "temperature")]).toEqual(["partial", [3, 4, null, 6]]);
  expect(answer.message).toMatch(/covers only a part.*no temperature for 1 of 4 hours/);
});

it.each([
  ["there is none", [["studio.csv", csv("temp_c", () => 21)]], {}],
  ["the team is elsewhere", [OUTSIDE], { place: "Oslo" }],
  ["it lacks the period", [OUTSIDE], { question: "hourly temperature in Porto on 20 January 2024" }],
  ["there are two", [OUTSIDE, ["plant.csv", csv("outdoor_temp_c,load_kw", () => "3,1")]], {}],
  [
    "it is of another town",
    [["outside.csv", csv("city,temp_c", () => "Oslo,3")]],
    { question: "weather in Porto on 9 January 2024" },
  ],
  ["it has several stations", [["outside.csv", csv("station,temp_c", () => ["Pier,3", "Ridge,1"])]], {}],
])("shows the service's own failure when %s", async (_, files, options) => {
  const answer = await askWithout(files, options);
  expect(answer).toMatchObject({ status: "failed", data: [], message: expect.stringMatching(/Open-Meteo.*HTTP 503/) });
});

it("does not stand in for a place that is unknown", async () => {
  const options = { fault: null, question: "weather in Quillhaven on 9 January 2024" };
  expect((await askWithout([OUTSIDE], options)).status).toBe("clarify");
});

it("reads the user's series when no place is named", async () => {
  const answer = await askWithout([OUTSIDE], { question: "How cold was it outside on 9 January 2024?" });
  expect(resultOf(answer).rows).toEqual([["2024-01-09", 11.5, 0, 23, "observed"]]);
  expect(answer.message).toContain("No place was named");
});
