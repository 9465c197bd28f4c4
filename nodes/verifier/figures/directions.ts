import type { Span } from "../../../services/text/spans.js";
import { readUnit } from "../../../services/units/spellings.js";
import type { Numeral } from "./numerals.js";
import { anyOf } from "./words.js";

/** Of a figure that is the size of a difference or a change, and not a level. */
export interface Gap {
  /** The word that makes it one. */
  word: string;
  /** 0 when no direction is given. */
  sign: number;
  /** Whether the word is a verb of movement, and whether it may compare periods at all. */
  moves: boolean;
  overTime: boolean;
  /** The wording also fits a level, as "added 5" and "-5" do. */
  tentative?: boolean;
}

export interface Movement {
  /** The end of a range or a movement that the figure is. */
  end?: "from" | "to";
  /** Whether a verb of movement stands before it. */
  moving: boolean;
  /** The direction that the sentence gives to a movement "from" the figure before "to" this one. */
  movement: number;
  /** The direction of the first verb of movement after it: "three sites grew". */
  verb: number;
}

const UP = `up rose rise[sn]? rising increas(?:e[ds]?|ing) gr[eo]w(?:s|n|th|ing)? gain(?:s|ed|ing)? climb(?:s|ed|ing)?
  jump(?:s|ed|ing)? surg(?:e[ds]?|ing) soar(?:s|ed|ing)? spiked rebounded expanded uptick warmed`;
const DOWN = `down fell fall(?:s|en|ing)? drop(?:s|ped|ping)? decreas(?:e[ds]?|ing) declin(?:e[ds]?|ing) slip(?:s|ped|ping)?
  dip(?:s|ped|ping)? shr[aiu]nk(?:s|ing)? reduc(?:e[ds]?|tion) plunged? plummeted slid sank tumbled contracted cooled`;
const MORE = `more higher greater larger bigger longer heavier warmer hotter above ahead pricier taller wider older
  wetter busier farther further extra additional exceed(?:s|ed)? outsold`;
const LESS =
  "less fewer lower smaller shorter lighter cooler colder cheaper below behind short younger drier closer trail(?:s|ed)?";
const EXCESS = "over(?:runs?|ran|shoots?|shot|spen[dt]) surplus";
const SHORTFALL = "under(?:shoots?|shot|spen[dt]) shortfall deficit";
const EITHER = `differ(?:s|ed|ence)? gap spread apart change[ds]? swing delta variance improve(?:d|ment)? worsened
  beats? lead sav(?:es?|ings?)`;
/** Whether these mean more or less depends on the measure. */
const RANKS = "better worse faster slower quicker earlier later";
const TIME_SIGNS: Record<string, number> = { slower: 1, later: 1, faster: -1, quicker: -1, earlier: -1 };
const LEADS = "leads led leading out-?(?:pac|sold|sell|perform|number|weigh|earn|produc)\\w* surpass\\w*";
const pattern = (source: string) => new RegExp(source, "i");
const MOVES = anyOf(`${UP} ${DOWN}`);
const ANY_GAP = anyOf(`${UP} ${DOWN} ${MORE} ${LESS} ${EITHER} ${RANKS} ${LEADS} ${EXCESS} ${SHORTFALL}`);
const [RISES, FALLS, IS_MOVE] = [
  pattern(anyOf(`${UP} ${MORE} ${LEADS} ${EXCESS} over`)),
  pattern(anyOf(`${DOWN} ${LESS} ${SHORTFALL} under`)),
  pattern(MOVES),
];
const MOVING = pattern(`${MOVES}|${anyOf("went go(?:es|ing) mov(?:e[ds]?|ing) changed improved doubled tripled")}`);
const MOVE_BEFORE = pattern(
  `(?<!(?:made|makes?|making|takes?|took|taking|add(?:s|ed|ing)?|picked|racked|put|pulled|ended) )(${MOVES}|${anyOf(`${EITHER} ${EXCESS} shortfall`)})(?: +(?:of|was|is|an?|another|just|only|\\w+ly))*[ :(]*$`,
);
const GAP_BY = pattern(`(${ANY_GAP})(?!.*${ANY_GAP}).*\\bby(?: +(?:just|only|an?|another))* *$`);
const GAP_IS = pattern(
  `(${anyOf("difference gap spread increase decrease change drop rise growth decline")}).*\\b(?:is|was|of|to)(?: +(?:just|only))? *$`,
);
const GAP_AFTER = pattern(
  `^ *(?:(?!(?:and|but|or|with|in|at|on|for|to|from|as|is|was|were|are|of|after|before)\\b)[\\w-]+ +){0,3}?(${anyOf(`${MORE} ${LESS} ${RANKS} apart increase decrease rise drop decline gain jump fall dip growth reduction improvement gap difference lead swing`)}|(?:up|down)(?= on\\b)|(?:over|under)(?= +(?:your|(?:the +)?(?:\\w+ +)?${anyOf("limit threshold budget target cap average mean")})\\b))`,
);
const LOSES = /\b(?:lost|losing|shed|shedding) +$/;
/** "The biggest jump came in May, when 8 joined" and "added the most, 81" go on to give its size. */
const GREATEST_MOVE = pattern(
  `\\b\\w+est +${MOVES}|(?:${MOVES}|\\badded|\\blost) +(?:the +)?(?:most|least|fastest)\\b`,
);
const GAP_HEADER = pattern(
  `(${anyOf("change diff difference growth delta variance increase decrease gap vs yoy mom")}|Δ)`,
);
export const CLAUSE_BREAK =
  /[,;()|—]|\s[-–]\s|\b(?:and|but|while|whereas|though|although|versus|vs|compared|against)\b/gi;

