import fc from "fast-check";
import { expect, test } from "vitest";
import { referencedSteps, resolveReference, substitute } from "../../../nodes/steps/references.js";
import { AssayError } from "../../../state/errors.js";

const SEED = { seed: 7, numRuns: 300 };
const tableOf = (names, rows) => ({ id: "t", columns: names.map((name) => ({ name })), rows, row_count: rows.length });
const resolver = (table) => (reference) => resolveReference(reference, new Map([[0, table]]));
const SITES = tableOf(
  ["id", "site"],
  [
    [4, { name: "Quay" }],
    [9, { name: "Mill" }],
  ],
);

test.each([
  ["${step[0].data[1].id}", 9],
  ["${step[0].data.*.id}", [4, 9]],
  ["${step[0].data[0].site.name}", "Quay"],
  ["ids ${step[0].data.*.id}.", "ids 4, 9."],
  [
    [1, "${step[0].data.*.id}"],
    [1, 4, 9],
  ],
])("resolves %j", (value, expected) => {
  expect(substitute(value, resolver(SITES))).toEqual(expected);
});

test.each([
  ["${step[0].data[5].id}", "too few rows"],
  ["${step[0].data[0].size}", "Its columns are: id, site"],
  ["${step[0].data[0].site.constructor}", 'have no "constructor"'],
  ["${step[0].value}", "not a single figure"],
])("says why %s has no value", (reference, message) => {
  expect(() => resolver(SITES)(reference)).toThrow(message);
});

test("a column comes back whole, and its cells are never read as references", () => {
  const cells = fc.array(fc.oneof(fc.string(), fc.double(), fc.constant("${step[0].data[0].x}")));
  const holds = (values) => {
    const resolve = resolver(
      tableOf(
        ["x"],
        values.map((value) => [value]),
      ),
    );
    expect(substitute({ list: "${step[0].data.*.x}" }, resolve)).toEqual({ list: values });
  };
  fc.assert(fc.property(cells, holds), SEED);
});

test("any text either resolves or is refused with a reason", () => {
  const pieces = fc.constantFrom("${step[0]", "${step[", ".data", ".*", "[0]", "[", ".id", ".site", ".value", "}", " ");
  const holds = (parts) => {
    try {
      referencedSteps(parts.join(""));
      expect(JSON.stringify(substitute(parts.join(""), resolver(SITES)))).not.toContain("${step");
    } catch (error) {
      expect(error).toBeInstanceOf(AssayError);
    }
  };
  fc.assert(fc.property(fc.array(pieces, { maxLength: 7 }), holds), SEED);
});
