import { fold } from "../../../../../services/text/words.js";
import { readUnit } from "../../../../../services/units/spellings.js";
import type { Meaning, Span } from "../tokens.js";

/** A folded word, or a symbol. `mark` is the sign that ends a word such as `A+`. */
export interface Piece extends Span {
  text: string;
  symbol: boolean;
  mark?: string;
}

const PIECE =
  /([\p{L}\p{N}][\p{L}\p{N}\p{M}]*)((?<=\p{L})[+#-]+(?![\p{L}\p{N}]))?|[<>!=]=|<>|(?<=\s)-(?=\s)|[,:;&%#*/\p{S}]/gu;

export function piecesOf(text: string): Piece[] {
  return [...text.matchAll(PIECE)].map(({ 0: all, 1: word, 2: mark, index }) => ({
    text: word ? fold(word) : all,
    symbol: !word,
    mark,
    start: index,
    end: index + all.length,
  }));
}

const SCALES: Record<string, number> = { k: 1e3, thousand: 1e3, million: 1e6, bn: 1e9, billion: 1e9, hundred: 100 };
const NUMBER =
  /(?<![\p{L}\p{N}]|\d[.,](?=\d{3}\b)|\d\.)((?<![\p{L}\p{N}])[-−])?([$€£¥₹] ?)?(\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?|\.\d+)(?: ?(k|thousand|million|bn|billion|hundred)\b)?(st|nd|rd|th)?(\p{L}*)/giu;

/** Numbers, with a currency sign before them or a unit written against them. */
export function numbersIn(text: string): (Span & { meaning: Meaning })[] {
  return [...text.matchAll(NUMBER)].flatMap(
    ({ 0: all, 1: minus, 2: sign, 3: digits = "", 4: scale = "", 5: ordinal, 6: suffix, index }) => {
      const unit = readUnit(sign ?? suffix ?? "");
      const value = Number(
        (Number(digits.replaceAll(",", "")) * (SCALES[scale.toLowerCase()] ?? 1) * (minus ? -1 : 1)).toPrecision(15),
      );
      if ((suffix && (sign || !unit)) || !Number.isFinite(value) || digits.replace(/\D/g, "").length > 15) return [];
      return [
        { start: index, end: index + all.length, meaning: { kind: "number", value, unit, ordinal: Boolean(ordinal) } },
      ];
    },
  );
}

/** The text inside each pair of quotation marks. */
export function quotesIn(text: string): Span[] {
  const quotes = text.matchAll(/["“„]([^"“”]{1,200})["”“]|(?<![\p{L}\p{N}])['‘](\S.{0,200}?)['’](?![\p{L}\p{N}])/gu);
  return [...quotes].map(({ 0: all, index }) => ({ start: index + 1, end: index + all.length - 1 }));
}
