import pluralize from "pluralize";
import type { Catalogue, ColumnInfo, TableInfo } from "../../../state/catalogue.js";
import { capitalize } from "../../text/words.js";
import { hasAny, singular } from "./lexicon.js";
import { MONEY } from "./roles.js";

const MOST = 6;
const CANDIDATES = 10;
const MOST_GROUPS = 300;
const UNSUITED_MEASURE = /^(total|maximum|minimum|average|mean|median|number|how) |^l(at|ong)itude$/;
const UNSUITED_GROUP = /(^| )(by|to|phone|fax)$/;
const DAY_MS = 86_400_000;

/** Tables that others describe, with measures and dates, come first: most questions are about them. */
export function byCentrality(tables: TableInfo[]): TableInfo[] {
  const referrers = new Map<string, number>();
  for (const { table } of tables.flatMap(({ links }) => links)) referrers.set(table, (referrers.get(table) ?? 0) + 1);
  const weight = (table: TableInfo) =>
    table.links.length +
    (referrers.get(table.name) ?? 0) +
    (table.dateColumn ? 2 : 0) +
    (table.columns.some((column) => column.additive) ? (table.dateColumn ? 5 : 3) : 0) +
    Math.log10(1 + (table.rowCount ?? 0)) / 2;
  return tables.toSorted((a, b) => weight(b) - weight(a));
}

/** A few simple questions that the data can answer, best first. */
export function suggestQuestions(catalogue: Catalogue, table?: string): string[] {
  const chosen = catalogue.tables.filter(({ name }) => name === table);
  const central = byCentrality(catalogue.tables)
    .slice(0, CANDIDATES)
    .filter((each) => rowsOf(each, catalogue) || catalogue.tables.length === 1);
  const [main, ...others] = chosen.length > 0 ? chosen : central.slice(0, 3);
  if (!main) return [];
  const further = others.flatMap((other) => questionsOn(other, catalogue).slice(0, 1));
  return [...new Set([...questionsOn(main, catalogue).slice(0, MOST - further.length), ...further])];
}

const headOf = (name: string) => singular(name.split(" ").at(-1) ?? "");

/** How to say a table's rows so that nothing else is meant, if there is a way. */
function rowsOf(table: TableInfo, { tables }: Catalogue): string | undefined {
  const isTaken = (name: string) =>
    tables.some(
      (other) =>
        (other !== table && other.label === name) ||
        other.columns.some(({ role, label }) => role !== "key" && label.replace(/\w+$/, singular) === name),
    );
  const free = [table.label, ...table.synonyms].find((name) => !isTaken(name.replace(/\w+$/, singular)));
  return free && (free === table.label || table.series) ? pluralize(free) : free;
}

/** Money first, then whatever adds up. A name that opens as a statistic does would be read in two ways. */
function measureOf({ columns }: TableInfo): ColumnInfo | undefined {
  const appeal = ({ additive, label }: ColumnInfo) => (additive ? (hasAny(label.split(" "), MONEY) ? 2 : 1) : 0);
  return columns
    .filter(({ role, distinct, label }) => role === "measure" && distinct !== 0 && !UNSUITED_MEASURE.test(label))
    .sort((a, b) => appeal(b) - appeal(a))[0];
}

function questionsOn(table: TableInfo, catalogue: Catalogue): string[] {
  const rows = rowsOf(table, catalogue);
  const others = catalogue.tables.filter((other) => other !== table);
  if (!rows && others.length > 0) return [];
  const measure = measureOf(table);
  const isShared = others.some(({ columns }) =>
    columns.some(({ label }) => headOf(label) === headOf(measure?.label ?? "")),
  );
  const said =
    measure &&
    (measure.label === "total" ? `${table.label} total` : `${measure.label}${isShared ? ` of ${rows}` : ""}`);
  const amount = said && `${measure?.additive ? (said.includes("total") ? "sum of" : "total") : "average"} ${said}`;
  const count = `number of ${rows ?? "rows"}`;
  const [group, other = group] = groupsOf(table);
  const bucket = bucketOf(table.columns.find(({ name }) => name === table.dateColumn));
  const parent = table.links
    .filter((link) => table.links.filter((to) => to.table === link.table).length === 1)
    .map((link) => others.find(({ name }) => name === link.table))
    .find((target) => target?.labelColumns.length && rowsOf(target, catalogue) === pluralize(target.label));
  const questions = [
    amount && group && `${amount} by ${group.label}`,
    `how many ${rows ?? "rows"} are there?`,
    bucket && `${said ? `average ${said}` : count} per ${bucket}`,
    parent && `${amount ?? count} by ${parent.label}`,
    amount && other && (other.distinct ?? 4) > 3 && `top 3 ${pluralize(other.label)} by ${amount}`,
    other && `${count} by ${other.label}`,
    amount && !group && `what is the ${amount}?`,
  ];
  return questions.flatMap((question) => (question ? capitalize(question) : []));
}

/** Categories with a readable number of groups, the fullest and nearest to a handful first. */
function groupsOf({ columns, rowCount = Infinity }: TableInfo): ColumnInfo[] {
  const awkwardness = ({ distinct = 6, missing = 0, calendar, type }: ColumnInfo) =>
    Math.abs(Math.log(distinct / 6)) + (4 * missing) / rowCount + (calendar || type !== "text" ? 2 : 0);
  return columns
    .filter(
      ({ role, distinct = 2 }) => role === "category" && distinct > 1 && distinct < Math.min(rowCount, MOST_GROUPS),
    )
    .filter(({ label, values }) => !UNSUITED_GROUP.test(label) && !/^[[{]/.test(values?.[0] ?? ""))
    .sort((a, b) => awkwardness(a) - awkwardness(b));
}

function bucketOf(date: ColumnInfo | undefined): string | undefined {
  if (!date) return undefined;
  const days = (Date.parse(String(date.max)) - Date.parse(String(date.min))) / DAY_MS;
  return days < 45 ? "day" : days > 1100 ? "year" : "month";
}
