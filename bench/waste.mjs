import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { DuckDBInstance } from "@duckdb/node-api";

const SHIPMENTS = 1_000_000;

const pick = (seed, ...values) => `['${values.join("', '")}'][1 + (hash(i, ${seed}) % ${values.length})::INT]`;
const CODES = ["150101", "150102", "170201", "200101"];
const DAY = "DATE '2023-01-01' + (hash(i, 0) % 1000)::INT";

/** Each shipment has one composition, and one in five has a contaminant. */
const tablesOf = (count) => ({
  facilities: `SELECT 'F' || i AS id, 'Works ' || chr(65 + i::INT) AS name, ${pick(1, "Ashby", "Brill", "Corfe")} AS location,
    'sorting' AS type, 1000 AS capacity_tons FROM range(20) rows(i)`,
  waste_producers: `SELECT 'P' || i AS id, 'Maker ' || i AS name, 'industrial' AS type, 'Dent' AS location,
    'desk@example.com' AS contact_email, '555 0100' AS contact_phone, 'L-' || i AS license_number FROM range(50) rows(i)`,
  contracts: `SELECT 'K' || i AS id, 'P' || i // 20 AS producer_id, 'F' || i % 20 AS facility_id,
    '${JSON.stringify(CODES.slice(1))}' AS waste_types_declared, '2023-01-01' AS start_date, '2025-06-30' AS end_date,
    9000 AS max_weight_kg, 'active' AS status, 'Usual terms' AS terms FROM range(1000) rows(i)`,
  shipments: `SELECT 'S' || i AS id, 'F' || hash(i, 1) % 20 AS facility_id, 'P' || hash(i, 2) % 50 AS producer_id,
    ${DAY} AS date, ${pick(3, "delivered", "delivered", "delivered", "pending", "rejected")} AS status,
    100 + hash(i, 4) % 10000 AS weight_kg, i % 5 = 0 AS has_contaminants, ${pick(5, "glass", "paper", "wood")} AS waste_type,
    ${pick(6, "Swift", "Tern", "Wren", "Heron")} AS carrier FROM range(${count}) rows(i)`,
  shipment_compositions: `SELECT 'M' || i AS id, 'S' || i AS shipment_id, ${pick(7, ...CODES)} AS waste_code,
    'Mixed' AS waste_description, 100 AS percentage, 100 + hash(i, 4) % 10000 AS weight_kg, 'camera' AS detected_by,
    0.9 AS confidence FROM range(${count}) rows(i)`,
  contaminants: `SELECT 'C' || i AS id, 'S' || i AS shipment_id, ${pick(8, "Zinc", "Oil")} AS type, hash(i, 9) % 500 AS
    concentration_ppm, ${pick(10, "low", "medium", "high", "critical")} AS risk_level, ${DAY} AS detected_at
    FROM range(0, ${count}, 5) rows(i)`,
});

/** The last cell of each row is what the question asks for. */
const QUESTIONS = {
  "Rejection rate by carrier in 2024": `SELECT carrier, 100.0 * count_if(status = 'rejected') / count(*)
    FROM shipments WHERE year(date) = 2024 GROUP BY 1 ORDER BY 2 DESC`,
  "Total weight of paper shipments to Ashby facilities": `SELECT sum(weight_kg) FROM shipments
    JOIN facilities ON facilities.id = facility_id WHERE waste_type = 'paper' AND location = 'Ashby'`,
  "How many shipments had high-risk contaminants?": `SELECT count(*) FROM shipments
    WHERE id IN (SELECT shipment_id FROM contaminants WHERE risk_level IN ('high', 'critical'))`,
  "How many shipments were overweight?": `SELECT count(*) FROM shipments
    JOIN contracts USING (producer_id, facility_id) WHERE weight_kg > max_weight_kg`,
};

/** Imports the records, and then has a process of its own answer from them, so that its memory is the questions'. */
async function measure(createAssay, folder, count) {
  const [files, extra, home] = ["files", "extra", "home"].map((name) => join(folder, `${name}-${count}`));
  for (const path of [files, extra]) mkdirSync(path);
  const connection = await (await DuckDBInstance.create()).connect();
  for (const [name, sql] of Object.entries(tablesOf(count))) {
    await connection.run(`COPY (${sql}) TO '${join(files, `${name}.csv`).replaceAll("'", "''")}'`);
  }
  connection.closeSync();
  const header = "id,facility_id,date,status,weight_kg,has_contaminants";
  writeFileSync(join(extra, "shipments.csv"), `${header}\nS${count},F1,2025-01-01,pending,5,false\n`);
  const assay = await createAssay({ home, offline: true });
  await assay.importWaste(files);
  await assay.close();
  const job = JSON.stringify({ home, files, extra, count, questions: QUESTIONS });
  const script = fileURLToPath(new URL("waste-questions.mjs", import.meta.url));
  return JSON.parse(execFileSync(process.execPath, [script, job], { encoding: "utf8" }));
}

export async function run({ createAssay, folder }) {
  const small = await measure(createAssay, folder, SHIPMENTS / 10);
  const large = await measure(createAssay, folder, SHIPMENTS);
  const against = (time, base) => `${Math.round(time)} ms against ${Math.round(base)} ms`;
  const compare = (name, time, base, target) => ({ name, ratio: time / base, target, detail: against(time, base) });
  const warmOf = ({ warm }) => warm.reduce((total, { own }) => total + own, 0);
  return [
    ...large.warm.map(({ question, own, duck }) => ({
      name: `Warm "${question}" ÷ (2 × DuckDB + 50 ms)`,
      ratio: own / (2 * duck + 50),
      target: 1,
      detail: against(own, duck),
    })),
    { name: "Peak memory in GB", ratio: large.bytes / 1e9, target: 2, detail: "loading, one change and the questions" },
    compare("An answer after one new record ÷ the first answer", large.afterWrite, large.first, 0.2),
    compare("The first answer from a million shipments ÷ from a tenth", large.first, small.first, 12),
    compare("Warm answers from a million shipments ÷ from a tenth", warmOf(large), warmOf(small), 12),
  ];
}
