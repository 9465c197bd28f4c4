import { describe, expect, it } from "vitest";
import { plan, resultOf, scratchFile, scriptedServer } from "../../../support/assay.js";
import { columnOf, openWeather } from "./open.js";

const HOUR = 3_600_000;
/** Differs for every hour of a month, so that a shift by one shows. */
const stamp = (instant) => instant.getUTCDate() + instant.getUTCHours() / 100;
const dataRequests = ({ requests }) => requests.filter(({ route }) => route !== "search");
const spans = (server) => dataRequests(server).map(({ route, query }) => [route, query.start_date, query.end_date]);

describe("local time", () => {
  it("gives December's hours as the sensors have them, when asked in July", async () => {
    const readings = Array.from({ length: 72 }, (_, hour) => new Date(Date.UTC(2023, 11, 10) + hour * HOUR));
    const file = `time,level\n${readings.map((at) => `${at.toISOString()},${stamp(at)}`).join("\n")}`;
    const { assay, server } = await openWeather({
      at: "2024-07-15T10:00:00Z",
      timeZone: "Europe/Paris",
      data: [scratchFile("gauge.csv", file)],
      service: { temperature: stamp },
    });
    const weather = resultOf(await assay.ask("hourly temperature in Lyon on 11 December 2023"));
    const own = resultOf(await assay.ask("average level per hour on 11 December 2023"));
    expect(weather.rows[0]).toEqual(["2023-12-11T00:00", 10.23, "observed"]);
    expect(weather.rows.map(([, value]) => value)).toEqual(own.rows.map((row) => row[1]));
    expect(dataRequests(server)[0].query.timezone).toBe("GMT");
  });

  it("has no row for the skipped hour, and one for the repeated hour", async () => {
    const { assay } = await openWeather({ timeZone: "Europe/Paris", service: { values: { precipitation: () => 1 } } });
    const spring = await assay.ask("hourly temperature in Lyon on 31 March 2024");
    expect(columnOf(spring, "time")).toHaveLength(23);
    expect(columnOf(spring, "time")).not.toContain("2024-03-31T02:00");
    const autumn = await assay.ask("hourly temperature and rainfall in Lyon on 27 October 2024");
    expect(resultOf(autumn).rows).toHaveLength(24);
    expect(resultOf(autumn).rows[2]).toEqual(["2024-10-27T02:00", 0.5, 2, "observed"]);
    expect(columnOf(await assay.ask("rainfall in Lyon from 30 to 31 March 2024"), "precipitation")).toEqual([24, 23]);
    expect(columnOf(await assay.ask("rainfall in Lyon on 27 October 2024"), "precipitation")).toEqual([25]);
  });

  it("puts the rain stamped at midnight in the day that ends then", async () => {
    const precipitation = (instant) => (instant.toISOString().startsWith("2024-01-11T00") ? 7 : 0);
    const { assay } = await openWeather({ service: { values: { precipitation } } });
    expect(columnOf(await assay.ask("rainfall in Porto from 10 to 11 January 2024"), "precipitation")).toEqual([7, 0]);
  });

  it("labels whole hours in a half-hour zone, and says when the value holds", async () => {
    const { assay } = await openWeather({ timeZone: "Asia/Kolkata" });
    const answer = await assay.ask("hourly temperature in Pune on 3 May 2024");
    expect(resultOf(answer).rows).toHaveLength(24);
    expect(resultOf(answer).rows[0]).toEqual(["2024-05-03T00:00", 19, "observed"]);
    expect(answer.warnings).toEqual(["Each hour's value is the one at 30 minutes past."]);
  });

  it("gives a far place's hours in the configured zone and its days in its own, and says so", async () => {
    const { assay } = await openWeather({ timeZone: "UTC", service: { temperature: stamp } });
    const hours = await assay.ask("hourly temperature in Tokyo on 3 May 2024");
    expect(columnOf(hours, "temperature")[0]).toBe(3);
    expect(hours.warnings.join()).toMatch(/Times are in UTC.*Asia\/Tokyo/);
    const day = await assay.ask("temperature in Tokyo on 3 May 2024");
    expect([columnOf(day, "temperature_min"), columnOf(day, "temperature_max")]).toEqual([[2.15], [3.14]]);
    expect(day.warnings.join()).toMatch(/those of Tokyo, Japan \(Asia\/Tokyo\)/);
  });
});

