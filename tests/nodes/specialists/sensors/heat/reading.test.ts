import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { balanceOf } from "../../../../../nodes/specialists/sensors/heat/building.js";
import { heat } from "../../../../../nodes/specialists/sensors/heat/index.js";
import { findQuantities } from "../../../../../nodes/specialists/sensors/heat/read-quantities.js";
import { matchWorkflow } from "../../../../../nodes/supervisor/rules/match-workflow.js";
import { NOW, ZONE } from "../../../../support/heat.js";
import { REQUEST, WORDINGS } from "./wordings.js";

const column = (name, more) => ({ name, label: name, synonyms: [], type: "number", role: "measure", ...more });
const climate = {
  name: "climate",
  series: { time: "time", by: ["space"] },
  columns: [
    column("space", { type: "text", role: "category", values: ["Workshop North", "Studio 2"] }),
    column("temperature"),
  ],
};
const read = (text, previous, tables = [climate]) =>
  matchWorkflow(
    heat,
    text,
    {
      now: NOW(),
      timeZone: ZONE,
      data: { catalogue: async () => ({ tables, measures: [] }), nearestValues: async () => [] },
    },
    previous,
  );
const BASE = "Estimate the heat generation in Workshop North from 6 to 10 February 2025";
const given = (value) => (value === "all" ? undefined : value);

test.each(WORDINGS)("reads: %s", async (text, expected) => {
  const match = await read(text);
  expect(match).toMatchObject({ leftover: undefined });
  const { rooms, place, when, papers } = match.slots;
  const days = when.usual.includes("days") && !expected.days ? undefined : given(when.days);
  expect({
    rooms,
    place,
    period: when.period,
    hours: given(when.hours),
    days,
    papers: papers?.wanted ?? false,
  }).toEqual(expected);
});

test.each([
  [REQUEST, "heat generation"],
  [`${BASE}. Find papers on metabolic rate in offices and compare.`, "metabolic rate in offices"],
  [`${BASE} and compare with the latest paper on the subject`, undefined],
  [`${BASE}. Search the literature for models of internal heat gains, then compare.`, "internal heat gains"],
])("takes the topic of: %s", async (text, topic) => {
  expect(await read(text)).toMatchObject({ leftover: undefined, slots: { papers: { wanted: true, topic } } });
});

test.each([
  "in summer",
  "only when CO2 > 800",
  "and the cooling needed",
  "from equipment",
  "excluding holidays",
  "excluding Friday",
  "except lunch",
  "but not in the afternoon",
  "from 08:00 to 12:00 and from 14:00 to 18:00",
  "and from 12 to 14 February 2025",
  "without heating",
  "in BTU",
  "per person",
  "by hour",
  "outside 08:00 to 18:00",
  "with the windows open",
  "with the heating off",
  "on the first two days",
  "per square metre",
  "with 85 W/K and 90 W/K",
  "with -85 W/K",
  "with 0 W/K",
  "with 0,6 air changes",
  "with 2 air changes a day",
  "with 300 m³/h",
  "with a U-value of 0.4",
  "with the outdoor temperature at 5",
  "using the maximum temperature",
  "on Mondays",
  "using the weather in Porto and Lisbon",
  "and find papers since 2020",
  "and compare with the oldest paper",
  "and find 3 papers",
])("does not pass over: %s", async (more) => {
  const match = await read(`${BASE} ${more}`);
  expect(match.leftover ?? match.doubt).toBeTruthy();
});

test.each([
  "Find papers on heat generation in buildings since 2020",
  "Search for scientific models of heat generation",
  "Find heat generation papers from 2020",
  "What is a heat loss coefficient?",
  "How much heat does a person generate?",
  "Average temperature in Studio 2 last week",
  "Was there a heat wave in Porto last week?",
  "Heating degree-hours in Porto last week",
])("leaves alone: %s", async (text) => {
  expect(await read(text)).toBeUndefined();
});

test.each([
  "all rooms but Studio 2",
  "every room except for Studio 2",
  "all rooms minus Studio 2",
  "both rooms, without the Studio 2,",
  "Workshop North, not Studio 2,",
])("leaves a room out: %s", async (rooms) => {
  const match = await read(`Estimate the heat gains in ${rooms} last week`);
  expect(match).toMatchObject({ leftover: undefined, slots: { rooms: ["Workshop North"] } });
});

test.each([
  ["except Lab Z", 'no "Lab Z" to leave out'],
  ["without Workshop North", "leaves no room"],
  ["with a floor area of 500 sq ft", '"500 sq ft" is not metric'],
  ["with -20 W/K", '"-20 W/K" is negative'],
  ["with an outdoor temperature of 5 °C", "is a fixed temperature"],
  ["and last week", '"last week" is a second period'],
])("says what is wrong with: %s", async (more, words) => {
  expect((await read(`${BASE} ${more}`)).doubt.message).toContain(words);
});

test("does not pass over one room minus another", async () => {
  const { doubt } = await read("Estimate the heat gains in Workshop North minus Studio 2 last week");
  expect(doubt.message).toContain("cannot be subtracted");
});

test("takes no verb for a second period", async () => {
  const match = await read(`${BASE}. You may assume 85 W/K and fall back to defaults first`);
  expect(match).toMatchObject({ leftover: undefined });
});

