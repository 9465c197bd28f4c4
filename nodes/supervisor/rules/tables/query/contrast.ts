import { rowsOf } from "../../../../../services/query/words/values.js";
import type { TableInfo } from "../../../../../state/catalogue.js";
import type { Combination, Filter, Group, Measure } from "../../../../../state/query.js";
import { fieldOf } from "../schema.js";
import { is, type Place, spanOf, type Token, tagged, Unclear } from "../tokens.js";
import { INCURRED } from "../words/concepts.js";
import type { Draft } from "./draft.js";
import { relate } from "./related.js";

/** The measure over only the rows that meet the filters. */
export function within(measure: Measure, filters: Filter[]): Measure {
  if ("left" in measure)
    return { ...measure, left: within(measure.left, filters), right: within(measure.right, filters) };
  if ("of" in measure) return { ...measure, of: within(measure.of, filters) };
  return { ...measure, where: [...(measure.where ?? []), ...filters] };
}

const JOINED = { per: "ratio", divided: "ratio", minus: "difference", plus: "add" } as const;

/** "Cost per kg, using total cost over total weight" says one ratio twice. */
function dropRestatedRatio(draft: Draft): void {
  const figures = draft.all("measure");
  const [first, , again, last] = figures;
  const spelled = figures.map(({ measure }) => JSON.stringify({ ...measure, unit: undefined }));
  if (!first || !again || !last || spelled.slice(0, 2).join() !== spelled.slice(2).join()) return;
  const word = draft.beside(again, 1);
  const divides = tagged(word, "divided") || (word && /^over$/i.test(draft.typed(word)));
  if (divides && draft.beside(again, 2) === last && draft.has("per")) draft.drop(again, word, last);
}

/** A rate is of the rows that give both amounts. A fee that is left empty was not charged, so its row still counts. */
function overSameRows(draft: Draft, table: TableInfo, left: Measure, right: Measure): [Measure, Measure] {
  const [above, below] = [left, right].map((each) =>
    each.fn === "sum" ? draft.scope.schema.place(each.column, table) : undefined,
  );
  if (above && below && below.table !== table && draft.scope.schema.toOne(table, below.table))
    draft.note(`The ${below.column.label} is only that of ${rowsOf(below.table)} that have ${rowsOf(table)}.`);
  if (above?.table !== table || below?.table !== table) return [left, right];
  const given = (measure: Measure, other: Place) =>
    other.column.missing ? within(measure, [{ column: fieldOf(other), op: "present" }]) : measure;
  return [given(left, below), INCURRED.test(above.column.label) ? right : given(right, above)];
}

/** "cost per kg", "income minus costs", "the ratio of height to width", "bags and boxes together" */
export function combineFigures(draft: Draft): void {
  dropRestatedRatio(draft);
  const [left, right, third] = draft.all("measure");
  if (!left || !right || third) return;
  const between = draft.tokens.slice(draft.tokens.indexOf(left) + 1, draft.tokens.indexOf(right));
  const operator = between.find((token) => tagged(token, "per", "divided", "minus", "plus"));
  const word =
    operator ??
    draft.word("ratio", "difference", "together", "share") ??
    between.find((token) => tagged(token, "than"));
  if (!is(word, "word")) return;
  const { tag } = word;
  const compare = tag === "than" ? draft.all("compare")[0] : undefined;
  let fn: Combination["fn"] =
    tag === "together" ? "add" : tag === "share" ? "percent" : tag === "ratio" ? "ratio" : "difference";
  if (tag === "per" || tag === "divided" || tag === "minus" || tag === "plus") fn = JOINED[tag];
  if (fn === "add" && [left, right].some(({ measure }) => measure.fn !== "sum" && measure.fn !== "count")) return;
  // "Average fare per km" is all the fares over all the distance.
  const overall =
    tag === "per" && left.measure.fn === "mean" && right.measure.fn === "sum"
      ? { ...left.measure, fn: right.measure.fn }
      : undefined;
  if (
    tag === "per" &&
    !overall &&
    [left, right].some(({ measure }) => !["sum", "count", "distinct"].includes(measure.fn))
  )
    throw new Unclear(word);
  // Each side keeps the conditions that stand with it, when both have some.
  const filters = draft.all("filter").filter(({ timed, inherited }) => !timed && !inherited);
  const [first, second] = [
    filters.filter(({ start }) => start < (operator ?? right).start),
    filters.filter(({ start }) => start >= (operator ?? right).start),
  ];
  const separate = first.length > 0 && second.length > 0;
  if (
    !separate &&
    first.length > 0 &&
    left.table === right.table &&
    JSON.stringify(left.measure) === JSON.stringify(right.measure)
  )
    throw new Unclear(word);
  const side = ({ table, measure }: Token<"measure">, own: Token<"filter">[]) =>
    separate ? within(measure, relate(table, own, draft.scope.schema)) : measure;
  const stated = [side({ ...left, measure: overall ?? left.measure }, first), side(right, second)] as const;
  const sides = (tag === "per" || tag === "share") && !separate ? overSameRows(draft, left.table, ...stated) : stated;
  const [minuend, subtrahend] = compare?.op === "<" ? [sides[1], sides[0]] : sides;
  draft.drop(right, word, compare, draft.word("between"), ...(separate ? filters : []));
  draft.replace(left, {
    kind: "measure",
    table: left.table,
    measure: { fn, left: minuend, right: subtrahend },
    ...spanOf(left, right),
  });
}

