import type { Filter, Query } from "../../../../../state/query.js";
import type { Scope } from "../grammar/cursor.js";
import { fieldOf, isDate, isSampled, openTags } from "../schema.js";
import { hasWord, type Place, type Token, Unclear } from "../tokens.js";
import { levelsIn } from "./sampled.js";

/** Where the ranked field and the one to show have only enough values for a row each, they are not written together. */
function refuseWrittenApart({ table, column }: Place, words: Token[]): void {
  const { missing = 0, label } = column;
  const shown = levelsIn(words).find(
    (level) => level.column !== column && missing + (level.column.missing ?? 0) === table.rowCount,
  );
  if (shown)
    throw new Unclear(
      shown,
      `The ${label} and {} are written at different moments. Ask when the ${label} was highest or lowest, and then for the ${shown.column.label} at that time and date.`,
    );
}

/** The latest reading is the latest that has a value, and each sensor has its own. */
export function perSensor(query: Query, words: Token[], { schema }: Scope): Query {
  const table = schema.table(query.table);
  const [order] = query.orderBy ?? [];
  const date = table && schema.place(order?.column, table);
  if (!table || !isSampled(table) || !date || query.measures || query.groupBy) return query;
  const open = openTags(query, schema).map(fieldOf);
  const select = query.select && [...new Set([...open, ...query.select])];
  if (!isDate(date.column)) {
    refuseWrittenApart(date, words);
    return { ...query, select };
  }
  const levels = [...new Set(levelsIn(words).map(fieldOf))];
  const present = levels.length === 1 ? levels.map((column): Filter => ({ column, op: "present" })) : [];
  const sparse = present.length > 0 && levelsIn(words)[0]?.column.missing !== 0;
  const each = query.limit === 1 && !query.limitPer && open.length > 0 && !hasWord(words, "when");
  return {
    ...query,
    select: select ?? (levels.length > 0 ? [...open, fieldOf(date), ...levels] : undefined),
    ...(sparse && { filters: [...(query.filters ?? []), ...present] }),
    ...(each && { limitPer: open.map((column) => ({ column })) }),
  };
}
