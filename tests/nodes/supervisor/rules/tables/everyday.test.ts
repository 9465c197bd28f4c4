import { expect, test } from "vitest";
import { openAssay, resultOf, scratchFile } from "../../../../support/assay.js";

const SETS = {
  account: {
    "account.csv": `date,category,amount
2025-05-01,Income,900
2025-05-02,Fuel,-60
2025-05-09,Food,-25
2025-06-03,Food,-15`,
  },
  claims: {
    "claims.csv": `date,driver,garage,amount
2025-05-01,Ona,Alder,100
2025-05-02,Ona,Birch,300
2025-06-09,Pia,Cedar,50
2025-06-10,Pia,Larch,40
2025-06-11,Pia,Larch,5`,
  },
  shop: {
    "orders.csv": `order_id,order_date,ship_date,urgency,postage
1,2025-05-01,2025-05-03,high,4
2,2025-05-02,2025-05-08,low,9
3,2025-05-04,,low,2`,
    "order_lines.csv": `order_id,item,quantity,unit_price
1,Kettle,2,10
1,Mug,4,5
2,Kettle,3,10
3,Mug,3,5`,
  },
  repairs: {
    "repairs.csv": `repair_id,date_opened,date_closed,shop,assigned_to,Labour (hrs),Paint Cost (£),limit_breached
R1,2025-05-01,2025-05-03,Alder,Ona,9,25,Y
R2,2025-05-02,2025-05-12,Birch,Ona,1,210,N
R3,2025-05-04,2025-05-05,Alder,,7,600,N
R4,2025-05-06,2025-05-14,Birch,Pia,2,65,N`,
  },
  visits: {
    "guests.csv": "guest_id,name,age\n1,Ona,70\n2,Pia,30\n3,Rex,12",
    "visits.csv": `visit_id,guest_id,date,desk,Wait (min),Duration (min),Satisfaction (1-5),late,distance_km
1,1,2025-05-01,Front,40,10,2,1,3
2,2,2025-05-02,Annex,20,60,4,0,5
3,2,2025-05-03,Annex,15,50,5,0,9
4,3,2025-05-04,Front,25,20,3,0,2`,
  },
  air: {
    "air.lp": `air,room=Hall temperature=20 1740960000000
air,room=Hall co2=400i 1740960003000
air,room=Hall temperature=26 1740960600000
air,room=Hall co2=900i 1740960603000`,
  },
  hire: {
    "clients.csv": `client_id,name,client_type,join_date
1,Ona,Junior,2020-01-06
2,Pia,Junior,2021-02-01
3,Rex,Senior,2022-03-07
4,Sam,Junior,2022-04-07`,
    "vans.csv": "van_id,colour,model_year\n1,Red,2015\n2,Blue,2019\n3,Red,2022",
    "rentals.csv": `rental_id,client_id,van_id,rental_date,due_date,return_date,PenaltyAmt
1,1,1,2025-05-01,2025-05-05,2025-05-04,0
2,1,1,2025-05-06,2025-05-09,2025-05-19,30
3,2,2,2025-05-07,2025-05-10,2025-05-10,0
4,3,1,2025-06-01,2025-06-04,2025-06-06,6
5,1,3,2025-06-02,2025-06-05,,`,
  },
  rides: {
    "trips.csv": `trip_id,StartTime,StartDockName,EndDockName,ScooterID,UserType,Duration (min),distance_km,Fare ($)
1,2025-05-01 08:00,Alder,Birch,71,Member,40,3,4
2,2025-05-01 09:00,Alder,Birch,71,Member,10,9,2
3,2025-05-02 08:00,Birch,Alder,72,Visitor,35,5,3
4,2025-05-03 08:00,Alder,Alder,71,Member,5,1,1`,
  },
  beds: {
    "beds.csv": `time,bed,crop,SoilMoist [%],Batt_V
2025-05-01 08:00,B1,Kale,40,3.7
2025-05-01 08:00,B2,Leek,22,3.6
2025-05-01 09:00,B1,Kale,38,3.5
2025-05-01 09:00,B2,Leek,20,3.4`,
  },
  lines: { "orders.csv": "order_id,item,amount\n1,Mug,10\n1,Jug,30\n2,Mug,20\n2,Jug,20\n3,Mug,10" },
  staff: {
    "staff.csv": `staff_id,name,salary,hire_date,left_date,manager_id
1,Ona,900,2020-01-06,,
2,Pia,700,2021-02-01,2024-03-01,1
3,Rex,500,2022-03-07,,2`,
  },
};

