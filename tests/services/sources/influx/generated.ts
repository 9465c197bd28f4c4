import fc from "fast-check";
import { DateTime } from "luxon";

const MINUTE = 60_000;

/** Each zone with two days on which its clocks change, or for the last would, had it a summer time. */
export const ZONES = {
  "Europe/Madrid": ["2023-03-26", "2023-10-29"],
  "Australia/Lord_Howe": ["2023-04-02", "2023-10-01"],
  "America/St_Johns": ["2023-03-12", "2023-11-05"],
  "America/Havana": ["2023-03-12", "2023-11-05"],
  "Asia/Kathmandu": ["2023-03-31", "2023-12-31"],
};

const SERIES = [
  { tags: ",bay=North,rack=1", minutes: 20 },
  { tags: ",bay=North,rack=2", minutes: 45 },
  { tags: ",bay=north", minutes: 170 },
  { tags: ",bay=O'Dell\\ End,rack=1", minutes: 30 },
  { tags: "", minutes: 200 },
];

/** Five days around each of `days`, with silences, and with fields that some points or whole days lack. */
export function pointsAround(days) {
  const dice = fc.sample(fc.noBias(fc.nat(999)), { seed: 5, numRuns: 4999 });
  let thrown = 0;
  const roll = (sides) => dice[thrown++ % dice.length] % sides;
  const lines = days.flatMap((day) =>
    SERIES.flatMap(({ tags, minutes }, series) =>
      Array.from({ length: Math.floor((5 * 1440) / minutes) }, (_, step) => {
        const since = step * minutes;
        const time = Date.parse(day) + (since - 2 * 1440) * MINUTE + series * 1000;
        const fields = [
          roll(8) > 0 && !(series === 1 && since > 1000 && since < 4000) && `temperature=${(roll(160) - 20) / 8}`,
          roll(5) > 0 && series !== 2 && `load_kg=${roll(40)}i`,
          roll(3) === 0 && `open=${roll(2) === 0}`,
          roll(6) === 0 && `note="${["Wet", "wet", "dry, cold"][roll(3)]}"`,
        ].filter(Boolean);
        const isSilent = fields.length === 0 || (series === 0 && since > 5000 && since < 6900);
        return isSilent ? [] : [{ time, line: `store${tags} ${fields} ${time}000000` }];
      }).flat(),
    ),
  );
  return lines.sort((a, b) => a.time - b.time).map(({ line }) => line);
}

