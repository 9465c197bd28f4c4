import fc from "fast-check";
import { expect, test } from "vitest";
import { figureOf, splitChange, sumOf } from "../../../../../nodes/specialists/db/why/split.js";

const tally = fc
  .record({ size: fc.nat(40), level: fc.integer({ min: -50, max: 200 }) })
  .map(({ size, level }) => ({ size, amount: (size * level) / 7 }));
const groups = fc.array(fc.record({ label: fc.string(), before: tally, after: tally }), {
  minLength: 1,
  maxLength: 12,
});

function wholeOf(list) {
  const side = (name) => ({ amount: sumOf(list, (g) => g[name].amount), size: sumOf(list, (g) => g[name].size) });
  return { before: side("before"), after: side("after") };
}

test("contributions add up to the change, for totals, averages and rates", () => {
  fc.assert(
    fc.property(groups, fc.constantFrom(undefined, 1, 100), (list, scale) => {
      const whole = wholeOf(list);
      fc.pre(whole.before.size > 0 && whole.after.size > 0);
      const { parts } = splitChange(list, whole, { scale });
      const change = figureOf(whole.after, { scale }) - figureOf(whole.before, { scale });
      expect(sumOf(parts, (part) => part.contribution)).toBeCloseTo(change, 7);
    }),
    { seed: 11, numRuns: 300 },
  );
});

test("a group's part in an average does not depend on where the scale has its zero", () => {
  const shifted = ({ amount, size }) => ({ size, amount: amount + 273 * size });
  const contributions = (list) =>
    splitChange(list, wholeOf(list), { scale: 1 })
      .parts.map((part) => part.contribution)
      .sort((a, b) => a - b);
  fc.assert(
    fc.property(groups, (list) => {
      fc.pre(wholeOf(list).before.size > 0 && wholeOf(list).after.size > 0);
      const moved = list.map((group) => ({ ...group, before: shifted(group.before), after: shifted(group.after) }));
      expect(contributions(moved)).toEqual(contributions(list).map((value) => expect.closeTo(value, 7)));
    }),
    { seed: 12, numRuns: 200 },
  );
});

test("a few large rows that fall in step with the rest do not stand out", () => {
  const list = [
    { label: "large", before: { amount: 900, size: 10 }, after: { amount: 450, size: 10 } },
    { label: "small", before: { amount: 100, size: 90 }, after: { amount: 50, size: 90 } },
  ];
  expect(splitChange(list, wholeOf(list), {}).leaders).toEqual([]);
});
