// The faults of the older implementation of these tools.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { WASTE_TOOLS } from "../../../../services/waste/tools/index.js";
import { idsOf, many, openRecords, USUAL } from "../../../support/waste-tools.js";

const { call, fill, close, context } = await openRecords();
const listed = async (name, input) => idsOf((await call(name, input)).data);
const validated = async (shipment_id) => (await call("shipments_validate_against_contract", { shipment_id })).data;
afterAll(close);

test("a filter takes several facilities or risk levels", async () => {
  await fill({
    facilities: [
      { id: "dock", location: "Ostend" },
      { id: "pit", location: "Mons" },
    ],
    shipments: [
      { id: "a", facility_id: "dock" },
      { id: "b", facility_id: "pit" },
    ],
    contaminants: [
      { id: "x", risk_level: "high", shipment_id: "a" },
      { id: "y", risk_level: "critical", facility_id: "pit" },
    ],
  });
  expect(await listed("shipments_list", { facility_id: ["dock", "pit"] })).toEqual(["a", "b"]);
  expect(await listed("shipments_list", { facility_id: "yard, pit" })).toEqual(["lot", "b"]);
  expect(await listed("shipments_list", { facility_id: [] })).toEqual([]);
  expect(await listed("contaminants_list", { risk_level: ["high", "critical"] })).toEqual(["x", "y"]);
  expect(await listed("contaminants_list", { facility_id: ["yard", "dock"] })).toEqual(["trace", "x"]);
  expect(await listed("facilities_list", { location: ["mons", "ghent"] })).toEqual(["yard", "pit"]);
});

describe("no filter is accepted and ignored", () => {
  const [from, to] = [
    ["2025-06-10", "2025-06-11"],
    ["2025-06-10", "2025-06-09"],
  ];
  /** For each filter, a value that the usual record meets and one that it does not. */
  const CASES = {
    shipments: {
      date_from: from,
      date_to: to,
      facility_id: ["yard", "dock"],
      status: ["delivered", "pending"],
      has_contaminants: [false, true],
      waste_type: ["Paper", "glass"],
      carrier: ["Barge, Sons & Co", "Barge"],
    },
    facilities: {
      location: ["ghent", "Mons"],
      type: ["sorting", "disposal"],
      min_capacity: [80, 81],
      ids: ["a,yard", "a,b"],
    },
    contaminants: {
      shipment_ids: ["a,lot", "a"],
      facility_id: ["yard", "dock"],
      date_from: from,
      date_to: to,
      type: ["lead", "tin"],
      risk_level: ["low", "high"],
    },
    inspections: {
      date_from: from,
      date_to: to,
      status: ["accepted", "pending"],
      facility_id: ["yard", "dock"],
      shipment_id: ["lot", "a"],
      has_risk_contaminants: [false, true],
    },
    contracts: {
      producer_id: ["mill", "a"],
      facility_id: ["yard", "dock"],
      status: ["active", "expired"],
      start_date: ["2025-01-01", "2025-01-02"],
      end_date: ["2025-06-30", "2025-06-29"],
      waste_type: ["150102", "1501"],
    },
    waste_producers: {
      type: ["industrial", "municipal"],
      location: ["kort", "Mons"],
      license_number: ["L-7", "L-8"],
      min_contracts: [2, 3],
      max_contracts: [2, 0],
    },
    shipment_compositions: {
      shipment_id: ["lot", "a"],
      waste_code: ["150101", "150102"],
      detected_by: ["camera", "manual"],
      min_confidence: [0.8, 0.81],
      max_confidence: [0.8, 0],
    },
    shipment_loads: {
      shipment_id: ["lot", "a"],
      camera_id: ["gate", "roof"],
      detected_at_from: from,
      detected_at_to: to,
      waste_code: ["150101", "150102"],
      matches_contract: [true, false],
      min_confidence: [0.9, 0.91],
      max_confidence: [0.9, 0],
    },
  };
  beforeAll(() => fill());

  test.each(WASTE_TOOLS.filter(({ name }) => name.endsWith("_list")))("by $name", async ({ name, kind, input }) => {
    for (const filter of Object.keys(input.shape).filter((field) => field !== "limit")) {
      const [met, missed] = CASES[kind][filter];
      expect(await listed(name, { [filter]: met }), filter).toEqual([USUAL[kind].id]);
      expect(await listed(name, { [filter]: missed }), filter).toEqual([]);
    }
    await expect(call(name, { colour: "red" })).rejects.toThrow("Unknown parameter colour. The parameters are:");
  });
});

