import { closest } from "fastest-levenshtein";
import { z } from "zod";
import { Kind, NAMES, RECORDS } from "../../../state/waste.js";
import type { TextTable } from "../../import/tables.js";
import { fold, listOf } from "../../text/words.js";
import { quoted } from "../record.js";

export interface Column {
  /** `lat` and `lon` are the parts of `coordinates`. */
  field: string;
  type: "text" | "choice" | "number" | "boolean" | "date" | "list" | "point";
  required: boolean;
}

/** Other names that files give to a field, with spaces and case removed. */
const OTHER_NAMES: Record<string, string> = {
  latitude: "lat",
  coordinateslat: "lat",
  longitude: "lon",
  lng: "lon",
  coordinateslon: "lon",
};

const squeezed = (name: string) => fold(name).replaceAll(" ", "");

function typeOf(schema: z.core.$ZodType): Column["type"] {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault) return typeOf(schema.unwrap());
  if (schema instanceof z.ZodNumber) return "number";
  if (schema instanceof z.ZodBoolean) return "boolean";
  if (schema instanceof z.ZodEnum) return "choice";
  if (schema instanceof z.ZodArray) return "list";
  if (schema instanceof z.ZodObject) return "point";
  return schema instanceof z.ZodUnion ? "date" : "text";
}

function columnsOf(kind: Kind): Column[] {
  return Object.entries<z.ZodType>(RECORDS[kind].shape).flatMap(([field, schema]): Column[] => {
    const column = { field, type: typeOf(schema), required: !schema.safeParse(undefined).success };
    const parts = column.type === "point" ? ["lat", "lon"] : [];
    return [column, ...parts.map((part) => ({ ...column, field: part, type: "number" as const }))];
  });
}

/** The column under each header, and what is wrong with the headers. */
export function matchColumns(kind: Kind, headers: string[]) {
  const known = columnsOf(kind);
  const ownId = squeezed(`${NAMES[kind].label} id`);
  const hasId = headers.some((header) => squeezed(header) === "id");
  const columns = headers.map((header) => {
    // A row of units below the header may repeat one, as in `weight_kg (kg)`.
    const name = squeezed(fold(header).replace(/ (\w+) \1$/, " $1"));
    const wanted = name === ownId && !hasId ? "id" : (OTHER_NAMES[name] ?? name);
    return known.find(({ field }) => squeezed(field) === wanted);
  });
  const absent = known.filter((column) => !columns.includes(column));
  const missing = absent.filter(({ required }) => required).map(({ field }) => field);
  const twice = columns.flatMap((column, index) => (column && columns.indexOf(column) < index ? column.field : []));
  const unknown = headers.filter((header, index) => header && !columns[index]);
  const others = unknown.length > 0 ? ` (it has ${listOf(unknown.slice(0, 8).map(quoted))})` : "";
  const hint = (header: string) =>
    absent.length > 0
      ? ` The nearest unused one is ${closest(
          header.toLowerCase(),
          absent.map(({ field }) => field),
        )}.`
      : "";
  return {
    columns,
    faults: [
      missing.length > 0 ? `no column is headed ${listOf(missing, "disjunction")}${others}` : [],
      twice.length > 0 ? `more than one column holds ${listOf(twice)}` : [],
    ].flat(),
    warnings: unknown.map(
      (header) => `the column ${quoted(header)} is left out, as ${kind} have no such field.${hint(header)}`,
    ),
  };
}

/** Numbers in a name, as in `2025-06 Shipments (1)`, do not count. */
function kindNamed(name: string): Kind | undefined {
  const wanted = squeezed(name).replace(/\d/g, "");
  return Kind.options.find((kind) => {
    const { label, route } = NAMES[kind];
    return [kind, kind.slice(0, -1), route, label, `${label}s`].some((each) => squeezed(each) === wanted);
  });
}

/** By its name. Failing that by its headers, unless another table has that kind's name: it may be an old copy. */
export function kindsOf(tables: TextTable[]): (Kind | undefined)[] {
  const named = tables.map(({ names }) => names.map(kindNamed).find(Boolean));
  const free = Kind.options.filter((kind) => !named.includes(kind));
  return tables.map(
    ({ headers }, index) => named[index] ?? free.find((kind) => matchColumns(kind, headers).faults.length === 0),
  );
}
