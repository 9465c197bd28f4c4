import type { Filter } from "../../../../../state/query.js";
import { hasWord, is, spanOf, type Token, tagged, Unclear } from "../tokens.js";
import { GLUE, type Tag } from "../words/english.js";
import { type Rule, typed } from "./cursor.js";
import { opposite } from "./filters.js";

const JOINERS: Tag[] = ["versus", "than", "minus", "or", "and", "comma"];
const DENIES = /^(?:not?|without)\b(?! (?:more|less|fewer) than)/i;

/** One filter that any of the alternatives meets. */
function anyOf(sides: Filter[]): Filter {
  const [first] = sides;
  const values = sides.map((side) => ("op" in side && (side.op === "=" || side.op === "in") ? side.value : undefined));
  const listed = [...new Set(values.flatMap((value) => value ?? []))];
  return first && "op" in first && !values.includes(undefined) ? { ...first, op: "in", value: listed } : { any: sides };
}

const sameColumn = (a: Token<"filter">, b: Token<"filter">) =>
  a.picks &&
  a.picks.column === b.picks?.column &&
  (a.picks.part === b.picks.part || ("period" in a.filter && "period" in b.filter));

/** "red, green or blue", "in 2020 than in 2019" */
const alternatives: Rule = (at) => {
  const both = at.word("both", "either", "between");
  const first = at.take("filter");
  if (!first) return undefined;
  const contrast = hasWord(at.tokens, "compare", "ratio", "change", "rise", "fall");
  const rest = at.many(() => {
    // In "did Leeds sell more vans than York", the sides lie apart.
    const than = at.later.findIndex((token) => tagged(token, "than"));
    const apart = than > 0 && !at.later.slice(0, than).some((token) => is(token, "filter"));
    const opposed = hasWord(at.tokens, "ratio", "compare", "versus");
    const shared = is(at.next, "table") || (is(at.next, "measure") && opposed);
    const joined =
      tagged(at.later[1], ...JOINERS, "to") || (hasWord(at.tokens, "compare") && tagged(at.later[1], "with"));
    const passed = at.later.slice(0, apart ? than : Number(shared && joined));
    at.position += passed.length;
    const words = at.words(...JOINERS, ...GLUE, "by", "compare", "those");
    const joiner =
      JOINERS.find((tag) => words.includes(tag)) ??
      (contrast && (words.includes("to") || words.includes("with")) ? "versus" : undefined);
    const next = at.take("filter");
    const denied =
      next &&
      at.later.some(
        (token) => is(token, "table") && token.negated && token.start <= next.start && token.start > first.start,
      );
    return joiner && next && !denied && sameColumn(first, next) && { joiner, next, passed };
  });
  if (rest.length === 0) return undefined;
  const items = [first, ...rest.map(({ next }) => next)];
  const sides = items.map(({ filter }) => filter);
  const joiner = both === "both" ? both : rest.at(-1)?.joiner;
  const picks = items.every((item) => item.picks?.part === first.picks?.part) ? first.picks : undefined;
  return [
    { ...first, filter: anyOf(sides), sides, joiner, picks, ends: undefined, ...at.span },
    ...rest.flatMap(({ passed }) => passed),
  ];
};

/** "did not go to Leeds", "except red and blue" */
const negation: Rule = (at, scope) => {
  const tag = at.word("not", "non", "except", "no");
  if (!tag) return undefined;
  const words = at.words(...GLUE, "by", "those", "contains");
  const condition = at.take("filter");
  if (!condition) return undefined;
  // "Except vans in Leeds" leaves out either Leeds's vans, or all vans and all that is not in Leeds.
  const [place, setting] = at.later;
  const excludes = tag === "except" || (words.length === 0 && at.earlier.every(({ end }) => end === 0));
  if (excludes && tagged(place, "in") && is(setting, "filter") && setting.picks && !setting.timed && !condition.timed)
    throw new Unclear(spanOf(at.span, setting), "I cannot tell how much {} leaves out.", [
      `in ${typed(scope, setting)}, excluding ${typed(scope, condition)}`,
    ]);
  // "Not Ann Lee" negates the whole name.
  const rest = at.many(
    () =>
      is(at.next, "filter") &&
      at.next.identifies &&
      condition.identifies &&
      at.next.table === condition.table &&
      at.take("filter"),
  );
  const filter = rest.length > 0 ? { all: [condition, ...rest].map((each) => each.filter) } : condition.filter;
  const verb: Token[] = words.length > 0 ? [{ kind: "word", tag: "have", ...at.span }] : [];
  return [
    ...verb,
    {
      kind: "filter",
      table: condition.table,
      filter,
      timed: condition.timed,
      local: condition.local,
      negated: !condition.negated,
      ...at.span,
    },
  ];
};

const plain = ({ filter, negated }: Token<"filter">) => (negated ? opposite(filter) : filter);

/** "red or heavier than 5", "neither red nor heavier than 5" */
const either: Rule = (at, scope) => {
  at.word("either");
  const first = at.take("filter");
  const rest = at.many(() => at.word("or") && at.words(...GLUE) && at.take("filter"));
  if (!first || rest.length === 0) return undefined;
  // An earlier rule has denied the first side, and "neither" denies the others too.
  const { schema, home } = scope;
  const ofOneRow = schema.toOne(home, first.table) && rest.every(({ table }) => schema.toOne(first.table, table));
  if (ofOneRow && /\bneither\b/i.test(typed(scope, first))) {
    const all = [plain(first), ...rest.map(plain).map(opposite)];
    return [{ kind: "filter", table: first.table, filter: { all }, ...at.span }];
  }
  const isDenied = (side: Token<"filter">) => side.negated || DENIES.test(typed(scope, side));
  const mixed =
    /\b(neither|nor)\b/i.test(typed(scope, at.span)) ||
    (tagged(at.before, "and") && is(at.earlier.at(-2), "filter")) ||
    (tagged(at.next, "and") && is(at.later[1], "filter"));
  if (mixed || (isDenied(first) && !rest.every(isDenied)))
    throw new Unclear(at.span, 'I cannot tell how far the "or" in {} reaches.');
  const sides = [first, ...rest].map(plain);
  return [{ kind: "filter", table: first.table, filter: { any: sides }, ...at.span }];
};

/** "paid vs unpaid", "weekends than weekdays", "red versus heavy" */
const contrast: Rule = (at) => {
  const first = at.take("filter");
  const joiner = at.word("versus", "than");
  at.words(...GLUE);
  const second = at.take("filter");
  if (!first || !joiner || !second) return undefined;
  const sides = [first, second].map(plain);
  return [{ kind: "filter", table: first.table, filter: { any: sides }, sides, joiner, ...at.span }];
};

export const LISTS: Rule[] = [alternatives, negation, either, contrast];
