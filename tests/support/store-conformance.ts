import { expect, it } from "vitest";
import { Kind } from "../../state/waste.js";
import {
  create,
  facility,
  idsOf,
  numbered,
  ONE_OF_EACH,
  opened,
  recordsOf,
  remove,
  shipment,
  update,
} from "./store-records.js";

const FACILITIES = [
  facility("F9", { location: "Öland (north)", capacity_tons: 9, accepted_waste_types: ["Glass", "wood"] }),
  facility("F1", { location: "Aldwick", capacity_tons: 10, accepted_waste_types: [], current_load_tons: 0 }),
  facility("f1", { location: "ALDWICK 100%", capacity_tons: 100, type: "disposal" }),
];
const SHIPMENTS = [
  shipment("S3", { date: "2025-03-01", carrier: "Über Haul", has_contaminants: true }),
  shipment("S1", { date: "2025-03-02T23:30:00", carrier: "Haul", facility_id: "f1", status: "pending" }),
  shipment("S2", { date: "2025-03-03", facility_id: "F9", status: "rejected" }),
];

/** A kind, conditions as `[field, test, operand]`, and the ids that they give. */
const SEARCHES = [
  ["shipments", [["status", "in", ["PENDING", "rejected"]]], "S1 S2"],
  ["shipments", [["status", "in", []]], ""],
  ["shipments", [["id", "in", []]], ""],
  ["shipments", [["id", "in", ["S3", "s1", "S2", "S3", "none"]]], "S3 S2"],
  ["shipments", [["facility_id", "in", ["F1", "F9"]]], "S3 S2"],
  ["shipments", [["carrier", "in", ["haul"]]], "S1"],
  ["shipments", [["carrier", "in", ["über haul"]]], "S3"],
  ["shipments", [["has_contaminants", "in", [false]]], "S1 S2"],
  ["shipments", [["date", "min", "2025-03-02"]], "S1 S2"],
  ["shipments", [["date", "below", "2025-03-03"]], "S3 S1"],
  ["shipments", [["date", "max", "2025-03-01"]], "S3"],
  ["facilities", [["capacity_tons", "min", 10]], "F1 f1"],
  ["facilities", [["current_load_tons", "max", 5]], "F1"],
  ["facilities", [["current_load_tons", "in", [0]]], "F1"],
  ["facilities", [["location", "contains", "aldw"]], "F1 f1"],
  ["facilities", [["location", "contains", "öland ("]], "F9"],
  ["facilities", [["location", "contains", "A.dwick"]], ""],
  ["facilities", [["location", "contains", "%"]], "f1"],
  ["facilities", [["accepted_waste_types", "has", ["glass", "tin"]]], "F9"],
  ["facilities", [["accepted_waste_types", "has", ["woo"]]], ""],
  ["facilities", [["accepted_waste_types", "filled", true]], "F9"],
  ["facilities", [["accepted_waste_types", "filled", false]], "F1 f1"],
  [
    "shipments",
    [
      ["id", "in", ["S1", "S2"]],
      ["carrier", "contains", "haul"],
    ],
    "S1",
  ],
];
const OPERANDS = { in: "values", has: "values", contains: "text" };

/**
 * What every waste store must do. `backEnd` makes an empty one for a test, and gives a function that opens a new
 * connection to it. `namesChanges` is false where `changedSince` cannot tell which records were written.
 */
