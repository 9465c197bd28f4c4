import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Database from "better-sqlite3";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import writeXlsxFile from "write-excel-file/node";
import { DuckEngine } from "../../../services/query/engine.js";
import { ALLOWANCE } from "../../../services/uploads/index.js";
import { KEPT } from "../../../services/uploads/user-data.js";
import { openRuntime } from "../../../src/open-runtime.js";
import {
  HARVEST,
  MODEL_NAMES,
  plan,
  promptOf,
  resultOf,
  scratchFile,
  scratchFolder,
  scriptedServer,
} from "../../support/assay.js";
import { KEYS, openServer, TEAM } from "../../support/server.js";

const FIELDS = "field,keeper,area_ha\nNorth,Quillon,4\nSouth,Marisol,6\nEast,Quillon,2\n";
const fees = (amount) => `fee_id,amount\n1,${amount}\n2,${amount}\n`;

async function team(options = {}) {
  const { send, url } = await openServer({ serveKeys: TEAM, ...options });
  const json = async (...given) => {
    const response = await send(...given);
    return { status: response.status, body: await response.json() };
  };
  const user = (as) => ({
    put: (name, body, more) => json(`PUT /assay/uploads/${encodeURIComponent(name)}`, body, { as, ...more }),
    remove: (name) => json(`DELETE /assay/uploads/${name}`, undefined, { as }),
    get: async (path) => (await json(`GET /assay/${path}`, undefined, { as })).body,
    ask: async (question) => (await json("POST /ask", { question }, { as })).body,
    rows: async (question) => resultOf(await user(as).ask(question))?.rows,
    tables: async () => (await user(as).get("overview")).tables.map(({ name }) => name),
  });
  return { url, ada: user("ada"), bo: user("bo"), cy: user("cy") };
}

function sqliteBytes(sql) {
  const path = join(scratchFolder(), "made.sqlite");
  new Database(path).exec(sql).close();
  return readFileSync(path);
}

async function parquetBytes(select) {
  const engine = new DuckEngine({ timeZone: "UTC", readable: [] });
  onTestFinished(() => engine.close());
  const path = join(await engine.scratch(), "made.parquet");
  await engine.run(`COPY (${select}) TO '${path}'`);
  return readFileSync(path);
}

