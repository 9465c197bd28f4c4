import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { calculate } from "../../../nodes/specialists/calculator/calculate.js";
import { readCalculation } from "../../../nodes/specialists/calculator/words/read-calculation.js";
import { resolveReference } from "../../../nodes/steps/references.js";
import { openAssay, resultOf } from "../../support/assay.js";

const stepTable = (columns, ...rows) => ({ id: "t", columns, rows, row_count: rows.length });
const EARLIER = new Map(
  [
    stepTable([{ name: "total", unit: "kg" }], [700]),
    stepTable(
      [{ name: "field" }, { name: "weight", unit: "kg" }, { name: "area", unit: "ha" }],
      ["North", 1200, 2],
      ["South", null, 1],
      ["East", 300, 3],
    ),
    stepTable([{ name: "rate", unit: "%" }], [15]),
    stepTable([{ name: "count" }], [40]),
    stepTable([{ name: "weight", unit: "kg", role: "measure" }], [null]),
    stepTable([{ name: "temperature_difference", unit: "°C" }], [5]),
    stepTable([{ name: "picked", unit: "crates" }], [12], [18], [6]),
    stepTable(
      [
        { name: "year", role: "time" },
        { name: "weight", unit: "kg" },
      ],
      [2023, 1500],
      [2024, 500],
    ),
  ].entries(),
);
const step = (id, path = "value") => `\${step[${id}].${path}}`;
const column = (id, name) => step(id, `data.*.${name}`);

const run = (input) => calculate.run(input, { resolve: (reference) => resolveReference(reference, EARLIER) });
const figureOf = ({ table }) => [table.rows[0][0], table.columns[0].unit];
const worked = (question) => figureOf(run(readCalculation(question).value));
const fault = (code, words) => expect.objectContaining({ code, message: expect.stringContaining(words) });

