import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openAssay, resultOf, scratchFolder } from "../../../../support/assay.js";

const TABLES = {
  staff: `staff_id,name,manager_id,hire_date,hourly_wage
1,Ida Quill,,2020-01-05,40
2,Rex Holt,1,2021-02-05,20
3,Ona Birk,1,2022-03-05,22
4,Tam Rudd,2,2023-04-05,25
5,Eva Lund,2,2023-05-05,26`,
  customers: "customer_id,name\n1,Alder Inn\n2,Birch Deli\n3,Cedar Hall",
  vans: "van_id,name,colour\n1,Comet,Red\n2,Dart,Blue\n3,Echo,Blue",
  loans: `loan_id,customer_id,staff_id,loan_date,status,insured
1,1,2,2024-04-29,Closed,Yes
2,1,2,2025-05-02,Open,No
3,2,3,2024-05-03,Closed,No`,
  loan_lines: "line_id,loan_id,van_id,line_total\n1,1,1,30.5\n2,2,1,40.5\n3,3,2,50.5",
  repairs: `repair_id,van_id,mechanic_id,repair_date,cost,postage_usd
1,1,4,2025-01-10,100,1
2,1,4,2025-02-10,200,2
3,2,2,2025-03-10,400,4`,
};
const catalogue = { tables: { repairs: { columns: { mechanic_id: { references: "staff.staff_id" } } } } };

async function ask(question: string) {
  const folder = scratchFolder();
  for (const [name, text] of Object.entries(TABLES)) writeFileSync(join(folder, `${name}.csv`), text);
  return (await openAssay({ data: [folder], catalogue })).ask(question);
}

async function gives(question: string, expected: string | number) {
  const answer = await ask(question);
  expect(resultOf(answer)?.rows, answer.message).toEqual([expect.arrayContaining([expected])]);
}

test.each([
  ["Which staff have no manager?", "Ida Quill"],
  ["Which staff do not report to anyone?", "Ida Quill"],
  ["How many staff have a manager?", 4],
  ["How many staff are managers?", 2],
  ["How many staff are not managers?", 3],
  ["How many employees does Rex Holt have?", 2],
  ["How many loans did Ida Quill's employees have?", 3],
])("tells having a manager from being one: %s", gives);

test("shows each one's manager beside them", async () => {
  expect(resultOf(await ask("List staff and their managers"))?.rows).toContainEqual(["Tam Rudd", "Rex Holt"]);
});

test.each([
  ["How many repairs on vans with loans to Alder Inn?", 2],
  ["How many repairs on vans with no loans to Alder Inn?", 1],
])("goes by way of the table that is named, and not the nearest: %s", gives);

test.each([
  ["Which customers have loans in 2024 but not in 2025?", "Birch Deli"],
  ["How many customers have loans in 2024 but not in April 2024?", 1],
  ["How many customers have no insured loans?", 2],
])("denies all related rows, and not just one of them: %s", gives);

test("takes what was spent on an amount to be that amount", async () => {
  expect(resultOf(await ask("How much did we spend on postage?"))?.rows).toEqual([[7]]);
});

test.each([
  ["How many repairs for Alder Inn?", "only by way of the staff or van"],
  ["Total cost by customer", "only by way of the staff or van"],
  ["How many repairs are closed?", "for loans, and not for repairs"],
  ["Revenue by mechanic", "for repairs, and not for loan lines"],
  ["Which staff have a manager who earns more than 30?", "whether the rest is said"],
  ["How much did we earn in 2025?", "is paid"],
  ["How much did Rex Holt earn in 2025?", "which sum"],
  ["How much did we spend on wages?", "what was spent on"],
])("asks back rather than borrow from other rows: %s", async (question, words) => {
  expect(await ask(question)).toMatchObject({ status: "clarify", message: expect.stringContaining(words) });
});