export function queriesAround(days) {
  const one = fc.constantFrom;
  const sometimes = (arbitrary, freq = 2) => fc.oneof({ weight: freq - 1, arbitrary: one(undefined) }, arbitrary);
  const some = (arbitrary, minLength, maxLength) => fc.array(arbitrary, { minLength, maxLength });
  const shaped = (shape) => fc.record(shape, { noNullPrototype: true });
  const date = fc
    .tuple(one(...days), fc.integer({ min: -2, max: 2 }))
    .map(([day, shift]) => DateTime.fromISO(day, { zone: "utc" }).plus({ days: shift }).toISODate());
  const clock = one("00:00", "00:30", "01:00", "01:45", "02:00", "02:30", "03:00", "08:00", "18:00");
  const moment = fc.oneof(
    date,
    fc.tuple(fc.oneof(one(...days), date), clock).map((parts) => parts.join("T")),
  );
  const period = fc
    .tuple(moment, moment, one("both", "both", "from", "to"))
    .map(([a, b, ends]) => [...[a, b].sort(), ends])
    .filter(([from, to]) => to !== `${from}T00:00` && to !== from)
    .map(([from, to, ends]) => ({ ...(ends !== "to" && { from }), ...(ends !== "from" && { to }) }));
  const [time, number, tag] = [one("time"), one("temperature", "load_kg"), one("bay", "rack")];
  const comparator = one("=", "!=", ">", ">=", "<", "<=");
  const part = one("year", "quarter", "month", "week", "day", "day", "hour", "weekday", "day_type", "hour_of_day");
  const yardstick = shaped({
    table: one("store"),
    measures: some(shaped({ fn: one("mean", "max"), column: one("temperature") }), 1, 1),
  });
  const busiest = { table: "store", groupBy: [{ column: "rack" }], measures: [{ fn: "count" }], limit: 1 };
  const simple = fc.oneof(
    { weight: 3, arbitrary: shaped({ column: time, period }) },
    shaped({
      column: time,
      hours: fc.uniqueArray(clock, { minLength: 2, maxLength: 2 }).map(([from, to]) => ({ from, to })),
    }),
    shaped({ column: time, op: comparator, value: moment }),
    shaped({ column: time, part: one("day"), op: comparator, value: date }),
    shaped({ column: time, part: one("day_type"), op: one("=", "!="), value: one("weekday", "weekend") }),
    shaped({
      column: one("bay"),
      op: one("=", "!=", "contains", "starts_with", ">"),
      value: one("NORTH", "O'Dell End"),
    }),
    shaped({ column: one("rack"), op: one("in", "not_in"), value: fc.subarray(["1", "2"]) }),
    shaped({ column: one("note"), op: one("=", "!=", "ends_with"), value: one("wet", "dry, cold") }),
    shaped({ column: one("open"), op: one("=", "!="), value: fc.boolean() }),
    shaped({ column: one("bay", "rack", "temperature", "open", "note"), op: one("missing", "present") }),
    { weight: 2, arbitrary: shaped({ column: number, op: comparator, value: one(-1, 1e-7, 5, 12.5) }) },
    shaped({ column: number, op: one("between"), value: one([2, 9.5]) }),
    fc.oneof(
      shaped({ column: one("temperature"), op: comparator, query: yardstick }),
      one({ column: "rack", op: "=", query: busiest }),
    ),
  );
  const filter = fc.oneof(
    { weight: 4, arbitrary: simple },
    shaped({ any: some(simple, 2, 2) }),
    shaped({ not: simple }),
  );
  const filters = some(filter, 0, 2);
  const where = sometimes(some(filter, 1, 1), 4);
  const decomposed = one("mean", "sum", "min", "max", "stddev", "count");
  const aggregate = fc.oneof(
    { weight: 8, arbitrary: shaped({ fn: decomposed, column: number, where }) },
    { weight: 2, arbitrary: shaped({ fn: one("count"), column: sometimes(one("bay", "open", "note"), 3), where }) },
    shaped({ fn: one("mean", "sum", "min", "stddev"), column: one("temperature"), unit: one("°F") }),
    shaped({ fn: one("median", "distinct"), column: number, where }),
    fc.oneof(shaped({ fn: one("distinct"), column: tag, where }), shaped({ fn: one("distinct"), column: time, part })),
  );
  const measure = fc.oneof(
    { weight: 6, arbitrary: aggregate },
    shaped({
      fn: one("difference", "percent"),
      left: shaped({ fn: one("count"), where }),
      right: one({ fn: "count" }),
    }),
  );
  const group = fc.oneof(
    { weight: 5, arbitrary: shaped({ column: time, part }) },
    { weight: 3, arbitrary: shaped({ column: tag }) },
    shaped({ column: one("open") }),
  );
  const table = one("store");
  const [measures, groupBy] = [some(measure, 1, 2), some(group, 1, 2)];
  // Sums of eighths are exact, so that no rank or threshold hangs on the order of adding.
  const exact = shaped({ fn: one("sum", "max", "count", "mean"), column: number });
  const having = some(shaped({ measure: exact, op: one(">", "<="), value: one(7.01, "overall", "average") }), 1, 1);
  const limit = one(1, 3, 40);
  const orderBy = some(shaped({ column: fc.oneof(time, number), direction: one("asc", "desc") }), 1, 1);
  const limitPer = sometimes(some(shaped({ column: tag }), 1, 1), 4);
  const grouped = { table, filters, groupBy, measures: some(exact, 1, 1) };
  const ends = some(shaped({ fn: one("min", "max"), column: time }), 1, 1);
  return fc
    .oneof(
      { weight: 2, arbitrary: shaped({ table, filters, measures }) },
      { weight: 6, arbitrary: shaped({ table, filters, measures, groupBy }) },
      shaped({ ...grouped, having, overGroups: sometimes(one("count", "mean")) }),
      shaped({ ...grouped, limit }),
      shaped({ ...grouped, measures: one([{ fn: "share", of: { fn: "sum", column: "load_kg" } }], undefined) }),
      shaped({ table, filters, measures: ends, groupBy: sometimes(some(shaped({ column: tag }), 1, 1)) }),
      {
        weight: 3,
        arbitrary: shaped({ table, filters, orderBy: fc.option(orderBy, { nil: undefined }), limit, limitPer }),
      },
    )
    .map((query) => JSON.parse(JSON.stringify(query)));
}
