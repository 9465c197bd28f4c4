import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { sqlTool } from "../../../../nodes/specialists/db/sql.js";
import { by, count, during, is, link, open, sum, table } from "../../../services/query/set-up.js";
import { openAssay, resultOf, scratchFolder } from "../../../support/assay.js";

const fees = [
  [1, "Ada", 10, "CHF"],
  [2, "Ada", 20, "CHF"],
  [3, "Bram", 700, "SEK"],
];
const data = open([
  table("fees", "id:number payer amount:number currency", fees, { key: ["id"] }),
  table(
    "extras",
    "fee_id:number price:number",
    [
      [1, 2],
      [3, 50],
    ],
    { links: [link("fee_id", "fees")] },
  ),
  table("picks", "crop quantity:number unit", [
    ["Pears", 5, "kg"],
    ["Plums", 2, "box"],
  ]),
  table("wards", "unit cost:number", [
    ["Surgery", 5],
    ["Maternity", 2],
  ]),
  table("tanks", "day:date tank stock:number loss:number:%", [
    ["2024-01-31", "A", 5, 1],
    ["2024-01-31", "B", 6, 2],
    ["2024-02-29", "A", 7, 1],
    ["2024-02-29", "B", 8, 3],
  ]),
]);
const total = { table: "fees", measures: [sum("amount")] };
const inCurrency = (code) => sum("amount", { where: [is("currency", code)] });

async function askFiles(files, question) {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  const answer = await (await openAssay({ data: [folder], offline: true })).ask(question);
  return { ...answer, rows: resultOf(answer)?.rows };
}

describe("a unit that differs by row", () => {
  test.each([
    ["a total", total],
    ["groups of something else", { ...total, groupBy: by("payer") }],
    ["a ranking of the units", { ...total, groupBy: by("currency"), limit: 1 }],
    ["a ranking of rows", { table: "fees", orderBy: [{ column: "amount", direction: "desc" }], limit: 1 }],
    ["shares", { table: "fees", measures: [{ fn: "share", of: sum("amount") }], groupBy: by("currency") }],
    [
      "a difference",
      { table: "fees", measures: [{ fn: "difference", left: inCurrency("CHF"), right: inCurrency("SEK") }] },
    ],
    ["a total in a table that refers to it", { table: "extras", measures: [sum("price")] }],
    ["a total of quantities", { table: "picks", measures: [sum("quantity")] }],
  ])("is asked about for %s", async (_, query) => {
    await expect(data.ask(query)).rejects.toMatchObject({
      code: "unclear",
      message: expect.stringMatching(/(CHF and SEK|box and kg).* by (currency|unit)/),
    });
  });

  test("is asked about for SQL that ignores it", async () => {
    await expect(data.call(sqlTool, { sql: "SELECT sum(amount) FROM fees" })).rejects.toMatchObject({
      code: "unclear",
    });
  });

  test("allows groups by it, rows that share it, and counts", async () => {
    expect(await data.rows({ ...total, groupBy: by("currency") })).toEqual([
      ["SEK", 700],
      ["CHF", 30],
    ]);
    expect(await data.ask({ ...total, filters: [is("payer", "Ada")] })).toMatchObject({
      table: { rows: [[30]] },
      warnings: ["The amount of these rows is in CHF."],
    });
    expect(await data.rows({ table: "fees", measures: [count()] })).toEqual([[3]]);
  });

  test("may be chosen in the words that the advice gives", async () => {
    const files = { "fees.csv": "payer,amount,currency\nAda,10,EUR\nAda,20,EUR\nBram,700,GBP" };
    expect((await askFiles(files, "Total amount where currency is EUR")).rows).toEqual([[30]]);
  });

  test("is not a department", async () => {
    expect(await data.rows({ table: "wards", measures: [sum("cost")] })).toEqual([[7]]);
  });
});

describe("a total that may mean little", () => {
  const stock = { table: "tanks", measures: [sum("stock")] };

  test("has a caveat for a level over several dates only", async () => {
    expect((await data.ask(stock)).warnings).toEqual([expect.stringContaining("stock of 2 different dates")]);
    expect((await data.ask({ ...stock, filters: [during("day", "2024-02-01")] })).warnings).toEqual([]);
    const { warnings, table } = await data.ask({ ...stock, groupBy: by("day") });
    expect([warnings, table.columns[1].additive]).toEqual([[], false]);
  });

  test("has a caveat for percentages", async () => {
    const { warnings } = await data.ask({ table: "tanks", measures: [sum("loss")] });
    expect(warnings).toEqual([expect.stringContaining("is a percentage")]);
  });
});

describe("files of one shape", () => {
  const two = (first, second) => ({
    [`${first}.csv`]: "team,hours\nA,1\nB,2",
    [`${second}.csv`]: "team,hours\nA,10\nB,20",
  });

  test.each([
    ["plan", "forecast"],
    ["work_budget", "work_actual"],
    ["painting", "roofing"],
  ])("%s and %s are not added up unasked", async (first, second) => {
    expect((await askFiles(two(first, second), "Total hours")).status).toBe("clarify");
    expect((await askFiles(two(first, second), "Total hours by source file")).rows.map((row) => row[1])).toEqual([
      30, 3,
    ]);
  });

  test.each([
    ["north", "south"],
    ["Norway", "Lisbon"],
    ["work_leeds", "work_york"],
    ["2023", "2024"],
  ])("%s and %s are added up", async (first, second) => {
    expect((await askFiles(two(first, second), "Total hours")).rows).toEqual([[33]]);
  });

  test("share a column whose unit only one states", async () => {
    const files = { "tolls_1.csv": "gate,fee\nA,1", "tolls_2.csv": "gate,Fee (GBP)\nA,2" };
    expect((await askFiles(files, "Total fee")).message).toMatch(/£3\..*no unit in tolls_1/s);
  });

  test("are named when they overlap", async () => {
    const files = { "tolls_1.csv": "id,fee\n1,1\n2,5", "tolls_2.csv": "id,fee\n2,5\n3,2" };
    expect((await askFiles(files, "Total fee")).message).toContain("tolls_1 and tolls_2 overlap: 1 duplicate row");
  });
});

describe("an answer from a file", () => {
  test("leaves out rows that an unquoted comma splits, however many", async () => {
    const { rows, message } = await askFiles({ "tolls.csv": "gate,fee\nA,7\n\nB,2,500\nC,1,100" }, "Total fee");
    expect([rows, message]).toEqual([[[7]], expect.stringMatching(/2 rows .* line 4 of tolls.csv/)]);
  });

  test("counts each value of a list", async () => {
    const books = [
      { id: 1, genres: ["crime", "comedy"] },
      { id: 2, genres: "crime" },
      { id: 3, genres: [] },
    ];
    expect((await askFiles({ "books.json": JSON.stringify(books) }, "How many crime books?")).rows).toEqual([[2]]);
  });

  test("says which way a figure went, and writes money and formulas as people do", async () => {
    const files = { "trips.csv": "day,cost ($),CO2\n2025-01-15,50,1\n2025-02-15,60,2\n2025-02-16,-20,2" };
    const said = async (question) => (await askFiles(files, question)).message;
    expect(await said("Did cost go up from January to February?")).toContain(
      "fell by $10 (20%), from $50 in January 2025 to $40",
    );
    expect(await said("Lowest cost")).toContain("is -$20.");
    expect(await said("Total CO2")).toContain("The total CO2 is 5.");
  });
});
