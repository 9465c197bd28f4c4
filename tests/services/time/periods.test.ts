import fc from "fast-check";
import { DateTime } from "luxon";
import { describe, expect, it } from "vitest";
import { describePeriod } from "../../../services/time/describe.js";
import { findHours } from "../../../services/time/hours.js";
import { findPeriods } from "../../../services/time/periods.js";

/** A Wednesday. */
const NOW = "2025-06-11T10:30:00+02:00";
const find = (text, now = NOW, timeZone = "Europe/Berlin") => findPeriods(text, { now: new Date(now), timeZone });
const read = (...given) =>
  find(...given)
    .map(({ value }) => `${value.from ?? ""}..${value.to ?? ""}`)
    .join(" ");
const rows = (table) =>
  table
    .trim()
    .split("\n")
    .map((line) => line.split("|").map((cell) => cell.trim()));

describe("findPeriods", () => {
  it.each(
    rows(`
    today's | 2025-06-11..2025-06-11
    the day before yesterday | 2025-06-09..2025-06-09
    this week | 2025-06-09..2025-06-11
    last week | 2025-06-02..2025-06-08
    from last week | 2025-06-02..2025-06-08
    the week before last | 2025-05-26..2025-06-01
    this month | 2025-06-01..2025-06-11
    next month | 2025-07-01..2025-07-31
    this quarter | 2025-04-01..2025-06-11
    last quarter's | 2025-01-01..2025-03-31
    last year | 2024-01-01..2024-12-31
    YTD | 2025-01-01..2025-06-11
    over the past 30 days | 2025-05-13..2025-06-11
    last two weeks | 2025-05-29..2025-06-11
    last 7d | 2025-06-05..2025-06-11
    in the last month | 2025-05-12..2025-06-11
    trailing 12 months | 2024-06-12..2025-06-11
    the last 3 full months | 2025-03-01..2025-05-31
    last 2 quarters | 2024-10-01..2025-03-31
    next 3 days | 2025-06-11..2025-06-13
    last 24h | 2025-06-10T10:30..2025-06-11T10:30
    past 15 mins | 2025-06-11T10:15..2025-06-11T10:30
    3 days ago | 2025-06-08..2025-06-08
    since 2 weeks ago | 2025-05-28..
    more than 30 days ago | ..2025-05-11
    at least 2 weeks ago | ..2025-05-28
    less than a month ago | 2025-05-12..
    last Friday | 2025-06-06..2025-06-06
    since Monday | 2025-06-09..
    last weekend | 2025-06-07..2025-06-08
    yesterday night | 2025-06-10T22:00..2025-06-11T06:00
    yesterday at 3pm | 2025-06-10T15:00..2025-06-10T16:00
    in 2020 | 2020-01-01..2020-12-31
    the 1990s | 1990-01-01..1999-12-31
    in December | 2024-12-01..2024-12-31
    29 February | 2024-02-29..2024-02-29
    March last year | 2024-03-01..2024-03-31
    Sept '24 | 2024-09-01..2024-09-30
    2024-03 | 2024-03-01..2024-03-31
    Q3 of 2024 | 2024-07-01..2024-09-30
    H2 2023 | 2023-07-01..2023-12-31
    last quarter of 2024 | 2024-10-01..2024-12-31
    first week of March 2024 | 2024-03-01..2024-03-07
    week of 6 March 2024 | 2024-03-04..2024-03-10
    week starting 6 March 2024 | 2024-03-06..2024-03-12
    2020-W53 | 2020-12-28..2021-01-03
    the month before March 2024 | 2024-02-01..2024-02-29
    in the 7 days after 5 March 2024 | 2024-03-06..2024-03-12
    13/03/2024 | 2024-03-13..2024-03-13
    03/13/2024 | 2024-03-13..2024-03-13
    3.4.2024 | 2024-04-03..2024-04-03
    from 5 to 9 August 2023 | 2023-08-05..2023-08-09
    August 5-9, 2023 | 2023-08-05..2023-08-09
    from November to February | 2024-11-01..2025-02-28
    from 28 December to 3 January 2024 | 2023-12-28..2024-01-03
    between 2018 and 2021 | 2018-01-01..2021-12-31
    2023-24 | 2023-01-01..2024-12-31
    from 2020 to date | 2020-01-01..2025-06-11
    from 2020 onwards | 2020-01-01..
    after March 2024 | 2024-04-01..
    not before 2020 | 2020-01-01..
    before 1 July 2026 | ..2026-06-30
    by the end of 2023 | ..2023-12-31
    by the end of this month | ..2025-06-30
    before the end of this year | ..2025-12-31
    by end of quarter | ..2025-06-30
    between now and the end of this week | 2025-06-11..2025-06-15
    the last week of this month | 2025-06-24..2025-06-30
    after this month | 2025-07-01..
    up to and including this month | ..2025-06-30
    after 2020 and before 2023 | 2021-01-01..2022-12-31
    before 2023 but after 2020 | 2021-01-01..2022-12-31
    5 March 2024 08:00 to 6 March 2024 18:00 | 2024-03-05T08:00..2024-03-06T18:00
    since noon yesterday | 2025-06-10T12:00..`),
  )("reads all of '%s'", (words, period) => {
    const text = `crates picked ${words}?`;
    expect(read(text)).toBe(period);
    expect(find(text).map(({ start, end }) => text.slice(start, end))).toEqual([words]);
  });

  it.each(
    rows(`
    2019 vs 2020 | 2019-01-01..2019-12-31 2020-01-01..2020-12-31
    December and January 2024 | 2023-12-01..2023-12-31 2024-01-01..2024-01-31
    March 2023 and 2024 | 2023-03-01..2023-03-31 2024-03-01..2024-03-31
    Q1 2024 vs 2023 | 2024-01-01..2024-03-31 2023-01-01..2023-03-31
    in March 2023 and in 2024 | 2023-03-01..2023-03-31 2024-01-01..2024-12-31
    1 and 15 March 2024 | 2024-03-01..2024-03-01 2024-03-15..2024-03-15
    March 1 and 15, 2023 | 2023-03-01..2023-03-01 2023-03-15..2023-03-15
    before 2020 and after 2023 | ..2019-12-31 2024-01-01..
    top 5 March 2024 | 2024-03-01..2024-03-31`),
  )("parts '%s'", (text, periods) => {
    expect(read(text)).toBe(periods);
  });

  it.each([
    "more than 2000 kg",
    "between 1990 and 2010 kg",
    "between 2000 and 3000",
    "costs $2000",
    "id 2020",
    "the last 2000 rows",
    "route A-2020",
    "fiscal year 2024",
    "FY 2024",
    "May I see the total",
    "picked by June Carter",
    "10 may be late",
    "last few days",
    "Monday to Friday",
    "by date",
  ])("finds none in '%s'", (text) => {
    expect(find(text)).toEqual([]);
  });

  it.each(
    rows(`
    03/04/2024 | 3 April 2024 or 4 March 2024
    31 February 2024 | not in the calendar
    last 999999999999 days | not in the calendar
    last 0 days | holds no time
    Monday 5 March 2024 | is a Tuesday
    from 2024-03-09 to 2024-03-05 | ends before it starts
    5 March 2024 at 25:00 | no clock shows
    2024-03-05T08:00:00Z | seconds or a zone
    2024-03-05T08:00+02:00 | seconds or a zone
    2024-03-05 08:00:15 | seconds or a zone
    the same month last year | does not fix the dates
    the last 7 days of data | does not fix the dates
    the second week of March | does not fix the dates`),
  )("names the problem with '%s'", (text, problem) => {
    expect(find(text)).toMatchObject([{ problem: expect.stringContaining(problem), start: 0, end: text.length }]);
  });

  it("gives the grain, a missing year and the ends of a range", () => {
    expect(find("in April")).toMatchObject([{ grain: "month", yearless: true }]);
    expect(find("from February to March 2021")[0].ends.map(({ value }) => value.to)).toEqual([
      "2021-02-28",
      "2021-03-31",
    ]);
  });
});

