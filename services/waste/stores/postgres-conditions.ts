import { type RawBuilder, sql } from "kysely";
import type { WasteRecord } from "../../../state/waste.js";
import { storable } from "../../stores/postgres.js";
import type { Condition } from "../store.js";
import { isId } from "./meets.js";
import { COMPARISONS } from "./sql.js";

/** Case is folded here, since what PostgreSQL's `lower` knows depends on the database's locale. */
const folded = (field: string, value: unknown) =>
  typeof value === "string" ? storable(isId(field) ? value : value.toLowerCase()) : value;

/** The record as conditions see it. */
export const searchable = (record: WasteRecord): string => JSON.stringify(record, folded);

export function conditionSql(condition: Condition): RawBuilder<boolean> {
  const { field } = condition;
  // Spelled as the indexes are, so that they are used.
  const text = field === "id" ? sql`id` : sql`(search ->> ${sql.lit(field)})`;
  const value = sql`(search -> ${sql.lit(field)})`;
  const texts = (values: unknown[]) => sql`${values.map((each) => String(folded(field, each)))}::text[]`;
  switch (condition.test) {
    case "in": {
      if (isId(field)) return sql`${text} = ANY (${texts(condition.values)})`;
      const values = condition.values.map((each) => JSON.stringify(folded(field, each)));
      return sql`${value} = ANY (${values}::jsonb[])`;
    }
    case "has":
      return sql`${value} ?| ${texts(condition.values)}`;
    case "contains":
      return sql`strpos(${text}, ${folded(field, condition.text)}) > 0`;
    case "filled":
      return sql`(${value} -> 0 IS NOT NULL) = ${condition.value}`;
    default: {
      const [sign, bound] = [sql.raw(COMPARISONS[condition.test]), folded(field, condition.value)];
      return typeof bound === "string"
        ? sql`${text} COLLATE "C" ${sign} ${bound}`
        : sql`${text}::float8 ${sign} ${bound}`;
    }
  }
}
