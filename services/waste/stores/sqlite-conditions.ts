import type Sqlite from "better-sqlite3";
import type { RawBuilder } from "kysely";
import { REFERENCES } from "../../../state/waste.js";
import type { Condition } from "../store.js";
import { COMPARISONS } from "./sql.js";

const lowered = (value: unknown) => (typeof value === "string" ? value.toLowerCase() : value);

/** SQLite's own `lower` knows only ASCII. */
export function addFunctions(sqlite: Sqlite.Database): void {
  sqlite.function("lowered", { deterministic: true }, lowered);
}

export function conditionSql(condition: Condition, { sql }: typeof import("kysely")): RawBuilder<boolean> {
  const { field } = condition;
  // Spelled as the indexes are, so that they are used.
  const value = field === "id" ? sql`id` : sql`body ->> ${sql.lit(field)}`;
  const items = sql`json_each(body -> ${field})`;
  // One parameter holds a list of any length.
  const among = (values: unknown[]) => sql`(SELECT value FROM json_each(${JSON.stringify(values)}))`;
  switch (condition.test) {
    case "in":
      return field === "id" || field in REFERENCES || !condition.values.some((each) => typeof each === "string")
        ? sql`${value} IN ${among(condition.values)}`
        : sql`lowered(${value}) IN ${among(condition.values.map(lowered))}`;
    case "has":
      return sql`EXISTS (SELECT 1 FROM ${items} WHERE lowered(value) IN ${among(condition.values.map(lowered))})`;
    case "contains":
      return sql`instr(lowered(${value}), ${lowered(condition.text)}) > 0`;
    case "filled":
      return sql`EXISTS (SELECT 1 FROM ${items}) = ${Number(condition.value)}`;
    default:
      return sql`${value} ${sql.raw(COMPARISONS[condition.test])} ${condition.value}`;
  }
}
