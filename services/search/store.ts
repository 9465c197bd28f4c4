import type { Kysely } from "kysely";
import type { Entry, Search } from "./contract.js";

export interface Tables {
  search_entries: {
    /** Never reused. An entry that changes gets a new one, so that no vector outlives its text. */
    key: number;
    space: string;
    id: string;
    text: string;
    at: number | null;
    group: string | null;
    /** With a space between each. */
    terms: string;
    /** The tag of the model that embedded it, or empty. */
    model: string;
  };
  search_models: { tag: string; name: string; dimensions: number; probe: string };
  /** What a user's vector store was given. `key` turns null when the entry goes. */
  search_outside: { id: string; key: number | null };
}

export type Row = Tables["search_entries"];

export type Scope = Pick<Search, "groups" | "from" | "to"> & { space: string };

export interface Match {
  /** An entry must hold a term of each list. */
  terms: string[][];
  /** `best` weighs every entry that matches. `newest`, the last to be put, reads no more than it gives. */
  order: "best" | "newest";
}

export interface Embedded {
  row: Row;
  /** Of length 1. */
  vector: number[];
}

export interface Near {
  row: Row;
  similarity: number;
}

/** Where vectors are kept. Only those of one model are ever compared. */
export interface Vectors {
  save(model: string, embedded: Embedded[]): Promise<void>;
  /** Takes entries out of the backlog with no vector. */
  passOver(model: string, keys: number[]): Promise<void>;
  nearest(model: string, vector: number[], scope: Scope, limit: number): Promise<Near[]>;
}

/** What SQLite and PostgreSQL each do in their own way. */
export interface Store {
  db: Kysely<Tables>;
  /** Ids are distinct. An entry that is there unchanged keeps its key and vector. */
  put(space: string, entries: Entry[]): Promise<void>;
  remove(space: string, ids: string[] | "all"): Promise<void>;
  /** How many entries the space holds, and how many hold each term. Counting stops at `most`. */
  count(space: string, terms: string[], most: Counts<number>): Promise<Counts<number[]>>;
  /** The first `limit` entries of each match, at least. One entry may come several times. */
  match(scope: Scope, matches: Match[], limit: number): Promise<Row[]>;
  vectors(): Promise<Vectors>;
  close(): Promise<void>;
}

export interface Counts<Holding> {
  entries: number;
  holding: Holding;
}

export const isWithin = (row: Row, { groups, from, to }: Scope): boolean =>
  (!groups || (row.group !== null && groups.includes(row.group))) &&
  (from === undefined || (row.at !== null && row.at >= from)) &&
  (to === undefined || (row.at !== null && row.at < to));
