import type { Found } from "../../../../state/workflow.js";
import { ENDINGS, ROUNDINGS, SENTENCES, THAT } from "./forms.js";
import { Parser, type Piece } from "./parser.js";

interface Calculation {
  expression: string;
  unit?: string;
  decimals?: number;
  name?: string;
}

const COURTESY =
  /^(?:(?:hi|hey|ok|okay|please|and|now|then|so|(?:can|could|would|will) you|(?:tell|give|show) me)\b,? )*/i;
const REQUEST =
  /^(?:what(?: is|['’]?s| are| does)|how much (?:is|are)|calculate|calc|compute|evaluate|work out|find|solve|convert|express)\b:? (?:the value of )?/i;
const CLOSING = /(?:,? (?:please|for me)| equals?(?: to)?| ?= ?)? ?[?.]{0,3}(?: thanks?(?: you)?[.!]?)?$/i;
const BINDINGS = /,? (?:with|where|given|if|when|for) (?=[\p{L}_][\p{L}\d_]* ?(?:=|is ))/iu;
const BINDING = /([\p{L}_][\p{L}\d_]*) ?(?:=|is\b) ?/uy;
/** A date or a code, whose marks are not operators, or a decimal comma, which would split a number in two. */
const NOT_ARITHMETIC =
  /\b\d\d?([-/])\d\d?\1(?:\d\d){1,2}\b|\b(?:19|20)\d\d([-/])\d\d?\2\d\d?\b|\b0x\d|(?<![\d,.(])\d+,\d\d?(?!,?\d)/i;
/** With no word that asks for a sum, these follow up a question about data: "2019-2020", "3/2024", "and 10-20?". */
const FOLLOW_UP =
  /^(?:(?:19|20)\d\d(?:[-/]\d\d| ?[-/] ?(?:19|20)\d\d)|\d\d?\/(?:19|20)\d\d|(?:and|now) \d+[-/]\d+)\W*$/i;

/** "The change from 2019 to 2020" is about data. */
const TWO_YEARS = /^(?!add|multiply).*(?<![\d.,$€£])(?:19|20)\d\d(?:,| and| to| &) (?:19|20)\d\d(?![.,]?\d)/i;

/** In "10,200,30" a comma may mark thousands or part a list. */
const hasMixedCommas = (text: string): boolean =>
  (text.match(/\d(?:[,.]?\d)*/g) ?? []).some(
    (run) => /,\d{3}(?!\d)/.test(run) && !/^\d{1,3}(?:,\d{3})+(?:\.\d+)?$/.test(run),
  );

/** The calculation that the whole of the question asks for, if it is nothing else. It loads no library. */
export function readCalculation(question: string): Found<Calculation> | undefined {
  const spaced = question.replace(/\s+/g, " ").replace(/[−–]/g, "-").trim();
  const bare = spaced.replace(COURTESY, "");
  const tidy = bare.replace(CLOSING, "");
  const asked = tidy.replace(REQUEST, "");
  if (
    NOT_ARITHMETIC.test(asked) ||
    TWO_YEARS.test(asked) ||
    hasMixedCommas(asked) ||
    FOLLOW_UP.test(spaced) ||
    FOLLOW_UP.test(bare)
  )
    return undefined;
  const clause = BINDINGS.exec(asked);
  const names = clause ? readBindings(asked.slice(clause.index + clause[0].length)) : new Map<string, Piece>();
  const [, name, formula = ""] =
    /^(?:([\p{L}_]+) ?= ?(?=.*[-+*/^×·]))?(?:the )?(.*)$/u.exec(asked.slice(0, clause?.index)) ?? [];
  const words = new Set(formula.match(/[\p{L}_][\p{L}\d_]*/gu));
  if (!names || [...names.keys()].some((bound) => !words.has(bound)) || (name && !clause)) return undefined;
  const whole = readWhole(formula, names) ?? (clause || asked === formula ? undefined : readWhole(asked, names));
  return whole && { value: { ...whole, ...(name && { name }) }, start: 0, end: question.length };
}

function readWhole(text: string, names: Map<string, Piece>): Calculation | undefined {
  const parser = new Parser(text, names);
  const after = (piece: Piece) => parser.skip(",? ", piece.end) ?? piece.end;
  const sentences = SENTENCES.flatMap((form) => parser.form(form, 0) ?? []);
  const converted = sentences.flatMap((piece) =>
    ENDINGS.flatMap((form) => parser.form(form, after(piece), piece) ?? []).filter(
      ({ unit }) => unit === (piece.unit ?? unit),
    ),
  );
  for (const piece of [...sentences, ...converted]) {
    const rounding = ROUNDINGS.map((form) => parser.form(form, after(piece))).find(
      (found) => found?.end === text.length,
    );
    if (!rounding && piece.end < text.length) continue;
    if (!isWork(piece) && (piece.unit || !rounding)) continue;
    // "Round 3.14159 to 2 places" is rounded once, to the places named.
    const words = rounding && /^round /i.test(text) ? piece.text.replace(/^round\((.*)\)$/, "$1") : piece.text;
    const expression = words.replace(/^delta\((delta\(.*\))\)$/, "$1").replace(/abs\(([\d.]+)\)/g, "$1");
    return {
      expression,
      ...(piece.unit && { unit: piece.unit }),
      ...(rounding && { decimals: Number(rounding.text) }),
    };
  }
  return undefined;
}

/** A lone number or amount asks for nothing, and a number with no unit cannot be converted. */
function isWork({ text, unit }: Piece): boolean {
  // "That as a percentage" leaves out of what.
  if (unit === "%") return text !== THAT && !/\* 100\b(?![.\d])|\b100 \*/.test(text);
  if (unit) return text.includes(THAT) || /\d [^-+*/^ ]/.test(text);
  return /\w\(| [-+*/^] /.test(text);
}

/** "a = 2 m, b = 3 m and c = 4" */
function readBindings(text: string): Map<string, Piece> | undefined {
  const parser = new Parser(text);
  const names = new Map<string, Piece>();
  for (let start: number | undefined = 0; start !== undefined; ) {
    BINDING.lastIndex = start;
    const name = BINDING.exec(text)?.[1];
    const value = name && !names.has(name) ? parser.hole("sum", BINDING.lastIndex) : undefined;
    if (!name || !value) return undefined;
    names.set(name, { ...value, loose: value.loose || value.text.includes(" ") });
    if (value.end === text.length) return names;
    start = parser.skip(" (?:, and|,|;|and) ", value.end);
  }
  return undefined;
}
