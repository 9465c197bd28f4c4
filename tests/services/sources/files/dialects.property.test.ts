import { stringify } from "csv-stringify/sync";
import fc from "fast-check";
import iconv from "iconv-lite";
import { DateTime } from "luxon";
import { expect, it } from "vitest";
import { parseDate } from "../../../../services/sources/files/cells/dates.js";
import { parseNumber } from "../../../../services/sources/files/cells/numbers.js";
import { setUp } from "./set-up.js";

const seed = 20_240_325;
const locale = fc.constantFrom("en-US", "de-DE", "fr-FR", "de-CH", "en-IN");
const cents = fc.integer({ min: -999_999_999, max: 999_999_999 });
const spell = (amount, language, options) =>
  (amount / 100).toLocaleString(language, { minimumFractionDigits: 2, ...options });
const money = fc.constantFrom(
  {},
  { useGrouping: false },
  { style: "currency", currency: "EUR" },
  { style: "currency", currency: "EUR", currencySign: "accounting" },
);
const moment = fc.integer({ min: 0, max: 30 * 365 * 1440 }).map((minutes) => DateTime.utc(2000).plus({ minutes }));
const DAYS = [
  "yyyy-MM-dd",
  "yyyy/M/d",
  "dd/MM/yyyy",
  "M/d/yyyy",
  "M/d/yy",
  "dd.MM.yyyy",
  "d MMM yyyy",
  "dd-MMM-yy",
  "EEEE, MMMM d, yyyy",
];
const CLOCKS = [" HH:mm", " HH:mm:ss", " h:mm a", " hh:mm:ss a"];

const row = fc.record({
  id: fc.integer({ min: 0, max: 9999 }).map((id) => String(id).padStart(5, "0")),
  hall: fc.constantFrom("East", "Süd", "Cœur", 'The "Loft"', "Yard, north", "A; B", "Up|down", "Two\nlines"),
  arrived: moment,
  fee: fc.option(cents),
});
const dialect = fc.record({
  delimiter: fc.constantFrom(",", ";", "\t", "|"),
  record_delimiter: fc.constantFrom("\n", "\r\n"),
  quoted: fc.boolean(),
  encoding: fc.constantFrom("utf8", "utf-16", "windows-1252"),
  locale,
  money,
  day: fc.constantFrom(...DAYS),
  clock: fc.constantFrom(...CLOCKS),
  gap: fc.constantFrom("", "N/A", "-", "NULL"),
  isTitled: fc.boolean(),
  hasBlankRow: fc.boolean(),
  hasTotal: fc.boolean(),
});

it("reads a table back the same from any dialect", async () => {
  const { write, read } = setUp();
  // This row has the day above 12, without which the order of some spellings is open.
  const telling = { id: "00001", hall: "East", arrived: DateTime.utc(2024, 3, 25, 9), fee: 150 };
  const property = fc.asyncProperty(
    fc.array(row, { maxLength: 12 }),
    dialect,
    async (others, { encoding, ...style }) => {
      const rows = [...others, telling];
      const fee = (amount) =>
        amount === null ? style.gap : spell(amount, style.locale, style.money).replaceAll("\u202f", "\u00a0");
      const grid = [
        ...(style.isTitled
          ? [
              ["Visits this year", "", "", ""],
              ["", "", "", ""],
            ]
          : []),
        ["id", "hall", "arrived", "fee"],
        ...rows.map((each) => [
          each.id,
          each.hall,
          each.arrived.toFormat(style.day + style.clock, { locale: "en-US" }),
          fee(each.fee),
        ]),
        ...(style.hasBlankRow ? [["", "", "", ""]] : []),
        ...(style.hasTotal ? [["Total", "", "", fee(rows.reduce((sum, each) => sum + each.fee, 0))]] : []),
      ];
      const { delimiter, record_delimiter, quoted } = style;
      const text = stringify(grid, { delimiter, record_delimiter, quoted, quoted_match: "\n" });
      const [table] = await read([write("visits.csv", iconv.encode(text, encoding))]);
      const wanted = rows.map((each) => [
        each.id,
        each.hall,
        each.arrived.toFormat("yyyy-MM-dd'T'HH:mm:ss"),
        each.fee === null ? null : each.fee / 100,
      ]);
      expect(table.rows).toEqual(wanted);
      expect(table.warnings).toHaveLength(Number(style.hasTotal));
    },
  );
  await fc.assert(property, { seed, numRuns: 60 });
});

it("reads an amount as any locale writes it", () => {
  const property = fc.property(cents, locale, money, (amount, language, options) => {
    expect(Object.values(parseNumber(spell(amount, language, options)).values)).toEqual([amount / 100]);
  });
  fc.assert(property, { seed, numRuns: 500 });
});

it("offers the true day among its readings of a date", () => {
  const property = fc.property(
    moment,
    fc.constantFrom(...DAYS.filter((day) => day.includes("yyyy"))),
    (day, format) => {
      expect(Object.values(parseDate(day.toFormat(format, { locale: "en-US" })).days)).toContain(day.toISODate());
    },
  );
  fc.assert(property, { seed, numRuns: 500 });
});
