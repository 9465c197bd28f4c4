import type { Catalogue, TableInfo } from "../../state/catalogue.js";
import { AssayError, faultOf } from "../../state/errors.js";
import type { Data } from "../../state/source.js";
import { nearestNames } from "../sources/catalogue/names.js";

type Node = Record<string, unknown>;

export interface GuardedSql {
  tables: TableInfo[];
  /** Numbers that the statement brings along itself, apart from places, limits and digits to round to. */
  constants: number[];
}

const ALLOWED_SOURCES = ["BASE_TABLE", "JOIN", "SUBQUERY", "EMPTY", "EXPRESSION_LIST", "PIVOT"];

/** Functions that read the engine's own state, run other SQL, wait, or give another answer each time. */
const BARRED_FUNCTION =
  /^(current_(?!date$|local)|duckdb_|pg_|json_(de)?serialize|get_block)|^(getenv|getvariable|format_type|write_log|stats|sleep_ms|nextval|setval|currval|setseed|random|uuid(v\d)?|gen_random_uuid|error)$/;

/** From which argument on a function takes settings, not amounts. */
const SETTINGS_FROM: Record<string, number> = {
  count: 0,
  round: 1,
  nullif: 1,
  lag: 1,
  lead: 1,
  substr: 1,
  substring: 1,
  left: 1,
  right: 1,
  split_part: 1,
  strptime: 1,
};

const isNode = (value: unknown): value is Node => typeof value === "object" && value !== null && !Array.isArray(value);
const nodesOf = (value: unknown): Node[] => (Array.isArray(value) ? value : [value]).filter(isNode);
const refusal = (message: string) => new AssayError("bad_query", message);
const numbersIn = (text: string) =>
  (text.match(/\d[\d,]*(\.\d+)?/g) ?? []).map((digits) => Number(digits.replaceAll(",", "")));

/** Accepts one SELECT over the catalogue's tables, as DuckDB's own parser reads it, and throws `bad_query` otherwise. */
export async function guardSql(sql: string, catalogue: Catalogue, data: Data): Promise<GuardedSql> {
  const { rows } = await data.select("SELECT json_serialize_sql($1::VARCHAR, skip_null := true)", [], {
    params: [sql],
  });
  const parsed: Node = JSON.parse(String(rows[0]?.[0]));
  if (parsed.error) throw refusal(`The SQL is not one valid SELECT: ${faultOf(parsed.error_message).message}`);
  if (nodesOf(parsed.statements).length !== 1) throw refusal("The SQL must be exactly one SELECT.");
  const tables = new Set<TableInfo>();
  const constants = new Set<number>();

  const readSource = (source: Node, stages: string[]) => {
    if (!ALLOWED_SOURCES.includes(String(source.type))) {
      throw refusal("The SQL may read only the catalogue's tables: no table functions, files or descriptions.");
    }
    if (source.type !== "BASE_TABLE") return;
    const name = String(source.table_name).toLowerCase();
    const path = [source.catalog_name, source.schema_name].filter(Boolean).join(".");
    if (!path && stages.includes(name)) return;
    const table = catalogue.tables.find((each) => each.name.toLowerCase() === name && (!path || path === "main"));
    const names = catalogue.tables.map((each) => each.name);
    if (!table)
      throw refusal(`There is no table "${path && `${path}.`}${source.table_name}". ${nearestNames(name, names)}`);
    tables.add(table);
  };

  /** `stages` are the names that WITH has defined here. `shown` says that text may reach the result. */
  const visit = (node: Node, outer: string[], shown: boolean, counted: boolean): void => {
    let stages = outer;
    for (const { key, value } of nodesOf(isNode(node.cte_map) && node.cte_map.map)) {
      for (const definition of nodesOf(value)) visit(definition, stages, false, true);
      stages = [...stages, String(key).toLowerCase()];
    }
    if (node.type === "RECURSIVE_CTE_NODE") throw refusal("The SQL may not be recursive.");
    if (String(node.type).endsWith("_NODE") && node.type !== "SELECT_NODE" && node.type !== "SET_OPERATION_NODE") {
      throw refusal("The SQL may only read.");
    }
    const called = String(node.function_name ?? "").toLowerCase();
    if (BARRED_FUNCTION.test(called)) throw refusal(`The SQL may not call ${called}.`);
    if (typeof node.alias === "string" && "class" in node)
      for (const number of numbersIn(node.alias.replace(/\p{L}\d+/gu, ""))) constants.add(number);
    if (isNode(node.literal) && counted) {
      const { kind, text } = node.literal;
      const isText = kind === "STRING";
      if (!isText && Number.isFinite(Number(text))) constants.add(Number(text));
      else if (shown || !isText) for (const number of numbersIn(String(text ?? ""))) constants.add(number);
    }
    const isTest =
      ["COMPARISON", "BETWEEN"].includes(String(node.class)) ||
      /^COMPARE_/.test(String(node.type)) ||
      /^!?~~/.test(called);
    for (const [key, value] of Object.entries(node)) {
      if (key === "cte_map") continue;
      const isSource =
        key === "from_table" || key === "source" || (node.type === "JOIN" && (key === "left" || key === "right"));
      for (const [index, child] of nodesOf(key === "values" && Array.isArray(value) ? value.flat() : value).entries()) {
        if (isSource) readSource(child, stages);
        const isPlace =
          key === "group_expressions"
            ? "literal" in child
            : key === "orders" && isNode(child.expression) && "literal" in child.expression;
        const [argument] = key === "arguments" ? nodesOf(child.expression) : [];
        const isSetting = argument && "literal" in argument && index >= (SETTINGS_FROM[called] ?? Infinity);
        const skipped = isPlace || isSetting || key === "type_expr" || child.type === "LIMIT_MODIFIER";
        visit(
          child,
          stages,
          key === "select_list" || key === "values" || (shown && !isTest && key !== "where_clause"),
          counted && !skipped,
        );
      }
    }
  };
  visit(parsed, [], false, true);
  return { tables: [...tables], constants: [...constants] };
}
