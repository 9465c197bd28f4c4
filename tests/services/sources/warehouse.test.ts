import { describe, expect, it } from "vitest";
import { AssayError } from "../../../state/errors.js";
import { cycle, ids, memorySource, openWarehouse } from "./set-up.js";

const names = (catalogue) => catalogue.tables.map(({ name }) => name);
const total = async (data, table) => (await data.select(`SELECT sum(amount) FROM ${table}`, [table])).rows[0][0];
const refuse = async () => {
  throw new AssayError("unavailable", "The ledger refused the connection.");
};

describe("scanning", () => {
  it("gives rows their types and catalogue names, with instants in the configured zone", async () => {
    const source = memorySource({
      "Ferry Trips": { LeftAt: ["2025-01-01T23:30:00Z", "2025-01-02T08:00:00"], "Fare (€)": [2.5, null] },
    });
    const { data } = openWarehouse([source], { timeZone: "Europe/Oslo" });
    const result = await data.select("SELECT left_at, fare FROM ferry_trips ORDER BY 1", ["ferry_trips"]);
    expect(result.rows).toEqual([
      ["2025-01-02T00:30:00", 2.5],
      ["2025-01-02T08:00:00", null],
    ]);
    expect(result.complete).toBe(true);
  });

  it("reads a table that a source has put in the engine", async () => {
    const sources = ({ engine }) => [
      {
        name: "native",
        version: async () => "1",
        async describe() {
          await engine.run(`CREATE TABLE own AS SELECT range::DOUBLE AS "Amount" FROM range(5)`);
          return [{ name: "fees", columns: [{ name: "Amount", type: "number" }] }];
        },
        scan: async () => ({ relation: "own" }),
      },
    ];
    expect(await total(openWarehouse(sources).data, "fees")).toBe(10);
  });

  it("keeps apart headers that would share a name", async () => {
    const { data } = openWarehouse([memorySource({ fees: { "Net Fee": [1], net_fee: [2], "?": [3] } })]);
    const result = await data.select("FROM fees", ["fees"]);
    expect(result.columns.map(({ name }) => name)).toEqual(["net_fee", "net_fee_2", "column_3"]);
    expect(result.rows).toEqual([[1, 2, 3]]);
  });

  it("counts cells that do not fit their column in a warning", async () => {
    const { data } = openWarehouse([memorySource({ fees: { amount: [1, "lost", 3, null] } })]);
    expect((await data.catalogue()).tables[0].columns[0].warnings).toEqual([
      "Cells of amount that are not a number count as missing: 1.",
    ]);
  });

  it.each([
    [5, true],
    [4, false],
  ])("with a cap of %i on five rows, says that the scan is complete: %s", async (maxRows, complete) => {
    const { data } = openWarehouse([memorySource({ fees: { amount: ids(5) } })], { maxRows });
    expect(await data.select("SELECT count(*) FROM fees", ["fees"])).toMatchObject({ rows: [[maxRows]], complete });
    expect((await data.catalogue()).tables[0].warnings).toHaveLength(complete ? 0 : 1);
  });

  it("passes on a source's word that it cut a scan short", async () => {
    const source = memorySource({ fees: { amount: [1] } }, { scan: async () => ({ rows: [[1]], complete: false }) });
    expect((await openWarehouse([source]).data.select("FROM fees", ["fees"])).complete).toBe(false);
  });

  it("offers the nearest names for a table that does not exist", async () => {
    const { data } = openWarehouse([memorySource({ fees: { amount: [1] } })]);
    await expect(total(data, "feez")).rejects.toMatchObject({
      code: "bad_query",
      message: expect.stringMatching(/Did you mean fees/),
    });
  });
});

describe("a source that runs queries", () => {
  const answer = { columns: [{ name: "count" }], rows: [[42]] };
  const remote = (tables) => memorySource(tables, { name: "remote", run: async () => answer });

  it("answers without being scanned", async () => {
    const source = remote({ fees: { amount: [1] } });
    expect(await openWarehouse([source]).data.pushDown({ table: "fees" }, ["fees"], answer)).toBe(answer);
    expect(source.scans).toBe(0);
  });

  it("must give the columns that it was asked for", async () => {
    const { data } = openWarehouse([remote({ fees: { amount: [1] } })]);
    const columns = [{ name: "a" }, { name: "b" }];
    await expect(data.pushDown({ table: "fees" }, ["fees"], { columns })).rejects.toThrow("do not fit the columns");
  });

  it("is scanned once for a join with another source", async () => {
    const source = remote({ fees: { amount: [1, 2] } });
    const { data } = openWarehouse([source, memorySource({ taxes: { amount: [2, 3] } })]);
    expect(await data.pushDown({ table: "fees" }, ["fees", "taxes"])).toBeUndefined();
    const join = () => data.select("SELECT amount FROM fees JOIN taxes USING (amount)", ["fees", "taxes"]);
    expect((await Promise.all([join(), join()])).map(({ rows }) => rows)).toEqual([[[2]], [[2]]]);
    expect(source.scans).toBe(1);
  });

  it("is not asked about a table that it knows by another name", async () => {
    const { data } = openWarehouse([memorySource({ fees: { amount: [1] } }), remote({ fees: { amount: [7] } })]);
    expect(await data.pushDown({ table: "fees_2" }, ["fees_2"])).toBeUndefined();
    expect(await total(data, "fees_2")).toBe(7);
  });

  it("flags a capped scan, but not the answers that it gives itself", async () => {
    const { data } = openWarehouse([remote({ fees: { amount: ids(5) } })], { maxRows: 2 });
    expect((await data.select("SELECT count(*) FROM fees", ["fees"])).complete).toBe(false);
    expect((await data.catalogue()).tables[0].warnings).toEqual([]);
  });
});

