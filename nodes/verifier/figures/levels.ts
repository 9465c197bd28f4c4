import { readUnit } from "../../../services/units/spellings.js";
import { inUnitOf, states } from "./agrees.js";
import type { Binding } from "./binding.js";
import { OWN_CLAUSE, percentScales } from "./columns.js";
import { rowsNamed } from "./mentions.js";
import { slice } from "./reading.js";
import { type Measure, type Sheet, type Statistic, selection, statistics, valueAt } from "./sheets.js";
import { contains, within } from "./spans.js";
import { cellValue, derive, isAdditive, statisticValue, type Value, valueOver } from "./values.js";
import { anyOf, keysOf } from "./words.js";

const cue = (words: string) => new RegExp(anyOf(words), "i");
export const MEAN = cue("averag\\w+ avg mean typical(?:ly)?");
const MEDIAN = cue("median");
const TOTAL = cue("total\\w* sum combined together altogether overall in_all between_them cumulative");
const HIGH = cue(
  "max(?:imum)? peak\\w* high(?:est|s)? largest biggest greatest longest heaviest most top(?:s|ped|ping)? up_to as_(?:much|many)_as",
);
const LOW = cue(
  "min(?:imum)? low(?:est|s)? smallest shortest lightest cheapest least fewest as_(?:little|few)_as bottom\\w* start(?:s|ing)?_(?:at|from)",
);
const EXTREME = cue(
  "\\w{2,}(?<!inter|requ|harv|for|sugg|inv|\\bt|\\br|\\bw|\\bgu)est best worst most least top peak\\w* lead\\w*",
);
const RANGE = cue("rang\\w+ var(?:y|ies|ied|ying) between within span\\w*");
const EVERY = cue("all every each both no none never always stay\\w* remain\\w* consistently throughout");
const UNSPECIFIED = cue("one another other others next second third runner followed some several respectively");
const ENDS = cue(
  "start\\w* beg[aiu]n\\w* open\\w* end\\w* clos(?:ed|ing) finish\\w* reach\\w+ first last latest recent\\w* current\\w* now",
);
const WHOLE = cue(
  "overall all across combined altogether everyone (?:the|an?)_(?:[\\w-]+_){0,2}(?:average|mean|median|total)",
);
const SHARE = cue("share total overall all account\\w* ma[dk]\\w+_up represent\\w* contribut\\w+");
const SELECTED = /\b(top|first|bottom|last) +(\w+)|\b(\w+) +(?:largest|biggest|highest)\b/i;
const CHANGES = new Set(
  keysOf("change difference diff delta growth increase decrease gap gain loss drop variance saving result value"),
);
/** In more rows than this, some cell would match almost any figure. */
const FEW_ROWS = 30;

/** The words that belong to a figure: its clause, and that of the first of its list. */
export function ownWords({ reading, claim }: Binding): string {
  const lead = claim.clauses.get(claim.series[0]?.start ?? -1)?.left ?? claim.left;
  const label = claim.header ? claim.sentence.cells?.[0] : undefined;
  return [lead, claim.left, claim.right, claim.header, label]
    .map((span) => (span ? slice(reading, span) : ""))
    .join(" ; ");
}

function statisticsMeant(binding: Binding, measure: Measure): Statistic[] {
  const { claim, reading } = binding;
  const opening = reading.text.slice(claim.sentence.start, claim.numeral.start);
  for (const words of [ownWords(binding), opening, ...claim.sentence.parents.map((parent) => slice(reading, parent))]) {
    const meant: Statistic[] = [];
    if (claim.end && (RANGE.test(opening) || (claim.series.length === 2 && !claim.moving)))
      meant.push(claim.end === "from" ? "min" : "max");
    if (MEAN.test(words) || /^ *(?:per|an?|each) /.test(claim.after)) meant.push("mean");
    if (MEDIAN.test(words)) meant.push("median");
    if (HIGH.test(words) || (EXTREME.test(words) && !LOW.test(words))) meant.push("max");
    if (LOW.test(words) || (EXTREME.test(words) && !HIGH.test(words))) meant.push("min");
    if (TOTAL.test(words) && !meant.includes("mean")) meant.push(isAdditive(measure) ? "sum" : "mean");
    if (meant.length > 0)
      return words === opening && claim.siblings[0]?.start !== claim.numeral.start ? [...meant, "sum"] : meant;
  }
  return [isAdditive(measure) ? "sum" : "mean"];
}

