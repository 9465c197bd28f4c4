import type { ColumnType } from "../../../state/catalogue.js";
import type { Engine } from "../../../state/source.js";
import { quoteText } from "../../query/quote.js";
import { chooseReading } from "./cells/choose-reading.js";
import { bare, type Clues, type Conventions, isGap, type Reading, type Sample } from "./cells/reading.js";
import type { Workspace } from "./part.js";

/**
 * A column on its way to a type. In the table, `v3` holds the values of column 3, and `u3` the text of those cells
 * that are still unread.
 */
export interface Draft {
  index: number;
  clues: Clues;
  /** True when the format has typed it already. */
  isTyped: boolean;
  sample: Sample;
  reading: Reading;
}

const SAMPLE_ROWS = 500;
const SQL_TYPES: Record<ColumnType, string> = {
  text: "VARCHAR",
  number: "DOUBLE",
  boolean: "BOOLEAN",
  date: "DATE",
  timestamp: "TIMESTAMP",
  time: "TIME",
};

export const hasUnread = ({ isTyped, reading }: Draft): boolean => !isTyped && reading.type !== "text";

/** Reads each column by its own cells, and then settles doubts by what the other columns prove. */
export function chooseReadings(drafts: Draft[], changed = drafts): void {
  for (const draft of changed) if (!draft.isTyped) draft.reading = chooseReading(draft.sample, draft.clues);
  const agreed = <Key extends keyof Conventions>(key: Key) => {
    const proofs = new Set(drafts.flatMap(({ reading }) => reading.proven?.[key] ?? []));
    return proofs.size === 1 ? drafts.find(({ reading }) => reading.proven?.[key])?.reading.proven?.[key] : undefined;
  };
  const [decimalMark, dateOrder] = [agreed("decimalMark"), agreed("dateOrder")];
  for (const draft of drafts.filter(({ reading }) => reading.doubt)) {
    draft.reading = chooseReading(draft.sample, { ...draft.clues, known: { decimalMark, dateOrder } });
  }
}

/** Samples the first rows or, where those leave a doubt, rows from all over. */
export async function sampleColumns(engine: Engine, from: string, drafts: Draft[]): Promise<void> {
  const take = async (chosen: Draft[], clause: string) => {
    if (chosen.length === 0) return 0;
    const { rows } = await engine.run(`SELECT ${chosen.map(({ index }) => `c${index}`)} FROM ${from} ${clause}`);
    for (const [position, { sample }] of chosen.entries()) {
      for (const { [position]: cell } of rows)
        if (typeof cell === "string") sample.set(cell, (sample.get(cell) ?? 0) + 1);
    }
    chooseReadings(drafts, chosen);
    return rows.length;
  };
  const untyped = drafts.filter(({ isTyped }) => !isTyped);
  if ((await take(untyped, `LIMIT ${SAMPLE_ROWS}`)) < SAMPLE_ROWS) return;
  const isBlank = ({ sample }: Draft) => [...sample.keys()].every((cell) => isGap(bare(cell)));
  await take(
    untyped.filter((draft) => draft.reading.doubt),
    `USING SAMPLE reservoir(${SAMPLE_ROWS * 4} ROWS) REPEATABLE (1)`,
  );
  // A column that starts blank is taken for numbers, so that whatever else it holds comes back unread.
  for (const draft of untyped.filter((each) => isBlank(each) && !each.clues.stated.type)) {
    draft.reading = { type: "number", read: () => undefined, shortcuts: [] };
  }
}

/** Creates `table` in one pass, with the cells that the readings' shortcuts can read. */
export async function convert(engine: Engine, from: string, table: string, drafts: Draft[]): Promise<void> {
  const values = drafts.map(({ index, isTyped, reading: { shortcuts, type } }) => {
    const cell = `c${index}`;
    const ways = isTyped ? [cell] : shortcuts.map((sql) => `(${sql.replaceAll("$cell", cell)})::${SQL_TYPES[type]}`);
    return `coalesce(${[...ways, `NULL::${SQL_TYPES[type]}`]}) AS v${index}`;
  });
  const kept = drafts.map((draft) => {
    const { index } = draft;
    return hasUnread(draft) ? `v${index}, CASE WHEN v${index} IS NULL THEN c${index} END AS u${index}` : `v${index}`;
  });
  await engine.run(
    `CREATE OR REPLACE TABLE ${table} AS SELECT part, overflow, ${kept} FROM (SELECT *, ${values} FROM ${from})`,
  );
}

/** Each column's unread cells, with their counts, and the number of cells that have been read. */
export async function unreadCells(engine: Engine, table: string, drafts: Draft[]) {
  const open = drafts.filter(hasUnread);
  const counts = open.map(({ index }) => `[count(v${index}), count(u${index})]`);
  const [row = []] = open.length > 0 ? (await engine.run(`SELECT ${counts} FROM ${table}`)).rows : [];
  const found: { draft: Draft; read: number; unread: Sample }[] = [];
  for (const [position, draft] of open.entries()) {
    const [read = 0, left] = [row[position]].flat().map(Number);
    const cell = `u${draft.index}`;
    const select = `SELECT ${cell}, count(*) FROM ${table} WHERE ${cell} IS NOT NULL GROUP BY 1 ORDER BY min(rowid)`;
    const rows = left ? (await engine.run(select)).rows : [];
    if (left || read === 0)
      found.push({ draft, read, unread: new Map(rows.map(([text, count]) => [String(text), Number(count)])) });
  }
  return found;
}

/** Weighs the sample by what it stands for, and adds a spread of the cells that it did not foresee. */
export function widenSample(draft: Draft, read: number, unread: Sample): void {
  const kept = [...draft.sample].filter(([cell]) => !unread.has(cell) && draft.reading.read(cell) !== undefined);
  const weight = read / kept.reduce((sum, [, count]) => sum + count, 0);
  const step = Math.ceil(unread.size / (SAMPLE_ROWS * 4));
  const added = [...unread].filter((_, position) => position % step === 0);
  draft.sample = new Map([
    ...kept.map(([cell, count]) => [cell, count * weight] as const),
    ...added.map(([cell, count]) => [cell, count * step] as const),
  ]);
}

/** Reads the cells that no shortcut could. */
export async function readRest(workspace: Workspace, table: string, { index, reading }: Draft, unread: Sample) {
  const pairs = [...unread.keys()].flatMap((cell) => {
    const value = reading.read(cell);
    return value === undefined ? [] : [[cell, value]];
  });
  if (pairs.length === 0) return;
  const type = SQL_TYPES[reading.type];
  const isInstant = `regexp_matches(c1, ${quoteText("[+-]\\d\\d:\\d\\d$")})`;
  const value = ["date", "timestamp"].includes(reading.type)
    ? `CASE WHEN ${isInstant} THEN c1::TIMESTAMPTZ::TIMESTAMP ELSE c1::TIMESTAMP END::${type}`
    : `c1::${type}`;
  await workspace.engine.run(`UPDATE ${table} SET v${index} = known.value
    FROM (SELECT c0, ${value} AS value FROM ${await workspace.stage(2, pairs)}) known WHERE u${index} = known.c0`);
}
