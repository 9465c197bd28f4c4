import { describe, expect, it } from "vitest";
import { readColumn, readFile, times } from "./set-up.js";

const corrected = (value) => ({ catalogue: { tables: { visits: { columns: { value } } } } });

describe("numbers", () => {
  it.each([
    [
      ["1,234.5", "12", "-1,000,000"],
      [1234.5, 12, -1_000_000],
    ],
    [
      ["1.234,5", "1.234", "0,25"],
      [1234.5, 1234, 0.25],
    ],
    [
      ["1 234,5", "12\u00a0000", "7"],
      [1234.5, 12_000, 7],
    ],
    [
      ["1'234.50", "12,34,567.5"],
      [1234.5, 1_234_567.5],
    ],
    [
      ["(12.50)", "7.5-", "−3", "+4", "1.5E+3", ".5", "１２"],
      [-12.5, -7.5, -3, 4, 1500, 0.5, 12],
    ],
    [["$1,200", "-$5.50", "($7)", "$ 8", " $ -  "], [1200, -5.5, -7, 8, 0], "USD"],
    [["12,50 €", "€3", "9,- €", "4 EUR"], [12.5, 3, 9, 4], "EUR"],
    [["12.5%", "7 %", "0"], [12.5, 7, 0], "%"],
    [["12 kg", "3.5kg"], [12, 3.5], "kg"],
    [
      ["1", "N/A", "-", "NULL", "NaN", "none", "#N/A", " ", "2"],
      [1, ...times(7, () => null), 2],
    ],
  ])("reads %j", async (cells, values, unit) => {
    expect(await readColumn(cells)).toEqual({ type: "number", unit, values, warnings: [] });
  });

  it.each([
    ["value", ["00123", "45678"]],
    ["value", ["12345678901234567890", "12345678901234567891"]],
    ["Invoice No", [...times(20, (index) => `51${index}`), "C5199"]],
    ["version", ["1.1", "1.10"]],
    ["phone", ["555 123 456", "555 123 457"]],
    ["value", ["4K", "8K"]],
    ["value", ["3-day", "5-day"]],
    ["value", ["1.2.10", "1.3.11"]],
    ["value", ["2011-12", "2012-13", "2010-11"]],
    ["duration", ["3:45", "4:10"]],
  ])("keeps the text of %s %j", async (header, cells) => {
    expect(await readColumn(cells, { header })).toMatchObject({ type: "text", values: cells });
  });

  it("takes a padded month for a number", async () => {
    expect((await readColumn(["01", "12"], { header: "month" })).values).toEqual([1, 12]);
  });

  it("counts the cells that do not fit", async () => {
    expect(await readColumn(["1", "2", "3", "4", "tbc", "tbc", "#REF!"])).toMatchObject({
      values: [1, 2, 3, 4, null, null, null],
      warnings: ['Cells of value that are not numbers count as missing: 3, such as "tbc".'],
    });
  });

  it("does not add up different currencies", async () => {
    expect(await readColumn(["$5", "€7"])).toMatchObject({
      type: "text",
      warnings: [/mixes USD and EUR/].map((pattern) => expect.stringMatching(pattern)),
    });
  });

  it("names a decimal mark that nothing settles", async () => {
    const { values, warnings } = await readColumn(["1.234", "950"]);
    expect(values).toEqual([1.234, 950]);
    expect(warnings).toEqual([expect.stringMatching(/decimal mark in value is ambiguous: "1.234"/)]);
  });

  it("settles a decimal mark by another column", async () => {
    expect(await readFile("guests;fee\n1.234;2,5\n950;3")).toMatchObject({
      rows: [
        [1234, 2.5],
        [950, 3],
      ],
      warnings: [],
    });
  });
});

