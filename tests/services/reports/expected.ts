import { DateTime } from "luxon";

/**
 * The rows that each bundled report should give, question by question, worked out from the records alone. A row holds
 * the first cell of its result's row, and then cells that must be among the rest.
 */
export function expectedRows(records, today) {
  const now = DateTime.fromISO(today, { zone: "utc" });
  const day = (offset, from = now) => from.plus({ days: offset }).toISODate();
  const between = (rows, field, from, to) => rows.filter((it) => it[field] >= from && it[field].slice(0, 10) <= to);
  const past = (days) => between(records.shipments, "date", day(1 - days), today);
  const week = (back, rows = records.shipments, field = "date") =>
    between(rows, field, day(-7 * back, now.startOf("week")), day(6 - 7 * back, now.startOf("week")));

  const contract = (it) =>
    records.contracts.find((one) => one.producer_id === it.producer_id && one.facility_id === it.facility_id);
  const lapsed = (it) => it.date > contract(it).end_date;
  const overweight = (it) => it.weight_kg > contract(it).max_weight_kg;
  const undeclared = (it) =>
    records.shipment_compositions.some(
      (part) => part.shipment_id === it.id && !contract(it).waste_types_declared.includes(part.waste_code),
    );
  const nonCompliant = (it) => {
    const { start_date, status, waste_types_declared } = contract(it);
    const outside = (code) => code && !waste_types_declared.includes(code);
    const badLoad = records.shipment_loads.some(
      (load) => load.shipment_id === it.id && (!load.matches_contract || load.waste_codes_detected.some(outside)),
    );
    const badTerms = lapsed(it) || overweight(it) || it.date < start_date || status === "suspended";
    return badTerms || undeclared(it) || outside(it.waste_code) || badLoad;
  };
  const rejected = (it) => it.status === "rejected";
  const contaminated = (it) => it.has_contaminants;
  const fullness = (it) => (100 * it.current_load_tons) / it.capacity_tons;
  const producer = (it) => records.waste_producers.find(({ id }) => id === it.producer_id).name;

  const count = (rows) => [rows.length];
  const weight = (rows) => rows.reduce((sum, it) => sum + it.weight_kg, 0);
  const volume = (rows) => [rows.length, weight(rows)];
  const rate = (test) => (rows) => [(100 * rows.filter(test).length) / rows.length, rows.length];
  const by = (field, rows, measure) =>
    [...new Set(rows.map((it) => it[field]))].map((key) => [key, ...measure(rows.filter((it) => it[field] === key))]);
  const weekly = (it) => ({ ...it, week: DateTime.fromISO(it.date).startOf("week").toISODate() });
  const ending = (from, to) =>
    between(records.contracts, "end_date", from, to).map((it) => [it.id, producer(it), it.end_date]);

  return {
    "weekly-briefing": [
      by("status", week(1), count),
      by("facility_id", week(1), (rows) => [weight(rows) / 1000]),
      [rate(contaminated)(week(1))],
      [rate(contaminated)(week(2))],
      by("waste_type", past(30), rate(contaminated)),
      week(1, records.contaminants, "detected_at")
        .filter((it) => ["high", "critical"].includes(it.risk_level))
        .map((it) => [it.id, it.shipment_id, it.concentration_ppm]),
      [rate(rejected)(week(1))],
      [rate(rejected)(week(2))],
      by("week", past(84).map(weekly), rate(rejected)),
      by("facility_id", past(30), rate(rejected)),
      records.facilities.filter((it) => fullness(it) > 90).map((it) => [it.name, fullness(it)]),
      records.facilities.map((it) => [it.id, fullness(it)]),
    ],
    "contract-watch": [
      ending(today, day(59)),
      ending("0000", day(-1)),
      by("producer_id", past(90).filter(lapsed), count),
      by("producer_id", past(90).filter(overweight), count),
      past(30)
        .filter(overweight)
        .map((it) => [it.id, producer(it), it.weight_kg, contract(it).max_weight_kg]),
      by("producer_id", past(90).filter(undeclared), count),
      past(30)
        .filter(undeclared)
        .map((it) => [it.id, producer(it), it.carrier]),
      past(30)
        .filter(nonCompliant)
        .map((it) => [it.id, producer(it)]),
    ],
    scorecards: [
      ...[volume, rate(rejected), rate(contaminated)].map((measure) => by("carrier", past(90), measure)),
      ...[volume, ...[rejected, contaminated, overweight, undeclared].map(rate)].map((measure) =>
        by("producer_id", past(90), measure),
      ),
    ],
  };
}
