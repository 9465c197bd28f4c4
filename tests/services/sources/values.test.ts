import { createHash } from "node:crypto";
import fc from "fast-check";
import { expect, it } from "vitest";
import { fold } from "../../../services/text/words.js";
import { catalogueOf, cells, cycle, memorySource, openWarehouse } from "./set-up.js";

const MANY = 3100;
const valuesOf = (matches) => matches.map(({ value }) => value);
const padded = (values) => [...values, ...cells(MANY, (row) => `Guest ${row}`)];
const SIZES = [
  ["listed", (values) => values],
  ["too many to list", padded],
];

it.each(SIZES)("finds values apart from case, accents and punctuation when they are %s", async (_, fill) => {
  const { data } = await catalogueOf({
    stays: { guest: fill(["Zoë O'Neill", "ZOE O NEILL", "Οδυσσεύς", "50% & Co"]) },
  });
  expect(valuesOf(await data.findValues(["zoe o'neill"])).sort()).toEqual(["ZOE O NEILL", "Zoë O'Neill"]);
  expect(await data.findValues(["ΟΔΥΣΣΕΥΣ", "zoe", "", "');--"])).toEqual([
    { table: "stays", column: "guest", value: "Οδυσσεύς", phrase: "ΟΔΥΣΣΕΥΣ" },
  ]);
  expect(await data.findValues([])).toEqual([]);
});

it.each(SIZES)("offers near spellings, but never another number, when values are %s", async (_, fill) => {
  const { data } = await catalogueOf({ stays: { guest: fill(["Margarethe Lund", "Lodge 417"]) } });
  expect(valuesOf(await data.nearestValues("margaerthe lund"))).toEqual(["Margarethe Lund"]);
  expect(valuesOf(await data.nearestValues("lund"))).toEqual(["Margarethe Lund"]);
  expect(await data.nearestValues("lodge 418")).toEqual([]);
});

it("searches only the column that it is told to", async () => {
  const { data } = await catalogueOf({ trips: { origin: ["Oslo"], destination: ["Oslo"] } });
  expect(await data.findValues(["oslo"])).toHaveLength(2);
  expect(await data.findValues(["oslo"], { table: "trips", column: "origin" })).toMatchObject([{ column: "origin" }]);
});

it("finds codes and hashes, yet builds no index of them for plain words", async () => {
  const hash = (row) => createHash("sha1").update(String(row)).digest("hex");
  const source = memorySource({ stays: { code: cells(MANY, (row) => `BK-${row}`), token: cells(MANY, hash) } });
  const { data, engine } = openWarehouse([source]);
  expect(await data.findValues(["total", "average price by month in 2024"])).toEqual([]);
  expect((await engine.run("SELECT count(*) FROM duckdb_tables()")).rows).toEqual([[1]]);
  expect(valuesOf(await data.findValues(["bk 2999", hash(7)]))).toEqual(["BK-2999", hash(7)]);
});

it("finds a value in a source that runs queries, when asked for that column", async () => {
  const { data } = openWarehouse([
    memorySource({ stays: { guest: cycle(4, ["Ada"]) } }, { run: async () => undefined }),
  ]);
  expect(valuesOf(await data.findValues(["ada"], { table: "stays", column: "guest" }))).toEqual(["Ada"]);
});

it("finds every value of an unlisted column by its own spelling", async () => {
  const letters = fc.constantFrom(..."aZ09 -'.éÖßøİıłŒñçΣςЖй東京서울กั्कि²");
  const texts = fc.sample(fc.string({ unit: letters, minLength: 1, maxLength: 8 }), { seed: 7, numRuns: 300 });
  const values = [...new Set(texts)].filter((text) => fold(text));
  const { data } = await catalogueOf({ stays: { guest: padded(values) } });
  const found = await data.findValues(values);
  expect(values.filter((text) => !found.some(({ phrase, value }) => phrase === text && value === text))).toEqual([]);
});
