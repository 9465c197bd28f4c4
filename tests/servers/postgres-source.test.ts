import { once } from "node:events";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import fc from "fast-check";
import pg from "pg";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { queryTool } from "../../nodes/specialists/db/query.js";
import { sqlTool } from "../../nodes/specialists/db/sql.js";
import { postgresName } from "../../services/query/sql/postgres.js";
import { describeForModel } from "../../services/sources/catalogue/relevant.js";
import { openRuntime } from "../../src/open-runtime.js";
import { queriesOn, schemas, ZONES } from "../services/query/generated.js";
import { by, count, during, is, open, sum, table } from "../services/query/set-up.js";
import { HARVEST, openAssay, scratchFile, scratchFolder } from "../support/assay.js";
import { rounded } from "../support/influxdb.js";
import { runSql, startPostgres } from "../support/postgres.js";
import { insertRows } from "../support/postgres-copy.js";

const SCHEMAS = Number(process.env.PROPERTY_SCHEMAS ?? 5);
const QUERIES = 30;
const PASSWORD = "s3cret,Pa55word";
const SOON = { timeout: 20_000, interval: 100 };

let server;
beforeAll(async () => {
  server = await startPostgres();
}, 60_000);
afterAll(() => server?.stop());

async function database(sql) {
  const url = await server.database();
  if (sql) await runSql(url, sql);
  return url;
}

/** The db specialist's tools over some data. Closed when the test ends. */
async function connect(data, options = {}) {
  const runtime = await openRuntime({ home: scratchFolder(), data: [data].flat(), timeZone: "UTC", ...options });
  onTestFinished(() => runtime.close());
  const tools = { data: runtime.data, settings: runtime.settings, signal: new AbortController().signal };
  const ask = async (query, more) => queryTool.run(query, { ...tools, ...more });
  const catalogue = () => runtime.data.catalogue();
  return {
    runtime,
    ask,
    catalogue,
    sql: (sql, more) => sqlTool.run({ sql }, { ...tools, ...more }),
    tables: async () => Object.fromEntries((await catalogue()).tables.map((each) => [each.name, each])),
    /** Fails unless PostgreSQL ran the query. */
    async rows(query) {
      const result = await ask(query);
      expect(ranThere(result), result.query).toBe(true);
      return result.table.rows;
    },
  };
}

const ranThere = ({ query }) => /FROM \w+\./.test(query);
const sorted = (rows) =>
  rounded(rows)
    .map((row) => JSON.stringify(row))
    .sort();
const sessions = async (url, where = "true") =>
  (
    await runSql(
      url,
      `SELECT FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'assay-data' AND ${where}`,
    )
  ).length;

