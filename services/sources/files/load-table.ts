import { basename } from "node:path";
import type { ColumnType } from "../../../state/catalogue.js";
import type { SourceContext, TableDescription } from "../../../state/source.js";
import { quoteName, quoteText } from "../../query/quote.js";
import { formatNumber } from "../../text/prose.js";
import { uniqueName } from "../catalogue/names.js";
import { isGap, type Sample } from "./cells/reading.js";
import { checkCombined, someOf, union } from "./combine.js";
import { convert } from "./convert.js";
import { type Draft, draftsOf } from "./drafts.js";
import type { Part, Workspace } from "./part.js";
import type { Group } from "./shapes.js";
import { joinedDates, type LoadedColumn } from "./split-dates.js";
import { checkWidth } from "./table-sizes.js";
import { tidyText } from "./tidy-text.js";

const KINDS: Record<ColumnType, string> = {
  number: "numbers",
  date: "dates",
  timestamp: "dates",
  time: "times",
  boolean: "true or false",
  text: "text",
};

function unfitWarning({ reading }: Draft, header: string, unread: Sample = new Map()): string[] {
  const unfit = [...unread].filter(([cell]) => !isGap(cell) && reading.read(cell) === undefined);
  const count = formatNumber(unfit.reduce((sum, [, uses]) => sum + uses, 0));
  const example = unfit[0]?.[0].replace(/\s+/g, " ").trim().slice(0, 40);
  return example
    ? [`Cells of ${header} that are not ${KINDS[reading.type]} count as missing: ${count}, such as "${example}".`]
    : [];
}

async function longWarning(parts: Part[], long: { part: number; count: number }[]): Promise<string[]> {
  const first = parts[long[0]?.part ?? -1];
  if (!first) return [];
  const count = long.reduce((sum, part) => sum + part.count, 0);
  const line = await first.overflow?.firstLine();
  const place = `${line ? `line ${line} of ` : ""}${basename(first.path)}`;
  const fault =
    count === 1
      ? `1 row has more cells than the header and is left out: ${place}`
      : `${formatNumber(count)} rows have more cells than the header and are left out, starting at ${place}`;
  return [`${fault}. Put quotes round cells that hold the separator.`];
}

/** Only figures from a column of numbers could be expected to include the file's own totals. */
function totalsWarning({ reading }: Draft, totals = 0): string[] {
  if (totals === 0 || reading.type !== "number") return [];
  const rows = totals === 1 ? "total row is" : `${formatNumber(totals)} total rows are`;
  return [`The file's own ${rows} left out, so that nothing counts twice.`];
}

async function fill(group: Group, table: string, drafts: Draft[], workspace: Workspace) {
  const isSheet = group.parts.some(({ kind }) => kind === "sheet");
  for (;;) {
    try {
      return await convert(workspace, union(group, drafts), table, drafts, isSheet);
    } catch (error) {
      if (!group.parts.some(({ fallbacks }) => fallbacks?.length) || !/CSV/.test(String(error))) throw error;
      for (const part of group.parts) part.relation = (await part.fallbacks?.shift()?.()) ?? part.relation;
    }
  }
}

/** Parts that lack each other's columns make a table with more cells than they have. */
async function admitGaps({ parts, columns }: Group, { engine, limit, sizes }: Workspace): Promise<void> {
  checkWidth(parts[0].path, columns.length);
  for (const { path, headers, relation, fallbacks } of limit ? parts : []) {
    // Delimited text may need a fallback to be counted. It has one part a file, and so few gaps.
    if (headers.length >= columns.length || fallbacks) continue;
    const { rows } = await engine.run(`SELECT count(*) FROM ${relation}`);
    sizes.addCells(path, (columns.length - headers.length) * Number(rows[0]?.[0]));
  }
}

/** Loads a group's rows into `table`, and gives their description and the relation that it describes. */
export async function loadTable(group: Group, table: string, workspace: Workspace, context: SourceContext) {
  const { engine } = workspace;
  const { name, parts, origin } = group;
  const [{ kind, key, links }] = parts;
  await admitGaps(group, workspace);
  const drafts = draftsOf(group, context);
  const { stray, long, unread } = await fill(group, table, drafts, workspace);
  const warnings = [...(await longWarning(parts, long)), ...(stray?.warnings ?? [])];

  const columns: LoadedColumn[] = [];
  for (const draft of drafts) {
    const { index, clues, reading, sample } = draft;
    if (!clues.header && sample.size === 0) continue;
    const header = clues.header || `column ${index + 1}`;
    const tidied = reading.type === "text" && kind !== "database" ? await tidyText(workspace, table, draft) : undefined;
    const lacking = origin?.values.filter((_, position) => group.columns[index]?.places[position] === -1) ?? [];
    const absent = lacking.length > 0 ? `${header} is absent from ${someOf(lacking)}.` : [];
    const unstated = origin?.values.filter((_, position) => group.columns[index]?.unitless.includes(position)) ?? [];
    const assumed =
      unstated.length > 0 ? `${header} has no unit in ${someOf(unstated)}, and is taken to have the same.` : [];
    const notes = [
      reading.doubt ?? [],
      reading.note ?? [],
      unfitWarning(draft, header, unread.get(draft)),
      tidied?.warning ?? [],
      absent,
      assumed,
      totalsWarning(draft, stray?.totals),
    ].flat();
    columns.push({
      header,
      type: reading.type,
      unit: reading.unit,
      values: tidied?.values,
      sql: `v${index}`,
      warnings: notes,
    });
  }
  const dates = columns.filter(({ type }) => type === "date" || type === "timestamp");
  const joined = joinedDates(columns);
  columns.push(...joined);
  if (origin)
    columns.push({
      header: origin.header,
      separates: origin.separates,
      type: "text",
      sql: `[${origin.values.map(quoteText)}][part + 1]`,
      warnings: [],
    });
  warnings.push(...(await checkCombined(engine, table, group, drafts)));

  const taken = new Set<string>();
  const named = columns.map((column) => ({ ...column, name: uniqueName(column.header, taken) }));
  const description: TableDescription = {
    name,
    source: someOf([...new Set(parts.map(({ path }) => basename(path)))]),
    columns: named.map(({ sql, ...column }) => ({ ...column, header: column.name })),
    key: key?.length && !origin ? key : undefined,
    links: origin ? undefined : links,
    // A table's only date is best known together with its time.
    dateColumn: dates.length <= 1 ? named.find(({ sql }) => sql === joined[0]?.sql)?.name : undefined,
    warnings: [...new Set(parts.flatMap((part) => part.warnings ?? [])), ...warnings],
  };
  return {
    description,
    relation: `(SELECT ${named.map(({ sql, name }) => `${sql} AS ${quoteName(name)}`)} FROM ${table})`,
  };
}
