import { type Batch, emptyBatch, reasonOf } from "./batch.js";

/** The line on which each item starts, in the array that `text` is, or that it has under `key`. `text` is valid JSON. */
function startingLines(text: string, key: string | undefined): number[] {
  const lines: number[] = [];
  const level = key ? 2 : 1;
  let [line, depth, inside, previous, beforeThat] = [1, 0, false, "", ""];
  for (const [token] of text.matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"|[\n[\]{},:]|[^\s[\]{},:"]+/g)) {
    if (token === "\n") {
      line += 1;
      continue;
    }
    if (inside && depth === level) {
      if (token === "]") break;
      if (previous === "[" || previous === ",") lines.push(line);
    }
    if (token === "[" || token === "{") depth += 1;
    if (token === "]" || token === "}") depth -= 1;
    if (token === "[" && depth === level && (!key || beforeThat === `"${key}"`)) inside = true;
    [beforeThat, previous] = [previous, token];
  }
  return lines;
}

/** A JSON file and its array of messages. */
export interface Listing {
  file: string;
  text: string;
  key?: string;
  records: unknown[];
}

/** Adds one record to the batch, or throws as a schema does. It may return more records, such as its replies. */
export type ReadRecord = (record: unknown, batch: Batch) => unknown[] | undefined;

/** A malformed record is skipped, and costs no other. Lines are worked out only then. */
export function readRecords({ file, text, key, records }: Listing, read: ReadRecord): Batch {
  const batch = emptyBatch();
  let lines: number[] | undefined;
  const take = (record: unknown, index: number) => {
    try {
      for (const inner of read(record, batch) ?? []) take(inner, index);
    } catch (error) {
      lines ??= startingLines(text, key);
      batch.skipped.push({ file, line: lines[index], reason: reasonOf(error) });
    }
  };
  records.forEach(take);
  return batch;
}
