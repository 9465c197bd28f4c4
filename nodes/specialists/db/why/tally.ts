import { bindQuery } from "../../../../services/query/bind/query.js";
import { tablesOf } from "../../../../services/query/bound.js";
import { runQuery } from "../../../../services/query/run.js";
import { toSql } from "../../../../services/query/sql/select.js";
import { describeGroup } from "../../../../services/query/words/values.js";
import type { Catalogue } from "../../../../state/catalogue.js";
import { AssayError } from "../../../../state/errors.js";
import type { Query } from "../../../../state/query.js";
import type { ToolContext } from "../../../../state/specialist.js";
import { namingColumns, sayCell, sayRow } from "../label.js";
import { asPeriod, type Days, type Pair } from "./periods.js";
import type { Quantity } from "./quantity.js";
import type { Group } from "./split.js";

export interface Tallied {
  /** What one group is: "branch". */
  name: string;
  groups: Group[];
  sql: string[];
  sources: string[];
}

export type Study = { quantity: Quantity; date: string; catalogue: Catalogue; context: ToolContext };

/** The quantity's two totals in each period, for each value of `field`, or else for all rows as one group. */
export async function tally(study: Study, periods: Pair<Days>, field?: string): Promise<Tallied> {
  const { quantity, date, catalogue, context } = study;
  const groups = new Map<string, Group>();
  const tallied: Tallied = { name: "", groups: [], sql: [], sources: [] };
  for (const side of ["before", "after"] as const) {
    const query: Query = {
      table: quantity.bound.table.name,
      measures: [
        { ...quantity.amount, as: "amount" },
        { ...quantity.size, as: "size" },
      ],
      filters: [...quantity.population, { column: date, period: asPeriod(periods[side]) }],
      groupBy: field ? [{ column: field }] : undefined,
    };
    const bound = bindQuery(query, catalogue);
    const { rows, complete, query: pushed } = await runQuery(query, bound, context);
    if (!complete)
      throw new AssayError("declined", "The source gave only some of its rows, so I cannot compare two periods.");
    const [by] = bound.values;
    const isPlain = namingColumns(bound)[0] === by;
    for (const row of rows) {
      const [amount = 0, size = 0] = row.slice(bound.values.length).map(Number);
      const key = by ? row[0] : "";
      const label = !by ? "all" : isPlain || key === null ? sayCell(by, key) : sayRow(bound, row);
      const id = JSON.stringify(key);
      const none = { amount: 0, size: 0 };
      const known = groups.get(id) ?? { label, blank: key === null, before: none, after: none };
      groups.set(id, { ...known, [side]: { amount, size } });
    }
    tallied.name = by ? describeGroup(by.value) : "all";
    tallied.sql.push(pushed || toSql(bound));
    tallied.sources = tablesOf(bound).map(({ source }) => source);
  }
  return { ...tallied, groups: [...groups.values()] };
}
