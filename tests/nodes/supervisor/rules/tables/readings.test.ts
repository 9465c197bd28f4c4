import { expect, test } from "vitest";
import { openAssay, resultOf, scratchFile } from "../../../../support/assay.js";

// One measurement for each quantity, with the open air as one more location.
const lines = [0, 1, 2].flatMap((step) => {
  const time = `${1762128000 + step * 600}000000000`;
  return [
    `temperature,location=hall_a value=${20 + step} ${time}`,
    `temperature,location=hall_b value=${16 + step} ${time}`,
    `temperature,location=outside value=${30 + step} ${time}`,
    `co2,location=hall_a ppm=${500 + 100 * step}i ${time}`,
  ];
});
const open = () => openAssay({ data: [scratchFile("site.lp", `${lines.join("\n")}\n`)] });

test.each([
  ["Average indoor temperature", [19]],
  ["Average outdoor temperature", [31]],
  ["Lowest temperature outside", [30]],
  ["Which room is the warmest?", ["hall_a", 21]],
  ["Max CO2 in Hall A", [700]],
  ["How long was Hall B above 16.5 degrees?", [expect.closeTo(1 / 3)]],
])("reads, of a measurement for each quantity: %s", async (question, row) => {
  const answer = await (await open()).ask(question);
  expect(resultOf(answer)?.rows, answer.message).toEqual([row]);
});

test("says when a figure mixes indoor and outdoor readings", async () => {
  const { message } = await (await open()).ask("Average temperature");
  expect(message).toContain("indoor and outdoor readings together");
});

test("names the whole of a room that is not there, and those that are", async () => {
  const { status, message } = await (await open()).ask("Average temperature in Hall C");
  expect(status).toBe("clarify");
  expect(message).toMatch(/"Hall C".*hall_a, hall_b/);
});