describe("a calculation in words", () => {
  it.each([
    ["2 + 3 * 4", 14],
    ["144/12", 12],
    ["250-75", 175],
    ["12 x 12 =", 144],
    ["(9 − 3) ÷ 4", 1.5],
    ["2(3 + 4)", 14],
    ["100 / 4 / 5", 5],
    ["-2^2", -4],
    ["2^3^2", 512],
    ["negative 5 squared", 25],
    ["2 to the 10th power", 1024],
    ["0.1 + 0.2 - 0.3", 0],
    ["1e16 + 1 - 1e16", 1],
    ["floor(1 / 3 * 3)", 1],
    ["sqrt(2)^2 - 2", 0],
    ["5!", 120],
    ["Could you please work out 7 times 8 for me?", 56],
    ["three hundred and five plus twenty-one", 326],
    ["1.1 million / 2k", 550],
    ["two thirds of 90", 60],
    ["a quarter of a million", 250_000],
    ["subtract 5 from 20", 15],
    ["multiply 3 + 4 by 5", 35],
    ["the average of 3, 5 and 10", 6],
    ["median of 1, 2, 3, 10", 2.5],
    ["sum of 1,200 and 3,400", 4600],
    ["max(1,2*3)", 6],
    ["standard deviation of 2, 4 and 6", 2],
    ["difference between 10 and 25", 15],
    ["cube root of -27", -3],
    ["remainder of 17 divided by 5", 2],
    ["round 2.675 to 2 decimal places", 2.68],
    ["10/3 to 1 dp", 3.3],
    ["15% of 2,400", 360],
    ["100 / 20% of 50", 10],
    ["200 + 10%", 220],
    ["1000 * (1 + 10%)^2", 1210],
    ["30 is 15% of what number?", 200],
    ["20% off $80", 64, "USD"],
    ["20 is what percent of 80?", 25, "%"],
    ["what percent of 100 is 20", 20, "%"],
    ["18 out of 24 as a percentage", 75, "%"],
    ["250 ppm as a percentage", 0.025, "%"],
    ["how much bigger is 800 than 640 in percent", 25, "%"],
    ["how much smaller is 640 than 800 as a percentage", 20, "%"],
    ["percent change from 80 to 60", -25, "%"],
    ["percentage decrease from 80 to 60", 25, "%"],
    ["percentage change from -50 to -25", 50, "%"],
    ["percentage increase from 100 to 150", 50, "%"],
    ["convert 5 miles to km", 8.04672, "km"],
    ["2 tons in kg", 2000, "kg"],
    ["How many feet in a mile?", 5280, "ft"],
    ["90 minutes in hours", 1.5, "h"],
    ["5 ft 10 in to cm", 177.8, "cm"],
    ["1/2 km in metres", 500, "m"],
    ["5 miles to km, rounded to 1 decimal place", 8, "km"],
    ["500 mW in W", 0.5, "W"],
    ["10 knots in km/h", 18.52, "km/h"],
    ["5 kg + 300 g", 5.3, "kg"],
    ["3 km / 500 m", 6],
    ["60 km/h * 30 min", 30, "km"],
    ["2 kW for 3 hours", 6, "kWh"],
    ["3 dollars per kg times 5 tonnes", 15_000, "USD"],
    ["sqrt(16 m²)", 4, "m"],
    ["32 F to C", 0, "°C"],
    ["300 K in celsius", 26.85, "°C"],
    ["25 °C - 20 °C in K", 5, "K"],
    ["68 °F - 10 °C", 18, "°F"],
    ["20 °C + 5 K in °F", 77, "°F"],
    ["(20 °C + 30 °C) / 2 in °F", 77, "°F"],
    ["mean of 68 °F and 30 °C", 77, "°F"],
    ["a temperature rise of 10 °C in °F", 18, "°F"],
    ["E = m*c*dT in kJ, with m = 2 kg, c = 4 kJ/(kg·K) and dT = 30 °C", 240, "kJ"],
    ["s^2 where s = 3 m", 9, "m²"],
  ])("%s is %d", (question, value, unit) => {
    expect(worked(question)).toEqual([value, unit]);
  });

  it.each([
    "2020",
    "5 kg",
    "5 in kg",
    "2019-2020",
    "2024-03",
    "2024-03-05",
    "5/3/2024",
    "and 10-20?",
    "What is the percentage change from 2019 to 2020?",
    "the difference between 2019 and 2020",
    "what is that as a percentage?",
    "How many days in 2020",
    "15% of total weight",
    "2 + 2 apples",
    "6/2(1+2)",
    "5 m squared",
    "log(100)",
    "sum of 2 and 3 times 4",
    "1,5 + 2",
    "average of 2,5 and 3,5",
    "average of 10,200,30",
    "1 250 + 3",
    "a + b with a = 1",
    "a + 1 with a = 1 and b = 2",
    "2h + h with h = 3",
    "(".repeat(4000),
  ])("passes on %s", (question) => {
    expect(readCalculation(question)).toBeUndefined();
  });

  it.each([
    ["7 divided by 0", "Division by zero"],
    ["0/0", "Division by zero"],
    ["1 / (0.1 + 0.2 - 0.3)", "Division by zero"],
    ["0^-1", "Division by zero"],
    ["5 mod 0", "Division by zero"],
    ["10 litres minus 3 kg", "L and kg"],
    ["5 kg + 3", "kg and a number with no unit"],
    ["100 USD to EUR", "USD cannot be converted to EUR"],
    ["2^(3 kg)", "plain number"],
    ["sqrt(-4)", "not a real number"],
    ["sqrt(4 kg)", "has no unit"],
    ["ln(0)", "above zero"],
    ["20 °C + 9 °F", "a temperature or a difference"],
    ["9^9^9", "beyond the range"],
    ["1e999999 + 1", "beyond the range"],
    ["1000000!", "from 0 to 170"],
    [`1${" + 1".repeat(600)}`, "2000 characters"],
  ])("declines %s", (question, reason) => {
    expect(() => worked(question)).toThrow(fault("declined", reason));
  });

  const SPELLINGS = {
    "+": ["+", " plus "],
    "-": [" - ", " minus "],
    "*": ["*", " times ", " × "],
    "/": [" / ", " divided by "],
  };
  const { chain } = fc.letrec((tie) => ({
    operand: fc.oneof(
      { maxDepth: 2 },
      fc.integer({ min: 1, max: 1800 }).map((value) => ({ text: value.toLocaleString("en-US"), value })),
      tie("chain").map(({ text, value }) => ({ text: `(${text})`, value })),
    ),
    chain: fc
      .tuple(
        tie("operand"),
        fc.array(fc.tuple(fc.constantFrom("+", "-", "*", "/"), fc.nat(5), tie("operand")), {
          minLength: 1,
          maxLength: 3,
        }),
      )
      .map(([first, rest]) => {
        const terms = [first.value];
        let text = first.text;
        for (const [operator, pick, operand] of rest) {
          text += SPELLINGS[operator][pick % SPELLINGS[operator].length] + operand.text;
          if (operator === "+" || operator === "-") terms.push(operator === "+" ? operand.value : -operand.value);
          else terms.push(operator === "*" ? terms.pop() * operand.value : terms.pop() / (operand.value || Number.NaN));
        }
        return { text, value: terms.reduce((sum, term) => sum + term) };
      }),
  }));

  it("agrees with floating point on any chain of operators, however it is spelt", () => {
    const agrees = ({ text, value }) => {
      fc.pre(Number.isFinite(value));
      expect(Math.abs(worked(text)[0] - value)).toBeLessThanOrEqual(1e-7 * (1 + Math.abs(value)));
    };
    fc.assert(fc.property(chain, agrees), { seed: 7, numRuns: 200 });
  });

  it("gives the tool only what it can read, whatever words it meets", () => {
    const words =
      "2|0|3.5|1,200|ten|%|kg|°C|h|$4|per|of|in|to|and|,|+|-|*|/|^|(|)|half|squared|sqrt|sum|round|add".split("|");
    const questions = fc.sample(fc.array(fc.constantFrom(...words), { minLength: 2, maxLength: 5 }), {
      seed: 7,
      numRuns: 6000,
    });
    const taken = questions.flatMap((parts) => readCalculation(parts.join(" ")) ?? []);
    expect(taken.length).toBeGreaterThan(30);
    for (const { value } of taken) {
      try {
        expect(figureOf(run({ ...value, expression: value.expression.replaceAll("@", step(3)) }))[0]).toBeTypeOf(
          "number",
        );
      } catch (error) {
        expect([value, error.code]).toEqual([value, "declined"]);
      }
    }
  });
});

