import fc from "fast-check";
import { expect, it } from "vitest";
import { readHeader } from "../../../../services/sources/catalogue/headers.js";
import { catalogueOf, cells, cycle, ids } from "../set-up.js";

const read = (header, type = "number") => readHeader(header, type, new Set(), new Set());

it.each([
  ["net_weight_kg", "net weight", "kg"],
  ["NetWeightKg", "net weight", "kg"],
  ["NETWT", "net weight", undefined],
  ["qtyordered", "quantity ordered", undefined],
  ["windspeed_kmh", "wind speed", "km/h"],
  ["Energy (kWh)", "energy", "kWh"],
  ["energyKWh", "energy", "kWh"],
  ["Fee [£]", "fee", "GBP"],
  ["Temp °F", "temperature", "°F"],
  ["depth_m", "depth", "m"],
  ["wait_min", "wait", "min"],
  ["temp_min", "temperature minimum", undefined],
  ["temp_min_c", "temperature minimum", "°C"],
  ["MembershipLevel", "membership level", undefined],
  ["tkt_resp", "ticket response", undefined],
  ["distance in miles", "distance", "mi"],
  ["Sugar (mg/dL)", "sugar", "mg/dL"],
  ["cost_per_kg", "cost per kg", undefined],
  ["Cost/kg", "cost kg", undefined],
  ["sick_days", "sick days", "days"],
  ["HrsWorked", "hours worked", "h"],
  ["3. Household size", "household size", undefined],
  ["07_rent", "rent", undefined],
  ["col_7_spend", "spend", undefined],
  ["No. of guests", "guests", undefined],
  ["# Visits", "visits", undefined],
  ["Revenue ($M)", "revenue in millions", undefined],
  ["sales_thousands", "sales in thousands", undefined],
  ["cases_per_million", "cases per million", undefined],
  ["AIR MILES", "air miles", "mi"],
  ["distance_miles", "distance", "mi"],
  ["milk_in_litres", "milk", "L"],
  ["Water level (m)", "water level", "m"],
  ["Visitors (m)", "visitors m", undefined],
  ["yield_MPa", "yield", "MPa"],
  ["viscosity_mPa", "viscosity m pa", undefined],
  ["Modulus (GPa)", "modulus", "GPa"],
  ["Student GPA", "student gpa", undefined],
  ["Noise [dB]", "noise", "dB"],
  ["hardness_HV", "hardness", "HV"],
  ["cables_HV", "cables hv", undefined],
  ["cost_per_kN", "cost per kn", undefined],
  ["INSURED (Y/N)", "insured", undefined],
  ["insured_yn", "insured", undefined],
  ["Brooklyn", "brooklyn", undefined],
  ["valid", "valid", undefined],
  ["hour_meter", "hour meter", "h"],
  ["gas_meter", "gas meter", undefined],
  ["meter_reading", "meter reading", undefined],
  ["depth_meter", "depth", "m"],
  ["yield_t_ha", "yield", "t/ha"],
  ["Seed kg/ha", "seed", "kg/ha"],
  ["nitrate_mg_per_l", "nitrate", "mg/L"],
  ["lead_mg_kg", "lead", "mg/kg"],
  ["torque_ft_lb", "torque ft lb", undefined],
  ["percentage", "percentage", "%"],
])("reads %s as %s in %s", (header, label, unit) => {
  expect(read(header)).toMatchObject({ label, unit });
});

it("gives any header a label", () => {
  const header = fc
    .string({ unit: fc.constantFrom(..."aekgmN1 _()[]/%$#.é"), minLength: 1 })
    .filter((text) => text.trim());
  const type = fc.constantFrom("number", "text", "date");
  fc.assert(
    fc.property(header, type, (text, kind) => read(text, kind).label.length > 0),
    { seed: 3, numRuns: 1000 },
  );
});

it("infers what each column is for", async () => {
  const fractions = cells(40, (row) => row + 0.5);
  const [small, bits] = [cycle(40, [1, 2, 3]), cycle(40, [0, 1])];
  const expected = {
    GuestID: [small, { role: "key" }],
    amount: [fractions, { role: "measure", additive: true }],
    unit_cost: [fractions, { role: "measure", additive: false }],
    avg_weight_kg: [fractions, { role: "measure", additive: false }],
    temp_c: [fractions, { role: "measure", additive: false }],
    cum_visits: [small, { role: "measure", additive: false }],
    num_guests: [small, { role: "measure", additive: true, counts: true }],
    "How happy are you?": [small, { role: "measure", counts: undefined }],
    cancelled: [bits, { role: "flag" }],
    refunds: [bits, { role: "measure" }],
    member: [cycle(40, ["Yes", "no"]), { role: "flag" }],
    payment_type: [small, { role: "category" }],
    zip: [cycle(40, [10115, 20095]), { role: "category" }],
    yearbuilt: [cycle(40, [1931, 2004]), { role: "category", calendar: "year" }],
    period: [cycle(40, ["Jan", "Feb", "Mar"]), { role: "category", calendar: "month" }],
    notes: [cycle(40, ["late"]), { role: "text" }],
  };
  const stays = Object.fromEntries(Object.entries(expected).map(([header, [values]]) => [header, values]));
  const { column } = await catalogueOf({ stays });
  for (const [header, [, nature]] of Object.entries(expected))
    expect(column("stays", header), header).toMatchObject(nature);
});

