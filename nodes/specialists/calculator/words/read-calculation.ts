import type { Found } from "../../../../state/workflow.js";
import { ENDINGS, type Form, ROUNDINGS, SENTENCES, THAT } from "./forms.js";
import { Parser, type Piece } from "./parser.js";

export interface Calculation {
  expression: string;
  unit?: string;
  name?: string;
}

const COURTESY =
  /^(?:(?:hi|hey|ok|okay|please|and|now|then|so|(?:can|could|would|will) you|(?:tell|give|show) me)\b,? )*/i;
const REQUEST =
  /^(?:what(?: is|['’]?s| are| does)|how much (?:is|are)|calculate|calc|compute|evaluate|work out|find|solve|convert|express)\b:? (?:the value of )?/i;
const CLOSING = /(?:,? please| equals?(?: to)?| ?= ?)? ?[?.]{0,3}(?: thanks?(?: you)?[.!]?)?$/i;
const BINDINGS = /,? (?:with|where|given|if|when|for) (?=[\p{L}_][\p{L}\d_]* ?(?:=|is ))/iu;
const BINDING = /([\p{L}_][\p{L}\d_]*) ?(?:=|is\b) ?/uy;
/** A date, a range of years or a code, whose marks are not operators. */
const NOT_ARITHMETIC = /\b\d{1,4}([-/])\d\d?\1\d{2,4}\b|\b\d{4}([-/])\d\d?\2\d\b|\b0x\d/i;
/** On its own this may answer a question of Assay's: "2019-2020", "10 - 20", "3/4". */
const BARE_RANGE = /^\d+[-/]\d+$|^(?:19|20)\d\d ?[-/] ?(?:19|20)\d\d$/;

/** The calculation that the whole of the question asks for, if it is nothing else. It loads no library. */
export function readCalculation(question: string): Found<Calculation> | undefined {
  const tidy = question.replace(/\s+/g, " ").replace(/[−–]/g, "-").trim().replace(COURTESY, "").replace(CLOSING, "");
  const asked = tidy.replace(REQUEST, "");
  if (NOT_ARITHMETIC.test(asked) || BARE_RANGE.test(tidy)) return undefined;
  const clause = BINDINGS.exec(asked);
  const names = clause ? readBindings(asked.slice(clause.index + clause[0].length)) : new Map<string, Piece>();
  const [, name, formula = ""] =
    /^(?:([\p{L}_]+) ?= ?(?=.*[-+*/^×·]))?(?:the )?(.*)$/u.exec(asked.slice(0, clause?.index)) ?? [];
  const words = new Set(formula.match(/[\p{L}_][\p{L}\d_]*/gu));
  if (!names || [...names.keys()].some((bound) => !words.has(bound)) || (name && !clause)) return undefined;
  const whole = readWhole(formula, names) ?? (clause ? undefined : readWhole(asked, names));
  if (!whole) return undefined;
  const value = { expression: whole.text, ...(whole.unit && { unit: whole.unit }), ...(name && { name }) };
  return { value, start: 0, end: question.length };
}

function readWhole(text: string, names: Map<string, Piece>): Piece | undefined {
  const parser = new Parser(text, names);
  const followed = (piece: Piece, forms: Form[]) =>
    forms.flatMap((form) => parser.form(form, parser.skip(",? ", piece.end) ?? piece.end, piece) ?? []);
  const sentences = SENTENCES.flatMap((form) => parser.form(form, 0) ?? []);
  const converted = sentences.flatMap((piece) =>
    followed(piece, ENDINGS).filter(({ unit }) => unit === (piece.unit ?? unit)),
  );
  // Rounding comes before a conversion when the expression runs, so the two are not taken together.
  const rounded = sentences.flatMap((piece) =>
    piece.unit ? [] : followed({ ...piece, text: piece.text.replace(/^round\((.*)\)$/, "$1") }, ROUNDINGS),
  );
  return [...sentences, ...converted, ...rounded].find((piece) => piece.end === text.length && isWork(piece));
}

/** A lone number or amount asks for nothing, and a number with no unit cannot be converted. */
function isWork({ text, unit }: Piece): boolean {
  if (unit === "%") return !/\* 100\b(?![.\d])|\b100 \*/.test(text);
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
