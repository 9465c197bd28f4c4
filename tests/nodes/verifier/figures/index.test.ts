import { describe, expect, it } from "vitest";
import { checkFigures, findFigures } from "../../../../nodes/verifier/figures/index.js";
import { Figure } from "../../../../state/evidence.js";
import { SAMPLES } from "./all-answers.js";
import { bakeries, ferry, marked, parcels, table } from "./samples.js";

const first = (text, tables, options = {}) => checkFigures(text, tables, options).figures[0];

describe.each(SAMPLES)("fails just the false figures: $about", (sample) => {
  it.each(sample.texts)("%s", (text) => {
    expect(marked(text, sample.tables, "options" in sample ? sample.options : {})).toBe(text);
  });
});

it.each(["from 10 to 12 February 2025", "between the 3rd and the 9th of May", "on 4 and 5 June"])(
  "finds no figure in the dates %s",
  (dates) =>
    expect(findFigures(`It rose from 10 to 12 crates ${dates}.`).map(({ text }) => text)).toEqual(["10", "12"]),
);

describe("sources", () => {
  it("gives the cell of a figure, with its unrounded value", () => {
    expect(Figure.parse(first("Old Mill took £8.1k.", [bakeries]))).toMatchObject({
      text: "8.1k",
      start: 15,
      end: 19,
      source: { kind: "cell", value: 8140.25, cells: [{ table: "bakeries", row: 2, column: "revenue" }] },
    });
  });

  it("gives both cells of a difference", () => {
    const { source } = first("Quayside baked 4,650 more loaves than Fenwick.", [bakeries]);
    expect(source).toMatchObject({ kind: "derived", operation: "difference", cells: [{ row: 1 }, { row: 3 }] });
  });

  it("marks what rests on a model's constant", () => {
    const assumptions = [{ name: "price", value: 0.31, from: "model" }];
    expect(first("I took the price as 0.31.", [], { assumptions }).source.assumed).toBe(true);
    expect(first("Fenwick baked 1,485 loaves.", [{ ...bakeries, assumed: true }]).source.assumed).toBe(true);
  });

  it("takes a table that has only columns and rows", () => {
    expect(
      first("Ash has 7 nests.", [{ columns: [{ name: "tree" }, { name: "nests" }], rows: [["Ash", 7]] }]).supported,
    ).toBe(true);
  });

  it("leaves out the spans that it is told to skip, and still reads their names", () => {
    const { figures } = checkFigures("Fenwick: 99, with 1,485 loaves.", [bakeries], { skip: [{ start: 0, end: 11 }] });
    expect(figures).toMatchObject([{ text: "1,485", supported: true }]);
  });
});

describe("reasons", () => {
  it.each([
    ["Quayside baked 8,420 loaves.", bakeries, 'loaves of row "Quayside" is 6,135'],
    ["Passengers rose 22.3% in January.", ferry, "the direction is wrong"],
    ["In July the ferry carried 500 passengers.", ferry, "no row matches"],
    ["The parcels weigh 36,425 kg in total.", parcels, "cut short"],
  ])("says how to correct %s", (text, table, reason) => {
    expect(first(text, [table]).reason).toContain(reason);
  });
});

describe("whole results", () => {
  it("takes no total over a result that its source cut short", () => {
    const text = "The bakeries baked 19,000 loaves in total.";
    expect(first(text, [bakeries]).supported).toBe(true);
    expect(first(text, [{ ...bakeries, complete: false }]).supported).toBe(false);
  });

  it("binds a long text to 100,000 rows", () => {
    const rows = Array.from({ length: 100_000 }, (_, row) => [`Hive ${row}`, 3 * row + 1]);
    const lines = Array.from({ length: 500 }, (_, line) => `Hive ${line * 199} has ${line * 597 + 1} bees.`);
    const end = "\n\nThe 100,000 hives hold 14,999,950,000 bees. One hive has «3,001» bees.";
    const checked = marked(lines.join(" ") + end, [table("hives", ["hive", "bees"], rows)]);
    expect(checked.slice(lines.join(" ").length)).toBe(end);
  }, 120_000);
});

describe("findFigures", () => {
  it.each([
    ["1,204.50", 1204.5, 0.005],
    ["−3.2 °C", -3.2, 0.05],
    ["$2.4M", 2_400_000, 50_000],
    ["two hundred and five boxes", 205, 0.5],
    ["half a million", 500_000, 50_000],
    ["1.5e3", 1500, 50],
  ])("reads %s", (text, value, tolerance) => {
    expect(findFigures(text)).toMatchObject([{ value, tolerance: expect.closeTo(tolerance, 6) }]);
  });

  it("takes no date, time, id, list mark or link for a figure", () => {
    expect(
      findFigures("1. On 3 May 2024 at 14:30, order 5512 (SKU-77, H2O) came 2nd: https://example.org/9 [p3]"),
    ).toEqual([]);
  });
});
