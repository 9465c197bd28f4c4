import type { Engine } from "../../../state/source.js";
import type { Draft } from "./drafts.js";

export const hasUnread = ({ isTyped, reading }: Draft): boolean => !isTyped && reading.type !== "text";

/** The column of the table that holds a draft's words: its text, or else its unread cells. */
export const wordsIn = (draft: Draft): string =>
  hasUnread(draft) ? `u${draft.index}` : draft.reading.type === "text" ? `v${draft.index}` : "NULL::VARCHAR";

export async function countCells(engine: Engine, table: string, drafts: Draft[]) {
  const select = `SELECT count(*), ${drafts.map(({ index }) => `count(v${index})`)} FROM ${table}`;
  const [rows = 0, ...counts] = (await engine.run(select)).rows.flat().map(Number);
  return { rows, filled: ({ index }: Draft) => counts[index] ?? 0 };
}

/** Gives the number of rows removed. */
export async function removeRows(engine: Engine, table: string, condition: string): Promise<number> {
  return Number((await engine.run(`DELETE FROM ${table} WHERE ${condition}`)).rows[0]?.[0]);
}
