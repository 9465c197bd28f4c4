import { expect, test } from "vitest";
import { openAssay, resultOf, scratchFile } from "../../../../support/assay.js";

const DATA = {
  breaks: {
    "sewer_pipe_breaks.csv": `break_id,date,ward,cause,build_year,record_type,pump_on,visit_status,cost
1,2025-01-01,North,Frost,1980,New,Yes,No Show,10
2,2025-01-02,North,Roots,1950,Repeat,No,Done,20
3,2025-01-03,South,Frost,1990,New,No,No Show,40
4,2025-01-04,North,Frost,1970,New,No,Done,30`,
  },
  trees: {
    "species.csv": "species_code,name,licence_fee_gbp\nOAK,Oak,100\nELM,Elm,200\nSCPI,Scots Pine,300",
    "gardens.csv": "garden_id,name\nP1,Hill\nP2,Vale",
    "plantings.csv": `planting_id,date,species_code,garden_id,stock,amount_paid
1,2025-01-01,OAK,P1,Whip,5
2,2025-01-02,OAK,P1,Whip,7
3,2025-01-03,ELM,P1,Standard,11
4,2025-01-04,SCPI,P2,Whip,13`,
  },
};

async function ask(name, turns) {
  const data = Object.entries<string>(DATA[name]).map(([file, text]) => scratchFile(file, text));
  const assay = await openAssay({ data });
  const answers = [];
  for (const question of turns.split(" / ")) answers.push(await assay.ask(question, { thread: "one" }));
  return answers.at(-1);
}

test.each([
  ["a command over a table's name", "breaks", "Average cost in North / break that down by cause", ["Frost", 20]],
  ["rows over a column's first word", "breaks", "How many records in North?", [3]],
  ["a named year over the main date", "breaks", "What is the oldest build year?", [1950]],
  ["the end of a table's name", "breaks", "How many pipe breaks in South?", [1]],
  ["small words in the plural as a value", "breaks", "How many no shows?", [2]],
  ["off for a flag that ends in on", "breaks", "Total cost when the pump was off", [90]],
  ["a name over the code spelled like it", "trees", "How many oak plantings?", [2]],
  ["a code that is typed as one", "trees", "How many OAK plantings?", [2]],
  ["near money over money with a currency", "trees", "How much money for whips?", [25]],
  ["a value's rows over the table that groups them", "trees", "Whips by garden", ["Hill", 2]],
  ["records over the table that groups them", "trees", "How many records by garden?", ["Hill", 3]],
])("takes %s", async (_, name, question, expected) => {
  const answer = await ask(name, question);
  expect(resultOf(answer)?.rows, answer.message).toContainEqual(expect.arrayContaining(expected));
});

test.each(["How many oaks?", "How many oaks in 2025?", "Oaks by garden"])(
  "does not count the one row that lists a name: %s",
  async (question) => {
    const { message } = await ask("trees", question);
    expect(message).toContain("What should I count for it?");
    expect(message).toContain("Oak plantings");
  },
);
