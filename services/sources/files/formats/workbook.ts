import { basename } from "node:path";
import { findHeader, HEAD_ROWS, NO_HEADER } from "../header.js";
import type { Part, Workspace } from "../part.js";
import { badFile } from "../paths.js";

/** A workbook keeps wall-clock time, which the reader gives as UTC. A bare time falls on its first day. */
function cellText(cell: unknown): string {
  if (typeof cell === "number") return String(Number(cell.toPrecision(15)));
  if (!(cell instanceof Date)) return String(cell ?? "");
  const [day = "", time = ""] = new Date(Math.round(cell.getTime() / 1000) * 1000)
    .toISOString()
    .slice(0, 19)
    .split("T");
  if (day < "1900" || day === "1904-01-01") return time;
  return time === "00:00:00" ? day : `${day} ${time}`;
}

export async function readWorkbook(path: string, workspace: Workspace): Promise<Part[]> {
  const { default: readXlsxFile } = await import("read-excel-file/node");
  const sheets = await readXlsxFile(path).catch((error) => {
    throw badFile(path, "is not a readable XLSX workbook. Save it again as XLSX or CSV.", error);
  });
  const parts: Part[] = [];
  for (const { sheet, data } of sheets) {
    const { headers, start, isNamed } = findHeader(data.slice(0, HEAD_ROWS).map((row) => row.map(cellText)));
    if (headers.length === 0) continue;
    const rows = data.slice(start).map((row) => row.map((cell) => cellText(cell) || null));
    parts.push({
      path,
      inner: sheet,
      kind: "sheet",
      headers,
      relation: await workspace.stage(headers.length, rows),
      decimalMark: ".",
      warnings: isNamed ? [] : [`Sheet ${sheet} of ${basename(path)} ${NO_HEADER}`],
    });
  }
  return parts;
}
