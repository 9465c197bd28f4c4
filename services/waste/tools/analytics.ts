import { z } from "zod";
import type { Kind, WasteRecord } from "../../../state/waste.js";
import type { Waste } from "../contract.js";
import { dayOf, pastDays } from "../days.js";
import { COMPLETENESS, Count, completeness, Days, HELD_BACK, percent, readTool } from "./tool.js";

const Nothing = z.strictObject({});
const Percent = z.number().describe("To two decimals, and 0 when there is nothing to divide by");
const Levels = z.object({ low: Count, medium: Count, high: Count, critical: Count });
const noLevels = () => ({ low: 0, medium: 0, high: 0, critical: 0 });

/** Shows `visit` every record of a kind. False if the store held some back. */
export async function each<K extends Kind>(
  { store }: Waste,
  kind: K,
  visit: (record: WasteRecord<K>) => void,
): Promise<boolean> {
  let complete = true;
  for await (const batch of store.scan(kind)) {
    for (const record of batch.records) visit(record);
    complete &&= batch.complete;
  }
  return complete;
}

const contaminationRate = readTool({
  name: "analytics_contamination_rate",
  description: "The share of all shipments that have contaminants, and how many contaminants have each risk level.",
  input: Nothing,
  output: z.object({
    data: z.object({
      total_shipments: Count,
      contaminated_shipments: Count,
      clean_shipments: Count,
      contamination_rate_percent: Percent,
      risk_level_distribution: Levels,
    }),
    ...COMPLETENESS,
  }),
  async read(_, { waste }) {
    let total = 0;
    let contaminated = 0;
    const levels = noLevels();
    const read = [
      await each(waste, "shipments", ({ has_contaminants }) => {
        total++;
        if (has_contaminants) contaminated++;
      }),
      await each(waste, "contaminants", ({ risk_level }) => levels[risk_level]++),
    ];
    const data = {
      total_shipments: total,
      contaminated_shipments: contaminated,
      clean_shipments: total - contaminated,
      contamination_rate_percent: percent(contaminated, total),
      risk_level_distribution: levels,
    };
    return { data, ...completeness(read.every(Boolean), HELD_BACK) };
  },
});

const facilityPerformance = readTool({
  name: "analytics_facility_performance",
  description: "Each facility's inspections by status, and its acceptance rate: accepted ÷ (accepted + rejected).",
  input: Nothing,
  output: z.object({
    data: z.array(
      z.object({
        facility_id: z.string(),
        facility_name: z.string(),
        location: z.string(),
        total_inspections: Count,
        accepted: Count,
        rejected: Count,
        pending: Count,
        acceptance_rate_percent: Percent,
      }),
    ),
    ...COMPLETENESS,
  }),
  async read(_, { waste }) {
    type Tally = Record<WasteRecord<"inspections">["status"], number> & { facility_name: string; location: string };
    const tallies = new Map<string, Tally>();
    const read = [
      await each(waste, "facilities", ({ id, name, location }) => {
        tallies.set(id, { facility_name: name, location, accepted: 0, rejected: 0, pending: 0 });
      }),
      await each(waste, "inspections", ({ facility_id, status }) => {
        const tally = tallies.get(facility_id);
        if (tally) tally[status]++;
      }),
    ];
    const data = [...tallies].map(([facility_id, { facility_name, location, ...tally }]) => ({
      facility_id,
      facility_name,
      location,
      total_inspections: tally.accepted + tally.rejected + tally.pending,
      ...tally,
      acceptance_rate_percent: percent(tally.accepted, tally.accepted + tally.rejected),
    }));
    return { data, ...completeness(read.every(Boolean), HELD_BACK) };
  },
});

const Share = z.object({
  waste_type: z.string(),
  shipment_count: Count,
  total_weight_kg: z.number(),
  contaminated_count: Count,
});

const wasteDistribution = readTool({
  name: "analytics_waste_distribution",
  description: "The shipments of each waste type, the commonest first, with their weight and contamination rate.",
  input: Nothing,
  output: z.object({
    data: z.array(Share.extend({ contamination_rate_percent: Percent })),
    untyped_shipments: Count.describe("Left out, as they have no waste type"),
    ...COMPLETENESS,
  }),
  async read(_, { waste }) {
    const shares = new Map<string, z.infer<typeof Share>>();
    let untyped = 0;
    const complete = await each(waste, "shipments", ({ waste_type, weight_kg, has_contaminants }) => {
      if (!waste_type) return untyped++;
      const key = waste_type.toLowerCase();
      const share = shares.get(key) ?? { waste_type, shipment_count: 0, total_weight_kg: 0, contaminated_count: 0 };
      share.shipment_count++;
      share.total_weight_kg += weight_kg;
      if (has_contaminants) share.contaminated_count++;
      return shares.set(key, share);
    });
    const data = [...shares.values()]
      .sort((a, b) => b.shipment_count - a.shipment_count)
      .map((share) => ({
        ...share,
        total_weight_kg: Number(share.total_weight_kg.toPrecision(12)),
        contamination_rate_percent: percent(share.contaminated_count, share.shipment_count),
      }));
    return { data, untyped_shipments: untyped, ...completeness(complete, HELD_BACK) };
  },
});

const Trend = z.object({ date: z.string(), ...Levels.shape, total: Count });

const riskTrends = readTool({
  name: "analytics_risk_trends",
  description: "Contaminants of the past days, counted by day and risk level. Days with none are left out.",
  input: z.strictObject({ days: Days }),
  output: z.object({
    data: z.object({ period_days: Count, start_date: z.string(), trends: z.array(Trend) }),
    ...COMPLETENESS,
  }),
  async read({ days }, { waste, now, settings: { timeZone } }) {
    const { from, to } = pastDays(days, now(), timeZone);
    const byDay = new Map<string, z.infer<typeof Trend>>();
    const complete = await each(waste, "contaminants", ({ detected_at, risk_level }) => {
      const date = dayOf(detected_at, timeZone);
      if (date < from || date > to) return;
      const trend = byDay.get(date) ?? { date, ...noLevels(), total: 0 };
      trend[risk_level]++;
      trend.total++;
      byDay.set(date, trend);
    });
    const trends = [...byDay.values()].sort((a, b) => a.date.localeCompare(b.date));
    return { data: { period_days: days, start_date: from, trends }, ...completeness(complete, HELD_BACK) };
  },
});

/** By the last part of their REST route. */
export const ANALYTICS = {
  "contamination-rate": contaminationRate,
  "facility-performance": facilityPerformance,
  "waste-type-distribution": wasteDistribution,
  "risk-trends": riskTrends,
};