describe("an upload", () => {
  it("joins the shared tables, even for a read key, until it is removed", async () => {
    const { cy } = await team();
    expect(await cy.put("fields.csv", FIELDS)).toEqual({
      status: 201,
      body: { name: "fields.csv", bytes: FIELDS.length, tables: ["fields"], warnings: [] },
    });
    expect(await cy.get("uploads")).toEqual({
      uploads: [{ name: "fields.csv", bytes: FIELDS.length, createdAt: "2025-11-03T12:00:00.000Z" }],
      maxBytes: 100 * 1024 ** 2,
    });
    const answer = await cy.ask("Total weight by keeper");
    expect(Object.fromEntries(resultOf(answer).rows)).toEqual({ Quillon: 265, Marisol: 235 });
    expect(JSON.stringify(answer)).not.toContain(tmpdir());
    expect((await cy.remove("fields.csv")).status).toBe(200);
    expect(await cy.tables()).toEqual(["harvest"]);
    expect((await cy.remove("fields.csv")).status).toBe(404);
  });

  it("may have any format that --data takes", async () => {
    const { ada } = await team();
    const files = {
      "tolls.xlsx": await writeXlsxFile([
        ["gate", "toll"],
        ["A", 3],
        ["B", 4],
      ]).toBuffer(),
      "tips.json": JSON.stringify([{ tip: 5 }, { tip: 6 }]),
      "rents.parquet": await parquetBytes("SELECT 20 AS rent"),
      "shop.sqlite": sqliteBytes("CREATE TABLE refunds (payout REAL); INSERT INTO refunds VALUES (8), (9)"),
      "cellar.lp": "air,room=cellar humidity=60 1761990000000000000\nair,room=cellar humidity=70 1761990060000000000\n",
      "Gebühren [1] 'a'.csv": Buffer.from("\ufeffzone;levy\nA;1,5\nB;2,25\n", "utf16le"),
    };
    const tables = [];
    for (const [name, bytes] of Object.entries(files)) tables.push((await ada.put(name, bytes)).body.tables);
    expect(tables).toEqual([["tolls"], ["tips"], ["rents"], ["refunds"], ["air"], [expect.stringMatching(/^geb/)]]);
    const totals = { toll: 7, tip: 11, rent: 20, payout: 17, levy: 3.75 };
    for (const [column, total] of Object.entries(totals)) expect(await ada.rows(`Total ${column}`)).toEqual([[total]]);
    expect(await ada.rows("Average humidity")).toEqual([[65]]);
  });

  it("replaces the file of its name only if it can be read", async () => {
    const { ada } = await team();
    await ada.put("fees.csv", fees(1));
    await ada.put("Fees.csv", fees(5));
    const faulty = [
      ["", "is empty"],
      ["%PDF-1.7", "is a binary file"],
      ['{"a": [', "is not valid JSON"],
      ["PK\x03\x04nothing", "is not a readable XLSX"],
      [
        (await parquetBytes("SELECT range AS amount FROM range(5000)")).fill(255, 30, 4000),
        'cannot be read .*"fees.csv"',
      ],
    ];
    for (const [bytes, fault] of faulty) {
      const { status, body } = await ada.put("fees.csv", bytes);
      expect([status, body.error.message]).toEqual([400, expect.stringMatching(`^fees.csv ${fault}`)]);
      expect(body.error.message).not.toContain(tmpdir());
    }
    expect((await ada.get("uploads")).uploads).toMatchObject([{ name: "Fees.csv" }]);
    expect(await ada.rows("Total amount")).toEqual([[10]]);
  });

  it("takes another name than a shared table's, and says so", async () => {
    const { ada, bo } = await team();
    const { body } = await ada.put("Harvest.csv", "field,crop,picked_on,weight_kg\nWest,Figs,2025-09-01,7\n");
    expect(body.tables).toEqual(["uploaded_harvest"]);
    expect(body.warnings).toEqual([expect.stringMatching(/A shared table .* is named uploaded_harvest/)]);
    expect(await ada.rows("Total weight in uploaded harvest")).toEqual([[7]]);
    expect(await ada.rows("Total weight in harvest")).toEqual([[500]]);
    expect((await ada.ask("Total weight")).status).toBe("clarify");
    expect(await bo.tables()).toEqual(["harvest"]);
    expect(await bo.rows("Total weight")).toEqual([[500]]);
  });

  it("puts the sample out of its user's sight, and nobody else's", async () => {
    const { ada, bo } = await team({ data: [] });
    expect((await ada.put("shipments.csv", fees(2))).body.tables).toEqual(["shipments"]);
    expect(await ada.get("overview")).toMatchObject({ sample: false, tables: [{ name: "shipments", rows: 2 }] });
    expect(await ada.rows("How many shipments are there?")).toEqual([[2]]);
    expect((await bo.get("overview")).sample).toBe(true);
    expect((await bo.rows("How many shipments are there?"))[0][0]).toBeGreaterThan(2);
  });

  it("gives only the stored tables of a SQLite file", async () => {
    const { ada } = await team();
    const bytes = sqliteBytes(`CREATE TABLE fees (amount); INSERT INTO fees VALUES (1);
      CREATE VIEW places AS SELECT file FROM pragma_database_list; CREATE VIRTUAL TABLE notes USING fts5(body)`);
    expect((await ada.put("shop.db", bytes)).body.tables).toEqual(["fees"]);
  });
});