describe("zones and clock changes", () => {
  it.each([
    ["today", "2024-12-31T12:00:00Z", "Pacific/Auckland", "2025-01-01..2025-01-01"],
    ["this year", "2025-01-01T03:00:00Z", "America/Chicago", "2024-01-01..2024-12-31"],
    ["yesterday", "2025-03-31T00:30:00+02:00", "Europe/Berlin", "2025-03-30..2025-03-30"],
    ["last 24 hours", "2025-03-30T12:00:00+02:00", "Europe/Berlin", "2025-03-29T11:00..2025-03-30T12:00"],
    ["last 24 hours", "2025-10-26T12:00:00+01:00", "Europe/Berlin", "2025-10-25T13:00..2025-10-26T12:00"],
    ["today", "2018-11-04T12:00:00-02:00", "America/Sao_Paulo", "2018-11-04..2018-11-04"],
    ["last month", "2024-03-31T12:00:00Z", "UTC", "2024-02-01..2024-02-29"],
  ])("%s at %s in %s", (text, now, zone, period) => {
    expect(read(text, now, zone)).toBe(period);
  });

  it("does not guess within the hour that is repeated", () => {
    expect(find("past hour", "2025-10-26T02:30:00+01:00")[0].problem).toContain("clocks repeat");
  });
});

