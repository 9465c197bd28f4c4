import { readUnit } from "../../../services/units/spellings.js";
import type { Numeral } from "./numerals.js";
import { type Reading, slice } from "./reading.js";
import type { Sentence } from "./sentences.js";
import { contains, type Span, within } from "./spans.js";
import { anyOf, type Word } from "./words.js";

/** A figure with what its sentence says of it, apart from any table. */
export interface Claim {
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
  /** Set when it is the size of a gap, not a level. `sign` is 0 when no direction is given. A `tentative` one may be either. */
  gap?: { word: string; sign: number; overTime: boolean; moves: boolean; tentative?: boolean };
  /** The direction of the first verb of movement after it: "three sites grew". */
  verb?: number;
  /** The end of a range or a movement that it is. */
  end?: "from" | "to";
  /** Whether a verb of movement stands before it. */
  moving: boolean;
  /** The direction that the sentence gives to a movement "from" the figure before "to" this one. */
  movement?: number;
}

const NEIGHBOURS = 16;
const UP = `up rose rise[sn]? rising increas(?:e[ds]?|ing) gr[eo]w(?:s|n|th|ing)? gain(?:s|ed|ing)? climb(?:s|ed|ing)?
  jump(?:s|ed|ing)? surg(?:e[ds]?|ing) soar(?:s|ed|ing)? spiked rebounded expanded uptick warmed`;
const DOWN = `down fell fall(?:s|en|ing)? drop(?:s|ped|ping)? decreas(?:e[ds]?|ing) declin(?:e[ds]?|ing) slip(?:s|ped|ping)?
  dip(?:s|ped|ping)? shr[aiu]nk(?:s|ing)? reduc(?:e[ds]?|tion) plunged? plummeted slid sank tumbled contracted cooled`;
const MORE = `more higher greater larger bigger longer heavier warmer hotter above ahead pricier taller wider older
  wetter busier farther further extra additional exceed(?:s|ed)? outsold`;
const LESS =
  "less fewer lower smaller shorter lighter cooler colder cheaper below behind short younger drier closer trail(?:s|ed)?";
const EITHER = `differ(?:s|ed|ence)? gap spread apart change[ds]? swing delta variance improve(?:d|ment)? worsened better worse
  faster slower quicker earlier later beats? lead sav(?:es?|ings?)`;
const LEADS = "leads led leading out(?:pac|sold|sell|perform|number|weigh|earn|produc)\\w* surpass\\w*";
const pattern = (source: string) => new RegExp(source, "i");
const MOVES = anyOf(`${UP} ${DOWN}`);
const ANY_GAP = anyOf(`${UP} ${DOWN} ${MORE} ${LESS} ${EITHER} ${LEADS}`);
const [RISES, FALLS, IS_MOVE] = [
  pattern(anyOf(`${UP} ${MORE} ${LEADS} over`)),
  pattern(anyOf(`${DOWN} ${LESS} under`)),
  pattern(MOVES),
];
const MOVE_BEFORE = pattern(
  `(?<!(?:made?|makes|making|takes?|took|taking|add(?:s|ed|ing)?|picked|racked|put|pulled|ended) )(${MOVES}|${anyOf(EITHER)})(?: +(?:of|was|is|an?|another|just|only|\\w+ly))*[ :(]*$`,
);
const GAP_BY = pattern(`(${ANY_GAP})(?!.*${ANY_GAP}).*\\bby(?: +(?:just|only|an?|another))* *$`);
const GAP_IS = pattern(
  `(${anyOf("difference gap spread increase decrease change drop rise growth decline")}).*\\b(?:is|was|of|to)(?: +(?:just|only))? *$`,
);
const GAP_AFTER = pattern(
  `^ *(?:(?!(?:and|but|or|with|in|at|on|for|to|from|as|is|was|were|are|of|after|before)\\b)[\\w-]+ +){0,3}?(${anyOf(`${MORE} ${LESS} better worse faster slower quicker earlier later apart increase decrease rise drop decline gain jump fall dip growth reduction improvement gap difference lead swing`)}|(?:up|down)(?= on\\b)|(?:over|under)(?= +(?:your|(?:the +)?(?:\\w+ +)?${anyOf("limit threshold budget target cap average mean")})\\b))`,
);
const GAP_HEADER = pattern(`(${anyOf("change diff difference growth delta increase decrease gap vs yoy mom")}|Δ)`);
const CLAUSE_BREAK = /[,;()|—]|\s[-–]\s|\b(?:and|but|while|whereas|though|although|versus|vs|compared|against)\b/gi;
const HARD_BREAK = /[;|]|\b(?:but|while|whereas|though|although)\b/gi;
const JOINS = /^ *(?:,|,? *(?:and|or|vs\.?|versus|to|compared (?:with|to)|against)|[-–/→]|-(?:of|for|to)-) *$/;