/** The rows that hold a column's least and greatest values. */
function extremeRows(sheet: Sheet, rows: number[], { index }: Measure, key: string): number[] {
  return selection(sheet, `extremes ${index} ${key}`, () => {
    const { min, max } = statistics(sheet, rows, index) ?? {};
    return [min, max].flatMap((extreme) => rows.find((row) => valueAt(sheet, row, index) === extreme) ?? []);
  });
}

/** The first and last rows in time. */
export function endRows(sheet: Sheet, rows: number[]): number[] {
  const { times } = sheet;
  if (!times || rows.length < 2) return [];
  const ordered = sheet.inTime.get(rows) ?? rows.toSorted((a, b) => (times[a] ?? 0) - (times[b] ?? 0));
  sheet.inTime.set(rows, ordered);
  return ordered;
}

/** Rows that the sentence points to without naming them: "the cheapest", "the latest", "another". */
function describedRows(binding: Binding, rows: number[], measure: Measure): number[] {
  const { reading, claim, scope } = binding;
  const { sheet } = scope;
  const [own, sentence] = [ownWords(binding), slice(reading, claim.sentence)];
  if ([MEAN, MEDIAN, TOTAL].some((words) => words.test(own)) && !EXTREME.test(own)) return [];
  const listed = claim.series.length > 2 || sheet.labels.length === 0 || UNSPECIFIED.test(own);
  if (listed && rows.length <= FEW_ROWS && !claim.end) return rows;
  const ordered = endRows(sheet, rows);
  const ends =
    (claim.end && !RANGE.test(sentence)) || ENDS.test(own)
      ? [
          claim.end === "to" ? [] : ordered.slice(0, 1),
          claim.end === "from" || !sheet.uncut ? [] : ordered.slice(-1),
        ].flat()
      : [];
  if (!EXTREME.test(sentence) || claim.end) return ends;
  // A cut result is taken to be sorted, so only its first row is known to be an extreme.
  if (!sheet.uncut) return rows.slice(0, 1);
  const keys = new Set(within(reading.words, claim.sentence).map(({ key }) => key));
  const ranked = sheet.measures.filter((other) => other !== measure && [...other.keys].some((key) => keys.has(key)));
  const key = `${rows.length} ${rows[0]} ${rows.at(-1)}`;
  return [...ends, ...ranked.flatMap((other) => extremeRows(sheet, rows, other, key))];
}

function valuesOver(binding: Binding, rows: number[], measure: Measure): Value[] {
  const { claim, scope, reading, stated } = binding;
  const { sheet } = scope;
  const certain = stated.measures.length === 1;
  if (rows.length === 1) return valueOver(sheet, rows, measure).map((value) => ({ ...value, certain }));
  const listed =
    rows === scope.rows && scope.mentions.some(({ members, date }) => !date && members?.length === rows.length);
  const { bound } = claim.numeral;
  const statistic = (operation: Statistic) => statisticValue(sheet, rows, measure, operation, listed);
  const isUniversal =
    EVERY.test(slice(reading, claim.sentence)) &&
    /over|under/.test(bound ?? "") &&
    !isAdditive(measure) &&
    !MEAN.test(ownWords(binding));
  const values = isUniversal ? [] : statisticsMeant(binding, measure).flatMap(statistic);
  if ((listed || EVERY.test(slice(reading, claim.sentence))) && !TOTAL.test(ownWords(binding))) {
    const extremes = [...statistic("min"), ...statistic("max")];
    const hold = extremes.every((value) => states(claim.numeral, inUnitOf(claim.numeral, value) ?? Number.NaN, true));
    if (hold) values.push(...extremes.map((value) => ({ ...value, certain })));
    // "No city was above 35" bounds every row from the other side.
    else if (bound && /\b(?:no|none|never)\b/i.test(reading.text.slice(claim.sentence.start, claim.numeral.start))) {
      const fail = extremes.every(
        (value) => !states(claim.numeral, inUnitOf(claim.numeral, value) ?? claim.numeral.value, true),
      );
      if (fail)
        values.push(
          ...extremes
            .slice(-1)
            .map((value) => ({ ...value, amount: claim.numeral.value, unit: claim.numeral.unit ?? value.unit })),
        );
    }
  }
  return [...values, ...describedRows(binding, rows, measure).flatMap((row) => cellValue(sheet, row, measure))];
}

