import { z } from "zod";

const id = z.string().trim().min(1).max(200);
const text = z.string().trim().min(1).max(10_000);
const note = z.string().max(10_000).optional();
const list = z.array(text).max(1000);
const amount = z.number().positive();
const confidence = z.number().min(0).max(1);
const level = z.enum(["low", "medium", "high"]).optional();

/** ISO text, so that dates compare as text. A time with no offset is in the configured zone. */
const date = z.union([z.iso.date(), z.iso.datetime({ local: true, offset: true })], {
  error: "Expected a date such as 2025-06-30 or 2025-06-30T14:00:00",
});

/** The eight kinds of waste record, each after the kinds that it refers to. The key is the kind's table. */
export const RECORDS = {
  facilities: z.strictObject({
    id,
    name: text,
    location: text,
    type: z.enum(["sorting", "processing", "disposal"]),
    capacity_tons: amount,
    current_load_tons: z.number().min(0).optional(),
    coordinates: z.strictObject({ lat: z.number().min(-90).max(90), lon: z.number().min(-180).max(180) }).optional(),
    accepted_waste_types: list.optional(),
    rejected_waste_types: list.optional(),
    contact_email: note,
    contact_phone: note,
    operating_hours: note,
  }),
  waste_producers: z.strictObject({
    id,
    name: text,
    type: z.enum(["industrial", "commercial", "municipal"]),
    location: text,
    contact_email: text,
    contact_phone: text,
    license_number: text,
    active_contracts: z.number().int().min(0).default(0),
  }),
  contracts: z.strictObject({
    id,
    producer_id: id,
    facility_id: id,
    waste_types_declared: list,
    start_date: date,
    end_date: date,
    max_weight_kg: amount,
    status: z.enum(["active", "expired", "suspended"]),
    terms: text,
  }),
  shipments: z.strictObject({
    id,
    facility_id: id,
    producer_id: id.optional(),
    date,
    status: z.enum(["pending", "in_transit", "delivered", "rejected"]),
    weight_kg: amount,
    has_contaminants: z.boolean(),
    origin: note,
    destination: note,
    waste_type: note,
    waste_code: note,
    carrier: note,
    composition_notes: note,
  }),
  contaminants: z.strictObject({
    id,
    shipment_id: id,
    facility_id: id.optional(),
    type: text,
    concentration_ppm: z.number().min(0),
    risk_level: z.enum(["low", "medium", "high", "critical"]),
    detected_at: date,
    notes: note,
    analysis_notes: note,
    waste_item_detected: note,
    explosive_level: level,
    so2_level: level,
    hcl_level: level,
    estimated_size: z.number().min(0).optional(),
  }),
  inspections: z.strictObject({
    id,
    shipment_id: id,
    facility_id: id,
    date,
    status: z.enum(["accepted", "rejected", "pending"]),
    inspector: text,
    notes: note,
    contaminants_detected: list.optional(),
    risk_assessment: note,
    inspection_type: z.enum(["arrival", "processing", "departure", "random"]).optional(),
    duration_minutes: amount.optional(),
    passed: z.boolean().optional(),
    follow_up_required: z.boolean().optional(),
    photos: list.optional(),
  }),
  shipment_compositions: z.strictObject({
    id,
    shipment_id: id,
    waste_code: text,
    waste_description: text,
    percentage: z.number().min(0).max(100),
    weight_kg: amount,
    detected_by: z.enum(["camera", "manual", "sensor"]),
    confidence,
  }),
  shipment_loads: z.strictObject({
    id,
    shipment_id: id,
    detected_at: date,
    camera_id: text,
    waste_codes_detected: list,
    total_weight_kg: amount,
    analysis_confidence: confidence,
    matches_contract: z.boolean(),
    image_url: note,
  }),
};

export const Kind = z.object(RECORDS).keyof();
export type Kind = z.infer<typeof Kind>;
export type WasteRecord<K extends Kind = Kind> = z.infer<(typeof RECORDS)[K]>;

/** A field of one of these names, in any kind, is a foreign key. */
export const REFERENCES = {
  facility_id: "facilities",
  producer_id: "waste_producers",
  shipment_id: "shipments",
} as const satisfies Record<string, Kind>;

/** What a sentence calls one record of a kind, and the kind's collection in the REST API. */
export const NAMES: Record<Kind, { label: string; route: string }> = {
  facilities: { label: "facility", route: "facilities" },
  waste_producers: { label: "producer", route: "waste-producers" },
  contracts: { label: "contract", route: "contracts" },
  shipments: { label: "shipment", route: "shipments" },
  contaminants: { label: "contaminant", route: "contaminants-detected" },
  inspections: { label: "inspection", route: "inspections" },
  shipment_compositions: { label: "composition", route: "shipment-compositions" },
  shipment_loads: { label: "load", route: "shipment-loads" },
};
