import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { postgresPlace } from "../../services/waste/postgres-place.js";
import { run } from "../src/cli/run.js";
import { openAssay, resultOf, scratchFolder } from "../support/assay.js";
import { runSql, startPostgres } from "../support/postgres.js";
import { pruneConformance } from "../support/prune-conformance.js";
import { clearConformance, storeConformance } from "../support/store-conformance.js";
import { create, facility, idsOf, numbered, recordsOf, shipment } from "../support/store-records.js";
import { startOlderApi } from "../support/waste-api-server.js";
import { AUTHOR, folderOf, openService } from "../support/waste-service.js";
import { stockYard, YARD } from "../support/yard.js";

const FACILITIES = "id,name,location,type,capacity_tons\nF1,Yard,Aldwick,sorting,40\n";

let postgres;
beforeAll(async () => {
  postgres = await startPostgres();
});
afterAll(() => postgres?.stop());

async function placeAt(url) {
  const place = await postgresPlace(url);
  onTestFinished(place.close);
  return place;
}

async function backEnd() {
  const url = await postgres.database();
  return async () => (await placeAt(url)).own;
}

/** Two writers with one database and a home each, and a facility. */
async function twoMachines(settings = {}) {
  const databaseUrl = await postgres.database();
  const both = await Promise.all([1, 2].map(() => openService({ databaseUrl, ...settings }).service.own()));
  await both[0].import(folderOf({ "facilities.csv": FACILITIES }), AUTHOR);
  return { both, databaseUrl, audit: (await placeAt(databaseUrl)).audit };
}
const creating = (waste, id) => waste.prepare([{ kind: "shipments", action: "create", fields: shipment(id) }]);

describe("the PostgreSQL store", () => {
  storeConformance(backEnd);
  clearConformance(backEnd);

  it("keeps and finds text that PostgreSQL itself cannot hold", async () => {
    const { both, audit } = await twoMachines();
    const odd = shipment("S\0 1", { carrier: "Half \ud83d of\0 it" });
    await both[0].commit([create("shipments", odd)], { ...AUTHOR, key: "k\0" });
    const { records } = await both[1].store.list("shipments", [{ field: "carrier", test: "contains", text: "OF\0" }]);
    expect([records, await both[1].get("shipments", odd.id)]).toEqual([[odd], odd]);
    expect(await audit.find({ record_id: odd.id })).toMatchObject([{ after: odd, outcome: "done" }]);
  });

  it("writes several batches all or not at all, and scans them as they were", async () => {
    const store = await (await backEnd())();
    const many = numbered(5003, (id) => shipment(id));
    const changes = many.map((record) => create("shipments", record));
    await expect(store.apply([...changes, changes[0]])).rejects.toMatchObject({ code: "conflict" });
    expect(await store.count("shipments")).toBe(0);
    const position = await store.position();
    await store.apply(changes);
    expect(await store.changedSince(position)).toBeUndefined();
    const seen = [];
    for await (const { records } of store.scan("shipments")) {
      seen.push(...records);
      await store.clear();
    }
    expect(seen).toEqual(many);
  });

  it("says that the database is down, and works again once it is back, however often a scan was cut off", async () => {
    const { both, databaseUrl } = await twoMachines();
    const [waste] = both;
    for (let cut = 0; cut < 17; cut++) {
      const scan = waste.store.scan("facilities")[Symbol.asyncIterator]();
      await scan.next();
      const others = "datname = current_database() AND state = 'idle in transaction'";
      await runSql(databaseUrl, `SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE ${others}`);
      await expect(scan.next()).rejects.toMatchObject({ code: "unavailable" });
    }
    const changes = await creating(waste, "S1");
    await postgres.halt();
    const faults = await Promise.allSettled([waste.counts(), waste.commit(changes, AUTHOR)]);
    await postgres.launch();
    expect(faults.map(({ reason }) => reason?.code)).toEqual(["unavailable", "unavailable"]);
    await waste.commit(changes, AUTHOR);
    expect(await idsOf(waste.store, "shipments")).toEqual(["S1"]);
  });
});

it("shares 16 connections among a process's stores, and those that wait for a turn take none of them", async () => {
  const url = await postgres.database();
  const places = await Promise.all(Array.from({ length: 20 }, () => placeAt(url)));
  await Promise.all(places.flatMap(({ own }) => [own.count("shipments"), own.count("facilities")]));
  const open = "SELECT FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'assay'";
  expect(await runSql(url, open)).toHaveLength(16);

  const counts = places.map(({ turns, own }) => {
    const turn = turns(own.name);
    return turn.take(() => own.count("shipments")).finally(turn.close);
  });
  expect(await Promise.all(counts)).toEqual(places.map(() => 0));
  await Promise.all(places.slice(1).map((place) => place.close()));
  expect(await places[0].own.count("shipments")).toBe(0);
  await places[0].close();
  await expect.poll(() => runSql(url, open)).toEqual([]);
});

