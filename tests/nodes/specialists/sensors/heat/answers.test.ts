import { describe, expect, test } from "vitest";
import { MODEL_NAMES, plan, promptOf, resultOf, scratchFile, scriptedServer } from "../../../../support/assay.js";
import {
  csvOf,
  DEFAULT_H,
  expectEstimate,
  expectTraced,
  openLab,
  outdoorAt,
  recordsOf,
  SENSOR_LINES,
  watts,
  worked,
} from "../../../../support/heat.js";
import { PAPERS } from "../../../../support/literature-server.js";
import { REQUEST } from "./wordings.js";

const DAYS = [6, 7, 10];
const USUAL = worked("Workshop North", DAYS, [8, 18]);
const SHORT =
  "Estimate the heat gains in Workshop North from 6 to 10 February 2025, weekdays 08:00 to 18:00, with the weather in Porto";
const QUOTED = "Q_occ = N M A_D";
const OURS = "Q = H × (T_in − T_out)";

test("the whole request is answered with nothing dropped, and follow-ups change one thing each", async () => {
  const { assay } = await openLab();
  const ask = (question) => assay.ask(question, { thread: "t" });
  const answer = await ask(REQUEST);
  expect(answer).toMatchObject({ status: "answered", metadata: { model_calls: 0 } });
  expectEstimate(answer, USUAL);
  const said = [
    "ceiling",
    "heating, equipment and sun",
    "75 W of sensible heat",
    "steady state",
    "Porto",
    "Open-Meteo.com",
    QUOTED,
    OURS,
  ];
  for (const words of [...said, "Assumed by default: floor area 50 m²", ...USUAL.rows.map(({ power }) => watts(power))])
    expect(answer.message).toContain(words);
  expect(answer.message).toContain(`range ${watts(USUAL.power * 0.5)} to ${watts(USUAL.power * 1.5)}`);
  expect(answer.warnings.join()).not.toMatch(/maximum length|template/);

  const direct = await ask("use 85 W/K instead");
  expectEstimate(direct, worked("Workshop North", DAYS, [8, 18], 85));
  expect(direct.message).toContain(QUOTED);
  expect(direct.assumptions.map(({ name }) => name)).not.toContain("floor area");
  expectEstimate(await ask("what about Studio 2?"), worked("Studio 2", DAYS, [8, 18], 85));
  expectEstimate(await ask("from 9 to 17"), worked("Studio 2", DAYS, [9, 17], 85));
  const aired = 22.5 + (1.2 * 1005 * 140 * 2) / 3600;
  expectEstimate(await ask("with 2 air changes an hour"), worked("Studio 2", DAYS, [9, 17], aired));
  expectEstimate(await ask("excluding the 7th"), worked("Studio 2", [6, 10], [9, 17], aired));
  expect((await ask("assume 3 people")).message).toContain("3 people give off 225 W and 3.6 kWh");
});

test("a length that is given holds for the whole answer", async () => {
  const { assay } = await openLab();
  const { message } = await assay.ask(REQUEST, { context: { maxLength: 2000 } });
  expect(message.length).toBeLessThanOrEqual(2000);
  for (const words of [watts(USUAL.power), "ceiling", QUOTED, "Assumed by default"]) expect(message).toContain(words);
});

test("the settings give the place and each room's building, and several rooms stand side by side", async () => {
  const building = { heatLossCoefficient: 70, rooms: { "studio 2": { heatLossCoefficient: 40 } } };
  const { assay } = await openLab({ place: "Porto", building });
  const answer = await assay.ask("Compare the heat gains of Workshop North and Studio 2 on 11 February 2025");
  const [north, studio] = [worked("Workshop North", [11], [0, 24], 70), worked("Studio 2", [11], [0, 24], 40)];
  expect(recordsOf(resultOf(answer))).toMatchObject([
    { power_workshop_north: expect.closeTo(north.power), energy_studio_2: expect.closeTo(studio.energy) },
  ]);
  expect(answer.assumptions).toContainEqual({
    name: "heat loss coefficient in Studio 2",
    value: 40,
    unit: "W/K",
    from: "settings",
  });
  expectTraced(answer);
});