const startOf = (filter: Filter) =>
  "period" in filter
    ? filter.period.from
    : "value" in filter && typeof filter.value === "number"
      ? String(filter.value)
      : undefined;

/** Differences, changes and ratios between two sets of rows. */
function twoSides(draft: Draft, root: TableInfo, figure: Token<"measure">): boolean {
  const moves = draft.word("change", "rise", "fall");
  const filters = draft.all("filter");
  const pair =
    filters.find(({ sides, negated }) => sides?.length === 2 && !negated) ?? filters.find(({ ends }) => ends);
  const compare = draft.all("compare").find(({ op }) => op === ">" || op === "<");
  const word =
    moves ??
    draft.word("difference", "ratio") ??
    (pair?.joiner === "minus" ? pair : pair?.joiner === "than" && draft.has("much", "share") ? compare : undefined) ??
    (pair?.joiner === "than" && figure.measure.fn !== "mean" && /^how many/i.test(draft.typed(figure))
      ? compare
      : undefined);
  const sides = pair?.sides ?? pair?.ends;
  // Nothing changes from one side "or" the other.
  if (!word || !pair || !sides || (moves && pair.joiner === "or")) return false;
  const side = (filter: Filter) =>
    within(figure.measure, relate(root, [{ ...pair, filter, joiner: undefined }], draft.scope.schema));
  const backward = moves
    ? pair.timed
      ? (startOf(sides[0] ?? pair.filter) ?? "") < (startOf(sides[1] ?? pair.filter) ?? "")
      : true
    : false;
  const [left, right] = (backward ? sides.toReversed() : sides).map(side);
  if (!left || !right) return false;
  const percent = draft.takeWords("share") && !draft.has("overall");
  const difference: Measure =
    compare?.op === "<" && !moves ? { fn: "difference", left: right, right: left } : { fn: "difference", left, right };
  const change: Measure = { fn: "change", left, right };
  const measures = tagged(word, "ratio")
    ? [{ fn: "ratio", left, right } as const]
    : percent
      ? [change]
      : moves && figure.measure.fn !== "named"
        ? [difference, change]
        : [difference];
  // "Fell the most" is the lowest change.
  for (const extreme of tagged(moves, "fall") ? draft.all("extreme") : [])
    draft.replace(extreme, { ...extreme, direction: extreme.direction === "desc" ? "asc" : "desc" });
  if (tagged(moves, "change") && draft.all("extreme").length > 0)
    throw new Unclear(moves ?? pair, "Does {} mean a rise or a fall?", ["increase", "decrease"]);
  draft.drop(pair, compare);
  draft.takeWords("change", "rise", "fall", "difference", "ratio", "how", "between", "compare", "or");
  draft.replace(figure, ...measures.map((measure) => ({ ...figure, measure, counted: undefined })));
  return true;
}

/** Reads what sets rows against each other. Gives the grouping that has a row for each side, if there is one. */
export function readContrast(draft: Draft, root: TableInfo): Group[] {
  const figures = draft.all("measure");
  const spelled = figures.map(({ measure }) => JSON.stringify(measure));
  // "The average A against the average B" says its measure twice.
  draft.drop(...figures.filter((_, index) => spelled.indexOf(spelled[index] ?? "") < index));
  const [figure, ...others] = draft.all("measure");
  if (!figure || (others.length === 0 && twoSides(draft, root, figure))) return [];
  const lists = draft.all("filter").filter(({ sides, negated, inherited }) => sides && !negated && !inherited);
  const averaged =
    !["count", "sum", "distinct"].includes(figure.measure.fn) &&
    !draft.has("together") &&
    draft.all("group").length === 0 &&
    !draft.subject;
  const ranked = draft.all("extreme").length > 0 && !draft.subject;
  const told = lists.filter(({ joiner }) => joiner === "versus" || joiner === "than");
  const asked = draft.has("compare", "each", "split") || ranked;
  const compared =
    told.length > 0
      ? told
      : asked
        ? lists.slice(0, 1)
        : lists.filter(
            ({ joiner, picks, filter }) => averaged && joiner === "and" && picks && (picks.part || !("any" in filter)),
          );
  const grouped = draft.all("group").length > 0 || draft.subject;
  if (compared.length > 0 || grouped || others.length > 0) draft.takeWords("compare", "how", "between", "versus");
  if (draft.all("group").some(({ by }) => is(by, "time"))) draft.takeWords("change", "how");
  if (compared.length === 0) return [];
  draft.takeWords("each", "split", "or");
  draft.drop(...draft.all("compare"));
  return compared.flatMap((list) => {
    const periods = list.sides?.some((side) => "period" in side);
    if (list.picks && (list.picks.part || !periods)) return [list.picks];
    if (ranked) throw new Unclear(list);
    draft.drop(list);
    for (const each of draft.all("measure")) {
      draft.replace(
        each,
        ...(list.sides ?? []).map((side) => ({
          ...each,
          measure: within(each.measure, relate(root, [{ ...list, filter: side }], draft.scope.schema)),
        })),
      );
    }
    return [];
  });
}
