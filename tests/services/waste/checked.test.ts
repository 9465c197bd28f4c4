import { describe, expect, it, vi } from "vitest";
import { AssayError } from "../../../state/errors.js";
import { facility, idsOf, ONE_OF_EACH, shipment } from "../../support/store-records.js";
import { AUTHOR, auditOf, openService } from "../../support/waste-service.js";

const creation = (kind, fields) => ({ kind, action: "create", fields });
const edit = (id, fields) => ({ kind: "shipments", action: "update", id, fields });
const deletion = (kind, id) => ({ kind, action: "delete", id });

async function filled() {
  const { service, home } = openService();
  const waste = await service.own();
  const write = async (edits, author = AUTHOR) => waste.commit(await waste.prepare(edits), author);
  await write([
    creation("facilities", facility("F1")),
    creation("facilities", facility("F2")),
    creation("shipments", shipment("S1", { carrier: "Haul" })),
    creation("shipments", shipment("S2")),
  ]);
  return { waste, home, write, another: () => openService({ home }).service.own() };
}

describe("checks", () => {
  it("takes false and 0 as values, and null as the removal of a field", async () => {
    const { waste, write } = await filled();
    await write([creation("contaminants", ONE_OF_EACH.contaminants), edit("S1", { has_contaminants: true })]);
    await write([edit("S1", { has_contaminants: false, carrier: null, status: undefined })]);
    expect(await waste.get("shipments", "S1")).toStrictEqual(shipment("S1"));
    expect((await waste.get("contaminants", "C1")).concentration_ppm).toBe(0);
  });

  it("names what is wrong with an edit", async () => {
    const { waste } = await filled();
    const backwards = { ...ONE_OF_EACH.contracts, end_date: "2024-01-01" };
    for (const [wrong, code, words] of [
      [edit("S1", { weight_kg: 0 }), "bad_input", "weight_kg must be above 0, not 0"],
      [edit("S1", { status: "lost" }), "bad_input", 'pending, in_transit, delivered or rejected, not "lost"'],
      [edit("S1", { date: "2025-02-30" }), "bad_input", "date must be a date such as"],
      [edit("S1", { status: null }), "bad_input", "status is missing"],
      [edit("S1", { carier: "Haul" }), "bad_input", "the nearest is carrier"],
      [edit("S1", { carier: null }), "bad_input", "the nearest is carrier"],
      [edit("S1", { id: "S7" }), "bad_input", "id cannot be changed"],
      [edit("S1", "text"), "bad_input", "must be an object"],
      [edit("S1", { facility_id: "f1" }), "bad_input", 'there is no facility "f1"'],
      [creation("contracts", backwards), "bad_input", "is before start_date"],
      [edit("S9", {}), "not_found", 'no shipment "S9"'],
      [deletion("shipments", "S9"), "not_found", 'no shipment "S9"'],
      [creation("shipments", shipment("S1")), "conflict", "S1 already exists"],
      [deletion("facilities", "F1"), "conflict", "shipment S1 refers to it"],
    ]) {
      await expect
        .soft(waste.prepare([wrong]))
        .rejects.toMatchObject({ code, message: expect.stringContaining(words) });
    }
  });

  it("judges references as they will be once all edits are made", async () => {
    const { waste, write } = await filled();
    const [moveOne, close] = [edit("S1", { facility_id: "F2" }), deletion("facilities", "F1")];
    await expect(waste.prepare([moveOne, close])).rejects.toThrow("shipment S2 refers to it");
    await expect(waste.prepare([moveOne, deletion("facilities", "F2")])).rejects.toThrow('no facility "F2"');
    await write([moveOne, edit("S1", { weight_kg: 7 }), deletion("shipments", "S2"), close]);
    expect(await waste.get("shipments", "S1")).toMatchObject({ facility_id: "F2", weight_kg: 7 });
    expect(await waste.counts()).toMatchObject({ facilities: 1, shipments: 1 });
  });
});

