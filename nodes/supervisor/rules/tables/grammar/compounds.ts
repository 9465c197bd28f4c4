import { isAmount, isSampled, unitOf } from "../schema.js";
import { is, spanOf, type Token, tagged, Unclear } from "../tokens.js";
import { isPast } from "../words/verbs.js";
import { type Rule, typed } from "./cursor.js";

type Column = Token<"column">;

const dimensionOf = ({ column }: Column) => unitOf(column)?.dimension;
const isNamedAmount = (token: Token | undefined): token is Column =>
  is(token, "column") && isAmount(token.column) && !token.implied;
const isDegree = (token: Token | undefined): token is Column =>
  is(token, "column") && isAmount(token.column) && token.implied === true;
const areAlike = (degree: Column, named: Column) =>
  degree.column !== named.column && dimensionOf(named) !== undefined && dimensionOf(named) === dimensionOf(degree);

/** "the longest delay" and "the shortest average delay" go by the delay, whatever else has a length. */
const degreeThenAmount: Rule = (at, { text }) => {
  const [degree, fn, named] = [at.take("column"), at.take("fn"), at.take("column")];
  if (!isDegree(degree) || !isNamedAmount(named) || degree.column === named.column) return undefined;
  if (text.slice(degree.end, (fn ?? named).start).trim()) return undefined;
  // In "what did the longest cost", the second word is a verb.
  const isLength =
    /^(long|short)/i.test(text.slice(degree.start)) &&
    /^(time|length)$/.test(dimensionOf(named) ?? "time") &&
    !/^(cost|pric|weigh|earn|rated|charge)/i.test(text.slice(named.start));
  if (!isLength && !areAlike(degree, named)) return undefined;
  return fn ? [fn, named] : [{ ...named, implied: true, ...at.span }];
};

/** "a delay longer than an hour", "was delayed longest" */
const amountThenDegree: Rule = (at) => {
  const named = at.take("column");
  const words = at.many(() => tagged(at.next, "is", "not", "that") && at.take("word"));
  const [extreme, degree] = [at.take("extreme"), at.take("column")];
  if (!isNamedAmount(named) || !isDegree(degree) || is(at.next, "table")) return undefined;
  if (!areAlike(degree, named) && (extreme || degree.column !== named.column)) return undefined;
  return extreme ? [...words, extreme, { ...named, implied: true, ...spanOf(degree) }] : [named, ...words];
};

/** "longer than 3 days to ship" */
const degreeThenBound: Rule = (at) => {
  const degree = at.take("column");
  const bound = [at.take("compare"), tagged(at.next, "than") && at.take("word"), at.take("number"), at.take("unit")];
  if (!isDegree(degree) || !bound.every(Boolean) || !isNamedAmount(at.next)) return undefined;
  return areAlike(degree, at.next) && bound.flatMap((token) => token || []);
};

/** In "limit breach", for the flag `limit breached`, each word names the same column. */
const namedTwice: Rule = (at) => {
  const [first, second] = [at.take("column"), at.take("column")];
  if (!first || first.column !== second?.column || first.implied || second.implied) return undefined;
  return first.column.role !== "time" && !isAmount(first.column) && [{ ...first, ...at.span }];
};

/** "Water cost" is one thing, and not the water and some other cost. */
const unknownCompound: Rule = (at, scope) => {
  const [first, second] = [at.take("column"), at.take("column")];
  if (!isNamedAmount(first) || !isNamedAmount(second) || first.column === second.column) return undefined;
  const [lead, head] = [typed(scope, first), typed(scope, second)];
  const isVerb = first.plural || [lead, head].some(isPast) || /ing$/i.test(head);
  const isList = isSampled(first.table) || is(at.before, "column") || is(at.next, "column");
  if (isVerb || isList || scope.text.slice(first.end, second.start) !== " ") return undefined;
  const labels = [first.column.label, second.column.label];
  throw new Unclear(at.span, `No column holds {}. The data has the ${labels.join(" and the ")}.`, labels);
};

/** Two words for columns that stand together and mean one thing. */
export const COMPOUNDS: Rule[] = [degreeThenAmount, amountThenDegree, degreeThenBound, namedTwice, unknownCompound];