export function storeConformance(backEnd, { namesChanges = () => true } = {}) {
  async function filled(facilities = [facility("F1")], shipments = []) {
    const connect = await backEnd();
    const store = await opened(connect());
    await store.apply([
      ...facilities.map((record) => create("facilities", record)),
      ...shipments.map((record) => create("shipments", record)),
    ]);
    return { store, other: () => opened(connect()) };
  }

  it("gives back a record of each kind exactly, to another connection too", async () => {
    const { store, other } = await filled([]);
    expect(await store.list("shipments", [])).toEqual({ records: [], complete: true });
    await store.apply(Kind.options.map((kind) => create(kind, ONE_OF_EACH[kind])));
    const reader = await other();
    for (const kind of Kind.options)
      expect(await reader.list(kind, [])).toStrictEqual({ records: [ONE_OF_EACH[kind]], complete: true });
  });

  it("finds the records that meet every condition", async () => {
    const { store } = await filled(FACILITIES, SHIPMENTS);
    for (const [kind, written, ids] of SEARCHES) {
      const conditions = written.map(([field, test, operand]) => ({
        field,
        test,
        [OPERANDS[test] ?? "value"]: operand,
      }));
      const { records, complete } = await store.list(kind, conditions);
      expect.soft([records.map(({ id }) => id).join(" "), complete], JSON.stringify(written)).toEqual([ids, true]);
    }
  });

  it("applies a limit after the conditions, and says when more match", async () => {
    const { store } = await filled(FACILITIES, SHIPMENTS);
    const clean = [{ field: "has_contaminants", test: "in", values: [false] }];
    expect(await store.list("shipments", clean, 1)).toEqual({ records: [SHIPMENTS[1]], complete: false });
    expect(await store.list("shipments", clean, 2)).toEqual({ records: SHIPMENTS.slice(1), complete: true });
  });

  it("lists and scans more than a default page, in the order of creation", async () => {
    const many = numbered(123, (id) => shipment(id));
    const { store } = await filled(undefined, many);
    await store.apply([update("shipments", many[0], { weight_kg: 7 })]);
    const batches = [];
    for await (const batch of store.scan("shipments")) batches.push(batch);
    expect(batches.flatMap(({ records }) => records)).toEqual([{ ...many[0], weight_kg: 7 }, ...many.slice(1)]);
    expect(batches.at(-1).complete).toBe(true);
    if (store.count) expect(await store.count("shipments")).toBe(many.length);
    expect(await idsOf(store, "shipments")).toEqual(many.map(({ id }) => id));
  });

  it("takes an id as plain text", async () => {
    const { store } = await filled();
    for (const id of ["a/b?c#d", "50% $ne", "../reset", "Łódź 1"]) {
      const made = shipment(id);
      const find = async () => (await store.list("shipments", [{ field: "id", test: "in", values: [id] }])).records;
      await store.apply([create("shipments", made)]);
      expect(await find()).toEqual([made]);
      await store.apply([remove("shipments", made)]);
      expect(await find()).toEqual([]);
    }
  });

  it("replaces a record whole, so that a field left out is gone", async () => {
    const { store } = await filled(undefined, [shipment("S1", { carrier: "Haul" })]);
    const after = shipment("S1", { origin: "Quay" });
    await store.apply([{ kind: "shipments", id: "S1", after }]);
    expect(await recordsOf(store, "shipments")).toStrictEqual([after]);
    await store.apply([update("shipments", after, { carrier: "Other" })]);
    expect(await recordsOf(store, "shipments")).toStrictEqual([{ ...after, carrier: "Other" }]);
  });

  it("applies changes in order, from a stream, and again without duplicates", async () => {
    const { store } = await filled();
    const [first, second] = [shipment("S1"), shipment("S1", { weight_kg: 2 })];
    await store.apply([create("shipments", first), update("shipments", first, second), remove("shipments", second)]);
    expect(await idsOf(store, "shipments")).toEqual([]);
    async function* stream() {
      for (const after of [first, shipment("S2"), second]) yield { kind: "shipments", id: after.id, after };
      yield { kind: "shipments", id: "absent", after: null };
    }
    await store.apply(stream());
    await store.apply(stream());
    expect(await recordsOf(store, "shipments")).toEqual([second, shipment("S2")]);
  });

  it("compares a record whatever the order of its fields", async () => {
    const { store } = await filled([ONE_OF_EACH.facilities]);
    const reversed = Object.fromEntries(Object.entries(ONE_OF_EACH.facilities).reverse());
    await store.apply([update("facilities", { ...reversed, coordinates: { lon: -1.5, lat: 0 } }, { name: "New" })]);
    expect(await recordsOf(store, "facilities")).toEqual([{ ...ONE_OF_EACH.facilities, name: "New" }]);
  });

  it.each([
    ["an id that is taken", create("shipments", shipment("S1", { weight_kg: 5 }))],
    ["an update of a changed record", update("shipments", shipment("S1", { weight_kg: 5 }), { status: "rejected" })],
    ["a deletion of a changed record", remove("shipments", shipment("S1", { carrier: "Haul" }))],
    ["an update of a record that is gone", update("shipments", shipment("S9"), { status: "rejected" })],
  ])("refuses %s, and writes nothing", async (_, change) => {
    const { store } = await filled(undefined, [shipment("S1")]);
    const refusal = store.apply([create("shipments", shipment("S2")), change]);
    await expect(refusal).rejects.toMatchObject({ code: "conflict", message: expect.stringContaining(change.id) });
    expect(await recordsOf(store, "shipments")).toEqual([shipment("S1")]);
  });

  it("writes nothing of a short stream that fails", async () => {
    const { store } = await filled();
    async function* stream() {
      yield create("shipments", shipment("S1"));
      throw new Error("The file ended early");
    }
    await expect(store.apply(stream())).rejects.toThrow("The file ended early");
    expect(await idsOf(store, "shipments")).toEqual([]);
  });

  it("moves its position with every write by another connection, and not with a read", async () => {
    const { store, other } = await filled();
    const writer = await other();
    const [first, second] = [shipment("S1"), shipment("S1", { weight_kg: 200 })];
    for (const change of [
      create("shipments", first),
      update("shipments", first, second),
      remove("shipments", second),
    ]) {
      const position = await store.position();
      await recordsOf(writer, "shipments");
      expect(await store.position()).toBe(position);
      expect(await store.changedSince(position)).toEqual([]);
      await writer.apply([change]);
      expect(await store.position()).not.toBe(position);
      expect([undefined, [{ kind: "shipments", id: "S1" }]]).toContainEqual(await store.changedSince(position));
    }
  });

  it("names the records written since a position, where it can", async () => {
    const { store, other } = await filled(undefined, [shipment("S1")]);
    const position = await store.position();
    await (await other()).apply([update("facilities", facility("F1"), { name: "New" })]);
    await store.position();
    await store.apply([create("shipments", shipment("S2"))]);
    const changed = await store.changedSince(position);
    const names = changed?.map(({ kind, id }) => `${kind} ${id}`).sort();
    expect(names).toEqual((await namesChanges()) ? ["facilities F1", "shipments S2"] : undefined);
    expect(await store.changedSince("no position")).toBeUndefined();
  });
}

/** For the stores that can be left empty. */
export function clearConformance(backEnd) {
  it("is empty once cleared, and takes the same ids again", async () => {
    const store = await opened((await backEnd())());
    const changes = Kind.options.map((kind) => create(kind, ONE_OF_EACH[kind]));
    await store.apply(changes);
    const position = await store.position();
    await store.clear();
    for (const kind of Kind.options) expect(await idsOf(store, kind)).toEqual([]);
    expect(await store.position()).not.toBe(position);
    expect([undefined, changes.length]).toContain((await store.changedSince(position))?.length);
    await store.apply(changes);
    expect(await idsOf(store, "shipments")).toEqual(["S1"]);
  });
}
