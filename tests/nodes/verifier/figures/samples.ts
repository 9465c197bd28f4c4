import { checkFigures } from "../../../../nodes/verifier/figures/index.js";

/** Columns are written as `name` or `name:unit`. */
export function table(id, columns, rows, rest = {}) {
  const described = columns.map((column) => ({ name: column.split(":")[0], unit: column.split(":")[1] }));
  return { id, columns: described, rows, row_count: rows.length, ...rest };
}

/**
 * Checks a text whose false figures stand in «marks». Gives it back with the marks around the figures that failed,
 * so a right verdict gives the same text.
 */
export function marked(written, tables, options = {}) {
  const text = written.replace(/[«»]/g, "");
  const failed = checkFigures(text, tables, options).figures.filter(({ supported }) => !supported);
  return failed.reduceRight(
    (rest, { start, end }) => `${rest.slice(0, start)}«${rest.slice(start, end)}»${rest.slice(end)}`,
    text,
  );
}

export const bakeries = table(
  "bakeries",
  ["bakery", "loaves", "revenue:GBP", "flour_used:kg", "waste_rate:%"],
  [
    ["Alder Street", 8420, 25310.5, 4210, 3.42],
    ["Quayside", 6135, 19870, 3150, 5.18],
    ["Old Mill", 2960, 8140.25, 1525, 7.9],
    ["Fenwick", 1485, 5020, 760, 2.05],
  ],
);

export const ferry = table(
  "ferry",
  ["month", "passengers", "fuel:L", "on_time:%"],
  [
    ["2022-11-01", 41200, 18350, 91.5],
    ["2022-12-01", 38750, 17900, 84.2],
    ["2023-01-01", 30100, 15240, 79.8],
    ["2023-02-01", 33480, 16010, 88.1],
    ["2023-03-01", 45920, 19775, 93.6],
  ],
);

export const crops = table(
  "crops",
  ["farm", "crop", "harvest:t", "area:ha"],
  [
    ["Hollin", "Barley", 312, 48],
    ["Hollin", "Oats", 140, 31],
    ["Marrow", "Barley", 455, 65],
    ["Marrow", "Oats", 98, 22],
    ["Tarn", "Rye", 77, 19],
  ],
);

export const members = table(
  "members",
  ["club", "members_2021", "members_2022", "fee:USD"],
  [
    ["Chess", 120, 150, 35],
    ["Rowing", 340, 289, 220],
    ["Choir", 75, 156, 60],
  ],
);

export const servers = table(
  "servers",
  ["host", "avg_latency:ms", "max_latency:ms", "error_rate", "requests"],
  [
    ["api-1", 124.6, 980, 0.0123, 2450000],
    ["api-2", 88.2, 1430, 0.004, 1210000],
    ["cache", 4.7, 61, 0.0002, 9875000],
  ],
);

export const loans = table(
  "loans",
  ["loan_id", "title", "status", "days_out", "fine:EUR"],
  [
    [7001, "The Salt Road", "overdue", 34, 6.8],
    [7002, "Catch 99", "returned", 12, 0],
    [7003, "A Winter Atlas", "overdue", 41, 9.5],
    [7004, "Moths", "overdue", 29, 3.2],
    [7005, "Tin Harbour", "returned", 7, 0],
  ],
);

export const huts = table(
  "huts",
  ["date", "low:°C", "high:°C", "snowfall:cm"],
  [
    ["2024-02-05", -12.4, -3.1, 18],
    ["2024-02-06", -8.9, 1.6, 4.5],
    ["2024-02-07", -15.2, -6, 0],
  ],
);

export const summary = table(
  "summary",
  ["ticket_count", "total_sales:USD", "average_price:USD"],
  [[18432, 1267200.4, 68.75]],
);

export const parcels = table(
  "parcels",
  ["parcel", "mass:kg"],
  Array.from({ length: 50 }, (_, row) => [`P-${row + 100}`, 900 - 7 * row]),
  { row_count: 1234 },
);
