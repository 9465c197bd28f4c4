import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { Annotation, END, START, StateGraph } from "@langchain/langgraph";
import { medians } from "./medians.mjs";

const [WARM_UP, ROUNDS] = [200, 201];
const REGIONS = ["Coast", "Highlands", "Delta", "Plains", "Lakes"];
const ORDERS = Array.from({ length: 1000 }, (_, id) => {
  const day = new Date(Date.UTC(2023, 0, 1 + (id % 365))).toISOString().slice(0, 10);
  return [id, day, REGIONS[id % REGIONS.length], (id * 7919) % 2003];
});

/** Each is given a new number every time, so that no answer is a repeat. */
const QUESTIONS = {
  "a count": (least) => `How many orders in Highlands have a weight above ${least}?`,
  "a ranking": (least) => `Top 3 regions by total weight for orders with a weight above ${least}`,
  "a trend": (least) => `Average weight by month in 2023 for orders with a weight above ${least}`,
};

/** A line of nodes that do nothing. */
function emptyGraph(steps, checkpointer) {
  const graph = new StateGraph(Annotation.Root({ query: Annotation() }));
  const names = Array.from({ length: steps }, (_, index) => `node${index}`);
  graph.addSequence(names.map((name) => [name, () => ({})]));
  return graph.addEdge(START, names[0]).addEdge(names.at(-1), END).compile({ checkpointer });
}

export async function run({ createAssay, folder }) {
  const file = join(folder, "orders.csv");
  writeFileSync(file, ["order_id,placed_on,region,weight_kg", ...ORDERS].join("\n"));
  const assay = await createAssay({ home: join(folder, "home"), data: [file], offline: true });
  const newThread = () => ({ configurable: { thread_id: randomUUID() } });
  const results = [];
  for (const [name, worded] of Object.entries(QUESTIONS)) {
    let [steps, asked] = [0, 0];
    for await (const _ of await assay.graph.stream({ query: worded(0) }, { ...newThread(), streamMode: "updates" }))
      steps++;
    const empty = emptyGraph(steps, assay.graph.checkpointer);
    const jobs = [
      async () => {
        const { status, message } = await assay.ask(worded(++asked));
        assert.equal(status, "answered", message);
        // The question is remembered just after its answer, which is Assay's time too.
        await setImmediate();
      },
      () => empty.invoke({ query: "" }, { ...newThread(), durability: "exit" }),
      () => empty.invoke({ query: "" }, newThread()),
    ];
    await medians(WARM_UP, ...jobs);
    const [own, once, each] = await medians(ROUNDS, ...jobs);
    const ms = (time) => `${time.toFixed(1)} ms`;
    results.push({
      name: `Keyless question, ${name} ÷ an empty graph of ${steps} steps`,
      ratio: own / each,
      target: 3,
      detail: `${ms(own)} against ${ms(each)}; ${(own / once).toFixed(2)} against ${ms(once)} if it too saves only at the end`,
    });
  }
  await assay.close();
  return results;
}
