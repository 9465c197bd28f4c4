import { expect, it } from "vitest";
import { dice } from "../../../nodes/specialists/dice/index.js";
import { matchWorkflow } from "../../../nodes/supervisor/rules/match-workflow.js";
import { openAssay, resultOf } from "../../support/assay.js";

const read = async (question) => (await matchWorkflow(dice.workflows[0], question, {}))?.slots.request;
const roll = (input) => dice.tools[0].run({ dice: 1, sides: 6, modifier: 0, throws: 1, ...input }).table.rows;

it.each([
  ["roll a dice 5 times", 1, 6, 0, 5],
  ["Please roll the die.", 1, 6, 0, 1],
  ["3d6+2", 3, 6, 2, 1],
  ["Roll 2D10 - 1 twice", 2, 10, -1, 2],
  ["roll two d20", 2, 20, 0, 1],
  ["throw a pair of dice three times", 2, 6, 0, 3],
  ["roll a 20-sided die", 1, 20, 0, 1],
  ["roll 12 sided dice", 1, 12, 0, 1],
  ["roll twenty-sided dice", 1, 20, 0, 1],
  ["roll 3 eight-sided dice", 3, 8, 0, 1],
  ["roll 4 dice with 10 sides plus 3", 4, 10, 3, 1],
])("reads %s", async (question, count, sides, modifier, throws) => {
  expect(await read(question)).toEqual({ dice: count, sides, modifier, throws });
});

it.each([
  "what about D20?",
  "show the dice",
  "roll 4d6 and drop the lowest",
  "2d6 + 1d4",
  "3d6 * 2",
  "roll 1.5 dice",
  "1.5d6",
  "roll -2d6",
])("passes on %s", async (question) => {
  expect(await read(question)).toBeUndefined();
});

it("shows every face and no other, and totals them with the modifier", () => {
  const rows = roll({ dice: 100, throws: 20, modifier: -3 });
  expect(new Set(rows.flatMap((row) => row.slice(2)))).toEqual(new Set([1, 2, 3, 4, 5, 6]));
  for (const [, total, ...faces] of rows) expect(total).toBe(faces.reduce((sum, face) => sum + face, -3));
});

it.each([
  { dice: 101 },
  { dice: 0 },
  { dice: 1.5 },
  { sides: 1 },
  { sides: 1001 },
  { throws: 1e9 },
  { modifier: 1001 },
])("declines %j and names the limit", (input) => {
  expect(() => roll(input)).toThrow(new RegExp(`${Object.keys(input)}, give a whole number from`));
});

it("passes at once with no model, and rolls afresh when asked again", async () => {
  const assay = await openAssay();
  const first = await assay.ask("roll a d100 20 times", { thread: "t" });
  expect(first).toMatchObject({ status: "answered", quality: { verdict: "pass", retries: 0 } });
  expect(first.figures.map(({ text }) => Number(text))).toEqual(resultOf(first).rows.map(([, total]) => total));
  for (const question of ["roll again", "roll a d100 20 times"]) {
    const { rows } = resultOf(await assay.ask(question, { thread: "t" }));
    expect(rows).toHaveLength(20);
    expect(rows).not.toEqual(resultOf(first).rows);
  }
  expect(resultOf(await assay.ask("3d6", { thread: "t" })).rows).toHaveLength(1);
});
