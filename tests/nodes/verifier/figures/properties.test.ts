import fc from "fast-check";
import { expect, it } from "vitest";
import { checkCitations, checkFigures } from "../../../../nodes/verifier/figures/index.js";
import { bakeries, crops, ferry, members, table } from "./samples.js";

const RUNS = { seed: 20240611, numRuns: 200 };
const NAMES = ["Ashby", "Birch Lane", "Corran", "Dunmore East"];
const PHRASINGS = [
  (name, figure) => `${name} had ${figure} crates.`,
  (name, figure) => `There were **${figure}** crates at ${name}.`,
  (name, figure) => `With ${figure} crates, ${name} did well.`,
  (name, figure) => `${name} was busy. It handled ${figure} crates.`,
  (name, figure) => `Crates by depot:\n\n- ${name}: ${figure}`,
  (name, figure) => `| Depot | Crates |\n|---|---|\n| ${name} | ${figure} |`,
];

/** No two cells are alike, so a figure from any other cell is false. */
const scene = fc
  .record({
    cells: fc.uniqueArray(fc.integer({ min: 2100, max: 9999 }), { minLength: 8, maxLength: 8 }),
    row: fc.nat(3),
    shift: fc.integer({ min: 1, max: 3 }),
    phrasing: fc.constantFrom(...PHRASINGS),
  })
  .map(({ cells, row, shift, phrasing }) => {
    const rows = NAMES.map((name, place) => [name, cells[place], cells[place + 4]]);
    const depots = table("depots", ["depot", "crates", "pallets"], rows);
    const verdicts = (text) => checkFigures(text, [depots]).figures.map(({ supported }) => supported);
    const saying = (figure) => verdicts(phrasing(NAMES[row], figure.toLocaleString("en-US")));
    return { own: rows[row], other: rows[(row + shift) % 4], verdicts, saying };
  });

it("passes a cell, and fails a slip, another row's cell and another column's", () => {
  fc.assert(
    fc.property(scene, fc.integer({ min: 1, max: 900 }), ({ own, other, saying }, slip) => {
      expect(saying(own[1])).toEqual([true]);
      for (const figure of [own[1] - slip, other[1], own[2]]) expect(saying(figure)).toEqual([false]);
    }),
    RUNS,
  );
});

it("passes a difference only in its true direction", () => {
  fc.assert(
    fc.property(scene, ({ own, other, verdicts }) => {
      const gap = Math.abs(own[1] - other[1]).toLocaleString("en-US");
      const saying = (word) => verdicts(`${own[0]} had ${gap} ${word} crates than ${other[0]}.`);
      expect([...saying("more"), ...saying("fewer")]).toEqual([own[1] > other[1], own[1] < other[1]]);
    }),
    RUNS,
  );
});

it("passes any true rounding in another unit, and fails the next step", () => {
  fc.assert(
    fc.property(fc.integer({ min: 1000, max: 999_999 }), fc.integer({ min: 1, max: 3 }), (kilograms, decimals) => {
      const loads = table("loads", ["mass:kg"], [[kilograms + 0.25]]);
      const passes = (tonnes) =>
        checkFigures(`It weighs ${tonnes.toFixed(decimals)} tonnes.`, [loads]).figures[0].supported;
      const tonnes = (kilograms + 0.25) / 1000;
      expect([passes(tonnes), passes(tonnes + 10 ** -decimals)]).toEqual([true, false]);
    }),
    RUNS,
  );
});

it("gives every figure of any text a span and a source or a reason, whatever the cells hold", () => {
  const pieces =
    `Quayside Hollin Barley Chess March 2022 Q1 5 0 -3.5 1,200 1e999 half twice one % £ kg from to up fell than
    per top other total average over of and . , ( ) | [ ] - → ** # \n`.split(/ +/);
  const text = fc.array(fc.oneof({ weight: 9, arbitrary: fc.constantFrom(...pieces) }, fc.string({ unit: "binary" })), {
    size: "medium",
    maxLength: 40,
  });
  const odd = fc.array(fc.array(fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.double()), { maxLength: 3 }), {
    maxLength: 4,
  });
  fc.assert(
    fc.property(text, odd, (words, rows) => {
      const written = words.join(" ");
      const tables = [bakeries, ferry, crops, members, table("odd", ["month", "", "total"], rows)];
      const { figures } = checkFigures(written, tables, { question: written });
      for (const found of [...figures, ...checkCitations(written, { citations: [], passages: [], tables })]) {
        expect(written.slice(found.start, found.end)).toBe(found.text);
      }
      for (const { supported, source, reason } of figures) expect(supported ? source : reason).toBeTruthy();
    }),
    RUNS,
  );
}, 30_000);
