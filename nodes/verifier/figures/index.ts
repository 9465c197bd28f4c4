import type { Span } from "../../../services/text/spans.js";
import type { Assumption, Figure, Passage } from "../../../state/evidence.js";
import type { Table } from "../../../state/table.js";
import { bindingsOf } from "./binding.js";
import { type Claim, claimsOf } from "./claims.js";
import { assumed, givenIn, passageReader } from "./given.js";
import { judge, type Verdict } from "./judge.js";
import { findNumerals } from "./numerals.js";
import { read, slice } from "./reading.js";
import { type Context, namesStranger, subjectsOf } from "./scope.js";
import type { Sentence } from "./sentences.js";
import { sheetOf } from "./sheets.js";
import { coverage, within, withoutEmphasis } from "./spans.js";
import type { Value } from "./values.js";

export { checkCitations } from "./citations.js";

/** Without a `row_count`, the rows are taken to be the whole result. */
export type FigureTable = Pick<Table, "columns" | "rows"> & Partial<Table>;

export interface FigureOptions {
  question?: string;
  assumptions?: Assumption[];
  /** Their numbers support a figure in a paragraph that cites them as `[id]`. */
  passages?: Passage[];
  /** What the steps reported beside their tables, such as warnings. Their numbers may be repeated. */
  notes?: string[];
  /** Spans of the text that are checked elsewhere. @internal */
  skip?: Span[];
}

/** The amounts that a text states, each with half a step of the precision shown. */
export function findFigures(
  text: string,
): (Span & { text: string; value: number; tolerance: number; unit?: string })[] {
  return findNumerals(withoutEmphasis(text)).map(({ start, end, value, tolerance, unit }) => {
    return { text: text.slice(start, end), start, end, value, tolerance, unit };
  });
}

function toFigure(
  text: string,
  { numeral: { start, end }, movement }: Claim,
  { value, reason }: Verdict = {},
  previous?: Verdict,
): Figure {
  const span = { text: text.slice(start, end), start, end };
  if (!value) return { ...span, supported: false, reason };
  const backwards = previous?.value && (value.amount - previous.value.amount) * movement < 0;
  if (backwards) return { ...span, supported: false, reason: "the direction is wrong: it moved the other way." };
  return { ...span, supported: true, source: value.source };
}

/** Traces each figure in a text to the evidence that its sentence is about. */
export function checkFigures(text: string, tables: FigureTable[], options: FigureOptions = {}): { figures: Figure[] } {
  const { question = "", assumptions = [], passages = [], notes = [], skip = [] } = options;
  const skipped = coverage(skip, text.length);
  if (skip.length > 0 && findFigures(text).every(({ start }) => skipped(start))) return { figures: [] };

  const sheets = tables.map((table, position) =>
    sheetOf({ ...table, id: table.id ?? `table ${position + 1}`, row_count: table.row_count ?? table.rows.length }),
  );
  const asked = givenIn(question, "question", "the question");
  const standing = [
    ...asked,
    ...assumptions.flatMap(assumed),
    ...notes.flatMap((note) => givenIn(note, "note", note.slice(0, 200))),
  ];
  const citedIn = passageReader(passages);
  const givenUnits = [...standing, ...citedIn(text)].flatMap(({ unit }) => unit ?? []);
  const reading = read(text, sheets, [...new Set(givenUnits)]);
  // Positions in the question are put before the text, so that none is mistaken for a place in it.
  const inQuestion = read(question, sheets).mentions.map((mention) => ({
    ...mention,
    start: mention.start - question.length,
    end: mention.end - question.length,
  }));
  const context: Context = { subjects: [], named: [], question: inQuestion };

  const figures: Figure[] = [];
  let earlier: { sentence?: Sentence; values: Value[] } = { values: [] };
  for (const sentence of reading.sentences) {
    if (
      sentence.opens ||
      sentence.paragraph !== earlier.sentence?.paragraph ||
      namesStranger(reading, sentence, sheets)
    )
      context.subjects = [];
    const claims = claimsOf(reading, sentence).filter(({ numeral }) => !skipped(numeral.start));
    const words = slice(reading, sentence);
    const citing = /\[[^\]]+\]/.test(words)
      ? words
      : text.slice(
          Math.max(sentence.paragraph.start, sentence.start - 2000),
          Math.min(sentence.paragraph.end, sentence.end + 2000),
        );
    const given = claims.length > 0 && passages.length > 0 ? [...citedIn(citing), ...standing] : standing;

    // Levels come first, since a comparison may be worked from them.
    const direct = claims.map((claim) =>
      judge(claim, bindingsOf(reading, claim, sheets, context, earlier.sentence), { sentence: words, given }),
    );
    const values = claims.flatMap(({ gap }, position) =>
      gap && !gap.tentative ? [] : (direct[position]?.value ?? []),
    );
    const nearby = values.length > 1 ? values : [...(sentence.opens ? [] : earlier.values), ...values, ...asked];
    const verdicts = direct.map((verdict) => verdict.reconsider?.(nearby) ?? verdict);
    figures.push(...claims.map((claim, position) => toFigure(text, claim, verdicts[position], verdicts[position - 1])));
    context.subjects = subjectsOf(reading, sentence, sheets, context.subjects);
    context.named = within(reading.mentions, sentence);
    earlier = { sentence, values };
  }
  return { figures };
}