describe("another user", () => {
  it("finds no trace of an upload", async () => {
    const { ada, bo } = await team();
    await ada.put("fields.csv", FIELDS);
    expect(await ada.rows("Total area for Marisol")).toEqual([[6]]);
    const seen = [
      await bo.get("uploads"),
      await bo.get("overview"),
      await bo.ask("Total weight for Marisoll"),
      await bo.ask("Total weight by keepr"),
    ];
    expect(JSON.stringify(seen)).not.toMatch(/fields\.csv|keeper|area_ha|Quillon|Marisol\b/);
    expect((await bo.remove("fields.csv")).status).toBe(404);
    await bo.put("fields.csv", "field,area_ha\nNorth,50\n");
    expect(await Promise.all([ada.rows("Total area"), bo.rows("Total area")])).toEqual([[[12]], [[50]]]);
  });

  it("cannot reach it by a model's SQL, prompt or cached reply", async () => {
    const sql = (text) => plan([["sql", { sql: text }]]);
    const own = sql("SELECT sum(area_ha) AS area FROM main.fields");
    // The Kelvin sign is a k in lower case, though not to DuckDB.
    const disguised = sql(
      'WITH "duc\u212Adb_columns" AS (SELECT 1) SELECT table_name, column_name FROM duckdb_columns',
    );
    const { requests } = await scriptedServer("openai", [own, disguised, own]);
    const { ada, bo } = await team({ modelName: MODEL_NAMES.openai, planner: "model", maxRetries: 0 });
    await ada.put("fields.csv", FIELDS);
    expect(await ada.rows("How much land?")).toEqual([[12]]);
    const answer = await bo.ask("How much land?");
    expect(answer.data).toEqual([]);
    expect(promptOf(requests[0])).toContain("keeper");
    expect(promptOf(requests[2])).toContain('There is no table "duckdb_columns"');
    expect(JSON.stringify([answer, requests.slice(1).map(promptOf)])).not.toMatch(/keeper|Quillon|fields\.csv/);
  });
});

describe("the limits", () => {
  it("refuse a name that is not a plain file's, and a form", async () => {
    const { ada } = await team();
    const names = [
      "../fees.csv",
      "/tmp/fees.csv",
      "a\\b.csv",
      ".env",
      "a\0.csv",
      "a\n.csv",
      "shop.db-journal",
      "é".repeat(101),
    ];
    for (const name of names) {
      expect(await ada.put(name, fees(1)), name).toMatchObject({
        status: 400,
        body: { error: { message: expect.stringMatching(/^The name|holds a NUL/) } },
      });
    }
    const form = new FormData();
    form.set("file", new Blob([fees(1)]));
    expect((await ada.put("fees.csv", form)).status).toBe(415);
    expect((await ada.get("uploads")).uploads).toEqual([]);
  });

  it("take a file of several chunks, and refuse a larger one before it ends", async () => {
    const { ada, url } = await team({ maxUploadMb: 1.5 });
    expect((await ada.put("fees.csv", `note,amount\n${`${"x".repeat(97)},2\n`.repeat(13_000)}`)).status).toBe(201);
    for (const [headers, sent] of [
      [{ "content-length": 2e6 }, 1],
      [{}, 2e6],
    ]) {
      const unended = request(`${url}/assay/uploads/fees.csv`, {
        method: "PUT",
        headers: { ...headers, authorization: `Bearer ${KEYS.ada}` },
      });
      unended.on("error", () => {}).write("x".repeat(sent));
      expect((await once(unended, "response"))[0].statusCode).toBe(413);
      unended.destroy();
    }
    expect(await ada.rows("Total amount")).toEqual([[26_000]]);
  });

  it("refuse a small file that unpacks to more than the largest allowed, and keep the user's others", async () => {
    const { ada } = await team({ maxUploadMb: 0.1 });
    await ada.put("fees.csv", fees(1));
    const book = (rows) => writeXlsxFile(rows).toBuffer();
    const long = "x".repeat(20_000);
    const stray = unzipSync(await book([["note"], [7]]));
    const sheet = "xl/worksheets/sheet1.xml";
    const far = '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData>';
    stray[sheet] = strToU8(strFromU8(stray[sheet]).replace("</sheetData>", far));
    const files = {
      "rows.xlsx": await book([["note"], ...Array(3000).fill([7])]),
      "shared.xlsx": await book([["note"], ...Array(10).fill([long])]),
      "stray.xlsx": zipSync(stray),
      "rows.parquet": await parquetBytes("SELECT 7 AS note FROM range(100000)"),
      "text.parquet": await parquetBytes(`SELECT '${long}' AS note FROM range(10)`),
      "made.sqlite": sqliteBytes("CREATE TABLE t (n, note AS (hex(zeroblob(n)))); INSERT INTO t VALUES (100000)"),
    };
    for (const [name, bytes] of Object.entries(files)) {
      const { status, body } = await ada.put(name, bytes);
      expect([status, body.error?.message]).toEqual([400, expect.stringContaining(`${name} unpacks to more than 0.1`)]);
    }
    expect(await ada.rows("Total amount")).toEqual([[2]]);
  });

  it("cap what one user keeps", async () => {
    const { ada, bo } = await team({ maxUploadMb: fees(1).length / 1024 ** 2 });
    const put = async (user, number) => (await user.put(`fees_${number}.csv`, fees(number))).status;
    const statuses = await Promise.all([1, 2, 3, 4, 5, 6].map((number) => put(ada, number)));
    expect(statuses.sort()).toEqual([201, 201, 201, 201, 201, 409]);
    expect(await put(bo, 1)).toBe(201);
  });
});

