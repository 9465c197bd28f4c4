import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { openSqliteStore } from "../../../services/waste/stores/sqlite.js";
import { scratchFolder } from "../../support/assay.js";
import { create, idsOf, numbered, opened, shipment } from "../../support/store-records.js";
import { startOlderApi } from "../../support/waste-api-server.js";
import { AUTHOR, auditOf, folderOf, openService } from "../../support/waste-service.js";

describe("the waste service", () => {
  it("makes no file until something is written", async () => {
    const { service, home } = openService();
    const waste = await service.own();
    expect(await waste.counts()).toMatchObject({ shipments: 0 });
    expect(await waste.store.changedSince(await waste.store.position())).toEqual([]);
    expect(readdirSync(home)).toEqual([]);
  });

  it("refuses two stores at once", () => {
    const both = { mongodbUrl: "mongodb://127.0.0.1:1/a", wasteApiUrl: "http://127.0.0.1:1" };
    expect(() => openService(both)).toThrow(expect.objectContaining({ code: "bad_setting" }));
  });

  it("checks and logs the writes to a store that a setting names", async () => {
    const api = await startOlderApi();
    const { service, home } = openService({ wasteApiUrl: api.url, offline: true });
    const waste = await service.own();
    const folder = folderOf({ "facilities.csv": "id,name,location,type,capacity_tons\nF1,Yard,Aldwick,sorting,40\n" });
    await waste.import(folder, AUTHOR);
    expect((await waste.import(folder, AUTHOR)).unchanged.facilities).toBe(1);
    await waste.commit(await waste.prepare([{ kind: "shipments", action: "create", fields: shipment("S1") }]), AUTHOR);
    await expect(waste.prepare([{ kind: "facilities", action: "delete", id: "F1" }])).rejects.toThrow(
      "S1 refers to it",
    );
    expect([...api.tables.shipments.keys()]).toEqual(["S1"]);
    const logged = { store: expect.stringContaining(api.url), outcome: "done" };
    expect(await auditOf(home)).toMatchObject(["create", "import", "import"].map((action) => ({ action, ...logged })));
  });

  it("keeps the sample apart, with its changes, until the day changes in the configured zone", async () => {
    let time = "2025-11-03T12:00:00Z";
    const options = { now: () => new Date(time), timeZone: "Asia/Tokyo" };
    const { service, home } = openService(options);
    const sample = await service.sample();
    const [{ id }] = (await sample.store.list("shipments", [], 1)).records;
    const edits = [{ kind: "shipments", action: "update", id, fields: { carrier: "Changed" } }];
    await sample.commit(await sample.prepare(edits), AUTHOR);
    expect((await (await service.own()).counts()).shipments).toBe(0);

    const later = openService({ ...options, home }).service;
    time = "2025-11-03T14:59:00Z";
    expect((await (await later.sample()).get("shipments", id)).carrier).toBe("Changed");
    const position = await sample.store.position();
    time = "2025-11-03T15:00:00Z";
    expect((await (await later.sample()).get("shipments", id)).carrier).not.toBe("Changed");
    expect(await sample.store.changedSince(position)).toBeUndefined();
  });
});

describe("the SQLite store", () => {
  const open = () => opened(openSqliteStore(join(scratchFolder(), "waste.sqlite")));

  it("shows a reader nothing of a write under way", async () => {
    const store = await open();
    let seen = ["not looked"];
    async function* changes() {
      yield create("shipments", shipment("S1"));
      seen = await idsOf(store, "shipments");
    }
    await store.apply(changes());
    expect([seen, await idsOf(store, "shipments")]).toEqual([[], ["S1"]]);
  });

  it("scans the records as they were at the start, and lists changes only while they are few", async () => {
    const store = await open();
    const empty = await store.position();
    await store.apply(numbered(5001, (id) => create("shipments", shipment(id))));
    expect(await store.changedSince(empty)).toBeUndefined();
    const position = await store.position();
    const sizes = [];
    for await (const { records } of store.scan("shipments")) {
      if (sizes.push(records.length) === 1) await store.apply([create("shipments", shipment("late"))]);
    }
    expect(sizes).toEqual([5000, 1]);
    expect(await store.changedSince(position)).toEqual([{ kind: "shipments", id: "late" }]);
    expect(await (await open()).changedSince(position)).toBeUndefined();
  });
});
