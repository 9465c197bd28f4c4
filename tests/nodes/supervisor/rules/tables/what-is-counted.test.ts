import { expect, test } from "vitest";
import { openAssay, resultOf, scratchFile } from "../../../../support/assay.js";

const DATA = {
  pumps: {
    "pump_log.csv": `timestamp,pump,power_kw,error
2025-05-01 08:00,East,2,Dry Run
2025-05-01 09:00,East,4,Dry Run
2025-05-01 09:00,West,1,
2025-05-02 08:00,East,8,Overload
2025-05-02 09:00,West,3,
2025-05-03 08:00,East,3,None
2025-05-03 09:00,West,2,`,
  },
  ferries: {
    "crossings.csv": `date,sailing_no,port,delay_min,crossing_time_min,steward_hours,seats_offered,seats_booked,status
2025-05-01,F1,Oban,0,50,2,10,5,Done
2025-05-02,F1,Oban,90,55,2,10,5,Done
2025-05-03,F2,Uig,5,60,3,10,2,Done
2025-05-04,F2,Uig,10,65,3,10,4,Cancelled
2025-05-05,F1,Uig,-3,52,1,10,4,Done`,
  },
  gifts: {
    "givers.csv": "giver_id,giver_name,sector,credit_limit\n1,Ann,Baker,100\n2,Bob,Baker,300",
    "gifts.csv": "gift_id,giver_id,date,packing_hours\n1,1,2025-05-01,9.5\n2,1,2025-05-02,1\n3,2,2025-05-03,2",
    "gift_items.csv": `item_id,gift_id,weight_kg,cost
1,1,10,20
2,2,6,12
3,2,8,16
4,3,3,
5,3,,50`,
  },
  games: {
    "games.csv": `date,team,booking\n${["Red", "Red", "Red", "Red", "Red", "Yellow", "", "", "", "", "", "", ""]
      .map((card, index) => `2025-05-${10 + index},Rovers,${card}`)
      .join("\n")}`,
  },
};

async function ask(set, question) {
  const data = await Promise.all(Object.entries(DATA[set]).map(([name, text]) => scratchFile(name, text)));
  return (await openAssay({ data })).ask(question);
}

test.each([
  ["pumps", "How many errors were there?", 3],
  ["pumps", "errors per pump", 3],
  ["pumps", "Which pump had the fewest errors?", "West"],
  ["pumps", "Which pumps had more than 2 errors?", "East"],
  ["pumps", "Which pumps had no errors?", "West"],
  ["pumps", "How many days had no errors?", 1],
  ["pumps", "What percentage of errors were Overload?", expect.closeTo(33.33)],
  ["pumps", "average number of errors per day", 1],
  ["pumps", "number of errors and minimum power", 1],
  ["pumps", "average daily peak power", 5],
  ["ferries", "How many delays?", 3],
  ["ferries", "How many delays over 60 minutes?", 1],
  ["ferries", "Which port had the most delays?", "Uig"],
  ["ferries", "total delays", 102],
  ["ferries", "How many different sailings?", 2],
  ["ferries", "How many times did F2 get cancelled?", 1],
  ["ferries", "seats booked as a percentage of seats offered", 40],
  ["ferries", "What percentage of seats offered were booked?", 40],
  ["gifts", "average weight of a gift", 9],
  ["gifts", "average weight per gift", 9],
  ["gifts", "median gift weight", 10],
  ["gifts", "average weight of a gift item", 6.75],
  ["gifts", "What was the heaviest gift?", 14],
  ["gifts", "average gifts per giver", 1.5],
  ["gifts", "cost per kg", 2],
  ["gifts", "Which baker has the highest credit limit?", "Bob"],
  ["gifts", "combined credit limit", 400],
])("%s: %s", async (set, question, expected) => {
  const answer = await ask(set, question);
  expect(resultOf(answer)?.rows, answer.message).toEqual([expect.arrayContaining([expected])]);
});

test.each([
  ["ferries", "How many sailings were cancelled?", "How many crossings were cancelled?"],
  ["ferries", "How many stewards are there?", "How many steward hours are there?"],
  ["ferries", "percentage of seats booked", "seats booked as a percentage of seats offered"],
  ["ferries", "average crossings per port", "average number of crossings per port"],
  ["gifts", "the largest gift", "largest gift by weight"],
  ["games", "How many bookings?", "How many games with a booking?"],
])("%s: asks back at %s", async (set, question, suggestion) => {
  expect(await ask(set, question)).toMatchObject({ status: "clarify", message: expect.stringContaining(suggestion) });
});
