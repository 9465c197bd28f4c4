import type { Span } from "../../../services/text/spans.js";
import type { Claim } from "./claims.js";
import { type Columns, columnsOf, isPair, OWN_CLAUSE, percentScales } from "./columns.js";
import { CUES, ownWords } from "./cues.js";
import type { Reading } from "./reading.js";
import { type Context, INHERITED, type Scope, scopeOf } from "./scope.js";
import type { Sheet } from "./sheets.js";
import { contains } from "./spans.js";

/** A figure with the rows and columns of one table that its sentence is about. */
export interface Binding {
  reading: Reading;
  claim: Claim;
  scope: Scope;
  /** The columns whose cells it may state. */
  stated: Columns;
  /** The columns that it may be worked out from. They differ for a percentage, which any column may yield. */
  operands: Columns;
  /** The sentence before. */
  earlier?: Span;
}

const named = ({ stated, operands }: Binding) => Math.min(stated.distance, operands.distance);
const hasUnit = ({ claim, stated }: Binding) => claim.numeral.unit && stated.measures.some(({ unit }) => unit);
const fits = ({ stated, operands }: Binding) => stated.measures.length + operands.measures.length > 0;

/** Whether one table is the better match by its rows or by its columns, and no worse by the other. */
function outranks(a: Binding, b: Binding): boolean {
  const [namesA, namesB] = [named(a) <= OWN_CLAUSE, named(b) <= OWN_CLAUSE];
  if (!fits(a)) return false;
  if (
    !namesB &&
    b.scope.distance === Infinity &&
    a.scope.stated.some((mention) => contains(a.claim.left, mention)) &&
    a.scope.rows.length === 1 &&
    !CUES.whole.test(ownWords(b)) &&
    !CUES.total.test(ownWords(b)) &&
    (hasUnit(a) || !hasUnit(b))
  )
    return true;
  if (namesA && !namesB && a.scope.distance <= b.scope.distance) return true;
  return (
    (namesA || !namesB) && a.scope.distance < Math.min(b.scope.distance, INHERITED + 1) && b.scope.distance < Infinity
  );
}

export function bindingsOf(
  reading: Reading,
  claim: Claim,
  sheets: Sheet[],
  context: Context,
  earlier?: Span,
): Binding[] {
  const { form } = claim.numeral;
  const inPoints = claim.gap && /^ *(?:points?|pts?)\b/.test(claim.after);
  const bindings = sheets.map((sheet) => {
    const scope = scopeOf(reading, claim, sheet, context);
    // A percentage is written with its sign, unless it stands under a header or its column alone is named.
    const amounts = sheet.measures.filter(({ unit }) => unit !== "%");
    const bare = form === "plain" && !claim.header && !inPoints && amounts.length > 0;
    const ofAll = columnsOf(reading, claim, scope, sheet.measures, earlier);
    const ofAmounts =
      bare && amounts.length < sheet.measures.length ? columnsOf(reading, claim, scope, amounts, earlier) : ofAll;
    const operands =
      ofAll.distance <= OWN_CLAUSE && ofAmounts.distance > OWN_CLAUSE && !isPair(reading, claim) ? ofAll : ofAmounts;
    if (form === "plain" || form === "multiple") return { reading, claim, scope, stated: operands, operands };
    const percentages = sheet.measures.filter((measure) => percentScales(sheet, measure).length > 0);
    const stated = columnsOf(reading, claim, scope, percentages, earlier);
    // "40% of the total" is a share, and no cell of a column of rates that the words do not name.
    const isShare =
      stated.distance > OWN_CLAUSE &&
      (/^ *of (?:the total|all)\b/.test(claim.after) ||
        /\b(?:accounts? for|accounted for|ma[dk]es? up)\b/.test(claim.before)) &&
      operands.distance < stated.distance;
    const kept =
      isShare && !stated.measures.some(({ column }) => /share|^p(?:ct|ercent)/i.test(column.name))
        ? { ...stated, measures: [] }
        : stated;
    return { reading, claim, scope, stated: kept, operands: form === "points" ? stated : operands, earlier };
  });
  return bindings.filter((binding) => !bindings.some((other) => outranks(other, binding)));
}
