import type { Filter, Group, Measure, Operand, Query } from "../../../../../state/query.js";

/** A query on one line, so that a table of cases stays readable. Columns of the query's own table go unqualified. */
export function brief(query: Query): string {
  const field = (operand: Operand): string =>
    typeof operand === "string"
      ? operand.replace(new RegExp(`^${query.table}\\.`), "")
      : field(operand.left) + operand.op + field(operand.right);
  const group = ({ column, part }: Group) => field(column) + (part ? `:${part}` : "");
  const where = (filters?: Filter[]) => (filters?.length ? `[${filters.map(filter).join(" & ")}]` : "");
  function filter(each: Filter): string {
    if ("not" in each) return `not(${filter(each.not)})`;
    if ("any" in each) return `(${each.any.map(filter).join(" | ")})`;
    if ("all" in each) return `(${each.all.map(filter).join(" & ")})`;
    if ("related" in each)
      return `has ${each.count ? `${each.count.op}${each.count.value} ` : ""}${each.related}${where(each.where)}`;
    if ("period" in each) return `${field(each.column)} ${each.period.from ?? ""}..${each.period.to ?? ""}`;
    if ("hours" in each) return `${field(each.column)} ${each.hours.from}-${each.hours.to}`;
    const value = each.query ? `{${brief(each.query)}}` : each.other ? field(each.other) : each.value;
    return [field(each.column) + (each.part ? `:${each.part}` : ""), each.op, value, each.unit]
      .filter((part) => part !== undefined)
      .join(" ");
  }
  function measure(each: Measure): string {
    if ("left" in each) return `${each.fn}(${measure(each.left)}, ${measure(each.right)})`;
    if ("of" in each) return `share(${measure(each.of)})`;
    if ("name" in each) return `<${each.name}>${where(each.where)}`;
    const column = each.column ? field(each.column) : each.table === query.table ? "" : (each.table ?? "");
    const inner = [
      column + (each.part ? `:${each.part}` : ""),
      each.with && field(each.with),
      each.percentile,
      each.unit,
    ];
    return `${each.fn}(${inner.filter(Boolean).join(", ")})${where(each.where)}`;
  }
  const clauses = {
    select: query.select?.map(field),
    "": query.measures?.map(measure),
    where: query.filters?.length ? [query.filters.map(filter).join(" & ")] : undefined,
    by: query.groupBy?.map(group),
    having: query.having?.map((each) => `${measure(each.measure)} ${each.op} ${each.value}`),
    over: query.overGroups && [query.overGroups],
    order: query.orderBy?.map(
      (each) => `${each.measure ? measure(each.measure) : field(each.column ?? "")} ${each.direction}`,
    ),
    limit: query.limit ? [query.limit] : undefined,
    per: query.limitPer?.map(group),
  };
  const stated = Object.entries(clauses).flatMap(([name, parts]) =>
    parts ? `${name} ${parts.join(", ")}`.trim() : [],
  );
  return [`${query.table}:`, ...stated].join(" ");
}
