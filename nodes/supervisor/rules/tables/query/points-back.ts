import { isFlag } from "../schema.js";
import { hasWord, is, ofKind, type Token, tagged } from "../tokens.js";

/** "Who checked it?" and "when was it sent?" name nothing that the pronoun could stand for. */
export const asksAboutIt = (tokens: Token[]): boolean =>
  tagged(tokens[0], "who", "when") &&
  tokens.length <= 4 &&
  hasWord(tokens, "those") &&
  ofKind(tokens, "period", "extreme").length === 0;

/** "For late orders" is a condition and its noun, and asks nothing. */
export const onlyDescribes = ([first, ...rest]: Token[]): boolean =>
  tagged(first, "for", "in", "from") &&
  is(rest.at(-1), "table") &&
  rest.length > 1 &&
  rest
    .slice(0, -1)
    .every(
      (token) =>
        is(token, "value", "filter") || (is(token, "column") && isFlag(token.column)) || tagged(token, "and", "or"),
    );

/** The amount inside the superlative of "which is lightest?", which does not say of what. */
export function bareSuperlative(tokens: Token[]): Token<"column"> | undefined {
  const [which, verb, extreme, amount, more] = tokens.filter((token) => !tagged(token, "and", "ones", "those", "of"));
  const fits = tagged(which, "which") && tagged(verb, "is") && is(extreme, "extreme") && !more;
  return fits && is(amount, "column") && amount.implied ? amount : undefined;
}

/** True when the words point back at an earlier question: "and in May?", "only those", "their orders". */
export function pointsBack(tokens: Token[], text: string): boolean {
  const [first] = tokens;
  const noun = tokens.findIndex((token) => is(token, "table", "column", "value", "measure"));
  const early = noun < 0 ? tokens : tokens.slice(0, noun);
  const demonstrative = tokens.some(
    (token, index) => tagged(token, "those") && tagged(tokens[index - 1], "of", "for", "in", "from"),
  );
  // In "how many vans do they have", nothing before "they" can be what it stands for.
  const they =
    /^(?:how many|how much|which|what)(?: [\w-]+){1,3} (?:do|does|did|have|had|are|were) (?:they|those|these|it have)\b/i;
  // With one noun before it, as in "which vans carried them", a pronoun cannot stand for that noun.
  const pronoun = tokens.findIndex((token) => tagged(token, "those") && /^the[my]/i.test(text.slice(token.start)));
  const lead = tokens.slice(0, Math.max(pronoun, 0));
  const foreign =
    ofKind(lead, "table", "column").length === 1 && !hasWord(lead, "and", "comma", "when", "that", "who", "with");
  // A bare "which depots?" asks about the rows just shown.
  const bare =
    tagged(first, "which") &&
    is(tokens[1], "table", "column") &&
    (tokens.length === 2 || (tokens.length === 4 && /\b(involved|affected)\W*$/i.test(text)));
  // "Which depot had the most?" does not say of what.
  const last = tokens.at(-1);
  const unranked = tagged(first, "which", "who") && is(last, "extreme") && last.amount && tagged(tokens.at(-2), "have");
  return (
    foreign ||
    unranked ||
    onlyDescribes(tokens) ||
    bareSuperlative(tokens) !== undefined ||
    (tagged(first, "for", "in") && tagged(tokens[1], "all") && tokens.length === 3) ||
    (hasWord(tokens, "gaps") && ofKind(tokens, "value", "period", "column").length === 0) ||
    asksAboutIt(tokens) ||
    (bare && !/^what/i.test(text) && !/\b(do|there)\b/i.test(text)) ||
    (they.test(text) && !hasWord(tokens, "and", "comma")) ||
    tagged(first, "and", "only", "except", "next") ||
    (hasWord(tokens, "ones") && !tokens.some((token) => is(token, "table"))) ||
    hasWord(early, "again", "those", "their") ||
    demonstrative ||
    hasWord(tokens.slice(-1), "again") ||
    (hasWord(early, "split", "sort") && hasWord(early, "that"))
  );
}

/** True when the words cannot stand alone: "by month", "in 2020", "top 3". */
export function isFragment(tokens: Token[]): boolean {
  const head = (token: Token, index: number) =>
    is(token, "table", "column", "measure", "filter", "unit") &&
    !hasWord(tokens.slice(0, index), "by", "per", "each") &&
    !(is(token, "column") && is(tokens[index + 1], "value", "compare", "number")) &&
    !(is(token, "unit") && index > 0);
  // "How many were late?" leaves out what it counts.
  const [figure, verb] = tokens.slice(tagged(tokens[0], "which") ? 1 : 0);
  const elided =
    tagged(figure, "count", "share") &&
    (tagged(verb, "is", "have") || (is(verb, "column") && isFlag(verb.column) && verb === tokens.at(-1)));
  if (elided && ofKind(tokens, "table").length === 0 && !hasWord(tokens, "rows")) return true;
  return (
    !tokens.some(head) &&
    !hasWord(tokens, "rows") &&
    !(hasWord(tokens, "count", "much") && tokens.some((token) => is(token, "value", "period")))
  );
}