describe("the calculate tool", () => {
  it.each([
    [{ expression: step(0), unit: "tonnes" }, 0.7, "t"],
    [{ expression: `${step(0)} / ${step(3)}` }, 17.5, "kg"],
    [{ expression: `1000 - ${step(0)}` }, 300, "kg"],
    [{ expression: `${step(0)} * ${step(2)}` }, 105, "kg"],
    [{ expression: `${step(2)} * 2` }, 30, "%"],
    [{ expression: `100 - ${step(2)}`, unit: "%" }, 85, "%"],
    [{ expression: `(1 - ${step(2)}) * 200` }, 170],
    [{ expression: `${step(2)} / 100 * 200` }, 30],
    [{ expression: `${step(3)} / 160`, unit: "%" }, 25, "%"],
    [{ expression: `round(${step(3)} / 160 * 100, 1)`, unit: "%" }, 25, "%"],
    [{ expression: `${step(3)} km`, unit: "m" }, 40_000, "m"],
    [{ expression: step(5), unit: "°F" }, 9, "°F"],
    [{ expression: `${step(1, "data[2].weight")} × 2 EUR/t` }, 0.6, "EUR"],
    [{ expression: `mean(${column(1, "weight")})` }, 750, "kg"],
    [{ expression: `count(${column(1, "weight")})` }, 2],
    [{ expression: `sum(${column(6, "picked")}) / 2 h` }, 18, "crates/h"],
  ])("works out %j", (input, value, unit) => {
    expect(figureOf(run(input))).toEqual([value, unit]);
  });

  it("works columns row by row, beside their labels", () => {
    const { table } = run({ expression: `${column(1, "weight")} / ${column(1, "area")}`, name: "Crop yield" });
    expect(table.columns).toMatchObject([{ name: "field" }, { name: "crop_yield", unit: "kg/ha" }]);
    expect(table.rows).toEqual([
      ["North", 600],
      ["South", null],
      ["East", 100],
    ]);
  });

  it("keeps a label that is a number beside a column's results", () => {
    expect(run({ expression: column(7, "weight"), unit: "t" }).table.rows).toEqual([
      [2023, 1.5],
      [2024, 0.5],
    ]);
  });

  it("says what it left out, assumed and could not keep exact", () => {
    expect(run({ expression: `sum(${column(1, "weight")})` }).warnings).toEqual(["1 empty cell was left out."]);
    expect(run({ expression: "2 years", unit: "days" }).assumptions).toMatchObject([{ value: 365.25 }]);
    expect(run({ expression: "2 years", unit: "months" }).assumptions).toEqual([]);
    expect(run({ expression: "2 gal", unit: "L" }).assumptions).toMatchObject([{ value: "US" }]);
    expect(run({ expression: "2^70" }).warnings).toEqual([expect.stringContaining("leading digits")]);
  });

  it("refuses a column past the limit", () => {
    const resolve = () => ({ value: Array(500_001).fill(1) });
    expect(() => calculate.run({ expression: column(0, "a") }, { resolve })).toThrow(
      fault("bad_query", "500,000 rows"),
    );
  });

  it("reports each number that it was given, and no cell", () => {
    expect(run({ expression: `${step(0)} * 0.4 EUR/kg / 3` }).constants).toEqual([
      { value: 0.4, unit: "EUR/kg" },
      { value: 3 },
    ]);
  });

  it.each([
    [{ expression: `${step(4)} * 2` }, "declined", "found no weight"],
    [{ expression: step(3), unit: "kg" }, "declined", "has no unit"],
    [{ expression: `${step(0)} t` }, "bad_query", "is in kg, not t"],
    [{ expression: `sum(${column(1, "field")})` }, "bad_query", "other than numbers"],
    [{ expression: `${column(1, "area")} * ${column(6, "picked")}` }, "bad_query", "two steps"],
    [{ expression: "max(1,200, 900)" }, "bad_query", "thousands marks"],
    [{ expression: "6 people * 2" }, "bad_query", "not a known unit"],
    [{ expression: "createUnit(1)" }, "bad_query", 'no function "createUnit"'],
    [{ expression: "constructor(1)" }, "bad_query", "no function"],
    [{ expression: "sqrt(1, 2)" }, "bad_query", "cannot take 2"],
    [{ expression: "pi.constructor" }, "bad_query", "cannot hold"],
    [{ expression: "x = 1" }, "bad_query", "cannot hold"],
    [{ expression: "1:1e9" }, "bad_query", "cannot hold"],
    [{ expression: "1 # + 2" }, "bad_query", "cannot hold"],
    [{ expression: "1 and 2" }, "bad_query", "not an operator"],
    [{ expression: "2 3" }, "bad_query", "operator is missing"],
    [{ expression: "2 +" }, "bad_query", "not well formed"],
    [{ expression: "" }, "bad_query", "not arithmetic"],
  ])("refuses %j", (input, code, reason) => {
    expect(() => run(input)).toThrow(fault(code, reason));
  });
});

