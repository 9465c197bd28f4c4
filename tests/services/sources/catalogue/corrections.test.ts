import { expect, it } from "vitest";
import { catalogueOf, memorySource, openWarehouse } from "../set-up.js";

const tables = {
  Guests: { id: [1, 2], Nick: ["Al", "Bo"], tier: [1, 1] },
  Stays: {
    Ref: [501, 502, 503],
    guest_id: [1, 1, 2],
    Payer: [2, 2, 1],
    Bags: [1.5, 2, 3],
    "Room Size": [10, 10, 20],
    created: ["2025-01-01", "2025-01-02", "2025-01-03"],
    "Left On": ["2025-02-01", "2025-02-02", "2025-02-03"],
  },
};
const onStays = (correction) => ({ tables: { Stays: correction } });

it("corrects types, units, keys, labels and the main date, by either spelling", async () => {
  const { table, column } = await catalogueOf(tables, {
    tables: {
      guests: { labelColumns: ["Nick"], synonyms: ["visitor"] },
      Stays: {
        key: "Ref",
        dateColumn: "Left On",
        columns: { bags: { unit: "kilograms", additive: false, synonyms: ["luggage"] }, room_size: { type: "text" } },
      },
    },
  });
  expect(table("guests")).toMatchObject({ labelColumns: ["nick"], synonyms: expect.arrayContaining(["visitor"]) });
  expect(table("stays")).toMatchObject({ key: ["ref"], dateColumn: "left_on" });
  expect(column("stays", "Bags")).toMatchObject({
    unit: "kg",
    additive: false,
    synonyms: expect.arrayContaining(["luggage"]),
  });
  expect(column("stays", "Room Size")).toMatchObject({ type: "text", values: ["10", "20"] });
});

it("adds and removes links", async () => {
  const columns = { Payer: { references: "Guests.id" }, guest_id: { references: false } };
  expect((await catalogueOf(tables, onStays({ columns }))).links).toEqual(["stays.payer > guests.id"]);
});

it("gives terms and measures the catalogue's names", async () => {
  const { catalogue, column } = await catalogueOf(tables, {
    terms: [
      { phrases: ["roomy"], table: "Stays", filter: { column: "Room Size", op: ">", value: 15 } },
      { phrases: ["handle"], table: "Guests", column: "Nick" },
    ],
    measures: [{ name: "reach", table: "Stays", measure: { fn: "distinct", column: "Guests.Nick" } }],
  });
  expect(catalogue.terms).toEqual([
    { phrases: ["roomy"], table: "stays", filter: { column: "room_size", op: ">", value: 15 } },
  ]);
  expect(catalogue.measures).toEqual([
    { name: "reach", table: "stays", measure: { fn: "distinct", column: "guests.nick" } },
  ]);
  expect(column("guests", "Nick").synonyms).toContain("handle");
});

it("lets the user's measure replace a specialist's, and skips a specialist's on an absent table", async () => {
  const measure = (name, table, fn) => ({ name, table, measure: { fn, column: "bags" } });
  const { data } = openWarehouse(
    [memorySource(tables)],
    { catalogue: { measures: [measure("haul", "stays", "max")] } },
    { measures: [measure("haul", "Stays", "sum"), measure("spare", "lockers", "sum")] },
  );
  expect((await data.catalogue()).measures).toEqual([measure("haul", "stays", "max")]);
});

it.each([
  [{ tables: { stais: {} } }, /names a table, "stais", that does not exist\. Did you mean stays/],
  [onStays({ columns: { bagz: { unit: "kg" } } }), /a column of Stays, "bagz".*Did you mean bags/],
  [onStays({ key: "guest_id" }), /guest_id cannot be the key of stays, as some rows share a value/],
  [onStays({ dateColumn: "Bags" }), /holds number, not dates/],
  [onStays({ columns: { Payer: { references: "guests.tier" } } }), /cannot refer to guests\.tier, whose values repeat/],
  [{ measures: [{ name: "x", table: "stays", measure: { fn: "sum", column: "cost" } }] }, /a column of stays, "cost"/],
  [
    { measures: [{ name: "x", table: "stays", measure: { fn: "named", name: "y" } }] },
    /a measure, "y", that does not exist/,
  ],
  [{ measures: [{ name: "x", table: "stays", measure: { fn: "named", name: "x" } }] }, /"x" is defined by itself/],
  [{ terms: [{ phrases: ["x"], table: "rooms" }] }, /a table, "rooms"/],
])("refuses %j in one line", async (catalogue, message) => {
  const error = await catalogueOf(tables, catalogue).catch((thrown) => thrown);
  expect(error.code).toBe("bad_setting");
  expect(error.message).toMatch(message);
});

it("does not blame a correction for a table whose source is down", async () => {
  const down = memorySource(tables, { version: () => Promise.reject(new Error("gone")) });
  const { data } = openWarehouse([down, memorySource({ fees: { amount: [1] } })], {
    catalogue: onStays({ key: "Ref" }),
  });
  expect((await data.catalogue()).tables).toMatchObject([{ name: "fees" }]);
});