async function ask(set, questions) {
  const data = Object.entries(SETS[set]).map(([name, text]) => scratchFile(name, text));
  const assay = await openAssay({ data });
  const answers = [];
  for (const question of questions.split(" / ")) answers.push(await assay.ask(question, { thread: "one" }));
  return answers.at(-1);
}

test.each([
  ["account", "How much did I spend?", -100],
  ["account", "Which category did I spend the most on?", "Fuel"],
  ["claims", "Total amount in June / and the month before?", 400],
  ["claims", "Total amount in June / what about the previous month?", 400],
  ["claims", "Total amount in May / as a percentage of the total", expect.closeTo(80.81)],
  ["claims", "Top garage by amount / excluding Birch / and Alder", "Cedar"],
  ["claims", "Which garage has the second highest total amount?", "Alder"],
  ["claims", "Average spend per driver / the totals", 247.5],
  ["claims", "Average spend per driver / single rows", 200],
  ["claims", "Ona vs Pia", 400],
  ["shop", "Average order value", expect.closeTo(28.33)],
  ["lines", "Average order value", 30],
  ["shop", "Total order value", 85],
  ["shop", "Total quantity times unit price", 85],
  ["shop", "Average quantity per order", 4],
  ["shop", "How many Kettles did we order?", 5],
  ["shop", "Average days to ship", 4],
  ["shop", "Average hours between order date and ship date", 96],
  ["shop", "How many orders took more than 3 days to ship?", 1],
  ["shop", "How many orders shipped more than 3 days after the order date?", 1],
  ["staff", "Who is Rex's manager?", "Pia"],
  ["staff", "Who manages Pia?", "Ona"],
  ["staff", "Who reports to Pia?", "Rex"],
  ["staff", "Who does Pia manage?", "Rex"],
  ["staff", "Who earns more than Pia?", "Ona"],
  ["staff", "How many staff have not left?", 2],
  ["staff", "How many staff were recruited in 2021?", 1],
  ["repairs", "Which shop takes longest to close on average?", "Birch"],
  ["repairs", "How many repairs took longer than 5 days to close?", 2],
  ["repairs", "What did the longest cost?", 25],
  ["repairs", "Second highest paint cost", 210],
  ["repairs", "What percentage of repairs are at Birch? / Show me those rows", "R2"],
  ["repairs", "Limit breach rate", 25],
  ["repairs", "How many repairs did not breach limit?", 3],
  ["repairs", "What did we spend on paint?", 900],
  ["repairs", "How many repairs are unassigned?", 1],
  ["repairs", "Who has the most repairs?", "Ona"],
  ["repairs", "Highest labour, and the paint cost", 25],
  ["repairs", "Highest labour and paint cost", 600],
  ["repairs", "How many repairs have a paint cost over twenty five?", 3],
  ["repairs", "How many repairs have a paint cost over two hundred and five?", 2],
  ["repairs", "How many repairs have a paint cost between two hundred and five hundred?", 1],
  ["visits", "Longest wait", 40],
  ["visits", "Which desk has the shortest average wait?", "Annex"],
  ["visits", "How many visits had a wait longer than 30 minutes?", 1],
  ["visits", "How many guests waited longer than 30 minutes?", 1],
  ["visits", "How many guests waited more than 30 minutes in total?", 2],
  ["visits", "Average wait time", 25],
  ["visits", "Average wait duration", 25],
  ["visits", "Which desk has the best satisfaction?", 4.5],
  ["visits", "How many guests are over 65?", 1],
  ["visits", "What percentage of visits were on time?", 75],
  ["visits", "Total km", 19],
  ["visits", "Which visit had the highest wait, and who made it?", "Ona"],
  ["air", "What was the co2 at 00:10 on 3 March 2025?", 900],
  ["hire", "How many juniors rented a red van?", 1],
  ["hire", "How many juniors have rentals?", 2],
  ["hire", "What percentage of juniors rented a red van?", expect.closeTo(33.33)],
  ["hire", "How many clients rented a van in May 2025?", 2],
  ["hire", "How many clients rented no vans?", 1],
  ["hire", "How many different vans were rented in May 2025?", 2],
  ["hire", "Number of rentals divided by the number of clients", 1.25],
  ["hire", "What percentage of juniors joined in 2022?", expect.closeTo(33.33)],
  ["hire", "How many clients have no penalties?", 2],
  ["hire", "Total penalties", 36],
  ["hire", "How many rentals had a penalty?", 2],
  ["hire", "How many rentals had no penalty?", 3],
  ["hire", "How many rentals were returned late?", 2],
  ["hire", "How many rentals were returned on time?", 2],
  ["hire", "How many vans are older than 2019?", 1],
  ["hire", "Which rental took longest to return?", 13],
  ["rides", "How many trips started at Alder?", 3],
  ["rides", "How many trips ended at Alder?", 2],
  ["rides", "How many trips lasted longer than 30 minutes?", 2],
  ["rides", "What was the longest trip by distance?", 9],
  ["rides", "How many different scooters were used?", 2],
  ["rides", "Average trips per scooter", 2],
  ["rides", "Total fare revenue", 10],
  ["beds", "Which bed has the driest soil?", "B2"],
  ["beds", "Which crop is grown in B2?", "Leek"],
  ["beds", "Lowest battery voltage", 3.4],
])("reads, of the %s: %s", async (set, questions, value) => {
  const answer = await ask(set, questions);
  expect(answer.status, answer.message).toBe("answered");
  expect(resultOf(answer).rows[0]).toContainEqual(value);
});

