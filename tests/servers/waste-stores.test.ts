import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { stringify } from "csv-stringify/sync";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { postgresPlace } from "../../services/waste/postgres-place.js";
import { sampleRecords } from "../../services/waste/sample/index.js";
import { openRestStore } from "../../services/waste/stores/rest.js";
import { Settings } from "../../state/settings.js";
import { Kind } from "../../state/waste.js";
import { openAssay } from "../support/assay.js";
import { MONGODB_SERVERS, scratchDatabase } from "../support/mongodb.js";
import { startPostgres } from "../support/postgres.js";
import { clearConformance, storeConformance } from "../support/store-conformance.js";
import { create, shipment } from "../support/store-records.js";
import { startOlderApi } from "../support/waste-api-server.js";

const KEY = "a-key-for-tests";
const SAMPLE = sampleRecords("2025-11-03");
const RECORDS = fewer(SAMPLE, 60);

const QUESTIONS = [
  "How many shipments are there?",
  "Total weight of shipments by facility",
  "Contamination rate by carrier",
  "Acceptance rate by facility",
  "Number of contaminants by risk level",
  "Which facilities are near capacity?",
  "Show contaminated shipments from the past 30 days",
  "Top 5 shipments by weight",
  "Show all contracts",
  "How many shipment loads are there?",
  "How many shipment compositions are there?",
];
/** These rest on a shipment's producer, which the older API does not keep. */
const CONTRACT_QUESTIONS = ["Number of shipments by producer", "How many shipments are overweight?"];
const FROM_PRODUCER = /^(producer_id|contract_id|compliance|overweight|undeclared|lapsed)$/;

/** The last shipments and what belongs to them, since an API takes them one by one. */
function fewer(records, count) {
  const kept = new Set(records.shipments.slice(-count).map(({ id }) => id));
  const stays = (kind) => (record) =>
    kind === "shipments" ? kept.has(record.id) : !record.shipment_id || kept.has(record.shipment_id);
  return Object.fromEntries(Kind.options.map((kind) => [kind, records[kind].filter(stays(kind))]));
}

function writeCsvFiles(folder, records) {
  for (const [kind, list] of Object.entries(records)) {
    const rows = list.map(({ coordinates, ...fields }) => ({ ...fields, ...coordinates }));
    const columns = [...new Set(rows.flatMap(Object.keys))];
    const cast = { boolean: String, object: (items) => items.join(";") };
    writeFileSync(join(folder, `${kind}.csv`), stringify(rows, { header: true, columns, cast }));
  }
  return folder;
}

async function startServe(home) {
  const command = ["--import", "tsx", "src/cli/main.ts", "serve", "--port", "0", "--home", home];
  const env = { ...process.env, AGENT_SERVE_KEY: KEY, AGENT_LOG_LEVEL: "error" };
  const child = spawn(process.execPath, command, { env, stdio: ["ignore", "pipe", "inherit"] });
  const stop = async () => child.kill() && (await once(child, "exit"));
  for await (const line of createInterface(child.stdout)) return { url: /http:\S+/.exec(line)[0], stop };
  throw new Error("assay serve ended before it listened.");
}

const open = (options) => openAssay({ data: [], ...options });

async function tableOf(assay, question) {
  const answer = await assay.ask(question);
  expect(answer.status, `${question} ${answer.message}`).toBe("answered");
  const { columns, rows } = await assay.table(answer.result);
  // Sums of fractions may differ in their last digit with the order of adding.
  const rounded = (cell) => (typeof cell === "number" ? Number(cell.toPrecision(12)) : cell);
  return columns.map(({ name }, index) => [name, rows.map((row) => rounded(row[index]))]);
}

const [folder, home] = ["files", "home"].map((name) => mkdtempSync(join(tmpdir(), `assay-${name}-`)));
let served;
beforeAll(async () => {
  writeCsvFiles(folder, RECORDS);
  served = await startServe(home);
});
afterAll(async () => {
  await served?.stop();
  for (const path of [folder, home]) rmSync(path, { recursive: true });
});

const openServed = (wasteApiKey = KEY) => openRestStore(served.url, Settings.parse({ wasteApiKey }));

