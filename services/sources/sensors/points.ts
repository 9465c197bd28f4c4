import { createReadStream } from "node:fs";
import { type Fault, holdsNoPoint, type Point, readPoint } from "./line-protocol.js";

/** InfluxDB's own limit for a string, past which an open quote is a mistake. */
const LONGEST_STRING = 65_536;
const LONGEST_LINE = 4 * 1024 ** 2;
const CONTEXT = /^# CONTEXT-(DATABASE|RETENTION-POLICY):\s*(.*)/;

/** `database` is what an export's header last named. */
export type Line = { number: number; database: string; read: Point | Fault };

/** A UTF-8 file's lines, a batch at a time. The last is empty if the file ends in a line break. */
async function* batchesOf(path: string): AsyncIterable<{ lines: string[]; isEnd?: boolean }> {
  let rest = "";
  for await (const chunk of createReadStream(path, { encoding: "utf8", highWaterMark: 1 << 18 })) {
    // A carriage return waits for the line feed that may follow it.
    const lines = (rest + chunk).split(/\r\n|\n|\r(?!$)/);
    rest = lines.pop() ?? "";
    // Only the first line began in an earlier chunk.
    if (Math.max(rest.length, lines[0]?.length ?? 0) > LONGEST_LINE)
      throw new Error(`a line is longer than ${LONGEST_LINE / 1024 ** 2} MB`);
    yield { lines };
  }
  yield { lines: [rest], isEnd: true };
}

/** Each point of a file, and each line that should be one, a batch at a time. */
export async function* readLines(path: string): AsyncIterable<Line[]> {
  const context = new Map<string, string>();
  let [number, database, timeLength] = [0, "", 0];
  /** A point whose quoted string has not closed yet, and its lines so far. */
  let open: { line: Line; text: string; count: number } | undefined;
  for await (const { lines, isEnd } of batchesOf(path)) {
    const batch: Line[] = [];
    const giveUp = () => {
      for (let index = 0; open && index < open.count; index++) batch.push(open.line);
      open = undefined;
    };
    for (const text of lines) {
      number++;
      let read = holdsNoPoint(text) ? undefined : readPoint(text);
      if (open && ((read && "series" in read) || open.text.length > LONGEST_STRING)) giveUp();
      if (open) {
        open.text += `\n${text}`;
        if (read) open.count++;
        const whole = text.includes('"') ? readPoint(open.text) : open.line.read;
        if ("series" in whole) {
          batch.push({ ...open.line, read: whole });
          open = undefined;
        } else if (!whole.isOpen) giveUp();
      } else if (!read) {
        const [, kind, name = ""] = CONTEXT.exec(text) ?? [];
        if (kind) database = [...context.set(kind, name.trim()).values()].join(".");
      } else if ("fault" in read && read.isOpen) {
        open = { line: { number, database, read }, text, count: 1 };
      } else {
        const length = "series" in read ? (read.time?.length ?? 0) : timeLength;
        // What is left of a time or a value would pass for another.
        if (isEnd && length < timeLength && (timeLength - length) % 3 !== 0) read = { fault: "is cut short" };
        timeLength = length;
        batch.push({ number, database, read });
      }
    }
    if (isEnd) giveUp();
    yield batch;
  }
}
