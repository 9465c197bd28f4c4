import { z } from "zod";
import { Filter, Measure } from "./query.js";

/** A `timestamp` is wall-clock time in the configured zone. A `time` is a time of day with no date. */
export const ColumnType = z.enum(["number", "text", "boolean", "date", "timestamp", "time"]);
export type ColumnType = z.infer<typeof ColumnType>;

/**
 * `key` identifies a row, here or in another table; `label` names one; `category` groups many, and may be a number
 * such as a year; `flag` is yes or no, also as 0 and 1; `text` is free text.
 */
export const ColumnRole = z.enum(["key", "label", "category", "flag", "measure", "time", "text"]);
export type ColumnRole = z.infer<typeof ColumnRole>;

export const LIST_SEPARATOR = ", ";

export interface ColumnInfo {
  /** In snake_case, as queries and SQL name it. */
  name: string;
  /** As the source spells it. */
  header: string;
  /** As a sentence says it, without its unit: `net weight` for `NetWt_kg`. */
  label: string;
  /** Other ways to say it, the header's own words among them. */
  synonyms: string[];
  type: ColumnType;
  role: ColumnRole;
  unit?: string;
  /** True when nothing states `unit`, and it is only the usual one for the quantity. Answers list it as assumed. */
  unitAssumed?: boolean;
  /** For a measure: true when its cells add up (weights, amounts), false when not (temperatures, prices, rates). */
  additive?: boolean;
  /** True when each cell counts things, as `num_visitors` does: "how many visitors" is then its sum. */
  counts?: boolean;
  /** For a measure: the field that gives each row's own unit or currency, as a query would name it. */
  unitFrom?: string;
  /** True when its values mark rows of different kinds, such as budget and actual, which no figure may mix unasked. */
  separates?: boolean;
  /** True when each cell lists items, joined by `LIST_SEPARATOR`. They are its `values`, and `=` tests for one. */
  list?: boolean;
  /** What a question must name for a value to be this column's, since it would otherwise mean another's. */
  onlyWith?: "column" | "table";
  /** Set on a column that holds a part of the calendar as a plain number or name. */
  calendar?: "year" | "quarter" | "month" | "weekday" | "hour";
  /** Every distinct value of a text column that has few enough to list. `Data.findValues` searches all columns. */
  values?: string[];
  /** How many rows have each value. Counted only for a status, in a table with a date that some rows lack. */
  frequencies?: Record<string, number>;
  /** Estimated, for a large table. */
  distinct?: number;
  missing?: number;
  min?: number | string;
  max?: number | string;
  /** Doubts from reading the column. Every answer that uses it repeats them. */
  warnings: string[];
}

/** Many rows of the table that holds the link refer to one row of `table`, in which `targets` is unique. */
export interface Link {
  columns: string[];
  table: string;
  targets: string[];
}

export interface TableInfo {
  /** In snake_case, and unique in the catalogue. */
  name: string;
  /** What one row is, in the singular: `order line`. */
  label: string;
  synonyms: string[];
  /** The file, database or service, as shown to users. */
  source: string;
  /** Whose node runs its queries. */
  specialist: string;
  /** What the source's owner wrote about it. The model planner reads it. */
  comment?: string;
  /** True when its rows stay in its source. */
  remote?: boolean;
  rowCount?: number;
  /** How many of its rows repeat another exactly, if its source has counted them. */
  copies?: number;
  columns: ColumnInfo[];
  /** Columns that identify a row together. Empty when there are none. */
  key: string[];
  /** Columns that name a row together, such as first and last name. */
  labelColumns: string[];
  /** The date that a period means when the question names none. */
  dateColumn?: string;
  /** Of the tables that it is linked to, the one that a question means when it could mean several. */
  main?: boolean;
  /** Set when rows are readings: one at each `time` for each combination of the columns `by`. */
  series?: {
    time: string;
    by: string[];
    /** True when each field is recorded on its own, so that a row without it is no reading of it, and lacks nothing. */
    sparse?: boolean;
  };
  links: Link[];
  /** Every answer from the table repeats them. */
  warnings: string[];
}

export const NamedMeasure = z.strictObject({
  name: z.string(),
  synonyms: z.array(z.string()).optional(),
  table: z.string(),
  measure: Measure,
  /** Which way "best" lies. */
  better: z.enum(["higher", "lower"]).optional(),
});
export type NamedMeasure = z.infer<typeof NamedMeasure>;

/** Words for a table, for one of its columns, or for a condition on its rows ("overdue"). */
export const Term = z.strictObject({
  phrases: z.array(z.string()).min(1),
  table: z.string(),
  column: z.string().optional(),
  filter: Filter.optional(),
  /** The phrases name the rows that meet `filter`, as "returns" names returned orders. */
  noun: z.boolean().optional(),
});
export type Term = z.infer<typeof Term>;

/** One user's own term. `note` is a sentence on what it means, which an answer that uses it repeats. */
export const OwnTerm = Term.extend({ note: z.string() });
export type OwnTerm = z.infer<typeof OwnTerm>;

export interface Catalogue {
  /** Changes whenever a source's data does. Until then the same object is returned. */
  version: string;
  tables: TableInfo[];
  measures: NamedMeasure[];
  /** The asker's own terms, then those that stand for conditions. Other words are merged into `synonyms`. */
  terms: Term[];
  /** True when the tables are the bundled sample. */
  sample: boolean;
  /** Sources that could not be read, whose tables are therefore absent. */
  problems: { source: string; code: "bad_input" | "unavailable"; message: string }[];
}

const ColumnCorrection = z.strictObject({
  type: ColumnType.optional(),
  role: ColumnRole.optional(),
  unit: z.string().optional(),
  additive: z.boolean().optional(),
  dateOrder: z.enum(["dmy", "mdy", "ymd"]).optional(),
  decimalMark: z.enum([".", ","]).optional(),
  synonyms: z.array(z.string()).optional(),
  /** `table.column`, or false to remove an inferred link. */
  references: z.union([z.string(), z.literal(false)]).optional(),
});
export type ColumnCorrection = z.infer<typeof ColumnCorrection>;

const TableCorrection = z.strictObject({
  synonyms: z.array(z.string()).optional(),
  key: z.union([z.string(), z.array(z.string())]).optional(),
  labelColumns: z.array(z.string()).optional(),
  dateColumn: z.string().optional(),
  columns: z.record(z.string(), ColumnCorrection).optional(),
});
export type TableCorrection = z.infer<typeof TableCorrection>;

/** The `catalogue` setting. Tables and columns may be given by name or as the source spells them. */
export const Corrections = z.strictObject({
  dateOrder: ColumnCorrection.shape.dateOrder,
  decimalMark: ColumnCorrection.shape.decimalMark,
  tables: z.record(z.string(), TableCorrection).optional(),
  measures: z.array(NamedMeasure).optional(),
  terms: z.array(Term).optional(),
});
export type Corrections = z.infer<typeof Corrections>;
