import { createReadStream } from "node:fs";
import { basename } from "node:path";
import type { Info, Options } from "csv-parse";
import { quoteText } from "../../../query/quote.js";
import { parseNumber } from "../cells/numbers.js";
import { findHeader, HEAD_ROWS, lateHeaderWarning, NO_HEADER } from "../header.js";
import type { Part, Workspace } from "../part.js";
import { badFile, readStart } from "../paths.js";
import { asUtf8 } from "./decode.js";

/** In order of preference. A comma comes late, since it also occurs in numbers. */
const DELIMITERS = ["\t", ";", "|", ",", "^", "~"];
const START_BYTES = 1 << 18;
/** A table may be saved as text under such a name. Any other text is likelier an error that a download saved. */
const NOT_TEXT = /\.(xls[xmb]?|ods|sqlite3?|db3?)$/i;
const ALL_LONG =
  "has more cells in every row than in its header. Check that cells which hold the separator are quoted.";
const LENIENT = {
  bom: true,
  ltrim: true,
  relax_quotes: true,
  relax_column_count: true,
  record_delimiter: ["\r\n", "\n", "\r"],
};

/** How many rows share the commonest width, when that is more than one cell. */
function regularity(rows: string[][]): number {
  const counts = new Map<number, number>();
  for (const { length } of rows) if (length > 1) counts.set(length, (counts.get(length) ?? 0) + 1);
  const split = rows.filter(({ length }) => length > 1).length;
  return (Math.max(0, ...counts.values()) + split) / 2;
}

async function findLayout(text: string, escapeMark: string) {
  const { parse } = await import("csv-parse/sync");
  const split = (delimiter: string): string[][] =>
    parse(text, { ...LENIENT, delimiter, escape: escapeMark, to: HEAD_ROWS, skip_records_with_error: true });
  const layouts = DELIMITERS.filter((delimiter) => text.includes(delimiter)).map((delimiter) => {
    const rows = split(delimiter);
    const header = findHeader(rows);
    const body = rows.slice(Math.max(0, header.start - 1)).filter((row) => row.some(Boolean));
    const score = regularity(body);
    return { delimiter, rows, ...header, score: score > body.length / 2 ? score : 0 };
  });
  const [best] = layouts.sort((a, b) => b.score - a.score);
  // A lone name above `1,5` and `2,25` heads one column of decimals.
  const isOneColumn = best && !best.isNamed && best.headers.length === 2 && best.rows[0]?.length === 1;
  if (best?.score && !isOneColumn) return best;
  // Spaces also part words, so they part columns only in a full grid with numbers in it.
  const spaced = split(" ").filter((row) => row.some(Boolean));
  if (
    spaced.every(
      (row, index) =>
        row.length > 1 && row.length === spaced[0]?.length && (index === 0 || parseNumber(row.at(-1) ?? "")),
    )
  ) {
    return { delimiter: " ", rows: split(" "), ...findHeader(split(" ")) };
  }
  const delimiter = text.includes('"') && !isOneColumn ? "," : "\x1f";
  const rows = split(delimiter);
  return { delimiter, rows, ...findHeader(rows) };
}

async function openDelimited(path: string, workspace: Workspace) {
  const utf8 = await asUtf8(path, workspace);
  const text = (await readStart(utf8, START_BYTES)).toString();
  // Some databases write a quote within a cell as \", where a path that ends in a backslash would end the cell.
  const escapeMark = /\\"[^,;|"\t\r\n]/.test(text) && !/\w""|""\w/.test(text) ? "\\" : '"';
  const layout = await findLayout(text, escapeMark);
  if (layout.headers.length === 0) throw badFile(path, "holds no table. Check that its quotes are closed.");
  return { utf8, text, escapeMark, ...layout };
}

/** The header, and each row below it as it is written, with the line on which it starts. */
export async function readDelimitedRows(path: string, workspace: Workspace) {
  const { utf8, escapeMark, delimiter, start, headers } = await openDelimited(path, workspace);
  async function* rows() {
    let [row, line] = [0, 1];
    for await (const cells of lenientRecords(path, utf8, { delimiter, escape: escapeMark })) {
      if (row++ >= start) yield { cells, line };
      line += 1 + (cells.join(" ").match(/\r\n?|\n/g)?.length ?? 0);
    }
  }
  return { delimiter, headers, rows };
}

