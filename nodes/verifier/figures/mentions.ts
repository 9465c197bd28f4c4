import { DATE_PARTS, type DateParts, findDates } from "./dates.js";
import { labelMentions } from "./labels.js";
import type { Measure, Sheet } from "./sheets.js";
import { coverage, type Span, textBefore } from "./spans.js";
import { anyOf, type Word } from "./words.js";

/** Words that name rows. Mentions of different dimensions narrow each other: a city, a month, a day. */
export interface Mention extends Span {
  sheet: Sheet;
  dimension: string;
  /** Tells the mentions of one dimension apart. */
  value: string;
  /** Empty for a date or a number that the table lacks. */
  rows: number[];
  /** Whether it is what something else is compared with, as in "more than Wool". */
  compared?: boolean;
  /** Set when it is a date. */
  date?: DateParts;
  /** Set when it is a date that names columns, not rows. */
  columns?: Measure[];
  /** Set when it stands for a list or a range of mentions. */
  members?: Mention[];
}

const COMPARES = new RegExp(
  `${anyOf(`than unlike excluding except(?:_for)? (?:apart|aside)_from besides versus vs against over behind above below ahead_of compared_(?:with|to) relative_to beat(?:s|ing)?
    led leads? leading out\\w+(?:ed|ing|old) trail(?:s|ed|ing)? topp(?:ed|ing) exceed(?:s|ed|ing)?
    as_(?:many|much)(?:_\\w+)?_as (?:that|those)_of (?:up|down)_(?:on|from)`)}\\.?(?: +(?:in|at|for|the|\\w+ing))* +$`,
  "i",
);

/** The rows for each value of a part of the date. Empty when no label has that part. */
function rowsByPart(sheet: Sheet, part: keyof DateParts): Map<number, number[]> {
  const rowsOf = new Map<number, number[]>();
  for (const [position, { dates, index }] of sheet.labels.entries()) {
    const earlier = sheet.labels.slice(0, position);
    if (dates?.values().next().value?.[part] === undefined) continue;
    sheet.table.rows.forEach((cells, row) => {
      const value = dates.get(String(cells[index]))?.[part];
      const counted = earlier.some(({ dates, index }) => dates?.get(String(cells[index]))?.[part] === value);
      if (value !== undefined && !counted && !rowsOf.get(value)?.push(row)) rowsOf.set(value, [row]);
    });
  }
  for (const rows of rowsOf.values()) rows.sort((a, b) => a - b);
  return rowsOf;
}

function dateMentions(text: string, sheets: Sheet[]): Mention[] {
  const dates = findDates(text);
  return sheets.flatMap((sheet) =>
    DATE_PARTS.flatMap((part) => {
      const stated = dates.filter(({ parts }) => parts[part] !== undefined);
      if (stated.length === 0) return [];
      const rowsOf = rowsByPart(sheet, part);
      const inHeaders = rowsOf.size === 0 && sheet.measures.some(({ date }) => date?.[part] !== undefined);
      if (rowsOf.size === 0 && !inHeaders) return [];
      return stated.map(({ start, end, parts }) => ({
        ...{ start, end, sheet, dimension: part, value: String(parts[part]), date: parts },
        rows: inHeaders ? sheet.all : (rowsOf.get(parts[part] ?? 0) ?? []),
        columns: inHeaders ? sheet.measures.filter(({ date }) => date?.[part] === parts[part]) : undefined,
      }));
    }),
  );
}

/** In text order. */
export function findMentions(text: string, words: Word[], sheets: Sheet[]): Mention[] {
  const names = labelMentions(text, words, sheets);
  const inName = coverage(names, text.length);
  return [...names, ...dateMentions(text, sheets).filter(({ start, end }) => !inName(start) || !inName(end - 1))]
    .map((mention) => ({ ...mention, compared: COMPARES.test(textBefore(text, mention.start)) }))
    .sort((a, b) => a.start - b.start);
}
