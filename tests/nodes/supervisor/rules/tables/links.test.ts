import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openAssay, resultOf, scratchFolder } from "../../../../support/assay.js";

const SHOP = {
  staff: `staff_id,name,role,manager_id,wage
1,Ida Quill,Owner,,40
2,Rex Holt,Driver,1,20
3,Ona Birk,Driver,1,22
4,Tam Rudd,Seller,2,25`,
  customers: "customer_id,name,rep_id\n1,Alder Inn,4\n2,Birch Deli,4\n3,Cedar Hall,1",
  products: "product_id,name,weight_kg\n1,Stool,2\n2,Bench,10\n3,Crate,1",
  orders: `order_id,customer_id,order_date,status
1,1,2025-04-29,delivered
2,1,2025-05-02,delivered
3,2,2025-05-03,delivered
4,2,2025-05-09,open`,
  order_lines: "line_id,order_id,product_id,quantity\n1,1,1,3\n2,2,1,4\n3,3,2,1\n4,4,2,2",
  deliveries: `delivery_id,order_id,driver_id,delivered_date,minutes_late
1,1,2,2025-05-01,5
2,2,2,2025-05-04,4
3,3,3,2025-05-05,60`,
};
const catalogue = { tables: { deliveries: { columns: { driver_id: { references: "staff.staff_id" } } } } };

const WORKS = {
  jobs: `job_id,request_date,finish_date,operator,supplier,finish,material,result,contractor,labour_hours,cost
J1,2025-05-01,2025-05-06,Ann,Alder,Matte,Oak,Pass,Y,3,10
J2,2025-05-01,2025-05-02,Ann,Birch,Gloss,Oak,Fail,Y,4,30
J3,2025-05-02,2025-05-03,Bo,Alder,Matte,Ash,Pass,N,2,50
J4,2025-05-02,2025-05-04,Ann,Birch,Gloss,Ash,Pass,N,2,70`,
};

const LAB = {
  lots: "lot_id,alloy,mass_kg\nL1,Brass,5\nL2,Bronze,7",
  checks: "check_id,lot_id,method,force,strain\nC1,L1,Bending,3,1\nC2,L1,Torsion,4,2\nC3,L2,Bending,5,3",
};

async function ask(tables: Record<string, string>, question: string) {
  const folder = scratchFolder();
  for (const [name, text] of Object.entries(tables)) writeFileSync(join(folder, `${name}.csv`), text);
  const assay = await openAssay({ data: [folder], ...(tables === SHOP && { catalogue }) });
  return assay.ask(question);
}

const gives = (tables: Record<string, string>) => async (question: string, expected: string | number) => {
  const answer = await ask(tables, question);
  expect(resultOf(answer)?.rows, answer.message).toEqual([expect.arrayContaining([expected])]);
};

test.each([
  ["How many orders did Rex Holt deliver?", 2],
  ["How many orders did Rex Holt deliver in May 2025?", 2],
  ["How many orders were not delivered by Ona Birk?", 3],
  ["How many deliveries went to customers of Tam Rudd?", 3],
  ["How many orders does Ona Birk have?", 1],
  ["How many orders does Tam Rudd have?", 4],
  ["Who delivered order 3?", "Ona Birk"],
  ["Who has delivered the most orders?", "Rex Holt"],
  ["Which driver has the highest wage?", "Ona Birk"],
  ["Which driver has the highest total quantity?", "Rex Holt"],
  ["Which rep has the lowest wage?", "Tam Rudd"],
])("takes the link that the words mean: %s", gives(SHOP));

test.each([
  ["Who manages the drivers?", "Ida Quill"],
  ["What is the wage of Tam Rudd's manager?", 20],
  ["Which manager has the highest wage?", "Ida Quill"],
])("follows a table's link to itself the right way: %s", gives(SHOP));

test.each([
  ["Total weight sold", 44],
  ["Total weight ordered by Alder Inn", 14],
  ["Total weight of products", 13],
  ["Total weight of products never sold", 1],
])("counts a product's weight for each unit only when it was sold: %s", gives(SHOP));

test.each([
  ["Which customer has the fewest orders?", "Cedar Hall"],
  ["Which product sold the least?", "Crate"],
  ["Average number of orders per customer", expect.closeTo(4 / 3)],
  ["Which driver has the fewest deliveries?", "Ona Birk"],
])("counts parents with no children, unless the link is a role: %s", gives(SHOP));

test.each([
  ["Which driver has the most late deliveries?", "Rex Holt"],
  ["When did Alder Inn last order?", "2025-05-02"],
])("reads, of the shop: %s", gives(SHOP));

test.each([
  ["Who supplied J2?", "Birch"],
  ["Who is the busiest operator by number of jobs?", "Ann"],
  ["Average jobs per day", 2],
  ["Highest cost of matte material", 50],
  ["What have we spent?", 160],
])("reads, of the jobs: %s", gives(WORKS));

test("counts each of two values that a slash joins", async () => {
  expect(resultOf(await ask(WORKS, "pass/fail counts"))?.rows).toEqual([
    ["Pass", 3],
    ["Fail", 1],
  ]);
});

test.each([
  ["Number of orders by staff", "rep", SHOP],
  ["How many jobs took more than 2 days?", "from request date to finish date", WORKS],
  ["How many contractors do we use?", "only yes or no", WORKS],
  ["Average monthly cost by operator", "not for each group", WORKS],
  [
    "How many tonnes of oats?",
    "no amount",
    { crops: "crop,yield_t_ha,grain_g\nOats,7.5,40.5\nRye,6.5,38.5\nOats,8,41" },
  ],
  ["Average bending by alloy", "force of bending by alloy", LAB],
])("asks back, and puts nothing else in its place: %s", async (question, words, tables) => {
  expect(await ask(tables, question)).toMatchObject({ status: "clarify", message: expect.stringContaining(words) });
});
