import { stemmer } from "stemmer";
import type { Span } from "../../../services/text/spans.js";
import { wordsOf } from "../../../services/text/words.js";
import type { Mention } from "./mentions.js";
import type { Label, Sheet } from "./sheets.js";
import { textBefore } from "./spans.js";
import { keyOf, plainWords, type Word } from "./words.js";

type Target = Omit<Mention, keyof Span>;
const LONGEST_LABEL = 16;
/** Among more labels than this, initials would match by chance. */
const ABBREVIATED = 30;

function target(sheet: Sheet, label: Label, value: string): Target {
  return { sheet, dimension: String(label.index), value, rows: label.rowsOf.get(value) ?? [] };
}

/** A yes or no is named by its column: "paid", "unpaid", "were not". */
function otherNames({ table }: Sheet, label: Label, value: string): string[] {
  if (label.rowsOf.size > 2 || !/^(?:true|false|yes|no)$/i.test(value)) return [];
  const name = plainWords(
    wordsOf(table.columns[label.index]?.name ?? "")
      .join(" ")
      .replace(/^(?:is|has|was) /, ""),
  ).join(" ");
  if (/^(?:true|yes)$/i.test(value)) return [name];
  return [
    `un${name}`,
    ...["not", "non", "no", "without"].map((word) => `${word} ${name}`),
    "were not",
    "are not",
    `were not ${name}`,
    `are not ${name}`,
  ];
}

/** Maps the phrases of labels to their rows, and each word that is in just one label of a column to that label. */
function indexLabels(sheets: Sheet[], vocabulary: Set<string>) {
  const phrases = new Map<string, Target[]>();
  const shortNames = new Map<string, (Target & { last: boolean })[]>();
  const abbreviations = new Map<string, Target[]>();
  const participles = new Map<string, Target>();
  const add = (phrase: string, found: Target) => {
    const targets = phrases.get(phrase) ?? [];
    if (targets.length < 20) phrases.set(phrase, [...targets, found]);
  };
  for (const sheet of sheets) {
    for (const label of sheet.labels.filter(({ dates }) => !dates)) {
      // "Hinge, brass" may be called by its first part, when no other label has the same.
      const heads = new Map<string, string | undefined>();
      const owners = new Map<string, { value: string; last: boolean } | undefined>();
      for (const value of label.rowsOf.keys()) {
        const words = plainWords(value);
        if (words.length > LONGEST_LABEL) continue;
        for (const phrase of otherNames(sheet, label, value)) add(phrase, target(sheet, label, value));
        if (words.every((word) => vocabulary.has(word))) add(words.join(" "), target(sheet, label, value));
        if (label.rowsOf.size <= ABBREVIATED && /^[a-z]{4,}(?:ed|ing)$/.test(words.join(" ")))
          participles.set(stemmer(words.join("")), target(sheet, label, value));
        const initials =
          label.rowsOf.size <= ABBREVIATED && words.length > 1
            ? words
                .filter(keyOf)
                .map((word) => word.charAt(0))
                .join("")
            : "";
        if (initials.length > 1 && vocabulary.has(initials))
          abbreviations.set(initials.toUpperCase(), [
            ...(abbreviations.get(initials.toUpperCase()) ?? []),
            target(sheet, label, value),
          ]);
        const head =
          label.rowsOf.size <= ABBREVIATED ? plainWords(/^(.{4,}?)(?:,| [-–(/])/.exec(value)?.[1] ?? "").join(" ") : "";
        if (head) heads.set(head, heads.has(head) ? undefined : value);
        for (const word of words.filter((word) => vocabulary.has(word))) {
          owners.set(word, owners.has(word) ? undefined : { value, last: word === words.at(-1) });
        }
      }
      for (const [head, value] of heads) if (value && !phrases.has(head)) add(head, target(sheet, label, value));
      for (const [word, owner] of owners) {
        if (!owner || word.length < 3 || /^\d+$/.test(word)) continue;
        shortNames.set(word, [
          ...(shortNames.get(word) ?? []),
          { ...target(sheet, label, owner.value), last: owner.last },
        ]);
      }
    }
  }
  return { phrases, shortNames, abbreviations, participles };
}

/** Where a text names rows by their labels, whole or shortened. */
export function labelMentions(text: string, words: Word[], sheets: Sheet[]): Mention[] {
  const { phrases, shortNames, abbreviations, participles } = indexLabels(
    sheets,
    new Set(words.map((word) => word.plain)),
  );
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
      const opens =
        !/^\p{Lu}{2}/u.test(word.text) &&
        /(?:^|[.!?\n]) *$/.test(textBefore(text, word.start)) &&
        /^ [a-z]/.test(text.slice(word.end, word.end + 2));
      return [opens ? [] : targets.filter(({ value }) => value === word.text), 1];
    }
    if (/^\d+$/.test(word.text) && !/^[.,]\d|^%/.test(text.slice(word.end, word.end + 2))) {
      const gap = text.slice(previous?.end ?? 0, word.start);
      const named = labels.filter(({ label }) => {
        if (label.dates) return false;
        const numbered = /^\d+$/.test(label.rowsOf.keys().next().value ?? "");
        const introduced =
          /^ +#?$/.test(gap) &&
          label.keys.includes(previous?.key ?? "") &&
          previous?.plain === previous?.text.toLowerCase();
        const heads =
          /#$|(?:^|\n) *[|-]? *$/.test(gap.slice(-12)) &&
          label.rowsOf.has(word.text) &&
          /#$/.test(gap) !== /^ *[|:]/.test(text.slice(word.end, word.end + 9));
        return numbered && (introduced || heads);
      });
      return [named.map(({ sheet, label }) => target(sheet, label, word.text)), 1];
    }
    const abbreviated = abbreviations.get(word.text);
    if (abbreviated?.length === 1 && !columnKeys.has(word.key)) return [abbreviated, 1];
    if (!keyOf(word.plain) || !word.key || columnKeys.has(word.key) || labelKeys.has(word.key)) return [[], 1];
    // A label that is a participle goes by any form of its verb: "irrigation" for "irrigated".
    const inflected = participles.size > 0 && participles.get(stemmer(word.plain));
    if (inflected) return [[inflected], 1];
    return [(shortNames.get(word.plain) ?? []).filter(({ last }) => capital || (last && previous?.plain === "the")), 1];
  };

  const mentions: Mention[] = [];
  let name: Mention[] = [];
  let next = 0;
  words.forEach((word, position) => {
    if (position < next) return;
    const [targets, length] = at(position, word);
    next = position + length;
    if (targets.length === 0) return;
    // Labels that stand side by side, as a make and a model do, are one name and share its span.
    const adjoins = name.length > 0 && name.length < 40 && text.slice(name[0]?.end, word.start) === " ";
    const marked = targets.some(({ value }) => /^[/#@.]/.test(value) && value[0] === text[word.start - 1]);
    const start = (adjoins ? name[0]?.start : undefined) ?? word.start - Number(marked);
    const found = targets.map((target) => ({ ...target, start, end: start }));
    name = adjoins ? [...name, ...found] : found;
    for (const mention of name) mention.end = words[next - 1]?.end ?? word.end;
    mentions.push(...found);
  });
  return mentions;
}
