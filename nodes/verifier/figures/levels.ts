import type { Span } from "../../../services/text/spans.js";
import { wordsOf } from "../../../services/text/words.js";
import { inUnitOf, states } from "./agrees.js";
import type { Binding } from "./binding.js";
import { percentScales } from "./columns.js";
import { CUES, leadingWords, ownWords } from "./cues.js";
import { slice } from "./reading.js";
import { describedRows, rowSets, selectedRows } from "./rows.js";
import { companions, rates, shares } from "./shares.js";
import { type Measure, type Statistic, statistics } from "./sheets.js";
import { contains, within } from "./spans.js";
import { isAdditive, isSummable, statisticValue, sumOf, type Value, valueOver } from "./values.js";
import { keysOf } from "./words.js";

const CHANGES = keysOf(
  "change difference diff delta growth increase decrease gap gain loss drop variance saving result",
);

/** The statistics that the nearest words ask for. With no such word, several rows stand for their total. */
function statisticsMeant(binding: Binding, measure: Measure): Statistic[] {
  const { claim, reading, scope } = binding;
  const lead = leadingWords(binding);
  const whole = isAdditive(measure) ? "sum" : "mean";
  if (claim.end && !claim.moving && (CUES.range.test(lead) || claim.series.length === 2))
    return [claim.end === "from" ? "min" : "max"];
  const texts = [ownWords(binding), lead, ...claim.sentence.parents.map((parent) => slice(reading, parent))];
  // "The shop with the highest rent sold 5" ranks by another column, and "the North leads with 5" ranks a group's total.
  const ranksByOther = (phrase: string) => {
    const keys = keysOf(phrase).slice(1);
    const isNamed = (other: Measure) => keys.some((key) => other.keys.has(key));
    return !isNamed(measure) && scope.sheet.measures.some(isNamed);
  };
  const makesWhole = Math.abs((statistics(scope.sheet, scope.sheet.all, measure.index)?.sum ?? 0) - 100) < 0.5;
  const ranksGroup = scope.stated.some((mention) => !mention.date && !mention.members && contains(claim.left, mention));
  for (const [position, text] of texts.entries()) {
    const words = text.replace(/(?<=\bwith the )(?:\w+est|most|least)(?: \w+){1,2}/g, (phrase) =>
      ranksByOther(phrase) ? "" : phrase,
    );
    const [high, low, extreme] = [CUES.high, CUES.low, CUES.extreme].map((cue) => cue.test(words));
    const meant: Statistic[] = [];
    if (CUES.mean.test(words) || /^ *(?:per|an?|each)\b/.test(claim.after)) meant.push("mean");
    if (CUES.median.test(words)) meant.push("median");
    if (high || (extreme && !low)) meant.push("max");
    if (low || (extreme && !high)) meant.push("min");
    if (ranksGroup && /\b(?:leads?|led|most|least)\b/.test(words)) meant.push(whole);
    if (CUES.total.test(words) && !meant.includes("mean"))
      meant.push(whole, isSummable(measure) || makesWhole ? "sum" : whole);
    // The words may belong to an earlier figure, so they rule nothing out.
    if (meant.length > 0)
      return position > 0 && claim.siblings[0]?.start !== claim.numeral.start ? [...meant, whole] : meant;
  }
  return [whole];
}

/** For a figure that is said of every row, or of none: it is supported when it holds for both extremes. */
function universal(binding: Binding, extremes: Value[]): Value[] {
  const { numeral } = binding.claim;
  const denied = numeral.bound && /\b(?:no|none|never|neither)\b/i.test(leadingWords(binding));
  // "None is over 7" allows for 7 itself.
  const holds = (amount = Number.NaN) => states(numeral, amount, true) && !(denied && amount === numeral.value);
  const holding = extremes.filter((value) => holds(inUnitOf(numeral, value)));
  if (!denied) return holding.length === extremes.length ? extremes.map((value) => ({ ...value, certain: true })) : [];
  const comparable = extremes.filter((value) => inUnitOf(numeral, value) !== undefined && holding.length === 0);
  return comparable.slice(-1).map((value) => ({ ...value, amount: numeral.value, unit: numeral.unit ?? value.unit }));
}

/** "8–9 years" states one value loosely: both ends hold when they are close and it lies between them. */
function bracketed({ claim: { series, numeral, end, moving }, scope }: Binding, value: Value): Value {
  const [low, high, third] = series;
  if (!low?.unit || !high || third || !end || moving || scope.rows.length !== 1) return value;
  const amount = inUnitOf(low, value) ?? Number.NaN;
  const holds = low.value < amount && amount < high.value && high.value <= 1.25 * low.value;
  return holds ? { ...value, amount: numeral.value, unit: numeral.unit } : value;
}

