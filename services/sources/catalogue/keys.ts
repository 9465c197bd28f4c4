import type { ColumnInfo, TableInfo } from "../../../state/catalogue.js";
import { AssayError } from "../../../state/errors.js";
import { quoteName } from "../../query/quote.js";
import { listOf } from "../../text/words.js";
import { type Entry, factsOf, isTestable } from "./entry.js";
import { singular } from "./lexicon.js";
import { EXACT_ROWS } from "./profile.js";
import { CODES, IDENTIFIERS, mayBeUnique } from "./roles.js";

/** What a column identifies, in words, and whether it says so: `customer` and true for `cust_no`. */
export function subjectOf({ label }: ColumnInfo): { subject: string; marked: boolean } {
  const words = label.split(" ");
  const last = words.at(-1) ?? "";
  const marked = IDENTIFIERS.has(last) || CODES.has(last) || last === "no" || last === "fk";
  if (!marked && /^(id|fk) ./.test(label)) return { subject: words.slice(1).join(" "), marked: true };
  return { subject: (marked ? words.slice(0, -1) : words).join(" "), marked };
}

/** True for `id`, and for `line_id` or `order_line_id` in a table of order lines. */
export function isOwnKey(column: ColumnInfo, table: TableInfo): boolean {
  const { subject, marked } = subjectOf(column);
  return marked && (subject === "" || ` ${table.label}`.endsWith(` ${subject.replace(/\w+$/, singular)}`));
}

/** Exact: no two rows that fill `columns` agree in them. Where that cannot be tested, what is `stated` holds. */
export async function isUnique(entry: Entry, columns: string[], { stated = false } = {}): Promise<boolean> {
  const { stored } = entry;
  if (!stored.profile) return (await stored.source.isUnique?.(stored.described.name, columns)) ?? stated;
  const { rowCount } = stored.profile;
  if (columns.length === 1 && rowCount > 0) {
    const possible = mayBeUnique(factsOf(entry, columns[0] ?? ""), rowCount);
    if (!possible || rowCount <= EXACT_ROWS) return possible;
  }
  const cells = columns.map(quoteName);
  const filled = cells.map((cell) => `${cell} IS NOT NULL`).join(" AND ");
  const { relation } = await stored.load();
  const [unique] = await stored.answer(`SELECT count(*) = count(DISTINCT (${cells})) FROM ${relation} WHERE ${filled}`);
  return unique === true;
}

const SEARCHED_ROWS = 250_000;

/** For a first column that does not call itself an id: it is named as its table is, or holds codes such as `LHR`. */
function readsAsKey(entry: Entry, column: ColumnInfo): boolean {
  const { whole, min, max } = factsOf(entry, column.name);
  if (column.calendar || column.unit || (entry.info.rowCount ?? 0) < 2) return false;
  if (column.type === "number")
    return whole === true && column.label === entry.info.label && column.additive === undefined && min === 1;
  return column.type === "text" && [min, max].every((code) => /^(?=.*[A-Z])[A-Z\d_-]{2,20}$/.test(String(code)));
}

/** Checks a stated key, or finds one. A large table that nothing can link to is spared the search. */
export async function settleKey(entry: Entry, { corrected, alone }: { corrected: boolean; alone: boolean }) {
  const { info } = entry;
  if (info.key.length > 0 && (info.rowCount ?? 0) > 0 && !(await isUnique(entry, info.key, { stated: true }))) {
    const repeated = `${listOf(info.key)} cannot be the key of ${info.name}, as some rows share a value`;
    if (corrected) throw new AssayError("bad_setting", `${repeated}. Correct the catalogue setting or the data.`);
    info.key = [];
  }
  if (info.key.length === 0 && isTestable(entry) && !(alone && (info.rowCount ?? 0) > SEARCHED_ROWS)) {
    const own = info.columns.filter((column) => column.role === "key" && isOwnKey(column, info));
    const leading = info.columns.slice(0, 1).filter((column) => column.role === "key" || readsAsKey(entry, column));
    for (const { name } of [...own, ...leading].filter(({ missing }) => !missing)) {
      if (info.key.length === 0 && (await isUnique(entry, [name]))) info.key = [name];
    }
  }
  const [only, ...more] = info.columns.filter(({ name }) => info.key.includes(name));
  if (only && more.length === 0 && only.type === "number" && !only.calendar) markAsKey(only);
}

export function markAsKey(column: ColumnInfo): void {
  Object.assign(column, { role: "key", additive: undefined, counts: undefined });
}
