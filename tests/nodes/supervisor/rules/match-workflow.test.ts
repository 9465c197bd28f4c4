import { expect, test } from "vitest";
import { matchWorkflow } from "../../../../nodes/supervisor/rules/match-workflow.js";

const findValues = async (phrases) =>
  phrases.filter((p) => p === "lab a").map((phrase) => ({ phrase, value: "Lab A" }));
const CONTEXT = { now: new Date("2025-06-18T12:00Z"), timeZone: "UTC", data: { findValues } };
const match = (slots, text, previous?) =>
  matchWorkflow({ name: "job", triggers: ["book"], slots }, text, CONTEXT, previous);
const price = { type: "quantity", unit: "USD", ask: "How much?" };

test.each([
  [price, "book $40", 40],
  [price, "book 40 dollars", 40],
  [price, "book 1,200 for me", 1200],
  [{ type: "quantity", unit: "kg" }, "book 2 tonnes", 2000],
  [{ type: "period" }, "book last month", { from: "2025-05-01", to: "2025-05-31" }],
  [{ type: "hours" }, "book between 08:00 and 18:00", { from: "08:00", to: "18:00" }],
  [{ type: "place" }, "Book in San Remo", "San Remo"],
  [{ type: "value", column: "rooms.name" }, "book lab a", "Lab A"],
])("fills %j from %s", async (slot, text, value) => {
  expect(await match({ slot }, text)).toEqual({ slots: { slot: value }, assumptions: [] });
});

test.each(["book €40", "book 40 kg"])("does not take another unit for its own: %s", async (text) => {
  expect(await match({ price }, text)).toMatchObject({ slots: {}, leftover: "40" });
});

test("lists a default as an assumption, which a follow-up replaces", async () => {
  const slots = { place: { type: "place" }, power: { type: "quantity", unit: "W", default: 75 } };
  const first = await match(slots, "book in Rome");
  expect(first.assumptions).toEqual([{ name: "power", value: 75, unit: "W", from: "default" }]);
  expect(await match(slots, "use 0.1 kW instead", first.slots)).toEqual({
    slots: { place: "Rome", power: 100 },
    assumptions: [],
  });
});
