import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { createAssay } from "../../../../src/index.js";
import { openAssay, resultOf } from "../../../support/assay.js";
import { stockYard } from "../../../support/yard.js";

// Nothing here is approved, so all cases share the records.
let assay;
const home = mkdtempSync(join(tmpdir(), "assay-test-"));
beforeAll(async () => {
  await stockYard(home);
  assay = await createAssay({ home, timeZone: "UTC", now: () => new Date("2025-11-03T12:00:00Z") });
});
afterAll(async () => {
  await assay.close();
  rmSync(home, { recursive: true });
});

async function talk(first, ...rest) {
  let answer = await assay.ask(first);
  for (const question of rest) answer = await assay.ask(question, { thread: answer.metadata.thread_id });
  return answer;
}

const shipment = (fields) => ["shipments_update", { id: "S12", ...fields }];
const rejected = shipment({ status: "rejected" });

describe("a change in words", () => {
  test.each([
    ["Mark shipment S12 as rejected", rejected],
    ["reject S12", rejected],
    ["Could you please mark s12 rejected?", rejected],
    ["update shipment S12 status to rejected", rejected],
    ["Update shipment S12: status = rejected", rejected],
    ["change the status of S12 from pending to rejected", rejected],
    ["set status to rejected for S12.", rejected],
    ["put S12 in transit", shipment({ status: "in_transit" })],
    ["flag S12 as not contaminated", shipment({ has_contaminants: false })],
    ["set the carrier of shipment S12 to Door to Door", shipment({ carrier: "Door to Door" })],
    ["set S12’s carrier to stoat & co.", shipment({ carrier: "Stoat & Co." })],
    ['set S12 notes to "wet, then dried"', shipment({ composition_notes: "wet, then dried" })],
    ["set the weight of S12 to 1.1 tonnes and the origin to Hull", shipment({ weight_kg: 1100, origin: "Hull" })],
    ["change the date of S12 to yesterday", shipment({ date: "2025-11-02" })],
    ["move S12 to Birch Works", shipment({ facility_id: "F2" })],
    ["move S12 to Birch", shipment({ facility_id: "F2" })],
    ["move S12 to works", shipment({ facility_id: "F2" })],
    ["set the weight of S12 to 0.125 t", shipment({ weight_kg: 125 })],
    ["change the capacity of facility F2 to 1,500 tons", ["facilities_update", { id: "F2", capacity_tons: 1500 }]],
    ["set the load of Alder Yard to 0", ["facilities_update", { id: "F1", current_load_tons: 0 }]],
    ["rename facility F2 to Birch East", ["facilities_update", { id: "F2", name: "Birch East" }]],
    ["mark inspection I4 as accepted", ["inspections_update", { id: "I4", status: "accepted" }]],
    ["mark I4 as failed", ["inspections_update", { id: "I4", status: "rejected" }]],
    ["mark C3 as high risk", ["contaminants_update", { id: "C3", risk_level: "high" }]],
    ["extend contract K1 until 30 June 2026", ["contracts_update", { id: "K1", end_date: "2026-06-30" }]],
    ["clear the carrier of S12", ["records_update", { kind: "shipments", ids: ["S12"], fields: { carrier: null } }]],
    [
      "mark S12, S13 and S14 as delivered",
      ["records_update", { kind: "shipments", ids: ["S12", "S13", "S14"], fields: { status: "delivered" } }],
    ],
    ["delete contaminant C3", ["contaminants_delete", { id: "C3" }]],
    ["remove contaminants C3 and C4", ["records_delete", { kind: "contaminants", ids: ["C3", "C4"] }]],
    ["reset the database", ["database_reset", {}]],
  ])("%s", async (question, [tool, params]) => {
    const { status, pending } = await talk(question);
    expect([status, pending?.tool, pending?.params]).toEqual(["needs_approval", tool, params]);
  });

  test.each([
    "which shipments were marked as rejected?",
    "was S12 marked as rejected?",
    "don't reject S12",
    "should I reject S12?",
    "how do I reset the database?",
    "did anyone delete contaminant C3?",
    "reject rate by carrier",
    "change in weight for F1 from September to October",
    "make a list of shipments for F1 from September to October",
    "update on shipment S12",
    "remove F2",
  ])("is not read into: %s", async (question) => {
    const { status, pending } = await talk(question);
    expect(pending).toBeUndefined();
    expect(["answered", "clarify"]).toContain(status);
  });

  test("is never read into a request that opens as a question or a negation", async () => {
    const opening = fc.constantFrom("why", "who would", "did you", "what if we", "never", "do not", "can I", "how to");
    const change = fc.constantFrom("reject S12", "mark S13 as delivered", "delete C3", "reset the database");
    const property = fc.asyncProperty(opening, change, async (...words) => !(await talk(words.join(" "))).pending);
    await fc.assert(property, { seed: 4, numRuns: 15 });
  });

  test.each([
    ["reject shipment S99", 'no shipment with the id "S99"'],
    ["mark S12, S99 and S14 as delivered", 'no record with the id "S99"'],
    ["mark S12 as lost", "pending, in transit, delivered or rejected?"],
    ["set the colour of S12 to red", 'can\'t change the "colour"'],
    ["set the date of K1 to 2026-01-01", "start date or end date?"],
    ["set the end date of K1 to 30 June", "one day with its year"],
    ["set the weight of S12 to 5 litres", 'can\'t read "5 litres"'],
    ["set the weight of S12 to 1,5 t", 'can\'t read "1,5 t"'],
    ["set the weight of S12 to -5", "cannot be -5. It must be above 0."],
    ["set the capacity of F2 to 2.500 tons", "2.5 tons or 2500 tons?"],
    ["extend K1 until 1 March 2025", "would shorten it"],
    ["mark S12 as works", "pending, in transit, delivered or rejected?"],
    ["clear the weight of S12", "needs its weight"],
    ["set the facility of S12 to F9", 'no facility with the id "F9"'],
    ["change S12 from delivered to rejected", "is pending, not delivered"],
    ["mark S12 and I4 as rejected", "different kinds"],
    ["set the location of producer Heron to Hull", "Heron Bottling (P1) or Heron Mills (P2)"],
    ["reject S12 if it is contaminated", "Nothing was changed"],
    ["set the carrier of S12 to Otter unless it is late", "Nothing was changed"],
    ["delete all pending shipments", "Nothing was changed"],
  ])("asks back: %s", async (question, words) => {
    expect(await talk(question)).toMatchObject({ status: "clarify", message: expect.stringContaining(words) });
  });

  test.each([
    ["mark S12 as lost", "rejected"],
    ["accept S12", "rejected"],
    ["reject S99", "S12"],
    ["show shipment S12", "mark it as rejected"],
    ["details of S12", "reject it"],
  ])("is completed by the conversation: %s, %s", async (...questions) => {
    expect((await talk(...questions)).pending?.params).toEqual(rejected[1]);
  });

  test.each([
    ["1.1250 t", 1125],
    ["1125 t", 1_125_000],
  ])("takes %s as the reading of an amount that has two", async (reply, weight_kg) => {
    expect((await talk("set the weight of S12 to 1.125 t", reply)).pending?.params).toEqual({ id: "S12", weight_kg });
  });

  test("does not take the rows of a list for 'them'", async () => {
    expect((await talk("show pending shipments", "delete them")).status).toBe("clarify");
  });

  test("is not offered on tables that are no waste records", async () => {
    const answer = await (await openAssay()).ask("reset the database");
    expect([answer.status, answer.pending]).toEqual(["clarify", undefined]);
  });
});

