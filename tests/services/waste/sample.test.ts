import { describe, expect, it } from "vitest";
import { sampleRecords } from "../../../services/waste/sample/index.js";
import { Kind, RECORDS, REFERENCES } from "../../../state/waste.js";

const TODAY = "2028-02-29";
const sample = sampleRecords(TODAY);
const age = (date) => (Date.parse(TODAY) - Date.parse(date)) / 86_400_000;
const within = (from, to) => sample.shipments.filter(({ date }) => age(date) >= from && age(date) < to);
const rejected = (shipments) => shipments.filter(({ status }) => status === "rejected");
const contractOf = (shipment) =>
  sample.contracts.find((it) => it.producer_id === shipment.producer_id && it.facility_id === shipment.facility_id);

describe("the bundled sample", () => {
  it.each(Kind.options)("has valid %s, with unique ids and foreign keys that hold", (kind) => {
    const records = sample[kind];
    expect(records.length).toBeGreaterThan(0);
    expect(RECORDS[kind].array().parse(records)).toEqual(records);
    expect(new Set(records.map(({ id }) => id)).size).toBe(records.length);
    for (const [field, target] of Object.entries(REFERENCES)) {
      const ids = new Set(sample[target].map(({ id }) => id));
      expect(records.filter((record) => field in record && !ids.has(record[field]))).toEqual([]);
    }
  });

  it("differs from day to day in its dates alone, and ends today", () => {
    const undated = (records) => JSON.stringify(records).replaceAll(/\d{4}-\d\d-\d\d/g, "");
    expect(undated(sampleRecords("2031-01-01"))).toBe(undated(sample));
    expect(sample.shipments.at(-1)?.date).toBe(TODAY);
  });

  it("tells one story in a shipment, its finds, its inspection and its composition", () => {
    for (const shipment of sample.shipments) {
      const own = (records) => records.filter((record) => record.shipment_id === shipment.id);
      const arrived = ["delivered", "rejected"].includes(shipment.status);
      expect(own(sample.contaminants).length > 0).toBe(shipment.has_contaminants);
      expect(rejected(own(sample.inspections)).length > 0).toBe(shipment.status === "rejected");
      expect(own(sample.shipment_compositions).reduce((sum, part) => sum + part.weight_kg, 0)).toBeCloseTo(
        arrived ? shipment.weight_kg : 0,
      );
    }
  });

  it("has a high-risk find and a milder one in any seven days", () => {
    for (let start = 0; start < 175; start++) {
      const finds = sample.contaminants.filter((it) => age(it.detected_at) >= start && age(it.detected_at) < start + 7);
      expect(new Set(finds.map((it) => ["high", "critical"].includes(it.risk_level))).size).toBe(2);
    }
    expect(sample.contaminants.some((it) => it.risk_level === "critical" && age(it.detected_at) < 14)).toBe(true);
  });

  it.each([28, 30, 45, 60, 90])("has Berlin rejecting more in the past %i days, mostly from one carrier", (days) => {
    const berlin = sample.facilities.filter(({ location }) => location === "Berlin").map(({ id }) => id);
    const [now, before] = [0, days].map((from) =>
      rejected(within(from, from + days)).filter((it) => berlin.includes(it.facility_id)),
    );
    expect(now.length).toBeGreaterThan(2 * before.length);
    expect(now.filter(({ carrier }) => carrier === "Grauwolf Haulage").length).toBeGreaterThan(0.6 * now.length);
  });

  it("has a facility near capacity, and each kind of contract trouble in the past 30 days", () => {
    const recent = within(0, 30);
    const undeclared = (shipment) =>
      sample.shipment_compositions.some(
        (it) => it.shipment_id === shipment.id && !contractOf(shipment).waste_types_declared.includes(it.waste_code),
      );
    expect(sample.facilities.some((it) => it.current_load_tons > 0.9 * it.capacity_tons)).toBe(true);
    expect(sample.contracts.some((it) => age(it.end_date) < 0 && age(it.end_date) > -30)).toBe(true);
    expect(recent.some((it) => it.date > contractOf(it).end_date)).toBe(true);
    expect(recent.some((it) => it.weight_kg > contractOf(it).max_weight_kg)).toBe(true);
    expect(recent.some(undeclared)).toBe(true);
  });
});
