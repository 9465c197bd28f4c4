import { sum } from "../../services/numbers.js";
import { rowsPassing } from "../../services/text/tallies.js";
import type { Claim } from "../../state/draft.js";
import type { CellAddress, Figure, FigureSource } from "../../state/evidence.js";
import type { Table } from "../../state/table.js";
import { type Dossier, tablesOf } from "../gather.js";
import { findFigures } from "./figures/index.js";

const AGGREGATES: Record<string, (values: number[]) => number> = {
  sum,
  mean: (values) => sum(values) / values.length,
  min: (values) => values.reduce((a, b) => Math.min(a, b), Infinity),
  max: (values) => values.reduce((a, b) => Math.max(a, b), -Infinity),
  median(values) {
    const sorted = values.toSorted((a, b) => a - b);
    return ((sorted[(values.length - 1) >> 1] ?? NaN) + (sorted[values.length >> 1] ?? NaN)) / 2;
  },
};

const DERIVATIONS: Record<string, (a: number, b: number) => number> = {
  difference: (a, b) => a - b,
  ratio: (a, b) => a / b,
  share: (a, b) => (100 * a) / b,
  change: (a, b) => (100 * (a - b)) / b,
};

/** Works a template's figure out again from the evidence that it names, and compares that with the text. */
export function checkClaim({ start, end, source }: Claim, text: string, dossier: Dossier): Figure[] {
  if (!source) return [];
  const words = text.slice(start, end);
  const tables = tablesOf(dossier.results);
  const assumed = source.assumed || tables.some(({ id, assumed }) => assumed && id === source.table);
  const traced = assumed ? { ...source, assumed } : source;
  if (source.value === undefined) {
    // Words copied from a step's query, warning or passage: their numbers come from where the words did.
    const copied = ["query", "note", "passage", "assumption"].includes(source.kind);
    return findFigures(words).map((found) => {
      const span = { text: found.text, start: start + found.start, end: start + found.end };
      return { ...span, supported: copied, source: { ...traced, value: found.value } };
    });
  }
  const actual = recomputed(source, tables, dossier);
  const signless = source.operation === "difference" || source.operation === "change";
  const shown = Number(words.replace(/[,\p{Sc}]/gu, ""));
  const [, decimals = "", exponent = "0"] = /(?:\.(\d+))?(?:e([-+]?\d+))?$/.exec(words) ?? [];
  const tolerance = 0.5001 * 10 ** (Number(exponent) - decimals.length) + 1e-9 * Math.abs(actual);
  const supported = Math.abs(signless ? Math.abs(shown) - Math.abs(actual) : shown - actual) <= tolerance;
  const verdict = supported ? { source: traced } : { reason: `${source.description} is ${actual}` };
  return [{ text: words, start, end, supported: supported && Number.isFinite(actual), ...verdict }];
}

function recomputed(source: FigureSource, tables: Table[], { assumptions }: Dossier): number {
  const column = (id?: string, name?: string) => {
    const table = tables.find((table) => table.id === id);
    const index = table?.columns.findIndex((column) => column.name === name) ?? -1;
    return { rows: table?.rows ?? [], index };
  };
  const numbers = (id?: string, name?: string) => {
    const { rows, index } = column(id, name);
    return rows.map((row) => row[index]).filter((cell) => typeof cell === "number");
  };
  const read = (address: CellAddress) => {
    const { rows, index } = column(address.table, address.column);
    const cell = rows[address.row]?.[index];
    return typeof cell === "number" ? cell : NaN;
  };
  const { kind, operation = "", cells = [], value = NaN } = source;
  const [first = NaN, second] = cells.map(read);
  if (kind === "cell") return first;
  if (kind === "row_count") return tables.find(({ id }) => id === source.table)?.row_count ?? NaN;
  if (kind === "aggregate") return aggregated(source, tables);
  if (kind === "assumption") return assumptions.some((assumption) => assumption.value === value) ? value : NaN;
  if (kind !== "derived") return kind === "query" || kind === "note" ? value : NaN;
  if (operation === "sum") return sum(cells.map(read));
  const whole = operation === "share" ? sum(numbers(cells[0]?.table, cells[0]?.column)) : NaN;
  return DERIVATIONS[operation]?.(first, second ?? whole) ?? NaN;
}

function aggregated(
  { table: id, column, operation = "", where = [], among = [] }: FigureSource,
  tables: Table[],
): number {
  const table = tables.find((table) => table.id === id);
  if (!table) return NaN;
  const rows = rowsPassing(table, [...among, ...where]);
  if (operation === "count") return rows.length;
  if (operation === "share") return (100 * rows.length) / rowsPassing(table, among).length;
  const index = table.columns.findIndex(({ name }) => name === column);
  const values = rows.map((row) => table.rows[row]?.[index]).filter((cell) => typeof cell === "number");
  return AGGREGATES[operation]?.(values) ?? NaN;
}
