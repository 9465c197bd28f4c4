import { describe, expect, it } from "vitest";
import { openAssay, scratchFile } from "../../../support/assay.js";

const MINUTE = 60_000;
const at = (time) => Date.parse(time);

/** Readings of two rooms each ten minutes. `change` gives another temperature, or null for no reading. */
function readings(from, days, change = () => undefined) {
  const rows = [];
  for (let time = at(from); time < at(from) + days * 1440 * MINUTE; time += 10 * MINUTE) {
    for (const room of ["Atrium", "Cellar"]) {
      const minute = (time / MINUTE) % 1440;
      const changed = change(room, time);
      const temperature = changed ?? Math.round(20 + 5 * Math.sin((2 * Math.PI * minute) / 1440));
      // A meeting fills the room within two readings, and a window clears it as fast.
      const co2 = { 600: 900, 610: 1500, 620: 1550, 630: 800 }[minute] ?? 420;
      if (changed !== null) rows.push({ time, room, temperature, co2 });
    }
  }
  return rows;
}
const asPoints = (rows) =>
  scratchFile(
    "air.lp",
    rows.map((row) => `air,room=${row.room} temperature=${row.temperature},co2=${row.co2}i ${row.time}\n`).join(""),
  );
const asCsv = (rows) =>
  scratchFile(
    "air.csv",
    `time,room,temperature_c\n${rows.map((row) => `${new Date(row.time).toISOString()},${row.room},${row.temperature}\n`).join("")}`,
  );
const open = (file, options) => openAssay({ data: [file], timeZone: "Europe/Berlin", ...options });

/** From Monday 3 March 2025 for a week. The cellar is silent on Tuesday from 07:00 to 10:00, and leaps on Saturday. */
const FLAWED = readings("2025-03-03T00:00+01:00", 7, (room, time) => {
  if (room !== "Cellar") return undefined;
  if (time >= at("2025-03-04T07:00+01:00") && time < at("2025-03-04T10:00+01:00")) return null;
  return time === at("2025-03-08T02:30+01:00") ? 41.5 : undefined;
});
const GAP = "There is a gap for Cellar: no temperature readings on 4 March 2025 from 07:00 to 10:00.";
const SPIKE =
  "Temperature for Cellar has a spike: 41.5 °C on 8 March 2025 at 02:30, far from the readings beside it. It is included like any other.";
const coverage = (percent, counts) => `Coverage of temperature is ${percent}%: ${counts} expected readings.`;

describe.each([
  ["line protocol", asPoints],
  ["CSV", asCsv],
])("readings in %s", (_, write) => {
  it("are told of gaps, spikes and coverage for the rooms and times asked, and no others", async () => {
    const assay = await open(write(FLAWED));
    const expected = {
      "by room": [GAP, coverage("99.1", "1,998 of 2,016"), SPIKE],
      "in Atrium": [],
      "in Cellar on 5 March 2025": [],
      "in Cellar on weekends": [SPIKE],
      "in Cellar on weekdays from 09:00 to 17:00, from 3 to 9 March 2025": [GAP, coverage("97.5", "234 of 240")],
      "in Cellar from 12:00 to 17:00": [],
      "in Cellar from 08:00 to 09:00 on 4 March 2025": [GAP],
      "in Atrium from 9 to 10 March 2025": [
        "The period runs beyond the data: the temperature readings for Atrium end on 9 March 2025 at 23:50.",
        coverage("50", "144 of 288"),
      ],
      "in Atrium from 2 to 3 March 2025": [
        "The period runs beyond the data: the temperature readings for Atrium start on 3 March 2025 at 00:00.",
        coverage("50", "144 of 288"),
      ],
    };
    for (const [scope, warnings] of Object.entries(expected)) {
      const answer = await assay.ask(`Average temperature ${scope}`);
      expect([scope, answer.status, answer.warnings]).toEqual([scope, "answered", warnings]);
    }
  });

  it.each(["2025-03-29T00:00+01:00", "2025-10-25T00:00+02:00"])(
    "have no flaw at the clock change after %s",
    async (from) => {
      const assay = await open(write(readings(from, 3)));
      const answer = await assay.ask("Average temperature by room");
      expect([answer.status, answer.warnings]).toEqual(["answered", []]);
    },
  );
});

