import { DATE_PARTS, type DateParts } from "./dates.js";
import type { Mention } from "./mentions.js";
import { type Sheet, selection } from "./sheets.js";
import { firstIndex } from "./spans.js";

const union = (lists: number[][]): number[] => [...new Set(lists.flat())].sort((a, b) => a - b);

function holds(rows: number[], row: number): boolean {
  return rows[firstIndex(rows.length, (position) => (rows[position] ?? row) >= row)] === row;
}

/** The rows that all of the mentions name, in table order. */
export function rowsNamed(sheet: Sheet, mentions: Mention[]): number[] {
  const narrowing = mentions.filter(({ rows }) => rows.length < sheet.all.length);
  const [first, ...rest] = narrowing.sort((a, b) => a.rows.length - b.rows.length);
  if (!first || rest.length === 0) return first?.rows ?? sheet.all;
  const key = narrowing.map(({ dimension, value }) => `${dimension}=${value}`).join("\n");
  return selection(sheet, key, () => first.rows.filter((row) => rest.every(({ rows }) => holds(rows, row))));
}

/** One mention for several of a dimension, as in "Wool and Silk". */
export function merged(first: Mention, members: Mention[]): Mention {
  const value = members.map((member) => member.value).join(" and ");
  const rows = selection(first.sheet, `${first.dimension}=${value}`, () => union(members.map(({ rows }) => rows)));
  const columns = first.columns && members.flatMap((member) => member.columns ?? []);
  return { ...first, end: members.at(-1)?.end ?? first.end, value, rows, columns, members };
}

/** One mention for the dates from one to the other, as in "March to June". */
export function spanning(from: Mention, to: Mention): Mention {
  const { sheet } = from;
  const [start, end] = [from, to].map(({ date }) => ({ ...from.date, ...to.date, ...date }));
  const parts = DATE_PARTS.filter((part) => start?.[part] !== undefined);
  // Only the parts that the text gives are compared, and one that the table lacks is taken to agree.
  const place = (date?: DateParts, fallback?: DateParts) =>
    parts.reduce((place, part) => place * 2000 + ordinal(part, date?.[part] ?? fallback?.[part] ?? 0), 0);
  const [earliest, latest] = [place(start), place(end)];
  const inside = (date?: DateParts) => {
    const [begun, unfinished] = [place(date, start) >= earliest, place(date, end) <= latest];
    return earliest <= latest ? begun && unfinished : begun || unfinished;
  };
  const value = `${parts} ${earliest} to ${latest}`;
  const rows = selection(sheet, value, () => sheet.all.filter((row) => inside(sheet.dates[row])));
  const columns = from.columns && sheet.measures.filter(({ date }) => date && inside(date));
  return { ...from, end: to.end, value, rows, columns, members: [from, to] };
}

const ordinal = (part: keyof DateParts, value: number) => (part === "weekday" ? (value + 6) % 7 : value);
