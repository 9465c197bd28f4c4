// A small shop's tools, and five shapes of question over them. Every contender gets the same.
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";

export const TOOL_MS = 20;

const STOCK = { gloves: 120, masks: 45, goggles: 8, boots: 31, helmets: 17, aprons: 64, visors: 23, earplugs: 410 };
const SCANS = Array.from({ length: 10_000 }, (_, row) => [
  `P${20_000 + row}`,
  `2025-03-${10 + (row % 20)}`,
  ["Leeds", "Bristol", "Glasgow"][row % 3],
  1 + ((row * 37) % 290) / 10,
]);
const text = z.string();

/** By specialist and tool: what it does, its input, its columns and its rows. */
const SHOP = {
  orders: {
    order_weight: ["Weighs an order.", { order: text }, ["order", "weight_kg"], ({ order }) => [[order, 38]]],
    order_parcel: ["Finds an order's parcel.", { order: text }, ["order", "parcel"], ({ order }) => [[order, "P77"]]],
    stock_level: ["Counts an item in stock.", { item: text }, ["item", "stock"], ({ item }) => [[item, STOCK[item]]]],
  },
  people: {
    customer_zone: ["Finds a customer's zone.", { name: text }, ["name", "zone"], ({ name }) => [[name, "Highlands"]]],
    staff_email: ["Finds an employee's email.", { name: text }, ["name", "email"], ({ name }) => [[name, "mo@shop"]]],
  },
  shipping: {
    quote: [
      "Prices a delivery.",
      { weight_kg: z.number(), zone: text },
      ["zone", "price_eur"],
      ({ weight_kg, zone }) => [[zone, weight_kg * 1.5]],
    ],
    parcel_van: ["Finds a parcel's van.", { parcel: text }, ["parcel", "van"], ({ parcel }) => [[parcel, "V12"]]],
    van_driver: ["Finds who drives a van.", { van: text }, ["van", "driver"], ({ van }) => [[van, "Mo Reyes"]]],
    scans: ["Lists a month's parcel scans.", { month: text }, ["parcel", "day", "hub", "weight_kg"], () => SCANS],
  },
};
const ABOUT = { orders: "Orders and stock.", people: "Customers and staff.", shipping: "Parcels, vans and prices." };

/** Each call that finishes is added to `calls`. A description names the columns, which a plan needs to refer to them. */
export const shopSpecialists = (calls) =>
  Object.entries(SHOP).map(([specialist, tools]) => ({
    name: specialist,
    description: ABOUT[specialist],
    tools: Object.entries(tools).map(([name, [does, input, columns, rowsFor]]) => ({
      name,
      description: `${does} Gives ${columns.join(", ")}.`,
      input: z.object(input),
      effect: "read",
      async run(args) {
        await sleep(TOOL_MS);
        calls.push(callKey(name, args));
        return { table: { columns: columns.map((name) => ({ name })), rows: rowsFor(args) } };
      },
    })),
  }));

export const callKey = (tool, args) => JSON.stringify([tool, Object.entries(args).sort()]);

export const specialistOf = (tool) => Object.keys(SHOP).find((name) => tool in SHOP[name]);

/**
 * `from` gives, for an argument, the step and column that it comes from. `says` is a step's result in words. `asked` are
 * the steps that the user wants to hear of, each in the words of its `part`, and `expected` is what any right answer holds.
 */
export const SHAPES = [
  {
    name: "One lookup",
    question: "How many gloves are in stock?",
    steps: [{ tool: "stock_level", args: { item: "gloves" }, says: "The stock of gloves is 120." }],
    asked: [0],
    expected: ["120"],
  },
  {
    name: "Three specialists",
    question: "What would it cost to deliver order A41 to our customer Fenwick?",
    steps: [
      { tool: "order_weight", args: { order: "A41" }, says: "Order A41 weighs 38 kg." },
      { tool: "customer_zone", args: { name: "Fenwick" }, says: "Fenwick is in the Highlands zone." },
      {
        tool: "quote",
        args: { weight_kg: 38, zone: "Highlands" },
        from: { weight_kg: [0, "weight_kg"], zone: [1, "zone"] },
        says: "The price for the Highlands is 57 EUR.",
      },
    ],
    asked: [2],
    expected: ["57"],
  },
  {
    name: "Chain of four",
    question: "What is the email of the person delivering order A41?",
    steps: [
      { tool: "order_parcel", args: { order: "A41" }, says: "Order A41 is in parcel P77." },
      { tool: "parcel_van", args: { parcel: "P77" }, from: { parcel: [0, "parcel"] }, says: "P77 is on van V12." },
      { tool: "van_driver", args: { van: "V12" }, from: { van: [1, "van"] }, says: "Mo Reyes drives V12." },
      {
        tool: "staff_email",
        args: { name: "Mo Reyes" },
        from: { name: [2, "driver"] },
        says: "The email of Mo Reyes is mo@shop.",
      },
    ],
    asked: [3],
    expected: ["mo@shop"],
  },
  {
    name: "Fan-out of eight",
    question: `How many of each are in stock: ${Object.keys(STOCK).join(", ")}?`,
    steps: Object.entries(STOCK).map(([item, stock]) => ({
      tool: "stock_level",
      args: { item },
      part: item,
      says: `The stock of ${item} is ${stock}.`,
    })),
    asked: Object.keys(STOCK).map((_, id) => id),
    expected: Object.values(STOCK).map(String),
  },
  {
    name: "10,000 rows",
    question: "Show the parcel scans of 2025-03.",
    steps: [{ tool: "scans", args: { month: "2025-03" }, says: "There are 10,000 scans." }],
    asked: [0],
    expected: ["10,000"],
    large: true,
  },
];
