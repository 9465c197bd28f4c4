import fc from "fast-check";
import { afterAll, expect, it, vi } from "vitest";
import { wasteSource } from "../../../../nodes/specialists/waste/source/index.js";
import { DuckEngine } from "../../../../services/query/engine.js";
import { Warehouse } from "../../../../services/sources/warehouse.js";
import { complianceOf } from "../../../../services/waste/compliance.js";
import { UNWRITTEN } from "../../../../services/waste/store.js";
import { Settings } from "../../../../state/settings.js";
import { Kind } from "../../../../state/waste.js";

const timeZone = "Europe/Paris";
const engine = new DuckEngine({ timeZone, readable: [] });
afterAll(() => engine.close());

function open({ heldBack, files } = {}) {
  const records = Object.fromEntries(Kind.options.map((kind) => [kind, new Map()]));
  const log = [];
  const store = {
    name: "memory",
    list: async (kind, [condition]) => ({
      records: [...records[kind].values()].filter(({ id }) => !condition || condition.values.includes(id)),
      complete: true,
    }),
    scan: vi.fn(async function* (kind) {
      yield { records: [...records[kind].values()], complete: kind !== heldBack };
    }),
    position: async () => (log.length > 0 ? String(log.length) : UNWRITTEN),
    changedSince: async (position) => log.slice(Number(position)),
  };
  const context = { settings: Settings.parse({ timeZone, data: files }), engine, now: () => new Date(), progress() {} };
  const source = wasteSource("store", async () => ({ store }), context);
  const data = new Warehouse({ specialists: [{ name: "waste", tools: [], sources: [source] }], context });
  const write = (kind, id, fields) => {
    if (fields) records[kind].set(id, { id, ...fields });
    else records[kind].delete(id);
    log.push({ kind, id });
  };
  const select = async (cells, table) => {
    await data.catalogue();
    return data.select(`SELECT ${cells} FROM ${table}`, [table]);
  };
  return { records, store, source, data, write, select };
}

const shipment = { facility_id: "A", date: "2025-05-01", status: "pending", weight_kg: 5, has_contaminants: false };

it("has no tables beside files while the store is empty", async () => {
  expect((await open({ files: ["sales.csv"] }).data.catalogue()).tables).toEqual([]);
});

it("sees each write without reading the store again, or the tables that it left alone", async () => {
  const { store, source, write, select } = open();
  for (const id of ["a", "b", "it's"]) write("shipments", id, shipment);
  write("contaminants", "c", { shipment_id: "a", type: "Zinc \ud83d" });
  expect((await select("facility_id", "contaminants")).rows).toEqual([["A"]]);
  store.scan.mockClear();
  const scan = vi.spyOn(source, "scan");
  write("shipments", "a", { ...shipment, facility_id: "B", date: "2025-05-01T23:30:00Z" });
  write("shipments", "it's", null);
  write("shipments", "d", shipment);
  expect((await select("id, date", "shipments")).rows).toEqual([
    ["a", "2025-05-02T01:30:00"],
    ["b", "2025-05-01T00:00:00"],
    ["d", "2025-05-01T00:00:00"],
  ]);
  expect((await select("facility_id", "contaminants")).rows).toEqual([["B"]]);
  expect(store.scan).not.toHaveBeenCalled();
  expect(scan.mock.calls.map(([table]) => table)).toEqual(["shipments", "contaminants"]);
});

it("counts a waste type as one in any case, as the analytics tool does", async () => {
  const { write, select } = open();
  for (const [id, waste_type] of Object.entries({ a: "Paper", b: "PAPER", c: "glass", d: undefined }))
    write("shipments", id, { ...shipment, waste_type });
  expect((await select("waste_type", "shipments")).rows.flat()).toEqual(["Paper", "Paper", "glass", null]);
  write("shipments", "a", null);
  write("shipments", "e", { ...shipment, waste_type: "Glass" });
  expect((await select("waste_type", "shipments")).rows.flat()).toEqual(["PAPER", "glass", null, "glass"]);
});

it("takes a code that holds a comma for one code", async () => {
  const { write, select } = open();
  const terms = { facility_id: "A", start_date: "2025-01-01", end_date: "2025-12-31", max_weight_kg: 9 };
  const [joined, apart] = [["10, 30"], ["10", "30"]];
  const cases = { a: [joined, joined], b: [joined, apart], c: [apart, joined] };
  for (const [id, [waste_types_declared, waste_codes_detected]] of Object.entries(cases)) {
    write("contracts", id, { ...terms, producer_id: id, status: "active", waste_types_declared });
    write("shipments", id, { ...shipment, producer_id: id, waste_code: waste_types_declared[0] });
    write("shipment_loads", id, { shipment_id: id, waste_codes_detected, matches_contract: true });
  }
  const { rows } = await select("compliance", "shipments");
  expect(rows.flat()).toEqual(["compliant", "non-compliant", "non-compliant"]);
});

it("marks a table of which the store held records back", async () => {
  const { write, select } = open({ heldBack: "shipments" });
  write("shipments", "a", shipment);
  expect((await select("id", "shipments")).complete).toBe(false);
  expect((await select("id", "facilities")).complete).toBe(true);
});

it("judges contracts as the tools do, after any writes", async () => {
  const one = fc.constantFrom;
  const [day, code, owner] = [
    one("2025-01-05", "2025-02-05", "2025-03-05", "2025-04-05"),
    one("10", "101", "30"),
    one("1", "2", "3", "4", "5"),
  ];
  const parties = { producer_id: one("P", "P", "P", "Q"), facility_id: one("A") };
  const fields = {
    contracts: {
      ...parties,
      start_date: one("2025-01-05", "2025-02-05"),
      end_date: one("2025-02-05", "2025-03-05"),
      status: one("active", "active", "expired", "suspended"),
      max_weight_kg: one(5, 9),
      waste_types_declared: fc.shuffledSubarray(["10", "101", "30"]),
    },
    shipments: { ...parties, date: day, weight_kg: one(4, 5, 6), waste_code: one(undefined, undefined, "10") },
    shipment_compositions: { shipment_id: owner, waste_code: code },
    shipment_loads: {
      shipment_id: owner,
      waste_codes_detected: fc.array(code, { maxLength: 1 }),
      matches_contract: one(true, true, true, false),
    },
  };
  const edits = Object.entries(fields).map(([kind, own]) => fc.tuple(one(kind), owner, fc.option(fc.record(own))));
  const batches = fc.sample(fc.array(fc.oneof(...edits), { minLength: 2, maxLength: 6 }), { seed: 4, numRuns: 16 });
  const { records, write, select } = open();
  const all = (kind, id) => [...records[kind].values()].filter((record) => !id || record.shipment_id === id);
  const seen = new Set();
  write("shipments", "0", shipment);
  for (const batch of batches) {
    for (const edit of batch) write(...edit);
    const expected = all("shipments").map((each) => {
      const contents = { compositions: all("shipment_compositions", each.id), loads: all("shipment_loads", each.id) };
      const { status, contract, violations } = complianceOf(each, contents, all("contracts"), timeZone);
      const flags = ["overweight", "undeclared", "lapsed"].map((flag) => violations.some(({ type }) => type === flag));
      seen.add(status);
      return [each.id, contract?.id ?? null, ...flags, status.replace("no_contract", "uncovered").replace("_", "-")];
    });
    const { rows } = await select("id, contract_id, overweight, undeclared, lapsed, compliance", "shipments");
    expect(rows.sort()).toEqual(expected.sort());
  }
  expect(seen.size).toBeGreaterThan(2);
}, 120_000);
