import { describe, expect, test } from "vitest";
import { wasteInsights } from "../../../../nodes/specialists/waste/insights/index.js";
import { toDraft } from "../../../../nodes/summarizer/to-draft.js";
import { checkDraft } from "../../../../nodes/verifier/check-draft.js";
import { Settings } from "../../../../state/settings.js";

const UNITS = { weight_kg: "kg", concentration_ppm: "ppm", utilisation_percent: "%" };

/** The findings on a list of records, each as its type and text, once the verifier has passed it. */
function judge(kind, records, { settings = {}, complete = true, ...params } = {}) {
  const names = ["id", ...Object.keys(records[0])];
  const rows = records.map((record, index) => [`R${index + 1}`, ...Object.values(record)]);
  const table = {
    id: "t",
    columns: names.map((name) => ({ name, unit: UNITS[name] })),
    rows,
    row_count: rows.length,
    complete,
  };
  const result = {
    tool: "query",
    params: { table: kind, ...params },
    table,
    passages: [],
    citations: [],
    warnings: [],
  };
  const dossier = { question: "", results: [result], parts: [], assumptions: [], plannedByModel: true };
  return wasteInsights(Settings.parse(settings))(result, { outlierThreshold: 2 })?.map((finding) => {
    const draft = checkDraft(toDraft(finding.text), dossier);
    expect(draft.faults).toEqual([]);
    return { ...finding, line: `${finding.type}: ${draft.text}` };
  });
}
const lines = (...args) => judge(...args).map(({ line }) => line);

describe("shipments", () => {
  const shipment = (more) => ({
    facility_id: "F1",
    status: "delivered",
    weight_kg: 1000,
    has_contaminants: false,
    waste_type: "paper",
    ...more,
  });
  const dirty = shipment({ has_contaminants: true, waste_type: "metal" });
  const mixed = [
    { ...dirty, weight_kg: 12_000, status: "rejected" },
    dirty,
    shipment({ status: "rejected" }),
    shipment({ facility_id: null }),
  ];

  test("give each rule's finding, with rates that carry their counts", () => {
    expect(lines("shipments", mixed)).toEqual([
      "missing_relationship: With no facility: R4.",
      "contamination_pattern: Many are contaminated: 2 of 4 (50%, a small sample).",
      "operational_efficiency: Many were rejected: 2 of 4 (50%, a small sample).",
      "contamination_pattern: The most contaminated waste type is metal, at 2 of 2 (100%, a small sample).",
      "threshold_exceeded: Heavier than 10,000 kg: R1.",
      "unexpected: Rejected but not flagged as contaminated: R3.",
      "operational_efficiency: R1 stands out at 12,000 kg, against an average of 3,750 kg.",
    ]);
  });

  test("are linked to their facility, strongly when contaminated and heavy", () => {
    expect(judge("shipments", mixed)[1].links).toEqual([
      { from: "R1", type: "destined_for", to: "F1", strength: "high" },
      { from: "R2", type: "destined_for", to: "F1", strength: "medium" },
    ]);
  });

  test("are judged over the whole result, and a share at its threshold is no finding", () => {
    const list = (contaminated) =>
      Array.from({ length: 1000 }, (_, row) => shipment({ has_contaminants: row >= 1000 - contaminated }));
    expect(lines("shipments", list(300))).toEqual([]);
    expect(lines("shipments", list(301))).toEqual([
      "contamination_pattern: Many are contaminated: 301 of 1,000 (30.1%).",
    ]);
  });

  test("are not said to be what they were chosen for", () => {
    expect(
      lines("shipments", [dirty, dirty], { filters: [{ column: "has_contaminants", op: "=", value: true }] }),
    ).toEqual([]);
  });

  test("are not judged when cut short or ranked, and are left to the general rules when grouped", () => {
    expect(judge("shipments", mixed, { complete: false })).toEqual([]);
    expect(judge("shipments", mixed, { limit: 4 })).toEqual([]);
    expect(judge("shipments", mixed, { groupBy: [{ column: "carrier" }] })).toBeUndefined();
  });
});

describe("contaminants", () => {
  const found = (type, ppm, risk_level = "low") => ({ shipment_id: "S1", type, concentration_ppm: ppm, risk_level });

  test("name the critical, the high-risk and the most frequent", () => {
    const list = [found("Lead", 5, "critical"), found("Lead", 6, "high"), found("Tin", 5, "medium")];
    expect(lines("contaminants", list)).toEqual([
      "threshold_exceeded: At critical risk: R1; Lead.",
      "compliance_risk: High-risk: 2 of 3 (66.67%, a small sample).",
      "contamination_pattern: Found most often: Lead, with 2.",
      "compliance_risk: The type that is most often high-risk is Lead, at 2 of 2 (100%, a small sample).",
    ]);
    expect(lines("contaminants", list, { settings: { highRiskLevel: "critical" } })[1]).toContain("1 of 3");
  });

  test("have outliers within their own type, not against another's scale", () => {
    const list = [...Array(9).fill(found("Tin", 1)), found("Tin", 31), ...Array(2).fill(found("Salt", 9000))];
    const outliers = judge("contaminants", list).filter(({ type }) => type === "outlier");
    expect(outliers).toMatchObject([
      { severity: "high", entities: ["R10"], links: [{ type: "belongs_to", to: "S1" }] },
    ]);
    expect(outliers[0].line).toContain("31 ppm, against an average of 4 ppm for Tin");
  });
});

test("inspections always give their accepted share", () => {
  expect(lines("inspections", [{ status: "rejected" }, { status: "pending" }])).toEqual([
    "comparison: Accepted, out of all of these: 0 of 2 (0%, a small sample).",
  ]);
});

test("facilities are judged on their load, their lists and their contacts", () => {
  const facility = (name, type, utilisation_percent, accepted, contact_email = "a@example.org") => {
    return {
      name,
      type,
      utilisation_percent,
      accepted_waste_types: accepted,
      rejected_waste_types: "glass",
      contact_email,
      contact_phone: null,
    };
  };
  const list = [facility("Ash", "sorting", 104, ["Glass"]), facility("Elm", "disposal", 92, "p, a", null)];
  expect(lines("facilities", list)).toEqual([
    "capacity_exceeded: Over capacity, with a load above 100%: Ash.",
    "data_contradiction: A waste type is listed as both accepted and rejected: Ash.",
    "capacity_warning: Nearly full, with a load above 95%: Ash.",
    "capacity_risk: Near capacity, with a load above 90%: 2, namely Ash and Elm.",
    "data_quality: A waste type is listed as both accepted and rejected: Ash.",
    "data_quality: A list of waste types holds a single character as an entry: Elm.",
    "missing_contact: With neither email nor phone: Elm.",
    "operational_efficiency: Among these, the fullest type of facility is sorting, at 104% on average.",
  ]);
});
