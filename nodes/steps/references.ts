import { isMeasure } from "../../services/text/prose.js";
import { AssayError } from "../../state/errors.js";
import type { Resolved } from "../../state/specialist.js";
import type { Column, Table } from "../../state/table.js";

const REFERENCE = /\$\{step\[(\d+)\]([^{}]*)\}/g;
const WHOLE_REFERENCE = new RegExp(`^${REFERENCE.source}$`);
const DATA_PATH = /^\.data(?:\[(\d+)\]|(\.\*|\[\*\]))?(?:\.(.+))?$/;

const fault = (message: string) => new AssayError("bad_query", message);

/** The steps that the strings anywhere in `value` refer to. Throws for a reference of no known form. */
export function referencedSteps(value: unknown): number[] {
  if (typeof value === "object" && value !== null) return Object.values(value).flatMap(referencedSteps);
  if (typeof value !== "string") return [];
  const found = [...value.matchAll(REFERENCE)];
  const malformed = found.some(([, , path = ""]) => path !== ".value" && !DATA_PATH.test(path));
  if (malformed || value.split("${step").length - 1 > found.length) {
    const forms = "${step[0].data[0].column}, ${step[0].data.*.column} or ${step[0].value}";
    throw fault(`${JSON.stringify(value.slice(0, 120))} holds a malformed reference. Write ${forms}.`);
  }
  return found.map(([, id]) => Number(id));
}

/** A string that is one reference becomes its value, and a list within a list is spread. Values are not searched again. */
export function substitute(value: unknown, resolve: (reference: string) => Resolved): unknown {
  if (Array.isArray(value)) {
    return value.flatMap((item) =>
      typeof item === "string" ? substitute(item, resolve) : [substitute(item, resolve)],
    );
  }
  if (typeof value === "object" && value !== null) {
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, substitute(item, resolve)]));
  }
  if (typeof value !== "string") return value;
  if (WHOLE_REFERENCE.test(value)) return resolve(value).value;
  return value.replace(REFERENCE, (reference) => [resolve(reference).value].flat().map(String).join(", "));
}

/** Resolves over the whole table, not its preview. */
export function resolveReference(reference: string, tables: Map<number, Table | undefined>): Resolved {
  const [, id, path = ""] = WHOLE_REFERENCE.exec(reference.trim()) ?? [];
  const table = tables.get(Number(id));
  if (!table) throw fault(`${reference} refers to no earlier step's table.`);
  if (path === ".value") return { ...onlyFigure(table), table };
  const [, row, every, name] = DATA_PATH.exec(path) ?? [];
  const { read, column } = reader(table, name);
  const about = { unit: column?.unit, column: column?.name, table };
  // With no row named, a table of one row gives its cell, and any other its column.
  if (every || (row === undefined && (!name || table.row_count !== 1)))
    return { value: table.rows.map(read), ...about };
  const cells = table.rows[Number(row ?? 0)];
  if (cells) return { value: read(cells), ...about };
  throw new AssayError("declined", "An earlier step found too few rows, so there is nothing to go on with.");
}

function onlyFigure(table: Table): Resolved {
  const index = table.columns.findIndex((_, index) => isMeasure(table, index));
  const column = table.columns[index];
  if (column && table.row_count === 1) return { value: table.rows[0]?.[index], unit: column.unit, column: column.name };
  throw new AssayError("unclear", "The earlier result is not a single figure. Ask for the one figure first.");
}

/** `depot.name` is the column of that name, or `depot_name`, or a property within the cells of `depot`. */
function reader(table: Table, name?: string): { read: (cells: unknown[]) => unknown; column?: Column } {
  const names = table.columns.map((column) => column.name);
  if (!name) return { read: (cells) => Object.fromEntries(names.map((key, index) => [key, cells[index]])) };
  const index = names.includes(name) ? names.indexOf(name) : names.indexOf(name.replaceAll(".", "_"));
  if (index >= 0) return { read: (cells) => cells[index], column: table.columns[index] };
  const [head = "", ...inner] = name.split(".");
  if (!names.includes(head)) throw fault(`The result has no column "${name}". Its columns are: ${names.join(", ")}.`);
  const within = (value: unknown, key: string): unknown => {
    if (value === null) return null;
    const entry = Object.entries(typeof value === "object" ? value : {}).find(([own]) => own === key);
    if (!entry) throw fault(`The cells of "${head}" have no "${inner.join(".")}".`);
    return entry[1];
  };
  return { read: (cells) => inner.reduce(within, cells[names.indexOf(head)]) };
}
