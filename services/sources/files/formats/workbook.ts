import { basename } from "node:path";
import { AssayError } from "../../../../state/errors.js";
import { formatNumber } from "../../../text/prose.js";
import { parseNumber } from "../cells/numbers.js";
import { findHeader, HEAD_ROWS, lateHeaderWarning, NO_HEADER } from "../header.js";
import type { Part, Workspace } from "../part.js";
import { badFile } from "../paths.js";
import { metered, meterOf, type UnpackedLimit } from "../unpacked.js";
import { openWorkbook } from "./workbook-archive.js";

const NOTES_SHEET = /^(read ?me|notes?|info(rmation)?|about|cover|instructions?|help|contents)$/i;

/** A workbook keeps wall-clock time, which the reader gives as UTC. A bare time falls on its first day. */
function cellText(cell: unknown): string {
  if (typeof cell === "number") return String(Number.isInteger(cell) ? cell : Number(cell.toPrecision(15)));
  if (!(cell instanceof Date)) return String(cell ?? "");
  const [day = "", time = ""] = new Date(Math.round(cell.getTime() / 1000) * 1000)
    .toISOString()
    .slice(0, 19)
    .split("T");
  if (day < "1900" || day === "1904-01-01") return time;
  return time === "00:00:00" ? day : `${day} ${time}`;
}

async function readSheets(path: string, limit?: UnpackedLimit) {
  const { default: readXlsxFile } = await import("read-excel-file/node");
  const { bytes, sheets } = await openWorkbook(path, limit);
  // Any number of cells may share one long text.
  const meter = meterOf(path, limit);
  return (await readXlsxFile(bytes)).map(({ sheet, data }, index) => {
    const rows = Array.from(metered(data, meter), (row) => row.map(cellText));
    for (const {
      column,
      rows: [first, last],
    } of sheets[index]?.merges ?? []) {
      const label = rows[first]?.[column] ?? "";
      // A label holds for every row that it spans, but a number must count once.
      if (!parseNumber(label) || /^(19|20)\d\d$/.test(label))
        for (const row of rows.slice(first + 1, last + 1)) row[column] ||= label;
    }
    return { sheet, rows, uncalculated: sheets[index]?.uncalculated ?? 0, ...findHeader(rows.slice(0, HEAD_ROWS)) };
  });
}

/** The sheets that hold a table, with every cell as text. */
export async function readTableSheets(path: string, limit?: UnpackedLimit) {
  const sheets = await readSheets(path, limit).catch((error) => {
    throw error instanceof AssayError
      ? error
      : badFile(path, "is not a readable XLSX workbook. Save it again as XLSX or CSV.", error);
  });
  const filled = sheets.filter(({ headers }) => headers.length > 0);
  const tables = filled.filter(
    ({ sheet, headers }) => !NOTES_SHEET.test(sheet.trim()) || headers.filter(Boolean).length > 2,
  );
  return tables.length > 0 ? tables : filled;
}

export async function readWorkbook(path: string, workspace: Workspace): Promise<Part[]> {
  const parts: Part[] = [];
  for (const { sheet, rows, headers, start, isNamed, uncalculated } of await readTableSheets(path, workspace.limit)) {
    workspace.sizes.admit(path, headers, headers.length);
    const place = `Sheet ${sheet} of ${basename(path)}`;
    const formulas = `${place} has formulas with no saved result, which count as missing: ${formatNumber(uncalculated)}. Open and save it.`;
    const late = headers.filter(Boolean).length <= 1 ? lateHeaderWarning(place, rows.slice(0, 10 * HEAD_ROWS)) : [];
    parts.push({
      path,
      inner: sheet,
      kind: "sheet",
      headers,
      relation: await workspace.stage(
        headers.length,
        rows.slice(start).map((row) => row.map((cell) => cell || null)),
      ),
      decimalMark: ".",
      warnings: [isNamed ? [] : `${place} ${NO_HEADER}`, uncalculated > 0 ? formulas : [], late].flat(),
    });
  }
  return parts;
}