describe("the same rows as DuckDB", () => {
  const NUMBERS = ["numeric", "float8", "real", "money"];

  /** Text is under a collation that sorts otherwise than by code point. */
  async function load(tables, number) {
    const url = await database();
    for (const { name, columns, rows, key = [] } of tables) {
      const typeOf = ({ name, type }) =>
        ({ text: 'text COLLATE "en-x-icu"', timestamp: "timestamptz", number: name === "size" ? number : "int" })[
          type
        ] ?? type;
      const parts = [
        ...columns.map((each) => `${each.name} ${typeOf(each)}`),
        ...key.map((each) => `PRIMARY KEY (${each})`),
      ];
      await runSql(url, `CREATE TABLE ${name} (${parts})`);
      await insertRows(
        url,
        name,
        columns.map((each) => each.name),
        rows,
      );
    }
    const links = tables.flatMap(({ name, links = [] }) =>
      links.map((link) => `ALTER TABLE ${name} ADD FOREIGN KEY (${link.columns}) REFERENCES ${link.table} NOT VALID`),
    );
    await runSql(url, links.join(";"));
    return url;
  }

  async function agree(there, here, query) {
    const [given, expected] = await Promise.all([there.ask(query), queryTool.run(query, here.tools)]);
    const about = `${JSON.stringify(query)}\n${given.query}`;
    const form = query.select && !query.orderBy ? sorted : rounded;
    expect(form(given.table.rows), about).toEqual(form(expected.table.rows));
    return given;
  }

  test("for generated schemas and queries, nearly all of which run in the server", { timeout: 600_000 }, async () => {
    let [pushed, filled] = [0, 0];
    for (const [index, generated] of fc.sample(schemas, { seed: 23, numRuns: SCHEMAS }).entries()) {
      const tables = generated.map(({ labelColumns, ...rest }) => rest);
      const timeZone = ZONES[index % ZONES.length];
      const there = await connect(await load(tables, NUMBERS[index % NUMBERS.length]), { timeZone });
      const here = open(tables, { timeZone });
      for (const query of fc.sample(queriesOn(tables), { seed: index, numRuns: QUERIES })) {
        const result = await agree(there, here, query);
        if (ranThere(result)) pushed++;
        if (result.table.rows.some((row) => row.at(-1))) filled++;
      }
    }
    expect(pushed).toBeGreaterThan(0.98 * SCHEMAS * QUERIES);
    expect(filled).toBeGreaterThan(0.4 * SCHEMAS * QUERIES);
  });

  test("for arithmetic, shares, rankings, inner queries and letter case", async () => {
    const trips = table(
      "trips",
      "id:number driver crates:number load_kg:number planned:date left_at:timestamp paid:boolean",
      [
        [1, "Émile", 7, 2_000_000_000, "2024-03-30", "2024-03-31T22:30:00Z", true],
        [2, "émile", 2, 2_000_000_000, "2024-03-31", "2024-03-31T21:30:00Z", false],
        [3, "Zoe", 2, 3, "2024-04-01", "2024-04-07T12:00:00Z", null],
        [4, "adam", 0, null, null, null, true],
        [5, null, null, 5, "2024-12-30", "2025-01-01T00:00:00Z", true],
        [6, "", 2, 5, "2024-12-29", "2024-10-27T00:30:00Z", false],
      ],
      { key: ["id"] },
    );
    const timeZone = "Europe/Madrid";
    const [there, here] = [await connect(await load([trips]), { timeZone }), open([trips], { timeZone })];
    const of = (left, op, right) => ({ left, op, right });
    const ranked = (column, direction) => ({ select: ["id", column], orderBy: [{ column, direction }], limit: 4 });
    for (const query of [
      {
        measures: [sum(of("load_kg", "/", "crates")), sum(of("load_kg", "*", "crates")), sum("load_kg", { unit: "g" })],
      },
      {
        measures: [
          { fn: "ratio", left: sum("crates"), right: count() },
          { fn: "mean", column: "paid" },
        ],
      },
      {
        measures: [
          { fn: "mean", column: of("left_at", "-", "planned") },
          { fn: "max", column: "left_at" },
        ],
      },
      {
        measures: [
          { fn: "correlation", column: "crates", with: "load_kg" },
          { fn: "min", column: "driver" },
        ],
      },
      { measures: [{ fn: "share", of: count() }], groupBy: by("paid") },
      { measures: [count()], groupBy: by({ column: "planned", part: "week" }, { column: "left_at", part: "week" }) },
      { measures: [sum("crates")], groupBy: by("driver"), limit: 3 },
      { measures: [count()], groupBy: by("driver"), limit: 1, limitPer: by("paid") },
      { measures: [count()], filters: [is("driver", "ÉMILE")] },
      { measures: [count()], filters: [{ column: "driver", op: "ends_with", value: "ILE" }] },
      { measures: [count()], filters: [{ column: "driver", op: ">", value: "b" }] },
      { measures: [count()], filters: [during("left_at", "2024-04-01", "2024-04-01")] },
      { select: ["id"], filters: [{ column: "left_at", op: "=", other: "planned" }] },
      {
        select: ["id"],
        filters: [
          { column: "crates", op: "<", query: { table: "trips", measures: [{ fn: "mean", column: "crates" }] } },
        ],
      },
      {
        select: ["id"],
        filters: [
          { column: "driver", op: "in", query: { table: "trips", select: ["driver"], filters: [is("paid", true)] } },
        ],
      },
      ranked("driver", "asc"),
      ranked("driver", "desc"),
      ranked("crates", "desc"),
      { select: ["id", "planned", "left_at", "paid"] },
    ]) {
      const result = await agree(there, here, { table: "trips", ...query });
      expect(ranThere(result), result.query).toBe(true);
    }
    const unknownThere = await agree(there, here, { table: "trips", measures: [{ fn: "max", column: "paid" }] });
    expect(ranThere(unknownThere)).toBe(false);
  });
});

