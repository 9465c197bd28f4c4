import fc from "fast-check";
import { expect, it } from "vitest";
import { readWhere } from "../../../../nodes/specialists/weather/question/where.js";
import { wordsIn } from "../../../../nodes/specialists/weather/question/words.js";
import { scratchFile } from "../../../support/assay.js";
import { openWeather, weatherParams } from "./open.js";

const on = (from, to = from) => ({ from: `2025-${from}`, to: `2025-${to}` });
const ROOMS =
  "time,room,temperature_c\n2025-10-28 09:00,Lab 2,21\n2025-10-28 09:00,North Studio,19\n2025-10-29 09:00,Vienna,23";
const TOWNS = "day,city,temperature_c\n2025-10-28,Oslo,4\n2025-10-28,Rome,17\n2025-10-29,Oslo,2";
const OUTDOOR = "time,temperature_c\n2025-10-28 09:00,5\n2025-10-28 10:00,7";
const SALES = "day,city,product,revenue,forecast\n2025-10-28,Oslo,Lamps,40,35\n2025-10-29,Rome,Desks,90,95";

it("reads what people ask", async () => {
  const { assay } = await openWeather({ place: "Lisbon" });
  for (const [question, params] of [
    ["weather in Lisbon tomorrow", { place: "Lisbon", ...on("11-04"), every: "day" }],
    ["What's tomorrow's weather in oslo?", { place: "oslo", ...on("11-04") }],
    ["Oslo's weather today", { place: "Oslo", ...on("11-03") }],
    ["will it rain in Oslo this weekend", { ...on("11-08", "11-09"), variables: ["precipitation"] }],
    ["Did it rain in Oslo over the weekend?", on("11-01", "11-02")],
    ["Do I need an umbrella in Rome on Thursday?", { ...on("11-06"), variables: ["precipitation"] }],
    ["forecast for the next 5 days in Paris, France", { place: "Paris, France", ...on("11-03", "11-07") }],
    ["3-day forecast for paris tx", { place: "paris tx", ...on("11-03", "11-05") }],
    ["Forecast for Rome", on("11-03", "11-09")],
    ["Lyon weather this week", { place: "Lyon", ...on("11-03", "11-09") }],
    ["weather in Rome today and tomorrow", on("11-03", "11-04")],
    ["weather in Rome from Friday to Sunday", on("11-07", "11-09")],
    ["weather in Rome in 3 days", on("11-06")],
    ["weather in Rome on 5 November", on("11-05")],
    ["What was the weather in Rome on 5 November?", { from: "2024-11-05" }],
    ["weather in Tokyo tomorrow morning", { hours: { from: "06:00", to: "12:00" }, every: "hour", clock: "place" }],
    ["how cold was it in Vienna last week", { ...on("10-27", "11-02"), variables: ["temperature"] }],
    ["average temperature in Porto in March 2024", { from: "2024-03-01", every: "period", statistic: "mean" }],
    ["hottest day in Porto in July", { ...on("07-01", "07-31"), every: "period", statistic: "max" }],
    ["average temperature by month in Porto in 2024", { every: "month", statistic: "mean" }],
    ["How much rain fell in Porto last month?", { ...on("10-01", "10-31"), every: "period", statistic: "sum" }],
    ["humidity and wind speed in Oslo yesterday", { variables: ["humidity", "wind"] }],
    ["temperature in Oslo in °F", { ...on("11-03T12:00", "11-03T13:00"), fahrenheit: true }],
    ["weather now", { ...on("11-03T12:00", "11-03T13:00"), every: "hour" }],
    ["Will it freeze in Oslo tomorrow?", { variables: ["temperature"], statistic: "min" }],
    ["When will it rain next in Lyon?", { ...on("11-03", "11-09"), variables: ["precipitation"], every: "day" }],
    ["daily highs in Porto last week", { every: "day", statistic: "max" }],
    ["mean temperature in Porto during working hours last week", { days: "weekdays" }],
    ["Is it raining?", on("11-03T12:00", "11-03T13:00")],
  ]) {
    const answer = await assay.ask(question);
    expect.soft(weatherParams(answer), question).toMatchObject(params);
    expect
      .soft([answer.status, answer.quality.score, answer.message], question)
      .toEqual(["answered", 10, expect.stringContaining("Weather data by")]);
  }
});