/** "The top three" are the first rows of a ranking, or those with the greatest values. */
function selectedRows({ reading, claim, scope: { sheet } }: Binding, measure: Measure): number[][] {
  const match = SELECTED.exec(slice(reading, claim.sentence));
  const at = claim.sentence.start + (match?.index ?? 0);
  const count = match && claim.siblings.find(({ start }) => start >= at && start < at + match[0].length);
  if (
    !count ||
    count.start === claim.numeral.start ||
    (count.start > claim.numeral.start &&
      claim.nouns.length === 0 &&
      claim.numeral.form === "plain" &&
      !claim.numeral.unit) ||
    count.value > FEW_ROWS
  )
    return [];
  const ranked = selection(sheet, `ranked ${measure.index}`, () =>
    sheet.all.toSorted((a, b) => (valueAt(sheet, b, measure.index) ?? 0) - (valueAt(sheet, a, measure.index) ?? 0)),
  );
  const rows = /first|last/i.test(match[1] ?? "") ? sheet.all : ranked;
  if (/bottom|last/i.test(match[1] ?? "")) return sheet.uncut ? [rows.slice(-count.value)] : [];
  return [rows.slice(0, count.value)];
}

/** The sets of rows that a figure may be about: those named, and wider ones when it speaks of a whole. */
function rowSets(binding: Binding): number[][] {
  const { reading, claim, scope } = binding;
  const { sheet, stated, mentions } = scope;
  const own = ownWords(binding);
  const lead = reading.text.slice(claim.sentence.start, claim.numeral.start);
  const continues = /^\W*(?:it|its|they|their|he|his|she|her)\b/i.test(lead);
  const aggregates =
    claim.end ||
    [MEAN, MEDIAN, TOTAL, WHOLE, EVERY, EXTREME, HIGH, LOW, UNSPECIFIED].some((words) => words.test(lead + own));
  const sets = [scope.rows];
  const isPart =
    /\d.*\bof(?: +(?:the|all|a total of))? *$/.test(
      lead.slice(0, claim.numeral.outer.start - claim.sentence.start).slice(-60),
    ) && /^[^,]{0,12}\bof\b[^,]{0,12}$/.test(claim.before);
  const against = /\b(?:above|below|than|against|versus|vs|compared \w+)\.? (?:the|an?) /i.test(claim.before);
  const inClause = stated.filter(
    (mention) => !against && (contains(claim.left, mention) || contains(claim.right, mention) || claim.header),
  );
  const namesWhole =
    /\b(?:the|an?) +$/i.test(claim.before) && /^ *(?:\w+ )?(?:average|mean|median|total)\b/.test(claim.after);
  if (isPart || namesWhole || WHOLE.test(own))
    sets.push(rowsNamed(sheet, inClause), rowsNamed(sheet, [...inClause, ...mentions.filter(({ date }) => date)]));
  if (
    !continues &&
    mentions.length > stated.length &&
    (aggregates || stated.length > 0 || !mentions.some(({ date }) => !date))
  )
    sets.push(rowsNamed(sheet, stated));
  if (/\b(?:others?|rest|remaining|remainder)\b/i.test(lead + own) && sheet.uncut && sheet.all.length <= FEW_ROWS) {
    const before = within(reading.mentions, {
      start: Math.max(claim.sentence.paragraph.start, claim.sentence.start - 2000),
      end: claim.numeral.start,
    });
    const given = new Set(
      before.flatMap((mention) =>
        mention.sheet === sheet && mention.rows.length < sheet.all.length ? mention.rows : [],
      ),
    );
    sets.push(sheet.all.filter((row) => !given.has(row)));
  }
  // "Rose from 5 to 6 in May" and "6 in May, up from 5" start in the period before.
  if (claim.end === "from" && scope.rows.length === 1 && !scope.own.some(({ date }) => date)) {
    const line = endRows(
      sheet,
      rowsNamed(
        sheet,
        mentions.filter(({ date }) => !date),
      ),
    );
    const previous = line.indexOf(scope.rows[0] ?? 0) - 1;
    if (previous >= 0) sets.push(line.slice(previous, previous + 1), line.slice(0, 1));
  }
  return [...new Set(sets)].filter((rows) => rows.length > 0);
}