describe("the catalogue", () => {
  const SHOP = `
    CREATE TABLE "Buyer" ("BuyerId" int PRIMARY KEY, "Name" text, "Town" varchar(20));
    CREATE TABLE "Order" ("OrderId" int PRIMARY KEY, "Who" int REFERENCES "Buyer", "PlacedOn" date, "Amt" numeric(8, 2));
    COMMENT ON COLUMN "Order"."Amt" IS 'Takings';
    COMMENT ON TABLE "Order" IS 'One row for each basket that was paid for';
    INSERT INTO "Buyer" VALUES (1, 'Ada', 'Lyon'), (2, 'Bram', 'Ghent'), (3, 'Cleo', 'Lyon');
    INSERT INTO "Order" VALUES (1, 1, '2025-01-05', 10.10), (2, 2, '2025-02-01', 20.20), (3, 3, '2025-03-09', 0.20)`;

  test("has keys, links, comments, counts, ranges and values, and plain questions run in the server", async () => {
    const url = await database(SHOP);
    const { tables, catalogue, runtime } = await connect(url);
    const { order, buyer } = await tables();
    expect(order).toMatchObject({ rowCount: 3, key: ["order_id"], dateColumn: "placed_on" });
    expect(order.links).toEqual([{ columns: ["who"], table: "buyer", targets: ["buyer_id"] }]);
    expect(order.columns[2]).toMatchObject({ type: "date", min: "2025-01-05", max: "2025-03-09", missing: 0 });
    expect(buyer.columns[2].values).toEqual(["Ghent", "Lyon"]);
    expect(await describeForModel("orders", await catalogue(), runtime.data)).toContain(
      "each basket that was paid for",
    );

    const answer = await (await openAssay({ data: [url] })).ask("Total takings in Lyon this year");
    expect(answer.data[0]).toMatchObject({ rows: [[10.3]], source: `PostgreSQL ${url.split("@")[1]}` });
    expect(Object.values((await runSql(url, answer.data[0].query))[0])).toEqual(["10.30"]);
  });

  test("finds the keys and links that are not declared, also of views, unless rows contradict them", async () => {
    const { tables, ask } = await connect(
      await database(`
        CREATE VIEW farms AS SELECT * FROM (VALUES (1, 'Hill'), (2, 'Dale')) AS farm(farm_id, name);
        CREATE TABLE barns AS SELECT * FROM (VALUES (1, 'Old'), (1, 'New')) AS barn(barn_id, name);
        CREATE TABLE bales AS SELECT * FROM (VALUES (1, 1, 5), (1, 1, 5), (2, 1, 7)) AS bale(farm_id, barn_id, weight_kg)`),
    );
    const { farms, barns, bales } = await tables();
    expect([farms.key, barns.key, bales.links.map((link) => link.table)]).toEqual([["farm_id"], [], ["farms"]]);
    const { warnings } = await ask({ table: "bales", measures: [sum("weight_kg")] });
    expect(warnings).toEqual(["The table bales has 1 duplicate row, which counts like any other."]);
  });

  test("reads every kind of column alike in the server and in a scan", async () => {
    const { tables, rows, sql, ask } = await connect(
      await database(`
        CREATE TYPE mood AS ENUM ('calm', 'cross', 'unused');
        CREATE DOMAIN score AS smallint;
        CREATE DOMAIN mark AS score;
        CREATE TABLE things (id bigint PRIMARY KEY, mood mood, token uuid, extra jsonb, tags text[], photo bytea,
          cost money, ratio real, level numeric, mark mark, took interval, code char(5), until date, opens time);
        INSERT INTO things VALUES
          (9007199254740993, 'calm', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', '{"a": 1}', '{red,big}', '\\x00', 1234.5, 0.1,
            1.5, 3, '1 hour', 'ab', '2025-01-01', '08:30'),
          (9007199254740992, 'cross', NULL, NULL, '{}', NULL, NULL, 'Infinity', 'NaN', NULL, NULL, NULL, 'infinity', NULL);
        CREATE TABLE parts (owner bigint REFERENCES things); INSERT INTO parts VALUES (9007199254740993)`),
    );
    const expected = [
      [
        "9007199254740993",
        "calm",
        "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11",
        '{"a": 1}',
        "red, big",
        1234.5,
        0.1,
        1.5,
        3,
        3600,
        "ab",
        "2025-01-01",
        "08:30:00",
      ],
      ["9007199254740992", "cross", ...Array(11).fill(null)],
    ];
    expect(await rows({ table: "things" })).toEqual(expected);
    expect((await sql("SELECT * FROM things")).table.rows).toEqual(expected);
    expect((await tables()).things.columns[1].values).toEqual(["calm", "cross", "unused"]);
    expect(await rows({ table: "things", measures: [count()], filters: [is("tags", "BIG")] })).toEqual([[1]]);
    expect(await rows({ table: "parts", select: ["owner", "things.mood"] })).toEqual([["9007199254740993", "calm"]]);
    const total = await ask({ table: "things", measures: [sum("level")] });
    expect(total.table.rows).toEqual([[1.5]]);
    expect(total.warnings).toContain("Cells of level that are NaN or infinite count as missing: 1.");
  });

  test("keeps odd names as names, and a user's text as text", async () => {
    const texts = ['\'; DROP TABLE "user"; --', "back\\slash\\", "two\nlines", "$1 $& 100%_", "x\nLIMIT 1"];
    const url = await database(`
      CREATE TABLE "user" ("select" text, "a ""b""; --" int, "A B" int, "line\nbreak\\" int, "%" int, "grant" int);
      DO $$ BEGIN EXECUTE format('ALTER DATABASE %I SET standard_conforming_strings = off', current_database()); END $$`);
    await runSql(url, 'INSERT INTO "user" SELECT unnest($1::text[]), 1, 2, 3, 4, 5', [texts]);
    const { rows, tables } = await connect(url);
    const names = (await tables()).user.columns.map(({ name }) => name);
    expect(names).toEqual(["select", "a_b", "a_b_2", "line_break", "column_5", "grant"]);
    const file = open([
      table(
        "user",
        "select",
        texts.map((text) => [text]),
      ),
    ]);
    const nested = (text) => ({
      table: "user",
      measures: [count()],
      groupBy: by("select"),
      overGroups: "sum",
      filters: [is("select", text)],
    });
    for (const text of texts) {
      expect(await rows({ table: "user", filters: [is("select", text)] })).toEqual([[text, 1, 2, 3, 4, 5]]);
      expect([await rows(nested(text)), await file.rows(nested(text))]).toEqual([[[1]], [[1]]]);
    }
    const keywords = await runSql(url, "SELECT word FROM pg_get_keywords() WHERE catcode IN ('R', 'T')");
    expect(keywords.filter(({ word }) => postgresName(word) === word)).toEqual([]);
  });

  test("offers each schema's tables once, and none of Assay's own or of a job queue", async () => {
    const url = await database(`
      CREATE TABLE sales (day date, amount int) PARTITION BY RANGE (day);
      CREATE TABLE sales_old PARTITION OF sales FOR VALUES FROM (MINVALUE) TO ('2025-01-01');
      CREATE TABLE sales_new PARTITION OF sales FOR VALUES FROM ('2025-01-01') TO (MAXVALUE);
      INSERT INTO sales VALUES ('2024-06-01', 1), ('2025-06-01', 2);
      CREATE SCHEMA archive; CREATE TABLE archive.sales AS SELECT 40 AS amount; CREATE TABLE archive.notes (body text)`);
    const { default: PgBoss } = await import("pg-boss");
    await runSql(url, PgBoss.getConstructionPlans("elsewhere"));
    const { tables, rows, ask } = await connect(url, { databaseUrl: url });
    expect(Object.keys(await tables())).toEqual(["sales", "notes", "archive_sales"]);
    expect(await rows({ table: "archive_sales", measures: [sum("amount")] })).toEqual([[40]]);
    const june = await ask({
      table: "sales",
      measures: [sum("amount")],
      filters: [during("day", "2025-06-01", "2025-06-30")],
    });
    expect(june.table.rows).toEqual([[2]]);
    expect(JSON.stringify(await runSql(url, `EXPLAIN ${june.query}`))).not.toContain("sales_old");
    const chosen = await connect(`${url}?schema=archive&schema=assay&schema=elsewhere`);
    expect(Object.keys(await chosen.tables())).toEqual(["notes", "sales"]);
  });

  test("holds only the tables and columns that the role may read", async () => {
    const url = await database(`${SHOP}; CREATE ROLE clerk LOGIN; CREATE TABLE wages (amount int);
      GRANT SELECT ON "Order" TO clerk; GRANT SELECT ("BuyerId", "Town") ON "Buyer" TO clerk`);
    const { tables, rows } = await connect(url.replace("assay@", "clerk@"));
    const found = await tables();
    expect(Object.keys(found)).toEqual(["buyer", "order"]);
    expect(found.buyer.columns.map(({ name }) => name)).toEqual(["buyer_id", "town"]);
    expect(await rows({ table: "buyer", measures: [count()], groupBy: by("order.amt"), limit: 1 })).toEqual([[0.2, 1]]);
  });

  test("figures count a new row and a new spelling at once, and a new table follows", async () => {
    const url = await database(SHOP);
    const { rows, tables } = await connect(url);
    const query = { table: "buyer", measures: [count()], filters: [is("town", "Lyon")] };
    expect(await rows(query)).toEqual([[2]]);
    await runSql(url, `INSERT INTO "Buyer" VALUES (4, 'Dov', 'LYON'); CREATE TABLE later (id int)`);
    expect(await rows(query)).toEqual([[3]]);
    await vi.waitFor(async () => expect(await tables()).toHaveProperty("later"), SOON);
  });
});

