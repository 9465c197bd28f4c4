import type { Span } from "../../../services/text/spans.js";
import { readUnit } from "../../../services/units/spellings.js";
import { CLAUSE_BREAK, type Gap, gapOf, type Movement, movementOf } from "./directions.js";
import type { Numeral } from "./numerals.js";
import { type Reading, slice } from "./reading.js";
import type { Sentence } from "./sentences.js";
import { contains, within } from "./spans.js";
import type { Word } from "./words.js";

/** A figure with what its sentence says of it, apart from any table. */
export interface Claim extends Movement {
  numeral: Numeral;
  sentence: Sentence;
  /** The figures of the sentence around it, itself included. */
  siblings: Numeral[];
  /** The figures listed with it, as in "5, 6 and 7" or "from 5 to 6", itself included. */
  series: Numeral[];
  /** Its own part of the sentence, up to the nearest figure or clause break on each side. */
  left: Span;
  right: Span;
  /** The same for each figure of the sentence, by its start. */
  clauses: Map<number, { left: Span; right: Span; nouns: Word[] }>;
  before: string;
  after: string;
  /** The words that it counts: "412 late orders". */
  nouns: Word[];
  header?: Span;
  gap?: Gap;
}

export const IN_ORDER = /\brespective|\bin (?:that|the same) order\b/i;
const NEIGHBOURS = 16;
const HARD_BREAK = /[;|]|\b(?:but|while|whereas|though|although)\b/gi;
const RESTATES = /^(?: +[\w-]+){0,2} *(?:\(|,? *or) *$/;
const JOINS = /^ *(?:,|,? *(?:and|or|vs\.?|versus|to|compared (?:with|to)|against)|[-–/→]|-(?:of|for|to)-) *$/;

function nounsAfter(reading: Reading, right: Span): Word[] {
  const nouns: Word[] = [];
  for (const word of within(reading.words, right).slice(0, 4)) {
    if (!word.key || !/^[ -]*$/.test(reading.text.slice(nouns.at(-1)?.end ?? right.start, word.start))) break;
    if (/^ma(?:kes?|de) up\b/.test(reading.text.slice(word.start, word.end + 4))) break;
    nouns.push(word);
  }
  return nouns;
}

function seriesIn(reading: Reading, siblings: Numeral[], respectively: boolean): Numeral[][] {
  const series: Numeral[][] = [];
  for (const numeral of siblings) {
    const last = series.at(-1)?.at(-1);
    const between = last ? reading.text.slice(last.outer.end, numeral.outer.start) : "";
    const alike = respectively || (last?.unit === numeral.unit && last?.form === numeral.form);
    if (last && alike && JOINS.test(respectively ? between.replace(/^ \w+s\b(?<!vs)/, "") : between))
      series.at(-1)?.push(numeral);
    else series.push([numeral]);
  }
  return series;
}

/** A Markdown cell takes the unit and scale of its header: "Mass (kg)", "Sales ($M)". */
function withHeaderUnit(numeral: Numeral, header: string): Numeral {
  const note = /[([](?:in )?([^()[\]]{1,20})[)\]]/.exec(header)?.[1] ?? (header.includes("%") ? "%" : "");
  const scaleWord = /(?<=[$€£] ?)(?:k|m|bn?)$|thousands?|millions?|billions?/i.exec(note)?.[0] ?? "";
  const scale =
    numeral.scale === 1 && scaleWord ? (/^[kt]/i.test(scaleWord) ? 1e3 : /^m/i.test(scaleWord) ? 1e6 : 1e9) : 1;
  const sized = { ...numeral, value: numeral.value * scale, tolerance: numeral.tolerance * scale };
  if (numeral.unit || numeral.form !== "plain") return sized;
  const unit = readUnit(note.replace(scaleWord, ""))?.symbol;
  return unit === "%" ? { ...sized, form: "percent" } : { ...sized, unit };
}

export function claimsOf(reading: Reading, sentence: Sentence): Claim[] {
  // A column of ranks numbers the rows, as the marks of a list do.
  const ranks = sentence.cells?.find(({ header }) => header && /^ *(?:#|rank|no\.?) *$/i.test(slice(reading, header)));
  const siblings = within(reading.numerals, sentence).filter((numeral) => !ranks || !contains(ranks, numeral));
  const allSeries = seriesIn(reading, siblings, IN_ORDER.test(slice(reading, sentence)));
  const clauses: Claim["clauses"] = new Map();
  let taken = sentence.start;
  let gap: Claim["gap"];
  return siblings.map((numeral, position) => {
    const [previous, next] = [siblings[position - 1], siblings[position + 1]];
    const lead = reading.text.slice(taken, numeral.outer.start);
    const lastBreak = [...lead.matchAll(previous ? CLAUSE_BREAK : HARD_BREAK)].at(previous ? 0 : -1);
    const hardBreak = [...lead.matchAll(HARD_BREAK)].at(-1) ?? lastBreak;
    const left = { start: taken + (hardBreak?.index ?? 0), end: numeral.outer.start };
    const tail = reading.text.slice(numeral.outer.end, next?.outer.start ?? sentence.end);
    // The words after a bracketed figure belong to the one before it too: "5 kg (10%) more".
    const aside = /^ *\($/.test(tail) && next && reading.text[next.outer.end] === ")" ? next.outer.end + 1 : undefined;
    const beyond = aside
      ? (reading.text.slice(aside, siblings[position + 2]?.outer.start ?? sentence.end).split(CLAUSE_BREAK)[0] ?? "")
      : "";
    const stop = tail.search(CLAUSE_BREAK);
    const right = {
      start: numeral.outer.end,
      end: aside && beyond ? aside + beyond.length : numeral.outer.end + (stop < 0 ? tail.length : stop),
    };
    const nouns = nounsAfter(reading, right);
    clauses.set(numeral.start, { left, right, nouns });
    taken = nouns.at(-1)?.end ?? right.start;

    const header = sentence.cells?.find((cell) => cell.start <= numeral.start && numeral.start < cell.end)?.header;
    const headerText = header ? slice(reading, header) : "";
    const [before, after] = [slice(reading, left).slice(-120), (beyond || slice(reading, right)).slice(0, 120)];
    const series = allSeries.find((members) => members.includes(numeral)) ?? [numeral];
    // In "up by 5 (10%)" and "up by 5, or 10%", the second figure restates the gap.
    const restates =
      previous &&
      numeral.form === "percent" &&
      RESTATES.test(reading.text.slice(previous.outer.end, numeral.outer.start));
    const continues = /\b(?:a further|another) +$/.test(before) && previous?.form === numeral.form;
    const opening = reading.text.slice(sentence.start, numeral.outer.start).slice(-160);
    gap =
      gapOf(numeral, { lead: opening, before, after, header: headerText }) ?? (restates || continues ? gap : undefined);
    return {
      siblings: siblings.slice(Math.max(0, position - NEIGHBOURS), position + NEIGHBOURS),
      ...{ sentence, left, right, clauses, before, after, nouns, header },
      numeral: header ? withHeaderUnit(numeral, headerText) : numeral,
      series: header ? [numeral] : series,
      gap,
      ...movementOf(reading.text, { sentence, numeral, previous, series, before }),
    };
  });
}
