import fc from "fast-check";
import { DateTime } from "luxon";
import { describe, expect, it } from "vitest";
import { calculate } from "../../../nodes/specialists/calculator/calculate.js";
import { align } from "../../../nodes/specialists/calculator/series/align.js";
import { fit } from "../../../nodes/specialists/calculator/series/fit.js";
import { seriesTool } from "../../../nodes/specialists/calculator/series/series.js";
import { referencedSteps, resolveReference } from "../../../nodes/steps/references.js";
import { checkFigures } from "../../../src/index.js";
import { openAssay, openWithModel, plan, promptOf, resultOf, scratchFile } from "../../support/assay.js";
import { PLACES, startWeatherServer } from "../../support/weather-server.js";

const SEEDED = { seed: 20, numRuns: 40 };
const HOUR = 3_600_000;
const near = (rows) =>
  rows.map((row) => row.map((cell) => (typeof cell === "number" ? expect.closeTo(cell, 6) : cell)));

/** `units` maps each column after the time to its unit. */
function seriesOf(units, rows, more = {}) {
  const columns = Object.entries(units).map(([name, unit]) => ({
    name,
    unit,
    role: "measure",
    additive: unit === "kWh",
  }));
  return { id: "t", columns: [{ name: "time", role: "time" }, ...columns], rows, row_count: rows.length, ...more };
}

async function run(tool, input, tables = [], timeZone = "Europe/Lisbon") {
  const resolve = (reference) => {
    const table = tables[referencedSteps(reference)[0]];
    return { ...resolveReference(reference, new Map(tables.entries())), table, params: table.params };
  };
  const result = await tool.run(tool.input.parse(input), { resolve, settings: { timeZone } });
  return { ...result, table: { ...result.table, id: "r", row_count: result.table.rows.length, tool: tool.name } };
}

const measured = async (table, expression, fn, more = {}) =>
  (
    await run(
      seriesTool,
      { rows: "${step[0].data}", by: more.by, measures: [{ name: "x", expression, fn, unit: more.unit }] },
      [table],
    )
  ).table;
const BOTH = { series: { a: "${step[0].data.*.v}", b: "${step[1].data.*.v}" } };
const hourly = (day, values, from = 0) =>
  values.map((value, at) => [`${day}T${String(from + at).padStart(2, "0")}:00`, value]);

describe("units in a series", () => {
  const table = seriesOf({ indoor: "°C", outdoor: "°F", load: "W", hours: "h", rh: "%" }, [
    ["2025-02-03T08:00", 20, 50, 500, 2, 40],
    ["2025-02-03T09:00", 22, 68, 1500, 4, 60],
  ]);

  it.each([
    ["indoor - outdoor", "mean", 6, "K"],
    ["outdoor - indoor", "min", -10, "K"],
    ["indoor - outdoor", "integral", 12, "K·h"],
    ["100 W/K * (indoor - outdoor)", "mean", 600, "W"],
    ["100 W/K * (indoor - outdoor)", "integral", 1.2, "kWh"],
    ["0.5 W/m²K * 20 m² * (indoor - outdoor)", "max", 100, "W"],
    ["max(18 °C - outdoor, 0)", "integral", 8, "K·h"],
    ["max(indoor - outdoor, 9 °F)", "min", 5, "K"],
    ["max(outdoor, 15 °C)", "min", 59, "°F"],
    ["outdoor - 20 °C", "hours_positive", 0, "h"],
    ["load / (indoor - outdoor)", "mean", 400, "W/K"],
    ["load / 100 W", "mean", 10, undefined],
    ["load * hours", "sum", 7000, "Wh"],
    ["1000 Wh / hours", "max", 500, "W"],
    ["load + 10%", "max", 1650, "W"],
    ["rh - 30%", "mean", 20, "percentage points"],
    ["sqrt(load ^ 2)", "mean", 1000, "W"],
  ])("%s, by %s, is %d %s", async (expression, fn, value, unit) => {
    const { rows, columns } = await measured(table, expression, fn);
    expect([rows, columns[0].unit]).toEqual([near([[value]]), unit]);
  });

  it("converts a difference without the offset", async () => {
    expect((await measured(table, "indoor - outdoor", "max", { unit: "°F" })).rows).toEqual(near([[18]]));
  });

  it.each([
    ["indoor + load", /units do not match/],
    ["indoor - outdor", /"outdor".*indoor, outdoor/],
    ["mean(indoor)", /set fn/],
    ["load * hours", /energy already/],
  ])("names the fault in %s", async (expression, message) => {
    await expect(measured(table, expression, "integral")).rejects.toThrow(message);
  });

  it("does not take a reference after a slash for dollars", async () => {
    const { table: result } = await run(calculate, { expression: "1000 / ${step[0].data[0].load}" }, [table]);
    expect(result.rows).toEqual([[2]]);
  });

  it("adds conduction and ventilation", async () => {
    const expression = "0.5 W/m²K * 20 m² + 1.2 kg/m³ * 1000 J/kg·K * 90 m³ * 1 /h";
    const { table } = await run(calculate, { expression });
    expect([table.rows, table.columns[0].unit]).toEqual([near([[40]]), "W/K"]);
  });

  it.each([
    ["The gap is 7.3 K.", true],
    ["The gap is 7.3K.", true],
    ["The gap is 13.1 °F.", true],
    ["The gap is -265.9 °C.", false],
    ["The exposure is 219 K·h.", true],
    ["The exposure is 219 kelvin-hours.", true],
    ["The exposure is 219 kWh.", false],
  ])("verifies %s as %s", (text, supported) => {
    const columns = [
      { name: "gap", unit: "K", difference: true },
      { name: "exposure", unit: "K·h" },
    ];
    expect(checkFigures(text, [{ columns, rows: [[7.28, 218.6]] }]).figures).toMatchObject([{ supported }]);
  });
});

