import { expect, test } from "vitest";
import { explainKnown } from "../../../../../nodes/supervisor/rules/tables/words/known.js";
import { lexiconOf } from "../../../../../nodes/supervisor/rules/tables/words/lexicon.js";
import { openAssay, resultOf, scratchFile } from "../../../../support/assay.js";
import { catalogue } from "./library.js";

const FILES = {
  "services.csv": `date,garage,service_type,oil_used_litres,cost,tread_depth_mm,result,audit_flag
2025-05-01,Alder,Oil,5,100,4,Pass,0
2025-05-02,Alder,Brakes,1,300,6,Fail,1
2025-05-03,Birch,Brakes,7,250,3,Pass,0
2025-05-04,Birch,Oil,4,40,7,Pass,0`,
  "wells.csv": `date,site,Water Temp (°C),AS (mg/L),Nitrite-N (mg/L),TotAlk (mg/L),DO (mg/L)
2025-05-01,Alder,10,2,1,30,8.5
2025-05-02,Birch,12,4,3,50,7.5`,
  "clients.csv": `client_id,name,town,contact_phone,licence_number
1,Ann Lee,Leeds,555-0101,L-1
2,Bo Ray,York,555-0102,L-2`,
  "orders.csv": `date,customer,role,channel,product,labour_hours
2025-05-01,Ann Lee,Sales Manager,email,Smoothie,2
2025-05-02,Ann Lee,Sales Manager,phone,Lead,3
2025-05-03,Bo Ray,Buyer,email,Smoothie,4
2025-05-04,Bo Ray,Buyer,email,Lead,9`,
  "staff.csv": "staff_id,name,role\n1,Ann Lee,Sales Manager\n2,Bo Ray,Driver\n3,Cy Dunn,Driver",
};

async function ask(file, turns) {
  const assay = await openAssay({ data: [scratchFile(file, FILES[file])] });
  const answers = [];
  for (const question of turns.split(" / ")) answers.push(await assay.ask(question, { thread: "one" }));
  return answers.at(-1);
}

const answers = async (file, question, expected) => {
  const answer = await ask(file, question);
  expect(resultOf(answer)?.rows[0], answer.message).toEqual(expect.arrayContaining(expected));
};

test.each([
  ["services.csv", "How many litres of oil did we use?", [17]],
  ["services.csv", "Average oil", [4.25]],
  ["services.csv", "Which garage used the most oil?", ["Birch", 11]],
  ["services.csv", "How many services had oil above 4?", [2]],
  ["services.csv", "Total cost and oil", [690, 17]],
  ["services.csv", "Total cost at Alder / and the oil?", [6]],
])("reads a value's word as the amount of that name: %s: %s", answers);

test.each([
  ["services.csv", "How many oil services?", [2]],
  ["services.csv", "Total cost for oil", [140]],
  ["services.csv", "Total oil used on oil services", [9]],
  ["services.csv", "Total cost of brakes services / what about oil?", [140]],
  ["orders.csv", "How many email orders from Bo Ray?", [2]],
  ["orders.csv", "How many orders came by phone?", [1]],
  ["staff.csv", "How many sales staff?", [1]],
])("keeps a value where it stands as one: %s: %s", answers);

test.each([
  ["wells.csv", "Average AS", [3]],
  ["wells.csv", "average as at Birch", [4]],
  ["wells.csv", "Average nitrite", [2]],
  ["wells.csv", "Average TotAlk", [40]],
  ["services.csv", "Average tread", [5]],
  ["services.csv", "What was the deepest tread?", [7]],
  ["services.csv", "Total oil usage", [17]],
  ["services.csv", "How many services were flagged?", [1]],
  ["services.csv", "What is the failure rate?", [25]],
  ["services.csv", "What have we spent at Alder?", [400]],
  ["services.csv", "What was the single most expensive service?", [300]],
  ["orders.csv", "How many orders of smoothies?", [2]],
  ["orders.csv", "Total labor hours", [18]],
  ["orders.csv", "Which customer leads in total labour hours?", ["Bo Ray", 13]],
  ["orders.csv", "Total labour hours for lead in May 2025", [12]],
  ["clients.csv", "What is the phone number of Bo Ray?", ["555-0102"]],
  ["clients.csv", "What is the license number of Bo Ray?", ["L-2"]],
])("knows other forms of a name: %s: %s", answers);

test.each([
  ["orders.csv", "What is the email for Ann Lee?", "email"],
  ["orders.csv", "Ann Lee's phone number", "phone number"],
  ["staff.csv", "Sales by role", "Sales"],
  ["wells.csv", "Average air temperature", "air"],
])("asks back for what the data lacks: %s: %s", async (file, question, words) => {
  expect(await ask(file, question)).toMatchObject({
    status: "clarify",
    message: expect.stringContaining(`"${words}"`),
  });
});

test("does not take a small word for the column that is spelled like it", async () => {
  const answer = await ask("wells.csv", "Which sites do have nitrite above 2?");
  expect(resultOf(answer)?.rows, answer.message).toEqual([["Birch"]]);
});

test("does not give the price of something else as a table's own cost", async () => {
  const data = Object.entries({
    "orders.csv": "order_id,town\n1,Leeds\n2,York",
    "items.csv": "item_id,order_id,unit_price\n1,1,4.5\n2,1,3.5\n3,2,7.5",
    "returns.csv": "return_id,order_id,reason\n1,1,Torn\n2,1,Late\n3,2,Torn",
  }).map(([name, rows]) => scratchFile(name, rows));
  const answer = await (await openAssay({ data })).ask("Average cost of returns");
  expect(answer).toMatchObject({ status: "clarify", message: expect.stringContaining('"cost of returns"') });
});

test("says where the data has a word that it cannot place", () => {
  const lexicon = lexiconOf(catalogue);
  expect(explainKnown("loans", lexicon)?.message).toContain("names the table loans");
  expect(explainKnown("zebras", lexicon)).toBeUndefined();
});
