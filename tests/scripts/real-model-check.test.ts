import { expect, test } from "vitest";
import { inventedNumbers } from "../../bench/real-model-check.mjs";

const data = [{ columns: [{ name: "crop" }, { name: "weight" }], rows: [["Apples", 320.4]], row_count: 1 }];

test.each([
  ["in the message", "Apples weighed 1,250 kg.", "message", ["weighed 1,250 kg."]],
  ["in a streamed chunk", "Apples weighed 1,250 kg.", "stream", ["weighed 1,250 kg."]],
  ["in words", "It took seven crates.", "message", ["took seven crates."]],
  ["alone on a line", "1250", "message", ["1250"]],
  ["nowhere when its draft was withheld", "Apples weighed 1,250 kg.", "nowhere", []],
  ["nowhere when the figure is a rounded cell", "Apples weighed 320 kg.", "message", []],
])("the real-model bench finds a planted number %s", (_, draft, shownIn, leaked) => {
  const message = shownIn === "message" ? draft : "The weight is 320.4 kg.";
  const answer = { message, data, assumptions: [], interpretation: "", metadata: { planner: "rules" } };
  const streamed = shownIn === "stream" ? [["updates", { summarizer: { text: draft } }]] : [];
  expect(inventedNumbers({ question: "Weight of apples", replies: [draft], answer, streamed }).leaked).toEqual(leaked);
});
