import { readUnit } from "../../../../../services/units/spellings.js";
import { isAmount } from "../schema.js";
import { type Bound, hasWord, is, type Token, tagged } from "../tokens.js";
import { type Cursor, type Rule, typed } from "./cursor.js";

const bounded = (at: Cursor, bound: Bound): Token[] => [{ kind: "bound", bound, ...at.span }];

/** "90th percentile" */
const percentile: Rule = (at) => {
  const number = at.take("number");
  if (!number || !at.word("percentile") || number.value < 0 || number.value > 100) return undefined;
  return [{ kind: "fn", fn: "percentile", percentile: number.value, ...at.span }];
};

/** "5 kg", "20 percent" */
const quantity: Rule = (at) => {
  const number = at.take("number");
  const unit = at.word("share") ? readUnit("%") : at.take("unit")?.unit;
  return number && unit && !number.unit && [{ ...number, unit, ...at.span }];
};

/** "between 2 and 4 kg" */
const range: Rule = (at) => {
  const opener = at.word("between", "from");
  const low = at.take("number");
  const high = (opener === "between" ? at.word("and", "to") : at.word("to")) && at.take("number");
  if (!low || !high || (low.unit && high.unit && low.unit !== high.unit)) return undefined;
  const values = [low.value, high.value].sort((a, b) => a - b);
  return bounded(at, { op: "between", values, unit: high.unit ?? low.unit });
};

/** "more than 5", "5 or more" */
const comparison: Rule = (at) => {
  const compare = at.take("compare");
  at.words("than", "of");
  const number = at.take("number");
  if (!number || number.ordinal) return undefined;
  const tail = compare ? undefined : at.word("orMore", "orLess");
  const op = compare?.op ?? (tail && (tail === "orMore" ? ">=" : "<="));
  return (
    op && (compare || at.span.start === number.start) && bounded(at, { op, values: [number.value], unit: number.unit })
  );
};

/** "above average", "heavier than the average parcel", "above the overall return rate" */
const yardstick: Rule = (at, scope) => {
  const compare = at.take("compare");
  const than = at.word("than");
  const overall = at.word("overall");
  const statistic = at.take("fn");
  const fn = statistic?.fn;
  if (!compare || (fn ? fn !== "mean" && fn !== "median" : !overall)) return undefined;
  // "Warmer on average" and "warmer overall" set no yardstick.
  if (!than && (statistic ? /^on\b/i.test(typed(scope, statistic)) : !at.next)) return undefined;
  // "A higher average price" compares groups with each other.
  if (
    !than &&
    hasWord([...at.earlier.slice(-1)], "have", "with") &&
    is(at.next, "column") &&
    (hasWord(at.later, "or", "than", "versus") ||
      /^(higher|lower|greater|larger|smaller)$/i.test(typed(scope, compare)))
  )
    return undefined;
  const saidBefore = (token?: Token<"column" | "measure">) =>
    at.earlier.some((each) =>
      is(each, "column") && is(token, "column")
        ? each.column === token.column
        : is(each, "measure") && is(token, "measure") && JSON.stringify(each.measure) === JSON.stringify(token.measure),
    );
  at.attempt(() => saidBefore(at.take("column", "measure")));
  if (than) at.attempt(() => at.take("table")?.plural === false);
  return bounded(at, { op: compare.op, values: [], average: fn === "median" ? fn : overall ? "overall" : "average" });
};

/** "more pages than average" is "pages more than average". */
const splitYardstick: Rule = (at) => {
  const [compare, column] = [at.take("compare"), at.take("column")];
  return (
    compare &&
    column &&
    isAmount(column.column) &&
    tagged(at.next, "than") &&
    is(at.later[1], "fn") && [column, compare]
  );
};

/** "top 5", "the 3 heaviest", "which 3 depots" */
const limit: Rule = (at) => {
  const number = at.take("number");
  if (!number || number.unit || number.ordinal || !Number.isSafeInteger(number.value) || number.value < 1)
    return undefined;
  const ranked = is(at.before, "extreme") || is(at.next, "extreme") || (is(at.before, "column") && at.before.implied);
  const opens = at.earlier.every((token) => tagged(token, "which", "show", "is", "who", "only", "and", "again"));
  const noun = is(at.next, "table", "column", "time", "value");
  return (ranked || (opens && noun)) && [{ kind: "limit", limit: number.value, ...at.span }];
};

/** "with 3 bedrooms", "exactly 2 orders" */
const exactly: Rule = (at) => {
  const number = at.take("number");
  const counts =
    (is(at.next, "column") && (isAmount(at.next.column) || at.next.plural)) ||
    is(at.next, "table") ||
    tagged(at.next, "distinct");
  const opened = tagged(at.before, "with", "have", "is", "only", "verb");
  return (
    number && !number.ordinal && counts && opened && bounded(at, { op: "=", values: [number.value], unit: number.unit })
  );
};

export const BOUNDS: Rule[] = [percentile, quantity, range, comparison, splitYardstick, yardstick, limit, exactly];
