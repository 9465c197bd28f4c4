import {
  type ColumnType,
  type Corrections,
  NamedMeasure,
  type TableCorrection,
  type TableInfo,
  Term,
} from "../../../state/catalogue.js";
import { AssayError } from "../../../state/errors.js";
import type { Measure } from "../../../state/query.js";
import type { TableDescription } from "../../../state/source.js";
import { snakeCase } from "../../text/words.js";
import { readUnit } from "../../units/spellings.js";
import { nearestNames } from "./names.js";

type Named = { name: string; header?: string };

/** By its name, or as the source spells it. */
export function lookUp<T extends Named>(items: T[], wanted: string): T | undefined {
  const key = snakeCase(wanted);
  return (
    items.find(({ name }) => name === wanted) ??
    items.find(({ header }) => header === wanted) ??
    items.find(({ name, header = name }) => snakeCase(name) === key || snakeCase(header) === key)
  );
}

/** `what` completes "The catalogue setting names", such as `a column of orders`. */
export function demand<T extends Named>(items: T[], wanted: string, what: string): T {
  const found = lookUp(items, wanted);
  if (found) return found;
  const offer = nearestNames(
    wanted,
    items.map(({ name }) => name),
  );
  throw new AssayError(
    "bad_setting",
    `The catalogue setting names ${what}, "${wanted}", that does not exist. ${offer}`,
  );
}

export const demandColumn = <T extends Named>(table: { name: string; columns: T[] }, wanted: string): T =>
  demand(table.columns, wanted, `a column of ${table.name}`);

export function correctedType(corrections: Corrections, table: string, column: Named & { type: ColumnType }) {
  const stated = Object.entries(corrections.tables ?? {}).find(([name]) => lookUp([{ name: table }], name))?.[1];
  return Object.entries(stated?.columns ?? {}).find(([name]) => lookUp([column], name))?.[1].type ?? column.type;
}

/** Corrections take the place of what the source states, so that whatever is inferred follows from them. */
export function correct(description: TableDescription, correction: TableCorrection): TableDescription {
  const table = { ...description, columns: description.columns.map((column) => ({ ...column })) };
  const nameOf = (wanted: string) => demandColumn(table, wanted).name;
  for (const [wanted, { role, unit, additive, synonyms = [] }] of Object.entries(correction.columns ?? {})) {
    const column = demandColumn(table, wanted);
    column.role = role ?? (column.type === "number" && (unit || additive !== undefined) ? "measure" : column.role);
    column.unit = unit === undefined ? column.unit : (readUnit(unit)?.symbol ?? unit);
    if (unit !== undefined) column.unitAssumed = undefined;
    column.additive = additive ?? column.additive;
    column.synonyms = [...(column.synonyms ?? []), ...synonyms];
  }
  if (correction.dateColumn) {
    const { name, type } = demandColumn(table, correction.dateColumn);
    if (type !== "date" && type !== "timestamp") {
      const fix = "Choose another dateColumn, or correct its type.";
      throw new AssayError("bad_setting", `${table.name}.${name} holds ${type}, not dates. ${fix}`);
    }
    table.dateColumn = name;
  }
  if (correction.key) table.key = [correction.key].flat().map(nameOf);
  if (correction.labelColumns) table.labelColumns = correction.labelColumns.map(nameOf);
  table.synonyms = [...(table.synonyms ?? []), ...(correction.synonyms ?? [])];
  return table;
}

const FIELDS = new Set(["column", "with", "other", "left", "right"]);
const SCOPES = new Set(["table", "related"]);

/** A term or measure with the catalogue's own names for the tables and columns in it. */
function withCatalogueNames(definition: Term | NamedMeasure, tables: TableInfo[]): unknown {
  const tableOf = (name: string) => demand(tables, name, "a table");
  const rename = (node: unknown, scope: TableInfo): unknown => {
    if (Array.isArray(node)) return node.map((item) => rename(item, scope));
    if (typeof node !== "object" || node === null) return node;
    const parts = Object.entries(node);
    const opened = parts.find(([key, value]) => SCOPES.has(key) && typeof value === "string")?.[1];
    const inner = opened ? tableOf(String(opened).replace(/^.*>/, "")) : scope;
    const renamed = parts.map(([key, value]) => {
      if (typeof value !== "string" || !(FIELDS.has(key) || SCOPES.has(key))) return [key, rename(value, inner)];
      const via = value.slice(0, value.lastIndexOf(">") + 1);
      if (SCOPES.has(key)) return [key, via + inner.name];
      const [table = "", column] = value.slice(via.length).split(".");
      if (column === undefined || inner.columns.some(({ header }) => header === value)) {
        return [key, demandColumn(inner, value).name];
      }
      return [key, `${via}${tableOf(table).name}.${demandColumn(tableOf(table), column).name}`];
    });
    return Object.fromEntries(renamed);
  };
  return rename(definition, tableOf(definition.table));
}

/** A measure may be built from others, which must exist and must not lead back to it. */
export function checkMeasure({ name, measure }: NamedMeasure, all: NamedMeasure[], within: string[] = []): void {
  if (within.includes(name)) {
    throw new AssayError("bad_setting", `The measure "${name}" is defined by itself. Correct the catalogue setting.`);
  }
  for (const used of namesIn(measure)) checkMeasure(demand(all, used, "a measure"), all, [...within, name]);
}

function namesIn(measure: Measure): string[] {
  if (measure.fn === "named") return [measure.name];
  if (measure.fn === "share") return namesIn(measure.of);
  return "left" in measure ? [...namesIn(measure.left), ...namesIn(measure.right)] : [];
}

export const resolveTerm = (term: Term, tables: TableInfo[]): Term => Term.parse(withCatalogueNames(term, tables));

export const resolveMeasure = (measure: NamedMeasure, tables: TableInfo[]): NamedMeasure =>
  NamedMeasure.parse(withCatalogueNames(measure, tables));
