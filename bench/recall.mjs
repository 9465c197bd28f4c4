import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { tsImport } from "tsx/esm/api";
import { medians } from "./medians.mjs";

const { recordOf } = await tsImport("../services/memory/episode.ts", import.meta.url);
const { openRuntime } = await tsImport("../src/open-runtime.ts", import.meta.url);

const [MEMORIES, BATCH] = [100_000, 5000];
const NOW = new Date("2025-11-03T12:00:00Z");
const CITIES = ["Hannover", "Hamburg", "Munich", "Bremen", "Leipzig", "Kassel", "Ulm"];
const ASKING = ["Total weight", "Average price", "Number of orders", "Highest weight", "Median price"];

/** One user's, five minutes apart up to now. Each city is in a seventh of them, and each product in a hundred. */
function recordAt(index) {
  const [city, product] = [CITIES[index % CITIES.length], `P${index % 997}`];
  const question = `${ASKING[index % ASKING.length]} of ${product} in ${city}`;
  const params = { table: "orders", filters: [{ column: "city", op: "=", value: city }] };
  const steps = [{ tool: "query", params, depends_on: [] }];
  const turn = { id: `t${index}`, thread: `c${index >> 3}`, question, interpretation: question, steps };
  return recordOf({ ...turn, status: "answered", followsOthers: false }, NOW - index * 300_000);
}

export async function run({ createAssay, folder }) {
  const file = join(folder, "orders.csv");
  const rows = Array.from({ length: 1000 }, (_, index) => `${index},${CITIES[index % CITIES.length]},${index % 90}`);
  writeFileSync(file, ["order_id,city,weight_kg", ...rows].join("\n"));
  const options = { home: join(folder, "home"), data: [file], offline: true, timeZone: "UTC", now: () => NOW };
  const runtime = await openRuntime(options);
  for (let first = 0; first < MEMORIES; first += BATCH) {
    const records = Array.from({ length: BATCH }, (_, index) => recordAt(first + index));
    const [entities, links] = ["entities", "links"].map((part) => records.flatMap(({ changes }) => changes[part]));
    const distinct = [...new Map(entities.map((entity) => [entity.id, entity])).values()];
    await runtime.relationships.space("memory:ada").write({ entities: distinct, links });
    await runtime.search.space("memory:ada").put(records.map(({ entry }) => entry));
  }
  await runtime.close();

  // The yardstick keeps nothing, so what memory adds to every question counts against it.
  const [assay, plain] = [
    await createAssay(options),
    await createAssay({ ...options, home: join(folder, "plain"), memory: false }),
  ];
  const keyless = () => plain.ask("Total weight by city");
  assert.equal((await keyless()).status, "answered");
  const results = [];
  for (const question of [
    "What did I ask about Hannover last week?",
    "Have I asked about Hannover before?",
    "What did I ask about P42 in Hamburg?",
    "Total weight by city",
  ]) {
    const ask = () => assay.ask(question, { user: "ada" });
    const { data, message } = await ask();
    assert.ok(data[0]?.rows.length >= 5, message);
    const [own, bare] = await medians(41, ask, keyless);
    const name = `"${question}" among 100,000 memories ÷ a keyless question`;
    results.push({ name, ratio: own / bare, target: 2, detail: `${own.toFixed(0)} ms against ${bare.toFixed(0)} ms` });
  }
  await Promise.all([assay.close(), plain.close()]);
  return results;
}
