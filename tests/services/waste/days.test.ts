import fc from "fast-check";
import { DateTime } from "luxon";
import { expect, test } from "vitest";
import { timeOf } from "../../../services/waste/days.js";

test("a time with an offset is put on the zone's clocks, also on the days that they change", () => {
  const days = fc.constantFrom("2025-03-29", "2025-10-25", "2025-10-04", "2025-12-30");
  const zones = fc.constantFrom("Europe/Brussels", "Australia/Lord_Howe", "America/St_Johns", "UTC");
  const written = fc.constantFrom("utc", "UTC+5:45", "UTC-11");
  const agrees = fc.property(days, fc.nat(3 * 1440), zones, written, (day, minutes, zone, other) => {
    const time = DateTime.fromISO(day, { zone: "utc" }).plus({ minutes });
    expect(timeOf(time.setZone(other).toISO(), zone)).toBe(time.setZone(zone).toISO({ includeOffset: false }));
  });
  fc.assert(agrees, { seed: 1, numRuns: 500 });
});