const signOf = (word: string): number => (FALLS.test(word) ? -1 : RISES.test(word) ? 1 : 0);

function gapOf(numeral: Numeral, before: string, after: string, header: string): Claim["gap"] {
  const following = GAP_AFTER.exec(after);
  // In "12 days above 30" and "5 more than 10 kg" the word bounds the next figure, and in "5 below zero" it is a level.
  const isGap =
    following &&
    !/\b(?:from|to|vs\.?|versus|with|against) +$/.test(before) &&
    !/^ *(?:zero|freezing)/.test(after.slice(following[0].length));
  const word =
    (isGap ? following[1] : undefined) ??
    (MOVE_BEFORE.exec(before) ?? GAP_BY.exec(before) ?? GAP_HEADER.exec(header))?.[1];
  const stated = word ?? (/\b(?:from|to) *$/.test(before) ? undefined : GAP_IS.exec(before)?.[1]);
  const plus = numeral.signed && numeral.value > 0;
  if (!stated && !plus && numeral.form !== "points") {
    const sign = numeral.signed || /\b(?:lost|shed) +$/.test(before) ? -1 : 1;
    const moves = /\b(?:lost|shed|added) +$/.test(before);
    const possible =
      moves || numeral.signed || /^ *(?:[\w-]+ +){0,2}over +(?:the +)?(?:[A-Z\d]|last|prev|prior)/.test(after);
    return possible ? { word: "", sign, moves, overTime: true, tentative: true } : undefined;
  }
  const sign = numeral.signed ? Math.sign(numeral.value) : signOf(stated ?? "");
  return {
    word: stated ?? "",
    moves: IS_MOVE.test(stated ?? ""),
    sign,
    overTime: !stated || IS_MOVE.test(stated) || /change|over|improve|worsened/i.test(stated) || header !== "",
  };
}

function nounsAfter(reading: Reading, right: Span): Word[] {
  const nouns: Word[] = [];
  for (const word of within(reading.words, right).slice(0, 4)) {
    if (!word.key || !/^[ -]*$/.test(reading.text.slice(nouns.at(-1)?.end ?? right.start, word.start))) break;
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
  const allSeries = seriesIn(reading, siblings, /\brespective/i.test(slice(reading, sentence)));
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
    const stop = tail.search(CLAUSE_BREAK);
    const right = { start: numeral.outer.end, end: numeral.outer.end + (stop < 0 ? tail.length : stop) };
    const nouns = nounsAfter(reading, right);
    clauses.set(numeral.start, { left, right, nouns });
    taken = nouns.at(-1)?.end ?? right.start;

    const header = sentence.cells?.find((cell) => cell.start <= numeral.start && numeral.start < cell.end)?.header;
    const headerText = header ? slice(reading, header) : "";
    const [before, after] = [slice(reading, left).slice(-120), slice(reading, right).slice(0, 120)];
    const series = allSeries.find((members) => members.includes(numeral)) ?? [numeral];
    const opening = reading.text.slice(sentence.start, previous?.outer.start ?? sentence.start);
    // In "up by 5 (10%)" and "up by 5, or 10%", the second figure restates the gap.
    const restates =
      previous &&
      /^(?: +[\w-]+){0,2} *(?:\(|, or|or) *$/.test(reading.text.slice(previous.outer.end, numeral.outer.start));
    gap =
      gapOf(numeral, before, after, headerText) ?? (restates && gap && numeral.form === "percent" ? gap : undefined);
    const arrow = series.length === 2 && reading.text.slice(series[0]?.outer.end, series[1]?.outer.start).includes("→");
    const arrives = /\bto *$/.test(before) && /\bfrom *$/i.test(opening);
    const isRange =
      series.length === 2 &&
      /^(?: *[-–→] *| +to +)$/.test(reading.text.slice(series[0]?.outer.end, series[1]?.outer.start));
    const starts = /\b(?:from|between) *$/i.test(before) || (isRange && series[0] === numeral);
    const ends = arrives || (series[1] === numeral && (isRange || /\bbetween *$/i.test(opening)));
    const verb = arrives
      ? opening
          .split(CLAUSE_BREAK)
          .at(-1)
          ?.split(/\W+/)
          .findLast((word) => IS_MOVE.test(word))
      : undefined;
    return {
      siblings: siblings.slice(Math.max(0, position - NEIGHBOURS), position + NEIGHBOURS),
      ...{ sentence, left, right, clauses, before, after, nouns, header },
      numeral: header ? withHeaderUnit(numeral, headerText) : numeral,
      series: header ? [numeral] : series,
      gap,
      end: starts ? "from" : ends ? "to" : undefined,
      verb: signOf(IS_MOVE.exec(reading.text.slice(numeral.end, sentence.end))?.[0] ?? ""),
      moving: arrow || IS_MOVE.test(reading.text.slice(sentence.start, numeral.start)),
      movement: verb ? signOf(verb) : undefined,
    };
  });
}