describe("past and future", () => {
  it("joins the archive and the forecast with no hole or overlap", async () => {
    const { assay, server } = await openWeather({ service: { temperature: stamp } });
    const answer = await assay.ask("hourly temperature in Porto from 1 to 5 November 2025");
    const hours = Array.from({ length: 120 }, (_, hour) => new Date(Date.UTC(2025, 10, 1) + hour * HOUR));
    expect(resultOf(answer).rows).toEqual(
      hours.map((at, index) => [
        at.toISOString().slice(0, 16),
        expect.closeTo(stamp(at), 9),
        index <= 60 ? "observed" : "forecast",
      ]),
    );
    expect(spans(server)).toEqual([
      ["archive", "2025-11-01", "2025-11-02"],
      ["forecast", "2025-11-03", "2025-11-05"],
    ]);
    expect([answer.status, answer.warnings]).toEqual(["answered", []]);
  });

  it.each(["2025-10-30T07:00Z", "2025-10-01"])(
    "asks the forecast for what an archive that ends at %s lacks",
    async (end) => {
      const temperature = (instant, { route }) => (route === "archive" && instant >= new Date(end) ? null : 8);
      const { assay } = await openWeather({ service: { temperature } });
      const answer = await assay.ask("temperature in Porto last week");
      expect([columnOf(answer, "temperature"), answer.warnings]).toEqual([Array(7).fill(8), []]);
    },
  );

  it("keeps the past when only the forecast fails", async () => {
    const { assay, server } = await openWeather();
    server.fail(503, "forecast");
    const answer = await assay.ask("temperature in Porto from 2 to 4 November 2025");
    expect([answer.status, columnOf(answer, "temperature")]).toEqual(["partial", [11.5, null, null]]);
    expect(answer.message).toMatch(/forecast failed \(HTTP 503/);
  });

  it("stops at the horizon and at 1940, and fills nothing in", async () => {
    const { assay, server } = await openWeather();
    const ahead = await assay.ask("temperature in Porto from 16 to 30 November 2025");
    expect([ahead.status, columnOf(ahead, "time").at(-1)]).toEqual(["partial", "2025-11-18"]);
    expect(ahead.message).toContain("forecast ends on 18 November 2025");
    const back = await assay.ask("temperature in Oslo from 30 December 1939 to 3 January 1940");
    expect([back.status, columnOf(back, "time")]).toEqual(["partial", ["1940-01-02", "1940-01-03"]]);
    const asked = server.requests.length;
    expect(await assay.ask("weather in Rome in May 2026")).toMatchObject({ status: "declined", data: [] });
    expect((await assay.ask("weather in Rome in 1921")).message).toContain("starts in 1940");
    expect(server.requests).toHaveLength(asked);
  });

  it("asks once, by day and for one field, over a long range", async () => {
    const temperature = (instant) => (instant.toISOString().startsWith("2013-07-09T14") ? 41 : 9);
    const { assay, server } = await openWeather({ service: { temperature } });
    const answer = await assay.ask("highest temperature in Porto from 2011 to 2015");
    expect(resultOf(answer).rows).toEqual([["2013-07-09", 41, "observed"]]);
    expect(dataRequests(server).map(({ query }) => [query.daily, query.hourly])).toEqual([
      ["temperature_2m_max", undefined],
    ]);
    expect((await assay.ask("hourly temperature in Porto from 1950 to 2020")).message).toContain("limited to 10 years");
  });
});

describe("faults", () => {
  it("leaves nulls out, and counts them", async () => {
    const temperature = (instant) => (instant.getUTCHours() < 2 ? null : 10);
    const { assay } = await openWeather({ service: { temperature } });
    const mean = await assay.ask("average temperature in Porto on 9 January 2024");
    expect(columnOf(mean, "temperature")).toEqual([10]);
    expect(mean.message).toContain("no temperature for 2 of 24 hours");
    const hours = await assay.ask("hourly temperature in Porto on 9 January 2024");
    expect(columnOf(hours, "temperature").slice(0, 3)).toEqual([null, null, 10]);
  });

  it.each([
    [429, /limiting requests \(HTTP 429/, 3],
    ["quota", /daily limit/, 1],
    [503, /failed \(HTTP 503: The service is overloaded/, 3],
    ["html", /a web page in place of data/, 3],
    ["broken", /broken/, 3],
    ["nulls", /has no values/, 1],
  ])("names the fault %s, gives no figure, and keeps nothing of it", async (kind, message, tries) => {
    const { assay, server } = await openWeather();
    server.fail(kind, "archive");
    const answer = await assay.ask("temperature in Porto on 9 January 2024");
    expect(answer).toMatchObject({ status: "failed", data: [], message: expect.stringMatching(message) });
    expect(dataRequests(server)).toHaveLength(tries);
    server.fail();
    expect((await assay.ask("temperature in Porto on 9 January 2024")).status).toBe("answered");
  });

  it("names a service that does not answer", async () => {
    const { assay, server } = await openWeather({ timeoutMs: 1500, maxAttempts: 1 });
    server.fail("hang");
    expect((await assay.ask("weather in Porto tomorrow")).message).toMatch(/Open-Meteo.* did not answer within/);
  });
});

it("credits its sources, sends the key without showing it, and asks nothing twice", async () => {
  const { assay, server } = await openWeather({ openMeteoKey: "k-7731-secret" });
  const answer = await assay.ask("weather in Porto tomorrow");
  await assay.ask("weather in Porto tomorrow");
  expect(server.requests.map(({ query }) => query.apikey)).toEqual(["k-7731-secret", "k-7731-secret"]);
  expect(JSON.stringify(answer)).not.toContain("k-7731");
  expect(answer.message).toContain("Weather data by Open-Meteo.com (https://open-meteo.com/)");
  expect(answer.citations.map(({ url }) => url)).toEqual(["https://open-meteo.com/", "https://www.geonames.org/"]);
});

it("gives a model's plan the working hours of weekdays alone", async () => {
  const params = { place: "Porto", from: "2024-01-12", to: "2024-01-15", every: "hour", days: "weekdays" };
  await scriptedServer("openai", [plan([["weather", { ...params, hours: { from: "08:00", to: "10:00" } }]])]);
  const { assay } = await openWeather({ modelName: "openai:small", planner: "model", writer: "template" });
  expect(columnOf(await assay.ask("What was it like outside as the shifts began?"), "time")).toEqual([
    "2024-01-12T08:00",
    "2024-01-12T09:00",
    "2024-01-15T08:00",
    "2024-01-15T09:00",
  ]);
});
