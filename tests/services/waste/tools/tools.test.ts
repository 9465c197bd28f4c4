import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { z } from "zod";
import { portableSchema, withoutStandInNulls } from "../../../../services/models/portable-schema.js";
import { WASTE_TOOLS } from "../../../../services/waste/tools/index.js";
import { RECORDS } from "../../../../state/waste.js";
import { idsOf, many, openRecords, READS, toolNamed, USUAL } from "../../../support/waste-tools.js";

const records = await openRecords();
const { call, fill } = records;
const listed = async (name, input) => idsOf((await call(name, input)).data);
afterAll(records.close);

describe("the declarations", () => {
  const FILTERS = {
    shipments: "date_from date_to facility_id status has_contaminants waste_type carrier",
    facilities: "location type min_capacity ids",
    contaminants: "shipment_ids facility_id date_from date_to type risk_level",
    inspections: "date_from date_to status facility_id shipment_id has_risk_contaminants",
    contracts: "producer_id facility_id status start_date end_date waste_type",
    waste_producers: "type location license_number min_contracts max_contracts",
    shipment_compositions: "shipment_id waste_code detected_by min_confidence max_confidence",
    shipment_loads:
      "shipment_id camera_id detected_at_from detected_at_to waste_code matches_contract min_confidence max_confidence",
  };

  test("are the 51 tools that existing clients know, with their parameters", () => {
    const expected = {
      analytics_contamination_rate: "",
      analytics_facility_performance: "",
      analytics_waste_distribution: "",
      analytics_risk_trends: "days",
      shipments_get_with_contaminants: "id",
      shipments_get_detailed: "id include",
      facilities_get_with_activity: "id days",
      facilities_get_detailed: "id include",
      inspections_get_detailed: "id",
      contracts_get_with_producer: "contract_id",
      shipments_validate_against_contract: "shipment_id",
      producers_get_compliance_report: "producer_id date_from date_to",
      database_reset: "confirm",
    };
    for (const [kind, filters] of Object.entries(FILTERS)) {
      expected[`${kind}_list`] = `${filters} limit`;
      expected[`${kind}_get`] = "id";
      expected[`${kind}_create`] = expected[`${kind}_update`] = Object.keys(RECORDS[kind].shape).join(" ");
      if (!kind.startsWith("shipment_")) expected[`${kind}_delete`] = "id";
    }
    const declared = WASTE_TOOLS.map(({ name, input }) => [name, Object.keys(input.shape).join(" ")]);
    expect(declared).toHaveLength(51);
    expect(Object.fromEntries(declared)).toEqual(expected);
  });

  test.each(WASTE_TOOLS)("$name has parameters that every model provider can be told", ({ input }) => {
    const schema = z.toJSONSchema(input, { io: "input" });
    // Gemini takes no empty object, so a tool with no parameters is offered with no schema.
    const portable = portableSchema(schema) ?? { properties: {} };
    expect(Object.keys(portable.properties)).toEqual(Object.keys(input.shape));
    expect(JSON.stringify(portable)).not.toMatch(
      /"(const|oneOf|exclusiveMinimum|pattern|format|\$ref)":|"enum":\[[^"]/,
    );
  });

  test("a model that sends null for the fields it leaves alone changes only the rest", () => {
    const { input, edits } = toolNamed("shipments_update");
    const blank = Object.fromEntries(Object.keys(input.shape).map((name) => [name, null]));
    const reply = withoutStandInNulls({ ...blank, id: "lot", status: "rejected" }, [z.toJSONSchema(input)]);
    expect(edits(reply)).toEqual([{ kind: "shipments", action: "update", id: "lot", fields: { status: "rejected" } }]);
  });
});

describe("on the usual records", () => {
  beforeAll(() => fill());

  test.each(READS)("%s gives what its output schema says", async (name, input) => {
    const output = await call(name, input);
    expect(toolNamed(name).output.parse(output)).toEqual(output);
    expect(JSON.stringify(output.data).length).toBeGreaterThan(40);
  });

  test("joins add the related records, or only those named", async () => {
    const { shipments, facilities, contaminants, inspections } = USUAL;
    const data = async (name, input) => (await call(name, input)).data;
    expect(await data("shipments_get_detailed", { id: "lot" })).toEqual({
      ...shipments,
      contaminants: [contaminants],
      inspections: [inspections],
      facility: facilities,
    });
    expect(await data("facilities_get_detailed", { id: "yard", include: ["contaminants"] })).toEqual({
      ...facilities,
      contaminants: [contaminants],
    });
    expect(await data("inspections_get_detailed", { id: "look" })).toEqual({
      ...inspections,
      shipment_details: shipments,
      contaminants_found: [contaminants],
      facility_details: facilities,
    });
    expect(await data("contracts_get_with_producer", { contract_id: "deal" })).toEqual({
      contract: USUAL.contracts,
      producer: USUAL.waste_producers,
      producer_found: true,
    });
  });

  test("the past days are today and the days before it", async () => {
    const recent = async (days) => (await call("facilities_get_with_activity", { id: "yard", days })).data;
    expect(await recent(6)).toMatchObject({ recent_shipments: [{ id: "lot" }], recent_inspections: [{ id: "look" }] });
    expect(await recent(5)).toMatchObject({ recent_shipments: [], recent_inspections: [], activity_period_days: 5 });
  });

  test("a shipment does not pass on the strength of a list that the store cut", async () => {
    const { waste } = records.context;
    const list = async (...search) => ({ ...(await waste.store.list(...search)), complete: false });
    const context = { ...records.context, waste: { get: waste.get.bind(waste), store: { list } } };
    const checked = await toolNamed("shipments_validate_against_contract").read({ shipment_id: "lot" }, context);
    expect(checked).toMatchObject({ data: { compliance_status: "unverified" }, complete: false });
  });

  test("an update keeps the fields that it does not name, even one with a default", async () => {
    const { data } = await call("waste_producers_update", { id: "mill", name: "Linen Mill" });
    expect(data).toEqual({ ...USUAL.waste_producers, name: "Linen Mill" });
  });

  test.each([
    ["shipments_list", { status: "lost" }, "status: Expected one of pending, in_transit, delivered, rejected"],
    ["shipments_list", { date_to: "30/06/2025" }, "date_to: Expected a date such as"],
    ["shipments_list", { limit: 501 }, "limit: Too big"],
    ["shipments_get", {}, "id: "],
    ["shipments_get_detailed", { id: "nothing" }, 'There is no shipment "nothing"'],
    ["producers_get_compliance_report", { producer_id: "nobody" }, 'There is no producer "nobody"'],
  ])("%s refuses %j", (name, input, message) => expect(call(name, input)).rejects.toThrow(message));
});

describe("dates", () => {
  const dates = {
    evening: "2025-03-04T23:59:59",
    day: "2025-03-05",
    late: "2025-03-04T23:30:00Z",
    far: "2025-03-06T09:00:00+14:00",
  };
  beforeAll(() => fill({ shipments: Object.entries(dates).map(([id, date]) => ({ id, date })) }));

  test.each([
    [{ date_to: "2025-03-04" }, ["evening"]],
    [{ date_from: "2025-03-05", date_to: "2025-03-05" }, ["day", "late", "far"]],
    [{ date_from: "2025-03-05T00:00:00", date_to: "2025-03-04T23:30:00Z" }, ["day", "late"]],
    [{ date_from: "2025-06-01", date_to: "9999-12-31" }, ["lot"]],
  ])("%j is read in the configured zone", async (input, ids) => {
    expect(await listed("shipments_list", input)).toEqual(ids);
  });

  test("records just outside a period do not use up the limit", async () => {
    await fill({ shipments: many(40, (index) => ({ date: index < 38 ? "2025-03-04" : "2025-03-05" })) });
    const day = { date_from: "2025-03-05", date_to: "2025-03-05" };
    expect(await call("shipments_list", { ...day, limit: 2 })).toMatchObject({ count: 2, complete: true });
    expect(await call("shipments_list", { ...day, limit: 1 })).toMatchObject({
      data: [{ id: "n38" }],
      complete: false,
    });
  });
});

describe("analytics", () => {
  beforeAll(() =>
    fill({
      shipments: [
        { id: "a", waste_type: "Paper", weight_kg: 0.1, has_contaminants: true },
        { id: "b", waste_type: "glass", weight_kg: 7 },
        { id: "c", waste_type: undefined },
      ],
      inspections: ["accepted", "rejected", "pending"].map((status) => ({ id: status, status })),
      contaminants: [
        { id: "night", risk_level: "high", detected_at: "2025-06-09T22:30:00Z" },
        { id: "old", detected_at: "2025-06-09T23:59:00" },
        { id: "coming", detected_at: "2025-06-16" },
      ],
    }),
  );

  test("the acceptance rate leaves pending inspections out", async () => {
    expect((await call("analytics_facility_performance")).data).toMatchObject([
      {
        facility_id: "yard",
        total_inspections: 4,
        accepted: 2,
        rejected: 1,
        pending: 1,
        acceptance_rate_percent: 66.67,
      },
    ]);
  });

  test("waste types are grouped without regard to case, and untyped shipments are counted apart", async () => {
    expect(await call("analytics_waste_distribution")).toMatchObject({
      data: [
        { waste_type: "paper", shipment_count: 2, total_weight_kg: 400.1, contamination_rate_percent: 50 },
        { waste_type: "glass", shipment_count: 1, total_weight_kg: 7, contamination_rate_percent: 0 },
      ],
      untyped_shipments: 1,
    });
  });

  test("risk trends count by local day, up to today", async () => {
    expect((await call("analytics_risk_trends", { days: 6 })).data).toEqual({
      period_days: 6,
      start_date: "2025-06-10",
      trends: [{ date: "2025-06-10", low: 1, medium: 0, high: 1, critical: 0, total: 2 }],
    });
  });

  test("figures from a store that held records back say so", async () => {
    const scan = async function* () {
      yield { records: [], complete: false };
    };
    const context = { ...records.context, waste: { store: { scan } } };
    for (const tool of WASTE_TOOLS.filter(({ name }) => name.startsWith("analytics_"))) {
      expect(await tool.read({}, context)).toMatchObject({ complete: false, warning: expect.stringContaining("held") });
    }
  });
});
