import { expect, test } from "vitest";
import { openAssay, resultOf, scratchFile } from "../../../../support/assay.js";
import { read } from "./library.js";

const FILES = {
  "repairs.csv": `opened_ts,garage,topic,status,amount,fuel_litres,energy_kwh,repair_hrs
2025-05-01 08:00:00,Alder,Billing,Open,100,1,10,4
2025-05-02 08:30:00,Alder,Brakes,Closed,300,2,20,9
2025-06-09 11:00:00,Birch,Brakes,Closed,250,3,30,2
2025-06-10 12:00:00,Cedar,Billing,Open,40,4,40,1`,
  "notes.json": JSON.stringify([
    { id: 1, subject: "Leak again", tags: ["roof"] },
    { id: 2, subject: "Damp wall", tags: ["leak", "roof"] },
    { id: 3, subject: "Wet floor", tags: ["leak"] },
  ]),
  "gifts.csv": "date,amount,currency\n2025-05-01,5,USD\n2025-05-02,70,EUR\n2025-05-03,6,USD",
  "ledger.csv": "date,amount,balance\n2025-05-01,90,90\n2025-05-09,-25,65",
  "ledgers.csv": "date,account,balance\n2025-05-01,Home,90\n2025-05-09,Trip,65\n2025-05-10,Trip,60",
};

const ask = async (file, question) => (await openAssay({ data: [scratchFile(file, FILES[file])] })).ask(question);

test.each([
  ["repairs.csv", "Total amount of the repairs that are not closed", 140],
  ["repairs.csv", "How many repairs were opened before 10am?", 2],
  ["repairs.csv", "How many repairs were opened by Alder?", 2],
  ["repairs.csv", "How many repairs did we open in May 2025?", 2],
  ["repairs.csv", "Which garages took more than 350 in total?", "Alder"],
  ["repairs.csv", "Which garages took more than 220 on average?", "Birch"],
  ["repairs.csv", "Which garages ever had an amount above 280?", "Alder"],
  ["repairs.csv", "Which garages have repairs over 220 in amount on average?", "Birch"],
  ["repairs.csv", "Total fuel usage", 10],
  ["repairs.csv", "Average time to repair", 4],
  ["repairs.csv", "Which repair was the cheapest?", 40],
  ["notes.json", "How many leak notes?", 2],
  ["gifts.csv", "Total amount in USD", 11],
  ["ledger.csv", "What is the current balance?", 65],
])("%s: %s", async (file, question, expected) => {
  const answer = await ask(file, question);
  expect(resultOf(answer)?.rows, answer.message).toEqual([expect.arrayContaining([expected])]);
});

test.each([
  ["repairs.csv", "How many repairs were billed?"],
  ["repairs.csv", "How many repairs were closed before 10am?"],
  ["repairs.csv", "Which garages had repairs over 200 in total?"],
  ["ledgers.csv", "What is the current balance?"],
])("%s: asks back at %s", async (file, question) => {
  expect((await ask(file, question)).status).toBe("clarify");
});

test("asks back where a count of things would test a single event", async () => {
  expect(await read("Which members borrowed more than 3 books?")).toMatchObject({
    doubt: { message: expect.stringContaining("counts repeats") },
  });
});

test("does not rank by a linked table's amount because it has the unit that was asked for", async () => {
  const assay = await openAssay({ data: ["examples/data"] });
  const { status, message } = await assay.ask("The 3 heaviest pickups in tonnes");
  expect([status, message]).toEqual(["clarify", expect.stringContaining("I can convert a total or an average")]);
});
