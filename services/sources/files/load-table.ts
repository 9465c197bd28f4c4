import { basename } from "node:path";
import type { ColumnCorrection } from "../../../state/catalogue.js";
import type { SourceContext, TableDescription } from "../../../state/source.js";
import { quoteName, quoteText } from "../../query/quote.js";
import { formatNumber } from "../../text/prose.js";
import { listOf, snakeCase } from "../../text/words.js";
import { uniqueName } from "../catalogue/names.js";
import { bare, isGap, type Sample } from "./cells/reading.js";
import { chooseReadings, convert, type Draft, readRest, sampleColumns, unreadCells, widenSample } from "./convert.js";
import type { Part, Workspace } from "./part.js";
import { type Group, headerKeys } from "./shapes.js";
import { joinedDates, type LoadedColumn } from "./split-dates.js";
import { removeStrayRows } from "./stray-rows.js";
import { tidyText } from "./tidy-text.js";

const PASSES = 3;
const MONTH_FIRST_ZONES =
  /^(US\/|Pacific\/Honolulu|America\/(New_York|Chicago|Denver|Los_Angeles|Phoenix|Anchorage|Detroit|Boise|Indiana|Kentucky))/;
const KINDS = {
  number: "numbers",
  date: "dates",
  timestamp: "dates",
  time: "times",
  boolean: "true or false",
  text: "text",
};

function draftsOf({ name, parts }: Group, first: Part, { settings, now }: SourceContext): Draft[] {
  const { dateOrder, decimalMark, tables = {} } = settings.catalogue;
  const named = <T>(items: Record<string, T> = {}, wanted: string) =>
    Object.entries(items).find(([key]) => snakeCase(key) === snakeCase(wanted))?.[1];
  const keys = parts.map(headerKeys);
  return first.headers.map((header, index) => {
    const own: ColumnCorrection = named(named(tables, name)?.columns, header || `column ${index + 1}`) ?? {};
    const types = new Set(
      parts.map((part, position) => part.types?.[keys[position]?.indexOf(keys[0]?.[index] ?? "") ?? -1]),
    );
    const [type] = types;
    const isTyped = types.size === 1 && type !== undefined && (own.type ?? type) === type;
    const clues = {
      header,
      // The general decimal mark is for text, and must not reread the numbers that a format stores as such.
      stated: { dateOrder, decimalMark: first.decimalMark ? undefined : decimalMark, ...own },
      known: { decimalMark: first.decimalMark },
      likely: {
        decimalMark: first.likelyMark ?? ".",
        dateOrder: MONTH_FIRST_ZONES.test(settings.timeZone) ? "mdy" : "dmy",
      },
      year: now().getFullYear(),
    } as const;
    return {
      index,
      clues,
      isTyped,
      sample: new Map(),
      reading: { type: type ?? "text", read: () => undefined, shortcuts: [] },
    };
  });
}

/** All the parts' rows, with their columns in the order of the first. */
function union(parts: Part[], first: Part, drafts: Draft[]): string {
  const order = headerKeys(first);
  const selects = parts.map((part, position) => {
    const keys = headerKeys(part);
    const cells = drafts.map(
      ({ index, isTyped }) => `c${keys.indexOf(order[index] ?? "")}${isTyped ? "" : "::VARCHAR"} AS c${index}`,
    );
    return `SELECT ${position} AS part, coalesce(${part.overflow ?? "NULL"}, false) AS overflow, ${cells} FROM ${part.relation}`;
  });
  return `(${selects.join(" UNION ALL ")})`;
}

function unfitWarning({ clues, reading }: Draft, unread: Sample): string[] {
  const unfit = [...unread].filter(([cell]) => !isGap(bare(cell)) && reading.read(cell) === undefined);
  const count = unfit.reduce((sum, [, uses]) => sum + uses, 0);
  const example = unfit[0]?.[0].replace(/\s+/g, " ").trim().slice(0, 40);
  const kind = KINDS[reading.type];
  return count > 0
    ? [`Cells of ${clues.header} that are not ${kind} count as missing: ${formatNumber(count)}, such as "${example}".`]
    : [];
}

