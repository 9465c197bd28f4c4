import { quoteName, quoteText } from "../../../../services/query/quote.js";
import { CASTS } from "../../../../services/sources/scan.js";
import { LIST_SEPARATOR } from "../../../../state/catalogue.js";
import type { Kind } from "../../../../state/waste.js";
import { COLUMNS, type Column } from "./tables.js";

const SEPARATOR = quoteText(LIST_SEPARATOR);

/**
 * Fields kept as the record states them, for `derive` alone. A list stays JSON here, since its joined form cannot tell
 * the separator from one within an item.
 */
const STATED: Partial<Record<Kind, Column[]>> = {
  waste_producers: [{ name: "stated_contracts", type: "number", from: "active_contracts" }],
  contracts: [{ name: "stated_codes", type: "text", from: "waste_types_declared" }],
  shipments: [{ name: "stated_type", type: "text", from: "waste_type" }],
  contaminants: [{ name: "stated_facility", type: "text", from: "facility_id" }],
  shipment_loads: [{ name: "stated_codes", type: "text", from: "waste_codes_detected" }],
};

const storedOf = (kind: Kind): Column[] => [...COLUMNS[kind], ...(STATED[kind] ?? [])];

/** The typed rows of a file with one record of JSON on each line. */
function rowsIn(kind: Kind, file: string): string {
  const fields = [...COLUMNS[kind].map(({ name }) => name), "coordinates"].map(
    (name) => `${quoteName(name)}: 'VARCHAR'`,
  );
  const cells = storedOf(kind).map(({ name, type, list, from = quoteName(name) }) => {
    const cell = list ? `array_to_string(${from}::JSON::VARCHAR[], ${SEPARATOR})` : `(${from})`;
    return `${CASTS[type](cell)} AS ${quoteName(name)}`;
  });
  return `SELECT ${cells} FROM read_json(${quoteText(file)}, format = 'newline_delimited', columns = {${fields}}) record`;
}

export const replaceTable = (schema: string, kind: Kind, file: string): string[] => [
  `CREATE OR REPLACE TABLE ${schema}.${kind} AS ${rowsIn(kind, file)}`,
];

/** `file` holds those of the records `ids` that still exist. A changed row keeps its place. */
export function patchTable(schema: string, kind: Kind, file: string, ids: string[]): string[] {
  const [table, rows] = [`${schema}.${kind}`, rowsIn(kind, file)];
  const cells = storedOf(kind).map(({ name }) => `${quoteName(name)} = fresh.${quoteName(name)}`);
  const held = `SELECT id FROM ${table} WHERE id IN (${ids.map(quoteText)})`;
  return [
    `DELETE FROM ${table} WHERE id IN (${ids.map(quoteText)}) AND id NOT IN (SELECT id FROM (${rows}))`,
    `UPDATE ${table} own SET ${cells} FROM (${rows}) fresh WHERE own.id = fresh.id`,
    `INSERT INTO ${table} FROM (${rows}) WHERE id NOT IN (${held})`,
  ];
}