describe.each([
  ["PostgreSQL", async () => ({})],
  ["another store", async () => ({ wasteApiUrl: (await startOlderApi()).url })],
])("writers that share only a database, with records in %s", (_, settings) => {
  it("apply a key once", async () => {
    const { both, audit } = await twoMachines(await settings());
    const changes = await creating(both[0], "S1");
    await Promise.all([...both, ...both].map((waste) => waste.commit(changes, { ...AUTHOR, key: "once" })));
    expect(await audit.find({ record_id: "S1" })).toMatchObject([{ key: "once", outcome: "done" }]);
    expect(await idsOf(both[1].store, "shipments")).toEqual(["S1"]);
  });

  it("take turns, so that one of two changes that clash is refused before it is begun", async () => {
    const { both, audit } = await twoMachines(await settings());
    const changes = [
      await creating(both[0], "S1"),
      await both[1].prepare([{ kind: "facilities", action: "delete", id: "F1" }]),
    ];
    const ends = await Promise.allSettled(both.map((waste, index) => waste.commit(changes[index], AUTHOR)));
    expect(ends.map(({ reason }) => reason?.code ?? "made").sort()).toEqual(["conflict", "made"]);
    expect((await audit.find({})).map(({ outcome }) => outcome)).toEqual(["done", "done"]);
  });

  it("settle a write whose end nobody saw, and do not repeat it", async () => {
    const { both, audit } = await twoMachines(await settings());
    const [change] = await creating(both[0], "S1");
    const author = { ...AUTHOR, key: "cut" };
    await audit.begin(both[0].store.name, author, new Date(), [{ action: "create", ...change }]);
    await both[0].store.apply([change]);
    await both[1].commit([change], author);
    expect(await audit.find({ record_id: "S1" })).toMatchObject([{ outcome: "done" }]);
  });
});

describe("with databaseUrl", () => {
  it("another instance carries on a thread, gives its table, approves its change, and both see the change", async () => {
    const options = { databaseUrl: await postgres.database(), data: [], offline: true };
    const [first, second] = await Promise.all([openAssay(options), openAssay(options)]);
    const rejected = async (assay) => resultOf(await assay.ask("How many shipments are rejected?")).rows[0][0];
    const [before] = await Promise.all([rejected(first), rejected(second)]);

    const all = await first.ask("Show all shipments", { thread: "t" });
    expect((await second.table(all.result)).rows).toEqual((await first.table(all.result)).rows);
    const narrowed = await second.ask("only the rejected ones", { thread: "t" });
    expect(resultOf(narrowed).row_count).toBe(before);

    expect((await first.ask("Mark shipment S3 as rejected", { thread: "t" })).status).toBe("needs_approval");
    expect((await second.resume("t", { approve: true })).status).toBe("answered");
    await expect(first.resume("t", { approve: true })).rejects.toThrow("no change waiting");
    expect([await rejected(first), await rejected(second)]).toEqual([before + 1, before + 1]);
  });

  it("a home's records move in whole", async () => {
    const { service, home } = openService({ databaseUrl: await postgres.database() });
    await stockYard(home);
    const waste = await service.own();
    await waste.import(join(home, "waste.sqlite"), AUTHOR);
    for (const [kind, all] of Object.entries(YARD)) expect(await recordsOf(waste.store, kind)).toEqual(all);
  });

  it("import, audit, ask, doctor and mcp agree from different homes", async () => {
    const url = await postgres.database();
    vi.stubEnv("AGENT_DATABASE_URL", url);
    onTestFinished(() => void vi.unstubAllEnvs());
    const elsewhere = (...args) => run([...args, "--home", scratchFolder()]);
    expect((await elsewhere("audit")).out).toBe("No writes are logged in the database.\n");
    for (const text of [FACILITIES, FACILITIES.replace("40", "55")]) {
      expect((await elsewhere("import", folderOf({ "facilities.csv": text }))).code).toBe(0);
    }
    expect((await elsewhere("audit", "F1")).out).toMatch(/in PostgreSQL\n +capacity_tons: 40 → 55/);
    expect((await elsewhere("ask", "Total capacity of facilities")).out).toContain("55");
    expect((await elsewhere("doctor")).out).toMatch(/ok +facilities +1 row, .* from PostgreSQL/);
    const stored = facility("F1", { name: "Yard", location: "Aldwick", type: "sorting", capacity_tons: 55 });
    expect(await recordsOf((await placeAt(url)).own, "facilities")).toEqual([stored]);

    const client = new Client({ name: "test", version: "1" });
    const args = ["--import", "tsx", "src/cli/main.ts", "mcp", "--home", scratchFolder()];
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args, env: { AGENT_DATABASE_URL: url } }),
    );
    onTestFinished(() => client.close());
    await client.callTool({ name: "facilities_update", arguments: { id: "F1", capacity_tons: 60 } });
    expect((await elsewhere("audit", "F1")).out).toMatch(/via mcp, in PostgreSQL\n +capacity_tons: 55 → 60/);
  });
});

describe("pruning PostgreSQL", () => pruneConformance(async () => ({ databaseUrl: await postgres.database() })));
