import type { DuckDBValueConverter } from "@duckdb/node-api";
import { DateTime } from "luxon";
import { loadDuck } from "./duck.js";

/** Turns DuckDB's values into plain JSON: numbers as numbers, and times as local ISO text. */
export function plainCells(timeZone: string): DuckDBValueConverter<unknown> {
  const duck = loadDuck();
  return (value, type, converter) => {
    if (typeof value === "number") return Number.isFinite(value) ? value : null;
    if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
    if (value === null || typeof value !== "object") return value;
    if (value instanceof duck.DuckDBDecimalValue) return value.toDouble();
    if (value instanceof duck.DuckDBTimestampValue) return String(value).replace(" ", "T");
    if (value instanceof duck.DuckDBTimestampTZValue) {
      const local = DateTime.fromMillis(Number(value.micros / 1000n), { zone: timeZone });
      return local.toISO({ includeOffset: false, suppressMilliseconds: true });
    }
    if (value instanceof duck.DuckDBListValue || value instanceof duck.DuckDBStructValue) {
      return duck.JsonDuckDBValueConverter(value, type, (item, itemType) => {
        return JSON.parse(JSON.stringify(converter(item, itemType, converter)));
      });
    }
    return String(value);
  };
}
