import { calledBy, childrenOf, nodesOf, type Syntax } from "./syntax.js";

/** From which argument on a function takes settings, not amounts. */
const SETTINGS_FROM = new Map([
  ["count", 0],
  ...[
    "round",
    "nullif",
    "lag",
    "lead",
    "substr",
    "substring",
    "left",
    "right",
    "split_part",
    "strptime",
    "strftime",
  ].map((name): [string, number] => [name, 1]),
]);

/** Their last argument stands in for a cell. */
const WITH_DEFAULT = ["lag", "lead"];

/** Beside cells, 0 and 1 count and test for none, and a factor of 100 makes a percentage. */
const isStructural = (number: number, operator: string) =>
  number === 100 ? ["*", "/"].includes(operator) : (number === 0 || number === 1) && !(number && operator === "+");

interface Setting {
  /** Text here may reach the result. */
  shown: boolean;
  /** Within a column of the result that is worked from no cell. */
  invented: boolean;
}

const readsCells = (node: Syntax): boolean =>
  ["COLUMN_REF", "STAR", "WINDOW", "SUBQUERY"].includes(String(node.class)) ||
  calledBy(node).startsWith("count") ||
  childrenOf(node).some(({ child }) => readsCells(child));

const isTest = (node: Syntax) => /^COMPARE_/.test(String(node.type)) || /^!?~~/.test(calledBy(node));

/** Places to sort or group by, limits, and digits to round to decide no figure. */
function isSetting(parent: Syntax, key: string, child: Syntax, index: number): boolean {
  const isLiteral = "literal" in (nodesOf(child.expression)[0] ?? child);
  if (key === "arguments" && index > 1 && WITH_DEFAULT.includes(calledBy(parent))) return false;
  if (key === "arguments") return isLiteral && index >= (SETTINGS_FROM.get(calledBy(parent)) ?? Infinity);
  if (key === "orders" || key === "group_expressions") return isLiteral;
  return key === "type_expr" || child.type === "LIMIT_MODIFIER";
}

/** What a statement brings along itself: its numbers, and the text and names that may show in its result. */
export function literalsOf(statement: Syntax): { numbers: number[]; texts: string[] } {
  const [numbers, texts] = [new Set<number>(), new Set<string>()];
  const visit = (node: Syntax, { shown, invented }: Setting, onlyTested: boolean, operator = ""): void => {
    for (const name of [node.alias, node.aliases, node.column_name_alias].flat())
      if (typeof name === "string") texts.add(name);
    for (const { kind, text } of nodesOf(node.literal)) {
      const number = Number(String(text).replaceAll("_", ""));
      const isNumber = Number.isFinite(number) && (kind !== "STRING" || (shown && String(text).trim() !== ""));
      if (isNumber && (invented || !isStructural(number, operator))) numbers.add(number);
      else if (kind === "STRING" && shown) texts.add(String(text));
    }
    const tested = node.subquery_type === undefined ? onlyTested : node.subquery_type !== "SCALAR";
    for (const { key, child, index } of childrenOf(node)) {
      if (isSetting(node, key, child, index)) continue;
      const isColumn = (key === "select_list" || key === "values") && !tested;
      const passes = !isTest(node) && key !== "where_clause";
      const setting = isColumn ? { shown: true, invented: !readsCells(child) } : { shown: shown && passes, invented };
      visit(child, setting, tested, calledBy(node) || operator);
    }
  };
  visit(statement, { shown: false, invented: false }, false);
  return { numbers: [...numbers], texts: [...texts].filter(Boolean) };
}