function shares(binding: Binding): Value[] {
  const { reading, claim, scope, stated, operands } = binding;
  const { sheet, rows, mentions } = scope;
  const own = ownWords(binding);
  if (stated.measures.length > 0 && stated.distance <= OWN_CLAUSE && !SHARE.test(own)) return [];
  const wholes = new Set([
    sheet.all,
    ...mentions.map((left) =>
      rowsNamed(
        sheet,
        mentions.filter((mention) => mention !== left),
      ),
    ),
  ]);
  const listed = mentions.some(({ members }) => members?.length === rows.length);
  const keys = new Set(within(reading.words, claim.sentence).map(({ key }) => key));
  const named = sheet.measures.filter(
    (measure) => isAdditive(measure) && [...measure.keys].some((key) => keys.has(key)),
  );
  return operands.measures.filter(isAdditive).flatMap((measure) => {
    const ofTotal = [...new Set([rows, rowsNamed(sheet, scope.stated)]), ...selectedRows(binding, measure)].flatMap((part) =>
      [...wholes].flatMap((whole) =>
        whole.length > part.length
          ? pairs(valueOver(sheet, part, measure), statisticValue(sheet, whole, measure, "sum"))
          : [],
      ),
    );
    const alike = sheet.measures.filter(
      (other) =>
        other !== measure &&
        other.unit === measure.unit &&
        other.period === measure.period &&
        (named.includes(other) || named.includes(measure)),
    );
    const ofColumn = rowSets(binding).flatMap((rows) =>
      alike.flatMap((other) =>
        pairs(valueOver(sheet, rows, measure, { listed }), valueOver(sheet, rows, other, { listed })),
      ),
    );
    return [...ofTotal, ...ofColumn].flatMap(([part, whole]) => derive("share", part, whole));
  });
}

export const pairs = (these: Value[], those: Value[]) => these.flatMap((a) => those.map((b): [Value, Value] => [a, b]));

/** "4 kg per order": one column over another that the words after "per" name. */
function rates(binding: Binding): Value[] {
  const { claim, scope, stated } = binding;
  const divisor = /\b(?:per|an?|each) +(\w+)/.exec(`${claim.after} ; ${claim.before}`)?.[1];
  const [key = ""] = keysOf(divisor ?? "");
  const divisors = scope.sheet.measures.filter(
    ({ keys, unit }) => keys.has(key) || (unit && unit === readUnit(divisor ?? "")?.symbol),
  );
  const dividends = stated.measures.every((measure) => divisors.includes(measure))
    ? scope.sheet.measures
    : stated.measures;
  return rowSets(binding).flatMap((rows) => {
    const over = (measures: Measure[]) => measures.flatMap((measure) => valueOver(scope.sheet, rows, measure));
    const above = dividends.filter((measure) => !divisors.includes(measure));
    return divisors.length > 0 ? pairs(over(above), over(divisors)).flatMap(([a, b]) => derive("ratio", a, b)) : [];
  });
}

/** The cells, aggregates and shares that a figure may be stating. */
export function levels(binding: Binding): Value[] {
  const { claim, scope, stated } = binding;
  const { sheet } = scope;
  const { form } = claim.numeral;
  // Where a table knows no time, "gained 5 members" can only state a cell.
  const timeless = !sheet.times && sheet.measures.every(({ period }) => period === undefined);
  const isLevel =
    !claim.gap ||
    claim.gap.tentative ||
    (claim.gap.moves && timeless && stated.distance === 0 && !/\b(?:by|of|up|down) +$/.test(claim.before));
  const holdsGaps = (measure: Measure) =>
    [...measure.keys].some(
      (key) => CHANGES.has(key) || claim.nouns.some((noun) => noun.key === key && claim.gap?.word === noun.text),
    ) ||
    keysOf(claim.gap?.word ?? "").some((key) => measure.keys.has(key)) ||
    (sheet.all.length === 1 && sheet.measures.length === 1) ||
    (statistics(sheet, sheet.all, measure.index)?.min ?? 0) < 0;
  const measures = stated.measures.filter((measure) =>
    form === "multiple" ? /ratio|times|factor|result|value/i.test(measure.column.name) : isLevel || holdsGaps(measure),
  );
  const values = measures.flatMap((measure) => {
    const selected = selectedRows(binding, measure).flatMap((rows) =>
      valueOver(sheet, rows, measure, { listed: true, mean: MEAN.test(ownWords(binding)) }),
    );
    const found = [...rowSets(binding).flatMap((rows) => valuesOver(binding, rows, measure)), ...selected].map(
      (value) => {
        // A column of changes carries its direction in its sign. One of drops or gaps holds sizes.
        return {
          ...value,
          directed: value.amount < 0 || /change|growth|delta|increase|gain/i.test(measure.column.name),
        };
      },
    );
    if (form === "plain" || form === "multiple") return found;
    return percentScales(sheet, measure).flatMap((scale) =>
      found.map((value) => ({ ...value, amount: value.amount * scale, unit: "%" })),
    );
  });
  if (!isLevel || form === "multiple" || form === "points") return values;
  return [...values, ...(form === "plain" ? rates(binding) : shares(binding))];
}
