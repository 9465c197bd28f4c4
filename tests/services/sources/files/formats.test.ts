import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { strToU8, zipSync } from "fflate";
import { describe, expect, it } from "vitest";
import writeXlsxFile from "write-excel-file/node";
import { readFile, setUp } from "./set-up.js";

const workbook = (sheets) => writeXlsxFile(Object.entries(sheets).map(([sheet, data]) => ({ sheet, data }))).toBuffer();
const date = (iso) => ({ value: new Date(`${iso}Z`), format: "yyyy-mm-dd hh:mm" });

describe("a workbook", () => {
  it("gives a table for each sheet, but not for notes", async () => {
    const book = await workbook({
      Notes: [["Ask the front desk"]],
      Halls: [["Our halls"], [], ["name", "area"], ["East", 1.234]],
      Visits: [
        ["hall", "arrived", "paid"],
        ["East", date("2024-07-25T14:30"), true],
      ],
    });
    expect(await setUp({ "book.xlsx": book }).read()).toMatchObject([
      { name: "halls", rows: [["East", 1.234]], warnings: [] },
      { name: "visits", rows: [["East", "2024-07-25T14:30:00", true]] },
    ]);
  });

  it("reads percentages, money and codes as they are shown", async () => {
    const row = [
      { value: 0.075, format: "0.0%" },
      { value: -12.5, format: "#,##0.00 [$€-407]" },
      { value: 42, format: "00000" },
    ];
    const table = await readFile(await workbook({ Fees: [["share", "fee", "box"], row] }), { name: "fees.xlsx" });
    expect(table.rows).toEqual([[7.5, -12.5, "00042"]]);
    expect(table.columns.map(({ unit }) => unit)).toEqual(["%", "EUR", undefined]);
  });

  it("repeats a merged label, but not a merged number", async () => {
    const rows = [
      ["hall", "day", "fee"],
      [{ value: "East", rowSpan: 2 }, "Mon", { value: 5, rowSpan: 2 }],
      [null, "Tue", null],
      ["West", "Mon", 6],
    ];
    const table = await readFile(await workbook({ Fees: rows }), { name: "fees.xlsx" });
    expect(table.rows).toEqual([
      ["East", "Mon", 5],
      ["East", "Tue", null],
      ["West", "Mon", 6],
    ]);
  });

  it("counts formulas that were never calculated", async () => {
    const book = await workbook({
      Fees: [
        ["hall", "fee"],
        ["East", 5],
        ["West", { type: "Formula", value: "B2*2" }],
      ],
    });
    expect((await readFile(book, { name: "fees.xlsx" })).warnings).toEqual([
      expect.stringMatching(/no saved result.*: 1\./),
    ]);
  });

  it("is refused when it would unpack beyond the limit", async () => {
    const book = Buffer.from(zipSync({ "xl/workbook.xml": randomBytes(2 ** 21) }));
    book.writeUInt32LE(2 ** 30 + 1, book.lastIndexOf("PK\x01\x02") + 24);
    await expect(readFile(book, { name: "big.xlsx" })).rejects.toThrow(/^big.xlsx is over the limit of 1 GB/);
  });

  it("is refused when it is another kind of archive", async () => {
    await expect(readFile(zipSync({ "a.txt": strToU8("a") }), { name: "a.xlsx" })).rejects.toThrow(
      /not a readable XLSX/,
    );
  });
});