describe("through the graph", () => {
  it("answers with a traced figure, and carries on from it", async () => {
    const assay = await openAssay();
    const first = await assay.ask("What is 35% of 2,000 kg?", { thread: "t" });
    expect(first).toMatchObject({ message: "35% × 2000 kg = 700 kg.", quality: { verdict: "pass", retries: 0 } });
    expect(first.figures.at(-1)).toMatchObject({ text: "700", supported: true, source: { kind: "cell" } });
    expect((await assay.ask("divide that by 7", { thread: "t" })).message).toBe("700 kg / 7 = 100 kg.");
    expect((await assay.ask("what's that in tonnes?", { thread: "t" })).message).toBe("100 kg = 0.1 t.");
  });

  it("spells out kelvin, since K also means a thousand", async () => {
    expect((await (await openAssay()).ask("20 °C in K")).message).toBe("20 °C = 293.15 kelvin.");
  });

  it("builds on a figure from a table", async () => {
    const answer = await (await openAssay()).ask("Total weight, then divide that by 4");
    expect(resultOf(answer)).toMatchObject({ rows: [[125]], columns: [{ unit: "kg" }] });
  });

  it("declines with the reason, and has no figure to carry on from in a new thread", async () => {
    const assay = await openAssay();
    expect(await assay.ask("9 / 0")).toMatchObject({ status: "declined", message: expect.stringContaining("zero") });
    expect((await assay.ask("double that")).data).toEqual([]);
  });
});
