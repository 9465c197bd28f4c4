import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { DuckDBInstance } from "@duckdb/node-api";
import { medians } from "./medians.mjs";

const QUESTIONS = {
  "Top 3 regions by total weight": "SELECT region, sum(weight_kg) FROM orders GROUP BY 1 ORDER BY 2 DESC LIMIT 3",
  "Average price by month in 2023":
    "SELECT date_trunc('month', placed_at), avg(price) FROM orders WHERE year(placed_at) = 2023 GROUP BY 1 ORDER BY 1",
  "How many orders in Highlands have a weight above 500?":
    "SELECT count(*) FROM orders WHERE region = 'Highlands' AND weight_kg > 500",
};

const MILLION_ORDERS = `SELECT i AS order_id, TIMESTAMP '2022-01-01' + to_seconds(i * 90) AS placed_at,
  ['Coast', 'Highlands', 'Delta', 'Plains', 'Lakes', 'Islands'][1 + (hash(i) % 6)::INT] AS region,
  'Product ' || hash(i + 1) % 500 AS product, (hash(i + 2) % 1000)::INT AS weight_kg, hash(i + 3) % 20000 / 100 AS price
  FROM range(1000000) AS rows(i)`;

export async function run({ createAssay, folder }) {
  const [file, home] = [join(folder, "orders.csv"), join(folder, "home")];
  const connection = await (await DuckDBInstance.create()).connect();
  await connection.run(`COPY (${MILLION_ORDERS}) TO '${file.replaceAll("'", "''")}'`);
  await connection.run("CREATE TABLE orders AS FROM read_csv($1)", [file]);
  const assay = await createAssay({ home, data: [file], offline: true });
  const results = [];
  for (const [question, sql] of Object.entries(QUESTIONS)) {
    const expected = (await connection.runAndReadAll(sql)).getRowsJson().map((row) => Number(row.at(-1)).toFixed(4));
    const { data, message } = await assay.ask(question);
    assert.deepEqual(
      data[0]?.rows.map((row) => row.at(-1).toFixed(4)),
      expected,
      message,
    );
    const [own, duck] = await medians(
      21,
      () => assay.ask(question),
      () => connection.runAndReadAll(sql),
    );
    const detail = `${own.toFixed(0)} ms against ${duck.toFixed(0)} ms`;
    results.push({
      name: `Warm "${question}" ÷ (2 × DuckDB + 50 ms)`,
      ratio: own / (2 * duck + 50),
      target: 1,
      detail,
    });
  }
  await assay.close();
  connection.closeSync();

  const [[question, sql]] = Object.entries(QUESTIONS);
  const node = (script, ...args) =>
    execFileSync(process.execPath, [fileURLToPath(new URL(script, import.meta.url)), ...args], { stdio: "pipe" });
  const [own, bare] = await medians(
    7,
    () => node("../dist/src/cli/main.js", "ask", question, "--data", file, "--home", home),
    () => node("bare.mjs", file, sql),
  );
  const detail = `${own.toFixed(0)} ms against ${bare.toFixed(0)} ms`;
  return [...results, { name: "Whole command ÷ bare script", ratio: own / bare, target: 2, detail }];
}
