import { isAmount } from "../schema.js";
import { is, type Span, type Token, tagged } from "../tokens.js";
import { type Edge, Neighbours } from "./edges.js";

const PREAMBLE =
  /^(?:(?:hi|hello|hey),? )?(?:i['’]?m|i am|we['’]re|we are) (?:writing|preparing|drafting|putting together|working on|doing|making|finishing) [^,.?]{1,60}?(?:[,.]| and| so)(?= (?:and |so )?(?:i |we |need|want|would|can|could|what|how|which|who|show|give))/gi;
const PURPOSE =
  /^(?:(?:hi|hello|hey),? )?for (?:my|our|a|the) (?:\w+ )?(?:report|review|audit|presentation|meeting|talk|slides?|paper|boss)(?:,|(?= (?:i|we|can|could) ))/gi;
const TITLE = /\b(?:Dr|Mr|Mrs|Ms|Prof)\b(?=\.? \p{Lu})/gu;
const SCOPE =
  /\b(?:in|of|across|on|from|according to) (?:the|our|my|this) (?:whole |entire )?(catalog(?:ue)?|collection|trial|study|experiment|survey|sensors|system|spreadsheet|sheet|list|log|export|data set|company|business|organi[sz]ation)\b/gi;

const spansOf = (matches: Iterable<RegExpExecArray>): Span[] =>
  [...matches].map(({ 0: words, index }) => ({ start: index, end: index + words.length }));

/** Words about the asker or about the data as a whole. They are passed over only if none of them could be a condition. */
export function asidesIn(text: string, edges: Edge[]): Span[] {
  const tokens = edges.flatMap((edge) => edge.tokens);
  const meaningful = ({ start, end }: Span) =>
    /\s\p{Lu}\p{L}/u.test(text.slice(start, end)) ||
    tokens.some(
      (token) =>
        token.start < end &&
        token.end > start &&
        (is(token, "column", "table", "filter", "measure", "period", "hours", "cycle", "time", "number") ||
          (is(token, "value") && !token.shy) ||
          tagged(token, "not", "no", "except", "only")),
    );
  const after = ({ end }: Span) => tokens.filter(({ start }) => start === end + 1);
  const around = new Neighbours(edges);
  const grouped = /\b(which|who|by|per|each)\b/i.test(text);
  const isOneRow = (noun: Token) =>
    is(noun, "table") ? !noun.plural : is(noun, "column") && isAmount(noun.column) && !grouped;
  // "The largest single order" is the largest order. Among groups, the word would set one row against a total.
  const stresses = edges.flatMap((edge) => {
    const [first] = edge.tokens;
    if (!is(first, "extreme")) return [];
    if (/\bsingle $/i.test(text.slice(0, first.start)) && around.after(edge).some(isOneRow))
      return [{ start: first.start - "single ".length, end: first.start - 1 }];
    const span = { start: first.end + 1, end: first.end + " single".length };
    return /^ single /i.test(text.slice(first.end)) && after(span).some(isOneRow) ? [span] : [];
  });
  const pieces = spansOf(text.matchAll(/\bpieces? of\b/gi)).filter((span) =>
    after(span).some((noun) => is(noun, "table")),
  );
  return [PREAMBLE, PURPOSE, TITLE, SCOPE]
    .flatMap((pattern) => spansOf(text.matchAll(pattern)))
    .concat(stresses, pieces)
    .filter((span) => !meaningful(span));
}
