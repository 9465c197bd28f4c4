import { readFile } from "node:fs/promises";
import { LIMITS } from "../../../../state/limits.js";
import { CELL_BYTES, meterOf, type UnpackedLimit } from "../unpacked.js";

/** The first and last row, from 0, of cells that are merged down a column. */
interface Merge {
  column: number;
  rows: [number, number];
}

const attribute = (tag: string, name: string) => new RegExp(`\\s(?:\\w+:)?${name}="([^"]*)"`).exec(tag)?.[1];
const tags = (xml: string, name: string) => xml.match(new RegExp(`<(?:\\w+:)?${name}\\s[^<>]*>`, "g")) ?? [];
const columnOf = (letters: string) => [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1;
const tidy = (value: number) => Number(value.toPrecision(15));
const CELL =
  /<((?:\w+:)?)c( [^<>]*[^<>/])>(<(?:\w+:)?f\b[^<>]*(?:\/>|>[^<]*<[^<>]*>))?(?:<(?:\w+:)?v>([^<]+)<[^<>]*>)?/g;

const ANY_WORKBOOK: UnpackedLimit = {
  bytes: LIMITS.unpackedBytes,
  fault: `is over the limit of ${LIMITS.unpackedBytes / 1024 ** 3} GB for an unpacked workbook. Save it as CSV.`,
};

/** The reader fills the whole rectangle from A1, so one stray cell far away costs as much as a full sheet. */
function cellsSpanned(xml: string): number {
  let [rows, columns] = [0, 0];
  for (const [, letters = "", row] of xml.matchAll(/[<:]c\s(?:[^<>]*?\s)?r=["']([A-Z]+)(\d+)[^<>]*[^<>/]>/g)) {
    rows = Math.max(rows, Number(row));
    columns = Math.max(columns, columnOf(letters) + 1);
  }
  return rows * columns;
}

/** How a number format changes what a cell says: it may make a percentage, an amount of money, or a code. */
function displayOf(format: string): ((value: number) => string) | undefined {
  const unquoted = format.replace(/&quot;.*?&quot;|\\./g, "");
  if (unquoted.includes("%")) return (value) => `${tidy(value * 100)}%`;
  const currency = /\[\$([^\]\-<&]+)|(?<!\[)(\p{Sc})/u.exec(format);
  if (currency) return (value) => `${tidy(value)} ${currency[1] ?? currency[2]}`;
  return /^00+$/.test(format) ? (value) => String(value).padStart(format.length, "0") : undefined;
}

function displaysOf(styles: string) {
  const formats = new Map(
    tags(styles, "numFmt").map((tag) => [attribute(tag, "numFmtId"), attribute(tag, "formatCode")]),
  );
  formats.set("9", "0%").set("10", "0.00%");
  const cellStyles = styles.slice(styles.search(/cellXfs[\s>]/), styles.lastIndexOf("cellXfs>"));
  return (cellStyles.match(/<(?:\w+:)?xf[\s/>][^<]*/g) ?? []).map((tag) =>
    displayOf(formats.get(attribute(tag, "numFmtId")) ?? ""),
  );
}

/**
 * Unpacks a workbook within the limit, and brings out what the reader would pass over: error values and formatted
 * numbers become text, and each sheet's merged cells and uncalculated formulas are listed.
 */
export async function openWorkbook(path: string, own?: UnpackedLimit) {
  const limit = own && own.bytes < ANY_WORKBOOK.bytes ? own : ANY_WORKBOOK;
  const { unzipSync, zipSync, strFromU8, strToU8 } = await import("fflate");
  const packed = await readFile(path);
  const [unpacked, spanned] = [meterOf(path, limit), meterOf(path, limit)];
  // No entry is inflated beyond the size that it declares.
  unzipSync(packed, {
    filter({ originalSize }) {
      unpacked(originalSize);
      return false;
    },
  });
  const entries = unzipSync(packed, { filter: ({ name }) => /\.(xml|rels)$/.test(name) });
  const text = (name: string) => strFromU8(entries[name] ?? new Uint8Array());
  const displays = displaysOf(text("xl/styles.xml"));
  const targets = new Map(
    tags(text("xl/_rels/workbook.xml.rels"), "Relationship").map((tag) => [
      attribute(tag, "Id"),
      attribute(tag, "Target"),
    ]),
  );
  const sheets = tags(text("xl/workbook.xml"), "sheet").flatMap((tag) => {
    const name = `xl/${targets.get(attribute(tag, "id"))?.replace(/^\/?xl\//, "")}`;
    if (!name.includes("worksheets/")) return [];
    const xml = text(name);
    spanned(CELL_BYTES * cellsSpanned(xml));
    let uncalculated = 0;
    if (displays.some(Boolean) || / t="e"|[<:]f[ >]/.test(xml)) {
      const rewritten = xml.replace(
        CELL,
        (cell, prefix: string, attributes: string, formula?: string, value?: string) => {
          const type = / t="(\w+)"/.exec(attributes)?.[1] ?? "n";
          if (value === undefined && formula && type === "n") uncalculated++;
          const display = type === "n" ? displays[Number(/ s="(\d+)"/.exec(attributes)?.[1] ?? 0)] : undefined;
          if (value === undefined || (type !== "e" && !display)) return cell;
          return `<${prefix}c${attributes.replace(/ t="\w+"/, "")} t="str"><${prefix}v>${display?.(Number(value)) ?? value}</${prefix}v>`;
        },
      );
      entries[name] = strToU8(rewritten);
    }
    const merges = [...xml.matchAll(/mergeCell ref="([A-Z]+)(\d+):[A-Z]+(\d+)"/g)].map(
      ([, letters = "", first, last]): Merge => ({
        column: columnOf(letters),
        rows: [Number(first) - 1, Number(last) - 1],
      }),
    );
    return [{ merges, uncalculated }];
  });
  return { bytes: Buffer.from(zipSync(entries, { level: 0 }).buffer), sheets };
}
