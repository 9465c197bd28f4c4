import { DATE_PARTS, findDates } from "./dates.js";
import { type Label, type Sheet, selection } from "./sheets.js";
import { type Span, textBefore } from "./spans.js";
import { keyOf, plainWords, type Word } from "./words.js";

/** Words that name rows. Mentions of different dimensions narrow each other: a city, a month, a day. */
export interface Mention extends Span {
  sheet: Sheet;
  dimension: string;
  /** Tells the mentions of one dimension apart. */
  value: string;
  /** Empty for a date or a number that the table lacks. */
  rows: number[];
  dated: boolean;
}

type Target = Omit<Mention, keyof Span>;
const LONGEST_LABEL = 16;

function target(sheet: Sheet, label: Label, value: string): Target {
  return { sheet, dimension: String(label.index), value, rows: label.rowsOf.get(value) ?? [], dated: false };
}

/** Maps the phrases of labels to their rows, and each word that is in just one label of a column to that label. */
function indexLabels(sheets: Sheet[], vocabulary: Set<string>) {
  const phrases = new Map<string, Target[]>();
  const shortNames = new Map<string, (Target & { last: boolean })[]>();
  for (const sheet of sheets) {
    for (const label of sheet.labels.filter(({ dates }) => !dates)) {
      const owners = new Map<string, { value: string; last: boolean } | undefined>();
      for (const value of label.rowsOf.keys()) {
        const words = plainWords(value);
        if (words.length > LONGEST_LABEL) continue;
        if (words.every((word) => vocabulary.has(word))) {
          const targets = phrases.get(words.join(" ")) ?? [];
          if (targets.length < 20) phrases.set(words.join(" "), [...targets, target(sheet, label, value)]);
        }
        for (const word of words.filter((word) => vocabulary.has(word))) {
          owners.set(word, owners.has(word) ? undefined : { value, last: word === words.at(-1) });
        }
      }
      for (const [word, owner] of owners) {
        if (!owner || word.length < 3 || /^\d+$/.test(word)) continue;
        shortNames.set(word, [...(shortNames.get(word) ?? []), { ...target(sheet, label, owner.value), last: owner.last }]);
      }
    }
  }
  return { phrases, shortNames };
}

function labelMentions(text: string, words: Word[], sheets: Sheet[]): Mention[] {
  const { phrases, shortNames } = indexLabels(sheets, new Set(words.map((word) => word.plain)));
  const longest = [...phrases.keys()].reduce((most, phrase) => Math.max(most, phrase.split(" ").length), 1);
  const labels = sheets.flatMap((sheet) => sheet.labels.map((label) => ({ sheet, label })));
  const columnKeys = new Set(sheets.flatMap((sheet) => sheet.measures.flatMap((measure) => [...measure.keys])));
  const labelKeys = new Set(labels.flatMap(({ label }) => label.keys));

  const at = (position: number, word: Word): [Target[], number] => {
    const capital = /^\p{Lu}/u.test(word.text);
    const previous = words[position - 1];
    for (let length = Math.min(longest, words.length - position); length > 0; length--) {
      const run = words.slice(position, position + length);
      const phrase = run.map(({ plain }) => plain).join(" ");
      const targets = phrases.get(phrase);
      if (!targets || /^[\d ]+$/.test(phrase) || /[\n|]/.test(text.slice(word.start, run.at(-1)?.end))) continue;
      if (length > 1 || word.key) return [targets, length];
      // A label such as "A" or "No" is also a common word, so it must be written as it is in the table.
      const opens = /(?:^|[.!?\n]) *$/.test(textBefore(text, word.start)) && /^ [a-z]/.test(text.slice(word.end, word.end + 2));
      return [opens ? [] : targets.filter(({ value }) => value === word.text), 1];
    }
    if (/^\d+$/.test(word.text) && !/^[.,]\d|^%/.test(text.slice(word.end, word.end + 2))) {
      const gap = text.slice(previous?.end ?? 0, word.start);
      const named = labels.filter(({ label }) => {
        if (label.dates) return false;
        const numbered = /^\d+$/.test(label.rowsOf.keys().next().value ?? "");
        const introduced = /^ +#?$/.test(gap) && label.keys.includes(previous?.key ?? "") && previous?.plain === previous?.text.toLowerCase();
        const heads = /#$|(?:^|\n) *[|-]? *$/.test(gap.slice(-12)) && label.rowsOf.has(word.text) && /#$/.test(gap) !== /^ *[|:]/.test(text.slice(word.end, word.end + 9));
        return numbered && (introduced || heads);
      });
      return [named.map(({ sheet, label }) => target(sheet, label, word.text)), 1];
    }
    if (!keyOf(word.plain) || !word.key || columnKeys.has(word.key) || labelKeys.has(word.key)) return [[], 1];
    return [(shortNames.get(word.plain) ?? []).filter(({ last }) => capital || (last && previous?.plain === "the")), 1];
  };

  const mentions: Mention[] = [];
  let next = 0;
  words.forEach((word, position) => {
    if (position < next) return;
    const [targets, length] = at(position, word);
    next = position + length;
    for (const found of targets) mentions.push({ ...found, start: word.start, end: words[next - 1]?.end ?? word.end });
  });
  return mentions;
}

function dateMentions(text: string, sheets: Sheet[]): Mention[] {
  const dates = findDates(text);
  return sheets.flatMap((sheet) =>
    DATE_PARTS.flatMap((part) => {
      const labels = sheet.labels.filter((label) => label.dates?.values().next().value?.[part] !== undefined);
      if (labels.length === 0) return [];
      return dates.flatMap(({ start, end, parts }) => {
        if (parts[part] === undefined) return [];
        const holds = (row: number) =>
          labels.some(({ dates, index }) => dates?.get(String(sheet.table.rows[row]?.[index]))?.[part] === parts[part]);
        const value = String(parts[part]);
        const rows = selection(sheet, `${part}=${value}`, () => sheet.all.filter(holds));
        return [{ start, end, sheet, dimension: part, value, rows, dated: true }];
      });
    }),
  );
}

/** In text order. */
export function findMentions(text: string, words: Word[], sheets: Sheet[]): Mention[] {
  return [...labelMentions(text, words, sheets), ...dateMentions(text, sheets)].sort((a, b) => a.start - b.start);
}

/** The rows that all of the mentions name. */
export function rowsNamed(sheet: Sheet, mentions: Mention[]): number[] {
  const [first, ...rest] = mentions.toSorted((a, b) => a.rows.length - b.rows.length);
  if (!first || rest.length === 0) return first?.rows ?? sheet.all;
  const key = mentions.map(({ dimension, value }) => `${dimension}=${value}`).join("\n");
  return selection(sheet, key, () =>
    rest.reduce((rows, mention) => {
      const named = new Set(mention.rows);
      return rows.filter((row) => named.has(row));
    }, first.rows),
  );
}
