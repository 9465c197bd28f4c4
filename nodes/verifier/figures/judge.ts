import { agrees, inUnitOf, states } from "./agrees.js";
import type { Binding } from "./binding.js";
import type { Claim } from "./claims.js";
import { OWN_CLAUSE } from "./columns.js";
import { comparisons, comparisonsOfFigures } from "./comparisons.js";
import { countMeeting, counts } from "./counts.js";
import type { Given } from "./given.js";
import { levels } from "./levels.js";
import { quoted } from "./quotes.js";
import { contains } from "./spans.js";
import { pairs, type Value, valueOver } from "./values.js";
import { anyOf } from "./words.js";

export interface Verdict {
  value?: Value;
  reason?: string;
  /** When the evidence does not give the figure directly: judges it by the traced figures that stand near it. */
  reconsider?(nearby: Value[]): Verdict;
}

/** What a figure is judged against, besides the tables. */
interface Surroundings {
  sentence: string;
  given: Given[];
}

const LIMITS = "your limit threshold budget target goal cap";
const LIMIT = new RegExp(anyOf(LIMITS), "i");
const REFERS = new RegExp(`${anyOf(`${LIMITS} assum\\w+ not no none never asked if default`)}|n['’]t\\b`, "i");
const FORMAT = new Intl.NumberFormat("en-US", { maximumFractionDigits: 6 });
const shown = (amount: number) =>
  FORMAT.format(Number(Math.abs(amount) < 10 ? amount.toPrecision(4) : amount.toFixed(2)));
const described = ({ source, amount, unit }: Value) =>
  `${source.description} is ${shown(amount)}${unit ? ` ${unit}` : ""}`;

/** Whether the sentence gives the figure as the content of one cell, which no number from elsewhere can vouch for. */
function assertsCell({ claim, scope, stated }: Binding, sentence: string): boolean {
  if (scope.rows.length !== 1 || stated.measures.length === 0 || REFERS.test(sentence)) return false;
  const namesRow = scope.sheet.table.row_count === 1 || scope.stated.some((mention) => contains(claim.left, mention));
  if (claim.numeral.bound) return namesRow && claim.siblings.length === 1;
  return namesRow && stated.distance <= OWN_CLAUSE && !/\b(?:for|of|with|at|over|in) +$/.test(claim.before)
    ? true
    : namesRow && stated.distance === 0;
}

function repeats({ numeral }: Claim, given: Given): boolean {
  const amount = inUnitOf(numeral, given);
  if (amount === undefined || (given.unit === "%" && numeral.unit)) return false;
  if (numeral.form === "multiple" && given.numeral?.form !== "multiple" && given.source.kind === "passage")
    return false;
  // A question or a setting is repeated as it is. A passage may be rounded.
  const exact = given.source.kind !== "passage" && given.source.kind !== "note";
  return states({ ...numeral, bound: exact || given.numeral?.bound ? undefined : numeral.bound }, amount);
}

/** In "three sites had over 200", the bound is the one that the count was taken with. */
function boundsCount(binding: Binding): Value[] {
  const { claim, stated } = binding;
  const counted = claim.siblings
    .filter(({ start, unit, form }) => start < claim.numeral.start && !unit && form === "plain")
    .slice(-2);
  return stated.measures
    .flatMap((measure) => countMeeting(binding, claim.numeral, measure))
    .filter(({ amount }) => counted.some(({ value }) => value === amount));
}

function nearestFirst({ numeral }: Claim, values: Value[]): Value[] {
  const distance = (value: Value) => Math.abs(Math.abs(inUnitOf(numeral, value) ?? Infinity) - Math.abs(numeral.value));
  return values.toSorted((a, b) => distance(a) - distance(b) || 0);
}

function reasonFor(claim: Claim, bindings: Binding[], candidates: Value[]): string {
  const reversed = candidates.find((value) => agrees(claim, value) === "direction");
  if (reversed) return `the direction is wrong: ${described(reversed)}.`;
  const nearest = nearestFirst(claim, candidates).slice(0, 2).map(described);
  const facts = [...new Set(nearest)].join(", and ");
  const wide = bindings.find(({ scope }) => scope.rows.length > 1);
  if (wide && !wide.scope.sheet.uncut)
    return `${facts ? `${facts}. ` : ""}The table is cut short, so state only its row count and the cells of rows that you name.`;
  if (facts) return `${facts}.${wide ? " For one row's value, name the row as the table does." : ""}`;
  if (bindings.some(({ scope }) => scope.rows.length === 0)) return "no row matches what the sentence names.";
  return claim.gap
    ? "name the two rows or periods that are compared, or leave the figure out."
    : "no result holds this figure, so leave it out.";
}

export function judge(claim: Claim, bindings: Binding[], { sentence, given }: Surroundings): Verdict {
  const limits = given
    .flatMap(({ numeral, source }) => (numeral?.bound && source.kind === "question" ? numeral : []))
    .slice(0, 4);

  const counted = bindings.filter(({ scope }) =>
    scope.sheet.labels.some(({ keys }) => claim.nouns.some(({ key }) => keys.includes(key))),
  );
  // "4 shops" counts the rows of the table of shops, and is no cell of another table that does not name them.
  const eligible = bindings.filter(
    (binding) => counted.length === 0 || counted.includes(binding) || binding.stated.distance === 0,
  );
  const candidates = eligible.flatMap((binding) => [...levels(binding), ...comparisons(binding)]);
  const tallies = (counted.length > 0 ? counted : bindings).flatMap((binding) => counts(binding, limits));
  const fromTables =
    nearestFirst(
      claim,
      candidates.filter((value) => agrees(claim, value) === "yes"),
    )[0] ?? tallies.find((value) => agrees(claim, value) === "yes");
  if (fromTables) return { value: fromTables };

  const [quote] = bindings.flatMap(quoted);
  if (quote) return { value: quote };
  const repeated = given.find((value) => repeats(claim, value));
  if (repeated && (repeated.source.kind === "passage" || !bindings.some((binding) => assertsCell(binding, sentence))))
    return { value: repeated };
  const [threshold] = bindings.flatMap(boundsCount);
  if (threshold)
    return {
      value: {
        amount: claim.numeral.value,
        source: { ...threshold.source, kind: "derived", value: claim.numeral.value },
      },
    };

  const reversed = candidates.some((value) => agrees(claim, value) === "direction");
  return {
    reconsider(nearby) {
      // "5 over your limit" measures the row's cell, which the sentence need not state, against a given number.
      const cells = bindings.flatMap(({ scope, operands }) =>
        scope.rows.length === 1 && claim.gap && LIMIT.test(sentence)
          ? operands.measures.flatMap((measure) => valueOver(scope.sheet, scope.rows, measure))
          : [],
      );
      const limits = given.filter(({ source }) => source.kind !== "passage").slice(0, 6);
      const againstLimits = pairs(cells, limits).flatMap((sides) => comparisonsOfFigures(claim, sides));
      const worked = reversed ? [] : [...comparisonsOfFigures(claim, nearby), ...againstLimits];
      const value = worked.find((value) => agrees(claim, value) === "yes");
      return value ? { value } : { reason: reasonFor(claim, bindings, [...candidates, ...worked, ...tallies]) };
    },
  };
}