describe("a source that is down", () => {
  it("costs only its own tables, and is tried again", async () => {
    const ledger = memorySource({ fees: { amount: [1] } }, { name: "ledger", version: refuse });
    const { data } = openWarehouse([ledger, memorySource({ taxes: { amount: [5] } })]);
    expect((await data.catalogue()).problems).toEqual([
      { source: "ledger", code: "unavailable", message: "The ledger refused the connection." },
    ]);
    expect(await total(data, "taxes")).toBe(5);
    await expect(total(data, "fees")).rejects.toMatchObject({ code: "unavailable" });
    ledger.version = async () => "1";
    expect(names(await data.catalogue())).toEqual(["fees", "taxes"]);
  });

  it("is given up on when it hangs", async () => {
    const ledger = memorySource({}, { name: "ledger", version: () => new Promise(() => {}) });
    const { data } = openWarehouse([ledger], { timeoutMs: 20 });
    expect((await data.catalogue()).problems[0].message).toMatch(/ledger did not answer.*AGENT_TIMEOUT_MS/);
  });

  it("does not hand its table's name to another source's table", async () => {
    const ledger = memorySource({ fees: { amount: [1] } });
    const { data } = openWarehouse([ledger, memorySource({ fees: { amount: [9] } })]);
    await data.catalogue();
    ledger.version = refuse;
    expect(names(await data.catalogue())).toEqual(["fees_2"]);
  });
});

describe("sample data", () => {
  const sample = () => memorySource({ demo: { amount: [1] } }, { sample: true });

  it("answers until the user has a table, and is then out of reach", async () => {
    const own = memorySource({});
    const { data } = openWarehouse([sample(), own]);
    expect(await data.catalogue()).toMatchObject({ sample: true, tables: [{ name: "demo" }] });
    Object.assign(own, { tables: { fees: { amount: [2] } }, revision: 2 });
    expect(await data.catalogue()).toMatchObject({ sample: false, tables: [{ name: "fees" }] });
    await expect(data.select("FROM demo", [])).rejects.toThrow(/demo/);
  });

  it("does not stand in for a source that is down", async () => {
    const { data } = openWarehouse([sample(), memorySource({}, { version: refuse })]);
    expect(await data.catalogue()).toMatchObject({ sample: false, tables: [] });
  });
});

describe("a source that changes", () => {
  it("is read again, alone, and leaves no old rows behind", async () => {
    const [fees, taxes] = [memorySource({ fees: { amount: [1] } }), memorySource({ taxes: { amount: [5] } })];
    const { data, engine } = openWarehouse([fees, taxes]);
    const before = await data.catalogue();
    expect(await data.catalogue()).toBe(before);
    Object.assign(fees, { tables: { fees: { amount: [1, 2] } }, revision: 2 });
    expect((await data.catalogue()).version).not.toBe(before.version);
    expect(await total(data, "fees")).toBe(3);
    expect([fees.scans, taxes.scans]).toEqual([2, 1]);
    expect((await engine.run("SELECT count(*) FROM duckdb_tables()")).rows).toEqual([[2]]);
  });

  it("is read once for questions that arrive together", async () => {
    const source = memorySource({ fees: { amount: [1] } });
    const { data } = openWarehouse([source]);
    await Promise.all(ids(8).map(() => data.catalogue()));
    expect(source.scans).toBe(1);
  });

  it.each([
    ["scanned at once", {}],
    ["scanned on demand", { run: async () => undefined }],
  ])("gives concurrent questions whole versions of tables %s", async (_, overrides) => {
    const edition = (amount) => ({ fees: { amount: cycle(10, [amount]) } });
    const source = memorySource(edition(1), overrides);
    const { data } = openWarehouse([source]);
    await data.catalogue();
    let changing = true;
    const ask = async () => {
      const totals = [];
      while (changing) totals.push(await total(data, "fees"));
      return totals;
    };
    const asked = Promise.all([ask(), ask(), ask()]);
    for (const revision of ids(8).slice(1)) {
      Object.assign(source, { tables: edition(revision), revision });
      await data.catalogue();
      expect(await total(data, "fees")).toBe(10 * revision);
    }
    changing = false;
    expect((await asked).flat().filter((sum) => !(sum >= 10 && sum % 10 === 0))).toEqual([]);
  });
});