describe("JSON", () => {
  const [east, west] = [
    { hall: "East", fee: 1.234 },
    { fee: 7, hall: "West" },
  ];
  it.each([
    ["an array", JSON.stringify([east, west], null, 2)],
    ["lines", `\ufeff${JSON.stringify(east)}\r\n\r\n${JSON.stringify(west)}`],
    ["a wrapper", JSON.stringify({ page: 1, result: { items: [east, west] } })],
    ["columns", JSON.stringify({ hall: ["East", "West"], fee: [1.234, 7] })],
    ["numbered rows", JSON.stringify({ hall: { 0: "East", 1: "West" }, fee: { 0: 1.234, 1: 7 } })],
    [
      "a grid",
      JSON.stringify({
        columns: ["hall", "fee"],
        data: [
          ["East", 1.234],
          ["West", 7],
        ],
      }),
    ],
  ])("reads %s", async (_, text) => {
    const table = await readFile(text, { name: "visits.json" });
    expect(table).toMatchObject({
      name: "visits",
      headers: ["hall", "fee"],
      rows: [
        ["East", 1.234],
        ["West", 7],
      ],
      warnings: [],
    });
  });

  it("flattens objects, and keeps long ids whole", async () => {
    const table = await readFile('[{"id": 9007199254740993, "at": {"hall": "East"}, "tags": ["a", "b"], "fee": NaN}]', {
      name: "a.json",
    });
    expect(table).toMatchObject({
      headers: ["id", "at hall", "fee"],
      rows: [["9007199254740993", "East", null]],
    });
  });

  it("makes a linked table of a nested list", async () => {
    const visits = [
      { id: 1, guests: [{ age: 30 }, { age: 8 }] },
      { id: 2, guests: [] },
    ];
    expect(await setUp({ "visits.json": JSON.stringify(visits) }).read()).toMatchObject([
      { name: "visits", rows: [[1], [2]] },
      {
        name: "visits_guests",
        rows: [
          [30, 1],
          [8, 1],
        ],
        links: [{ columns: ["visit id"], table: "visits", targets: ["id"] }],
      },
    ]);
  });

  it("names a line that is not JSON", async () => {
    await expect(readFile('{"a":1}\n{"a":\n', { name: "a.jsonl" })).rejects.toThrow(
      /^a.jsonl is not valid JSON in line 2/,
    );
  });
});

describe("Parquet", () => {
  it("keeps its types, and converts instants", async () => {
    const { engine, folder, read } = setUp();
    await engine.run(`COPY (SELECT 0.1::FLOAT AS share, 1.234::DECIMAL(6, 3) AS fee, TIMESTAMPTZ '2024-07-25 12:30:00+00' AS arrived,
      {hall: 'East'} AS place, 9007199254740993 AS id, '25/03/2024' AS day) TO '${join(folder, "visits.parquet")}'`);
    const rows = [[0.1, 1.234, "2024-07-25T14:30:00", "East", "9007199254740993", "2024-03-25"]];
    expect(await read()).toMatchObject([{ rows, warnings: [] }]);
  });

  it("keeps every digit of long ids that are decimal or negative", async () => {
    const { engine, folder, read } = setUp();
    await engine.run(`COPY (SELECT 9007199254740993::DECIMAL(38, 0) AS account, -9007199254740993 AS device,
      12::DECIMAL(38, 0) AS fee) TO '${join(folder, "visits.parquet")}'`);
    expect((await read())[0].rows).toEqual([["9007199254740993", "-9007199254740993", 12]]);
  });

  it("reads a partitioned folder as one table", async () => {
    const { engine, folder, read } = setUp();
    await engine.run(
      `COPY (FROM (VALUES (2023, 5), (2024, 7)) t(year, fee)) TO '${join(folder, "fees")}' (FORMAT parquet, PARTITION_BY year)`,
    );
    const [table, ...others] = await read();
    expect([table.name, table.rows.map((row) => row.slice(0, 2)), others]).toEqual([
      "fees",
      [
        [5, 2023],
        [7, 2024],
      ],
      [],
    ]);
  });
});

describe("a SQLite database", () => {
  function create(journal) {
    const place = setUp();
    const path = join(place.folder, "house.db");
    const database = new Database(path);
    database.exec(`PRAGMA journal_mode = ${journal};
      CREATE TABLE Halls (Code INTEGER PRIMARY KEY, Name TEXT, Photo BLOB);
      CREATE TABLE Visits (Place INTEGER REFERENCES halls, Arrived DATETIME, Fee REAL);
      INSERT INTO Halls VALUES (1, 'East', x'00'), (2, 'EAST', NULL);
      INSERT INTO Visits VALUES (1, '2024-07-25T12:30:00Z', 1.234)`);
    return { ...place, path, database };
  }

  it("gives its declared keys, and its text as it is", async () => {
    const { database, read } = create("delete");
    database.close();
    expect(await read()).toMatchObject([
      {
        name: "halls",
        key: ["Code"],
        rows: [
          [1, "East"],
          [2, "EAST"],
        ],
      },
      {
        links: [{ columns: ["Place"], table: "halls", targets: ["Code"] }],
        rows: [[1, "2024-07-25T14:30:00", 1.234]],
        warnings: [],
      },
    ]);
  });

  it("is left as it was, with nothing beside it", async () => {
    const { database, read, folder, path } = create("wal");
    database.close();
    const before = readFileSync(path);
    await read();
    expect([readdirSync(folder), readFileSync(path).equals(before)]).toEqual([["house.db"], true]);
  });

  it("shows what an open writer has committed", async () => {
    const { database, read } = create("wal");
    expect((await read())[0].rows).toHaveLength(2);
    database.close();
  });
});
