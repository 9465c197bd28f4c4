import { expect, test } from "vitest";
import { PROFILES, profileFor } from "../../../../services/research/profiles.js";
import { openWithModel } from "../../../support/assay.js";

const GENERAL = { kind: "general" };
const MINUTES = "Summarize this: The board met on Monday. It agreed to hire 12 people, and to move the office.";

test.each([
  ["What is MCP?", "general", "A protocol for tools.", "general knowledge"],
  ["Explain how vaccines work", "explain", "They train the body.", "general knowledge"],
  [MINUTES, "summarize", "The board will hire 12 people and move.", "summary of your text"],
  ["Write a haiku about rain", "creative", "Rain on the tin roof\nthe cat waits\nfor a dry step", "creative writing"],
])("%s is written as %s, judged and labelled", async (question, profile, text, label) => {
  const { assay, requests } = await openWithModel([GENERAL, text, { score: 8 }], { planner: "auto" });
  const answer = await assay.ask(question);
  expect(answer).toMatchObject({ status: "answered", tools_used: [], quality: { score: 8 } });
  expect(requests[1].system).toContain(PROFILES[profile].system);
  expect(answer.message).toContain(text);
  expect(answer.message).toContain(label);
});

test("a summary with a figure that the text lacks is not given", async () => {
  const { assay } = await openWithModel([GENERAL, "It will hire 20 people.", "It will hire 20 people."]);
  const answer = await assay.ask(MINUTES);
  expect(answer.status).toBe("declined");
  expect(answer.message).not.toContain("20");
});

test.each([
  ["Summarize Hamlet", "general"],
  ["Who wrote the poem Ozymandias?", "general"],
  ["Tell me the story of the Suez Canal", "general"],
  ["Give me a list of famous poems", "general"],
  ["tl;dr:\nExplain that we write a poem every day.", "summarize"],
  ["Could you sum this up for me: it rained.", "summarize"],
  ["What is inflation, in simple terms?", "explain"],
  ["How does a heat pump work?", "explain"],
  ["Please write me a short, funny poem about bins", "creative"],
  ["tell me a joke", "creative"],
])("%j takes the profile %s", (question, profile) => {
  expect(profileFor(question)).toBe(PROFILES[profile]);
});
