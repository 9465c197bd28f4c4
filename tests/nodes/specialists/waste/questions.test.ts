import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { createAssay } from "../../../../src/index.js";
import { resultOf } from "../../../support/assay.js";

const FILES = {
  facilities: `id,name,location,type,capacity_tons,current_load_tons,accepted_waste_types,rejected_waste_types
N1,Disposal Site Quay,Ashby,sorting,100,85,"[""glass"",""wood""]","[]"
N2,Moor Works,Brill,disposal,100,80,"[""wood""]","[""glass""]"`,
  waste_producers: `id,name,type,location,contact_email,contact_phone,license_number
M1,Tern Mills,industrial,Brill,a@example.com,555 0100,W-1
M2,Wren Foods,commercial,Corfe,b@example.com,555 0101,W-2`,
  contracts: `id,producer_id,facility_id,waste_types_declared,start_date,end_date,max_weight_kg,status,terms
V1,M1,N1,"[""150107""]",2024-01-01,2025-05-31,900,expired,Usual
V2,M2,N2,"[""170201""]",2024-06-01,2025-06-28,900,active,Usual`,
  shipments: `id,facility_id,producer_id,date,status,weight_kg,has_contaminants,origin,waste_type,carrier
T1,N1,M1,2025-05-20,delivered,1000,true,Brill,glass,Swift
T2,N1,M1,2025-06-03,rejected,500,true,Brill,glass,Swift
T3,N2,M2,2025-06-04,delivered,250,false,Corfe,wood,Heron`,
  contaminants: `id,shipment_id,type,concentration_ppm,risk_level,detected_at,hcl_level
X1,T1,Zinc,40,high,2025-05-20T10:00:00,medium
X2,T2,Oil,9,low,2025-06-03T10:00:00,low`,
  inspections: `id,shipment_id,facility_id,date,status,inspector
J1,T1,N1,2025-05-20,rejected,Ida
J2,T2,N1,2025-06-03,accepted,Ida
J3,T3,N2,2025-06-04,pending,Max`,
};

const folder = mkdtempSync(join(tmpdir(), "assay-test-"));
let assay;
beforeAll(async () => {
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(folder, `${name}.csv`), text);
  const settings = { timeZone: "UTC", nearCapacityPercent: 80, hclThreshold: "medium" };
  assay = await createAssay({ ...settings, home: join(folder, ".home"), now: () => new Date("2025-06-11T12:00:00Z") });
  await assay.importWaste(folder);
}, 60_000);
afterAll(async () => {
  await assay.close();
  rmSync(folder, { recursive: true });
});

async function ask(questions) {
  let answer;
  for (const question of questions.split(" / ")) answer = await assay.ask(question, { thread: questions });
  return answer;
}

