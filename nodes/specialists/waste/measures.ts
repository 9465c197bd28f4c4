import type { NamedMeasure } from "../../../state/catalogue.js";
import type { Filter, Literal, Measure } from "../../../state/query.js";

const is = (column: string, value: Literal): Filter => ({ column, op: "=", value });

function rate(part: Filter, whole?: Filter): Measure {
  const right = { fn: "count", ...(whole && { where: [whole] }) } as const;
  return { fn: "percent", left: { fn: "count", where: [part] }, right };
}

const DECIDED: Filter = { column: "status", op: "in", value: ["accepted", "rejected"] };

/** Of shipments, unless the question is about inspections or those who make them. */
const REJECTION_RATE = [
  "rejection rate",
  "reject rate",
  "rate of rejection",
  "rejection percentage",
  "rejection ratio",
];

export const MEASURES: NamedMeasure[] = [
  {
    name: "contamination rate",
    synonyms: ["rate of contamination", "contamination", "contamination percentage", "contamination ratio"],
    table: "shipments",
    measure: rate(is("has_contaminants", true)),
    better: "lower",
  },
  {
    name: "rejection rate",
    synonyms: REJECTION_RATE.slice(1),
    table: "shipments",
    measure: rate(is("status", "rejected")),
    better: "lower",
  },
  {
    name: "acceptance rate",
    synonyms: ["accept rate", "rate of acceptance", "pass rate", "inspection pass rate", "inspection acceptance rate"],
    table: "inspections",
    measure: rate(is("status", "accepted"), DECIDED),
    better: "higher",
  },
  {
    name: "inspection failure rate",
    synonyms: ["failure rate", "fail rate", "inspection fail rate", "inspection rejection rate", ...REJECTION_RATE],
    table: "inspections",
    measure: rate(is("status", "rejected"), DECIDED),
    better: "lower",
  },
  {
    name: "compliance rate",
    synonyms: ["compliance", "contract compliance", "contract compliance rate", "rate of compliance"],
    table: "shipments",
    measure: rate(is("compliance", "compliant"), { column: "producer_id", op: "present" }),
    better: "higher",
  },
  {
    name: "overall utilisation",
    synonyms: ["overall", "combined"].flatMap((whole) =>
      ["utilisation", "utilization"].flatMap((use) => [`${whole} ${use}`, `${whole} capacity ${use}`]),
    ),
    table: "facilities",
    measure: {
      fn: "percent",
      left: { fn: "sum", column: "current_load_tons" },
      right: { fn: "sum", column: "capacity_tons" },
    },
  },
];