test.each([
  ["without Studio 2", { rooms: ["Workshop North"] }],
  ["the same but Studio 2", { rooms: ["Studio 2"] }],
  ["the previous week", { when: { period: { from: "2025-02-03", to: "2025-02-09" } } }],
  ["what about the month before?", { when: { period: { from: "2025-01-01", to: "2025-01-31" } } }],
  ["the week after", { when: { period: { from: "2025-02-17", to: "2025-02-18" } } }],
  ["the day before yesterday", { when: { period: { from: "2025-02-16", to: "2025-02-16" } } }],
])("a follow-up counts from the last estimate: %s", async (text, changed) => {
  const { slots } = await read("Estimate the heat gains in all rooms last week");
  expect((await read(text, slots)).slots).toMatchObject(changed);
});

test("a column of the data outranks the workflow", async () => {
  const boilers = { name: "boilers", columns: [column("heat_output")] };
  expect(await read("Total heat output last week", undefined, [climate, boilers])).toBeUndefined();
});

describe("a follow-up", async () => {
  const { slots } = await read(REQUEST);

  test.each([
    ["use 85 W/K instead", { building: { all: { heatLossCoefficient: 85 } } }],
    ["with 2 air changes an hour", { building: { all: { airChanges: 2 } } }],
    ["what about Studio 2?", { rooms: ["Studio 2"] }],
    ["from 9 to 17", { when: { hours: { from: "09:00", to: "17:00" }, days: "weekdays", period: slots.when.period } }],
    ["including weekends", { when: { days: "all", hours: slots.when.hours } }],
    ["excluding the 7th", { when: { except: ["-07"] } }],
    ["without 7 February", { when: { except: ["-02-07"], period: slots.when.period } }],
    ["use the weather in Lisbon", { place: "Lisbon" }],
    ["assume 4 people at 100 W each", { building: { all: { people: 4, heatPerPerson: 100 } } }],
  ])("changes one thing: %s", async (text, changed) => {
    expect((await read(text, slots)).slots).toMatchObject({
      place: "Porto",
      rooms: ["Workshop North"],
      papers: { wanted: true },
      ...changed,
    });
  });

  test.each([
    "Average temperature in Studio 2 last week",
    "Find papers on moss",
    "What was the weather in Lisbon yesterday?",
    "What is 9 - 17?",
    "What about humidity?",
  ])("is not: %s", async (text) => expect(await read(text, slots)).toBeUndefined());
});

describe("the building", () => {
  const quantities = (text) => Object.fromEntries(findQuantities(text).map(({ key, value }) => [key, value]));

  test.each([
    ["H = 0.12 kW/K", { heatLossCoefficient: 120 }],
    ["1,200 m3 and 0.5 ACH", { volume: 1200, airChanges: 0.5 }],
    ["a 10 x 6 x 3 m room, no windows", { floorArea: 60, height: 3, windowArea: 0 }],
    ["floor area of 45 m², ceiling height 3.2 m", { floorArea: 45, height: 3.2 }],
    ["20 m² wall 8 m² window", { wallArea: 20, windowArea: 8 }],
    ["walls 20 m2 at 0.5 W/m2K, roof 40 m2 (0.2)", { wallArea: 20, wallUValue: 0.5, roofArea: 40, roofUValue: 0.2 }],
    ["window U-value of 1.1 and U = 0.3 for the walls", { windowUValue: 1.1, wallUValue: 0.3 }],
    ["twenty-five people", { people: 25 }],
    ["three people, 90 W per person, ±10%", { people: 3, heatPerPerson: 90, uncertainty: 10 }],
    ["from 8 h to 18 h, in February 2025 users worked until 18:00 people say", {}],
  ])("is read from: %s", (text, expected) => expect(quantities(text)).toEqual(expected));

  test("is read the same in any order", () => {
    const size = fc.integer({ min: 1, max: 9999 }).map((tenths) => tenths / 10);
    const forms = {
      volume: "# m³",
      wallArea: "# m² of wall",
      roofArea: "roof area of # m2",
      airChanges: "# air changes an hour",
      heatPerPerson: "# W per person",
    };
    const picked = fc
      .shuffledSubarray(Object.keys(forms))
      .chain((keys) => fc.tuple(...keys.map((key) => fc.tuple(fc.constant(key), size))));
    const holds = (pairs) =>
      expect(quantities(pairs.map(([key, value]) => forms[key].replace("#", value)).join(", "))).toEqual(
        Object.fromEntries(pairs),
      );
    fc.assert(
      fc.property(picked, (pairs) => void holds(pairs)),
      { seed: 5 },
    );
  });

  test("given for each room stays with its room", async () => {
    const both =
      "Estimate the heat gains last week in Workshop North (85 W/K) and Studio 2 (40 W/K), with 80 W per person";
    const { building } = (await read(both)).slots;
    expect(building.all).toEqual({ heatPerPerson: 80 });
    expect(building.rooms).toEqual({
      "Workshop North": { heatLossCoefficient: 85 },
      "Studio 2": { heatLossCoefficient: 40 },
    });
  });

  test("of a question takes effect over a coefficient in the settings", () => {
    const balance = balanceOf([
      { values: { heatLossCoefficient: 70 }, from: "settings" },
      { values: { airChanges: 2 } },
    ]);
    expect(balance.direct).toBe(false);
    expect(balance.assumptions.map(({ name }) => name)).not.toContain("air changes an hour");
  });
});