describe("time in a series", () => {
  it.each([
    ["2025-03-30", 23],
    ["2025-10-26", 25],
  ])("gives %s its %d hours", async (day, hours) => {
    const rows = hourly(day, Array(24).fill(1000)).filter(([stamp]) => stamp !== "2025-03-30T01:00");
    expect((await measured(seriesOf({ v: "W" }, rows), "v", "integral")).rows).toEqual(near([[hours]]));
    expect((await measured(seriesOf({ v: "W" }, [[day, 1000]]), "v", "integral")).rows).toEqual(near([[hours]]));
  });

  it("counts only the hours that the query kept, through every later step", async () => {
    const params = { table: "t", filters: [{ column: "time", hours: { from: "08:30", to: "10:00" } }] };
    const kept = seriesOf(
      { v: "W" },
      ["2025-02-07", "2025-02-10"].flatMap((day) => hourly(day, [1000, 2000], 8)),
      { params },
    );
    const daily = await run(align, { ...BOTH, every: "day" }, [kept, kept]);
    for (const [table, column] of [
      [kept, "v"],
      [await measured(kept, "v"), "x"],
      [daily.table, "a"],
    ]) {
      expect((await measured(table, column, "integral")).rows).toEqual(near([[5]]));
    }
  });

  it("does not integrate rows of unknown length", async () => {
    const once = seriesOf(
      { v: "W" },
      ["03", "04", "05"].map((day) => [`2025-02-${day}T14:00:00`, 5]),
    );
    const means = await measured(seriesOf({ v: "W" }, hourly("2025-02-03", [1, 2])), "v", "mean", { by: "day" });
    await expect(measured(once, "v", "integral")).rejects.toThrow(/how long/);
    await expect(measured(means, "x", "integral")).rejects.toThrow(/how long/);
  });

  it("integrates readings as a count of real time does, over gaps and clock changes", async () => {
    const cells = fc.array(fc.option(fc.integer({ min: -50, max: 50 }), { freq: 8 }), {
      minLength: 30,
      maxLength: 120,
    });
    const starts = fc.constantFrom("2025-03-29T20:00Z", "2025-10-25T20:00Z", "2025-06-30T18:00Z");
    const property = fc.asyncProperty(starts, fc.constantFrom(10, 15, 30), cells, async (start, minutes, values) => {
      const readings = values.map((value, at) => {
        const time = DateTime.fromISO(start, { zone: "Europe/Lisbon" }).plus({ minutes: minutes * at });
        return [time.toFormat("yyyy-MM-dd'T'HH:mm:ss"), time.getPossibleOffsets().length > 1 ? (value ?? 1) : value];
      });
      fc.pre(!readings.at(-1)[0].startsWith("2025-10-26T01"));
      const present = readings.filter(([, value]) => value !== null);
      const days = new Map();
      for (const [stamp, value] of present)
        days.set(stamp.slice(0, 10), (days.get(stamp.slice(0, 10)) ?? 0) + (value * minutes) / 60);
      for (const rows of [readings, present.toReversed()]) {
        expect((await measured(seriesOf({ v: "kW" }, rows), "v", "integral", { by: "day" })).rows).toEqual(
          near([...days]),
        );
      }
    });
    await fc.assert(property, SEEDED);
  });

  it("integrates a year of one-minute readings", async () => {
    const rows = Array.from({ length: 525_600 }, (_, at) => [
      new Date(Date.UTC(2025, 0, 1, 0, at)).toISOString().slice(0, 19),
      60,
    ]);
    const measures = [{ name: "x", expression: "max(v - 10 W, 0)", fn: "integral" }];
    const { table } = await run(seriesTool, { rows: "${step[0].data}", measures }, [seriesOf({ v: "W" }, rows)], "UTC");
    expect(table.rows).toEqual(near([[438]]));
  });
});

