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
import type { Workspace } from "./part.js";
import type { Group } from "./shapes.js";
import { joinedDates, type LoadedColumn } from "./split-dates.js";
import { tidyText } from "./tidy-text.js";

const KINDS: Record<ColumnType, string> = {
  number: "numbers",
  date: "dates",
  timestamp: "dates",
  time: "times",
  boolean: "true or false",
  text: "text",
};

function unfitWarning({ clues, reading }: Draft, unread: Sample = new Map()): string[] {
  const unfit = [...unread].filter(([cell]) => !isGap(cell) && reading.read(cell) === undefined);
  const count = formatNumber(unfit.reduce((sum, [, uses]) => sum + uses, 0));
  const example = unfit[0]?.[0].replace(/\s+/g, " ").trim().slice(0, 40);
  return example
    ? [`Cells of ${clues.header} that are not ${KINDS[reading.type]} count as missing: ${count}, such as "${example}".`]
    : [];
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

/** Loads a group's rows into `table`, and gives their description and the relation that it describes. */
export async function loadTable(group: Group, table: string, workspace: Workspace, context: SourceContext) {
  const { engine } = workspace;
  const { name, parts, origin } = group;
  const [{ kind, key, links }] = parts;
  const drafts = draftsOf(group, context);
  const { warnings, unread } = await fill(group, table, drafts, workspace);

  const columns: LoadedColumn[] = [];
  for (const draft of drafts) {
    const { index, clues, reading, sample } = draft;
    if (!clues.header && sample.size === 0) continue;
    const header = clues.header || `column ${index + 1}`;
    const tidied = reading.type === "text" && kind !== "database" ? await tidyText(workspace, table, draft) : undefined;
    const lacking = origin?.values.filter((_, position) => group.columns[index]?.places[position] === -1) ?? [];
    const absent = lacking.length > 0 ? `${header} is absent from ${someOf(lacking)}.` : [];
    const notes = [
      reading.doubt ?? [],
      reading.note ?? [],
      unfitWarning(draft, unread.get(draft)),
      tidied?.warning ?? [],
      absent,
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
      type: "text",
      sql: `[${origin.values.map(quoteText)}][part + 1]`,
      warnings: [],
    });
  warnings.push(...(await checkCombined(engine, table, group, drafts)));
  const long = Number((await engine.run(`SELECT count(*) FROM ${table} WHERE overflow`)).rows[0]?.[0]);
  if (long > 0) warnings.push(`Rows with more cells than the header may be misaligned: ${formatNumber(long)}.`);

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
