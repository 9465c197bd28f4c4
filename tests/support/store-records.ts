import { onTestFinished } from "vitest";

export const facility = (id, more = {}) => {
  return { id, name: `Yard ${id}`, location: "Aldwick", type: "sorting", capacity_tons: 40, ...more };
};

export const shipment = (id, more = {}) => {
  const usual = { facility_id: "F1", date: "2025-03-01", status: "delivered", weight_kg: 100, has_contaminants: false };
  return { id, ...usual, ...more };
};

export const ONE_OF_EACH = {
  facilities: facility("F1", {
    current_load_tons: 0,
    coordinates: { lat: 0, lon: -1.5 },
    accepted_waste_types: ["glass", "$glass"],
    rejected_waste_types: [],
    operating_hours: "",
  }),
  waste_producers: {
    id: "P1",
    name: 'Mølle "& Sons" 🏭',
    type: "commercial",
    location: "Aldwick",
    contact_email: "mill@example.org",
    contact_phone: "0123",
    license_number: "007",
    active_contracts: 0,
  },
  contracts: {
    id: "K1",
    producer_id: "P1",
    facility_id: "F1",
    waste_types_declared: ["020107"],
    start_date: "2025-01-01",
    end_date: "2025-12-31",
    max_weight_kg: 2 ** 40,
    status: "active",
    terms: "Two lines,\nwith a 'quote'",
  },
  shipments: shipment("S1", { weight_kg: 0.1 + 0.2, carrier: "$carrier" }),
  contaminants: {
    id: "C1",
    shipment_id: "S1",
    type: "Tar",
    concentration_ppm: 0,
    risk_level: "low",
    detected_at: "2025-03-01T08:00:00+02:00",
  },
  inspections: {
    id: "I1",
    shipment_id: "S1",
    facility_id: "F1",
    date: "2025-03-02",
    status: "pending",
    inspector: "Oda",
    passed: false,
  },
  shipment_compositions: {
    id: "M1",
    shipment_id: "S1",
    waste_code: "020107",
    waste_description: "Bark",
    percentage: 0,
    weight_kg: 1,
    detected_by: "manual",
    confidence: 0,
  },
  shipment_loads: {
    id: "L1",
    shipment_id: "S1",
    detected_at: "2025-03-01T09:00:00",
    camera_id: "gate",
    waste_codes_detected: [],
    total_weight_kg: 1,
    analysis_confidence: 1,
    matches_contract: false,
  },
};

export const create = (kind, after) => ({ kind, id: after.id, before: null, after });
export const update = (kind, before, fields) => ({ kind, id: before.id, before, after: { ...before, ...fields } });
export const remove = (kind, before) => ({ kind, id: before.id, before, after: null });
export const numbered = (count, make) => Array.from({ length: count }, (_, index) => make(`N${index}`, index));
export const recordsOf = async (store, kind) => (await store.list(kind, [])).records;
export const idsOf = async (store, kind) => (await recordsOf(store, kind)).map(({ id }) => id);

/** Closed when the test ends. */
export async function opened(opening) {
  const store = await opening;
  onTestFinished(() => store.close());
  return store;
}
