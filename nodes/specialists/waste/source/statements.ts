import { quoteName, quoteText } from "../../../../services/query/quote.js";
import { CASTS } from "../../../../services/sources/scan.js";
import { LIST_SEPARATOR } from "../../../../state/catalogue.js";
import type { Kind } from "../../../../state/waste.js";
import { COLUMNS, type Column } from "./tables.js";

const SEPARATOR = quoteText(LIST_SEPARATOR);

/** A contaminant's own `facility_id` is kept beside the derived one, which falls back on its shipment's. */
const storedOf = (kind: Kind): Column[] =>
  kind === "contaminants"
    ? [...COLUMNS[kind], { name: "stated_facility", type: "text", from: "facility_id" }]
    : COLUMNS[kind];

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
