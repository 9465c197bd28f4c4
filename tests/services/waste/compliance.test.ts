import { expect, test } from "vitest";
import { complianceOf, contractOf } from "../../../services/waste/compliance.js";
import { USUAL } from "../../support/waste-tools.js";

const ZONE = "Europe/Brussels";

function judged({ shipment, contract, composition, load }) {
  const contents = {
    compositions: [{ ...USUAL.shipment_compositions, ...composition }],
    loads: [{ ...USUAL.shipment_loads, ...load }],
  };
  const contracts = [{ ...USUAL.contracts, ...contract }];
  const { status, violations } = complianceOf({ ...USUAL.shipments, ...shipment }, contents, contracts, ZONE);
  return [status, ...violations.map(({ type }) => type)].join(" ");
}

test.each([
  [{ shipment: { date: "2025-06-30T23:59:00", weight_kg: 900 } }, "compliant"],
  [{ shipment: { date: "2025-01-01" }, contract: { status: "expired" } }, "compliant"],
  [{ shipment: { date: "2025-06-30T22:30:00Z" } }, "non_compliant lapsed"],
  [{ shipment: { date: "2024-12-31", weight_kg: 901 } }, "non_compliant early overweight"],
  [{ contract: { status: "suspended" } }, "non_compliant suspended"],
  [{ composition: { waste_code: "170201" } }, "non_compliant undeclared"],
  [{ load: { waste_codes_detected: ["170201"], matches_contract: false } }, "non_compliant undeclared_in_load"],
  [{ shipment: { waste_code: "170201" } }, "non_compliant undeclared_label"],
  [{ load: { matches_contract: false } }, "non_compliant load_mismatch"],
  [{ load: { waste_codes_detected: [] } }, "unverified"],
  [{ contract: { producer_id: "forge" } }, "no_contract"],
  [{ contract: { facility_id: "dock" } }, "no_contract"],
  [{ shipment: { producer_id: undefined } }, "no_contract"],
])("%j is %s", (differences, expected) => expect(judged(differences)).toBe(expected));

test.each([
  ["2023-05-01", "first"],
  ["2024-05-01", "first"],
  ["2025-01-15", "first"],
  ["2025-05-01", "renewed"],
  ["2026-05-01", "renewed"],
])("of several contracts, a shipment of %s has the %s", (date, id) => {
  const contracts = [
    { id: "renewed", start_date: "2025-02-01", end_date: "2025-12-31" },
    { id: "halted", start_date: "2025-03-01", end_date: "2025-09-30", status: "suspended" },
    { id: "first", start_date: "2024-01-01", end_date: "2024-12-31", status: "expired" },
  ].map((own) => ({ ...USUAL.contracts, ...own }));
  expect(contractOf({ ...USUAL.shipments, date }, contracts, ZONE).id).toBe(id);
});