test("one room in a CSV file needs no naming, and Fahrenheit is converted", async () => {
  const indoors = scratchFile(
    "readings.csv",
    csvOf("time,temperature (°F)", (time) => ((outdoorAt(time) + 10) * 9) / 5 + 32),
  );
  const outdoors = scratchFile("outdoor.csv", csvOf("time,temperature_c", outdoorAt));
  const { assay, weather } = await openLab({ data: [indoors, outdoors] });
  const answer = await assay.ask("Estimate the heat gains on 11 February 2025 with 100 W/K");
  expectEstimate(answer, { rows: [{ day: "2025-02-11", difference: 10 }], power: 1000, energy: 24 });
  expect(weather.requests).toEqual([]);
});

test("a temperature with no unit is taken as °C, unless it is too high for that", async () => {
  const ask = async (level) => {
    const data = [
      scratchFile(
        "log.csv",
        csvOf("time,temperature", () => level),
      ),
    ];
    const { assay } = await openLab({ place: "Porto", temperature: () => 8, data });
    return assay.ask("Estimate the heat gains on 11 February 2025 with 100 W/K");
  };
  const answer = await ask(20);
  expectEstimate(answer, { rows: [{ day: "2025-02-11", indoor: 20, difference: 12 }], power: 1200, energy: 28.8 });
  expect(answer.assumptions).toContainEqual(expect.objectContaining({ value: "°C" }));
  expect(await ask(68)).toMatchObject({ status: "clarify", message: expect.stringContaining("too high for °C") });
});

test("a day that was warmer outside gets no estimate, beside those that do", async () => {
  const { assay } = await openLab({ temperature: (instant) => (instant.getUTCDate() === 7 ? 25 : 5) });
  const answer = await assay.ask(SHORT, { context: { format: "markdown" } });
  expect(answer.message).toContain("no estimate on 7 February 2025");
  expect(answer.message).toContain("For **10** h it was warmer outside");
  expectTraced(answer);
});

test("a short name finds the longer one in a text column", async () => {
  const lines = ["Laboratory C (basement)", "Laboratory D (attic)"].map((room, at) =>
    csvOf("time,room,temp_c", (time) => `${room},${outdoorAt(time) + 5 + at}`),
  );
  const { assay } = await openLab({
    place: "Porto",
    data: [scratchFile("log.csv", `${lines[0]}\n${lines[1].replace(/.*\n/, "")}`)],
  });
  const answer = await assay.ask("Estimate the heat gains in Lab D on 11 February 2025 with 100 W/K");
  expect(answer.message).toContain("Heat gains in Laboratory D (attic) averaged 600 W");
});

test("a room that is no warmer than the air outside gets no estimate", async () => {
  const { assay } = await openLab({ temperature: () => 31 });
  const answer = await assay.ask(SHORT);
  expect(answer.message).toContain("gives no estimate of its gains");
  expect(answer.message).not.toMatch(/-\d|kWh|ceiling/);
  expectTraced(answer);
});

test.each([
  ["room", REQUEST.replace("Workshop North", "Room 9"), /"Room 9".*Studio 2 and Workshop North/, "Workshop North"],
  ["place", REQUEST.replace("Porto", "Atlantis"), /Atlantis/, "Porto"],
  ["close place", REQUEST.replace("Porto", "Springfield"), /Missouri.*Illinois/s, "Illinois"],
  ["missing place", REQUEST.replace(" in Porto", ""), /which place/, "Porto"],
  [
    "missing period",
    REQUEST.replace(" from the 6th to 10th of February 2025", ""),
    /which days/,
    "from 6 to 10 February 2025",
  ],
  ["word", REQUEST.replace("Estimate", "Guesstimate"), /"Guesstimate"/, "leave it out"],
])("a doubtful %s is asked about, and a reply completes the request", async (_, question, message, reply) => {
  const { assay } = await openLab();
  expect(await assay.ask(question, { thread: "t" })).toMatchObject({
    status: "clarify",
    message: expect.stringMatching(message),
  });
  expectEstimate(await assay.ask(reply, { thread: "t" }), USUAL);
});

