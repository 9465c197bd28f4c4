import { rowsOf } from "../../../../../services/query/words/values.js";
import { unitFor } from "../grammar/filters.js";
import { areLinesOf } from "../grammar/lines.js";
import { aggregate } from "../grammar/measures.js";
import { befell } from "../grammar/occurrences.js";
import { fieldOf, isAmount, isDate, placesOf, unitOf } from "../schema.js";
import { hasWord, is, spanOf, type Token, tableOf, tagged, Unclear } from "../tokens.js";
import { isPeople } from "../words/concepts.js";
import type { Draft } from "./draft.js";
import { refuseValueAsAmount, rowCount, sizeOf } from "./figures.js";
import { isBareAmount } from "./subject.js";

/** Amounts that add up, and are as often meant as an average. */
const EITHER_WAY = /\b(salary|wage|pay|duration)\b/;
/** Sums of money that are averaged as a rule, and added up when "combined". */
const PRICED = /\b(price|cost|wage|salary|(credit|spending) limit)$/;
/** Amounts held at a moment, which do not add up over time. */
const HELD = /\b(population|balance|stock|inventory|headcount)\b/;

const peak = ({ direction }: Token<"extreme">, column: Token<"column">) =>
  aggregate({ fn: direction === "desc" ? "max" : "min" }, column, column);

const isHeld = (draft: Draft, { table, column }: Token<"column">) =>
  HELD.test(column.label) &&
  table.key.length === 0 &&
  draft.scope.schema.dateOf(table)?.table === table &&
  draft.all("when").length === 0;

/** "Max temperature" is the highest of a column of daily maximums. */
const peakNamed = (draft: Draft, token: Token) =>
  (["min", "max"] as const).find((fn) => new RegExp(`^${fn}(imum)? `, "i").test(draft.typed(token)));

/** What an amount named without a statistic means for many rows. */
function usualStatistic(draft: Draft, token: Token<"column">): Token<"measure"> {
  const { column } = token;
  const fn = peakNamed(draft, token);
  if (fn) return aggregate({ fn }, token, token);
  const eachRow = draft.all("group").some(({ by, per }) => per && is(by, "table") && by.table === token.table);
  if (eachRow) return aggregate({ fn: "mean" }, token, token);
  const together = draft.has("per", "divided") ? undefined : draft.word("together");
  const ofLines = is(draft.subject, "table") && areLinesOf(token.table, draft.subject.table);
  const adds = together
    ? column.additive !== false || PRICED.test(column.label)
    : ofLines && column.additive && unitOf(column)?.dimension !== "time";
  if (adds && !isHeld(draft, token)) return aggregate({ fn: "sum" }, token, token);
  const most = draft.all("extreme").some(({ amount }) => amount);
  // "The heaviest breed" may be the one with the heaviest animals, or with the most of them.
  const describesOne =
    is(draft.subject, "column", "table") && /^(heav|light|long|short)/i.test(draft.typed(token)) && token.implied;
  const asksOfOne =
    /\b(what do|what does|(does|is) (an?|one))\b/i.test(draft.scope.text) &&
    /\b(cost|weigh|earn)$/i.test(draft.typed(token));
  // Hours that are listed with another total are a total too.
  const withTotal = draft.tokens.some((other) =>
    is(other, "column")
      ? other.column.additive && !other.implied && unitOf(other.column)?.dimension !== "time"
      : is(other, "measure") && other.measure.fn === "sum",
  );
  const isTime = unitOf(column)?.dimension === "time" && !(withTotal && draft.has("and"));
  const eitherWay =
    asksOfOne ||
    (!most && !draft.has("share", "per", "much") && (EITHER_WAY.test(column.label) || isTime || describesOne));
  const overTime = draft.has("trend") || draft.all("group").some(({ by }) => is(by, "time"));
  if (column.additive === undefined ? !overTime : column.additive && eitherWay) {
    const extreme = draft.all("extreme").find(({ start }) => start === token.start);
    const lead = extreme ? (extreme.direction === "desc" ? "highest " : "lowest ") : "";
    throw new Unclear(token, "Does {} mean the total or the average?", [
      `${lead}total ${column.label}`,
      `${lead}average ${column.label}`,
      ...(token.plural && befell(token) ? [`number of ${draft.typed(token)}`] : []),
    ]);
  }
  if (!overTime && isHeld(draft, token))
    throw new Unclear(token, "{} does not add up over time. For which period do you want it?");
  if (together && !column.additive)
    throw new Unclear(together, `The ${column.label} does not add up, so I cannot give it {}.`, [
      together.start < token.start ? "average" : "on average",
    ]);
  if (!column.additive) draft.note(`I took the average ${column.label}.`);
  return aggregate({ fn: column.additive ? "sum" : "mean" }, token, token);
}

