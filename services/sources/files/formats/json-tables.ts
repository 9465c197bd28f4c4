import type { Link } from "../../../../state/catalogue.js";
import type { Cell } from "../../../../state/table.js";
import { singular } from "../../catalogue/lexicon.js";

interface JsonTable {
  inner?: string;
  headers: string[];
  rows: Cell[][];
  links?: Link[];
}

/** Throws if a table of this size is too large. It is told before the rows are laid out. */
type Admit = (table: unknown, columns: number, rows: number) => void;

type Fields = Record<string, unknown>;

const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const isPlain = (value: unknown) => typeof value !== "object" || value === null;
const isRecords = (value: unknown): value is (Fields | null)[] =>
  Array.isArray(value) && value.some(isFields) && value.every((item) => item === null || isFields(item));
const isGrid = (value: unknown): value is unknown[][] =>
  Array.isArray(value) && value.length > 0 && value.every(Array.isArray);

/** The headers under which `fields` has a list of plain values. The numbers of a position belong together. */
function plainLists(fields: Fields, prefix: string): string[] {
  return Object.entries(fields).flatMap(([key, value]) => {
    if (isFields(value)) return plainLists(value, `${prefix}${key} `);
    const isList = Array.isArray(value) && value.length > 0 && value.every(isPlain);
    return isList && !/^(coord(inate)?s|bbox)$/i.test(key) ? prefix + key : [];
  });
}

/** A lone value where other records have a list is a list of one. */
const asRecords = (value: unknown, name: string) =>
  [value].flat().flatMap((item) => (item === null ? [] : [isFields(item) ? item : { [name]: item }]));

/** Nested objects become columns, such as `address city`. Nested lists become tables that link back. */
function fromRecords(records: (Fields | null)[], name: string, admit: Admit, inner?: string): JsonTable[] {
  const places = new Map<string, number>();
  const listed = new Set(records.flatMap((record) => (record ? plainLists(record, "") : [])));
  const lists = new Map<string, { row: Cell[]; items: (Fields | null)[] }[]>();
  function fill(row: Cell[], fields: Fields, prefix: string) {
    for (const key in fields) {
      const header = prefix + key;
      const value = listed.has(header) ? asRecords(fields[key], singular(key)) : fields[key];
      if (isFields(value)) fill(row, value, `${header} `);
      else if (isRecords(value))
        lists.get(header)?.push({ row, items: value }) ?? lists.set(header, [{ row, items: value }]);
      else if (!Array.isArray(value) || value.length > 0) {
        if (!places.has(header)) admit(records, places.set(header, places.size).size, records.length);
        row[places.get(header) ?? 0] = Array.isArray(value) && value.every(isPlain) ? value.join(", ") : value;
      }
    }
    return row;
  }
  const rows = records.flatMap((record) => (record ? [fill([], record, "")] : []));
  const headers = [...places.keys()];
  if (lists.size === 0) return headers.length > 0 ? [{ inner, headers, rows }] : [];

  const isUnique = (place: number) => new Set(rows.map((row) => row[place] ?? rows[0]?.[place])).size === rows.length;
  let place = headers.findIndex((header, index) => /id$/i.test(header) && isUnique(index));
  if (place < 0) {
    place = headers.push("record id") - 1;
    for (const [index, row] of rows.entries()) row[place] = index + 1;
  }
  const target = headers[place] ?? "";
  const column = /^(_|record )?id$/i.test(target) ? `${singular(name)} id` : target;
  const children = [...lists].flatMap(([header, owners]) => {
    const items = owners.flatMap(({ row, items }) => items.map((item) => item && { ...item, [column]: row[place] }));
    const [child, ...deeper] = fromRecords(items, header, admit, listed.has(header) ? header : `${name} ${header}`);
    return child
      ? [{ ...child, links: [{ columns: [column], table: inner ?? "", targets: [target] }] }, ...deeper]
      : [];
  });
  return [{ inner, headers, rows }, ...children];
}

/** An object of objects that share their keys: records by id or, as pandas writes them, columns by row number. */
function fromKeyed(entries: [string, unknown][], admit: Admit): Fields[] | undefined {
  const objects = entries.flatMap(([key, item]) => (isFields(item) ? [{ key, item }] : []));
  const keys = Object.keys(objects[0]?.item ?? {});
  if (objects.length < Math.max(2, entries.length) || !objects.every(({ item }) => keys.some((key) => key in item)))
    return undefined;
  if (!keys.every((key) => /^\d+$/.test(key))) return objects.map(({ key, item }) => ({ key, ...item }));
  const records: Fields[] = [];
  admit(records, objects.length, keys.length);
  for (const row of keys) records.push(Object.fromEntries(objects.map(({ key, item }) => [key, item[row]])));
  return records;
}

/** The tables in a JSON value, wherever they are within it. `name` says what its records are. */
export function tablesIn(value: unknown, name: string, admit: Admit, inner?: string): JsonTable[] {
  const grid = (headers: string[], rows: Cell[][]) => {
    admit(rows, headers.length, rows.length);
    return [{ inner, headers, rows }];
  };
  if (isRecords(value)) return fromRecords(value, name, admit, inner);
  if (isGrid(value)) {
    const [names = [], ...rows] = value;
    return names.length > 0 && names.every((cell) => typeof cell === "string") ? grid(names, rows) : [];
  }
  if (!isFields(value)) return [];
  const { columns, data = value.rows } = value;
  if (Array.isArray(columns) && isGrid(data)) {
    return grid(
      columns.map((column) => String(isFields(column) ? column.name : column)),
      data,
    );
  }
  const entries = Object.entries(value);
  const keyed = fromKeyed(entries, admit);
  if (keyed) return fromRecords(keyed, name, admit, inner);
  const lists = entries.flatMap(([, item]) =>
    Array.isArray(item) && item.length > 0 && item.every(isPlain) ? [item] : [],
  );
  const [first = []] = lists;
  if (lists.length > 1 && lists.length === entries.length && lists.every(({ length }) => length === first.length)) {
    return grid(
      Object.keys(value),
      first.map((_, index) => lists.map((list) => list[index])),
    );
  }
  return entries.flatMap(([key, item]) =>
    tablesIn(item, /^(data|rows|records|results?|items|values?)$/i.test(key) ? name : key, admit, key),
  );
}