describe("on any day", () => {
  const check = (...property) => fc.assert(fc.property(...property), { seed: 11, numRuns: 200 });
  const DAY = 86_400_000;
  const iso = (time) => new Date(time).toISOString().slice(0, 10);
  const day = fc.integer({ min: -7000, max: 25_000 }).map((days) => iso(days * DAY));
  const zone = fc.constantFrom("UTC", "Europe/Berlin", "America/Santiago", "Australia/Lord_Howe", "Asia/Kathmandu");

  it("counts days and weeks from the local date", () => {
    check(fc.integer({ min: 1e9, max: 2e9 }), zone, fc.integer({ min: 1, max: 400 }), (seconds, timeZone, days) => {
      const now = new Date(seconds * 1000);
      const today = Date.parse(now.toLocaleDateString("sv", { timeZone }));
      const monday = today - ((new Date(today).getUTCDay() + 6) % 7) * DAY;
      expect(read(`past ${days} days`, now, timeZone)).toBe(`${iso(today - (days - 1) * DAY)}..${iso(today)}`);
      expect(read("last week", now, timeZone)).toBe(`${iso(monday - 7 * DAY)}..${iso(monday - DAY)}`);
    });
  });

  it("reads a date in any usual spelling", () => {
    const format = fc.constantFrom("d MMMM y", "MMMM d, y", "ccc d MMM y", "d-MMM-y", "y-MM-dd", "y/M/d", "dd.MM.y");
    check(day, format, (date, spelling) => {
      expect(read(`on ${DateTime.fromISO(date, { locale: "en" }).toFormat(spelling)}`)).toBe(`${date}..${date}`);
    });
  });

  it("reads back what describePeriod writes", () => {
    const unit = fc.constantFrom("day", "month", "quarter", "year");
    check(day, fc.nat(20), unit, fc.constantFrom("from", "to", "neither"), (date, length, grain, open) => {
      const first = DateTime.fromISO(date).startOf(grain);
      const last = first.plus({ [grain]: length }).endOf(grain);
      const period = { from: first.toISODate(), to: last.toISODate(), [open]: undefined };
      expect(find(describePeriod(period)).map(({ value }) => value)).toEqual([period]);
    });
  });

  it("finds spans that never overlap, each with a problem or its ends in order", () => {
    const words =
      "from|to|and|since|before|in|the|last|of|week|days|ago|5|31|2024|March|Q1|today|9am|18:00|-|,|at|night";
    const text = fc
      .array(fc.constantFrom(...words.split("|")), { minLength: 3, maxLength: 12 })
      .map((parts) => parts.join(" "));
    const sound = (question) => {
      const spans = [...find(question), ...findHours(question)].sort((a, b) => a.start - b.start);
      for (const [index, { start, end }] of spans.entries()) {
        expect(start).toBeGreaterThanOrEqual(spans[index - 1]?.end ?? 0);
        expect(end).toBeGreaterThan(start);
      }
      for (const { value, problem } of find(question).filter(({ problem }) => !problem)) {
        expect([value.from ?? value.to, problem]).toEqual([expect.stringMatching(/^\d{4}-/), undefined]);
        expect((value.from ?? "") <= (value.to ?? "9")).toBe(true);
      }
    };
    fc.assert(fc.property(text, sound), { seed: 11, numRuns: 600 });
  });
});

it.each([
  [{ from: "2024-03-05", to: "2024-03-05" }, "on 5 March 2024"],
  [{ from: "2024-02-01", to: "2024-02-29" }, "in February 2024"],
  [{ from: "2024-04-01", to: "2024-06-30" }, "in Q2 2024"],
  [{ from: "2024-03-05", to: "2024-03-09" }, "from 5 to 9 March 2024"],
  [{ from: "2024-03-05T08:00", to: "2024-03-05T09:30" }, "from 08:00 to 09:30 on 5 March 2024"],
  [{ to: "2024-03-05T08:00" }, "before 08:00 on 5 March 2024"],
  [{}, "at any time"],
])("describes %j", (period, words) => {
  expect(describePeriod(period)).toBe(words);
});
