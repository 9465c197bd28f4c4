import { type Batch, reasonOf } from "./batch.js";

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

/** Adds one record to the batch, or throws as a schema does. It adds those within it, such as replies, to `next`. */
export type ReadRecord = (record: unknown, batch: Batch, next: unknown[]) => void;

/** The records in a JSON value: itself, its items, or the items under `key`. */
export interface Listing {
  key?: string;
  records: unknown[];
  read: ReadRecord;
}

/** Where a JSON value stands: alone on a line, or as the whole text of a file. */
export type Place = { file: string; line: number } | { file: string; text: string };

/** A malformed record is skipped, and costs no other. Lines are worked out only then. */
export function readRecords({ key, records, read }: Listing, place: Place, batch: Batch): void {
  let lines: number[] | undefined;
  for (const [index, record] of records.entries()) {
    const waiting = [record];
    for (const next of waiting) {
      try {
        read(next, batch, waiting);
      } catch (error) {
        if ("text" in place) lines ??= startingLines(place.text, key);
        const line = "line" in place ? place.line : (lines?.[index] ?? 1);
        batch.skipped.push({ file: place.file, line, reason: reasonOf(error) });
      }
    }
  }
}