it("words the figure that was asked for", async () => {
  const precipitation = (instant) => (instant.getUTCHours() === 9 && instant.getUTCDate() < 5 ? 0.4 : 0);
  const { assay } = await openWeather({ service: { values: { precipitation } } });
  const said = async (question) => (await assay.ask(question)).message;
  expect(await said("total rainfall in Porto in January 2024")).toContain("total precipitation 1.6 mm");
  expect(await said("highest temperature in Porto on 9 January 2024 in Fahrenheit")).toContain(
    "highest temperature 73.4 °F (on 9 January 2024 at 23:00)",
  );
  expect(await said("Will it rain in Porto tomorrow?")).toContain("0.4 mm. Precipitation is forecast.");
  expect(await said("Will it rain in Porto on Friday?")).toContain("No precipitation is forecast.");
});

it("reads the same hours afresh for other statistics", async () => {
  const { assay } = await openWeather();
  await assay.ask("temperature and humidity in Porto yesterday");
  const { message } = await assay.ask("average temperature and humidity in Porto yesterday");
  expect(message).toContain("mean temperature 11.5 °C and mean humidity 60%");
});

it("gives the chance of rain from the forecast alone", async () => {
  const precipitation_probability = (instant) => (instant.toISOString().startsWith("2025-11-05T00") ? 70 : 10);
  const { assay } = await openWeather({ service: { values: { precipitation_probability } } });
  const said = async (question) => (await assay.ask(question)).message;
  expect(await said("What's the chance of rain in Porto tomorrow?")).toContain("70% in the likeliest hour");
  expect(await said("How likely is it to rain in Porto?")).toContain("on 3 November 2025: chance of precipitation 10%");
  expect(await said("chance of rain in Porto yesterday")).toContain("only forecast");
});

it("sets two towns side by side, and lets no one series stand in for both", async () => {
  const temperature = (_, { latitude }) => (latitude > 50 ? 3 : 17);
  const data = [scratchFile("outdoor.csv", OUTDOOR)];
  const { assay, server } = await openWeather({ service: { temperature }, data, maxAttempts: 1, cacheSeconds: 0 });
  for (const question of [
    "Is it warmer in Oslo or Rome?",
    "and tomorrow?",
    "Compare the temperature in Oslo with Rome last week",
  ])
    expect((await assay.ask(question, { thread: "t" })).message, question).toMatch(/Oslo.* 3 °C.*Rome.* 17 °C/s);
  server.fail(503);
  expect((await assay.ask("Was it warmer in Oslo than in Rome on 28 October?")).status).toBe("failed");
});

it("asks before it takes an unknown room for a town", async () => {
  const points = [0, 1, 2, 3].flatMap((hour) =>
    ["Foyer", "Annex"].map((room) => `air,room=${room} temperature=20 ${1762077600 + hour * 3600}`),
  );
  const { assay, server } = await openWeather({ data: [scratchFile("air.lp", points.join("\n"))] });
  const asked = await assay.ask("Average temperature in Porto yesterday", { thread: "t" });
  expect([asked.status, server.requests]).toEqual(["clarify", []]);
  expect(asked.suggestions).toContain("Average temperature in Foyer yesterday");
  expect(weatherParams(await assay.ask("the town", { thread: "t" }))).toMatchObject({ place: "Porto" });
  for (const question of ["Average temperature in Oslo yesterday", "How warm was it in Porto yesterday?"])
    expect((await assay.ask(question)).status, question).toBe("answered");
});

it("changes only what a follow-up names", async () => {
  const { assay } = await openWeather();
  for (const [question, params] of [
    ["will it rain in Lisbon tomorrow", {}],
    ["and in Rome?", { place: "Rome", ...on("11-04"), variables: ["precipitation"] }],
    ["what about Friday?", { place: "Rome", ...on("11-07") }],
    ["and the highest temperature?", { ...on("11-07"), variables: ["temperature"], statistic: "max" }],
    ["in Fahrenheit", { statistic: "max", fahrenheit: true }],
    ["and last week?", { place: "Rome", ...on("10-27", "11-02"), statistic: "max" }],
    ["what about Friday?", on("10-31")],
  ])
    expect(weatherParams(await assay.ask(question, { thread: "t" })), question).toMatchObject(params);
  expect(weatherParams(await assay.ask("what about Apples?", { thread: "t" }))).toBeUndefined();
});

