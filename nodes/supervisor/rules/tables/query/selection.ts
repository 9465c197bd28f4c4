import type { TableInfo } from "../../../../../state/catalogue.js";
import { fieldOf, isDate, placeIn, placesOf } from "../schema.js";
import { type Token, tagged, Unclear } from "../tokens.js";
import type { Draft } from "./draft.js";

/** A column after "in" or "that are" tests rows in some way that is not understood. It is not one to show. */
function isTest(draft: Draft, column: Token<"column">): boolean {
  const before = draft.beside(column, -1);
  const afterSubject = draft.subject !== undefined && column.start > draft.subject.start && !column.implied;
  return afterSubject && !draft.ranks && tagged(before, "in", "is", "to", "from", "have", "that", "verb");
}

function isElapsed({ scope }: Draft, { operand, table }: Token<"column">): boolean {
  const end = typeof operand === "object" && scope.schema.place(operand.left, table);
  return Boolean(end && isDate(end.column));
}

/** The columns to show of single rows: those named, after whatever names the row. None means all. */
export function readSelection(draft: Draft, root: TableInfo, ranked: boolean): string[] | undefined {
  const { schema } = draft.scope;
  const test = ranked ? undefined : draft.all("column").find((column) => isTest(draft, column));
  if (test) throw new Unclear(test);
  const columns = draft.take("column");
  const when = draft.word("when");
  const date = schema.dateOf(root);
  if (when && !date) throw new Unclear(when, "The data has no date column, so I cannot say {}.");
  draft.drop(when);
  if (columns.length > 0) draft.takeWords("much");
  const far = columns.find(({ table, via }) => !schema.toOne(root, via?.table ?? table));
  if (far) throw new Unclear(far, `One ${root.label} has many of {}, so I cannot show one.`);
  const computed = columns.find(({ operand }) => operand);
  // The row that took longest is shown whole, and so with both of its dates.
  if (computed && ranked && columns.length === 1 && computed.table === root && isElapsed(draft, computed))
    return undefined;
  if (computed) throw new Unclear(computed, "I can total or average {}, but not list it for each row.");

  const named = root.labelColumns.length > 0;
  const sortedBy = ranked && columns.length === 1;
  if (!when && (columns.length === 0 || (sortedBy && (!named || root.columns.length <= 8)))) {
    return columns.every(({ table }) => table === root) ? undefined : [...placesOf(root), ...columns].map(fieldOf);
  }
  const labels = (named ? root.labelColumns : root.key).flatMap((name) => placeIn(root, name) ?? []);
  const dated =
    date &&
    (when || (labels.length === 0 && date.table === root)) &&
    !columns.some(({ column }) => column.role === "time");
  return [...new Set([...labels, ...(dated ? [date] : []), ...columns].map(fieldOf))];
}
