import type { Cell } from "../../../../state/table.js";

interface JsonTable {
  inner?: string;
  headers: string[];
  rows: Cell[][];
}

type Fields = Record<string, unknown>;

const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const isPlain = (value: unknown) => typeof value !== "object" || value === null;
const isRecords = (value: unknown): value is Fields[] =>
  Array.isArray(value) && value.some(isFields) && value.every((item) => item === null || isFields(item));
const isGrid = (value: unknown): value is unknown[][] =>
  Array.isArray(value) && value.length > 0 && value.every(Array.isArray);

/** Nested objects become columns, such as `address city`. */
function fromRecords(records: Fields[], inner?: string): JsonTable {
  const places = new Map<string, number>();
  function fill(row: Cell[], fields: Fields, prefix: string) {
    for (const key in fields) {
      const [header, value] = [prefix + key, fields[key]];
      if (isFields(value)) {
        fill(row, value, `${header} `);
        continue;
      }
      if (!places.has(header)) places.set(header, places.size);
      row[places.get(header) ?? 0] = Array.isArray(value) && value.every(isPlain) ? value.join(", ") : value;
    }
    return row;
  }
  const rows = records.filter(Boolean).map((record) => fill([], record, ""));
  return { inner, headers: [...places.keys()], rows };
}

/** The tables in a JSON value: its lists of records, wherever they are, or else the value itself as one. */
export function tablesIn(value: unknown, inner?: string): JsonTable[] {
  if (isRecords(value)) return [fromRecords(value, inner)].filter(({ headers }) => headers.length > 0);
  if (isGrid(value)) {
    const [names = [], ...rows] = value;
    return names.every((name) => typeof name === "string") ? [{ inner, headers: names, rows }] : [];
  }
  if (!isFields(value)) return [];
  const { columns, data = value.rows } = value;
  if (Array.isArray(columns) && isGrid(data)) {
    return [{ inner, headers: columns.map((column) => String(isFields(column) ? column.name : column)), rows: data }];
  }
  const entries = Object.entries(value);
  const nested = entries.flatMap(([key, item]) => tablesIn(item, key));
  if (nested.length > 0) return nested;
  const lists = entries.flatMap(([, item]) => (Array.isArray(item) && item.every(isPlain) ? [item] : []));
  if (lists.length > 1 && lists.length === entries.length && lists.every(({ length }) => length === lists[0]?.length)) {
    const rows = (lists[0] ?? []).map((_, index) => lists.map((list) => list[index]));
    return [{ inner, headers: Object.keys(value), rows }];
  }
  return [];
}