/** "The largest order" and "top 5 products" do not say by what. */
function supplyRankedAmount(draft: Draft, extreme: Token<"extreme">): void {
  const { subject, scope } = draft;
  const said = draft.tokens.some(
    (token) => is(token, "measure") || isBareAmount(token) || (is(token, "column") && isDate(token.column)),
  );
  if (!subject || said || draft.has("common")) return;
  // "The highest grade" is not the grade with the most rows.
  const graded = /^(highest|lowest) $/i.test(scope.text.slice(extreme.start, subject.start)) && is(subject, "column");
  const named = graded ? subject : draft.beside(extreme, 1);
  if (is(named, "column"))
    throw new Unclear(named, "{} holds no numbers, so I cannot rank by it. Please name the value you want.");
  const table = tableOf(subject) ?? scope.home;
  const onlyRows = isPeople(table) || !placesOf(table).some(({ column }) => column.additive);
  if (!is(subject, "table") && (onlyRows || (extreme.amount && draft.all("filter").length > 0))) {
    draft.note(`I ranked by the number of ${rowsOf(table)}.`);
    draft.tokens.push(rowCount(draft, extreme));
    return;
  }
  refuseValueAsAmount(draft, extreme, table);
  const span = { start: extreme.start, end: Math.max(extreme.end, subject.end) };
  const column = sizeOf(undefined, table, span, scope, (label, words) => `${words} by ${label}`);
  draft.replace(extreme, extreme, { ...column, ...spanOf(extreme), implied: true });
}

/** The statistic by which groups are ranked: "the warmest room", "the depot with the heaviest parcel". */
function rankedStatistic(draft: Draft, token: Token<"column">, extreme: Token<"extreme">): Token<"measure"> {
  const { column, implied } = token;
  const oneRow = draft.all("table").some(({ table, plural }) => table === token.table && !plural);
  const level = !column.additive || EITHER_WAY.test(column.label);
  const adjacent =
    !implied &&
    !extreme.weak &&
    !extreme.amount &&
    !extreme.judged &&
    Math.abs(draft.tokens.indexOf(token) - draft.tokens.indexOf(extreme)) === 1;
  if (level && adjacent && !oneRow)
    draft.note(
      `I ranked by the single ${extreme.direction === "desc" ? "highest" : "lowest"} ${column.label}, not the average.`,
    );
  return oneRow || isDate(column) || (level && adjacent) ? peak(extreme, token) : usualStatistic(draft, token);
}

/** Whether an amount with nothing to rank asks for one figure, rather than for its cells. */
function asksForFigure(draft: Draft, token: Token<"column">, ownRows: boolean): boolean {
  const { subject, scope } = draft;
  const { column, plural, total } = token;
  const contrast = draft.has(
    "compare",
    "versus",
    "than",
    "difference",
    "change",
    "rise",
    "fall",
    "ratio",
    "trend",
    "share",
    "together",
    "per",
    "divided",
    "minus",
  );
  if (contrast || draft.all("group", "measure").length > 0 || (subject && !ownRows)) return true;
  const oneRow = draft
    .all("filter")
    .some(({ identifies, table }) => identifies && scope.schema.toOne(table, token.table));
  const listed =
    subject ||
    oneRow ||
    draft.has("sort", "when") ||
    draft.all("column").some((other) => !isBareAmount(other) && !isDate(other.column));
  if (!listed && peakNamed(draft, token)) return true;
  return (
    !listed &&
    !isHeld(draft, token) &&
    column.additive === true &&
    !(plural && !column.counts && !total && draft.has("show"))
  );
}

/** True for "the highest price and weight", and not for "the highest price and its weight" or "and the weight". */
function areListed(draft: Draft, amounts: Token[]): boolean {
  const [first, last] = [amounts[0], amounts.at(-1)];
  if (!first || !last || first === last) return true;
  const between = draft.earlier(last).slice(draft.tokens.indexOf(first));
  return (
    !/\band the $/i.test(draft.scope.text.slice(0, last.start)) &&
    hasWord(between, "and", "comma", "or", "versus") &&
    !hasWord(between, "which", "their", "that", "when", "how", "much")
  );
}

