import { z } from "zod";
import type { WasteRecord } from "../../../state/waste.js";
import { type Compliance, ComplianceStatus, type Contents, complianceOf, Violation } from "../compliance.js";
import { each } from "./analytics.js";
import { Moment, matching } from "./filters.js";
import { COMPLETENESS, Count, completeness, HELD_BACK, Id, MOST, percent, readTool } from "./tool.js";

const DECLARE = "Have the producer remove the undeclared waste, or add its code to the contract.";

const ADVICE: Record<Violation["type"] | "no_contract" | "unverified", string> = {
  lapsed: "Renew the contract before taking more shipments.",
  early: "Check the shipment's date and the contract's start date.",
  suspended: "Settle the suspension before taking more shipments.",
  overweight: "Have such shipments split, or raise the contract's weight limit.",
  undeclared: DECLARE,
  undeclared_in_load: DECLARE,
  undeclared_label: DECLARE,
  load_mismatch: "Inspect the load that was recorded as not matching.",
  no_contract: "Check that the shipment names its producer, and that the producer has a contract with this facility.",
  unverified: "Record a load with its detected codes, so that the contents can be checked.",
};

const validate = readTool({
  name: "shipments_validate_against_contract",
  description:
    "Check one shipment's date, weight and every waste code against the contract of its producer and facility. With no loads it is unverified, never compliant.",
  kind: "shipments",
  input: z.strictObject({ shipment_id: Id }),
  output: z.object({
    data: z.object({
      shipment_id: z.string(),
      contract_id: z.string().nullable(),
      compliance_status: ComplianceStatus,
      violations: z.array(Violation),
      matches: z.array(z.string()).describe("The codes that were found and are declared"),
      recommendations: z.array(z.string()),
    }),
    ...COMPLETENESS,
  }),
  async read({ shipment_id }, context) {
    const { waste, settings } = context;
    const shipment = await waste.get("shipments", shipment_id);
    const [contracts, compositions, loads] = await Promise.all([
      matching(context, "contracts", { facility_id: [shipment.facility_id] }),
      matching(context, "shipment_compositions", { shipment_id: [shipment_id] }),
      matching(context, "shipment_loads", { shipment_id: [shipment_id] }),
    ]);
    const contents = { compositions: compositions.records, loads: loads.records };
    const { contract, violations, matches, ...found } = complianceOf(
      shipment,
      contents,
      contracts.records,
      settings.timeZone,
    );
    const complete = contracts.complete && compositions.complete && loads.complete;
    const status = found.status === "compliant" && !complete ? "unverified" : found.status;
    const unchecked = status === "no_contract" || status === "unverified";
    const reasons = unchecked ? [status] : violations.map(({ type }) => type);
    const recommendations = [...new Set(reasons.map((reason) => ADVICE[reason]))];
    const contract_id = contract?.id ?? null;
    return {
      data: { shipment_id, contract_id, compliance_status: status, violations, matches, recommendations },
      ...completeness(complete, HELD_BACK),
    };
  },
});

const Totals = z.object({
  total_shipments: Count,
  compliant: Count,
  non_compliant: Count,
  unverified: Count,
  no_contract: Count,
  compliance_rate_percent: z.number().nullable().describe("compliant ÷ total_shipments, or null with no shipments"),
});

function totalsOf(statuses: Compliance["status"][]): z.infer<typeof Totals> {
  const counts = { compliant: 0, non_compliant: 0, unverified: 0, no_contract: 0 };
  for (const status of statuses) counts[status]++;
  const total = statuses.length;
  return {
    total_shipments: total,
    ...counts,
    compliance_rate_percent: total ? percent(counts.compliant, total) : null,
  };
}

const Breach = Violation.extend({ shipment_id: z.string() });

interface Account {
  name: string;
  contracts: WasteRecord<"contracts">[];
  statuses: Compliance["status"][];
  violations: z.infer<typeof Breach>[];
}

const report = readTool({
  name: "producers_get_compliance_report",
  description:
    "For one producer or all, the share of its own shipments that keep to their contract, and the violations.",
  kind: "waste_producers",
  input: z.strictObject({ producer_id: Id.optional(), date_from: Moment.optional(), date_to: Moment.optional() }),
  output: z.object({
    data: z.object({
      producers: z.array(
        z.object({ producer_id: z.string(), producer_name: z.string(), ...Totals.shape, violations: z.array(Breach) }),
      ),
      overall: Totals,
      shipments_without_producer: Count.describe("In the period, and in no producer's figures"),
    }),
    ...COMPLETENESS,
  }),
  async read({ producer_id, ...period }, context) {
    const { waste, settings } = context;
    const producers = producer_id
      ? { records: [await waste.get("waste_producers", producer_id)], complete: true }
      : await matching(context, "waste_producers", {});
    const accounts = new Map<string | undefined, Account>(
      producers.records.map(({ id, name }) => [id, { name, contracts: [], statuses: [], violations: [] }]),
    );
    const shipments = await matching(context, "shipments", period);
    const own = shipments.records.filter((shipment) => accounts.has(shipment.producer_id));
    const contents = new Map<string, Contents>(own.map(({ id }) => [id, { compositions: [], loads: [] }]));
    const read = [
      producers.complete,
      shipments.complete,
      await each(waste, "contracts", (contract) => accounts.get(contract.producer_id)?.contracts.push(contract)),
      await each(waste, "shipment_compositions", ({ shipment_id, waste_code }) =>
        contents.get(shipment_id)?.compositions.push({ waste_code }),
      ),
      await each(waste, "shipment_loads", ({ shipment_id, id, waste_codes_detected, matches_contract }) =>
        contents.get(shipment_id)?.loads.push({ id, waste_codes_detected, matches_contract }),
      ),
    ];

    let breaches = 0;
    for (const shipment of own) {
      const [account, held] = [accounts.get(shipment.producer_id), contents.get(shipment.id)];
      if (!account || !held) continue;
      const { status, violations } = complianceOf(shipment, held, account.contracts, settings.timeZone);
      account.statuses.push(status);
      for (const violation of violations) {
        if (++breaches <= MOST) account.violations.push({ shipment_id: shipment.id, ...violation });
      }
    }
    const data = {
      producers: [...accounts].map(([id = "", { name, statuses, violations }]) => {
        return { producer_id: id, producer_name: name, ...totalsOf(statuses), violations };
      }),
      overall: totalsOf([...accounts.values()].flatMap(({ statuses }) => statuses)),
      shipments_without_producer: shipments.records.filter((shipment) => !shipment.producer_id).length,
    };
    if (!read.every(Boolean)) return { data, ...completeness(false, HELD_BACK) };
    const cut = `The counts are whole, but only ${MOST} of the ${breaches} violations are listed. Name a producer or a shorter period.`;
    return { data, ...completeness(breaches <= MOST, cut) };
  },
});

export const CONTRACT_CHECKS = [validate, report];