describe("writers that meet", () => {
  it("changes nothing if one record changed after it was prepared", async () => {
    const { waste, write } = await filled();
    const changes = await waste.prepare([edit("S1", { status: "rejected" }), edit("S2", { status: "rejected" })]);
    await write([edit("S2", { weight_kg: 5 })]);
    await expect(waste.commit(changes, AUTHOR)).rejects.toMatchObject({ code: "conflict" });
    expect((await waste.get("shipments", "S1")).status).toBe("delivered");
  });

  it("lets only one of a deletion and a new reference through", async () => {
    const { waste, another } = await filled();
    const other = await another();
    const closing = await waste.prepare([deletion("facilities", "F2")]);
    const moving = await other.prepare([edit("S1", { facility_id: "F2" })]);
    const [closed, moved] = await Promise.allSettled([waste.commit(closing, AUTHOR), other.commit(moving, AUTHOR)]);
    expect([closed.reason?.code, moved.reason?.code].filter(Boolean)).toEqual(["conflict"]);
    expect(await idsOf(waste.store, "facilities")).toContain((await waste.get("shipments", "S1")).facility_id);
  });

  it("takes a deletion back when a writer that does not wait its turn refers to the record", async () => {
    const { waste, home } = await filled();
    const apply = waste.store.apply.bind(waste.store);
    const late = { kind: "shipments", id: "S3", after: shipment("S3", { facility_id: "F2" }) };
    vi.spyOn(waste.store, "apply").mockImplementationOnce((changes) => apply([late, ...changes]));
    const closing = waste.commit(await waste.prepare([deletion("facilities", "F2")]), AUTHOR);
    await expect(closing).rejects.toThrow("shipment S3 refers to it");
    expect(await idsOf(waste.store, "facilities")).toEqual(["F1", "F2"]);
    expect((await auditOf(home))[0]).toMatchObject({ action: "delete", outcome: "not_made" });
  });
});

describe("keys and the audit log", () => {
  const keyed = { ...AUTHOR, key: "once" };

  it("logs who changed what, how and when, and a reset by its counts", async () => {
    const { waste, home, write } = await filled();
    await write([edit("S2", { status: "rejected" })], { user: "ole", route: "mcp" });
    expect(await waste.reset(AUTHOR)).toMatchObject({ facilities: 2, shipments: 2 });
    const [reset, update, ...earlier] = await auditOf(home);
    expect(reset).toMatchObject({ action: "reset", user: "ida", removed: { shipments: 2 }, outcome: "done" });
    expect(update).toEqual({
      ...{ number: 5, at: "2025-11-03T12:00:00.000Z", store: "waste.sqlite", user: "ole", route: "mcp" },
      ...{ action: "update", kind: "shipments", id: "S2", outcome: "done" },
      ...{ before: shipment("S2"), after: shipment("S2", { status: "rejected" }) },
    });
    expect(earlier.map(({ action }) => action)).toEqual(Array(4).fill("create"));
    expect(await idsOf(waste.store, "shipments")).toEqual([]);
  });

  it("applies a key once, even after the record has been changed back", async () => {
    const { waste, write, another } = await filled();
    const changes = await waste.prepare([edit("S1", { status: "rejected" })]);
    await waste.commit(changes, keyed);
    await write([edit("S1", { status: "delivered" })]);
    await (await another()).commit(changes, keyed);
    expect((await waste.get("shipments", "S1")).status).toBe("delivered");
    await waste.commit(changes, { ...keyed, user: "ole" });
    expect((await waste.get("shipments", "S1")).status).toBe("rejected");
  });

  it("does not repeat a reset under the same key", async () => {
    const { waste, write } = await filled();
    const removed = await waste.reset(keyed);
    await write([creation("facilities", facility("F3"))]);
    expect(await waste.reset(keyed)).toEqual(removed);
    expect(await idsOf(waste.store, "facilities")).toEqual(["F3"]);
  });

  it.each([0, 1, 2])("makes only the rest of a write whose answer was lost after %i of 2 changes", async (made) => {
    const { waste, home, another } = await filled();
    const changes = await waste.prepare([edit("S1", { status: "rejected" }), edit("S2", { status: "rejected" })]);
    const apply = waste.store.apply.bind(waste.store);
    vi.spyOn(waste.store, "apply").mockImplementationOnce(async () => {
      await apply(changes.slice(0, made));
      throw new AssayError("unavailable", "The connection broke.");
    });
    await expect(waste.commit(changes, keyed)).rejects.toThrow("connection broke");
    await (await another()).commit(changes, keyed);
    expect((await waste.store.list("shipments", [])).records).toEqual(changes.map(({ after }) => after));
    const done = (await auditOf(home)).filter(({ key, outcome }) => key && outcome === "done");
    expect(done.map(({ id }) => id)).toEqual(["S2", "S1"]);
  });
});
