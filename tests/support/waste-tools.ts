import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { AuditLog } from "../../services/waste/audit.js";
import { wasteService } from "../../services/waste/index.js";
import { runTool, WASTE_TOOLS, write } from "../../services/waste/tools/index.js";
import { Settings } from "../../state/settings.js";

const AUTHOR = { user: "ada", route: "import" };

/** A valid record of each kind. Together they are one compliant shipment. */
export const USUAL = {
  facilities: { id: "yard", name: "Quay Yard", location: "Ghent (North)", type: "sorting", capacity_tons: 80 },
  waste_producers: {
    id: "mill",
    name: "Flax Mill",
    type: "industrial",
    location: "Kortrijk",
    contact_email: "office@mill.example",
    contact_phone: "555 0100",
    license_number: "L-7",
    active_contracts: 2,
  },
  contracts: {
    id: "deal",
    producer_id: "mill",
    facility_id: "yard",
    waste_types_declared: ["150101", "150102"],
    start_date: "2025-01-01",
    end_date: "2025-06-30",
    max_weight_kg: 900,
    status: "active",
    terms: "Weekly",
  },
  shipments: {
    id: "lot",
    facility_id: "yard",
    producer_id: "mill",
    date: "2025-06-10T09:30:00",
    status: "delivered",
    weight_kg: 400,
    has_contaminants: false,
    waste_type: "paper",
    carrier: "Barge, Sons & Co",
  },
  contaminants: {
    id: "trace",
    shipment_id: "lot",
    type: "Lead",
    concentration_ppm: 0,
    risk_level: "low",
    detected_at: "2025-06-10T08:00:00Z",
  },
  inspections: {
    id: "look",
    shipment_id: "lot",
    facility_id: "yard",
    date: "2025-06-10",
    status: "accepted",
    inspector: "Noor",
  },
  shipment_compositions: {
    id: "part",
    shipment_id: "lot",
    waste_code: "150101",
    waste_description: "Card",
    percentage: 100,
    weight_kg: 400,
    detected_by: "camera",
    confidence: 0.8,
  },
  shipment_loads: {
    id: "scan",
    shipment_id: "lot",
    detected_at: "2025-06-10T09:45",
    camera_id: "gate",
    waste_codes_detected: ["150101"],
    total_weight_kg: 400,
    analysis_confidence: 0.9,
    matches_contract: true,
  },
};

export const toolNamed = (name) => WASTE_TOOLS.find((tool) => tool.name === name);

/** A store in a new home. `fill` replaces its records with the usual ones and more, each given by how it differs. */
export async function openRecords() {
  const home = mkdtempSync(join(tmpdir(), "assay-test-"));
  const settings = Settings.parse({ home, timeZone: "Europe/Brussels" });
  const now = () => new Date("2025-06-15T10:00:00Z");
  const service = wasteService({ settings, now });
  const context = { waste: await service.own(), now, settings };
  const audit = new AuditLog(home);
  return {
    home,
    context,
    audit,
    call: (name, input = {}) => runTool(toolNamed(name), input, context, AUTHOR),
    async fill(more = {}) {
      await context.waste.reset(AUTHOR);
      const edits = Object.entries(USUAL).flatMap(([kind, usual]) =>
        [{}, ...(more[kind] ?? [])].map((own) => ({ kind, action: "create", fields: { ...usual, ...own } })),
      );
      await write(context.waste, edits, AUTHOR);
    },
    async close() {
      audit.close();
      await service.close();
      rmSync(home, { recursive: true, force: true });
    },
  };
}

export const idsOf = (records) => records.map(({ id }) => id);
export const many = (count, make) =>
  Array.from({ length: count }, (_, index) => ({ id: `n${index}`, ...make?.(index) }));

/** An input for every tool that only reads, on the usual records. */
export const READS = WASTE_TOOLS.filter(({ effect }) => effect === "read").map(({ name, kind, input }) => {
  const key = ["id", "contract_id", "shipment_id"].find((field) => input.shape[field]?.isOptional() === false);
  return [name, key ? { [key]: USUAL[kind].id } : {}];
});
