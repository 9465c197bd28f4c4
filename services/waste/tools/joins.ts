import { z } from "zod";
import { type Kind, RECORDS, type WasteRecord } from "../../../state/waste.js";
import { pastDays } from "../days.js";
import type { Listing } from "../store.js";
import { matching } from "./filters.js";
import { COMPLETENESS, Count, completeness, Days, Id, MOST, type ReadContext, readTool } from "./tool.js";

const { shipments, facilities, inspections, contaminants, contracts, waste_producers } = RECORDS;

const joined = <Data extends z.ZodObject>(data: Data) => z.object({ data, ...COMPLETENESS });
const including = <const Part extends string>(...parts: Part[]) =>
  z.array(z.enum(parts)).default(parts).describe("What to add. All, if left out");

function whole(...listings: (Pick<Listing, "complete"> | undefined)[]) {
  const warning = `A list of related records is cut short. Each holds at most ${MOST}: use its list tool with filters.`;
  return completeness(
    listings.every((listing) => listing?.complete ?? true),
    warning,
  );
}

/** Null if the record is missing, as it can be in a store that others write to. */
async function find<K extends Kind>({ waste }: ReadContext, kind: K, id: string): Promise<WasteRecord<K> | null> {
  const { records } = await waste.store.list(kind, [{ field: "id", test: "in", values: [id] }], 1);
  return records[0] ?? null;
}

const contaminantsIn = (context: ReadContext, id: string) =>
  matching(context, "contaminants", { shipment_ids: [id] }, MOST);

export const JOINS = [
  readTool({
    name: "shipments_get_with_contaminants",
    description: "Get one shipment with the contaminants found in it.",
    kind: "shipments",
    input: z.strictObject({ id: Id }),
    output: joined(shipments.extend({ contaminants: z.array(contaminants) })),
    async read({ id }, context) {
      const shipment = await context.waste.get("shipments", id);
      const found = await contaminantsIn(context, id);
      return { data: { ...shipment, contaminants: found.records }, ...whole(found) };
    },
  }),
  readTool({
    name: "shipments_get_detailed",
    description: "Get one shipment with its contaminants, its inspections and its facility.",
    kind: "shipments",
    input: z.strictObject({ id: Id, include: including("contaminants", "inspection", "facility") }),
    output: joined(
      shipments.extend({
        contaminants: z.array(contaminants).optional(),
        inspections: z.array(inspections).optional(),
        facility: facilities.nullish(),
      }),
    ),
    async read({ id, include }, context) {
      const shipment = await context.waste.get("shipments", id);
      const [found, checks, facility] = await Promise.all([
        include.includes("contaminants") ? contaminantsIn(context, id) : undefined,
        include.includes("inspection") ? matching(context, "inspections", { shipment_id: [id] }, MOST) : undefined,
        include.includes("facility") ? find(context, "facilities", shipment.facility_id) : undefined,
      ]);
      const data = { ...shipment, contaminants: found?.records, inspections: checks?.records, facility };
      return { data, ...whole(found, checks) };
    },
  }),
  readTool({
    name: "facilities_get_with_activity",
    description: "Get one facility with its shipments and inspections of the past days.",
    kind: "facilities",
    input: z.strictObject({ id: Id, days: Days }),
    output: joined(
      facilities.extend({
        recent_shipments: z.array(shipments),
        recent_inspections: z.array(inspections),
        activity_period_days: Count,
      }),
    ),
    async read({ id, days }, context) {
      const facility = await context.waste.get("facilities", id);
      const { from, to } = pastDays(days, context.now(), context.settings.timeZone);
      const recent = { facility_id: [id], date_from: from, date_to: to };
      const arrived = await matching(context, "shipments", recent, MOST);
      const checks = await matching(context, "inspections", recent, MOST);
      const activity = { recent_shipments: arrived.records, recent_inspections: checks.records };
      return { data: { ...facility, ...activity, activity_period_days: days }, ...whole(arrived, checks) };
    },
  }),
  readTool({
    name: "facilities_get_detailed",
    description: "Get one facility with its shipments, inspections and contaminants.",
    kind: "facilities",
    input: z.strictObject({ id: Id, include: including("shipments", "inspections", "contaminants") }),
    output: joined(
      facilities.extend({
        shipments: z.array(shipments).optional(),
        inspections: z.array(inspections).optional(),
        contaminants: z.array(contaminants).optional(),
      }),
    ),
    async read({ id, include }, context) {
      const facility = await context.waste.get("facilities", id);
      const [arrived, checks, found] = await Promise.all([
        include.includes("shipments") ? matching(context, "shipments", { facility_id: [id] }, MOST) : undefined,
        include.includes("inspections") ? matching(context, "inspections", { facility_id: [id] }, MOST) : undefined,
        include.includes("contaminants") ? matching(context, "contaminants", { facility_id: [id] }, MOST) : undefined,
      ]);
      const related = { shipments: arrived?.records, inspections: checks?.records, contaminants: found?.records };
      return { data: { ...facility, ...related }, ...whole(arrived, checks, found) };
    },
  }),
  readTool({
    name: "inspections_get_detailed",
    description: "Get one inspection with its shipment, that shipment's contaminants, and its facility.",
    kind: "inspections",
    input: z.strictObject({ id: Id }),
    output: joined(
      inspections.extend({
        shipment_details: shipments.nullable(),
        contaminants_found: z.array(contaminants),
        facility_details: facilities.nullable(),
      }),
    ),
    async read({ id }, context) {
      const inspection = await context.waste.get("inspections", id);
      const found = await contaminantsIn(context, inspection.shipment_id);
      const data = {
        ...inspection,
        shipment_details: await find(context, "shipments", inspection.shipment_id),
        contaminants_found: found.records,
        facility_details: await find(context, "facilities", inspection.facility_id),
      };
      return { data, ...whole(found) };
    },
  }),
  readTool({
    name: "contracts_get_with_producer",
    description: "Get one contract with its producer.",
    kind: "contracts",
    input: z.strictObject({ contract_id: Id }),
    output: z.object({
      data: z.object({ contract: contracts, producer: waste_producers.nullable(), producer_found: z.boolean() }),
    }),
    async read({ contract_id }, context) {
      const contract = await context.waste.get("contracts", contract_id);
      const producer = await find(context, "waste_producers", contract.producer_id);
      return { data: { contract, producer, producer_found: producer !== null } };
    },
  }),
];
