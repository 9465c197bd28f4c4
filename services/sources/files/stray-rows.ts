import type { Engine } from "../../../state/source.js";
import { quoteText } from "../../query/quote.js";
import type { Draft } from "./drafts.js";
import { findFooters } from "./footers.js";
import { countCells, removeRows, wordsIn } from "./staged.js";
import { removeSubtotals } from "./totals.js";

/** Removes rows that are not data: blank and ruled rows, repeats of the header, totals, and notes below the table. */
export async function removeStrayRows(engine: Engine, table: string, drafts: Draft[]) {
  const counts = await countCells(engine, table, drafts);
  const isNull = ({ index }: Draft) => `v${index} IS NULL`;
  const typed = drafts.filter(({ reading }) => reading.type !== "text");
  let { rows } = counts;
  if (typed.every((draft) => counts.filled(draft) < rows)) {
    const isBlank = `regexp_full_match(concat(${drafts.map(wordsIn)}), '[-=_\\s\\x1a]*')`;
    const repeats = drafts.map((draft) => `coalesce(trim(${wordsIn(draft)}), '') = ${quoteText(draft.clues.header)}`);
    // The cheap test of the typed columns comes first, and spares nearly every row the rest.
    const stray = `${isBlank} OR (${drafts.length > 1 ? repeats.join(" AND ") : "false"})`;
    rows -= await removeRows(engine, table, `CASE WHEN ${typed.map(isNull).join(" AND ") || "true"} THEN ${stray} END`);
  }
  if (drafts.length < 2) return undefined;

  const naming = drafts.filter(
    (draft) => (draft.reading.type !== "number" || draft.index === 0) && counts.filled(draft) >= rows / 2,
  );
  const footers = await findFooters(engine, table, drafts, naming);
  if (footers.length > 0) rows -= await removeRows(engine, table, `rowid IN (${footers.map(({ id }) => id)})`);

  const gaps = naming.filter((draft) => counts.filled(draft) < rows).map(isNull);
  const { removed, kept } = await removeSubtotals(engine, table, drafts, gaps, rows);
  const totals = removed + footers.filter(({ note }) => !note).length;
  const note = footers.findLast((footer) => footer.note)?.note;
  const warnings = [
    kept ? `Rows labelled "${kept}" count like any other, since they are not the sum of the rows beside them.` : [],
    note ? `Notes below the table are left out, such as "${note.replace(/\s+/g, " ").slice(0, 60)}".` : [],
  ].flat();
  return { totals, warnings };
}