it("asks for a period that is missing", async () => {
  const { assay } = await openWeather();
  expect((await assay.ask("average temperature in Oslo?", { thread: "t" })).status).toBe("clarify");
  expect(weatherParams(await assay.ask("2023", { thread: "t" }))).toMatchObject({ place: "Oslo", to: "2023-12-31" });
});

it.each([
  {
    file: ["readings.csv", ROOMS],
    own: ["in Lab 2", "in Lab 7", "in North Studio", "in South Studio", "in Vienna", "in the pantry", "last week"].map(
      (rest) => `average temperature ${rest}`,
    ),
    weather: ["average temperature in Porto last week", "weather in Vienna yesterday", "outdoor temperature yesterday"],
  },
  {
    file: ["readings.csv", TOWNS],
    own: ["average temperature in Oslo last week", "average temperature in Porto last week"],
    weather: ["weather in Oslo last week", "temperature in Oslo tomorrow"],
  },
  {
    file: ["outdoor.csv", OUTDOOR],
    own: ["average outdoor temperature last week", "highest temperature last week"],
    weather: ["average outdoor temperature in Porto last week", "What will the temperature be tomorrow?"],
  },
  {
    file: ["sales.csv", SALES],
    own: [
      "forecast for Lamps",
      "total forecast in Oslo",
      "forecast for revenue tomorrow",
      "revenue forecast",
      "forecast last week",
    ],
    weather: ["weather forecast for Oslo", "temperature in Oslo yesterday"],
  },
])("leaves the words of $file.0 to its tables", async ({ file, own, weather }) => {
  const { assay } = await openWeather({ data: [scratchFile(...file)], place: "Lisbon" });
  for (const question of own) expect.soft(weatherParams(await assay.ask(question)), question).toBeUndefined();
  for (const question of weather) expect.soft(weatherParams(await assay.ask(question)), question).toBeDefined();
});

it("hands on a question with a word that it cannot account for", async () => {
  const { assay, server } = await openWeather();
  for (const question of [
    "weather in Oslo and Rome and Lyon tomorrow",
    "Is it warmer in Oslo today?",
    "weather in Oslo tomorrow for sailing",
    "median temperature in Oslo last week",
    "average high temperature in Oslo in May",
    "highest rainfall in Oslo in May",
    "temperature in oslo above 20 in May",
    "temperature in Oslo in May and July",
    "Why was it cold in Oslo yesterday?",
  ])
    expect.soft((await assay.ask(question)).status, question).toBe("clarify");
  expect(server.requests).toEqual([]);
});

it("drops no unknown word: it is in the place, or the question is handed on", () => {
  const pieces = fc.constantFrom(..."weather in for the Oslo rome of and Cold Lake 7 , overdue < s".split(" "));
  const check = (parts) => {
    const question = parts.join(" ");
    const where = readWhere(question, wordsIn(question), true);
    const unknown = wordsIn(question).filter(({ meaning }) => !meaning);
    return !where || unknown.every(({ text }) => where.place.includes(text));
  };
  fc.assert(fc.property(fc.array(pieces, { maxLength: 7 }), check), { seed: 5, numRuns: 2000 });
});

it("counts the week before from the last period", async () => {
  const { assay } = await openWeather();
  const ask = (question) => assay.ask(question, { thread: "t" });
  await ask("Weather in Porto last week");
  expect(weatherParams(await ask("the previous week"))).toMatchObject({ from: "2025-10-20", to: "2025-10-26" });
  expect(weatherParams(await ask("and the week before?"))).toMatchObject({ from: "2025-10-13", to: "2025-10-19" });
  expect((await ask("the day after")).message).toContain("Give its dates");
});

it("says that it took a name for a town when it asks for the period", async () => {
  const { assay } = await openWeather();
  expect((await assay.ask("Average temperature in Quillhaven")).message).toContain("the weather in Quillhaven?");
});
