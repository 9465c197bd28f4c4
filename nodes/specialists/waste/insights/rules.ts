import { figure } from "../../../../services/text/prose.js";
import type { Prose, RowTest } from "../../../../state/evidence.js";
import type { Settings } from "../../../../state/settings.js";
import type { Finding } from "../../../../state/specialist.js";
import { type Kind, RECORDS } from "../../../../state/waste.js";
import {
  anyRows,
  type Finder,
  highestMean,
  mostFrequent,
  rowsWhere,
  shareAbove,
  standOut,
  worstGroup,
} from "./finders.js";

type Rule = Pick<Finding, "kind" | "type" | "confidence" | "severity"> & { find: Finder };

const insight = (type: string, confidence: number, find: Finder): Rule => ({ kind: "insight", type, confidence, find });
const anomaly = (type: string, severity: Rule["severity"], find: Finder): Rule => ({
  kind: "anomaly",
  type,
  severity,
  confidence: 1,
  find,
});

const is = (column: string, ...oneOf: unknown[]): RowTest => ({ column, oneOf });

function over(column: string, above: number, unit: string, words: string): Finder {
  const limit: Prose = figure(above, { kind: "note", description: "the threshold of this check" }, unit);
  return anyRows([{ column, above }], [words, " ", limit]);
}

/** A list as a record holds it, or as a table shows it. */
const itemsOf = (cell: unknown): string[] =>
  (Array.isArray(cell) ? cell.map(String) : typeof cell === "string" ? cell.split(/[,;]/) : [])
    .map((item) =>
      item
        .replace(/[[\]"]/g, "")
        .trim()
        .toLowerCase(),
    )
    .filter(Boolean);

const contradicts = rowsWhere(
  (value) =>
    itemsOf(value("accepted_waste_types")).some((type) => itemsOf(value("rejected_waste_types")).includes(type)),
  "A waste type is listed as both accepted and rejected",
);

const hasStrayLetters = rowsWhere(
  (value) =>
    ["accepted_waste_types", "rejected_waste_types"]
      .flatMap((list) => itemsOf(value(list)))
      .some(({ length }) => length === 1),
  "A list of waste types holds a single character as an entry",
);

/** For each kind of record, in the order in which an answer should mention them. */
export function rulesFor({ highRiskLevel, nearCapacityPercent }: Settings): Partial<Record<Kind, Rule[]>> {
  const levels = RECORDS.contaminants.shape.risk_level.options;
  const highRisk = [is("risk_level", ...levels.slice(levels.indexOf(highRiskLevel)))];
  const [contaminated, rejected] = [[is("has_contaminants", true)], [is("status", "rejected")]];
  const loadOver = (percent: number, words: string) => over("utilisation_percent", percent, "%", words);
  return {
    shipments: [
      anomaly("missing_relationship", "high", anyRows([is("facility_id", null)], "With no facility")),
      insight("contamination_pattern", 0.9, shareAbove(30, contaminated, "Many are contaminated")),
      insight("operational_efficiency", 0.85, shareAbove(20, rejected, "Many were rejected")),
      insight("contamination_pattern", 0.9, worstGroup("waste_type", contaminated, "The most contaminated waste type")),
      anomaly("threshold_exceeded", "high", over("weight_kg", 10_000, "kg", "Heavier than")),
      anomaly(
        "unexpected",
        "medium",
        anyRows([...rejected, is("has_contaminants", false)], "Rejected but not flagged as contaminated"),
      ),
      insight(
        "operational_efficiency",
        0.8,
        standOut("weight_kg", (value, { mean }) => value / (1.5 * mean)),
      ),
    ],
    contaminants: [
      anomaly("threshold_exceeded", "critical", anyRows([is("risk_level", "critical")], "At critical risk", "type")),
      insight("compliance_risk", 1, shareAbove(0, highRisk, "High-risk")),
      insight("contamination_pattern", 0.9, mostFrequent("type", "Found most often")),
      insight("compliance_risk", 0.95, worstGroup("type", highRisk, "The type that is most often high-risk")),
      anomaly(
        "outlier",
        "high",
        standOut(
          "concentration_ppm",
          (value, { mean, deviation }, { outlierThreshold }) => Math.abs(value - mean) / deviation / outlierThreshold,
          "type",
        ),
      ),
      insight(
        "contamination_pattern",
        0.9,
        standOut("concentration_ppm", (value, { mean }) => value / (3 * mean), "type"),
      ),
      anomaly("missing_relationship", "high", anyRows([is("shipment_id", null)], "With no shipment")),
    ],
    inspections: [
      insight("comparison", 0.95, shareAbove(-1, [is("status", "accepted")], "Accepted, out of all of these")),
    ],
    facilities: [
      anomaly("capacity_exceeded", "critical", loadOver(100, "Over capacity, with a load above")),
      anomaly("data_contradiction", "critical", contradicts),
      anomaly("capacity_warning", "high", loadOver(95, "Nearly full, with a load above")),
      insight("capacity_risk", 0.95, loadOver(nearCapacityPercent, "Near capacity, with a load above")),
      insight("data_quality", 1, contradicts),
      anomaly("data_quality", "high", hasStrayLetters),
      anomaly(
        "missing_contact",
        "medium",
        anyRows([is("contact_email", null), is("contact_phone", null)], "With neither email nor phone"),
      ),
      insight(
        "operational_efficiency",
        0.85,
        highestMean("type", "utilisation_percent", "Among these, the fullest type of facility"),
      ),
    ],
  };
}