test("a negation that is not understood is not offered to be left out", async () => {
  const { assay } = await openLab();
  const answer = await assay.ask(REQUEST.replace("on weekdays", "never on weekdays"));
  expect(answer).toMatchObject({ status: "clarify", message: expect.stringContaining("never") });
  expect(answer.message).not.toContain("leave it out");
});

describe("with a source missing", () => {
  const expectNoEstimate = (answer, cause) => {
    expect(answer.status).toBe("partial");
    expect(answer.warnings).toContainEqual(expect.stringMatching(cause));
    expect(answer.message).toContain('I could not answer "Estimate the heat generation');
    expect(answer.message).toContain(QUOTED);
    expect(answer.message).not.toMatch(/kWh|Heat gains in/);
    expectTraced(answer);
  };

  test.each([503, "html", "nulls"])("weather (%s): the indoor mean and the paper are still reported", async (fault) => {
    const { assay, weather } = await openLab();
    weather.fail(fault, "archive");
    const answer = await assay.ask(REQUEST);
    expectNoEstimate(answer, /Open-Meteo/);
    expect(answer.message).toMatch(/temperature in Workshop North averaged 21\.\d+ °C/);
  });

  test("weather: the user's own outdoor series stands in, and the answer says so", async () => {
    const data = [
      scratchFile("rooms.lp", SENSOR_LINES.join("\n")),
      scratchFile("outdoor.csv", csvOf("time,temperature_c", outdoorAt)),
    ];
    const { assay, weather } = await openLab({ data });
    weather.fail(503);
    const answer = await assay.ask(REQUEST);
    expectEstimate(answer, USUAL);
    expect(answer.message).toContain("your own");
  });

  test.each([
    [
      "other data",
      { data: [scratchFile.bind(null, "crops.csv", "crop,weight_kg\nPlums,3\n")] },
      /no indoor temperature/,
    ],
    ["no data", { data: [] }, /No sensor data/],
    ["InfluxDB down", { data: [], influxUrl: "http://127.0.0.1:1", influxDatabase: "rooms" }, /InfluxDB/],
  ])("sensors (%s): the outdoor mean and the paper are still reported", async (_, options, cause) => {
    const { assay } = await openLab({ ...options, data: options.data.map((write) => write()) });
    const answer = await assay.ask(REQUEST);
    expectNoEstimate(answer, cause);
    expect(answer.message).toMatch(/outdoor temperature averaged [\d.]+ °C/);
  });

  test("readings for that period: it says so", async () => {
    const { assay } = await openLab();
    const answer = await assay.ask(REQUEST.replace("February", "January"));
    expectNoEstimate(answer, /could not answer/);
    expect(answer.message).toContain("There is no reading of the temperature in Workshop North");
  });

  test("literature: the estimate stands, and no paper is named", async () => {
    const { assay } = await openLab({ faults: { crossref: 503, elsevier: 429, arxiv: "html" } });
    const answer = await assay.ask(REQUEST);
    expectEstimate(answer, USUAL);
    expect(answer.status).toBe("partial");
    expect(answer.message).toMatch(/I could not answer "search for scientific models of heat generation"\..*Crossref/);
    expect(answer.citations.map(({ title }) => title).join()).not.toMatch(/occupant/i);
  });

  test("a question whose only source fails names it in the warnings", async () => {
    const { assay, weather } = await openLab();
    weather.fail(503);
    expect(await assay.ask("What was the weather in Porto yesterday?")).toMatchObject({
      status: "failed",
      warnings: [expect.stringContaining("Open-Meteo")],
    });
  });
});

