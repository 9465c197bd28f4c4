import { describe, expect, test } from "vitest";
import { resultOf } from "../../../support/assay.js";
import { converse, gives } from "../../../support/converse.js";

const REPAIRS = {
  "repairs.csv": `repair_id,booking_date,completion_date,garage,mechanic,status,cost,temperature
R1,2025-04-28,2025-05-02,Alder,Ona,completed,100,10
R2,2025-04-29,2025-05-03,Alder,Rex,completed,300,20
R3,2025-05-20,2025-06-09,Birch,Ona,completed,250,
R4,2025-05-21,,Alder,Rex,cancelled,40,30
R5,2025-05-25,2025-06-01,Birch,Ona,completed,60,40
R6,2025-06-10,,Birch,Rex,cancelled,20,
R7,2025-06-11,,Alder,Ona,open,10,50`,
};
const SHOP = {
  "customers.csv": "customer_id,name,signup_date\n1,Ona Birk,2024-01-05\n2,Rex Holt,2024-06-05",
  "orders.csv": `order_id,customer_id,order_date,ship_date,status
1,2,2025-04-25,2025-05-01,delivered
2,1,2025-04-28,2025-05-02,delivered
3,2,2025-05-20,2025-05-22,shipped
4,1,2025-05-30,,pending`,
  "deliveries.csv": "delivery_id,order_id,delivery_date\n1,1,2025-05-04\n2,2,2025-06-01",
  "checks.csv": `check_id,order_id,check_date,outcome
1,1,2025-04-26,passed
2,1,2025-05-01,failed
3,2,2025-05-02,failed
4,3,2025-05-21,passed
5,3,2025-06-02,failed`,
};
const LEASES = {
  "leases.csv": `lease_id,start_date,end_date,status
L1,2024-01-01,2025-02-28,expired
L2,2024-06-01,,active
L3,2025-04-01,2026-03-31,active
L4,2023-01-01,2023-12-31,expired`,
};

describe("after a question that was asked back", () => {
  test.each([
    "Total mileage by garage / only in May 2025",
    "Total mileage for Alder / what about Birch?",
    "Total cost for Zork / in May 2025",
    "Total cost by garage / Total mileage by garage / only in May 2025",
    "Total cost at Alder / and mileage? / and at Birch?",
    "Total cost / Total mileage / divide that by 2",
  ])("a follow-up builds on nothing else: %s", async (turns) => {
    const answer = await converse(REPAIRS, turns);
    expect(answer).toMatchObject({ status: "clarify", message: expect.stringContaining("I could not answer") });
  });

  test.each([
    ["Total cost for Zork / what about Birch?", 330],
    ["Total cost / and for Zork? / and for Birch?", 330],
    ["Total cost / Total mileage / only for Birch / yes", 330],
    ["Total cost / blargh / only for Birch", 330],
    ["Total mileage / How many repairs in May 2025?", 3],
  ])("a correction, a yes or a whole question is answered: %s", gives(REPAIRS));
});

test.each([
  ["How many repairs at Alder? / how many of those were cancelled? / as a percentage?", 25],
  ["How many repairs at Alder? / what percentage were cancelled?", 25],
  ["How many repairs were cancelled in June 2025? / what percent is that?", 50],
  ["What percentage of repairs at Alder were cancelled? / and completed?", 50],
  ["What percentage of repairs were cancelled? / how many is that?", 2],
  ["What percentage of temperature readings are below 25?", 40],
])("a percentage keeps its whole and its part: %s", gives(REPAIRS));

test("another part of a percentage may lie in a linked table", () =>
  gives(SHOP)("What percentage of orders have a failed check? / and passed?", 50));

test("says when empty cells are in the whole of a percentage", async () => {
  const { message } = await converse(REPAIRS, "What percentage of repairs have a temperature below 25?");
  expect(message).toMatch(/2 of 7.*"temperature" is empty/s);
});

test.each([
  ["How many repairs at Alder? / how many were cancelled?", 1],
  ["How many repairs cost more than 200? / and less than 30?", 2],
  ["How many repairs cost less than 70 at Birch? / which mechanic had the most?", 1],
  ["Average temperature at Birch / and cost?", 110],
  ["Total cost at Birch / for all garages", 780],
  ["Which garage had the highest total cost? / what about mechanics?", "Ona"],
  ["Which garage had the highest total cost? / and by average temperature?", "Birch"],
  ["Which garage had the highest total cost? / how many repairs did it have?", 4],
])("a follow-up keeps what it leaves unsaid: %s", async (turns, expected) => {
  const answer = await converse(REPAIRS, turns);
  expect(resultOf(answer)?.rows[0], answer.message).toContain(expected);
});

test("asks what is wanted of a level that is named after a count", async () => {
  const answer = await converse(REPAIRS, "How many repairs cost over 50? / and temperature?");
  expect(answer).toMatchObject({
    status: "clarify",
    suggestions: expect.arrayContaining(["and average temperature?"]),
  });
});

describe("an event goes by its own date", () => {
  test.each([
    ["How many repairs were completed in June 2025?", 2],
    ["How many repairs were booked in April 2025 and completed in May 2025?", 2],
    ["When was the last repair completed?", "2025-06-09"],
    ["How many repairs were completed in June 2025? / and cancelled?", 1],
  ])("in the same table: %s", gives(REPAIRS));

  test.each([
    ["How many orders were delivered in May 2025?", 1],
    ["How many orders were shipped in May 2025?", 3],
    ["How many orders failed in May 2025?", 2],
    ["How many orders in April 2025? / and deliveries?", 0],
    ["When did Rex Holt last order?", "2025-05-20"],
    ["Which customer ordered last?", "Ona Birk"],
  ])("among linked tables: %s", gives(SHOP));

  test.each([
    ["How many leases were active in January 2025?", 2],
    ["How many leases were active in January 2025? / and in June 2023?", 1],
  ])("or by the two between which it lasts: %s", gives(LEASES));
});
