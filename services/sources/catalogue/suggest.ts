import pluralize from "pluralize";
import type { Catalogue, ColumnInfo, TableInfo } from "../../../state/catalogue.js";

const MOST = 6;
const DAY_MS = 86_400_000;

/** Tables that others describe, with measures and dates, come first: most questions are about them. */
export function byCentrality(tables: TableInfo[]): TableInfo[] {
  const referrers = new Map<string, number>();
  for (const { table } of tables.flatMap(({ links }) => links)) referrers.set(table, (referrers.get(table) ?? 0) + 1);
  const weight = (table: TableInfo) =>
    table.links.length +
    (referrers.get(table.name) ?? 0) +
    (table.dateColumn ? 2 : 0) +
    (table.columns.some((column) => column.additive) ? 3 : 0) +
    Math.log10(1 + (table.rowCount ?? 0)) / 2;
  return tables.toSorted((a, b) => weight(b) - weight(a));
}

/** A few simple questions that the data can answer, best first. */
export function suggestQuestions(catalogue: Catalogue, table?: string): string[] {
  const chosen = catalogue.tables.filter(({ name }) => name === table);
  const [main, ...others] = chosen.length > 0 ? chosen : byCentrality(catalogue.tables).slice(0, 3);
  if (!main) return [];
  const further = others.flatMap((other) => questionsOn(other, catalogue).slice(0, 1));
  return [...new Set([...questionsOn(main, catalogue).slice(0, MOST - further.length), ...further])];
}

function questionsOn(table: TableInfo, catalogue: Catalogue): string[] {
  const rows = pluralize(table.label);
  const measures = table.columns.filter(({ role, distinct }) => role === "measure" && distinct !== 0);
  const measure =
    measures.find((column) => column.additive) ?? measures.find(({ label }) => !/^l(at|ong)itude$/.test(label));
  const [group, other = group] = groupsOf(table);
  const said = measure?.label === "total" ? `${table.label} total` : measure?.label;
  const total = said && (said.includes("total") ? said.replace(/^(?!total)/, "sum of ") : `total ${said}`);
  const amount = measure?.additive ? total : said && `average ${said}`;
  const bucket = bucketOf(table.columns.find(({ name }) => name === table.dateColumn));
  const parent = table.links
    .filter((link) => link.table !== table.name && table.links.filter((to) => to.table === link.table).length === 1)
    .map((link) => catalogue.tables.find(({ name }) => name === link.table))
    .find((target) => target?.labelColumns.length);
  const questions = [
    amount && group && `${amount} by ${group.label}`,
    `How many ${rows} are there?`,
    bucket && (said ? `Average ${said} per ${bucket}` : `Number of ${rows} per ${bucket}`),
    parent && `${amount ?? `Number of ${rows}`} by ${parent.label}`,
    amount && other && (other.distinct ?? 4) > 3 && `Top 3 ${pluralize(other.label)} by ${amount}`,
    other && `Number of ${rows} by ${other.label}`,
    amount && !group && `What is the ${amount}?`,
  ];
  return questions.flatMap((question) => (question ? question.charAt(0).toUpperCase() + question.slice(1) : []));
}

/** Categories with a readable number of groups, the fullest and nearest to a handful first. */
function groupsOf({ columns, rowCount = Infinity }: TableInfo): ColumnInfo[] {
  const awkwardness = ({ distinct = 6, missing = 0, calendar, type }: ColumnInfo) =>
    Math.abs(Math.log(distinct / 6)) + (4 * missing) / rowCount + (calendar || type !== "text" ? 2 : 0);
  return columns
    .filter(({ role, distinct = 2 }) => role === "category" && distinct > 1 && distinct < rowCount)
    .filter(({ values }) => !/^[[{]/.test(values?.[0] ?? ""))
    .sort((a, b) => awkwardness(a) - awkwardness(b));
}

function bucketOf(date: ColumnInfo | undefined): string | undefined {
  if (!date) return undefined;
  const days = (Date.parse(String(date.max)) - Date.parse(String(date.min))) / DAY_MS;
  return days < 45 ? "day" : days > 1100 ? "year" : "month";
}
