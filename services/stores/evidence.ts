import type { Kysely } from "kysely";
import { LRUCache } from "lru-cache";
import { AssayError } from "../../state/errors.js";
import type { Assumption, Citation } from "../../state/evidence.js";
import type { StepResult } from "../../state/specialist.js";
import type { Cell } from "../../state/table.js";
import { type Owner, Records } from "./records.js";
import type { Schema } from "./schema.js";

/** All that a step that succeeded left behind. */
export interface Evidence extends StepResult {
  citations: Citation[];
  assumptions: Assumption[];
  warnings: string[];
  interpretation: string;
  complete: boolean;
  missing?: string[];
}

/** Rows are stored in chunks, since a large table would not fit in one string. */
const CHUNK_ROWS = 10_000;
const CACHED_CELLS = 2_000_000;

/** Keeps results outside the graph state, and the recent ones in memory. */
export class EvidenceStore {
  private readonly heads: Records<Evidence>;
  private readonly chunks: Records<Cell[][]>;
  private readonly recent = new LRUCache<string, Evidence>({
    max: 200,
    maxSize: CACHED_CELLS,
    // The latest result always fits, however large, because the rest of its run is about to read it.
    sizeCalculation: ({ table }) => Math.min(CACHED_CELLS, 1 + (table ? table.row_count * table.columns.length : 0)),
  });

  constructor(db: Kysely<Schema>) {
    this.heads = new Records(db, "evidence");
    this.chunks = new Records(db, "rows");
  }

  async put(owner: Owner, id: string, evidence: Evidence): Promise<void> {
    const { table } = evidence;
    const rows = table?.rows ?? [];
    for (let start = CHUNK_ROWS; start < rows.length; start += CHUNK_ROWS) {
      await this.chunks.put(owner, `${id}:${start}`, rows.slice(start, start + CHUNK_ROWS));
    }
    await this.heads.put(owner, id, { ...evidence, table: table && { ...table, rows: rows.slice(0, CHUNK_ROWS) } });
    this.recent.set(cacheKey(owner, id), evidence);
  }

  async get(owner: Owner, id: string): Promise<Evidence> {
    // Any process may have removed the result since this one last read it.
    if (this.recent.has(cacheKey(owner, id)) && !(await this.heads.has(owner, id)))
      this.recent.delete(cacheKey(owner, id));
    const evidence = this.recent.get(cacheKey(owner, id)) ?? (await this.heads.get(owner, id));
    if (!evidence) throw new AssayError("bad_input", `There is no result "${id}". Use an id from an answer's data.`);
    const { table } = evidence;
    while (table && table.rows.length < table.row_count) {
      const chunk = await this.chunks.get(owner, `${id}:${table.rows.length}`);
      if (!chunk) throw new AssayError("storage", `The stored result "${id}" is damaged. Ask the question again.`);
      table.rows.push(...chunk);
    }
    this.recent.set(cacheKey(owner, id), evidence);
    return evidence;
  }
}

const cacheKey = (owner: Owner, id: string) => JSON.stringify([owner.user, id]);
