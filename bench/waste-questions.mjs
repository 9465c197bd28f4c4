// The timed part of waste.mjs. Every answer is checked before its time counts.
import assert from "node:assert/strict";
import { join } from "node:path";
import { DuckDBInstance } from "@duckdb/node-api";
import { createAssay } from "../dist/src/index.js";
import { medians } from "./medians.mjs";

const { home, files, extra, count, questions } = JSON.parse(process.argv[2]);
const assay = await createAssay({ home, offline: true });

async function timeCount(expected) {
  const [time] = await medians(1, async () => {
    const { data, message } = await assay.ask("How many shipments?");
    assert.equal(data[0]?.rows[0][0], expected, message);
  });
  return time;
}

const first = await timeCount(count);
await assay.importWaste(extra);
const afterWrite = await timeCount(count + 1);
const answers = [];
for (const question of Object.keys(questions)) answers.push(await assay.ask(question));
const bytes = process.resourceUsage().maxRSS * 1024;

const connection = await (await DuckDBInstance.create()).connect();
for (const name of ["facilities", "contracts", "shipments", "contaminants"]) {
  await connection.run(`CREATE TABLE ${name} AS FROM read_csv($1)`, [join(files, `${name}.csv`)]);
}
const warm = [];
for (const [index, [question, sql]] of Object.entries(questions).entries()) {
  const expected = (await connection.runAndReadAll(sql)).getRowsJson();
  const { data, message } = answers[index];
  const figures = (rows) => rows?.map((row) => Number(row[expected[0].length - 1]).toFixed(4));
  assert.deepEqual(figures(data[0]?.rows), figures(expected), message);
  const [own, duck] = await medians(
    21,
    () => assay.ask(question),
    () => connection.runAndReadAll(sql),
  );
  warm.push({ question, own, duck });
}
await assay.close();
console.log(JSON.stringify({ first, afterWrite, bytes, warm }));
