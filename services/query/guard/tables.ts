import type { Catalogue, TableInfo } from "../../../state/catalogue.js";
import { nearestNames } from "../../sources/catalogue/names.js";
import { calledBy, childrenOf, nodesOf, refusal, type Syntax } from "./syntax.js";

const ALLOWED_SOURCES = ["BASE_TABLE", "JOIN", "SUBQUERY", "EMPTY", "EXPRESSION_LIST", "PIVOT"];

/** Functions that read the engine's own state, run other SQL, wait, or give another answer each time. */
const BARRED =
  /^(current_|duckdb_|pg_|json_(de)?serialize|get_block)|^(getenv|getvariable|format_type|write_log|stats|sleep_ms|nextval|setval|currval|setseed|random|uuid(v\d)?|gen_random_uuid|error)$/;

/** These read the machine's clock, which need not be the one that the question is asked by. Some need no brackets. */
const CLOCK = /^(now|today|transaction_timestamp|(get_)?current_(local)?(date|time|timestamp)|localtime(stamp)?)$/;

/** As DuckDB compares names. Folding other letters too would let a WITH pass for a table that it does not hide. */
const folded = (name: unknown) => String(name).replace(/[A-Z]/g, (letter) => letter.toLowerCase());

/** The tables that a statement reads. Throws `bad_query` if it could read or do anything else. */
export function guardedTables(statement: Syntax, catalogue: Catalogue): TableInfo[] {
  const tables = new Set<TableInfo>();
  /** `outer` holds the names that WITH has defined so far. A definition sees only those before it. */
  const visit = (node: Syntax, outer: string[]): void => {
    checkNode(node);
    let stages = outer;
    for (const { key, value } of nodesOf(nodesOf(node.cte_map)[0]?.map)) {
      for (const definition of nodesOf(value)) visit(definition, stages);
      stages = [...stages, folded(key)];
    }
    if (node.type === "BASE_TABLE") for (const table of tableOf(node, stages, catalogue)) tables.add(table);
    for (const { key, child } of childrenOf(node)) {
      const isSource = key === "from_table" || key === "source" || (node.type === "JOIN" && /^(left|right)$/.test(key));
      if (isSource && !ALLOWED_SOURCES.includes(String(child.type))) {
        throw refusal("The SQL may read only the catalogue's tables: no table functions, files or descriptions.");
      }
      if (key !== "cte_map") visit(child, stages);
    }
  };
  visit(statement, []);
  return [...tables];
}

function checkNode(node: Syntax): void {
  const [type, called] = [String(node.type), calledBy(node)];
  if (type.endsWith("_NODE") && type !== "SELECT_NODE" && type !== "SET_OPERATION_NODE") {
    throw refusal("The SQL may only read, and may not be recursive.");
  }
  if (CLOCK.test(called || String(node.column_names).toLowerCase())) {
    throw refusal("The SQL may not read the clock. Write the dates out.");
  }
  if (BARRED.test(called)) throw refusal(`The SQL may not call ${called}.`);
}

function tableOf(source: Syntax, stages: string[], { tables }: Catalogue): TableInfo[] {
  const path = [nodesOf(source.qualified_name)[0]?.path].flat().map(String);
  const name = folded(source.table_name);
  if (path.length === 1 && stages.includes(name)) return [];
  const isOurs = path.length === 1 || (path.length === 2 && path[0] === "main");
  const table = tables.find((each) => isOurs && folded(each.name) === name);
  if (table) return [table];
  const names = tables.map((each) => each.name);
  throw refusal(`There is no table "${path.join(".")}". ${nearestNames(name, names)}`);
}
