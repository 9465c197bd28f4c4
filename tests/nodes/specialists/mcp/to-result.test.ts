import { expect, test } from "vitest";
import { toResult } from "../../../../nodes/specialists/mcp/to-result.js";

const of = (reply) =>
  toResult({ failed: false, texts: [], leftOut: [], ...reply }, { server: "s", tool: "t", key: "" });
const grid = ({ table }) => table && [table.columns.map(({ name }) => name), ...table.rows];

test.each([
  [
    { structured: { a: 1, b: { c: "x" } } },
    [
      ["a", "b_c"],
      [1, "x"],
    ],
  ],
  [
    { structured: { result: [{ a: 1 }, { b: [2] }] } },
    [
      ["a", "b"],
      [1, null],
      [null, "[2]"],
    ],
  ],
  [{ structured: { names: ["x", "y"] }, texts: ["x", "y"] }, [["names"], ["x"], ["y"]]],
  [
    { structured: { name: "x", tags: [] } },
    [
      ["name", "tags"],
      ["x", "[]"],
    ],
  ],
  [{ structured: { rows: [] } }, [[]]],
  [
    { structured: { columns: [{ name: "a" }, "b"], rows: [[1, 2]] } },
    [
      ["a", "b"],
      [1, 2],
    ],
  ],
  [{ structured: { content: '[{"a": 1}]' }, texts: ['[{"a": 1}]'] }, [["a"], [1]]],
  [{ texts: ['{"a": 1}', '{"a": 2}'] }, [["a"], [1], [2]]],
  [
    { texts: ['{"a_b": 1, "a": {"b": 2}}'] },
    [
      ["a_b", "a_b_2"],
      [1, 2],
    ],
  ],
  [
    { texts: ['{"id": 9007199254740993, "x": 1.5e3}'] },
    [
      ["id", "x"],
      ["9007199254740993", 1500],
    ],
  ],
])("%j becomes a table and no text", (reply, expected) => {
  const result = of(reply);
  expect([grid(result), result.passages, result.complete]).toEqual([expected, [], true]);
});

test.each([{ texts: ["[FILE] a"] }, { structured: { text: "[FILE] a" }, texts: ['{"text": "[FILE] a"}'] }])(
  "%j stays text",
  (reply) => expect(of(reply)).toMatchObject({ table: undefined, passages: [{ text: "[FILE] a" }] }),
);

test.each([
  [{ structured: { items: [{ a: 1 }], nextCursor: "2" } }, "more rows"],
  [{ structured: { items: [{ a: 1 }], total_count: 7 } }, "more rows"],
  [{ structured: { table: { columns: ["a"], rows: [[1]] }, complete: false } }, "more rows"],
  [{ structured: Array.from({ length: 10_001 }, (_, a) => ({ a })) }, "first 10,000 rows"],
  [{ structured: Object.fromEntries(Array.from({ length: 101 }, (_, a) => [a, a])) }, "first 100 columns"],
  [{ texts: ["word ".repeat(4001)] }, "first 20,000 characters"],
])("a cut reply (%#) says so", (reply, words) => {
  expect(of(reply)).toMatchObject({ complete: false, warnings: [expect.stringContaining(words)] });
});

test("passages lose no word, and what stands beside a list is kept", () => {
  const text = Array.from({ length: 2000 }, (_, index) => index).join(" ");
  const { passages } = of({ texts: [text] });
  expect(passages.map((passage) => passage.text).join(" ")).toBe(text);
  expect(of({ structured: { order: "A7", lines: [{ a: 1 }] } }).passages).toMatchObject([{ text: "order: A7" }]);
});
