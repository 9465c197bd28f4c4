import type { Catalogue, ColumnInfo, TableInfo } from "../../../state/catalogue.js";
import { capitalize } from "../../text/words.js";
import { hasAny, plural, singular } from "./lexicon.js";
import { MONEY } from "./roles.js";

const MOST = 6;
/** How many are on the main table before the others get one each. */
const LEADING = 3;
const MOST_FURTHER = 2;
const CANDIDATES = 10;
const MOST_GROUPS = 300;
const UNSUITED_MEASURE = /^(total|maximum|minimum|average|mean|median|number|how) |^l(at|ong)itude$/;
const UNSUITED_GROUP = /(^| )(by|to|phone|fax)$/;
/** These add up, but it is the usual one that people want to know. */
const TYPICAL = /\b(duration|delay|wait)\b/;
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

/** A few simple questions that the data can answer, best first. The `wanted` columns are used before others. */
export function suggestQuestions(catalogue: Catalogue, table?: string, wanted: ColumnInfo[] = []): string[] {
  const chosen = catalogue.tables.filter(({ name }) => name === table);
  const central = byCentrality(catalogue.tables)
    .slice(0, CANDIDATES)
    .filter((each) => rowsOf(each, catalogue) || catalogue.tables.length === 1);
  const [main, ...others] = chosen.length > 0 ? chosen : central;
  if (!main) return [];
  // A table that stands apart shows another subject, and one with a named measure has a question worth asking.
  const apart = others.find((other) => !isLinked(other, catalogue));
  const named = others.find(({ name }) => catalogue.measures.some((measure) => measure.table === name));
  const further = [...new Set([named, apart, ...others])]
    .flatMap((other) => (other ? questionsOn(other, catalogue).slice(0, 1) : []))
    .slice(0, MOST_FURTHER);
  const own = questionsOn(main, catalogue, wanted);
  return [...new Set([...own.slice(0, LEADING), ...further, ...own.slice(LEADING)])].slice(0, MOST);
}

const isLinked = ({ name, links }: TableInfo, { tables }: Catalogue) =>
  links.length > 0 || tables.some((other) => other.links.some(({ table }) => table === name));

const headOf = (name: string) => singular(name.split(" ").at(-1) ?? "");

/** How to say a table's rows so that nothing else is meant, if there is a way. */
function rowsOf(table: TableInfo, { tables }: Catalogue): string | undefined {
  const isTaken = (name: string) =>
    tables.some(
      (other) =>
        (other !== table && (other.label === name || (name !== table.label && other.synonyms.includes(name)))) ||
        other.columns.some(({ role, label }) => role !== "key" && label.replace(/\w+$/, singular) === name),
    );
  const names = table.series ? [`${table.name.replaceAll("_", " ")} reading`] : [];
  const free = [table.label, ...table.synonyms, ...names].find((name) => !isTaken(name.replace(/\w+$/, singular)));
  return free && (free === table.label || table.series) ? plural(free) : free;
}

const wantedFirst = (a: ColumnInfo, b: ColumnInfo, wanted: ColumnInfo[]) =>
  Number(wanted.includes(b)) - Number(wanted.includes(a));

/** Money first, then whatever adds up. A name that opens as a statistic does would be read in two ways. */
function measureOf({ columns }: TableInfo, wanted: ColumnInfo[]): ColumnInfo | undefined {
  const appeal = ({ additive, label }: ColumnInfo) => (additive ? (hasAny(label.split(" "), MONEY) ? 2 : 1) : 0);
  return columns
    .filter(({ role, distinct, label }) => role === "measure" && distinct !== 0 && !UNSUITED_MEASURE.test(label))
    .sort((a, b) => wantedFirst(a, b, wanted) || appeal(b) - appeal(a))[0];
}

/** Those whose name can mean no other measure. */
const namedMeasuresOf = (table: TableInfo, { measures }: Catalogue) =>
  measures.filter(
    (own) =>
      own.table === table.name &&
      !measures.some((other) => other !== own && [other.name, ...(other.synonyms ?? [])].includes(own.name)),
  );

function questionsOn(table: TableInfo, catalogue: Catalogue, wanted: ColumnInfo[] = []): string[] {
  const rows = rowsOf(table, catalogue);
  const others = catalogue.tables.filter((other) => other !== table);
  if (!rows && others.length > 0) return [];
  const measure = measureOf(table, wanted);
  const isShared = others.some(({ columns }) =>
    columns.some(({ label }) => headOf(label) === headOf(measure?.label ?? "")),
  );
  const said =
    measure &&
    (measure.label === "total" ? `${table.label} total` : `${measure.label}${isShared ? ` of ${rows}` : ""}`);
  const isSummed = measure?.additive && !TYPICAL.test(measure.label);
  const amount = said && `${isSummed ? (said.includes("total") ? "sum of" : "total") : "average"} ${said}`;
  const count = `number of ${rows ?? "rows"}`;
  // Any figure that mixed rows of different kinds would be asked back.
  const kind = table.columns.find(({ separates }) => separates);
  if (kind) return [amount, count].flatMap((figure) => (figure ? capitalize(`${figure} by ${kind.label}`) : []));
  const groups = groupsOf(table).sort((a, b) => wantedFirst(a, b, wanted));
  const [group, other = group] = groups;
  const bucket = bucketOf(table.columns.find(({ name }) => name === table.dateColumn));
  const parent = table.links
    .filter((link) => table.links.filter((to) => to.table === link.table).length === 1)
    .map((link) => others.find(({ name }) => name === link.table))
    .find((target) => target?.labelColumns.length && rowsOf(target, catalogue) === plural(target.label));
  const [named, next = named] = namedMeasuresOf(table, catalogue);
  // A rate by the column that defines it is all or nothing.
  const ranked = named && (groups.find(({ name }) => !JSON.stringify(named.measure).includes(`"${name}"`)) ?? parent);
  const questions = [
    ranked && `which ${ranked.label} has the ${named.better === "higher" ? "lowest" : "highest"} ${named.name}?`,
    amount && group && group !== ranked && `${amount} by ${group.label}`,
    !amount && group && wanted.includes(group) && `${count} by ${group.label}`,
    bucket && `${next?.name ?? amount ?? count} per ${bucket}`,
    parent && `which ${parent.label} has the highest ${amount ?? count}?`,
    amount && other && (other.distinct ?? 4) > 3 && `top 3 ${plural(other.label)} by ${amount}`,
    other && `${count} by ${other.label}`,
    amount && !group && `what is the ${amount}?`,
    `how many ${rows ?? "rows"} are there?`,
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
    .filter(({ label, list, values }) => !list && !UNSUITED_GROUP.test(label) && !/^[[{]/.test(values?.[0] ?? ""))
    .sort((a, b) => awkwardness(a) - awkwardness(b));
}

function bucketOf(date: ColumnInfo | undefined): string | undefined {
  if (!date) return undefined;
  const days = (Date.parse(String(date.max)) - Date.parse(String(date.min))) / DAY_MS;
  return days < 45 ? "day" : days > 1100 ? "year" : "month";
}