it.each([
  ["Which facilities are near capacity?", ["N1"]],
  ["shipments with HCl above the threshold", ["T1"]],
  ["contaminated shipments / only the high-risk ones", ["T1"]],
  ["shipments from Brill", ["T3"]],
  ["shipments with origin Brill", ["T1", "T2"]],
  ["shipments from Corfe", ["T3"]],
  ["producers in Brill", ["M1"]],
  ["overweight shipments", ["T1"]],
  ["shipments after their contract ended", ["T2"]],
  ["contracts expiring this month", ["V2"]],
  ["contracts ending within 30 days", ["V2"]],
  ["contracts that expired this year", ["V1"]],
  ["expired contracts this year", ["V1"]],
  ["shipments to disposal sites", ["T3"]],
  ["which contracts declare code 170201", ["V2"]],
  ["facilities that accept both glass and wood", ["N1"]],
  ["facilities that do not accept glass", ["N2"]],
  ["how many shipments are in transit", [0]],
  ["how many tonnes last week", [0.75]],
  ["acceptance rate", [50]],
  ["which carrier has the best rejection rate", ["Heron"]],
  ["which carrier has the most rejections", ["Swift"]],
  ["which facility is the busiest", ["N1"]],
  ["shipments containing zinc", ["T1"]],
  ["shipments older than 7 days", ["T1", "T2"]],
  ["producers whose shipments were never rejected", ["M2"]],
  ["rejected shipments / which carriers brought them", ["Swift"]],
  ["rejected shipments / which facilities", ["N1"]],
  ["list facilities in Brill, then their shipments, then check for inspections", ["J3"]],
  ["which producers sent overweight waste last month", ["M1"]],
  ["which producers have not shipped in the last 8 days", ["M1"]],
  ["which facilities had oil last week", ["N1"]],
  ["which facilities reject glass", ["N2"]],
  ["which facilities reject glass shipments", ["N1"]],
  ["how many shipments did N1 reject", [1]],
  ["which facilities accept glass waste", ["N1"]],
  ["how many shipments did Swift deliver", [1]],
  ["shipments that came from Brill", ["T1", "T2"]],
  ["shipments that came from Brill facilities", ["T3"]],
  ["which shipments did Ida reject", ["T1"]],
  ["shipments rejected by Ida", ["T1"]],
  ["show the id, lapsed and status of shipments", ["T1", "T2", "T3"]],
  ["what is our overall utilisation", [82.5]],
  ["combined utilisation of the facilities", [82.5]],
  ["contracts that expire by the end of this month", ["V1", "V2"]],
  ["how many loads did we turn away in June", [1]],
  ["what is the load of Moor Works", ["Moor Works"]],
  ["what was found in T1", ["X1"]],
  ["what did we find in rejected shipments", ["X2"]],
  ["zinc contamination rate for Swift", [50]],
  ["contamination rate for Swift / and for oil?", [50]],
  ["rejection rate of shipments with oil", [100]],
  ["carriers with a zinc contamination rate above 40%", ["Swift"]],
  ["shipments with zinc contamination", ["T1"]],
])("answers %s", async (questions, firsts) => {
  const answer = await ask(questions);
  expect(
    resultOf(answer)?.rows.map(([first]) => first),
    answer.message,
  ).toEqual(firsts);
});

it.each([
  ["facilities near capacity", "above 80%"],
  ["status of T1", "delivered"],
  ["contamination rate", "(2 of 3).\n\nThis is a small sample"],
  ["rejection rate by carrier", "Swift (50%, 1 of 2)"],
  ["how did the contamination rate change from May to June", "(50%, 1 of 2, against 100%, 1 of 1)"],
  ["rejection rate by inspector", "Inspection failure rate"],
  ["rejection rate by facility", "Rejection rate"],
  ["number of shipments by compliance status and status", "by compliance status and status"],
  ["who carried T3", "Heron"],
  ["producers in Corfe", "active contracts 1"],
  ["facilities in Corfe", "Please name the column"],
])("says in answer to %s: %s", async (question, words) => {
  expect((await ask(question)).message).toContain(words);
});

it.each([
  ["which inspections have been pending for more than 3 days", "since when"],
  ["which producers have not sent overweight waste this year", "how far"],
  ["which facilities did not reject glass last month", "how far"],
  ["who inspected it?", "no earlier question"],
  ["are all shipments contaminated?", "yes or no"],
  ["contamination rate by risk level", "cannot split"],
  ["zinc vs oil contamination rate", "cannot split"],
  ["contamination rate excluding zinc", "leaves out"],
  ["overall concentration", "Which statistic"],
  ["n", '"n"'],
])("asks back at %s", async (question, words) => {
  expect(await ask(question)).toMatchObject({ status: "clarify", message: expect.stringContaining(words) });
});

it("leaves a shipment with no producer out of the compliance rate", async () => {
  const other = join(folder, ".other");
  mkdirSync(other);
  const files = { ...FILES, shipments: `${FILES.shipments}\nT4,N2,,2025-06-05,delivered,90,false,Corfe,wood,Heron` };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(other, `${name}.csv`), text);
  const own = await createAssay({ home: join(other, ".home") });
  await own.importWaste(other);
  const [count, rate] = [await own.ask("how many shipments"), await own.ask("compliance rate")];
  await own.close();
  expect(resultOf(count)?.rows).toEqual([[4]]);
  expect(rate.message).toContain("of 3)");
}, 60_000);
