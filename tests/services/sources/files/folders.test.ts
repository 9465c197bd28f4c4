import { symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { checkPaths, fileSource } from "../../../../services/sources/files/index.js";
import { setUp, times } from "./set-up.js";

const visits = (day, guests) => `day,guests\n${day},${guests}`;
const namesOf = async (files) => (await setUp(files).read()).map(({ name }) => name);

describe("files of one shape", () => {
  it("form one table that keeps each row's file, in any dialect or column order", async () => {
    const files = {
      "visits-2024-01.csv": visits("2024-01-05", 1.5),
      "visits-2024-02.csv": "Guests;Day\n2,5;25.02.2024\nTotal",
    };
    expect(
      await setUp({ ...files, "visits-2024-03.json": '[{"day": "2024-03-01", "guests": 3}]' }).read(),
    ).toMatchObject([
      {
        name: "visits",
        headers: ["day", "guests", "source file"],
        rows: [
          ["2024-01-05", 1.5, "visits-2024-01"],
          ["2024-02-25", 2.5, "visits-2024-02"],
          ["2024-03-01", 3, "visits-2024-03"],
        ],
      },
    ]);
  });

  it("are named as combined when they are of different things", async () => {
    const [table] = await setUp({
      "visits_east.csv": visits("2024-01-05", 1),
      "visits_west.csv": visits("2024-01-05", 2),
    }).read();
    expect(table.rows.map((row) => row[2])).toEqual(["east", "west"]);
    expect(table.warnings).toEqual([
      "The rows of east and west form one table, in which source file tells them apart.",
    ]);
  });

  it("stay apart when they are lists of different things, or one qualifies the other", async () => {
    expect(await namesOf({ "guides.csv": "id,name\n1,Ana", "halls.csv": "id,name\n1,East" })).toEqual([
      "guides",
      "halls",
    ]);
    const day = visits("2024-01-05", 1);
    expect(await namesOf({ "visits.csv": day, "visits_cancelled.csv": day })).toEqual(["visits", "visits_cancelled"]);
  });

  it("count once when one is a copy", async () => {
    const [table] = await setUp({
      "visits.csv": visits("2024-01-05", 1),
      "visits (1).csv": visits("2024-01-05", 1),
    }).read();
    expect([table.rows.length, table.warnings]).toEqual([1, [expect.stringContaining("so they count once")]]);
  });

  it("stay one table when a later one gains a column", async () => {
    const tables = await setUp({ "visits_jan.csv": "a,b,c\n1,2,3", "visits_feb.csv": "a,b,c,d\n4,5,6,7" }).read();
    expect(tables).toMatchObject([{ name: "visits", warnings: ["d is absent from visits_jan."] }]);
  });

  it("may be many", async () => {
    const files = Object.fromEntries(times(40, (index) => [`${index}.csv`, visits("2024-01-05", index)]));
    const [{ name, rows }] = await setUp(files).read();
    expect([name, rows.length]).toEqual(["exports", 40]);
  });
});

describe("a folder", () => {
  const day = visits("2024-01-05", 1);

  it("passes over what is not data", async () => {
    const clutter = {
      "README.txt": "Hello",
      ".hidden.csv": "a\n1",
      "~$book.xlsx": "x",
      "chart.png": "x",
      "empty.csv": "",
    };
    expect(await namesOf({ ...clutter, "2024/visits.csv": day })).toEqual(["visits"]);
  });

  it("says which file it could not read", async () => {
    const [table] = await setUp({ "visits.csv": day, "broken.json": "[{" }).read();
    expect(table.warnings).toEqual([expect.stringMatching(/^A file is left out: broken.json is not valid JSON/)]);
  });

  it("reads links, and names with wildcards or quotes", async () => {
    const { root, folder, read } = setUp({ "o'hall [1].csv": day, "o'hall 1.csv": "fee\n2" });
    writeFileSync(join(root, "outside.csv"), "area\n3");
    symlinkSync(join(root, "outside.csv"), join(folder, "linked.csv"));
    expect((await read()).map(({ rows }) => rows[0].at(-1))).toEqual([3, 2, 1]);
  });

  it("has a new version when a file changes or arrives, and frees the old tables", async () => {
    const { folder, context, write, tablesOf, engine } = setUp({ "visits.csv": day });
    const source = fileSource([folder], context);
    const versions = [await source.version(), await source.version()];
    await tablesOf(source);
    write("visits.csv", visits("2024-01-05", 22));
    versions.push(await source.version());
    expect((await tablesOf(source))[0].rows).toEqual([["2024-01-05", 22]]);
    write("halls.csv", "hall\nEast");
    versions.push(await source.version());
    expect(new Set(versions).size).toBe(3);
    expect((await engine.run("SELECT count(*) FROM duckdb_tables()")).rows).toEqual([[1]]);
  });

  it("reports the progress of a large load only", async () => {
    const { events, read, write } = setUp({ "visits.csv": day });
    await read();
    expect(events).toEqual([]);
    write("visits.csv", day + "\n2024-01-05,1".repeat(200_000));
    await read();
    expect(events.map(({ done }) => Boolean(done))).toEqual([false, false, true]);
  });
});

describe("checkPaths", () => {
  it.each([
    ["missing.csv", /missing.csv does not exist/],
    ["empty.csv", /^empty.csv is empty/],
    ["blank.csv", /^blank.csv is empty/],
    ["huge.csv", /^huge.csv is over the limit of 2 GB/],
    ["photo.csv", /^photo.csv is a binary file/],
    ["old.xls", /^old.xls is an old or password-protected workbook/],
    ["page.csv", /^page.csv is HTML/],
    ["pictures", /pictures holds no data files/],
  ])("refuses %s in one line", async (name, message) => {
    const { folder, write } = setUp({
      "empty.csv": "",
      "blank.csv": "\ufeff\r\n",
      "photo.csv": Buffer.from(times(600, (index) => (index * 37 + 137) % 256)),
      "old.xls": Buffer.from("d0cf11e0a1b11ae1", "hex"),
      "page.csv": "<!DOCTYPE html><p>Sign in",
      "pictures/a.png": "x",
    });
    truncateSync(write("huge.csv", "a"), 2 ** 31 + 1);
    const error = await checkPaths([join(folder, name)]).catch((thrown) => thrown);
    expect(error).toMatchObject({ code: "bad_input", message: expect.stringMatching(message) });
    expect(error.message).not.toContain("\n");
  });
});