describe("readings", () => {
  it("are expected for 25 hours on the day that the clocks go back", async () => {
    const lost = (_, time) => (time === at("2025-10-26T12:00+01:00") ? null : undefined);
    const assay = await open(asPoints(readings("2025-10-25T00:00+02:00", 3, lost)));
    expect((await assay.ask("Average temperature by room on 26 October 2025")).warnings).toEqual([
      "There is a gap: no temperature readings on 26 October 2025 from 12:00 to 12:10.",
      coverage("99.3", "298 of 300"),
    ]);
  });

  it("have a spike in a wild last reading", async () => {
    const wild = (room, time) => (room === "Cellar" && time === at("2025-03-03T23:50+01:00") ? 900 : undefined);
    const assay = await open(asPoints(readings("2025-03-03T00:00+01:00", 1, wild)));
    expect((await assay.ask("Average temperature by room")).warnings).toEqual([expect.stringContaining("spike: 900")]);
  });

  it("have no spike in a real rise of CO2, nor a gap where their rate slows", async () => {
    const slower = (_, time) => (time > at("2025-03-07T00:00Z") && time % (30 * MINUTE) ? null : undefined);
    const assay = await open(asPoints(readings("2025-03-03T00:00Z", 5, slower)));
    expect((await assay.ask("Average temperature by room")).warnings).toEqual([]);
    expect((await assay.ask("Maximum CO2 on 4 March 2025")).warnings).toEqual([]);
  });

  it("tell of a room whose sensor stopped before the period", async () => {
    const stopped = (room, time) => (room === "Cellar" && time > at("2025-03-03T12:00+01:00") ? null : undefined);
    const assay = await open(asPoints(readings("2025-03-03T00:00+01:00", 3, stopped)));
    expect((await assay.ask("Average temperature by room on 5 March 2025")).warnings).toEqual([
      "The period runs beyond the data: the temperature readings for Cellar end on 3 March 2025 at 12:00.",
      coverage("50", "144 of 288"),
    ]);
  });

  it("are not expected after now", async () => {
    const assay = await open(asPoints(readings("2025-11-03T00:00+01:00", 0.5)), {
      now: () => new Date("2025-11-03T12:05+01:00"),
    });
    const answer = await assay.ask("Average temperature today");
    expect([answer.status, answer.warnings]).toEqual(["answered", []]);
  });

  it("name the longest gaps and count the rest", async () => {
    const nights = (room, time) =>
      room === "Cellar" && [120, 130].includes((time / MINUTE) % 1440) ? null : undefined;
    const assay = await open(asPoints(readings("2025-03-03T00:00Z", 8, nights)));
    const { warnings } = await assay.ask("Average temperature in Cellar");
    expect(warnings.slice(5)).toEqual(["There are 3 more gaps, none longer.", coverage("98.6", "1,136 of 1,152")]);
  });

  it("count the gaps of one reading in one sentence, when there are several", async () => {
    const nights = (room, time) => (room === "Cellar" && (time / MINUTE) % 1440 === 120 ? null : undefined);
    const assay = await open(asPoints(readings("2025-03-03T00:00Z", 8, nights)));
    expect((await assay.ask("Average temperature in Cellar")).warnings).toEqual([
      "There are 8 gaps of a single reading for Cellar, the first on 3 March 2025 at 03:00.",
      coverage("99.3", "1,144 of 1,152"),
    ]);
  });

  it("tell a count of rows of the rows that are missing, and of no field's blank cells", async () => {
    const lines = FLAWED.map(({ time, room, temperature, co2 }, index) =>
      [new Date(time).toISOString(), room, index % 50 === 7 ? "" : temperature, co2].join(),
    );
    const assay = await open(scratchFile("air.csv", `time,room,temperature_c,co2\n${lines.join("\n")}\n`));
    expect((await assay.ask("Number of readings by room")).warnings).toEqual([
      "There is a gap for Cellar: no readings on 4 March 2025 from 07:00 to 10:00.",
      "Coverage is 99.1%: 1,998 of 2,016 expected readings.",
    ]);
  });

  it("tell of a blank cell once, and of a copied row", async () => {
    const rows = readings("2025-03-03T00:00Z", 1, (_, time) => (time === at("2025-03-03T05:00Z") ? "" : undefined));
    const assay = await open(asCsv([...rows, rows[0]]));
    expect((await assay.ask("Average temperature")).warnings).toEqual([
      expect.stringMatching(/^2 .* have no temperature and are left out/),
      expect.stringContaining("1 duplicate row"),
    ]);
  });

  it("tell of fields that a question needs in one reading, but that are recorded at different moments", async () => {
    const lines = readings("2025-03-03T00:00Z", 1).map(({ time, room, temperature, co2 }) => {
      const lag = room === "Atrium" ? 3000 : 0;
      return `air,room=${room} temperature=${temperature} ${time}\nair,room=${room} co2=${co2}i ${time + lag}\n`;
    });
    const assay = await open(scratchFile("air.lp", lines.join("")));
    const apart = [expect.stringMatching(/^The .* are recorded at different moments: no reading has both/)];
    const expected = {
      "Average temperature in Atrium when co2 is above 600": apart,
      "Correlation between temperature and co2 in Atrium": apart,
      "How many readings in Atrium have temperature above 22 and co2 above 600": apart,
      "List readings in Atrium with temperature above 22 and co2 above 600": apart,
      "Average temperature and co2 by hour in Atrium": [],
      "List readings in Atrium with co2 above 600": [],
      "Average temperature in Cellar when co2 is above 600": [],
    };
    for (const [question, warnings] of Object.entries(expected)) {
      const answer = await assay.ask(question);
      expect([question, answer.status, answer.warnings]).toEqual([question, "answered", warnings]);
    }
  });

  it("are not looked for in a table of events", async () => {
    const rows = FLAWED.filter((_, index) => (index * index) % 17 < 3);
    const assay = await open(asCsv(rows));
    const answer = await assay.ask("Average temperature in March 2025");
    expect([answer.status, answer.warnings]).toEqual(["answered", []]);
  });

  it("run in the sensors node, with a usual unit listed as assumed until the catalogue states one", async () => {
    const file = asPoints(FLAWED);
    const assumed = await (await open(file)).ask("Average temperature in Atrium");
    expect(assumed.metadata.steps).toMatchObject([{ specialist: "sensors" }]);
    expect(assumed.assumptions).toEqual([{ name: "unit of temperature", value: "°C", from: "default" }]);
    const catalogue = { tables: { air: { columns: { temperature: { unit: "°F" } } } } };
    const stated = await (await open(file, { catalogue })).ask("Average temperature in Atrium");
    expect([stated.message, stated.assumptions]).toEqual([expect.stringContaining("20.01 °F"), []]);
  });
});

describe("the lab sample", () => {
  it.each(["2025-01-15T09:00Z", "2025-04-02T22:30Z", "2025-07-20T15:00Z", "2025-11-03T12:00Z"])(
    "is warmer indoors, with one gap and one spike, at %s",
    async (now) => {
      const assay = await openAssay({ data: [], timeZone: "Europe/Berlin", now: () => new Date(now) });
      const indoor = await assay.ask("Daily mean temperature in Robotics Lab");
      const outdoor = await assay.ask("Daily mean outdoor temperature");
      const [inside, outside] = [indoor, outdoor].map(({ data }) => data[0].rows);
      expect(inside).toHaveLength(21);
      expect(inside.filter(([, mean], day) => mean < outside[day][1] + 2)).toEqual([]);
      expect(indoor.warnings.filter((warning) => /gap|spike/.test(warning))).toEqual([
        expect.stringContaining("from 10:00 to 14:00"),
        expect.stringContaining("has a spike"),
      ]);
    },
  );
});