describe("a table larger than maxRows", () => {
  const PAYMENTS = `CREATE TABLE payments AS SELECT n AS id, CASE WHEN n > 24000 THEN 'late' ELSE 'ref ' || n END AS memo, 1 AS amount,
    CASE WHEN n < 25000 THEN 'EUR' ELSE 'USD' END AS currency FROM generate_series(1, 25000) AS n; ANALYZE`;

  test("is counted, searched and checked for mixed currencies in the server, and a cut is flagged", async () => {
    const { tables, rows, ask, sql, runtime } = await connect(await database(PAYMENTS), { maxRows: 100 });
    const { payments } = await tables();
    expect(payments.rowCount).toBe(25_000);
    expect(payments.columns.map(({ values }) => values)).toEqual([undefined, undefined, undefined, ["EUR", "USD"]]);
    expect(await rows({ table: "payments", measures: [sum("amount")], filters: [is("currency", "EUR")] })).toEqual([
      [24_999],
    ]);
    await expect(ask({ table: "payments", measures: [sum("amount")] })).rejects.toThrow(/in EUR and USD/);
    expect(await rows({ table: "payments", measures: [sum("amount", { where: [is("currency", "USD")] })] })).toEqual([
      [1],
    ]);
    expect(await runtime.data.findValues(["REF 9999"], { table: "payments", column: "memo" })).toHaveLength(1);
    expect(await runtime.data.findValues(["late"])).toMatchObject([{ column: "memo" }]);
    const list = await ask({ table: "payments", select: ["id"] });
    expect([list.table.rows.length, list.complete]).toEqual([100, false]);
    expect(await sql("SELECT count(*) AS n FROM payments")).toMatchObject({ complete: false });
  });

  test("one too slow to count still has its common values found, and claims no more than it knows", async () => {
    const url = await database(`CREATE TABLE raw AS SELECT n, CASE WHEN n = 30000 THEN 'Oslo' ELSE 'Lyon' END AS town
        FROM generate_series(1, 30000) AS n;
      CREATE SCHEMA slow;
      CREATE VIEW slow.visits AS SELECT town FROM raw WHERE n <> 29000 OR pg_sleep(n - n + 1.2)::text = ''`);
    const { tables, runtime } = await connect(`${url}?schema=slow`, { timeoutMs: 10_000 });
    const { rowCount, columns } = (await tables()).visits;
    expect([rowCount, columns[0].values, columns[0].missing]).toEqual([undefined, undefined, undefined]);
    expect(await runtime.data.findValues(["lyon"])).toMatchObject([{ column: "town", value: "Lyon" }]);
    const found = await runtime.data.findValues(["oslo", "lyon"], { table: "visits", column: "town" });
    expect(found.map(({ value }) => value)).toEqual(["Oslo", "Lyon"]);
  });

  test("joins a file through a scan", async () => {
    const url = await database(`CREATE TABLE crops (crop text PRIMARY KEY, family text);
      INSERT INTO crops VALUES ('Apples', 'Pome'), ('Pears', 'Pome'), ('Plums', 'Stone')`);
    const catalogue = { tables: { harvest: { columns: { crop: { references: "crops.crop" } } } } };
    const data = [scratchFile("harvest.csv", HARVEST), url];
    const query = { table: "harvest", measures: [sum("weight_kg")], groupBy: by("crops.family") };
    const whole = await (await connect(data, { catalogue })).ask(query);
    expect(whole).toMatchObject({
      complete: true,
      table: {
        rows: [
          ["Pome", 465],
          ["Stone", 35],
        ],
      },
    });
    expect(
      await (await connect(data, { catalogue, maxRows: 2 })).ask({ ...query, filters: [is("crops.family", "Pome")] }),
    ).toMatchObject({ complete: false });
  });
});

