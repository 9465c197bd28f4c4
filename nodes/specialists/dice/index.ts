import { randomInt } from "node:crypto";
import { z } from "zod";
import { cell, name, series } from "../../../services/text/prose.js";
import { COUNT_WORDS, readCount } from "../../../services/units/counts.js";
import { AssayError } from "../../../state/errors.js";
import { defineTool, type Specialist } from "../../../state/specialist.js";
import { defineWorkflow, type Found } from "../../../state/workflow.js";

const Roll = z.object({
  dice: z.number().default(1),
  sides: z.number().default(6),
  modifier: z.number().default(0).describe("added to each throw's total"),
  throws: z.number().default(1),
});
type Roll = z.infer<typeof Roll>;

const RANGES = [
  ["dice", 1, 100],
  ["sides", 2, 1000],
  ["modifier", -1000, 1000],
  ["throws", 1, 100],
] as const;

const notation = ({ dice, sides, modifier }: Roll) => `${dice}d${sides}${modifier > 0 ? "+" : ""}${modifier || ""}`;

const roll = defineTool({
  name: "roll",
  description: "Rolls dice. Gives a row for each throw, with its total and each die.",
  input: Roll,
  effect: "once",
  run(input) {
    for (const [what, least, most] of RANGES) {
      if (Number.isInteger(input[what]) && input[what] >= least && input[what] <= most) continue;
      throw new AssayError("declined", `For the ${what}, give a whole number from ${least} to ${most}.`);
    }
    const { dice, sides, modifier, throws } = input;
    const rows = Array.from({ length: throws }, (_, index) => {
      const faces = Array.from({ length: dice }, () => randomInt(1, sides + 1));
      return [index + 1, faces.reduce((sum, face) => sum + face, modifier), ...faces];
    });
    const each = Array.from({ length: dice }, (_, index) => ({ name: `die_${index + 1}` }));
    const columns = [{ name: "throw", role: "label" as const }, { name: "total" }, ...each];
    const interpretation = `Roll ${notation(input)}${throws > 1 ? ` ${throws} times` : ""}`;
    return { table: { columns, rows }, interpretation };
  },
});

const COUNT = String.raw`(?:\d+|${COUNT_WORDS})`;
const REQUEST = new RegExp(
  [
    String.raw`\b(?:(?:roll|throw|toss) (?:me )?(?:(?:an?|the) )?|(?=\d+d\d))`,
    `(?:(?<dice>${COUNT}|pair of) ?)??`,
    String.raw`(?:d(?<sides>\d+)s?(?: dice| die)?|(?:(?<sided>${COUNT})[ -]sided )?(?:die|dice)(?: with (?<having>${COUNT}) sides)?)`,
    `(?: ?(?<sign>[-+]|plus|minus) ?(?<modifier>${COUNT}))?`,
    String.raw`(?:,? (?:(?<throws>${COUNT}) times?|once|(?<twice>twice)))?\b`,
  ]
    .join("")
    .replaceAll(/ (?![?-])/g, "\\s+"),
  "i",
);

function readRoll(question: string): Found<Roll> | undefined {
  const match = REQUEST.exec(question);
  if (!match) return undefined;
  const { dice = "1", sides, sided, having, sign = "", modifier = "0", twice, throws = "1" } = match.groups ?? {};
  const value = {
    dice: /pair/i.test(dice) ? 2 : readCount(dice),
    sides: readCount(sides ?? sided ?? having ?? "6"),
    modifier: /-|minus/i.test(sign) ? -readCount(modifier) : readCount(modifier),
    throws: twice ? 2 : readCount(throws),
  };
  return { value, start: match.index, end: match.index + match[0].length };
}

const rollDice = defineWorkflow({
  name: "roll dice",
  triggers: [],
  words: ["roll"],
  slots: { request: { type: "custom", read: readRoll } },
  example: "Roll a die 5 times",
  steps: ({ request }, { firstId }) => request && [{ id: firstId, tool: "roll", params: request }],
});

export const dice: Specialist = {
  name: "dice",
  description: "Rolls dice.",
  tools: [roll],
  workflows: [rollDice],
  render({ params, table }) {
    if (!table) return undefined;
    const input = Roll.parse(params);
    const totals = series(table.rows.map((_, row) => cell(table, row, 1)));
    const faces = series(Array.from({ length: input.dice }, (_, die) => cell(table, 0, die + 2)));
    const shown = input.throws === 1 && (input.dice > 1 || input.modifier !== 0);
    return [
      ["Rolling ", name(notation(input)), " gave ", totals, "."],
      ...(shown ? [["The dice showed ", faces, "."]] : []),
    ];
  },
};