const signOf = (word: string): number => (FALLS.test(word) ? -1 : RISES.test(word) ? 1 : 0);

/** `lead` is the sentence up to the figure, where the verb of "Wool fell by 5 and Silk by 6" stands. */
export function gapOf(
  numeral: Numeral,
  { lead, before, after, header }: Record<"lead" | "before" | "after" | "header", string>,
): Gap | undefined {
  const following = GAP_AFTER.exec(after);
  // In "12 days above 30" and "5 more than 10 kg" the word bounds the next figure, and in "5 below zero" it is a level.
  const isGap =
    following &&
    !/\b(?:from|to|vs\.?|versus|with|against) +$/.test(before) &&
    !/^ *(?:zero|freezing)/.test(after.slice(following[0].length));
  const word =
    (isGap ? following[1] : undefined) ??
    (MOVE_BEFORE.exec(/(?:\w+ +){3}\w+ *: *$/.test(before) ? "" : before) ??
      GAP_BY.exec(/\bby +$/.test(before) ? lead : before) ??
      GAP_HEADER.exec(header))?.[1];
  const stated = word ?? (/\b(?:from|to) *$/.test(before) ? undefined : GAP_IS.exec(before)?.[1]);
  const plus = numeral.signed && numeral.value > 0;
  if (!stated && !plus && numeral.form !== "points") {
    if (/\brange of +$/.test(before)) return { word: "range", sign: 0, moves: false, overTime: false, tentative: true };
    const ranked = GREATEST_MOVE.exec(before)?.[0];
    const sign =
      numeral.signed || LOSES.test(before) || FALLS.test(ranked ?? "") || /^lost/.test(ranked ?? "") ? -1 : 1;
    const moves = LOSES.test(before) || /\badd(?:ed|ing) +$/.test(before);
    const possible =
      moves ||
      ranked ||
      (numeral.signed && !/\b(?:from|to) +$/.test(before)) ||
      /^ *(?:[\w-]+ +){0,2}over +(?:the +)?(?:[A-Z\d]|last|prev|prior)/.test(after);
    return possible ? { word: "", sign, moves, overTime: true, tentative: true } : undefined;
  }
  const isTime = readUnit(numeral.unit ?? "")?.dimension === "time";
  const sign = numeral.signed
    ? Math.sign(numeral.value)
    : signOf(stated ?? "") || (isTime && TIME_SIGNS[stated ?? ""]) || 0;
  return {
    word: stated ?? "",
    moves: IS_MOVE.test(stated ?? ""),
    sign,
    overTime: !stated || IS_MOVE.test(stated) || /change|over|improve|worsened/i.test(stated) || header !== "",
  };
}

interface Place {
  sentence: Span;
  numeral: Numeral;
  previous?: Numeral;
  series: Numeral[];
  before: string;
}

export function movementOf(text: string, { sentence, numeral, previous, series, before }: Place): Movement {
  const opening = text.slice(sentence.start, previous?.outer.start ?? sentence.start);
  const joint = series.length === 2 ? text.slice(series[0]?.outer.end, series[1]?.outer.start).trim() : "";
  const isRange = /^(?:[-–→]|to)$/.test(joint);
  const moving = joint === "→" || MOVING.test(text.slice(sentence.start, numeral.start));
  const afterTo = /(?<!compared |close |up |due )\bto *$/.test(before);
  const arrives = afterTo && /\bfrom *$/i.test(opening);
  const starts = /\b(?:from|between) *$/i.test(before) || (isRange && series[0] === numeral);
  const ends = arrives || (moving && afterTo) || (series[1] === numeral && (isRange || /\bbetween *$/i.test(opening)));
  const clause = arrives ? (opening.split(CLAUSE_BREAK).at(-1) ?? "") : "";
  return {
    end: starts ? "from" : ends ? "to" : undefined,
    moving,
    movement: signOf(clause.split(/\W+/).findLast((word) => IS_MOVE.test(word)) ?? ""),
    verb: signOf(IS_MOVE.exec(text.slice(numeral.end, sentence.end))?.[0] ?? ""),
  };
}
