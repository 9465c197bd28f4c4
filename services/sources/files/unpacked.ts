import { badFile } from "./paths.js";

/** What a cell takes in memory even when it is empty. */
export const CELL_BYTES = 8;

/** Is told of each further part of what one file unpacks to, and throws once the whole is too large. */
export type Meter = (bytes: number) => void;

/** A small file can unpack to more than a process holds, so one that is not trusted has a limit. */
export interface UnpackedLimit {
  bytes: number;
  /** Follows the file's name in the refusal. */
  fault: string;
}

export function meterOf(path: string, limit?: UnpackedLimit): Meter {
  let total = 0;
  return (bytes) => {
    total += bytes;
    if (limit && total > limit.bytes) throw badFile(path, limit.fault);
  };
}

export function* metered<Row extends unknown[]>(rows: Iterable<Row>, meter: Meter): Generator<Row> {
  for (const row of rows) {
    meter(row.reduce<number>((sum, cell) => sum + CELL_BYTES + (typeof cell === "string" ? cell.length : 0), 0));
    yield row;
  }
}
