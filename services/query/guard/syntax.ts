import { AssayError, faultOf } from "../../../state/errors.js";
import type { Data } from "../../../state/source.js";

/** A node of the tree that DuckDB's own parser makes of a statement. */
export type Syntax = Record<string, unknown>;

const isNode = (value: unknown): value is Syntax =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const nodesOf = (value: unknown): Syntax[] => [value].flat(2).filter(isNode);

export const childrenOf = (node: Syntax): { key: string; child: Syntax; index: number }[] =>
  Object.entries(node).flatMap(([key, value]) => nodesOf(value).map((child, index) => ({ key, child, index })));

export const calledBy = (node: Syntax): string => String(node.function_name ?? "").toLowerCase();

export const refusal = (message: string) => new AssayError("bad_query", message);

export async function parseSelect(sql: string, data: Data): Promise<Syntax> {
  if (sql.includes("\0")) throw refusal("The SQL holds a null character.");
  const { rows } = await data.select("SELECT json_serialize_sql($1::VARCHAR, skip_null := true)", [], {
    params: [sql],
  });
  const parsed: Syntax = JSON.parse(String(rows[0]?.[0]));
  if (parsed.error) throw refusal(`The SQL is not one valid SELECT: ${faultOf(parsed.error_message).message}`);
  const [statement, second] = nodesOf(parsed.statements);
  if (!statement || second) throw refusal("The SQL must be exactly one SELECT.");
  return statement;
}
