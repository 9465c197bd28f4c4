import type { Embedder } from "../embedders/index.js";

export interface Entry {
  /** Unique within its space. */
  id: string;
  text: string;
  /** When it happened, in milliseconds since 1970. */
  at?: number;
  /** What a search may be limited to, such as a kind or a channel. */
  group?: string;
  /** What `evidence` by words may be limited to besides, such as an author. It is no word of the text. */
  label?: string;
}

export interface Search {
  text: string;
  limit: number;
  groups?: string[];
  /** Bounds on `at`. `to` is excluded. */
  from?: number;
  to?: number;
  signal?: AbortSignal;
}

export interface Hit extends Entry {
  /** Ranks the hits of one search, and means nothing beyond it. */
  score: number;
  /** Whether it shares a word with the search, or is only near it in meaning. */
  by: "words" | "meaning";
}

/** A finer search by words. */
export interface Wording {
  /** Only entries with one of these. */
  labels?: string[];
  /** What a term, as `termsOf` gives it, counts for if not 1. One below `FINDS` adds to an entry, but finds none alone. */
  weights?: Map<string, number>;
}

export const FINDS = 0.5;

/** What a search is merged from, for a caller that ranks by more than the text. Each list has its best first. */
export interface Evidence {
  /** What each term of the search, as `termsOf` gives it, adds to an entry's BM25 score. */
  words: { id: string; terms: Map<string, number> }[];
  /** Cosine similarity less the floor, so only an entry with a `margin` of 0 or more is related. */
  meaning: { id: string; margin: number }[];
  warnings: string[];
}

/** The entries of one owner. No search finds another's. */
export interface SearchSpace {
  /** They can be found by keyword at once. It never waits for the embedder, nor fails with it. */
  put(entries: Entry[]): Promise<void>;
  remove(ids: string[] | "all"): Promise<void>;
  /** The best first, and none that is unrelated. `warnings` says so if the embedder failed and keywords alone served. */
  search(search: Search): Promise<{ hits: Hit[]; warnings: string[] }>;
  /** Up to `limit` entries by the words of `text`, and up to `near.limit` by the meaning of `near.text`. */
  evidence(search: Search & Wording, near?: { text: string; limit: number }): Promise<Evidence>;
  /** Waits until every entry is embedded, which otherwise happens in the background. It fails if the embedder does. */
  embed(): Promise<void>;
}

/** Keyword search, joined by search by meaning once an embedder is set. Making it does no I/O. */
export interface SearchIndex {
  space(name: string): SearchSpace;
  /** The one that the index uses, if one is set, so that a local model is loaded once. */
  embedder(): Promise<Embedder | undefined>;
  close(): Promise<void>;
}
