import { type Batch, emptyBatch, reasonOf, Unreadable } from "./batch.js";
import type { ExportFile } from "./files.js";
import { type Listing, readRecords } from "./records.js";
import { checkSize, parseJson, piecesOf, textOf } from "./text.js";

type ListingOf = (value: unknown) => Listing;

const WHOLE_LINE = /^\{.*\}\s*$/s;
const NOT_JSON: [RegExp, string][] = [
  [/^$/, "It is empty. Export it again."],
  [/^PK/, "It is an archive within the export. Ingest it by itself."],
  [/^</, "It is HTML or XML. Export it as JSON."],
  [/^[^[{]/, "It is not JSON, which starts with [ or {. Export it as JSON, and unpack anything but a zip first."],
];

/** By content first, since exports are often misnamed. A damaged first line does not hide the rest. */
function isLines(name: string, start: string): boolean {
  const [first = "", second = ""] = start.split(/[\r\n]+/, 2);
  if (/^\[\s*($|\{)|[[{]\s*$/.test(first)) return false;
  return WHOLE_LINE.test(second) || /\.(jsonl|ndjson)$/i.test(name) || (WHOLE_LINE.test(first) && second !== "");
}

/** Many lines at a time, as a promise for each line would cost more than parsing it. */
async function* linesOf(name: string, pieces: AsyncIterable<string>): AsyncGenerator<string[]> {
  let rest = "";
  let ending: string | undefined;
  for await (const piece of pieces) {
    ending ??= piece.includes("\r") && !piece.includes("\n") ? "\r" : "\n";
    const lines = piece.split(ending);
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? "";
    checkSize({ name: `A line of ${name}`, bytes: rest.length });
    yield lines;
  }
  yield [rest];
}

async function* readLines(file: string, pieces: AsyncIterable<string>, listingOf: ListingOf): AsyncGenerator<Batch> {
  let line = 0;
  for await (const lines of linesOf(file, pieces)) {
    const batch = emptyBatch();
    for (const padded of lines) {
      line += 1;
      // A byte order mark counts as white space.
      const trimmed = padded.trim();
      const text = trimmed.endsWith(",") ? trimmed.slice(0, -1) : trimmed;
      try {
        if (text) readRecords(listingOf(parseJson(text)), { file, line }, batch);
      } catch (error) {
        batch.skipped.push({ file, line, reason: reasonOf(error) });
      }
    }
    yield batch;
  }
}

/** Reads a file that is one JSON value. Where it is not valid, the reason gives the line if the parser tells it. */
export function readDocument(file: string, text: string, listingOf: ListingOf): Batch {
  const batch = emptyBatch();
  try {
    readRecords(listingOf(parseJson(text)), { file, text }, batch);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const position = /at position (\d+)/.exec(error.message)?.[1];
    const where = position ? `near line ${text.slice(0, Number(position)).split("\n").length}` : "or is cut off";
    throw new Unreadable(`It is not valid JSON ${where}, so none of it was read. Export it again.`);
  }
  return batch;
}

/** JSON lines are streamed, and any other JSON is parsed whole. */
export async function* readJson(file: ExportFile, listingOf: ListingOf): AsyncGenerator<Batch> {
  const rest = piecesOf(file);
  try {
    let head = "";
    while (head.length < 1 << 16) {
      const next = await rest.next();
      if (next.done) break;
      head += next.value;
    }
    const pieces = (async function* () {
      yield head;
      yield* rest;
    })();
    const start = head.trimStart();
    if (start && isLines(file.name, start)) return yield* readLines(file.name, pieces, listingOf);
    const fault = NOT_JSON.find(([pattern]) => pattern.test(start));
    if (fault) throw new Unreadable(fault[1]);
    yield readDocument(file.name, await textOf(file, pieces), listingOf);
  } finally {
    await rest.return(undefined);
  }
}
