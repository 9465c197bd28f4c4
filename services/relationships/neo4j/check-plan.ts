import type { Plan, ResultSummary } from "neo4j-driver";
import { refusal } from "./check-text.js";

const NAME = "(?:(?:`[^`]*`)+|\\w+)";
const NODE = `\\(${NAME}?\\)`;
const COUNTED = "\\((?::Person)?\\)";
const matching = (pattern: string) => new RegExp(`^${pattern}`);

/** The operators that read the database afresh, each with the details that keep it to the team. */
const STARTS: [operator: RegExp, details: RegExp][] = [
  [/^NodeByLabelScan$/, matching(`${NAME}:Person$`)],
  [/^(Intersection|Subtraction)NodeByLabelsScan$/, matching(`${NAME}:(?:!?${NAME}&)*Person(?:&!?${NAME})*$`)],
  [/^Node(Unique)?Index(Seek|SeekByRange|Scan|ContainsScan|EndsWithScan)$/, matching(`(?:[A-Z]+ )+${NAME}:Person\\(`)],
  [/^(Directed|Undirected)RelationshipTypeScan$/, matching(`${NODE}<?-\\[${NAME}?:REPORTS_TO\\]->?${NODE}$`)],
  [/^NodeCountFromCountStore$/, matching(`count\\( \\(:Person\\)(?:, \\(:Person\\))* \\) AS `)],
  [/^RelationshipCountFromCountStore$/, matching(`count\\( ${COUNTED}-\\[:REPORTS_TO\\]->${COUNTED} \\) AS `)],
];

/** These only follow relationships from rows that they are given, or reshape rows. No relationship leaves a space. */
const HARMLESS = new Set(
  `Argument ProduceResults Projection Filter CacheProperties Unwind Eager Optional Anti Limit ExhaustiveLimit Skip
  Sort PartialSort Top PartialTop Top1WithTies Distinct OrderedDistinct EagerAggregation OrderedAggregation
  Union OrderedUnion CartesianProduct NodeHashJoin ValueHashJoin NodeLeftOuterHashJoin NodeRightOuterHashJoin
  Apply RollUpApply SemiApply AntiSemiApply LetSemiApply LetAntiSemiApply SelectOrSemiApply SelectOrAntiSemiApply
  LetSelectOrSemiApply LetSelectOrAntiSemiApply ConditionalApply AntiConditionalApply AssertSameNode
  Expand OptionalExpand VarLengthExpand ShortestPath Repeat NullifyMetadata ProjectEndpoints
  TriadicSelection TriadicBuild TriadicFilter`.split(/\s+/),
);

/** Judges a statement by the server's own plan for it. An operator that is not listed here is refused. */
export function checkPlan({ queryType, plan }: ResultSummary): void {
  if (queryType !== "r" || !plan) throw refusal("it would change the database. Use only MATCH, WITH and RETURN");
  checkOperator(plan);
}

function checkOperator({ operatorType, arguments: { Details: details = "" }, children }: Plan): void {
  const operator = operatorType.replace(/[(@].*/, "");
  if (operator === "LoadCSV") throw refusal("it may not load files. Leave out LOAD CSV");
  if (operator === "ProcedureCall") throw refusal("it may not call procedures. Use MATCH and built-in functions");
  if (!HARMLESS.has(operator) && !STARTS.some(([name, allowed]) => name.test(operator) && allowed.test(details))) {
    throw refusal(
      children.length > 0
        ? `it needs ${operator}, which is not allowed. Use plain MATCH patterns, or shortestPath()`
        : "it could read more than the people. Label every start node :Person, and give every relationship the type :REPORTS_TO",
    );
  }
  // A subquery that stays inside an expression has a plan of its own, which the server shows only as text.
  if (operator !== "ProduceResults" && /\bMATCH\b/.test(details))
    throw refusal("a subquery inside an expression cannot be checked. Give it a WITH of its own, and name it with AS");
  children.forEach(checkOperator);
}