describe("with a model", () => {
  const cite = `[${PAPERS.metabolic.doi}]`;
  const COMPARISON = `The paper adds up metabolic heat from a head count ${cite}, whereas our balance needs none and takes in all gains.`;
  async function askWith(replies, question = REQUEST, options = {}) {
    const { requests } = await scriptedServer("openai", replies);
    const { assay } = await openLab({ modelName: MODEL_NAMES.openai, ...options });
    return { answer: await assay.ask(question), requests };
  }

  test("it writes only the comparison, from our method and the passage, and is judged", async () => {
    const { answer, requests } = await askWith([COMPARISON, { score: 9, faults: [] }]);
    expectEstimate(answer, USUAL);
    for (const words of [QUOTED, OURS]) {
      for (const text of [answer.message, ...requests.map(promptOf)]) expect(text).toContain(words);
    }
    expect(answer.message).toContain(COMPARISON);
    expect(answer).toMatchObject({ status: "answered", quality: { score: 9 }, metadata: { model_calls: 2 } });
  });

  const invented = (words) => [`${COMPARISON} ${words}`, `${COMPARISON} ${words}`];
  test.each([
    ["an invented figure", invented("The users gave off 140 to 1500 W."), "1500"],
    ["an invented DOI", invented("See also 10.9999/made.up."), "made.up"],
    ["an invented citation", invented("It agrees with [Nobody2023]."), "Nobody"],
    ["a paper named in prose with its year", invented("So does Nobody et al. (2023)."), "Nobody"],
    [
      "a paper named in prose, which only the judge can tell",
      [`${COMPARISON} So does Nobody et al.`, { score: 2, faults: ["No such source."] }],
      "Nobody",
      0,
    ],
    ["no citation", ["Both are models.", "Both are models."], "Both are models"],
    ["no reply", [{ status: 500 }], "whereas"],
  ])(
    "%s never reaches the user, and the quotation stands beside our formula",
    async (_, replies, words, maxRetries = 2) => {
      const { answer } = await askWith(replies, REQUEST, { maxRetries, cacheSeconds: 0 });
      expect(JSON.stringify(answer)).not.toContain(words);
      expectEstimate(answer, USUAL);
      for (const formula of [QUOTED, OURS]) expect(answer.message).toContain(formula);
    },
  );

  test("it is not asked when there is no paper to compare", async () => {
    const { answer } = await askWith([], REQUEST, { papers: [PAPERS.moss] });
    expect(answer.message).toContain("I found no usable paper");
  });

  test("it composes the same steps for a request that the rules hand on", async () => {
    const period = { from: "2025-02-11", to: "2025-02-11" };
    const filters = [
      { column: "space", op: "=", value: "Studio 2" },
      { column: "time", period },
    ];
    const loss = `${DEFAULT_H} W/K * (indoor - outdoor)`;
    const steps = plan([
      [
        "query",
        {
          table: "climate",
          measures: [{ fn: "mean", column: "temperature", as: "indoor" }],
          filters,
          groupBy: [{ column: "time", part: "hour" }],
        },
      ],
      ["weather", { place: "Porto", ...period, every: "hour" }],
      ["align", { series: { indoor: "${step[0].data.*.indoor}", outdoor: "${step[1].data.*.temperature}" } }],
      ["series", { rows: "${step[2].data}", measures: [{ name: "energy", expression: loss, fn: "integral" }] }],
    ]);
    const { answer, requests } = await askWith(
      [steps],
      "Guesstimate the heat loss of Studio 2 on 11 February 2025, with the weather in Porto",
    );
    for (const tool of ["weather", "align", "series"]) expect(promptOf(requests[0])).toContain(tool);
    expect(resultOf(answer).rows).toEqual([[expect.closeTo(worked("Studio 2", [11], [0, 24]).energy, 6)]]);
    expect(answer.assumptions).toContainEqual(expect.objectContaining({ unit: "W/K", from: "model" }));
    expectTraced(answer);
  });
});

test("a misspelt second room is not taken for the town", async () => {
  const { assay, weather } = await openLab({ place: "Porto" });
  const ask = (question) => assay.ask(question, { thread: "t" });
  const asked = await ask("Compare the heat gains in Studio 2 with Wrokshop North on 6 February 2025");
  expect([asked.message, weather.requests]).toEqual([expect.stringContaining("Do you mean Workshop North?"), []]);
  expect((await ask("yes")).interpretation).toContain("Studio 2 and Workshop North");
});
