import { isMeasure } from "../../services/text/prose.js";
import { type Span, spanOf } from "../../services/text/spans.js";
import type { Draft } from "../../state/draft.js";
import type { Table } from "../../state/table.js";
import { type Dossier, tablesOf } from "../gather.js";
import { DATE_PARTS, type DateParts, findDates } from "./figures/dates.js";
import { coverage } from "./figures/spans.js";
import { ROWS_READ } from "./speaks-of.js";

const DIGITS = /\d{2,}/g;
const LIST_MARK = /^[ \t>#]{0,12}\(?\d{1,3}[.)](?=\s)/gm;
/** Links and citations have a check of their own. */
const CITED = /\bhttps?:\/\/\S+|\b10\.\d{4,9}\/\S+|\[[^[\]\n]{1,200}\]/g;

/**
 * A model's dates and other numbers that are not figures, such as ids, and that the evidence does not hold. They would
 * otherwise pass unread, and "on 3 December" turns a month's true count into a false one.
 */
export function straysIn({ text, claims, written, commentary }: Draft, figures: Span[], dossier: Dossier): string[] {
  if (!written || dossier.results.length === 0) return [];
  const known = [commentary?.follows ?? "", ...wordsOfEvidence(dossier)].join("\n\n").replaceAll("_", " ");
  const knownDates = findDates(known).map(({ parts }) => parts);
  const knownNumbers = new Set(known.match(/\d+/g)?.map(Number));
  const fitsEvidence = (parts: DateParts) => {
    const isHour = parts.minute !== undefined && parts.day === undefined && knownNumbers.has(parts.minute / 60);
    return isHour || knownDates.some((date) => isOf(parts, date));
  };

  const dates = findDates(text);
  const apart = [LIST_MARK, CITED].flatMap((pattern) => Array.from(text.matchAll(pattern), spanOf));
  const checked = coverage([...claims, ...figures, ...apart], text.length);
  const dated = coverage(dates, text.length);
  const strays = [
    ...dates.filter(({ parts }) => !fitsEvidence(parts)),
    ...[...text.matchAll(DIGITS)].filter((run) => !dated(run.index) && !knownNumbers.has(Number(run[0]))).map(spanOf),
  ];
  const words = strays.filter(({ start }) => !checked(start)).map(({ start, end }) => text.slice(start, end));
  return [...new Set(words)].filter((stray) => /\d/.test(stray) && written.includes(stray));
}

/** Measures are left out: the value of one has to be read as a figure, and bound to its row. */
function wordsOfEvidence({ question, results, assumptions }: Dossier): string[] {
  const labels = (table: Table) =>
    table.rows
      .slice(0, ROWS_READ)
      .flatMap((row) => row.filter((cell, index) => !isMeasure(table, index) || isYear(cell)));
  return [
    question,
    ...assumptions.flatMap(({ name, value }) => [name, value]),
    ...results.flatMap(({ interpretation, warnings, passages, citations }) => [
      interpretation,
      ...warnings,
      ...[...passages, ...citations].flatMap((source) => Object.values(source)),
    ]),
    ...tablesOf(results).flatMap((table) => [...table.columns.map(({ name }) => name), ...labels(table)]),
  ].map((value) => (typeof value === "object" ? JSON.stringify(value) : String(value)));
}

const isYear = (cell: unknown) => /^(?:19|20)\d\d$/.test(String(cell));

/** Whether a known date has the finest part of a written one, and differs in none. */
function isOf(written: DateParts, date: DateParts): boolean {
  const known = { ...(date.month && { quarter: Math.ceil(date.month / 3) }), ...date };
  const parts = DATE_PARTS.filter((part) => written[part] !== undefined);
  const finest = parts.at(-1);
  if (finest && known[finest] === undefined) return false;
  return parts.every((part) => known[part] === undefined || known[part] === written[part]);
}
