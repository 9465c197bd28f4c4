import { readAmountUnit } from "../../../../services/units/spellings.js";
import { withUnit } from "../operands.js";
import { at, powersOf, reciprocalAt, unitAt, writeUnit } from "../unit-text.js";
import { type Form, OPERANDS, OPERATORS, POWERS, THAT } from "./forms.js";
import { numberAt } from "./numbers.js";

/** Part of an expression, and where its words end. */
export interface Piece {
  text: string;
  end: number;
  /** It needs brackets to be an operand. */
  loose?: boolean;
  /** The unit that its form asks for. */
  unit?: string;
}

type Hole = (start: number) => Piece | undefined;

/** The first group is a place that needs no brackets: a whole expression, or a whole argument. */
const PLACE = /(?<=^|\w\()\$(\d)(?=[,)]|$)|\$(\d)/g;
const DEEPEST = 40;
const patterns = new Map<string, RegExp>();

/** A space in `source` is optional beside a sign, since a word must end where its letters do. */
function patternFor(source: string): RegExp {
  const known = patterns.get(source);
  if (known) return known;
  const spaced = source.replaceAll(/ (?![?-])/g, "(?: |(?<![a-z ])|(?![a-z ]))");
  const pattern = new RegExp(`(?:${spaced})(?:(?<![a-z])|(?![a-z]))`, "iy");
  patterns.set(source, pattern);
  return pattern;
}

const operand = ({ text, loose }: Piece): string => (loose ? `(${text})` : text);

const dimensionOf = (amount?: Piece) => readAmountUnit(amount?.text.replace(/^[\d.]+ ?| \+ .*/g, "") ?? "")?.dimension;

/** Reads words as an expression. It takes text whose spaces are single, and reads each place once for each hole. */
export class Parser {
  private readonly known = new Map<string, Piece | undefined>();
  private depth = 0;
  private readonly holes: Record<string, Hole> = {
    sum: (start) => this.sum(start),
    term: (start) => this.term(start),
    list: (start) => this.list(start, false),
    arguments: (start) => this.list(start, true),
    amount: (start) => this.amounts(start),
    number: (start) => numberAt(this.text, start),
    unit: (start) => this.unit(start),
    percent: (start) => this.amountOf("percent", start),
    power: (start) => this.amountOf("power", start),
    duration: (start) => this.amountOf("time", start),
  };

  constructor(
    private readonly text: string,
    private readonly names: ReadonlyMap<string, Piece> = new Map(),
  ) {}

  /** Where the words end, if they are there. */
  skip(words: string, start: number): number | undefined {
    const match = at(patternFor(words), this.text, start);
    return match && start + match[0].length;
  }

  /** `given` fills the first of the expression's places. */
  form([words, expression, unit]: Form, start: number, given?: Piece): Piece | undefined {
    const filled = given ? [given] : [];
    let end: number | undefined = start;
    for (const [index, part] of words.split(/<(\w+)>/).entries()) {
      const piece: Piece | undefined = index % 2 ? this.hole(part, end) : undefined;
      if (piece) filled.push(piece);
      end = index % 2 ? piece?.end : part ? this.skip(part, end) : end;
      if (end === undefined) return undefined;
    }
    const fill = (template: string) =>
      template.replace(PLACE, (_, argument, other) => {
        const piece = filled[(argument ?? other) - 1] ?? { text: "", end: 0 };
        return argument ? piece.text : operand(piece);
      });
    const loose = /^\$\d$/.test(expression) ? filled.some((piece) => piece.loose) : !/^\w+\(.*\)$/.test(expression);
    return { text: fill(expression), end, loose, unit: unit ? fill(unit) : given?.unit };
  }

  hole(name: string, start: number): Piece | undefined {
    const key = `${name} ${start}`;
    if (!this.known.has(key) && this.depth < DEEPEST) {
      this.depth++;
      this.known.set(key, this.holes[name]?.(start));
      this.depth--;
    }
    return this.known.get(key);
  }

  private sum(start: number): Piece | undefined {
    let left = this.hole("term", start);
    let last = "";
    for (let first = true; left; first = false) {
      const from: number = left.end;
      // "2(3 + 4)" is a product, but people disagree on "6/2(1 + 2)".
      const implied = this.text[from] === "(" && last !== "/" ? [{ operator: "*", end: from }] : [];
      const written = OPERATORS.map(([words, operator]) => ({ operator, end: this.skip(` (?:${words}) `, from) }));
      const next = [...written, ...implied].find(({ end }) => end !== undefined);
      const right = next?.end === undefined ? undefined : this.hole("term", next.end);
      if (!next || !right) break;
      last = next.operator;
      left = { text: `${first ? operand(left) : left.text} ${last} ${operand(right)}`, end: right.end, loose: true };
    }
    return left;
  }