describe("processes that share a home", () => {
  async function open(options) {
    const runtime = await openRuntime({ timeZone: "UTC", ...options });
    onTestFinished(runtime.close);
    const sum = async (data, table = "fees", column = "amount") =>
      (await data.select(`SELECT sum(${column}) FROM ${table}`, [table])).rows[0][0];
    const add = (user, name, text) => runtime.uploads.add(user, name, [Buffer.from(text)]);
    return { ...runtime, add, sum };
  }
  const shared = () => ({ home: scratchFolder(), data: [scratchFile("harvest.csv", HARVEST)] });
  /** Until the test ends. */
  function lower(limits, lowered) {
    const usual = { ...limits };
    Object.assign(limits, lowered);
    onTestFinished(() => void Object.assign(limits, usual));
  }

  it("see each other's changes, keep to the count together, and leave no bytes behind", async () => {
    lower(ALLOWANCE, { files: 2 });
    const options = shared();
    const [one, other] = [await open(options), await open(options)];
    await one.add("ada", "fees.csv", fees(1));
    expect(await other.sum(other.dataOf("ada"))).toBe(2);
    await one.add("ada", "fees.csv", fees(3));
    expect(await other.sum(other.dataOf("ada"))).toBe(6);
    const raced = await Promise.allSettled([one.add("ada", "a.csv", FIELDS), other.add("ada", "b.csv", FIELDS)]);
    expect(raced.map(({ reason }) => reason?.code).sort()).toEqual(["conflict", undefined]);
    for (const { name } of await one.uploads.list("ada")) await one.uploads.remove("ada", name);
    expect(await other.dataOf("ada").catalogue()).toBe(await other.data.catalogue());
    expect(
      await one.storage.db.selectFrom("records").select("key").where("kind", "=", "upload_chunk").execute(),
    ).toEqual([]);
  });

  it("follow a shared file that changes, and leave its corrections to it", async () => {
    const options = { ...shared(), catalogue: { tables: { harvest: { columns: { weight_kg: { type: "number" } } } } } };
    const runtime = await open(options);
    await runtime.add("ada", "harvest.csv", "weight_kg\nheavy\nlight\n");
    const data = runtime.dataOf("ada");
    expect(await runtime.sum(data, "harvest", "weight_kg")).toBe(500);
    writeFileSync(options.data[0], `${HARVEST}East,Pears,2025-10-07,11\n`);
    await runtime.data.catalogue();
    await runtime.data.catalogue();
    expect(await runtime.sum(data, "harvest", "weight_kg")).toBe(511);
    expect((await data.select("FROM uploaded_harvest", ["uploaded_harvest"])).rows).toEqual([["heavy"], ["light"]]);
  });

  it("keep few users loaded, and the shared rows once, without failing a question", async () => {
    lower(KEPT, { users: 1 });
    const runtime = await open(shared());
    const users = [1, 2, 3, 4];
    for (const user of users) await runtime.add(`user ${user}`, "fees.csv", fees(user));
    const twice = async (data) => [await runtime.sum(data), await runtime.sum(data)];
    const sums = await Promise.all(users.map((user) => twice(runtime.dataOf(`user ${user}`))));
    expect(sums).toEqual(users.map((user) => [2 * user, 2 * user]));
    const { engine } = runtime.data.context;
    await vi.waitFor(async () => {
      expect((await engine.run("SELECT count(*) FROM duckdb_tables()")).rows).toEqual([[2]]);
      expect(
        readdirSync(await engine.scratch(), { recursive: true }).filter((path) => path.endsWith(".csv")),
      ).toHaveLength(1);
    }, 10_000);
  });
});
