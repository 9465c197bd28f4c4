import { MongoClient } from "mongodb";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { openMongoStore } from "../../services/waste/stores/mongodb.js";
import { Settings } from "../../state/settings.js";
import { openAssay } from "../support/assay.js";
import { freePort, MONGODB_SERVERS, scratchDatabase, startMongod } from "../support/mongodb.js";
import { clearConformance, storeConformance } from "../support/store-conformance.js";
import { create, facility, idsOf, numbered, opened, recordsOf, shipment, update } from "../support/store-records.js";

const open = (url, settings = {}) => openMongoStore(url, Settings.parse(settings));
const fault = (code, words) => ({ code, message: expect.stringContaining(words) });

describe.each(MONGODB_SERVERS)("the store in $name", ({ start }) => {
  let server;
  beforeAll(async () => {
    server = await start();
  });
  afterAll(() => server?.stop());

  const replicated = async () => Boolean((await scratchDatabase(server).db.command({ hello: 1 })).setName);

  function backEnd() {
    const { url } = scratchDatabase(server);
    return () => open(url);
  }

  async function withShipment() {
    const { url, db, client } = scratchDatabase(server);
    const store = await opened(open(url));
    await store.apply([create("shipments", shipment("S1"))]);
    return { url, db, client, store, shipments: db.collection("shipments") };
  }

  storeConformance(backEnd, { namesChanges: replicated });
  clearConformance(backEnd);

  it("indexes ids, references and dates", async () => {
    const indexes = await (await withShipment()).shipments.indexes();
    expect(indexes.map(({ name }) => name)).toEqual(["_id_", "id_1", "facility_id_1", "producer_id_1", "date_1"]);
    expect(indexes[1].unique).toBe(true);
  });

  it("notices each way in which another program writes", async () => {
    const { store, db, shipments } = await withShipment();
    const hasty = { writeConcern: { w: 1, journal: false } };
    const writes = {
      insert: () => shipments.insertOne(shipment("S2"), hasty),
      update: () => shipments.updateMany({}, { $set: { weight_kg: 101 } }, hasty),
      findAndModify: () => shipments.findOneAndUpdate({ id: "S1" }, { $inc: { weight_kg: 1 } }),
      merge: () => shipments.aggregate([{ $set: { weight_kg: 103 } }, { $merge: "shipments" }]).toArray(),
      delete: () => shipments.deleteOne({ id: "S2" }),
      out: () => shipments.aggregate([{ $set: { weight_kg: 104 } }, { $out: "shipments" }]).toArray(),
      "out again": () => shipments.aggregate([{ $set: { weight_kg: 105 } }, { $out: "shipments" }]).toArray(),
      "new collection": () => db.collection("facilities").insertOne(facility("F1")),
      drop: () => shipments.drop(),
      dropDatabase: () => db.dropDatabase(),
    };
    for (const [name, write] of Object.entries(writes)) {
      const position = await store.position();
      await write();
      expect.soft(await store.position(), name).not.toBe(position);
      expect.soft(await store.changedSince(position), name).not.toEqual([]);
    }
  });

  it("keeps its position through writes to other collections", async () => {
    const { store, db } = await withShipment();
    const position = await store.position();
    await db.collection("visitors").insertOne({ name: "Oda" });
    expect(await store.position()).toBe(position);
  });

  it("does not name a record whose id another program changed, since the old id is lost", async () => {
    const { store, shipments } = await withShipment();
    const position = await store.position();
    await shipments.updateOne({ id: "S1" }, { $set: { id: "S2" } });
    expect(await store.changedSince(position)).toBeUndefined();
  });

  it("reads another program's document, and keeps its own fields through an update", async () => {
    const { store, shipments } = await withShipment();
    await shipments.insertOne(shipment("S2", { date: new Date("2025-04-01T10:00:00Z"), carrier: null, gate: 4 }));
    const { records } = await store.list("shipments", [{ field: "date", test: "min", value: "2025-04-01" }]);
    expect(records).toStrictEqual([shipment("S2", { date: "2025-04-01T10:00:00.000Z" })]);
    await store.apply([update("shipments", records[0], { status: "rejected" })]);
    expect(await shipments.findOne({ id: "S2" })).toMatchObject({
      status: "rejected",
      gate: 4,
      date: expect.any(Date),
    });
  });

  it("answers beside a faulty record that another program adds, as partial", async () => {
    const { url, shipments } = await withShipment();
    const assay = await openAssay({ mongodbUrl: url });
    const status = async () => (await assay.ask("Total weight of shipments")).status;
    expect(await status()).toBe("answered");
    await shipments.insertOne(shipment("S7", { weight_kg: "heavy" }));
    expect(await status()).toBe("partial");
    await shipments.updateOne({ id: "S7" }, { $set: { weight_kg: 5 } });
    expect(await status()).toBe("answered");
  });

  it("lets one of several writers win, and refuses the others", async () => {
    const { store, url } = await withShipment();
    const writers = await Promise.all(numbered(4, () => opened(open(url))));
    await Promise.all(writers.map((writer) => writer.position()));
    for (const change of [
      (weight_kg) => update("shipments", shipment("S1"), { weight_kg }),
      (weight_kg) => create("shipments", shipment("S2", { weight_kg })),
    ]) {
      const ends = await Promise.allSettled(writers.map((writer, index) => writer.apply([change(index + 1)])));
      expect(ends.map(({ reason }) => reason?.code).sort()).toEqual(["conflict", "conflict", "conflict", undefined]);
      const winner = ends.findIndex(({ status }) => status === "fulfilled");
      expect((await recordsOf(store, "shipments")).at(-1).weight_kg).toBe(winner + 1);
    }
  });

  it("undoes a failed write on a replica set, else stops there, and is whole after a second run", async () => {
    const { store, db } = await withShipment();
    const validate = (validator) => db.command({ collMod: "shipments", validator });
    const changes = numbered(6000, (id) => ({ kind: "shipments", id, after: shipment(id) }));
    await validate({ id: { $ne: "N5500" } });
    await expect(store.apply(changes)).rejects.toMatchObject(fault("storage", "validation"));
    expect(await idsOf(store, "shipments")).toHaveLength((await replicated()) ? 1 : 5501);
    await validate({});
    await store.apply(changes);
    expect(await idsOf(store, "shipments")).toEqual(["S1", ...changes.map(({ id }) => id)]);
  });
});

