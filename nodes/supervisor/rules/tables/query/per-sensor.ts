import type { Filter, Query } from "../../../../../state/query.js";
import type { Scope } from "../grammar/cursor.js";
import { fieldOf, isDate, isSampled, openTags } from "../schema.js";
import { hasWord, type Token } from "../tokens.js";
import { levelsIn } from "./sampled.js";

/** The latest reading is the latest that has a value, and each sensor has its own. */
export function perSensor(query: Query, words: Token[], { schema }: Scope): Query {
  const table = schema.table(query.table);
  const [order] = query.orderBy ?? [];
  const date = table && schema.place(order?.column, table);
  if (!table || !isSampled(table) || !date || query.measures || query.groupBy) return query;
  const open = openTags(query, schema).map(fieldOf);
  const select = query.select && [...new Set([...open, ...query.select])];
  if (!isDate(date.column)) return { ...query, select };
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
