import { is, type Span, tagged } from "../tokens.js";
import { type Edge, Neighbours } from "./edges.js";

const PREAMBLE =
  /^(?:(?:hi|hello|hey),? )?(?:i['’]?m|i am|we['’]re|we are) (?:writing|preparing|drafting|putting together|working on|doing|making|finishing) [^,.?]{1,60}?(?:[,.]| and| so)(?= (?:and |so )?(?:i |we |need|want|would|can|could|what|how|which|who|show|give))/i;
const PURPOSE =
  /^(?:(?:hi|hello|hey),? )?for (?:my|our|a|the) (?:\w+ )?(?:report|review|audit|presentation|meeting|talk|slides?|paper|boss)(?:,|(?= (?:i|we|can|could) ))/i;
const TITLE = /\b(?:Dr|Mr|Mrs|Ms|Prof)\b(?=\.? \p{Lu})/gu;
const SCOPE =
  /\b(?:in|across|on|from|according to) (?:the|our|my|this) (?:whole |entire )?(catalog(?:ue)?|collection|trial|study|experiment|survey|sensors|system|spreadsheet|sheet|list|log|export|data set|company|business|organi[sz]ation)\b/gi;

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
  const around = new Neighbours(edges);
  // "The single largest order" is the largest order. Before an amount, the word would set one row against a total.
  const stresses = [...text.matchAll(/\bsingle(?= )/gi)]
    .map(({ 0: word, index }) => ({ start: index, end: index + word.length }))
    .filter(({ end }) =>
      edges.some(
        (edge) =>
          is(edge.tokens[0], "extreme") &&
          edge.tokens[0].start === end + 1 &&
          around.after(edge).some((noun) => is(noun, "table") && !noun.plural),
      ),
    );
  return [PREAMBLE.exec(text) ?? [], PURPOSE.exec(text) ?? [], ...text.matchAll(TITLE), ...text.matchAll(SCOPE)]
    .flatMap((match) => ("index" in match ? [{ start: match.index, end: match.index + match[0].length }] : []))
    .concat(stresses)
    .filter((span) => !meaningful(span));
}
