import { expect, test } from "vitest";
import { openAssay, resultOf, scratchFile } from "../../../../support/assay.js";

const DATA = {
  market: {
    "stalls.csv": "stall_id,stall_name,field,capacity_kg\n1,Alder,North,900\n2,Birch,South,500\n3,Cedar,South,700",
    "lots.csv": "lot_id,stall_id,lot_date\n1,1,2025-05-01\n2,2,2025-05-02\n3,2,2025-05-03\n4,3,2025-05-04",
    "crates.csv": `crate_id,lot_id,category,weight_kg,insured_value,maker
1,1,Produce,10,5,Acme Boxes
2,2,Dairy,20,6,Oak Works
3,3,Produce,30,7,Oak Works
4,3,Dairy,5,8,Acme Boxes
5,4,Dairy,1,9,Oak Works`,
  },
  trips: {
    "coach_trips.csv": `Trip Number,Trip Type,Coach,Origin,Shift,Booking Date,Delay (min),Cargo Weight (kg),Total Fuel Cost,Cabin Temp (°C),Alarm,Under Warranty,Cleaned,ZIP
T1,Local,Red,Leeds,Early,2025-05-01,0,10,100,20,Door Fault,Yes,Yes,10001
T2,Local,Red,York,Late,2025-05-02,40,20,200,21,,No,No,10002
T3,Express,Blue,York,Early,2025-05-03,5,30,300,25,,No,Yes,10002
T4,Express,Blue,Leeds,Late,2025-05-04,9,40,400,26,,No,No,10001`,
  },
  tools: {
    "tools.csv": "tool_id,name,status\n1,Drill,In Repair\n2,Saw,In Stock\n3,Axe,In Stock",
    "jobs.csv": "job_id,tool_id,status\n1,1,Open\n2,2,Closed\n3,2,Closed",
    "repairs.csv": "repair_id,tool_id,cost\n1,1,10\n2,2,20\n3,2,30",
  },
};

async function ask(name, question) {
  const data = Object.entries(DATA[name]).map(([file, text]) => scratchFile(file, text));
  return (await openAssay({ data })).ask(question);
}

const answers = async (name, question, expected) => {
  const answer = await ask(name, question);
  expect(resultOf(answer)?.rows[0], answer.message).toEqual(expect.arrayContaining(expected));
};

const asksAbout = async (name, question, words) => {
  const answer = await ask(name, question);
  expect(answer.status, answer.message).not.toBe("answered");
  expect(answer.message).toContain(`"${words}"`);
};

test.each([
  ["market", "Which field has the most weight?", ["South", 56]],
  ["market", "kg of produce at Birch", [30]],
  ["market", "How many stalls got produce?", [2]],
])("does not pass over a word that the data spells: %s: %s", answers);

test.each([
  ["market", "Which stall took in the most weight?", ["Birch", 55]],
  ["market", "Which stall has the highest weight capacity?", ["Alder", 900]],
])("tells a weight from a capacity: %s: %s", answers);

test.each([
  ["trips", "worst delay", [40]],
  ["trips", "Which coach has the best average delay?", ["Blue", 7]],
  ["trips", "How many trips were out of warranty?", [3]],
])("reads a word in the direction that is meant: %s: %s", answers);

test.each([
  ["trips", "trips by origin", [2]],
  ["trips", "total cargo", [100]],
  ["trips", "total cargo in 10002", [50]],
  ["trips", "highest single delay", [40]],
  ["trips", "Which coach runs hottest on average?", ["Blue"]],
  ["trips", "How many trips were on the early shift?", [2]],
  ["market", "Total value of dairy", [23]],
])("finds a table, column or value by some of its words: %s: %s", answers);

test.each([
  ["trips", "average door temperature", "door temperature"],
  ["trips", "total cleaning cost", "cleaning cost"],
  ["trips", "booking cost by coach", "booking cost"],
  ["market", "total box weight", "box"],
  ["tools", "How many open repairs?", "repairs"],
])("makes no condition of a word that describes or names something else: %s: %s", asksAbout);

test.each([
  ["trips", "How many trips to York?", "York"],
  ["trips", "How many trips arrived early?", "early"],
  ["trips", "best cabin temperature", "best"],
  ["trips", "total cargo from suppliers", "suppliers"],
  ["tools", "How many tools are out of stock?", "out of stock"],
])("asks about a word whose only match would change its meaning: %s: %s", asksAbout);