describe("dates", () => {
  it.each([
    "2024-03-25",
    "2024/3/25",
    "25/03/2024",
    "3/25/2024",
    "3/25/24",
    "25.03.2024",
    "25. 3. 2024",
    "25-Mar-24",
    "25MAR2024",
    "March 25, 2024",
    "Mon, 25 Mar 2024",
    "25th of March 2024",
    "25. März 2024",
    "25 de marzo de 2024",
    "2024年3月25日",
    "20240325",
    "45376",
  ])("reads %s", async (cell) => {
    expect(await readColumn([cell], { header: "date" })).toMatchObject({
      type: "date",
      values: ["2024-03-25"],
      warnings: [],
    });
  });

  it.each([
    "2024-07-25 14:30",
    "2024-07-25T14:30:00",
    "7/25/2024 2:30 PM",
    "25.07.2024, 14:30:00",
    "Jul 25, 2024 at 2:30pm",
    "2024-07-25T12:30:00Z",
    "2024-07-25T12:30:00.000Z",
    "2024-07-25 12:30:00 UTC",
    "2024-07-25 12:30:00.000000 UTC",
    "2024-07-25T18:00:00+05:30",
    "2024-07-25 08:30:00-04",
    "2024-07-25 08:30:00 EDT",
    "Thu, 25 Jul 2024 12:30:00 GMT",
    "Thu Jul 25 12:30:00 +0000 2024",
    "1721910600",
    "1721910600000",
  ])("reads %s as wall-clock time", async (cell) => {
    const column = await readColumn([cell], { header: "created_at" });
    expect(column).toMatchObject({ type: "timestamp", values: ["2024-07-25T14:30:00"], warnings: [] });
  });

  it("puts a year of two digits in the likelier century", async () => {
    expect((await readColumn(["25/03/55", "25/03/99", "25/03/30"])).values).toEqual([
      "1955-03-25",
      "1999-03-25",
      "2030-03-25",
    ]);
  });

  it.each([
    ["Europe/Berlin", "2024-04-03", "day first"],
    ["America/Denver", "2024-03-04", "month first"],
  ])("names an order that nothing settles, in %s", async (timeZone, day, order) => {
    const { values, warnings } = await readColumn(["03/04/2024"], { timeZone });
    expect(values).toEqual([day]);
    expect(warnings).toEqual([expect.stringContaining(`is ambiguous: "03/04/2024" is read ${order}`)]);
  });

  it("names a year that may come first", async () => {
    expect((await readColumn(["24-01-15", "24-01-16"])).warnings).toEqual([expect.stringContaining("is ambiguous")]);
  });

  it.each([
    ["month", "Jan-24", "2024-01-01"],
    ["time", "18.30.00", "18:30:00"],
    ["until", "2024-01-05 24:00", "2024-01-06T00:00:00"],
  ])("reads the %s %s", async (header, cell, value) => {
    expect((await readColumn([cell], { header })).values).toEqual([value]);
  });

  it("settles an order by another column", async () => {
    const table = await readFile("arrived,left\n03/04/2024,03/24/2024");
    expect(table).toMatchObject({ rows: [["2024-03-04", "2024-03-24"]], warnings: [] });
  });

  it("warns when a column mixes orders", async () => {
    const { warnings } = await readColumn(["25/03/2024", "26/03/2024", "03/04/2024", "03/27/2024"]);
    expect(warnings).toEqual(
      [/ambiguous/, /not dates count as missing: 1/].map((pattern) => expect.stringMatching(pattern)),
    );
  });

  it("counts a day that does not exist", async () => {
    expect(await readColumn(["2023-02-27", "2023-02-28", "2023-02-29"])).toMatchObject({
      values: ["2023-02-27", "2023-02-28", null],
      warnings: [expect.stringContaining('1, such as "2023-02-29"')],
    });
  });

  it("joins a date to its time", async () => {
    expect(await readFile("Date,Time,guests\n25/03/2024,2:30 PM,4")).toMatchObject({
      dateColumn: "timestamp",
      rows: [["2024-03-25", "14:30:00", 4, "2024-03-25T14:30:00"]],
    });
  });

  it("joins a year, month and day", async () => {
    const { rows } = await readFile("year,month,day\n2024,March,25\n2023,February,30");
    expect(rows.map((row) => row[3])).toEqual(["2024-03-25", null]);
  });
});

