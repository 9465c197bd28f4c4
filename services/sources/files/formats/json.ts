import { createReadStream } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { basename, extname } from "node:path";
import { createInterface } from "node:readline";
import { LIMITS } from "../../../../state/limits.js";
import type { Part, Workspace } from "../part.js";
import { badFile, readStart } from "../paths.js";
import { asUtf8 } from "./decode.js";
import { tablesIn } from "./json-tables.js";

/** Whole numbers of 16 digits or more are ids, which a double would round. Strings match so as to be passed over. */
const STRING_OR_LONG = /"[^"\\]*(?:\\.[^"\\]*)*"|(?<![\d.eE+-])(-?\d{16,}(?![\d.eE])|NaN|-?Infinity)/g;

function parse(text: string): unknown {
  const quoted = /\d{16}|NaN|Infinity/.test(text)
    ? text.replace(STRING_OR_LONG, (match, bare) => (bare ? `"${bare}"` : match))
    : text;
  return JSON.parse(quoted.trim());
}

function isJson(text: string): boolean {
  try {
    parse(text);
    return true;
  } catch {
    return false;
  }
}

async function readLines(path: string, utf8: string): Promise<unknown[]> {
  const records: unknown[] = [];
  let number = 0;
  for await (const line of createInterface({ input: createReadStream(utf8), crlfDelay: Infinity })) {
    number++;
    try {
      if (line.trim()) records.push(parse(line));
    } catch (error) {
      throw badFile(path, `is not valid JSON in line ${number}. Mend or remove that line.`, error);
    }
  }
  return records;
}

async function readDocument(path: string, utf8: string): Promise<unknown> {
  const text = await readFile(utf8, "utf8");
  try {
    return parse(text);
  } catch (error) {
    const reason = error instanceof Error ? error.message.slice(0, 120) : "";
    throw badFile(path, `is not valid JSON (${reason}). Mend it, or export it again.`, error);
  }
}

export async function readJson(path: string, workspace: Workspace): Promise<Part[]> {
  const utf8 = await asUtf8(path, workspace);
  if ((await stat(utf8)).size > LIMITS.jsonBytes) {
    throw badFile(path, `is over the limit of ${LIMITS.jsonBytes / 1024 ** 2} MB for JSON. Save it as CSV or Parquet.`);
  }
  const [first = "", second] = (await readStart(utf8, 1 << 20))
    .toString()
    .trim()
    .split(/[\r\n]+/, 2);
  const isLines = /\.(jsonl|ndjson)$/i.test(path) ? isJson(first) : second !== undefined && isJson(first);
  const parts: Part[] = [];
  for (const { rows, ...table } of tablesIn(
    await (isLines ? readLines : readDocument)(path, utf8),
    basename(path, extname(path)),
    (table, columns, count) => workspace.sizes.admit(path, table, columns, count),
  )) {
    const relation = await workspace.stage(table.headers.length, rows);
    parts.push({ path, kind: "records", ...table, relation, decimalMark: "." });
  }
  return parts;
}