function valuesOver(binding: Binding, rows: number[], measure: Measure): Value[] {
  const { claim, scope, reading, stated } = binding;
  const { sheet } = scope;
  if (rows.length === 1) {
    const certain = stated.measures.length === 1;
    return valueOver(sheet, rows, measure).map((value) =>
      certain ? { ...bracketed(binding, value), certain } : value,
    );
  }
  const own = ownWords(binding);
  const listed =
    rows === scope.rows && scope.mentions.some(({ members, date }) => !date && members?.length === rows.length);
  const statistic = (operation: Statistic) => statisticValue(sheet, rows, measure, operation, listed);
  const ofEach =
    (listed || CUES.every.test(slice(reading, claim.sentence))) && !CUES.total.test(own) && !CUES.mean.test(own);
  const each = ofEach ? universal(binding, [...statistic("min"), ...statistic("max")]) : [];
  // "Every site had over 50" is not borne out by a total or a mean that is over 50.
  const bindsEach = /\b(?:all|every|each|both|no|none|never|neither|always)\b/i.test(
    leadingWords(binding).replace(/\b(?:across|in|of|for) all\b/gi, ""),
  );
  if (ofEach && bindsEach && /^(?:over|under)$/.test(claim.numeral.bound ?? "")) return each;
  const described = describedRows(binding, rows, measure).flatMap((rows) => valueOver(sheet, rows, measure));
  return [...statisticsMeant(binding, measure).flatMap(statistic), ...each, ...described];
}

/** "Gas and coal together": the sum across a row of the columns named, or of all that are alike. */
function rowTotals(binding: Binding): Value[] {
  const { reading, claim, scope, stated } = binding;
  const [first] = stated.measures;
  if (!first || !CUES.total.test(ownWords(binding))) return [];
  const alike = companions(binding, first);
  const namedIn = (span: Span) =>
    alike.filter(({ keys }) => within(reading.words, span).some(({ key }) => keys.has(key)));
  const [inClause, inSentence] = [
    namedIn({ start: claim.left.start, end: claim.sentence.end }),
    namedIn(claim.sentence),
  ];
  const added = inClause.length > 1 ? inClause : inSentence.length > 0 ? inSentence : alike;
  return rowSets(binding).flatMap((rows) => sumOf(added.flatMap((measure) => valueOver(scope.sheet, rows, measure))));
}

/** Whether a column's cells are themselves the sizes of gaps. */
function holdsGaps({ claim, scope: { sheet } }: Binding, { keys, index, unit, column }: Measure): boolean {
  if (CHANGES.some((key) => keys.has(key)) || wordsOf(column.name).includes(claim.gap?.word.toLowerCase() ?? ""))
    return true;
  if (sheet.all.length === 1 && sheet.measures.length === 1) return true;
  return (!unit || unit === "%") && (statistics(sheet, sheet.all, index)?.min ?? 0) < 0;
}

/** Whether the figure may be a level, whatever its words suggest. */
function mayBeLevel({ claim: { gap, before }, scope: { sheet }, stated }: Binding): boolean {
  if (!gap) return true;
  const hasPeriods = sheet.measures.some(({ period }) => period !== undefined);
  if (gap.tentative) return !(gap.moves && hasPeriods);
  // Where a table knows no time, "gained 5 members" can only state a cell.
  return gap.moves && !sheet.times && !hasPeriods && stated.distance === 0 && !/\b(?:by|of|up|down) +$/.test(before);
}

/** The cells, aggregates and shares that a figure may be stating. */
export function levels(binding: Binding): Value[] {
  const { claim, scope, stated } = binding;
  const { sheet } = scope;
  const { form } = claim.numeral;
  const isLevel = mayBeLevel(binding);
  const perUnit = isLevel && form === "plain" ? rates(binding) : [];
  // "5 per order" is no cell of a column of totals, when there is a column of orders to divide by.
  const isRate = ({ column }: Measure) =>
    /per|avg|average|mean|price|rate|unit/i.test(column.name) || column.unit?.includes("/");
  if (perUnit.length > 0 && /^ *per\b/.test(claim.after) && !stated.measures.some(isRate)) return perUnit;
  const measures = stated.measures.filter((measure) =>
    form === "multiple"
      ? /ratio|times|factor|result|value/i.test(measure.column.name)
      : isLevel || holdsGaps(binding, measure),
  );
  const sets = measures.length > 0 ? rowSets(binding) : [];
  const mean = CUES.mean.test(ownWords(binding));
  const values = measures.flatMap((measure) => {
    const selected = selectedRows(binding, measure).flatMap((rows) =>
      valueOver(sheet, rows, measure, { listed: true, mean }),
    );
    // A column of changes carries its direction in its sign. One of drops or gaps holds sizes.
    const signed = /change|growth|delta|increase|gain/i.test(measure.column.name);
    const found = [...sets.flatMap((rows) => valuesOver(binding, rows, measure)), ...selected].map((value) => ({
      ...value,
      directed: signed || claim.numeral.signed || value.amount < 0,
    }));
    if (form === "plain" || form === "multiple") return found;
    return percentScales(sheet, measure).flatMap((scale) =>
      found.map((value) => ({ ...value, amount: value.amount * scale, unit: "%" })),
    );
  });
  if (!isLevel || form === "multiple" || form === "points") return values;
  return [...values, ...(form === "plain" ? [...perUnit, ...rowTotals(binding)] : shares(binding))];
}