describe("pairing series", () => {
  it("averages or sums the finer over each hour, as a naive join does", async () => {
    const cells = (length) =>
      fc.array(fc.option(fc.integer({ min: 0, max: 99 })), { minLength: length, maxLength: length });
    const property = fc.asyncProperty(cells(48), cells(10), fc.constantFrom("W", "kWh"), async (fine, coarse, unit) => {
      const rows = fine.map((value, at) => [
        new Date(Date.UTC(2025, 1, 3, 0, 15 * at)).toISOString().slice(0, 19),
        value,
      ]);
      const hours = hourly("2025-02-03", coarse, 4);
      const expected = hours.flatMap(([stamp, value]) => {
        const within = rows.filter(([time, cell]) => cell !== null && time.startsWith(stamp.slice(0, 13)));
        const sum = within.reduce((total, [, cell]) => total + cell, 0);
        return value === null || within.length === 0
          ? []
          : [[stamp, unit === "kWh" ? sum : sum / within.length, value]];
      });
      fc.pre(expected.length > 0);
      const { table } = await run(align, BOTH, [seriesOf({ v: unit }, rows), seriesOf({ v: "°C" }, hours)]);
      expect(table.rows.map((row) => row.slice(0, 3))).toEqual(near(expected));
    });
    await fc.assert(property, SEEDED);
  });

  const morning = seriesOf({ v: "°C" }, hourly("2025-02-03", [1, 2, null, 4, 6]));

  it("counts what it left out", async () => {
    const { warnings } = await run(align, BOTH, [morning, seriesOf({ v: "°C" }, hourly("2025-02-03", [1, 2]))]);
    expect(warnings).toEqual([
      "1 hour of a had no value and was left out.",
      "2 hours of a had no partner and were left out.",
    ]);
  });

  it.each([
    [hourly("2025-02-04", [1, 2]), /no time in common/],
    [[], /no readings/],
    [[...hourly("2025-02-03", [1, 2]), ...hourly("2025-02-03", [3, 4])], /more than one series/],
  ])("declines what it cannot pair (%#)", async (rows, message) => {
    await expect(run(align, BOTH, [morning, seriesOf({ v: "°C" }, rows)])).rejects.toThrow(message);
  });

  it("refuses two rooms that take turns", async () => {
    const mixed = seriesOf(
      { v: "°C" },
      hourly("2025-02-03", [1, 2, 3, 4]).map((row, at) => [...row, at % 2 ? "Foyer" : "Attic"]),
      { tool: "query" },
    );
    mixed.columns.push({ name: "room", role: "label" });
    await expect(run(align, BOTH, [morning, mixed])).rejects.toThrow(/more than one room/);
  });

  const AXES = { x: "${step[0].data.*.v}", y: "${step[1].data.*.v}" };

  it("fits as the normal equations do", async () => {
    const points = fc.array(fc.tuple(fc.integer({ min: -9, max: 30 }), fc.nat(900)), { minLength: 3, maxLength: 24 });
    const property = fc.asyncProperty(points, async (pairs) => {
      const sum = (term) => pairs.reduce((total, pair) => total + term(...pair), 0);
      const [n, sx, sy] = [pairs.length, sum((x) => x), sum((_, y) => y)];
      const [xx, yy, xy] = [
        n * sum((x) => x * x) - sx * sx,
        n * sum((_, y) => y * y) - sy * sy,
        n * sum((x, y) => x * y) - sx * sy,
      ];
      fc.pre(xx > 0 && yy > 0);
      const tables = ["°C", "W"].map((v, axis) =>
        seriesOf(
          { v },
          hourly(
            "2025-02-03",
            pairs.map((pair) => pair[axis]),
          ),
        ),
      );
      const { table } = await run(fit, AXES, tables);
      expect(table.rows).toEqual(
        near([[xy / Math.sqrt(xx * yy), xy / xx, (sy - (xy / xx) * sx) / n, xy ** 2 / (xx * yy), n]]),
      );
      expect(table.columns.map(({ unit }) => unit)).toEqual([undefined, "W/K", "W", undefined, undefined]);
    });
    await fc.assert(property, SEEDED);
  });

  it("gives no correlation with a constant", async () => {
    const flat = seriesOf({ v: "W" }, hourly("2025-02-03", Array(5).fill(0.1)));
    await expect(run(fit, AXES, [morning, flat])).rejects.toThrow(/does not vary/);
  });
});

