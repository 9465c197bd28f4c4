import { join } from "node:path";
import { AuditLog } from "../../services/waste/audit.js";
import { openSqliteStore } from "../../services/waste/stores/sqlite.js";

const producer = (id, name) => {
  const contact = { contact_email: "desk@example.com", contact_phone: "555 0100", license_number: `LIC-${id}` };
  return { id, name, type: "industrial", location: "Quayside", ...contact, active_contracts: 1 };
};
const shipment = (id, more) => {
  const usual = { facility_id: "F1", producer_id: "P1", date: "2025-10-20", status: "pending", weight_kg: 800 };
  return { id, ...usual, has_contaminants: false, waste_type: "glass", carrier: "Otter Haulage", ...more };
};
const load = (id, shipment_id, code) => {
  const seen = {
    detected_at: "2025-10-20T09:00:00",
    camera_id: "gate",
    total_weight_kg: 810,
    analysis_confidence: 0.9,
  };
  return { id, shipment_id, ...seen, waste_codes_detected: [code], matches_contract: code === "150107" };
};

/** A few waste records of every kind. S12 keeps to its contract, S13 breaks it twice, S14 has no load, S15 no contract. */
export const YARD = {
  facilities: [
    { id: "F1", name: "Alder Yard", location: "Leeds", type: "sorting", capacity_tons: 900, current_load_tons: 300 },
    { id: "F2", name: "Birch Works", location: "York", type: "disposal", capacity_tons: 1200 },
  ],
  waste_producers: [producer("P1", "Heron Bottling"), producer("P2", "Heron Mills")],
  contracts: [
    {
      ...{ id: "K1", producer_id: "P1", facility_id: "F1", waste_types_declared: ["150107"], status: "active" },
      ...{ start_date: "2025-01-01", end_date: "2025-12-31", max_weight_kg: 2000, terms: "Monthly" },
    },
  ],
  shipments: [
    shipment("S12", { has_contaminants: true }),
    shipment("S13", { weight_kg: 2600, status: "in_transit" }),
    shipment("S14", { date: "2025-09-02" }),
    shipment("S15", { producer_id: "P2", status: "delivered", carrier: "Stoat & Co." }),
  ],
  contaminants: ["C3", "C4"].map((id, index) => {
    const found = {
      type: "Tar",
      concentration_ppm: 12.5 + index,
      risk_level: "low",
      detected_at: "2025-10-20T10:00:00",
    };
    return { id, shipment_id: "S12", ...found };
  }),
  inspections: [
    { id: "I4", shipment_id: "S12", facility_id: "F1", date: "2025-10-20", status: "pending", inspector: "R. Vale" },
  ],
  shipment_compositions: [
    {
      ...{ id: "M1", shipment_id: "S12", waste_code: "150107", waste_description: "Bottles" },
      ...{ percentage: 100, weight_kg: 800, detected_by: "manual", confidence: 1 },
    },
  ],
  shipment_loads: [load("L1", "S12", "150107"), load("L2", "S13", "170904")],
};

/** Works on the store of `home` behind Assay's back, as another process would. */
export async function withStore(home, work) {
  const store = openSqliteStore(join(home, "waste.sqlite"));
  try {
    return await work(store);
  } finally {
    await store.close();
  }
}

export const stockYard = (home) =>
  withStore(home, (store) =>
    store.apply(Object.entries(YARD).flatMap(([kind, all]) => all.map((after) => ({ kind, id: after.id, after })))),
  );

export const stored = (home, kind) => withStore(home, async (store) => (await store.list(kind, [])).records);

/** Oldest first. */
export async function audited(home) {
  const log = new AuditLog(home);
  const entries = await log.find({});
  log.close();
  return entries.reverse();
}
