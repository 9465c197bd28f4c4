import {
  aggregatesOf,
  type BoundQuery,
  type Condition,
  fieldsOf,
  flatten,
  testedFields,
  type Value,
} from "../../query/bound.js";
import { type Column, equals, joined, type Layout, numeral, patternOf, referTo } from "./syntax.js";

/** `text` holds for every row that meets the condition, and if `exact` for no other. Without it, any row may. */
interface Translation {
  text?: string;
  exact: boolean;
}
type Literal = Extract<Condition, { kind: "literal" }>;

const UNTOLD: Translation = { exact: false };
/** A longer list would not fit in an address. */
const MOST_LITERALS = 100;
const OPPOSITES = { ">": "<=", ">=": "<", "<": ">=", "<=": ">" } as const;
const ANCHORS = { contains: ["", ""], starts_with: ["^", ""], ends_with: ["", "$"] };

/** The conditions that must all hold. */
export const termsOf = (conditions: Condition[]): Condition[] =>
  conditions.flatMap((condition) => (condition.kind === "all" ? termsOf(condition.conditions) : condition));

/** Which of `columns` the value is, as it is stored. */
export const among = (columns: Column[], value?: Value): Column | undefined =>
  columns.find(({ name }) => value?.kind === "field" && !value.part && value.field.column.name === name);

export const testedBy = (columns: Column[], conditions: Condition[]): Column[] => {
  const tested = flatten(conditions).flatMap(testedFields);
  return columns.filter(({ name }) => tested.some(({ column }) => column.name === name));
};

/** In InfluxQL a field that a point lacks meets no comparison, and there is no test for null. */
export function isFilled(layout: Layout, field: Column): string {
  const name = referTo(layout, field);
  if (field.type === "text") return `${name} =~ /.*/`;
  return joined(
    field.type === "number" ? [`${name} >= 0`, `${name} < 0`] : [`${name} = true`, `${name} = false`],
    "OR",
  );
}

/**
 * The server gives only points that have a field which is asked for. These are fields of which every point that
 * matters has one, and `rest` the conditions that are then left to test.
 */
export function witnessesOf(query: BoundQuery, layout: Layout): { fields: Column[]; rest: Condition[] } {
  const terms = termsOf(query.conditions);
  const aggregates = query.measures.flatMap(({ measure }) => aggregatesOf(measure));
  const read = aggregates.map(({ values }) => {
    const names = values.flatMap(fieldsOf).map(({ column }) => column.name);
    return layout.fields.filter(({ name }) => names.includes(name));
  });
  const covers = (fields: Column[]) =>
    read.length > 0 && read.every((own) => own.some((each) => fields.includes(each)));
  for (const term of terms) {
    const choices = term.kind === "any" ? term.conditions : [term];
    const fields = choices.flatMap((each) =>
      each.kind === "literal" && each.op === "present" && each.value.type !== "text"
        ? (among(layout.fields, each.value) ?? [])
        : [],
    );
    if (fields.length === choices.length && covers(fields))
      return { fields, rest: terms.filter((each) => each !== term) };
  }
  const isOneRow = query.values.length === 0 && covers(layout.fields);
  return { fields: isOneRow ? [...new Set(read.flat())] : layout.fields, rest: terms };
}

/** A condition on tags and fields in InfluxQL, which has no NOT. Those on time are left to `spanOf`. */
export function translate(condition: Condition, layout: Layout, negated = false): Translation {
  if (condition.kind === "literal") {
    const text = condition.literals.length <= MOST_LITERALS ? literalTest(condition, layout, negated) : undefined;
    return text ? { text, exact: true } : UNTOLD;
  }
  if (condition.kind === "not") return translate({ kind: "all", conditions: condition.conditions }, layout, !negated);
  if (condition.kind !== "all" && condition.kind !== "any") return UNTOLD;
  const parts = condition.conditions.map((each) => translate(each, layout, negated));
  const texts = parts.flatMap(({ text }) => text ?? []);
  const isAll = (condition.kind === "all") !== negated;
  if (texts.length === 0 || (!isAll && texts.length < parts.length)) return UNTOLD;
  return { text: joined(texts, isAll ? "AND" : "OR"), exact: parts.every(({ exact }) => exact) };
}

/** True when the server alone keeps just the rows that meet one of a query's conditions. */
export const isSettled = (condition: Condition, layout: Layout): boolean =>
  condition.kind === "period" || translate(condition, layout).exact;

export const whereOf = (conditions: Condition[], layout: Layout): string[] =>
  conditions.flatMap((condition) => translate(condition, layout).text ?? []);

function literalTest(condition: Literal, layout: Layout, negated: boolean): string | undefined {
  const { value, op, literals } = condition;
  const column = among([...layout.tags, ...layout.fields], value);
  if (!column) return undefined;
  const name = referTo(layout, column);
  if (op === "missing" || op === "present") {
    if ((op === "present") === negated) return layout.tags.includes(column) ? `${name} = ''` : undefined;
    return column.type === "text" ? `${name} != ''` : isFilled(layout, column);
  }
  if (literals.length === 0) return undefined;
  const excludes = (op === "!=" || op === "not_in") !== negated;
  if (column.type === "text") return textTest(condition, name, excludes);
  const [first, second] = literals.map((each) => (typeof each === "number" ? numeral(each) : String(each === true)));
  if (op === "=" || op === "!=" || op === "in" || op === "not_in") {
    const tests = literals.map((each) =>
      typeof each === "number"
        ? `${name} ${excludes ? "!=" : "="} ${numeral(each)}`
        : `${name} = ${(each === true) !== excludes}`,
    );
    return joined(tests, excludes ? "AND" : "OR");
  }
  if (column.type !== "number" || op === "contains" || op === "starts_with" || op === "ends_with") return undefined;
  if (op !== "between") return `${name} ${negated ? OPPOSITES[op] : op} ${first}`;
  return negated ? `(${name} < ${first} OR ${name} > ${second})` : `(${name} >= ${first} AND ${name} <= ${second})`;
}

/** Text is compared without regard to case. A tag that a point lacks reads as empty, and must meet no condition. */
function textTest({ value, op, literals }: Literal, name: string, excludes: boolean): string | undefined {
  const filled = `${name} != ''`;
  const matching = (pattern: string) => `(${name} ${excludes ? "!~" : "=~"} /(?i)${pattern}/ AND ${filled})`;
  const texts = literals.map(String);
  if (op === "contains" || op === "starts_with" || op === "ends_with")
    return matching(ANCHORS[op].join(patternOf(texts[0] ?? "")));
  if (op !== "=" && op !== "!=" && op !== "in" && op !== "not_in") return undefined;
  const wanted = new Set(texts.map((text) => text.toLowerCase()));
  const spellings = fieldsOf(value)[0]?.column.values?.filter((stored) => wanted.has(stored.toLowerCase())) ?? [];
  if (spellings.length === 0) return matching(`^(${texts.map(patternOf).join("|")})$`);
  const tests = spellings.map((stored) => equals(name, stored, excludes));
  return excludes ? joined([...tests, filled], "AND") : joined(tests, "OR");
}