describe("questions on series", () => {
  // For the week to 2 November: outdoors it is the hour of the day, the Foyer is 15 + half that, and Studio 2 is 20.
  const hours = Array.from({ length: 168 }, (_, at) => new Date(Date.UTC(2025, 9, 27, at)));
  const lines = hours.flatMap((time) =>
    [0, HOUR / 2].flatMap((offset) => [
      `climate,room=Foyer temperature=${15 + time.getUTCHours() / 2},power_w=500 ${+time + offset}000000`,
      `climate,room=Studio\\ 2 temperature=20,power_w=80 ${+time + offset}000000`,
    ]),
  );
  const outside = ["time,temperature_c", ...hours.map((time) => `${time.toISOString()},${time.getUTCHours()}`)];
  const data = () => [scratchFile("rooms.lp", lines.join("\n")), scratchFile("outdoor.csv", outside.join("\n"))];

  function expectFigure(answer, value, question = "") {
    expect([question, answer.status, answer.quality.retries]).toEqual([question, "answered", 0]);
    expect(
      resultOf(answer).rows[0].find((cell) => typeof cell === "number"),
      question,
    ).toBeCloseTo(value, 6);
    expect(answer.figures.filter(({ supported }) => !supported)).toEqual([]);
  }

  it("answers each kind without a model", async () => {
    const assay = await openAssay({ data: data() });
    for (const [question, value] of [
      ["What was the difference between the temperature in the Foyer and the outdoor temperature last week?", 9.25],
      ["Temperature in Studio 2 minus outdoor temperature on weekdays from 08:00 to 18:00, by day", 7.5],
      ["How much warmer was the Foyer than Studio 2 yesterday?", 0.75],
      ["How much colder was it outside than in Studio 2 at weekends?", 8.5],
      ["Degree-hours between Studio 2 and outside, Monday to Friday, 08:00 to 18:00, last week", 375],
      ["How many degree-hours above 68 °F in the Foyer yesterday?", 45.5],
      ["Difference between indoor and outdoor temperature in Studio 2", 8.5],
      ["Largest temperature difference between outside and Studio 2", 20],
      ["How many degree-hours was Studio 2 above the outdoor temperature yesterday?", 210],
      ["Was the Foyer warmer than outside yesterday?", 9.25],
      ["Mean delta T between Studio 2 and outdoors", 8.5],
      ["Compare the temperature in Studio 2 with the outdoor temperature", 8.5],
      ["For how many hours was Studio 2 warmer than outside yesterday?", 20],
      ["How long was it outside more than 15 degrees colder than Studio 2 yesterday?", 5],
      ["Does the Foyer's temperature follow the outdoor temperature?", 1],
      ["Heating degree-hours last week", 7 * 171],
      ["Correlation between the Foyer's temperature and the outdoor temperature", 1],
      ["Energy from the power readings of the Foyer yesterday", 12],
      ["0.5 W/m²K * 20 m² + 1.2 kg/m³ * 1000 J/kg·K * 90 m³ * 1 /h", 40],
    ]) {
      expectFigure(await assay.ask(question), value, question);
    }
    const line = await assay.ask("Fit a line of the temperature in the Foyer against the outdoor temperature");
    expect(line.message).toContain("slope of 0.5 kelvin per kelvin and an intercept of 15 °C");
  });

  it("counts the day before from the last period, and not from today", async () => {
    const assay = await openAssay({ data: data() });
    const ask = async (question) => (await assay.ask(question, { thread: "t" })).message;
    await ask("How much warmer was the Foyer than outside on 30 October 2025?");
    expect(await ask("and the day before?")).toContain("On 29 October 2025");
    await ask("last week");
    expect(await ask("the previous day")).toContain("Give its dates");
  });

  it("takes a misspelt room for no town", async () => {
    const assay = await openAssay({ data: data() });
    const ask = (question) => assay.ask(question, { thread: "t" });
    expect((await ask("How much warmer was Studio 2 than Foyre?")).message).toContain("Do you mean Foyer?");
    expectFigure(await ask("Foyer"), -0.75);
  });

  it("neither names the user's outdoor series after a town, nor sets it against itself", async () => {
    const server = await startWeatherServer();
    server.fail(503);
    const assay = await openAssay({ data: data(), ...server.settings, maxAttempts: 1 });
    const line = await assay.ask(
      "Fit a line of the temperature in the Foyer against the temperature in Porto last week",
    );
    expect(line.message).toContain("slope × outdoor temperature");
    expect(line.message + line.interpretation).not.toContain("Porto temperature");
    const gap = await assay.ask("How much warmer was Porto than outside last week?");
    expect(gap.message).toMatch(/^I could not answer.*Open-Meteo/);
  });

  it("follows up, and asks where a room is open or unknown", async () => {
    const assay = await openAssay({ data: data() });
    const ask = (question) => assay.ask(question, { thread: "t" });
    expect((await ask("Difference between indoor and outdoor temperature last week")).message).toMatch(
      /Foyer and Studio 2/,
    );
    expectFigure(await ask("Foyer"), 9.25);
    expectFigure(await ask("And Studio 2?"), 8.5);
    expect(resultOf(await ask("by day")).row_count).toBe(7);
    expect((await ask("How much warmer was Studio 9 than outside?")).status).toBe("clarify");
    expect((await ask("How much warmer was the Foyer than outside when it rained?")).status).toBe("clarify");
    expect((await ask("How much warmer was the Foyer than outside in May?")).message).toContain("no readings");
  });

  it("takes a town's temperature from the weather service, and credits it", async () => {
    const { settings } = await startWeatherServer({ temperature: () => 4 });
    const assay = await openAssay({ data: data(), ...settings });
    const answer = await assay.ask(`How much warmer was Studio 2 than ${PLACES[0].name} last week?`);
    expectFigure(answer, 16);
    expect(answer.message).toContain("Weather data by Open-Meteo.com");
  });

  it("does not call the user's outdoor series by the town's name", async () => {
    const { settings, fail } = await startWeatherServer();
    fail(503);
    const assay = await openAssay({ data: data(), ...settings, maxAttempts: 1 });
    const answer = await assay.ask("How much warmer was Studio 2 than Lisbon last week?");
    expect(answer.message).toContain("20 °C in Studio 2 and 11.5 °C outdoors");
  });

  it("says what its figures are of", async () => {
    const assay = await openAssay({ data: data() });
    for (const [question, words] of [
      ["How long was the Foyer above 25 °C yesterday?", "where room is Foyer and temperature is above 25 °C"],
      ["Energy used by the Foyer last week, by day", "totals 84 kWh, and is 12 kWh for each day"],
      ["Show the last 2 readings in Studio 2", "temperature 20 °C"],
      ["Average temperature in the Foyer outside working hours", "time is not between 09:00 and 17:00 or"],
      ["Average temperature in Boiler Room", 'no room "Boiler'],
      ["What data do you have?", /Number of (sensor )?readings by room/],
    ])
      expect.soft((await assay.ask(question)).message, question).toMatch(words);
  });

  it("lets a model compose the tools over raw readings, and lists its constant", async () => {
    const filters = [{ column: "room", op: "=", value: "Studio 2" }];
    const steps = plan([
      ["query", { table: "climate", select: ["time", "temperature"], filters }],
      ["query", { table: "outdoor", select: ["time", "temperature_c"] }],
      ["align", { series: { indoor: "${step[0].data.*.temperature}", outdoor: "${step[1].data.*.temperature_c}" } }],
      [
        "series",
        {
          rows: "${step[2].data}",
          measures: [{ name: "loss", expression: "70 W/K * (indoor - outdoor)", fn: "integral" }],
        },
      ],
    ]);
    const { assay, requests } = await openWithModel([steps], { data: data() });
    const answer = await assay.ask("What did the studio lose to the outside?");
    expectFigure(answer, (70 * 8.5 * 168) / 1000);
    expect(answer.assumptions).toContainEqual({ name: "constant", value: 70, unit: "W/K", from: "model" });
    expect(answer.interpretation).toContain("integral(70 W/K × (indoor - outdoor))");
    expect(promptOf(requests[0])).toContain("hours_positive");
  });
});
