import { type Span, spanOf } from "../../../services/text/spans.js";
import { DATE_PARTS, type DateParts, findDates } from "./dates.js";
import { labelMentions } from "./labels.js";
import { merged } from "./selections.js";
import type { Measure, Sheet } from "./sheets.js";
import { coverage, textBefore, within } from "./spans.js";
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
  `${anyOf(`than unlike excluding except(?:_for)? (?:apart|aside)_from besides versus vs against over behind above below (?:ahead|short)_of compared_(?:with|to) relative_to beat(?:s|ing)?
    led leads? leading out-?\\w+(?:ed|ing|old) trail(?:s|ed|ing)? topp(?:ed|ing) exceed(?:s|ed|ing)?
    as_(?:many|much)(?:_\\w+)?_as as_(?!well)\\w+_as of_what (?:times|twice|double|triple|half)_the(?:_\\w+){1,2}_of
    (?:that|those)_of (?:up|down)_(?:on|from)`)}\\.?(?: +(?:in|at|for|on|with|when|the|that|those|\\w+ing))* +$|\\b(?:twice|times|double|triple) (?:the )?$`,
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

const REFERS_BACK =
  /\bthe (former|latter)\b(?![- ]half)|\b(?:(?:the|these|those) two|both|neither)(?= (?:ma[dk]e|account\w*|together|combined|ha(?:ve|d|s)|is|are|was|were)\b)/gi;

/** "The former", "the latter", "the two" and "both" stand for the last two names of a kind. */
function backReferences(text: string, names: Mention[]): Mention[] {
  return [...text.matchAll(REFERS_BACK)].flatMap((match) => {
    const earlier = within(names, { start: match.index - 400, end: match.index });
    const latter = earlier.at(-1);
    const former = earlier.findLast(
      ({ sheet, dimension, value }) =>
        sheet === latter?.sheet && dimension === latter.dimension && value !== latter.value,
    );
    if (!former || !latter) return [];
    const meant = match[1] === "former" ? former : match[1] ? latter : merged(former, [former, latter]);
    return { ...meant, ...spanOf(match) };
  });
}

/** In text order. */
export function findMentions(text: string, words: Word[], sheets: Sheet[]): Mention[] {
  const names = labelMentions(text, words, sheets);
  const inName = coverage(names, text.length);
  return [
    ...names,
    ...backReferences(text, names),
    ...dateMentions(text, sheets).filter(({ start, end }) => !inName(start) || !inName(end - 1)),
  ]
    .map((mention) => ({ ...mention, compared: COMPARES.test(textBefore(text, mention.start)) }))
    .sort((a, b) => a.start - b.start);
}
