import type { Catalogue, ColumnInfo, ColumnType, Link, TableInfo } from "./catalogue.js";
import type { Progress } from "./progress.js";
import type { Query } from "./query.js";
import type { Settings } from "./settings.js";
import type { Cell, Column, Rows } from "./table.js";

/** What a source knows of a table. The catalogue infers whatever is left out. */
export interface TableDescription extends Partial<Omit<TableInfo, "columns" | "specialist" | "remote">> {
  name: string;
  /** While it stays the same, the table is not scanned again when the rest of its source changes. */
  version?: string;
  columns: (Partial<ColumnInfo> & ColumnFacts & { name: string; type: ColumnType })[];
}

interface ColumnFacts {
  /** @internal */
  comment?: string;
  /** @internal True when no number has a fraction. */
  whole?: boolean;
  /** @internal Of the longest text, in bytes. */
  longest?: number;
  /**
   * Some values of a text column that cannot list all, so that a question may name them without their column.
   * @internal
   */
  common?: string[];
}

/** Rows with cells in the order of the described columns, or the engine's own table that already holds them. */
export type Scan =
  { rows: Iterable<Cell[]> | AsyncIterable<Cell[]>; complete?: boolean } | { relation: string; complete?: boolean };

export interface PushDown {
  /** What each row must hold, in order: the query's groups or selected columns, then its distinct measures. */
  columns: Column[];
  maxRows: number;
  signal?: AbortSignal;
}

export interface SourceRun extends PushDown {
  /** @internal What the query's names refer to, with the user's corrections and measures. */
  catalogue: Catalogue;
}

export interface PushedRows {
  rows: Cell[][];
  /** What ran in the source, in its own language. The answer shows it. */
  query?: string;
  /** False when the source cut the result short. */
  complete?: boolean;
}

/** Which series of a table to inspect. Instants are milliseconds since 1970, and `to` is excluded. */
export interface SeriesRequest {
  table: string;
  /** `leastJump` is the smallest spike that counts. Without it, that follows from the readings' deviation. */
  fields: { name: string; leastJump?: number }[];
  /** The values that a column of `series.by` may have, as they are stored. One that is absent may have any. */
  tags: Record<string, string[]>;
  from?: number;
  to?: number;
  signal?: AbortSignal;
}

/** How one field of one series was recorded. It is given even if none of its readings lies in the period. */
export interface SeriesFacts {
  /** The series' value in each column of `series.by`, in that order. */
  tags: (string | null)[];
  field: string;
  /** Its first and last reading ever. */
  first: number;
  last: number;
  /** The usual step between readings. Absent, with no gaps, when they keep no regular rate. */
  intervalMs?: number;
  /** The readings on either side of each silence that overlaps the period. */
  gaps: { after: number; before: number }[];
  spikes: { time: number; value: number }[];
}

export interface Source {
  name: string;
  /** True for bundled sample data, which is used only while no other source has a table. */
  sample?: boolean;
  /**
   * For a source with `run`: true when rows change while `version` stays the same. No scan of it is then used twice.
   * @internal
   */
  live?: boolean;
  describe(): Promise<TableDescription[]>;
  /** Cheap, and called for every question. A new value has the source described and scanned again. */
  version(): Promise<string>;
  scan(table: string, signal?: AbortSignal): Promise<Scan>;
  /** Answers a query in the source itself, or gives undefined to have its tables scanned instead. */
  run?(query: Query, options: SourceRun): Promise<PushedRows | undefined>;
  /**
   * For a source with `run`: the distinct values of a text column that lists none, so that no search scans it.
   * Of very many it may give only some, with all that equal one of `phrases` apart from case.
   * @internal
   */
  values?(table: string, column: string, phrases?: string[]): Promise<string[]>;
  /**
   * For a source with `run`: whether no two rows that fill `columns` agree in them. Undefined if it cannot tell.
   * @internal
   */
  isUnique?(table: string, columns: string[]): Promise<boolean | undefined>;
  /**
   * For a source with `run`: the rows that fill a link to another of its tables, and how many find no row there.
   * @internal
   */
  matches?(table: string, link: Link): Promise<{ rows: number; unmatched: number } | undefined>;
  /** @internal For a source with `run`: inspects a table that has `series`, without handing over its rows. */
  seriesFacts?(request: SeriesRequest): Promise<SeriesFacts[]>;
  /** Ends its connections, and whatever runs on them. */
  close?(): Promise<void>;
}

export interface SqlOptions {
  params?: (string | number | boolean | null)[];
  signal?: AbortSignal;
  /** Reading stops here, and the result is marked as incomplete. */
  maxRows?: number;
  /** Runs in a transaction that cannot write. */
  readOnly?: boolean;
  /** SELECTs that stand for tables of these names, for this statement alone. */
  views?: Record<string, string>;
}

export interface SqlRows extends Rows {
  complete: boolean;
}

/** The process's DuckDB. It can reach no file but the configured data and its scratch folder. */
export interface Engine {
  run(sql: string, options?: SqlOptions): Promise<SqlRows>;
  /** Adds rows to a table of the main schema whose columns are all VARCHAR, and gives their number. */
  append(table: string, rows: Iterable<Cell[]> | AsyncIterable<Cell[]>): Promise<number>;
  /** A private folder that is removed on close. */
  scratch(): Promise<string>;
}

export interface SourceContext {
  settings: Settings;
  /** @internal */
  engine: Engine;
  now: () => Date;
  progress: (event: Progress) => void;
}

export interface ValueMatch {
  table: string;
  column: string;
  /** As it is stored. */
  value: string;
  /** The phrase that found it. */
  phrase: string;
}

/** Every source's tables, as planners and tools see them. */
export interface Data {
  /** Reads any source that has changed. */
  catalogue(): Promise<Catalogue>;
  /** Values equal to a phrase apart from case, accents and punctuation, in any text column or only `within` one. */
  findValues(phrases: string[], within?: { table: string; column: string }): Promise<ValueMatch[]>;
  /** The closest spellings, best first. */
  nearestValues(phrase: string, within?: { table: string; column: string }): Promise<ValueMatch[]>;
  /** Gives undefined unless one source holds all of `tables` and answers the query itself. */
  pushDown(query: Query, tables: string[], options: PushDown): Promise<PushedRows | undefined>;
  /** Gives undefined when the table's rows are in the engine, to be inspected there. */
  seriesFacts?(request: SeriesRequest): Promise<SeriesFacts[] | undefined>;
  /** Runs trusted SQL that names `tables` by their catalogue names. Incomplete if a scan was, too. */
  select(sql: string, tables: string[], options?: SqlOptions): Promise<SqlRows>;
}
