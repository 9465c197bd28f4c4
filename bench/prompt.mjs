// The size of the model planner's prompt with 200 tables, against its size with 5 of them.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SimpleChatModel } from "@langchain/core/language_models/chat_models";

const ROWS = 12;
const pick = (values) => (row) => values[row % values.length];
const id = (row) => row + 1;
const day = (row) => `2025-03-${10 + row}`;
const amount = (row) => 10.5 * (row + 1);
const REGIONS = ["North", "South", "East"];

const SHOP = {
  customers: { customer_id: id, name: (row) => `Client ${row}`, region: pick(REGIONS) },
  suppliers: { supplier_id: id, name: (row) => `Maker ${row}`, country: pick(["Chile", "Kenya"]) },
  products: { product_id: id, name: (row) => `Item ${row}`, supplier_id: id, category: pick(["Tools", "Toys"]) },
  orders: { order_id: id, customer_id: id, order_date: day, status: pick(["open", "paid"]) },
  order_lines: { order_id: id, product_id: id, quantity: id, amount },
};

const TEAMS = "audit claims design events fleet legal library payroll press repair safety training travel".split(" ");
const THINGS = `alerts assets bookings budgets calls expenses forecasts grants incidents leases permits quotes reviews
  tasks visits`.split(/\s+/);

/** They share columns, values and links with the shop, so that each of them bears a little on most questions. */
const OTHERS = TEAMS.flatMap((team) =>
  THINGS.map((thing, index) => [
    `${team}_${thing}`,
    {
      id,
      [index % 3 ? `${team}_code` : "customer_id"]: id,
      date: day,
      status: pick(["open", "closed", "held"]),
      region: pick(REGIONS),
      amount,
      [`${team}_${thing}_score`]: id,
      [`${team}_${thing}_hours`]: amount,
    },
  ]),
);

const QUESTIONS = [
  "Which supplier's products sold the largest quantity to customers in the North?",
  "How many orders are open?",
  "Total amount by region and status",
  "What stands out?",
];

/** Keeps the size of each prompt, and declines, so that a question makes one call. */
class Recorder extends SimpleChatModel {
  sizes = [];

  _llmType() {
    return "recorder";
  }

  async _call(messages) {
    this.sizes.push(messages.reduce((size, { text }) => size + text.length, 0));
    return JSON.stringify({ kind: "decline", message: "Recorded.", steps: [], result: 0, parts: [], replan: false });
  }
}

async function promptSizes(createAssay, folder, tables) {
  const data = join(folder, "data");
  mkdirSync(data, { recursive: true });
  for (const [name, columns] of tables) {
    const rows = Array.from({ length: ROWS }, (_, row) => Object.values(columns).map((cell) => cell(row)));
    writeFileSync(join(data, `${name}.csv`), [Object.keys(columns), ...rows].join("\n"));
  }
  const model = new Recorder({});
  const options = { data: [data], modelName: model, planner: "model", offline: true };
  const assay = await createAssay({ ...options, home: join(folder, "home") });
  try {
    for (const question of QUESTIONS) await assay.ask(question);
  } finally {
    await assay.close();
  }
  if (model.sizes.length !== QUESTIONS.length) throw new Error("Each question should have made one model call.");
  return model.sizes;
}

export async function run({ createAssay, folder }) {
  const few = Object.entries(SHOP);
  const many = [...few, ...OTHERS];
  const small = await promptSizes(createAssay, join(folder, "few"), few);
  const large = await promptSizes(createAssay, join(folder, "many"), many);
  const ratios = large.map((size, index) => size / small[index]);
  const worst = ratios.indexOf(Math.max(...ratios));
  return [
    {
      name: `planner prompt, ${many.length} tables against ${few.length}`,
      ratio: ratios[worst],
      target: 2,
      detail: `${large[worst]} and ${small[worst]} characters, the worst of ${QUESTIONS.length} questions`,
    },
  ];
}
