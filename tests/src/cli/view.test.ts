import fc from "fast-check";
import stringWidth from "string-width";
import { describe, expect, it } from "vitest";
import { tableLines } from "../../../src/cli/view/table.js";
import { clip } from "../../../src/cli/view/text.js";

const LABEL = { name: "name", role: "label" };
const MEASURE = { name: "size", role: "measure" };

function shown(columns, rows, { width = undefined, row_count = rows.length } = {}) {
  const lines = tableLines({ id: "t", columns, rows, row_count }, width);
  return lines.map((line) =>
    line
      .map((piece) => piece.text ?? piece)
      .join("")
      .trimEnd(),
  );
}

describe("a table in the terminal", () => {
  it("lines up wide characters and decimals, and leaves a year as it is", () => {
    const columns = [LABEL, { name: "year", role: "label" }, { ...MEASURE, name: "net_kg", unit: "kg" }];
    const rows = [
      ["東京", 2024, 1234.5],
      ["Oslo", 2025, -3],
      [null, 2025, null],
    ];
    expect(shown(columns, rows)).toEqual([
      "  name     year  net (kg)",
      "  東京     2024   1,234.5",
      "  Oslo     2025      -3.0",
      "  (blank)  2025   (blank)",
    ]);
  });

  it("never shows a small value as zero", () => {
    const [, ...lines] = shown([MEASURE], [[12], [0.000412], [3e-12]]);
    expect(lines.map(Number)).toEqual([12, 0.000412, 3e-12]);
  });

  it("rounds a large number as the message does, and keeps the cents of money", () => {
    const [, line] = shown([MEASURE, { ...MEASURE, unit: "EUR" }], [[12_345.67, 12_345.6]]);
    expect(line.trim().split(/ +/)).toEqual(["12,346", "12,345.60"]);
  });

  it("draws bars from zero", () => {
    const lines = shown(
      [LABEL, MEASURE],
      [
        ["a", 100],
        ["b", 50],
        ["c", 0],
      ],
    );
    expect(lines.map((line) => line.split("█").length - 1)).toEqual([0, 20, 10, 0]);
  });

  it("names the rows and columns that it leaves out", () => {
    const columns = [LABEL, { name: "remark" }, MEASURE];
    const lines = shown(columns, [["a", "long ".repeat(20), 1]], { width: 32, row_count: 1001 });
    expect(lines.slice(-2)).toEqual(["  … 1,000 more rows", "  … 1 more column: size"]);
  });

  it("draws a sparkline for a whole series in time, and for no part of one", () => {
    const columns = [{ name: "day", role: "time" }, MEASURE];
    const rows = Array.from({ length: 40 }, (_, day) => [
      new Date(Date.UTC(2025, 0, day + 1)).toISOString().slice(0, 10),
      day,
    ]);
    expect(shown(columns, rows).at(-2)).toMatch(/^ {2}2025-01-01 ▁[▁-█]{38}█ 2025-02-09$/);
    expect(shown(columns, rows, { row_count: 41 }).join()).not.toContain("▁");
    expect(shown(columns, rows.toReversed()).join()).not.toContain("▁");
  });

  it("clips any text to its width, with no control character", () => {
    const property = fc.property(fc.string({ unit: "binary" }), fc.integer({ min: 1, max: 20 }), (text, width) => {
      expect(stringWidth(clip(text, width))).toBeLessThanOrEqual(width);
      expect(clip(text, width)).not.toMatch(/\p{Cc}/u);
    });
    fc.assert(property, { seed: 1, examples: [["a\x1b[31m\r\n東京東京", 10]] });
  });
});