describe("text", () => {
  it("gives stray spaces, case and accents the commonest spelling", async () => {
    expect(
      await readColumn(["Café Sud", "Café Sud", " CAFÉ  SUD", "cafe\u0301 sud\u00a0", "N/A", "None"]),
    ).toMatchObject({
      values: [...times(4, () => "Café Sud"), null, "None"],
      warnings: [expect.stringContaining("differ only in case")],
    });
  });

  it.each([0, 3100])("gives punctuation and width the commonest spelling, among %i other values", async (count) => {
    const others = times(count, (index) => `Hall ${index}`);
    const variants = ["Lee’s Co", "Lee's Co.", "Ｌｅｅ＇ｓ Ｃｏ", "Lee's Co", "A–Z", "A-Z"];
    const apart = ["A+", "A-", "A", "No 1.", "No 1", "m²", "m2"];
    const { values, warnings } = await readColumn([...variants, ...apart, ...others]);
    expect(values).toEqual([...times(4, () => "Lee's Co"), "A-Z", "A-Z", ...apart, ...others]);
    expect(warnings).toEqual([expect.stringContaining("differ only in punctuation or character width")]);
  });

  it("tidies more spellings than it can list", async () => {
    const names = times(60, (index) => `Hall ${index}`);
    const { values } = await readColumn([...names, ...names.map((name) => name.toUpperCase())]);
    expect(values).toEqual([...names, ...names]);
  });

  it("keeps the case of generated ids, and NA among codes", async () => {
    expect((await readColumn(["aB3xZ9q", "Ab3Xz9Q"])).values).toEqual(["aB3xZ9q", "Ab3Xz9Q"]);
    expect((await readColumn(["EU", "NA"])).values).toEqual(["EU", "NA"]);
    expect((await readColumn(["Europe", "NA"])).values).toEqual(["Europe", null]);
  });
});

describe("cells far below the first rows", () => {
  it.each([
    ["a leading zero", "12345", "01234", "12345", "01234"],
    ["a decimal comma", "1.234", "2,5", 1234, 2.5],
    ["a day above 12", "03/04/2024", "03/24/2024", "2024-03-04", "2024-03-24"],
    ["a time", "2024-03-04", "2024-03-04 10:15:00", "2024-03-04T00:00:00", "2024-03-04T10:15:00"],
    ["a first value", "", "7", null, 7],
    ["thousands", "5", "1,200.5", 5, 1200.5],
  ])("heeds %s", async (_, early, late, first, last) => {
    const { values, warnings } = await readColumn([...times(3000, () => early), late]);
    expect([values[0], values.at(-1), warnings]).toEqual([first, last, []]);
  });

  it("counts what DuckDB would take for a number", async () => {
    const { warnings } = await readColumn([...times(3000, String), "1_000", "inf"]);
    expect(warnings).toEqual([expect.stringContaining("missing: 2")]);
  });
});

describe("the catalogue setting", () => {
  it.each([
    [{ catalogue: { dateOrder: "mdy" } }, ["03/04/2024"], ["2024-03-04"]],
    [{ catalogue: { decimalMark: "," } }, ["1.234"], [1234]],
    [corrected({ dateOrder: "ymd" }), ["03/04/05"], ["2003-04-05"]],
    [corrected({ decimalMark: "." }), ["1,234"], [1234]],
    [corrected({ type: "text" }), ["1.50"], ["1.50"]],
    [corrected({ type: "number" }), ["007"], [7]],
    [corrected({ type: "boolean" }), ["Y", "no"], [true, false]],
    [corrected({ type: "date" }), ["2024-03-04T23:30:00Z", "45376"], ["2024-03-05", "2024-03-25"]],
  ])("applies %j", async (settings, cells, values) => {
    expect(await readColumn(cells, settings)).toMatchObject({ values, warnings: [] });
  });
});