/** Gives each amount that is still bare its statistic, unless the question lists or ranks single rows. */
export function measureAmounts(draft: Draft): void {
  const { subject, scope } = draft;
  const extremes = draft.all("extreme");
  const [extreme] = extremes;
  if (extreme) supplyRankedAmount(draft, extreme);
  const named = draft
    .all("column")
    .filter(
      (token) => isBareAmount(token) || (extreme && isDate(token.column) && is(draft.beside(token, -1), "extreme")),
    );
  // "What did the heaviest parcel weigh" names one column twice, and asks for its value.
  const measured = (token: Token<"column">) =>
    token.implied &&
    draft.all("measure").some(({ measure }) => "column" in measure && measure.column === fieldOf(token));
  const amounts = named.filter(
    (token) =>
      !measured(token) &&
      named.findLast(
        (other) => other.column === token.column || (token.implied && isDate(token.column) && isDate(other.column)),
      ) === token,
  );
  draft.drop(...named.filter((token) => !amounts.includes(token)));
  const [figure] = draft.all("measure");
  const moves = draft.has("change", "rise", "fall");
  // "The latest price" and "the price when the weight was highest" rank by one column and show another.
  const apart = extremes.length === 1 && !areListed(draft, amounts);
  const showsOther = apart || (amounts.length > 1 && amounts.some(({ implied }) => implied));
  if (
    extreme &&
    !extreme.weak &&
    !showsOther &&
    !subject &&
    !figure &&
    !moves &&
    !draft.has("when") &&
    draft.all("limit").length === 0
  ) {
    for (const token of amounts) draft.replace(token, ...extremes.map((each) => peak(each, token)));
    if (amounts.length > 0) draft.drop(...extremes);
    return;
  }
  for (const token of amounts) {
    const ownRows = is(subject, "table") ? scope.schema.toOne(subject.table, token.table) : !subject;
    const before = draft.beside(token, -1);
    // In "how many parcels are in stock", the amount is some test of the rows.
    if (
      figure?.counted &&
      !extreme &&
      !tagged(before, "and", "comma", "per", "divided", "versus", "to") &&
      !tagged(draft.beside(token, 1), "and", "comma", "per", "divided")
    )
      throw new Unclear(token);
    if (extreme && !moves) {
      if (!ownRows || (figure && !subject)) draft.replace(token, rankedStatistic(draft, token, extreme));
    } else if (asksForFigure(draft, token, ownRows)) draft.replace(token, usualStatistic(draft, token));
  }
}

/** "In tonnes" converts every measure of that kind. */
export function convertUnits(draft: Draft): void {
  for (const wanted of draft.take("convert")) {
    const { dimension, symbol } = wanted.unit;
    const spans = draft.all("measure").flatMap((token) => {
      const { measure, table } = token;
      if (!("column" in measure) || typeof measure.column !== "object" || dimension !== "time") return [];
      const end = draft.scope.schema.place(measure.column.left, table);
      return end && isDate(end.column) ? [{ token, measure }] : [];
    });
    for (const { token, measure } of spans) draft.replace(token, { ...token, measure: { ...measure, unit: symbol } });
    if (spans.length > 0) continue;
    const amounts = draft.all("measure").flatMap((token) => {
      const { measure, table } = token;
      if (!("column" in measure) || measure.fn === "count" || measure.fn === "distinct") return [];
      const place = draft.scope.schema.place(measure.column, table);
      return place ? [{ token, measure, place }] : [];
    });
    const alike = amounts.filter(({ place }) => unitOf(place.column)?.dimension === wanted.unit.dimension);
    for (const { token, measure, place } of alike.length > 0 ? alike : amounts) {
      const unit = unitFor(place, wanted.unit, wanted);
      if (unit) draft.replace(token, { ...token, measure: { ...measure, unit } });
    }
    const shown = draft.all("column").some(({ column }) => isAmount(column) && column.unit === wanted.unit.symbol);
    if (amounts.length === 0 && !shown)
      throw new Unclear(wanted, "I can convert a total or an average to {}, but not this.");
  }
}
