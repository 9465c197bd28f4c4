import { z } from "zod";
import type { WasteRecord } from "../../state/waste.js";
import { dayOf } from "./days.js";

type Contract = WasteRecord<"contracts">;
type Shipment = Pick<WasteRecord<"shipments">, "facility_id" | "producer_id" | "date" | "weight_kg" | "waste_code">;

/** What was found in one shipment. */
export interface Contents {
  compositions: Pick<WasteRecord<"shipment_compositions">, "waste_code">[];
  loads: Pick<WasteRecord<"shipment_loads">, "id" | "waste_codes_detected" | "matches_contract">[];
}

export const Violation = z.object({
  type: z.enum([
    "lapsed",
    "early",
    "suspended",
    "overweight",
    /** A composition's code. The next two are a load's code and the shipment's own. */
    "undeclared",
    "undeclared_in_load",
    "undeclared_label",
    "load_mismatch",
  ]),
  message: z.string(),
  waste_code: z.string().optional(),
});
export type Violation = z.infer<typeof Violation>;

/** `unverified` means that nothing is known to be wrong, but no load shows what the shipment held. */
export const ComplianceStatus = z.enum(["compliant", "non_compliant", "unverified", "no_contract"]);

export interface Compliance {
  status: z.infer<typeof ComplianceStatus>;
  contract?: Contract;
  violations: Violation[];
  /** The codes that were found and are declared. */
  matches: string[];
}

/**
 * The contract of the shipment's producer and facility. Of several, it is one whose dates hold the shipment's day (an
 * active one first, then the one begun last), else the one that ended last before that day, else the next to begin.
 */
export function contractOf(shipment: Shipment, contracts: Contract[], zone: string): Contract | undefined {
  const day = dayOf(shipment.date, zone);
  const own = contracts
    .filter(
      (contract) => contract.producer_id === shipment.producer_id && contract.facility_id === shipment.facility_id,
    )
    .sort((a, b) => a.start_date.localeCompare(b.start_date));
  const begun = own.filter(({ start_date }) => dayOf(start_date, zone) <= day);
  const running = begun.filter(({ end_date }) => day <= dayOf(end_date, zone));
  return (
    running.filter(({ status }) => status === "active").at(-1) ??
    running.at(-1) ??
    begun.sort((a, b) => a.end_date.localeCompare(b.end_date)).at(-1) ??
    own[0]
  );
}

export function complianceOf(shipment: Shipment, contents: Contents, contracts: Contract[], zone: string): Compliance {
  const contract = contractOf(shipment, contracts, zone);
  if (!contract) return { status: "no_contract", violations: [], matches: [] };
  const detected = contents.loads.flatMap((load) => load.waste_codes_detected);
  const found: [Violation["type"], string, string[]][] = [
    ["undeclared", "in its composition", contents.compositions.map(({ waste_code }) => waste_code)],
    ["undeclared_in_load", "detected in a load", detected],
    ["undeclared_label", "given for the shipment", shipment.waste_code ? [shipment.waste_code] : []],
  ];
  const declared = new Set(contract.waste_types_declared);
  const violations = termsBroken(shipment, contract, zone);
  for (const [type, where, codes] of found) {
    for (const waste_code of new Set(codes.filter((code) => !declared.has(code)))) {
      const message = `Code ${waste_code}, ${where}, is not declared in contract ${contract.id}.`;
      violations.push({ type, message, waste_code });
    }
  }
  for (const { id, matches_contract, waste_codes_detected } of contents.loads) {
    if (matches_contract || waste_codes_detected.some((code) => !declared.has(code))) continue;
    violations.push({ type: "load_mismatch", message: `Load ${id} is recorded as not matching the contract.` });
  }
  const matches = [...new Set(found.flatMap(([, , codes]) => codes))].filter((code) => declared.has(code));
  const status = violations.length > 0 ? "non_compliant" : detected.length > 0 ? "compliant" : "unverified";
  return { status, contract, violations, matches };
}

function termsBroken({ date, weight_kg }: Shipment, contract: Contract, zone: string): Violation[] {
  const { id, max_weight_kg } = contract;
  const day = dayOf(date, zone);
  const start = dayOf(contract.start_date, zone);
  const end = dayOf(contract.end_date, zone);
  const terms: [Violation["type"], boolean, string][] = [
    ["lapsed", day > end, `It is dated ${day}, after contract ${id} ended on ${end}.`],
    ["early", day < start, `It is dated ${day}, before contract ${id} began on ${start}.`],
    ["suspended", contract.status === "suspended", `Contract ${id} is suspended.`],
    [
      "overweight",
      weight_kg > max_weight_kg,
      `It weighs ${weight_kg} kg, and contract ${id} allows ${max_weight_kg} kg.`,
    ],
  ];
  return terms.flatMap(([type, broken, message]) => (broken ? { type, message } : []));
}
