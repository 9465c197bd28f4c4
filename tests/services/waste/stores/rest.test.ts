import { describe, expect, it } from "vitest";
import { openRestStore } from "../../../../services/waste/stores/rest.js";
import { Settings } from "../../../../state/settings.js";
import { openAssay } from "../../../support/assay.js";
import { storeConformance } from "../../../support/store-conformance.js";
import {
  create,
  facility,
  idsOf,
  numbered,
  ONE_OF_EACH,
  recordsOf,
  remove,
  shipment,
  update,
} from "../../../support/store-records.js";
import { startOlderApi } from "../../../support/waste-api-server.js";

const open = (url, settings = {}) => openRestStore(url, Settings.parse(settings));
const fault = (code, words) => ({ code, message: expect.stringContaining(words) });

async function older(options, settings) {
  const api = await startOlderApi(options);
  const put = (kind, records) => records.map((record) => api.tables[kind].set(record.id, record));
  return { ...api, put, store: await open(api.url, settings) };
}

describe("the store on the older API", () => {
  storeConformance(async () => {
    const { url } = await startOlderApi();
    return () => open(url);
  });
});

describe("a list that may be cut short", () => {
  const contract = (id, index) => ({ ...ONE_OF_EACH.contracts, id, status: index % 2 ? "active" : "expired" });

  it.each([
    ["shipments past any cap", { cap: 7 }, "shipments", 8, false],
    ["shipments that just fit", { cap: 100 }, "shipments", 100, true],
    ["contracts past a round cap", { cap: 100 }, "contracts", 101, false],
    ["contracts past a round cap, with filters ignored", { cap: 100, filters: false }, "contracts", 101, false],
    ["a round number of contracts", {}, "contracts", 100, true],
    ["contracts past the default limit", {}, "contracts", 101, true],
  ])("judges %s", async (_, options, kind, count, complete) => {
    const { store, put } = await older(options);
    put(kind, numbered(count, kind === "shipments" ? (id) => shipment(id) : contract));
    expect((await store.list(kind, [])).complete).toBe(complete);
    const batches = [];
    for await (const batch of store.scan(kind)) batches.push(batch.complete);
    expect(batches).toEqual([complete]);
  });

  it("is incomplete although no listed record matches, and still finds a record by its id", async () => {
    const { store, put } = await older({ cap: 2 });
    const last = shipment("S3", { status: "rejected" });
    put("shipments", [shipment("S1"), shipment("S2"), last]);
    const find = (field, value) => store.list("shipments", [{ field, test: "in", values: [value] }]);
    expect(await find("status", "rejected")).toEqual({ records: [], complete: false });
    expect(await find("id", "S3")).toEqual({ records: [last], complete: true });
    expect(await store.changedSince(await store.position())).toBeUndefined();
  });

  it("takes the word of an API that says whether it is whole", async () => {
    const { store } = await older({
      intercept: () => [200, { success: true, data: [facility("F1")], complete: false }],
    });
    expect((await store.list("facilities", [])).complete).toBe(false);
  });
});

describe("what the older API cannot do", () => {
  it("says that a shipment was saved without its producer", async () => {
    const { store } = await older();
    const change = { kind: "shipments", id: "S1", after: shipment("S1", { producer_id: "P1" }) };
    const warnings = [];
    await store.apply([create("contracts", ONE_OF_EACH.contracts), change], (warning) => warnings.push(warning));
    expect(warnings).toEqual([expect.stringMatching(/does not keep producer_id.*: 1\.$/)]);
    await expect(store.apply([change])).rejects.toMatchObject(fault("storage", "does not keep producer_id"));
    expect(await recordsOf(store, "shipments")).toEqual([shipment("S1")]);
  });

  it.each([
    [
      "deleting a load",
      remove("shipment_loads", ONE_OF_EACH.shipment_loads),
      fault("declined", "cannot delete a load"),
    ],
    ["an id that leads to another route", create("shipments", shipment("..")), fault("bad_input", '".."')],
  ])("refuses %s before any write", async (_, change, refusal) => {
    const { store, requests } = await older();
    await expect(store.apply([create("facilities", facility("F1")), change])).rejects.toMatchObject(refusal);
    expect(requests).toEqual([]);
  });

  it("says that a reset left the API's own records behind", async () => {
    const { store, put, requests } = await older();
    put("shipments", [shipment("S1")]);
    await expect(store.clear()).rejects.toMatchObject(fault("storage", "sample records of its own"));
    expect(requests[0].body).toEqual({ confirm: true });
    expect(await idsOf(store, "shipments")).toEqual([]);
  });

  it("stops at a failed write, does not repeat it, and is whole after a second run", async () => {
    let failures = 1;
    const { store, requests } = await older({
      intercept: ({ body }) => (body.id === "N1" && failures-- > 0 ? [503, "Busy"] : undefined),
    });
    const changes = numbered(3, (id) => ({ kind: "shipments", id, after: shipment(id) }));
    await expect(store.apply(changes)).rejects.toMatchObject(fault("unavailable", "HTTP 503"));
    await store.apply(changes);
    expect(await idsOf(store, "shipments")).toEqual(["N0", "N1", "N2"]);
    expect(requests.flatMap(({ body }) => body.id ?? [])).toEqual(["N0", "N1", "N1", "N2"]);
  });

  it("sends only the fields that change", async () => {
    const { store, put, requests } = await older();
    put("shipments", [shipment("S1", { carrier: "Haul" })]);
    await store.apply([update("shipments", shipment("S1", { carrier: "Haul" }), { carrier: undefined, weight_kg: 3 })]);
    expect(requests.at(-1).body).toEqual({ carrier: null, weight_kg: 3 });
  });
});