it("keeps the units of columns that would share a label", async () => {
  const { table } = await catalogueOf({ parcels: { weight_kg: [1.5], weight_lb: [3.3] } });
  expect(table("parcels").columns.map(({ label }) => label)).toEqual(["weight kg", "weight lb"]);
});

it("says when figures are in millions", async () => {
  const { column } = await catalogueOf({ firms: { "Revenue ($M)": [1.5] } });
  expect(column("firms", "Revenue ($M)")).toMatchObject({
    synonyms: expect.arrayContaining(["revenue"]),
    warnings: [expect.stringMatching(/in millions/)],
  });
});

it("gives no column a loose name that means something else", async () => {
  const { table } = await catalogueOf({
    guests: { guest_num: ids(2), first_name: ["Al", "Bo"], last_name: ["Xu", "Yi"], num_stays: [4, 5] },
    stays: { nights: [1] },
  });
  const names = table("guests").columns.flatMap(({ label, synonyms }) => [label, ...synonyms]);
  expect(names.filter((name) => ["number", "first", "last", "stays"].includes(name))).toEqual([]);
});

it.each([
  ["Orders_export_2024-03 (final)", { amount: [1, 2] }, "order"],
  ["tblOrderLines", { amount: [1, 2] }, "order line"],
  ["bookings-north", { amount: [1, 2] }, "booking"],
  ["pupils_detail", { pupil: ["Al", "Al"] }, "pupils detail row"],
  ["hr", { employee_id: ids(2) }, "employee"],
  ["weather", { rain: [1, 2] }, "weather row"],
  ["Fines_2025-09-15T10-30-00Z", { amount: [1, 2] }, "fine"],
  ["Parking fines as of 15Sep2025", { amount: [1, 2] }, "parking fine"],
  ["parking_fines_download (2)", { amount: [1, 2] }, "parking fine"],
  ["app_downloads", { amount: [1, 2] }, "app download"],
  ["Sheet1", { rain: [1, 2] }, "row"],
])("names a row of %s", async (name, columns, label) => {
  expect((await catalogueOf({ [name]: columns })).catalogue.tables[0].label).toBe(label);
});

it.each([
  [{ id: ids(2), first_name: ["Al", "Bo"], last_name: ["Xu", "Yi"] }, ["first_name", "last_name"]],
  [{ id: ids(2), city: ["Oslo", "Bern"], hotel_name: ["Rex", "Lux"] }, ["hotel_name"]],
  [{ Player: ["Al", "Bo"], goals: [1, 2] }, ["player"]],
  [{ booking_id: ids(2), guest_name: ["Al", "Bo"] }, []],
])("finds the columns that name a row of %o", async (hotels, labelColumns) => {
  expect((await catalogueOf({ hotels })).table("hotels").labelColumns).toEqual(labelColumns);
});

it.each([
  ["suppliers", "supplier_id", ["company_name"]],
  ["visits", "visit_id", []],
])("takes a firm's name for the name of %s only if they may be firms", async (name, key, labelColumns) => {
  const columns = { [key]: ids(2), company_name: ["Acme", "Bolt"], contact_name: ["Al", "Bo"] };
  expect((await catalogueOf({ [name]: columns })).table(name).labelColumns).toEqual(labelColumns);
});

it.each([
  [["due_date", "ship_dt", "OrderDate"], "order_date"],
  [["updated_at", "created_at"], "created_at"],
  [["date_of_birth"], undefined],
])("takes the likeliest of %j as the main date", async (headers, main) => {
  const sales = Object.fromEntries(headers.map((header) => [header, ["2025-01-02"]]));
  expect((await catalogueOf({ sales })).table("sales").dateColumn).toBe(main);
});

it.each([
  ["a later step that some rows have not reached", ["2025-01-09", null, "2025-03-09"], "repair_date"],
  ["a date that every row has", ["2025-01-09", "2025-02-09", "2025-03-09"], "invoice_date"],
])("chooses the main date beside %s", async (_, invoiced, main) => {
  const jobs = {
    repair_date: cycle(30, ["2025-01-02"]),
    invoice_date: cells(30, (row) => invoiced[row < 3 ? row : 2]),
  };
  expect((await catalogueOf({ jobs })).table("jobs").dateColumn).toBe(main);
});

it("calls rows by the last word of their name where the headers do", async () => {
  const tickets = { ticket_number: ids(4), ticket_type: cycle(4, ["Meter", "Kerb"]) };
  const alone = await catalogueOf({ parking_tickets_20250915: tickets });
  expect(alone.catalogue.tables[0].synonyms).toContain("ticket");
  const both = await catalogueOf({ parking_tickets: tickets, speeding_tickets: tickets });
  expect(both.table("parking_tickets").synonyms).not.toContain("ticket");
});

it("finds a count by what it counts, in full and as the header shortens it", () => {
  expect(read("Pax Count").aliases).toEqual(expect.arrayContaining(["passenger", "pax"]));
});
