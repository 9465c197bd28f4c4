import fc from "fast-check";
import { DateTime } from "luxon";
import { expect, it } from "vitest";
import { findHours } from "../../../services/time/hours.js";

const read = (text) =>
  findHours(text)
    .map(({ value }) => `${value.from}-${value.to}`)
    .join(" ");

it.each([
  ["from 08:00 to 18:00", "08:00-18:00"],
  ["between 9am and 5 p.m.", "09:00-17:00"],
  ["9-5pm", "09:00-17:00"],
  ["1-5pm", "13:00-17:00"],
  ["9:00 to 5:00", "09:00-17:00"],
  ["10pm to 6am", "22:00-06:00"],
  ["18:00 to midnight", "18:00-24:00"],
  ["after 10pm and before 6am", "22:00-06:00"],
  ["after 6pm", "18:00-24:00"],
  ["after 05:30", "05:30-24:00"],
  ["before noon", "00:00-12:00"],
  ["before 9am or after 5pm", "00:00-09:00 17:00-24:00"],
  ["at 12am", "00:00-01:00"],
  ["at 14:20", "14:20-14:21"],
  ["in the evenings", "18:00-22:00"],
  ["yesterday morning", "06:00-12:00"],
  ["overnight", "22:00-06:00"],
  ["outside office hours", "17:00-09:00"],
  ["on 5 March 2024, 08:00 to 18:00", "08:00-18:00"],
])("reads %s", (text, hours) => {
  expect(read(text)).toBe(hours);
});

it.each([
  "between 9 and 17",
  "at 25:00",
  "at 13pm",
  "at 3 o'clock",
  "after 5:30",
  "since 8am",
  "from 09:00 to 09:00",
  "night shift",
  "yesterday at 3pm",
  "5 March 2024 08:00 to 6 March 2024 18:00",
])("finds no daily hours in '%s'", (text) => {
  expect(read(text)).toBe("");
});

it("reads any range on either clock", () => {
  const clock = (minutes, format = "HH:mm") =>
    DateTime.fromMillis(minutes * 60_000, { zone: "utc", locale: "en" }).toFormat(format);
  const minute = fc.integer({ min: 1, max: 1439 });
  const readsBack = (from, to, format) => {
    fc.pre(from !== to);
    expect(read(`from ${clock(from, format)} to ${clock(to, format)}`)).toBe(`${clock(from)}-${clock(to)}`);
  };
  fc.assert(fc.property(minute, minute, fc.constantFrom("HH:mm", "h:mm a", "h.mma"), readsBack), {
    seed: 3,
    numRuns: 300,
  });
});
