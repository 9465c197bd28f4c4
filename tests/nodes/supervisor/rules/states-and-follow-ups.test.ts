import { describe, expect, test } from "vitest";
import { resultOf } from "../../../support/assay.js";
import { asksBack, converse, gives } from "../../../support/converse.js";

const JOBS = {
  "jobs.csv": `job_id,opened_date,closed_date,cost,urgent
J1,2025-01-02,2025-01-09,100,Y
J2,2025-02-03,,30,Y
J3,2025-03-04,2025-03-05,5,N`,
};
const STAYS = { "stays.csv": "stay_id,admitted_date,status\nS1,2025-01-02,Cancelled\nS2,2025-02-03,Confirmed" };
const PAYMENTS = {
  "payments.csv": `payment_id,payment_date,due_date
P1,2025-01-12,2025-01-10
P2,2025-02-01,2025-02-10
P3,2025-03-01,2025-03-10`,
};
const POST = {
  "senders.csv": "sender_id,name,sector\n1,Ona Birk,Retail\n2,Rex Holt,Farming\n3,Ida Quill,Retail",
  "parcels.csv": `parcel_id,sender_id,depot,weight_kg
P1,1,Alder,1
P2,1,Alder,21
P3,2,Birch,4
P4,3,Birch,6
P5,2,Birch,5`,
};

describe("a state that lasts", () => {
  test.each([
    ["How many jobs are still open?", 1],
    ["How many jobs are not open?", 2],
    ["Total cost of open jobs", 30],
    ["How many jobs did we open in 2025?", 3],
  ])("is open until its closing date: %s", gives(JOBS));

  test.each([["How many jobs were open in March 2025?", "not when"]])("has no period: %s", asksBack(JOBS));
  test.each([["How many stays are still admitted?", "does not say"]])("is not told by its start: %s", asksBack(STAYS));
});

test.each([
  ["Cancel all stays", "asks for a change"],
  ["Please confirm the stays", "asks for a change"],
])("an order is declined: %s", asksBack(STAYS));

test.each([
  ["How many payments were made after their due date?", 1],
  ["How many payments were made before the due date?", 2],
])("a row is made on its own date: %s", gives(PAYMENTS));

const TRAPS = {
  "keepers.csv": "keeper_id,name\n1,Ona Birk\n2,Rex Holt",
  "breeds.csv": "breed_id,name\n1,Vole\n2,Shrew",
  "captures.csv": `capture_id,keeper_id,breed_id,capture_date
1,1,1,2025-01-01
2,1,1,2025-01-02
3,1,1,2025-01-03
4,2,1,2025-02-01
5,2,2,2025-01-04`,
};

test.each([["Number of breeds by keeper in January 2025", "ask about the captures"]])(
  "a group and a condition are not met by different linking rows: %s",
  asksBack(TRAPS),
);

test.each([["Which keeper caught the most different breeds?", "Rex Holt"]])(
  "a verb's rows are not counted in place of its object: %s",
  gives(TRAPS),
);

describe("the total value of rows", () => {
  test.each([["Total value of urgent jobs", 130]])("is their money: %s", gives(JOBS));
  test.each([["Total value of parcels", "which amount"]])("is no count or weight: %s", asksBack(POST));
});

describe("a follow-up", () => {
  test.each([
    ["Average weight by depot / which is lightest?", "Birch"],
    ["How many parcels? / for farming senders", 2],
    ["How many senders are in Farming? / who are they?", "Rex Holt"],
    ["How many parcels are over 5 kg? / which ones are at Alder?", "P2"],
    ["Total weight / what was it at Alder?", 22],
  ])("goes on from the last answer: %s", gives(POST));

  test.each([["Parcels by depot / which is lightest?", "no one figure"]])("ranks no other figure: %s", asksBack(POST));

  test("lists the values that were counted", async () => {
    const answer = await converse(POST, "How many different depots? / what are they?");
    expect(resultOf(answer)?.rows).toEqual([["Alder"], ["Birch"]]);
  });
});
