import { expect } from "vitest";
import { openAssay, resultOf, scratchFile } from "./assay.js";

/** The answer to the last of the turns, which " / " separates. */
export async function converse(files: Record<string, string>, turns: string) {
  const assay = await openAssay({ data: Object.entries(files).map(([name, text]) => scratchFile(name, text)) });
  const answers = [];
  for (const turn of turns.split(" / ")) answers.push(await assay.ask(turn, { thread: "t" }));
  return answers.at(-1);
}

export const gives = (files: Record<string, string>) => async (turns: string, expected: unknown) => {
  const answer = await converse(files, turns);
  expect(resultOf(answer)?.rows, answer.message).toEqual([expect.arrayContaining([expected])]);
};

export const asksBack = (files: Record<string, string>) => async (turns: string, words: string) =>
  expect(await converse(files, turns)).toMatchObject({ status: "clarify", message: expect.stringContaining(words) });