describe("faults", () => {
  /** A view that is quick until `pause` says otherwise. */
  const SLOW = `CREATE TABLE pause (seconds int); INSERT INTO pause VALUES (0);
    CREATE VIEW slow AS SELECT length(pg_sleep(seconds)::text) AS size FROM pause`;
  const ofSlow = { table: "slow", measures: [sum("size")] };

  async function slowed(options) {
    const url = await database(SLOW);
    const connected = await connect(url, options);
    await connected.catalogue();
    // The survey stays as it is, so that only the query meets the pause.
    const known = await connected.catalogue();
    vi.spyOn(connected.runtime.data, "catalogue").mockResolvedValue(known);
    await runSql(url, "UPDATE pause SET seconds = 600");
    return { url, ...connected };
  }
  const sleepers = (url) => sessions(url, "wait_event = 'PgSleep'");

  test("a view that writes is refused, and writes nothing", async () => {
    const url = await database(`CREATE TABLE log (n int);
      CREATE FUNCTION noted() RETURNS int AS 'INSERT INTO log VALUES (1) RETURNING n' LANGUAGE sql;
      CREATE VIEW writer AS SELECT noted() AS size`);
    const { ask } = await connect(url);
    await expect(ask({ table: "writer", measures: [sum("size")] })).rejects.toThrow(/read-only transaction/);
    expect(await runSql(url, "SELECT FROM log")).toEqual([]);
  });

  test("a slow query meets the time limit, and a slow view costs only its own facts", async () => {
    const url = await database(`${SLOW}; UPDATE pause SET seconds = 600`);
    const { ask, tables, rows } = await connect(url, { timeoutMs: 2500 });
    expect((await tables()).slow.rowCount).toBeUndefined();
    await expect(ask(ofSlow)).rejects.toMatchObject({
      code: "timeout",
      message: expect.stringMatching(/^PostgreSQL .*AGENT_TIMEOUT_MS/),
    });
    expect(await rows({ table: "pause", measures: [count()] })).toEqual([[1]]);
  });

  test.each([
    ["query", ({ ask }, more) => ask(ofSlow, more)],
    ["scan", ({ sql }, more) => sql("SELECT size FROM slow", more)],
  ])("cancelling a run stops its %s in the server", async (_, start) => {
    const { url, ...connected } = await slowed({ timeoutMs: 600_000 });
    const controller = new AbortController();
    const outcome = start(connected, { signal: controller.signal }).catch((error) => error);
    await vi.waitFor(async () => expect(await sleepers(url)).toBe(1), SOON);
    controller.abort(new Error("Stopped"));
    expect(await outcome).toMatchObject({ message: "Stopped" });
    await vi.waitFor(async () => expect(await sleepers(url)).toBe(0), SOON);
  });

  test("closing ends every connection, also one at work", async () => {
    const url = await database(SLOW);
    const assay = await openAssay({ data: [url], timeoutMs: 600_000 });
    await assay.ask("What data do you have?");
    const { ask, runtime, url: other } = await slowed({ timeoutMs: 600_000 });
    const outcome = ask(ofSlow).catch((error) => error);
    await vi.waitFor(async () => expect(await sleepers(other)).toBe(1), SOON);
    expect(await sessions(url)).toBeGreaterThan(0);
    await Promise.all([assay.close(), runtime.close()]);
    expect((await outcome).message).toMatch(/has been closed/);
    // Well before the pool would drop idle connections by itself.
    await vi.waitFor(async () => expect([await sessions(url), await sessions(other)]).toEqual([0, 0]), {
      timeout: 5000,
    });
  });

  test("a wrong password is named, and no password shows anywhere", async () => {
    const url = await database(`CREATE ROLE reader LOGIN PASSWORD ${pg.escapeLiteral(PASSWORD)};
      CREATE TABLE boats AS SELECT 1 AS id; GRANT SELECT ON boats TO reader`);
    await runSql(
      url,
      `DO $$ BEGIN EXECUTE format('COPY (VALUES (%L), (%L)) TO %L', 'host all reader 127.0.0.1/32 scram-sha-256',
      'host all all 127.0.0.1/32 trust', current_setting('hba_file')); END $$; SELECT pg_reload_conf()`,
    );
    const signedIn = (password) => url.replace("assay@", `reader:${password}@`);
    const wrong = await connect([signedIn(`${PASSWORD}x`), scratchFile("harvest.csv", HARVEST)]);
    const { problems, tables } = await wrong.catalogue();
    expect(tables.map(({ name }) => name)).toEqual(["harvest"]);
    expect(problems[0].message).toMatch(
      /^PostgreSQL .* refused the sign-in \(password authentication failed for user "reader"\)/,
    );

    const home = scratchFolder();
    const assay = await openAssay({ data: [signedIn(PASSWORD)], home });
    const answer = await assay.ask("How many boats are there?");
    expect(answer.data[0].rows).toEqual([[1]]);
    const { runtime } = await connect(signedIn(PASSWORD));
    const engine = await runtime.data.select("SELECT value FROM duckdb_settings()", []);
    const stored = readdirSync(home, { recursive: true })
      .map((name) => join(home, name))
      .flatMap((path) => (statSync(path).isFile() ? readFileSync(path, "latin1") : []));
    expect(JSON.stringify([problems, answer, engine, stored])).not.toContain("Pa55word");
  });

  test("a server that never answers, a missing database and an empty one are named", async () => {
    const silent = createServer((socket) => socket.resume()).listen(0, "127.0.0.1");
    await once(silent, "listening");
    onTestFinished(() => void silent.close());
    const url = await database();
    const addresses = [`postgres://assay@127.0.0.1:${silent.address().port}/mute`, `${url}_absent`, url];
    const { problems, sample } = await (await connect(addresses, { timeoutMs: 1500 })).catalogue();
    expect(sample).toBe(false);
    expect(problems.map(({ message }) => message)).toEqual([
      expect.stringMatching(/^PostgreSQL \S+\/mute did not answer/),
      expect.stringMatching(/_absent does not exist/),
      expect.stringMatching(/has no table that its role may read/),
    ]);
  });

  test("a server that is down costs only its own tables, until it is back", async () => {
    const url = await database("CREATE TABLE boats AS SELECT 1 AS id");
    const assay = await openAssay({ data: [url, scratchFile("harvest.csv", HARVEST)], offline: true });
    const boats = () => assay.ask("How many boats are there?");
    expect((await boats()).status).toBe("answered");
    await server.halt();
    try {
      expect((await boats()).message).toMatch(/PostgreSQL \S+ cannot be reached/);
      expect((await assay.ask("Total weight")).data[0].rows).toEqual([[500]]);
    } finally {
      await server.launch();
    }
    expect((await boats()).data[0].rows).toEqual([[1]]);
  });
});