describe("with more records than a list holds", () => {
  beforeAll(() => fill({ shipments: many(599, (index) => ({ has_contaminants: index >= 449, weight_kg: 901 })) }));

  test("a list that stops says so", async () => {
    const warning = expect.stringContaining("More records match than the 50 given");
    expect(await call("shipments_list")).toMatchObject({ count: 50, complete: false, warning });
    const exact = await call("shipments_list", { has_contaminants: true, limit: 150 });
    expect([exact.count, exact.complete, exact.warning]).toEqual([150, true, undefined]);
    expect(await call("facilities_get_detailed", { id: "yard" })).toMatchObject({ complete: false });
  });

  test("rates are computed over all records", async () => {
    expect((await call("analytics_contamination_rate")).data).toEqual({
      total_shipments: 600,
      contaminated_shipments: 150,
      clean_shipments: 450,
      contamination_rate_percent: 25,
      risk_level_distribution: { low: 1, medium: 0, high: 0, critical: 0 },
    });
    expect(await call("producers_get_compliance_report")).toMatchObject({
      data: { overall: { total_shipments: 600, non_compliant: 599 } },
      complete: false,
      warning: expect.stringContaining("500 of the 599 violations"),
    });
  });
});

test("false and 0 are values, so a clean shipment can be created", async () => {
  await fill();
  await call("shipments_create", { ...USUAL.shipments, id: "clean", has_contaminants: false });
  await call("facilities_update", { id: "yard", current_load_tons: 0 });
  expect((await call("shipments_get", { id: "clean" })).data.has_contaminants).toBe(false);
  expect((await call("facilities_get", { id: "yard" })).data.current_load_tons).toBe(0);
});

describe("a contract check", () => {
  const shipments = [
    { id: "mixed" },
    { id: "late", date: "2025-07-01" },
    { id: "heavy", weight_kg: 900.5 },
    { id: "unseen" },
  ];
  const codes = (id) => (id === "mixed" ? ["150101", "160601"] : ["150101"]);
  const loads = ["mixed", "late", "heavy"].map((id) => ({ id, shipment_id: id, waste_codes_detected: codes(id) }));
  beforeAll(() => fill({ shipments, shipment_loads: loads }));

  test("passes a shipment that keeps to every term", async () => {
    expect(await validated("lot")).toMatchObject({
      compliance_status: "compliant",
      contract_id: "deal",
      violations: [],
    });
  });

  test("fails if any one code is undeclared", async () => {
    expect(await validated("mixed")).toMatchObject({
      compliance_status: "non_compliant",
      violations: [{ waste_code: "160601" }],
      matches: ["150101"],
    });
  });

  test.each([
    ["dates", "late", "lapsed"],
    ["weight", "heavy", "overweight"],
  ])("heeds the %s", async (_, id, type) => {
    expect(await validated(id)).toMatchObject({ compliance_status: "non_compliant", violations: [{ type }] });
  });

  test("does not pass a shipment with no loads", async () => {
    const recommendations = [expect.stringContaining("Record a load")];
    expect(await validated("unseen")).toMatchObject({ compliance_status: "unverified", recommendations });
  });
});

test("a producer's report leaves out other producers' shipments to the same facility", async () => {
  await fill({
    waste_producers: [{ id: "forge" }, { id: "idle" }],
    contracts: [{ id: "other", producer_id: "forge", max_weight_kg: 10 }],
    shipments: [
      { id: "theirs", producer_id: "forge" },
      { id: "stray", producer_id: undefined },
      { id: "old", date: "2024-12-31" },
    ],
  });
  const report = async (input) =>
    (await call("producers_get_compliance_report", { date_from: "2025-01-01", ...input })).data;
  expect(await report({ producer_id: "mill" })).toMatchObject({
    producers: [{ producer_id: "mill", total_shipments: 1, compliance_rate_percent: 100, violations: [] }],
  });
  expect(await report()).toMatchObject({
    producers: [
      { producer_id: "mill" },
      { producer_id: "forge", total_shipments: 1, violations: [{ shipment_id: "theirs", type: "overweight" }] },
      { producer_id: "idle", compliance_rate_percent: null },
    ],
    overall: { total_shipments: 2, compliance_rate_percent: 50 },
    shipments_without_producer: 1,
  });
});

test("location is plain text, not a regular expression", async () => {
  await fill();
  expect(await listed("facilities_list", { location: "t (north" })).toEqual(["yard"]);
  for (const location of [".*", "^Ghent", "%"]) expect(await listed("facilities_list", { location })).toEqual([]);
});

test("foreign keys are checked", async () => {
  await fill();
  const stray = { ...USUAL.shipments, id: "stray", facility_id: "nowhere" };
  await expect(call("shipments_create", stray)).rejects.toThrow('no facility "nowhere"');
  await expect(call("shipments_update", { id: "lot", producer_id: "nobody" })).rejects.toThrow('no producer "nobody"');
  await expect(call("facilities_delete", { id: "yard" })).rejects.toMatchObject({ code: "conflict" });
});

test("delete and reset are marked destructive, and reset needs confirmation", async () => {
  const removing = WASTE_TOOLS.filter(({ name }) => /_(delete|reset)$/.test(name));
  expect(removing.map(({ destructive }) => destructive)).toEqual(Array(7).fill(true));
  await fill();
  for (const input of [{}, { confirm: false }, { confirm: "true" }]) {
    await expect(call("database_reset", input)).rejects.toThrow("confirm: Set it to true");
  }
  expect((await call("database_reset", { confirm: true })).data).toMatchObject({ shipments: 1, facilities: 1 });
  expect(Object.values(await context.waste.counts())).toEqual(Array(8).fill(0));
});