test.each([
  ["account", "Total revenue", "both signs"],
  ["claims", "Total amount / not Ona in Alder", "leaves out"],
  ["claims", "split that by garage", "no earlier question"],
  ["shop", "What is the largest order?", "Is it the postage?"],
  ["shop", "How many orders are over 20?", "Is it the postage?"],
  ["shop", "Which order has the highest urgency?", "holds no numbers"],
  ["staff", "Who supports Rex?", "no column that says"],
  ["repairs", "What was the total labour cost?", 'No column holds "labour cost"'],
  ["repairs", "Are the shops getting better or worse?", "By which figure"],
  ["visits", "What does a km fetch?", "For the figure of one"],
  ["visits", "How many guests are over 500?", "Is it the age?"],
  ["air", "What was the co2 when the temperature was highest?", "different moments"],
  ["hire", "How many vans were rented in May 2025?", "count once"],
  ["hire", "How many vans were returned in May 2025?", "count once"],
  ["hire", "How many vans are on rental?", "cannot tell which are on"],
  ["rides", "How many members rode in May?", "No column tells one"],
  ["hire", "How many penalties were there?", "their total"],
  ["rides", "How many trips started and ended at Alder?", '"started"'],
  ["rides", "What was the fastest trip?", "fastest"],
])("asks back, of the %s: %s", async (set, questions, reason) => {
  const answer = await ask(set, questions);
  expect(answer).toMatchObject({ status: "clarify", message: expect.stringContaining(reason) });
});

test("says so when it takes a plain amount for revenue", async () => {
  const { message } = await ask("claims", "What was Q2 revenue?");
  expect(message).toContain('No column is named "revenue", so I took the amount.');
});

test("passes over a preamble only when it holds no condition", async () => {
  const plain = await ask("claims", "I'm preparing a talk and need the total amount");
  expect(resultOf(plain).rows).toEqual([[495]]);
  const narrowed = await ask("claims", "I'm preparing a talk on Alder and need the total amount");
  expect(narrowed.status).toBe("clarify");
});

test('"recent" rows are those of the past 30 days, and the answer says so', async () => {
  const data = [scratchFile("claims.csv", "date,amount\n2025-10-04,1\n2025-10-05,20\n2025-11-03,300")];
  const answer = await (await openAssay({ data })).ask("Total amount of recent claims");
  expect(resultOf(answer).rows).toEqual([[320]]);
  expect(answer.message).toContain('I took "recent" to be the past 30 days.');
});