async function emptyServed() {
  await (await openServed()).clear();
  return openServed;
}

describe("the store on assay serve", () => {
  storeConformance(emptyServed);
  clearConformance(emptyServed);

  it("is refused with another key", async () => {
    await expect((await openServed("another")).position()).rejects.toMatchObject({ code: "bad_setting" });
  });
});

const post = (url, record) => {
  const headers = { "content-type": "application/json", authorization: `Bearer ${KEY}` };
  return fetch(`${url}/api/shipments`, { method: "POST", headers, body: JSON.stringify(record) });
};

/** Each gives the settings for an empty store, and the way in which another program adds a shipment to it. */
const BACK_ENDS = [
  {
    name: "PostgreSQL",
    async prepare() {
      const server = await startPostgres();
      onTestFinished(server.stop);
      const databaseUrl = await server.database();
      async function add(record) {
        const { own, close } = await postgresPlace(databaseUrl);
        await own.apply([create("shipments", record)]).finally(close);
      }
      return { settings: { databaseUrl }, add };
    },
  },
  ...MONGODB_SERVERS.map(({ name, start }) => ({
    name,
    async prepare() {
      const server = await start();
      onTestFinished(server.stop);
      const { url, db } = scratchDatabase(server);
      return { settings: { mongodbUrl: url }, add: (record) => db.collection("shipments").insertOne(record) };
    },
  })),
  {
    name: "assay serve",
    async prepare() {
      await emptyServed();
      return { settings: { wasteApiUrl: served.url, wasteApiKey: KEY }, add: (record) => post(served.url, record) };
    },
  },
  {
    name: "the older API",
    keepsProducers: false,
    async prepare() {
      const { url } = await startOlderApi();
      return { settings: { wasteApiUrl: url }, add: (record) => post(url, record) };
    },
  },
];

describe("questions after the same import", { timeout: 180_000 }, () => {
  const count = (table) => table[0][1][0];
  let expected;

  async function answersFromSqlite() {
    const assay = await open();
    await assay.importWaste(folder);
    const tables = new Map();
    for (const question of [...QUESTIONS, ...CONTRACT_QUESTIONS]) tables.set(question, await tableOf(assay, question));
    expect(count(tables.get(QUESTIONS[0]))).toBe(RECORDS.shipments.length);
    for (const [question, table] of tables) expect(count(table), question).toBeTruthy();
    return tables;
  }

  it.each(BACK_ENDS)("give SQLite's tables on $name, and see a later write", async (backEnd) => {
    const { prepare, keepsProducers = true } = backEnd;
    expected ??= await answersFromSqlite();
    const { settings, add } = await prepare();
    const assay = await open(settings);
    const { warnings } = await assay.importWaste(folder);
    expect(warnings).toEqual(keepsProducers ? [] : [expect.stringContaining("does not keep producer_id")]);

    const kept = (table) => table.filter(([name]) => keepsProducers || !FROM_PRODUCER.test(name));
    for (const question of [...QUESTIONS, ...(keepsProducers ? CONTRACT_QUESTIONS : [])])
      expect.soft(kept(await tableOf(assay, question)), question).toEqual(kept(expected.get(question)));

    await add(shipment("later", { facility_id: RECORDS.facilities[0].id }));
    expect(count(await tableOf(assay, QUESTIONS[0]))).toBe(RECORDS.shipments.length + 1);
  });

  it("say what they lack on an API that caps its lists and keeps no producers", async () => {
    const { url, tables } = await startOlderApi({ cap: 100 });
    for (const kind of Kind.options)
      for (const { producer_id, ...rest } of SAMPLE[kind])
        tables[kind].set(rest.id, kind === "contracts" ? { producer_id, ...rest } : rest);
    const assay = await open({ wasteApiUrl: url });
    for (const question of [
      "How many shipments are there?",
      "Contamination rate by facility",
      "How many shipment loads are there?",
    ])
      expect.soft((await assay.ask(question)).status, question).toBe("partial");
    expect((await assay.ask("How many facilities are there?")).status).toBe("answered");
    expect((await assay.ask(CONTRACT_QUESTIONS[1])).warnings).toContainEqual(expect.stringContaining("no producer"));
  });
});