/** Converts the rows, and does so again when cells that the sample did not show call for another reading. */
async function fill(workspace: Workspace, from: string, table: string, drafts: Draft[], kind: Part["kind"]) {
  const { engine } = workspace;
  const meaning = () => JSON.stringify(drafts.map(({ reading }) => [reading.type, reading.conventions]));
  await sampleColumns(engine, from, drafts);
  for (let pass = 1; ; pass++) {
    await convert(engine, from, table, drafts);
    const warnings = kind === "sheet" ? await removeStrayRows(engine, table, drafts) : [];
    const open = await unreadCells(engine, table, drafts);
    const before = meaning();
    if (pass < PASSES) {
      for (const { draft, read, unread } of open) widenSample(draft, read, unread);
      chooseReadings(
        drafts,
        open.map(({ draft }) => draft),
      );
    }
    if (meaning() !== before) continue;
    for (const { draft, unread } of open) await readRest(workspace, table, draft, unread);
    return { warnings, unfit: new Map(open.map(({ draft, unread }) => [draft, unfitWarning(draft, unread)])) };
  }
}

/** Loads a group's rows into `table`, and gives their description and the relation that it describes. */
export async function loadTable(group: Group, table: string, workspace: Workspace, context: SourceContext) {
  const { engine } = workspace;
  const { name, parts, origin } = group;
  const [first] = parts;
  if (!first) throw new Error("A group has at least one part.");
  const drafts = draftsOf(group, first, context);
  const { warnings, unfit } = await fill(workspace, union(parts, first, drafts), table, drafts, first.kind).catch(
    async (error) => {
      if (!parts.some(({ lenient }) => lenient)) throw error;
      for (const part of parts) part.relation = (await part.lenient?.()) ?? part.relation;
      for (const { sample } of drafts) sample.clear();
      return fill(workspace, union(parts, first, drafts), table, drafts, first.kind);
    },
  );

  const columns: LoadedColumn[] = [];
  for (const draft of drafts) {
    const { index, clues, reading, sample } = draft;
    if (!clues.header && sample.size === 0) continue;
    const tidied = reading.type === "text" && first.kind !== "database" ? await tidyText(workspace, table, draft) : [];
    const notes = [reading.doubt ?? [], reading.note ?? [], unfit.get(draft) ?? [], tidied].flat();
    const header = clues.header || `column ${index + 1}`;
    columns.push({ header, type: reading.type, unit: reading.unit, sql: `v${index}`, warnings: notes });
  }
  const dated = columns.filter(({ type }) => type === "date" || type === "timestamp").length;
  const joined = joinedDates(columns);
  columns.push(...joined);
  if (origin) {
    columns.push({
      header: origin.header,
      type: "text",
      sql: `[${origin.values.map(quoteText)}][part + 1]`,
      warnings: [],
    });
  }
  const long = Number((await engine.run(`SELECT count(*) FROM ${table} WHERE overflow`)).rows[0]?.[0]);
  if (long > 0) warnings.push(`Rows with more cells than the header may be misaligned: ${formatNumber(long)}.`);

  const taken = new Set<string>();
  const named = columns.map((column) => ({ ...column, name: uniqueName(column.header, taken) }));
  const files = [...new Set(parts.map(({ path }) => basename(path)))];
  const description: TableDescription = {
    name,
    source: files.length > 3 ? `${files[0]} and ${files.length - 1} more files` : listOf(files),
    columns: named.map(({ name, type, unit, warnings }) => ({ name, header: name, type, unit, warnings })),
    key: first.key?.length ? first.key : undefined,
    links: first.links,
    dateColumn:
      joined.length === 1 && dated <= 1 ? named[columns.findIndex((column) => column === joined[0])]?.name : undefined,
    warnings: [...parts.flatMap((part) => part.warnings ?? []), ...warnings],
  };
  return {
    description,
    relation: `(SELECT ${named.map(({ sql, name }) => `${sql} AS ${quoteName(name)}`)} FROM ${table})`,
  };
}
