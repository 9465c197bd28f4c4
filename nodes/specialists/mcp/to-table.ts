import { z } from "zod";
import { uniqueName } from "../../../services/sources/catalogue/names.js";
import { formatNumber } from "../../../services/text/prose.js";
import type { Rows } from "../../../state/table.js";

const MOST_ROWS = 10_000;
const MOST_COLUMNS = 100;
const DEEPEST = 3;

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const MORE_FOLLOWS =
  /^(has_?(more|next(_?page)?)|(is_?)?truncated|incomplete(_?results)?|next(_?(cursor|page|token|page_?token))?)$/i;
const TOTAL = /^total_?(count|results|items|records)$/i;
const KEY = /(^|_)(id|year|ID)$|[a-z]Id$/;

type Field = [path: string[], value: unknown];

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** The list or object that a text holds. A whole number that a double would round, such as a long id, becomes text. */
export function jsonIn(text: string): unknown {
  if (!/^\s*[[{]/.test(text)) return undefined;
  const keepDigits = (token: string) => (/^-?\d+$/.test(token) && !Number.isSafeInteger(+token) ? `"${token}"` : token);
  try {
    return JSON.parse(text.replace(TOKEN, keepDigits));
  } catch {
    return undefined;
  }
}

const Grid = z.looseObject({
  columns: z.array(z.union([z.string(), z.object({ name: z.string() }).transform(({ name }) => name)])),
  rows: z.array(z.array(z.unknown())),
});

/** Databases give the columns' names once, and each row as a list. */
function withRecords(value: Record<string, unknown>): Record<string, unknown> {
  const grid = Grid.safeParse(value).data;
  if (!grid?.rows.every(({ length }) => length === grid.columns.length)) return value;
  const { columns, rows, ...rest } = grid;
  const taken = new Set<string>();
  const names = columns.map((name) => uniqueName(name, taken));
  return { ...rest, rows: rows.map((row) => Object.fromEntries(names.map((name, index) => [name, row[index]]))) };
}

function fieldsOf(value: unknown, path: string[] = []): Field[] {
  if (!isRecord(value) || path.length === DEEPEST) return [[path, value]];
  return Object.entries("rows" in value ? withRecords(value) : value).flatMap(([key, inner]) =>
    fieldsOf(inner, [...path, key]),
  );
}

interface Tabled {
  table: Rows;
  /** The fields round the list that gave the rows, a line each. */
  beside: string;
  /** Whole sentences on what the table lacks. */
  cuts: string[];
}

/** A list gives a row for each item, as does an object's only list of records. Any other object is one row. */
export function toTable(value: unknown): Tabled {
  const fields = fieldsOf(value);
  const lists = fields.filter(([, inner]) => Array.isArray(inner) && (fields.length === 1 || inner.every(isRecord)));
  const filled = lists.filter(([, inner]) => [inner].flat().length > 0);
  // An empty list in a record, such as its tags, does not make the record an empty result.
  const wrapper = fields.every((field) => lists.includes(field) || typeof field[1] !== "string");
  const candidates = filled.length > 0 || !wrapper ? filled : lists;
  const list = candidates.length === 1 ? candidates[0] : undefined;
  const items = [list ? list[1] : value].flat();
  const others = list ? fields.filter((field) => field !== list) : [];
  const bare = list?.[0].at(-1) ?? "value";
  const records = items
    .slice(0, MOST_ROWS)
    .map((item) => new Map(fieldsOf(item).map(([path, cell]) => [JSON.stringify(path), { path, cell }])));
  const paths = new Map(records.flatMap((record) => [...record].map(([key, { path }]) => [key, path] as const)));
  const kept = [...paths].slice(0, MOST_COLUMNS);
  const taken = new Set<string>();
  const columns = kept.map(([, path]) => {
    const name = uniqueName(path.join("_") || bare, taken);
    return KEY.test(name) ? { name, role: "label" as const } : { name };
  });
  const plain = (cell: unknown = null) => (typeof cell === "object" && cell !== null ? JSON.stringify(cell) : cell);
  const saysMore = others.some(([path, inner]) => {
    const name = path.at(-1) ?? "";
    if (TOTAL.test(name)) return Number(inner) > items.length;
    return name === "complete" ? inner === false : MORE_FOLLOWS.test(name) && Boolean(inner);
  });
  const cuts = [
    items.length > MOST_ROWS && `Only the first ${formatNumber(MOST_ROWS)} rows of the reply were kept.`,
    paths.size > MOST_COLUMNS && `Only the first ${MOST_COLUMNS} columns of the reply were kept.`,
    saysMore && "The server says that it has more rows than it gave.",
  ];
  return {
    table: { columns, rows: records.map((record) => kept.map(([key]) => plain(record.get(key)?.cell))) },
    beside: others.map(([path, inner]) => `${path.join(".")}: ${plain(inner)}`).join("\n"),
    cuts: cuts.filter((cut) => cut !== false),
  };
}