describe("reaching MongoDB", () => {
  it("names a server that is not there, without its password", async () => {
    const host = `127.0.0.1:${await freePort()}`;
    const error = await open(`mongodb://ann:sesame@${host}`, { timeoutMs: 1000 }).catch((reason) => reason);
    expect(error).toMatchObject(fault("unavailable", `MongoDB at ${host}/assay cannot be reached`));
    expect(error.message).not.toContain("sesame");
  });

  it.each([
    "ann:se@same@127.0.0.1",
    "ann:se/same@127.0.0.1",
    "ann:1?same@127.0.0.1",
    "ann:%same@127.0.0.1",
    "127.0.0.1/?same=1",
  ])("refuses the address %s without quoting it", async (address) => {
    const error = await open(`mongodb://${address}`).catch((reason) => reason);
    expect(error).toMatchObject(fault("bad_setting", "AGENT_MONGODB_URL is not usable"));
    expect(error.message).not.toContain("same");
  });
});

// These need a server of their own, to lock and to kill, so they are left out when only an address is given.
describe.runIf(!process.env.ASSAY_TEST_MONGODB_URL)("a MongoDB with users", () => {
  it("serves a user who may only read, refuses a wrong password, and outlives a restart", async () => {
    const server = await startMongod({ flags: ["--auth"] });
    onTestFinished(server.stop);
    const as = (user) => `${server.url.replace("//", `//${user}@`)}yard?authSource=admin`;
    const addUser = async (url, createUser, roles) => {
      const client = new MongoClient(url);
      await client.db("admin").command({ createUser, pwd: "sesame", roles, writeConcern: { j: true } });
      await client.close();
    };
    await addUser(server.url, "owner", ["root"]);
    await addUser(as("owner:sesame"), "reader", [{ role: "read", db: "yard" }]);
    const [owner, reader] = [await opened(open(as("owner:sesame"))), await opened(open(as("reader:sesame")))];
    expect(reader.name).toMatch(/^MongoDB at 127\.0\.0\.1:\d+\/yard$/);
    await owner.apply([create("shipments", shipment("S1"))]);
    const position = await reader.position();

    await expect(reader.clear()).rejects.toMatchObject(fault("bad_setting", "refused access"));
    await expect(open(as("reader:wrong"))).rejects.toMatchObject(fault("bad_setting", "refused access"));
    await server.restart();
    expect(await idsOf(reader, "shipments")).toEqual(["S1"]);
    expect(await reader.position()).not.toBe(position);
  });
});

describe.runIf(!process.env.ASSAY_TEST_MONGODB_URL)("a MongoDB that is killed", () => {
  it.each([
    ["standalone", false],
    ["a replica set", true],
  ])("keeps every write that had ended, as %s", async (_, replicaSet) => {
    // The longest interval, so that the server is unlikely to save by itself before it is killed.
    const server = await startMongod({ replicaSet, flags: ["--journalCommitInterval", "500"] });
    onTestFinished(server.stop);
    const store = await opened(open(server.url));
    const heavier = (id) => update("shipments", shipment(id), { weight_kg: 7 });
    const kept = async (write) => {
      await write;
      await server.restart();
      return recordsOf(store, "shipments");
    };
    const ids = ["S1", "S2"];
    expect(await kept(store.apply(ids.map((id) => create("shipments", shipment(id)))))).toEqual(
      ids.map((id) => shipment(id)),
    );
    expect(await kept(store.apply(ids.map(heavier)))).toEqual(ids.map((id) => shipment(id, { weight_kg: 7 })));
    expect(await kept(store.clear())).toEqual([]);
  });
});