describe("records that another program wrote", () => {
  it("passes over unknown fields, nulls and empty coordinates", async () => {
    const { store, put } = await older();
    put("facilities", [facility("F1", { __v: 0, contact_email: null, coordinates: {} })]);
    expect(await recordsOf(store, "facilities")).toStrictEqual([facility("F1")]);
  });

  it("passes over a record that breaks the rules in a list, and fails only a read of that record", async () => {
    const { store, put } = await older();
    put("shipments", [shipment("S7", { weight_kg: "heavy" }), shipment("S8")]);
    const words = "shipment S7 (weight_kg";
    const listing = { records: [shipment("S8")], complete: false, fault: expect.stringContaining(words) };
    expect(await store.list("shipments", [])).toEqual(listing);
    const byId = store.list("shipments", [{ field: "id", test: "in", values: ["S7"] }]);
    await expect(byId).rejects.toMatchObject(fault("storage", words));
  });

  it("answers questions beside a faulty record, as partial where they rest on its kind", async () => {
    const { url, put } = await older();
    put("facilities", [facility("F1")]);
    put("shipments", [shipment("S7", { date: "1 March" }), shipment("S8")]);
    const assay = await openAssay({ wasteApiUrl: url });
    expect((await assay.ask("How many facilities are there?")).status).toBe("answered");
    const { status, warnings } = await assay.ask("Total weight of shipments");
    expect([status, warnings.join()]).toEqual(["partial", expect.stringContaining("faulty shipment S7 (date")]);
  });
});

describe("reaching the API", () => {
  const wasteApiKey = "a-key-for-tests";

  it.each(["", "/", "/api", "/api/"])("takes an address that ends in '%s', and sends the key", async (end) => {
    const { url, requests } = await startOlderApi();
    await (await open(url + end, { wasteApiKey })).list("facilities", []);
    expect(requests).toMatchObject([{ headers: { authorization: `Bearer ${wasteApiKey}` } }]);
    expect(requests[0].url.pathname).toBe("/api/facilities");
  });

  it.each([
    ["a refused key", [401, ""], fault("bad_setting", "AGENT_WASTE_API_KEY")],
    ["a web page", [200, "<html>"], fault("bad_setting", "does not answer as a waste API")],
    ["a redirect", [307, "", { location: "/elsewhere" }], fault("bad_setting", "HTTP 307")],
    ["a reply with no list", [200, { success: true }], fault("bad_setting", "holds no records")],
    ["a fault that quotes the key", [500, { success: false, error: wasteApiKey }], fault("unavailable", "[hidden]")],
  ])("reports %s after one request", async (_, reply, expected) => {
    const { store, requests } = await older({ intercept: () => reply }, { wasteApiKey });
    await expect(store.list("facilities", [])).rejects.toMatchObject(expected);
    expect(requests).toHaveLength(1);
  });

  it("gives up on an API that is silent or gone", async () => {
    const { store, url, close } = await older({ intercept: () => new Promise(() => {}) }, { timeoutMs: 50 });
    await expect(store.position()).rejects.toMatchObject({ code: "timeout" });
    close();
    await expect((await open(url)).position()).rejects.toMatchObject(fault("unavailable", url));
  });

  it("refuses a password in the address without showing it", async () => {
    const refusal = await open("http://ann:sesame@127.0.0.1").catch((error) => error);
    expect(refusal.code).toBe("bad_setting");
    expect(refusal.message).not.toContain("sesame");
  });
});