export async function readDelimited(path: string, workspace: Workspace): Promise<Part[]> {
  const { utf8, text, escapeMark, delimiter, rows, start, isNamed, headers } = await openDelimited(path, workspace);
  const body = rows.slice(start).filter((row) => row.some(Boolean));
  const named = rows[start - 1]?.length ?? 0;
  const isOneShort = isNamed && headers.length === named + 1 && body.every(({ length }) => length === named + 1);
  // R writes row names with no header above them.
  if (isOneShort && !/id$/i.test(headers[0] ?? "") && new Set(body.map(([first]) => first)).size === body.length) {
    headers.unshift(headers.pop() ?? "");
  } else if (
    isNamed &&
    (body.some(({ length }) => length <= named) || !body.some((row) => row.slice(named).some(Boolean)))
  ) {
    // Cells beyond the header form a column only if every row has them. Otherwise they were split off by mistake.
    headers.length = Math.min(headers.length, named);
  }

  const isTable = headers.length > 1 ? body.length > 0 : body.some(([cell = ""]) => parseNumber(cell));
  if (!isTable && NOT_TEXT.test(path))
    throw badFile(path, "is text with no table, whatever its name says. Export it again.");
  workspace.sizes.admit(path, headers, headers.length, workspace.limit ? await countLines(utf8) : 0);

  const width = headers.length + 1;
  const columns = Array.from({ length: width }, (_, index) => `c${index}: 'VARCHAR'`);
  const relation = (
    option: string,
  ) => `read_csv(${quoteText(utf8)}, columns = {${columns}}, delim = ${quoteText(delimiter)},
    quote = '"', escape = '${escapeMark}', skip = ${start}, header = false, auto_detect = false, null_padding = true,
    compression = 'none', hive_partitioning = false, ${option})`;
  const dialect = { delimiter, escape: escapeMark, from: start + 1 };
  const lenient = () => workspace.stage(width, lenientRows(path, utf8, dialect, width));
  // Loose parsing on one thread takes mixed line ends and cells that span lines, but loses rows to a stray quote.
  const loose = async () =>
    (await quotesArePaired(utf8, delimiter)) ? relation("strict_mode = false, parallel = false") : lenient();
  // DuckDB counts lines where a header has a line break within it, and takes a run of spaces as it comes.
  const isIrregular =
    rows.slice(0, start).some((row) => row.some((cell) => /[\r\n]/.test(cell))) ||
    text.includes(`${delimiter}  "`) ||
    (delimiter === " " && /^ | {2}/m.test(text));
  return [
    {
      path,
      kind: "sheet",
      headers,
      ...(isIrregular
        ? { relation: await lenient() }
        : { relation: relation("strict_mode = true"), fallbacks: [loose, lenient] }),
      overflow: {
        condition: `trim(c${headers.length}) <> ''`,
        firstLine: () => firstLongLine(utf8, dialect, headers.length),
      },
      likelyMark: delimiter === ";" ? "," : ".",
      warnings: [isNamed ? [] : NO_HEADER, isNamed && headers.length > named && !headers.at(-1) ? ALL_LONG : []]
        .flat()
        .map((text) => `${basename(path)} ${text}`)
        .concat(headers.length === 1 ? lateHeader(basename(path), text) : []),
    },
  ];
}

/** The last line of a file's start may be cut short. */
function lateHeader(name: string, start: string): string[] {
  const lines = start.split(/\r\n?|\n/, 10 * HEAD_ROWS).slice(0, -1);
  const grids = DELIMITERS.filter((mark) => start.includes(mark)).map((mark) => lines.map((line) => line.split(mark)));
  return grids.flatMap((grid) => lateHeaderWarning(name, grid)).slice(0, 1);
}

/** Lines that are not blank, however they end: the most rows that the file can have. */
async function countLines(path: string): Promise<number> {
  let count = 0;
  for await (const chunk of createReadStream(path, { encoding: "latin1", highWaterMark: 1 << 20 }))
    count += chunk.match(/[\r\n]+/g)?.length ?? 0;
  return count;
}

/** True when every quote opens a cell, closes one, or doubles another. */
async function quotesArePaired(path: string, delimiter: string): Promise<boolean> {
  const QUOTE = 0x22;
  const edges = new Set(Buffer.from(`${delimiter}"\r\n\ufeff`));
  let [isOpen, previous] = [false, 0x0a];
  for await (const chunk of createReadStream(path, { highWaterMark: 1 << 20 })) {
    if (previous === QUOTE && !isOpen && !edges.has(chunk[0])) return false;
    for (let at = chunk.indexOf(QUOTE); at >= 0; at = chunk.indexOf(QUOTE, at + 1)) {
      isOpen = !isOpen;
      if (!edges.has(isOpen ? (chunk[at - 1] ?? previous) : (chunk[at + 1] ?? QUOTE))) return false;
    }
    previous = chunk.at(-1);
  }
  return !isOpen;
}

async function firstLongLine(path: string, dialect: Options, width: number): Promise<number | undefined> {
  const { parse } = await import("csv-parse");
  const file = createReadStream(path);
  const records: AsyncIterable<{ record: string[]; info: Info }> = file.pipe(
    parse({ ...LENIENT, ...dialect, info: true, skip_records_with_error: true }),
  );
  try {
    for await (const { record, info } of records) if (record.slice(width).join("").trim()) return info.lines;
    return undefined;
  } finally {
    file.destroy();
  }
}

async function* lenientRows(path: string, utf8: string, dialect: Options, width: number) {
  for await (const row of lenientRecords(path, utf8, dialect)) {
    yield [...row.slice(0, width - 1).map((cell) => cell || null), row.slice(width - 1).join("") || null];
  }
}

async function* lenientRecords(path: string, utf8: string, dialect: Options): AsyncGenerator<string[]> {
  const { parse, CsvError } = await import("csv-parse");
  const file = createReadStream(utf8);
  try {
    yield* file.pipe(parse({ ...LENIENT, ...dialect }));
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const row = Number(error.records) + 1;
    throw badFile(path, `has a quote that is not closed, in row ${row}. Close it, or export the file again.`, error);
  } finally {
    file.destroy();
  }
}
