import { formatLabel, isMeasure } from "../../services/text/prose.js";
import { fold } from "../../services/text/words.js";
import type { Figure } from "../../state/evidence.js";
import type { Table } from "../../state/table.js";
import type { Gathered } from "../gather.js";

/** More than a writer is shown. */
export const ROWS_READ = 50;
/** The size of a list longer than this says something of it. That of a shorter one does not. */
const FEW_ROWS = 6;
const ROWS_TO_NAME = 3;
const SAYS_NONE = /\b(?:no|not|none|nothing|never|neither|nobody|without|zero|0|empty)\b|n['’]t\b/i;
/** That there were none is an answer, which "the results do not say" denies. */
const SAYS_UNKNOWN =
  /\b(?:information|unknown|unclear|unable|cannot|can['’]t)\b|(?:\bnot|n['’]t) (?:say|tell|know|provide|specify)\b/i;

/**
 * Whether the prose tells what a result holds: it cites a passage, states a figure of it or names its rows. Repeating
 * the question, or the number of rows of a table of figures, does not.
 */
export function speaksOf(written: string, figures: Figure[], { table, passages }: Gathered, question: string): boolean {
  if (passages.some(({ id }) => written.includes(`[${id}]`))) return true;
  if (!table) return passages.length === 0;
  const rows = table.rows.slice(0, ROWS_READ);
  const cells = rows.flat();
  const hasFigures = table.columns.some((_, index) => isMeasure(table, index));
  const traced = figures.some(({ source }) => {
    if (!source || source.kind === "question") return false;
    const tables = [source.table, ...(source.cells ?? []).map((cell) => cell.table)];
    if (source.kind === "row_count" && hasFigures && table.row_count <= FEW_ROWS) return false;
    // A figure that two results hold is traced to only one of them.
    return tables.includes(table.id) || (source.value !== undefined && cells.includes(source.value));
  });
  if (traced) return true;
  if (cells.every((cell) => !cell) && SAYS_NONE.test(written) && !SAYS_UNKNOWN.test(written)) return true;

  const [isWritten, isAsked] = [namedIn(written), namedIn(question)];
  if (!hasFigures) return cells.some(isWritten);
  const named = rows.filter((row) => labelsOf(table, row).some((cell) => isWritten(cell) && !isAsked(cell)));
  return named.length > 0 && named.length >= Math.min(rows.length, ROWS_TO_NAME);
}

const labelsOf = (table: Table, row: readonly unknown[]) => row.filter((_, index) => !isMeasure(table, index));

function namedIn(text: string): (cell: unknown) => boolean {
  const words = ` ${fold(text)} `;
  return (cell) => cell !== null && [String(cell), formatLabel(cell)].some((name) => words.includes(` ${fold(name)} `));
}
