import type { Kind, WasteRecord } from "../../../state/waste.js";
import { DEALS, facilities, HAZARDS, INSPECTORS, producers, STRAY, STREAMS, statusOf } from "./cast.js";
import { type Dice, diceOf, type Trip, trips } from "./traffic.js";

type Records = { [K in Kind]: WasteRecord<K>[] };

const SEED = 20_347;
const DAY = 86_400_000;
/** A concentration, as a multiple of what is usual for the substance. */
const STRENGTH = { low: 0.4, medium: 0.9, high: 1.7, critical: 4 };

/** Six months of invented waste records that end on `today`, an ISO date. Only the dates depend on it. */
export function sampleRecords(today: string): Records {
  const day = (offset: number) => new Date(Date.parse(today) + offset * DAY).toISOString().slice(0, 10);
  const records: Records = {
    facilities: facilities(),
    waste_producers: producers(),
    contracts: DEALS.map((deal, index) => ({
      id: `K${index + 1}`,
      producer_id: `P${deal.producer}`,
      facility_id: `F${deal.facility}`,
      waste_types_declared: deal.streams.map((stream) => STREAMS[stream].code),
      start_date: day(deal.ends - 729),
      end_date: day(deal.ends),
      max_weight_kg: deal.limit,
      status: statusOf(deal),
      terms: "Sorted at source, and weighed on arrival",
    })),
    shipments: [],
    contaminants: [],
    inspections: [],
    shipment_compositions: [],
    shipment_loads: [],
  };
  const dice = diceOf(SEED);
  for (const trip of trips(dice)) {
    const shipment: WasteRecord<"shipments"> = {
      id: `S${records.shipments.length + 1}`,
      facility_id: `F${trip.deal.facility}`,
      producer_id: `P${trip.deal.producer}`,
      date: day(-trip.daysAgo),
      status: trip.status,
      weight_kg: trip.weight,
      has_contaminants: trip.risk !== undefined,
      origin: records.waste_producers[trip.deal.producer - 1]?.location,
      destination: records.facilities[trip.deal.facility - 1]?.location,
      waste_type: trip.stream,
      waste_code: STREAMS[trip.stream].code,
      carrier: trip.carrier,
    };
    records.shipments.push(shipment);
    if (trip.status === "pending" || trip.status === "in_transit") continue;
    scan(records, shipment, trip, dice);
    inspect(records, shipment, trip, dice);
  }
  return records;
}

/** What the camera at the gate sees of a shipment. */
function scan(records: Records, shipment: WasteRecord<"shipments">, trip: Trip, dice: Dice): void {
  const stray = trip.undeclared ? Math.round(dice.between(8, 25)) : 0;
  const parts = [
    { ...STREAMS[trip.stream], percentage: 100 - stray },
    { ...STRAY, percentage: stray },
  ].filter((part) => part.percentage > 0);
  const confidence = Math.round(dice.between(82, 99)) / 100;
  for (const { code, description, percentage } of parts) {
    records.shipment_compositions.push({
      id: `M${records.shipment_compositions.length + 1}`,
      shipment_id: shipment.id,
      waste_code: code,
      waste_description: description,
      percentage,
      weight_kg: (trip.weight * percentage) / 100,
      detected_by: dice.pick(["camera", "camera", "sensor", "manual"]),
      confidence,
    });
  }
  records.shipment_loads.push({
    id: `L${records.shipment_loads.length + 1}`,
    shipment_id: shipment.id,
    detected_at: shipment.date,
    camera_id: `CAM-${trip.deal.facility}`,
    waste_codes_detected: parts.map((part) => part.code),
    total_weight_kg: trip.weight,
    analysis_confidence: confidence,
    matches_contract: !trip.undeclared,
  });
}

/** Every find and every rejection comes from an inspection. Other shipments are spot-checked. */
function inspect(records: Records, shipment: WasteRecord<"shipments">, trip: Trip, dice: Dice): void {
  const rejected = trip.status === "rejected";
  const flagged = rejected || trip.risk !== undefined;
  if (!flagged && !dice.chance(0.4)) return;
  const subject = { shipment_id: shipment.id, facility_id: shipment.facility_id };
  const type = dice.pick(STREAMS[trip.stream].hazards);
  if (trip.risk) {
    const { ppm, item, explosive, so2, hcl } = HAZARDS[type];
    const faint = trip.risk === "low";
    records.contaminants.push({
      id: `C${records.contaminants.length + 1}`,
      ...subject,
      type,
      concentration_ppm: Math.round(ppm * STRENGTH[trip.risk] * dice.between(8, 12)) / 10,
      risk_level: trip.risk,
      detected_at: shipment.date,
      waste_item_detected: item,
      explosive_level: faint ? "low" : explosive,
      so2_level: faint ? "low" : so2,
      hcl_level: faint ? "low" : hcl,
    });
  }
  records.inspections.push({
    id: `I${records.inspections.length + 1}`,
    ...subject,
    date: shipment.date,
    status: rejected ? "rejected" : "accepted",
    inspector: dice.pick(INSPECTORS),
    contaminants_detected: trip.risk ? [type] : [],
    inspection_type: flagged ? "arrival" : dice.pick(["arrival", "processing", "random"]),
    duration_minutes: Math.round(dice.between(10, 30)) + (flagged ? 25 : 0),
    passed: !rejected,
    follow_up_required: trip.risk === "high" || trip.risk === "critical",
  });
}
