import { parse } from "csv-parse/sync";
import { readSheet } from "read-excel-file/node";
import { describe, expect, it } from "vitest";
import { EXPORTS } from "../../../services/output/export.js";

const tableOf = (columns, rows, more = {}) => ({ id: "t", columns, rows, row_count: rows.length, ...more });
const NAME = { name: "name", role: "label" };
const MONTH = { name: "month", role: "time" };
const SIZE = { name: "size", unit: "kg", role: "measure" };
const FORMULAS = ["=1+1", "+1+1", "-1+1", "@SUM(A1)"];

describe("CSV", () => {
  it("keeps formulas as text, in the header too, and numbers as they are", async () => {
    const table = tableOf(
      [{ name: "=A1" }, SIZE],
      FORMULAS.map((text) => [text, -1 / 3]),
    );
    const [header, ...rows] = parse(await EXPORTS.csv(table), { bom: true });
    expect(header).toEqual(["'=A1", "size (kg)"]);
    expect(rows).toEqual(FORMULAS.map((text) => [`'${text}`, String(-1 / 3)]));
  });

  it("keeps quotes, line breaks, blanks and false", async () => {
    const csv = await EXPORTS.csv(tableOf([NAME, NAME, NAME], [['Zoë, "Z"\nLtd', null, false]]));
    expect(parse(csv, { bom: true })[1]).toEqual(['Zoë, "Z"\nLtd', "", "false"]);
  });
});

describe("XLSX", () => {
  it("types each cell, and keeps text as it is", async () => {
    const texts = [...FORMULAS, "007", "<b>&", "2025-02-31", "1850-01-01"];
    const cells = [...texts, "a\x07b", -1.25, true, "2025-03-30T02:30:00", "2025-03-30"];
    const sheet = await readSheet(
      await EXPORTS.xlsx(
        tableOf(
          [NAME],
          cells.map((cell) => [cell]),
        ),
      ),
    );
    const dates = [new Date("2025-03-30T02:30:00Z"), new Date("2025-03-30")];
    expect(sheet.flat()).toEqual(["name", ...texts, "ab", -1.25, true, ...dates]);
  });

  it("refuses a cell that a sheet cannot hold", async () => {
    await expect(EXPORTS.xlsx(tableOf([NAME], [["a".repeat(40_000)]]))).rejects.toThrow(".csv");
  });
});

describe("a chart", () => {
  const widths = (svg) => [...svg.matchAll(/<rect x="[\d.]+" y="\d+" width="([\d.]+)"/g)].map(([, n]) => Number(n));

  it("draws bars in proportion, and keeps labels as text", async () => {
    const rows = [
      ["<script>&\x01", 40],
      ["b", -10],
      ["c", null],
    ];
    const svg = await EXPORTS.svg(tableOf([NAME, SIZE], rows), "</title><script>");
    const [long, short, none] = widths(svg);
    expect(long / short).toBeCloseTo(4, 1);
    expect(none).toBe(0);
    expect(svg).toContain("&#60;script&#62;&#38; <");
    expect(svg).not.toMatch(/<script|NaN/);
  });

  it("spaces a line by time, and breaks it at a missing value", async () => {
    const rows = [
      ["2025-01", 1],
      ["2025-02", 2],
      ["2025-05", 3],
      ["2025-06", null],
      ["2025-07", 3],
    ];
    const [, path] = /<path d="([^"]+)"/.exec(await EXPORTS.svg(tableOf([MONTH, SIZE], rows), "Size"));
    expect(path.match(/[ML]/g).join("")).toBe("MLLM");
    const [january, february, may] = path.match(/(?<=[ML])[\d.]+/g).map(Number);
    expect((may - february) / (february - january)).toBeCloseTo(89 / 31, 1);
  });

  it("draws a line for each group", async () => {
    const rows = ["2025-Q1", "2025-Q2"].flatMap((quarter) => [
      [quarter, "a", 1],
      [quarter, "b", 2],
    ]);
    expect((await EXPORTS.svg(tableOf([MONTH, NAME, SIZE], rows), "Size")).match(/<path/g)).toHaveLength(2);
  });

  it("draws ranked periods as bars", async () => {
    const svg = await EXPORTS.svg(
      tableOf(
        [MONTH, SIZE],
        [
          ["2025-05", 9],
          ["2025-01", 4],
        ],
      ),
      "Top months",
    );
    expect(widths(svg)).toHaveLength(2);
  });

  it("says what it leaves out", async () => {
    const rows = Array.from({ length: 1200 }, (_, index) => [`n${index}`, index]);
    const svg = await EXPORTS.svg(tableOf([NAME, SIZE], rows, { complete: false }), "Size");
    expect(svg).toContain("First 50 of 1,200 rows. The source cut the result short.");
  });

  it("refuses a result with nothing to draw", async () => {
    await expect(EXPORTS.svg(tableOf([SIZE], [[1]]), "Size")).rejects.toThrow("a label and a number");
  });
});
