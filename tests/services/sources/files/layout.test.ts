import iconv from "iconv-lite";
import { describe, expect, it } from "vitest";
import { readFile, times } from "./set-up.js";

const HEADER = "hall,day,guests";
const BODY = "East,2024-03-01,10\nWest,2024-03-02,25\nNorth,2024-03-03,7";
const CLEAN = `${HEADER}\n${BODY}\n`;
const TABLE = {
  headers: ["hall", "day", "guests"],
  rows: [
    ["East", "2024-03-01", 10],
    ["West", "2024-03-02", 25],
    ["North", "2024-03-03", 7],
  ],
};

describe("a delimited file", () => {
  it.each([
    ["a title", `Visits, by hall\n\n${CLEAN}`],
    ["captions", `Account,1234\nFrom,2024-03-01\n\n${CLEAN}`],
    ["comments", `# made by a tool, version 2, on Monday\n${CLEAN}`],
    ["a sep line", `sep=;\n${CLEAN.replaceAll(",", ";")}`],
    ["group names", `Where,When,\n${CLEAN}`],
    ["blank lines first", `\n\n${CLEAN}`],
    ["a quoted title of two lines", `"Visits\nby hall",,\n${CLEAN}`],
    ["pipes and a rule", `${HEADER}\n---,---,---\n${BODY}`.replaceAll(",", " | ")],
    ["spaces", CLEAN.replaceAll(",", " ")],
    ["a separator after each row", CLEAN.replaceAll("\n", ",\n")],
    ["a separator after each row of data", `${HEADER}\n${BODY.replaceAll("\n", ",\n")},`],
    ["an empty first column", CLEAN.replace(/^(?=.)/gm, ",")],
    ["mixed line ends", CLEAN.replace("\n", "\r\n")],
    ["spaces before quotes", CLEAN.replace(/,(2024.{6})/g, ', "$1"')],
    ["blank rows", CLEAN.replace("West", ",,\n\n  \nWest")],
    ["a repeated header", CLEAN.replace("West", `${HEADER}\nWest`)],
  ])("reads the same with %s", async (_, text) => {
    expect(await readFile(text)).toMatchObject({ ...TABLE, warnings: [] });
  });

  it.each([
    ["a total", `${CLEAN}Total,,42`],
    ["a total with no label", `${CLEAN},,42`],
    ["a total in the dates", `${CLEAN},Grand total:,42`],
    ["a total that is out of date", `${CLEAN}TOTAL,,40`],
    ["a total and an average", `${CLEAN}Total,,42\nAverage,,14`],
    ["a total first", `${HEADER}\nTotal,,42\n${BODY}`],
    ["subtotals", `${CLEAN.replace("North", "Subtotal,,35\nNorth")}Subtotal,,7\nTotal,,42`],
    ["named subtotals", `${CLEAN.replace("North", "Old wing total,,35\nNorth")}New wing total,,7`],
    ["notes", `${CLEAN}\nTotal,,42\n\nSource: the front desk\n(3 rows)`],
  ])("leaves out %s, and says so", async (_, text) => {
    const table = await readFile(text);
    expect(table).toMatchObject(TABLE);
    expect(table.warnings).toContainEqual(expect.stringMatching(/^The file's own .*total rows? (is|are) left out/));
  });

  it.each([
    ["a name that begins with Total", `${CLEAN}Total Fitness,,9`],
    ["a thing called Total", "brand,litres\nAlpha,50\nBeta,70\nGamma,20\nTotal,30"],
    ["a last value that equals the sum", `${CLEAN}South,2024-03-04,42`],
    ["products whose prices add up by chance", "name,plan,fee\nA,Total Care,5\nB,Basic,5\nC,Total Care,5\nD,Basic,5"],
    ["small numbers that add up by chance", "a,b\n1,1\n2,1\n3,2\n6,4"],
    ["a last row with only its name", `${CLEAN}South Wing,,`],
  ])("keeps %s", async (_, text) => {
    expect((await readFile(text)).rows).toHaveLength(4);
  });

  it("finds subtotals in a long table", async () => {
    const block = `${times(30_000, () => "East,2024-03-01,2").join("\n")}\nSubtotal,,60000\n`;
    expect((await readFile(`${HEADER}\n${block}${block}East,2024-03-02,1`)).rows).toHaveLength(60_001);
  });

  it.each([
    ["windows-1252", "Cœur à 5 €"],
    ["windows-1251", "Большой зал на первом этаже"],
    ["shift_jis", "東京の大きなホールです"],
    ["utf-16le", "Größe"],
    ["utf-16be", "Größe"],
  ])("decodes %s", async (encoding, hall) => {
    const { rows } = await readFile(iconv.encode(`hall;guests\n${hall};4\n${hall};5\n`, encoding));
    expect(rows[0]).toEqual([hall, 4]);
  });

  it("decodes a file whose first accent comes late", async () => {
    const { rows } = await readFile(
      Buffer.from(`hall,guests\n${"East wing of the house,1\n".repeat(50_000)}Café,2`, "latin1"),
    );
    expect(rows.at(-1)).toEqual(["Café", 2]);
  });

  it("keeps quotes, separators and line breaks within cells", async () => {
    const { rows } = await readFile('note,guests\n"a, ""b""\nc",1\n5" nail,2\n"Big" hall,3');
    expect(rows).toEqual([
      ['a, "b"\nc', 1],
      ['5" nail', 2],
      ['"Big" hall', 3],
    ]);
  });

  it("reads quotes that are escaped by a backslash", async () => {
    expect((await readFile('note,guests\n"say \\"hi\\", then go",4')).rows).toEqual([['say "hi", then go', 4]]);
  });

  it("leaves out a category that is the total of the others", async () => {
    const { rows } = await readFile(
      "year,age,guests\n2023,Total,30\n2023,Adult,10\n2023,Child,20\n2024,Total,33\n2024,Adult,11\n2024,Child,22",
    );
    expect(rows.map((row) => row[2])).toEqual([10, 20, 11, 22]);
  });

  it("leaves out rows that are too long, and pads those that are short", async () => {
    const table = await readFile(`${CLEAN}South,2024-03-04\nLoft,2024-03-05,1,2,3\nYard,2024-03-06,1,2`);
    expect(table.rows.slice(3)).toEqual([["South", "2024-03-04", null]]);
    expect(table.warnings).toEqual([expect.stringMatching(/^2 rows have more cells .* line 6 of visits.csv/)]);
  });

  it.each(['"South,2024-03-04,1\nLoft,2024-03-05,1\n', 'South,"2024-03'])(
    "names the row of a quote that is never closed, in %j",
    async (ending) => {
      await expect(readFile(CLEAN + ending)).rejects.toThrow(/quote that is not closed, in row 5/);
    },
  );

  it.each([
    ["a row of units", "hall,area,fee\n,m²,[EUR]\nEast,5,7", ["hall", "area (m²)", "fee (EUR)"]],
    [
      "group names over repeats",
      ",Adults,,Children,\nhall,in,out,in,out\nEast,1,2,3,4",
      ["hall", "Adults in", "Adults out", "Children in", "Children out"],
    ],
    ["years as names", "hall,2023,2024\nEast,5,7", ["hall", "2023", "2024"]],
    ["repeated names", "fee,fee\n1,2", ["fee", "fee_2"]],
    ["an unnamed index", ",fee\n0,5\n1,7", ["column 1", "fee"]],
    ["row names", '"hall","fee"\n"1","East",5\n"2","West",7', ["column 1", "hall", "fee"]],
    ["one column of decimal commas", "fee\n1,5\n2,25\n3,5", ["fee"]],
    ["no rows", `${HEADER}\n`, TABLE.headers],
  ])("names the columns under %s", async (_, text, headers) => {
    expect((await readFile(text)).headers).toEqual(headers);
  });

  it("numbers the columns of a file with no header, and keeps its first row", async () => {
    expect(await readFile(BODY)).toMatchObject({
      headers: ["column 1", "column 2", "column 3"],
      rows: TABLE.rows,
      warnings: [expect.stringContaining("no header row")],
    });
  });

  it("reads a very wide table", async () => {
    const line = (cell) => times(300, cell).join();
    const { rows } = await readFile(
      [line((index) => `q${index}`), line(String), line((index) => index + 1)].join("\n"),
    );
    expect(rows.map((row) => row.at(-1))).toEqual([299, 300]);
  });
});
