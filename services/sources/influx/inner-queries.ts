import type { Literal } from "../../../state/query.js";
import type { Cell } from "../../../state/table.js";
import { aggregatesOf, type BoundQuery, type Condition, partsOf } from "../../query/bound.js";
import { sortsOf } from "../../query/sql/select.js";

type Inner = Extract<Condition, { kind: "query" }>;
type Run = (query: BoundQuery) => Promise<Cell[][]>;

/** The compiler compares with another query's figure to nine decimals. */
const NOISE = 5e-10;

const isLiteral = (cell: Cell): cell is Literal => ["string", "number", "boolean"].includes(typeof cell);

/** Runs each query within the query, and puts its result in its place, so that the server can test against it. */
export async function settleInnerQueries(query: BoundQuery, run: Run): Promise<BoundQuery> {
  if (!partsOf(query).conditions.some(({ kind }) => kind === "query")) return query;
  const settle = (conditions: Condition[], negated: boolean): Promise<Condition[]> =>
    Promise.all(
      conditions.map(async (each): Promise<Condition> => {
        if (each.kind === "query") return comparedWith(each, await run(each.query), negated);
        if (!("conditions" in each)) return each;
        return { ...each, conditions: await settle(each.conditions, negated !== (each.kind === "not")) };
      }),
    );
  // Changed in place, since the order and the tests of groups refer to these very objects.
  for (const aggregate of query.measures.flatMap(({ measure }) => aggregatesOf(measure)))
    aggregate.conditions = await settle(aggregate.conditions, false);
  return { ...query, order: sortsOf(query), conditions: await settle(query.conditions, false) };
}

function comparedWith({ value, op, query }: Inner, rows: Cell[][], negated: boolean): Condition {
  const cells = rows.map(([cell]) => cell).filter(isLiteral);
  const test = (op: Extract<Condition, { kind: "literal" }>["op"], ...literals: Literal[]): Condition => ({
    kind: "literal",
    value,
    op,
    literals,
    given: literals,
  });
  const isList = !query.overGroups && query.values.length > 0 && (op === "=" || op === "!=");
  if (isList) return { kind: "literal", value, op: op === "=" ? "in" : "not_in", literals: cells, given: cells };
  const [cell] = cells;
  // A comparison with nothing does not hold, and neither does its negation.
  if (cell === undefined) return { kind: negated ? "all" : "any", conditions: [] };
  if (typeof cell !== "number" || (value.kind === "field" && value.part)) return test(op, cell);
  const steady = Number(cell.toFixed(9));
  const [low, high] = value.kind === "arithmetic" ? [steady, steady] : [steady - NOISE, steady + NOISE];
  if (op === "=") return test("between", low, high);
  if (op === "!=") return { kind: "not", conditions: [test("between", low, high)] };
  return test(op, op === ">" || op === "<=" ? high : low);
}
