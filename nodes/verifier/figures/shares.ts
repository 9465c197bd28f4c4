import type { Span } from "../../../services/text/spans.js";
import { readUnit } from "../../../services/units/spellings.js";
import type { Binding } from "./binding.js";
import { OWN_CLAUSE } from "./columns.js";
import { CUES, ownWords } from "./cues.js";
import { slice } from "./reading.js";
import { rowSets, selectedRows } from "./rows.js";
import { rowsNamed } from "./selections.js";
import type { Measure } from "./sheets.js";
import { contains, textBefore, within } from "./spans.js";
import { derive, isAdditive, isSummable, pairs, statisticValue, sumOf, type Value, valueOver } from "./values.js";
import { keysOf, type Word } from "./words.js";

/** The columns that could be added to this one: of the same unit and period. */
export function companions({ scope }: Binding, measure: Measure): Measure[] {
  return scope.sheet.measures.filter(
    (other) => isAdditive(other) && other.unit === measure.unit && other.period === measure.period,
  );
}

/** Whether the words measure something against this column: "over budget", "of its capacity". */
export function isBaseline({ reading, claim }: Binding, { keys }: Measure): boolean {
  const introduces = /\b(?:over|under|above|below|of|exceed\w*|beat|missed)(?: (?:its|their|the))? +$/;
  // A figure in brackets lies within the clause of the one that it restates.
  const enclosing = [...claim.clauses.values()]
    .map(({ right }) => right)
    .filter((right) => contains(right, claim.numeral));
  const words = [claim.left, claim.right, ...enclosing].flatMap((span) => within(reading.words, span));
  return words.some(({ key, start }) => keys.has(key) && introduces.test(textBefore(reading.text, start)));
}

/** Those of its sentence. One that names no column, as "Silk's rate is 5%", goes on with those of the one before. */
export function wordsNamingColumns({ reading, claim, scope, earlier }: Binding): Word[] {
  const naming = (span: Span) =>
    within(reading.words, span).filter(({ key }) => scope.sheet.measures.some(({ keys }) => keys.has(key)));
  const own = naming(claim.sentence);
  return own.length > 0 || !earlier ? own : naming(earlier);
}

/** A part of its column's total, of its row's total, or of another column. */
export function shares(binding: Binding): Value[] {
  const { claim, scope, stated, operands } = binding;
  const { sheet, rows, mentions } = scope;
  if (stated.measures.length > 0 && stated.distance <= OWN_CLAUSE && !CUES.share.test(ownWords(binding))) return [];
  const wholes = new Set([
    sheet.all,
    ...mentions.map((left) =>
      rowsNamed(
        sheet,
        mentions.filter((mention) => mention !== left),
      ),
    ),
  ]);
  const words = wordsNamingColumns(binding);
  const isNamed = ({ keys }: Measure) => words.some(({ key }) => keys.has(key));
  const sets = rowSets(binding);
  return operands.measures.filter(isSummable).flatMap((measure) => {
    const totalOf = (rows: number[]) => statisticValue(sheet, rows, measure, "sum");
    const ofColumn = [...new Set([rows, ...sets]), ...selectedRows(binding, measure)].flatMap((part) =>
      [...wholes].flatMap((whole) =>
        whole.length > part.length
          ? pairs(part.length > 1 ? totalOf(part) : valueOver(sheet, part, measure), totalOf(whole))
          : [],
      ),
    );
    const alike = companions(binding, measure);
    const others = alike.filter(
      (other) =>
        other !== measure &&
        (isNamed(other) || (isNamed(measure) && alike.length <= 3 && !isBaseline(binding, measure))),
    );
    const ofRow = sets.flatMap((rows) => {
      const over = (measures: Measure[]) => measures.flatMap((measure) => valueOver(sheet, rows, measure));
      // In "88% of its $400", the column named may be the whole.
      const ofIt = /^ *of (?:its|their) *$/.test(claim.after) ? pairs(over(others), over([measure])) : [];
      return [...pairs(over([measure]), [...over(others), ...(isNamed(measure) ? sumOf(over(alike)) : [])]), ...ofIt];
    });
    return [...ofColumn, ...ofRow].flatMap(([part, whole]) => derive("share", part, whole));
  });
}

/** "4 kg per order": one column over another that the word after "per" names. */
export function rates(binding: Binding): Value[] {
  const { reading, claim, scope, stated } = binding;
  // "Sales per head were 5 in Wool and 6 in Silk": a figure without words of its own has those of the first.
  const first = claim.clauses.get(claim.siblings[0]?.start ?? -1)?.left;
  const before = first && /^[ ,]*(?:and)? *$/.test(claim.before) ? slice(reading, first) : claim.before;
  const divisor =
    /(?:\bper|^ *(?:\w+ )?(?:an?|each)) +((?:square |cubic )?\w+)/.exec(`${claim.after} ; ${before}`)?.[1] ?? "";
  // In "5 kg from 2 orders, or 2.5 kg each", the divisor is what an earlier figure counts.
  const previous = claim.siblings.findLast(({ start, unit }) => start < claim.numeral.start && !unit);
  const counted = /^ *(?:each|apiece)\b/.test(claim.after)
    ? claim.clauses.get(previous?.start ?? -1)?.nouns[0]?.key
    : undefined;
  const [key = counted ?? ""] = keysOf(divisor);
  const divisors = scope.sheet.measures.filter(
    ({ keys, unit }) => keys.has(key) || (unit && unit === readUnit(divisor)?.symbol),
  );
  if (divisors.length === 0) return [];
  const named = stated.measures.filter((measure) => !divisors.includes(measure));
  const dividends = named.length > 0 ? named : scope.sheet.measures.filter((measure) => !divisors.includes(measure));
  return rowSets(binding).flatMap((rows) => {
    const over = (measures: Measure[]) => measures.flatMap((measure) => valueOver(scope.sheet, rows, measure));
    return pairs(over(dividends), over(divisors)).flatMap(([a, b]) => derive("ratio", a, b));
  });
}