describe("a look-up", () => {
  test.each(["tell me everything about shipment S12", "details of s12"])("%s", async (question) => {
    const answer = await talk(question);
    expect(answer).toMatchObject({ status: "answered", warnings: [], quality: { verdict: "pass" } });
    const firstCells = answer.data.flatMap(({ rows }) => rows.map(([id]) => id));
    expect(new Set(firstCells)).toEqual(new Set(["S12", "F1", "P1", "K1", "I4", "C3", "C4", "M1", "L1"]));
    expect(resultOf(answer).tool).toBe("shipments_get");
    expect(answer.message).toMatch(/^Shipment S12: status pending.*800 kg.*Alder Yard.*Heron Bottling.*12\.5 ppm/s);
    expect(answer.figures.find(({ text }) => text === "12.5").source.kind).toBe("cell");
  });

  test.each([
    ["is shipment S12 compliant?", /^Shipment S12 is compliant with contract K1/],
    ["is S13 within its contract?", /is not compliant.*2600 kg.*2000 kg.*170904/],
    ["does S14 comply with the contract", /cannot be fully checked/],
    ["validate shipment S15 against its contract", /has no contract/],
    ["compliance report for Heron Bottling", /1 of 3 shipments kept.*33\.33%.*Overweight: S13/],
    ["P1's compliance report for last month", /1 of 2 shipments from 1 October 2025 to 31 October 2025/],
    ["compliance report for producer P2 in 2024", /Heron Mills has no shipments from 1 January 2024/],
    ["producer compliance report", /1 of 4 shipments.*Heron Mills at 0%.*Heron Bottling at 33\.33%/],
    ["tell me about facility F2", /^Facility F2: name Birch Works.*1,200 t/],
  ])("%s", async (question, message) => {
    expect(await talk(question)).toMatchObject({
      status: "answered",
      warnings: [],
      message: expect.stringMatching(message),
    });
  });

  test("calls only a composition's code undeclared, and lists a producer's breaches as text", async () => {
    const answer = await talk("compliance report for P1");
    expect(answer.message).toContain("With a code outside the contract detected in a load: S13");
    expect(answer.message).not.toContain("With undeclared waste");
    expect(resultOf(answer).rows[0].filter((cell) => typeof cell === "object")).toEqual([]);
  });

  test("is repeated for another record", async () => {
    expect((await talk("is S12 compliant?", "and S13?")).message).toMatch(/^Shipment S13 is not compliant/);
  });

  test("is what a later follow-up builds on, and not the question before it", async () => {
    const answer = await talk("show delivered shipments", "details of S12", "show its contaminants");
    expect(resultOf(answer).row_count).toBe(2);
  });

  test("asks back for an unknown id, but takes no quarter for one", async () => {
    expect((await talk("details of S99")).message).toContain('no record with the id "S99"');
    expect((await talk("summary of Q1")).message).not.toContain("with the id");
  });
});
