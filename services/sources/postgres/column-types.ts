import { type ColumnInfo, type ColumnType, LIST_SEPARATOR } from "../../../state/catalogue.js";
import type { StoredColumn } from "../../query/sql/dialect.js";

/** How cells of a PostgreSQL type become those that a file would give. */
export interface Reading extends Omit<StoredColumn, "name">, Pick<Partial<ColumnInfo>, "role" | "unit" | "list"> {
  type: ColumnType;
}

const same = (cell: string) => cell;
/** NaN and the infinities are missing, as they would swallow every sum. Only they differ from themselves. */
const finite = (cell: string, value = cell) => `CASE WHEN ${cell} - ${cell} = 0 THEN ${value} END`;
const dated = (cell: string, value = cell) => `CASE WHEN isfinite(${cell}) THEN ${value} END`;
/** Empty text is missing, and the order is by code point whatever the column's collation. */
const tidy = (text: string) => `nullif(${text} COLLATE "C", '')`;

export const asText = (family: string): Reading => ({ type: "text", family, read: (cell) => tidy(`${cell}::text`) });

const WHOLE: Reading = { type: "number", family: "whole", read: same };
const DOCUMENT: Reading = { ...asText("json"), role: "text" };

const READINGS: Record<string, Omit<Reading, "family"> & { family?: string }> = {
  int2: WHOLE,
  int4: WHOLE,
  int8: WHOLE,
  numeric: { type: "number", read: finite },
  float8: { type: "number", read: finite },
  // By way of text, 0.1 stays 0.1.
  float4: { type: "number", read: (cell) => finite(cell, `${cell}::text::float8`) },
  money: { type: "number", read: (cell) => `${cell}::numeric` },
  interval: { type: "number", unit: "s", read: (cell) => `extract(EPOCH FROM ${cell})` },
  bool: { type: "boolean", read: same },
  date: { type: "date", read: dated },
  timestamp: { type: "timestamp", read: dated },
  timestamptz: { type: "timestamp", read: (cell) => dated(cell, `${cell}::timestamp`) },
  time: { type: "time", read: same },
  timetz: { type: "time", read: (cell) => `${cell}::time` },
  varchar: asText("text"),
  json: DOCUMENT,
  jsonb: DOCUMENT,
  xml: DOCUMENT,
};

/** No question can be about their cells, which may be huge. */
const BINARY = /^_?(bytea|tsvector|geometry|geography|raster|vector|halfvec|sparsevec)$/;

/** Undefined for a column that is left out. Any other type, such as an enum or a uuid, is read as its text. */
export function readingOf(type: string, isArray: boolean): Reading | undefined {
  if (BINARY.test(type)) return undefined;
  if (isArray && /^_jsonb?$/.test(type)) return DOCUMENT;
  if (isArray) {
    const read = (cell: string) => tidy(`array_to_string(${cell}, '${LIST_SEPARATOR}')`);
    return { type: "text", family: type, list: true, read };
  }
  return { family: type, ...((Object.hasOwn(READINGS, type) && READINGS[type]) || asText(type)) };
}