  /** Without brackets, "the sum of 2 and 3 times 4" has two readings, and is not taken. */
  private list(start: number, bracketed: boolean): Piece | undefined {
    const items: string[] = [];
    let [end, open] = [start, false];
    for (let from: number | undefined = start; from !== undefined; from = this.skip(" (?:, and|,|and|&) ", end)) {
      const item = this.hole("sum", from);
      if (!item) break;
      items.push(item.text);
      [end, open] = [item.end, item.end !== this.hole("term", from)?.end];
    }
    return items.length > 1 && (bracketed || !open) ? { text: items.join(", "), end } : undefined;
  }

  private term(start: number): Piece | undefined {
    const signed = this.skip("-|minus ", start);
    if (signed !== undefined) {
      const inner = this.hole("term", signed);
      return inner && { text: `-${operand(inner)}`, end: inner.end, loose: true };
    }
    const base = this.primary(start);
    if (!base) return undefined;
    for (const form of POWERS) {
      const raised = this.form(form, base.end, base);
      // "5 m squared" may be 5 m² or 25 m².
      if (raised) return /^[\d.]+ \D/.test(base.text) && !base.loose ? undefined : raised;
    }
    return base;
  }

  private primary(start: number): Piece | undefined {
    const word = at(/[\p{L}_][\p{L}\d_]*/uy, this.text, start)?.[0] ?? "";
    const named = this.names.get(word);
    if (named) return { ...named, end: start + word.length };
    for (const form of OPERANDS) {
      const piece = this.form(form, start);
      if (piece) return piece;
    }
    const bracketed = this.form(["\\( <sum> \\)", "$1"], start);
    if (bracketed) return { ...bracketed, loose: bracketed.loose || bracketed.text.includes(" ") };
    const that = this.skip(
      "(?:that|this|the)(?: (?:last|previous))? (?:result|answer|number|figure)|that|this|it",
      start,
    );
    if (that !== undefined) return { text: THAT, end: that };
    const pi = this.skip("pi|π", start);
    return pi === undefined ? this.hole("amount", start) : { text: "pi", end: pi };
  }

  private unit(start: number): Piece | undefined {
    const afterNumber = /\d ?$/.test(this.text.slice(Math.max(0, start - 2), start));
    const unit = unitAt(this.text, start) ?? (afterNumber ? reciprocalAt(this.text, start) : undefined);
    const words = this.text.slice(start, unit?.end).split(/[^\p{L}]+/u);
    if (!unit || unit.powers.size === 0 || words.some((word) => this.names.has(word))) return undefined;
    return { text: writeUnit(unit.powers), end: unit.end };
  }

  /** "5 ft 10 inches" and "2 hours 30 minutes" are sums. */
  private amounts(start: number): Piece | undefined {
    const first = this.amount(start);
    const dimension = dimensionOf(first);
    if (!first || !["length", "mass", "time"].includes(dimension ?? "")) return first;
    const from = this.skip(" ", first.end) ?? first.end;
    const rest = this.hole("amount", from);
    if (!rest || dimensionOf(rest) !== dimension) return first;
    return { text: `${first.text} + ${rest.text}`, end: rest.end, loose: true };
  }

  private amount(start: number): Piece | undefined {
    const sign = at(/[$€£¥₹]/y, this.text, start)?.[0] ?? "";
    const number = numberAt(this.text, start + sign.length);
    if (!number) return undefined;
    const inches = this.skip(" in(?= (?:in|into|to) )", number.end);
    // A currency's sign comes before the number, but is read as if it began the unit: "$3 per kg".
    const after = sign ? sign + this.text.slice(number.end, number.end + 60) : undefined;
    const money = after ? unitAt(after, 0) : undefined;
    if (sign) return money && { text: withUnit(number.text, money.powers), end: number.end + money.end - 1 };
    const unit = inches ? { text: "inch", end: inches } : this.hole("unit", this.skip(" ", number.end) ?? number.end);
    return unit ? { text: withUnit(number.text, powersOf(unit.text)), end: unit.end } : number;
  }

  private amountOf(dimension: string, start: number): Piece | undefined {
    const amount = this.hole("amount", start);
    return dimensionOf(amount) === dimension ? amount : undefined;
  }
}
