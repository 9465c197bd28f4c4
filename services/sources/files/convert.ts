import type { ColumnType } from "../../../state/catalogue.js";
import type { Engine } from "../../../state/source.js";
import { isGap, type Sample, type Shortcut } from "./cells/reading.js";
import { addToSample, chooseReadings, type Draft, SAMPLE_ROWS, sampleColumns, widenSample } from "./drafts.js";
import type { Workspace } from "./part.js";
import { countCells, hasUnread, removeRows } from "./staged.js";
import { removeStrayRows } from "./stray-rows.js";

const PASSES = 3;
/** With more distinct cells than this unread, another pass is quicker than reading them one by one. */
const MANY_UNREAD = 20_000;
const SQL_TYPES: Record<ColumnType, string> = {
  text: "VARCHAR",
  number: "DOUBLE",
  boolean: "BOOLEAN",
  date: "DATE",
  timestamp: "TIMESTAMP",
  time: "TIME",
};

/**
 * Fills `table` with typed values. DuckDB reads the common spellings in one pass, and the rest are read here. Cells
 * that call for another reading than the sample did bring another pass. Gives each column's cells that needed more.
 */
export async function convert(workspace: Workspace, from: string, table: string, drafts: Draft[], isSheet: boolean) {
  const { engine } = workspace;
  await sampleColumns(engine, from, drafts);
  for (let pass = 1; ; pass++) {
    await engine.run(`CREATE OR REPLACE TABLE ${table} AS ${shortcutSql(from, drafts)}`);
    const long = (await engine.run(`SELECT part, count(*) FROM ${table} WHERE overflow GROUP BY 1 ORDER BY 1`)).rows;
    if (long.length > 0) await removeRows(engine, table, "overflow");
    const stray = isSheet ? await removeStrayRows(engine, table, drafts) : undefined;
    const { rows, filled } = await countCells(engine, table, drafts);
    const unread = new Map<Draft, Sample>();
    for (const draft of drafts.filter((each) => hasUnread(each) && filled(each) < rows)) {
      const cells = await unreadCells(engine, table, draft);
      if (cells.size > 0) unread.set(draft, cells);
    }
    const meaning = () =>
      JSON.stringify(
        drafts.map((draft) => {
          const { type, conventions, shortcuts } = draft.reading;
          return [type, conventions, (unread.get(draft)?.size ?? 0) > MANY_UNREAD && shortcuts];
        }),
      );
    const before = meaning();
    if (pass < PASSES) {
      for (const [draft, cells] of unread) widenSample(draft, filled(draft), cells);
      const late = drafts.filter(
        (draft) => !draft.isTyped && !hasUnread(draft) && filled(draft) > 0 && [...draft.sample.keys()].every(isGap),
      );
      for (const draft of late) {
        const select = `SELECT DISTINCT v${draft.index} FROM ${table} ORDER BY hash(v${draft.index}) LIMIT ${SAMPLE_ROWS}`;
        addToSample(draft, (await engine.run(select)).rows.flat());
      }
      chooseReadings(drafts, [...unread.keys(), ...late]);
    }
    if (meaning() !== before) continue;
    for (const [draft, cells] of unread) await readRest(workspace, table, draft, cells);
    return { stray, unread, long: long.map(([part, count]) => ({ part: Number(part), count: Number(count) })) };
  }
}

function shortcutSql(from: string, drafts: Draft[]): string {
  const steps = drafts.map((draft) => {
    const { index, isTyped, reading } = draft;
    const [cell, type] = [`c${index}`, SQL_TYPES[reading.type]];
    const cast = ({ value }: Shortcut) => `(${value.replaceAll("$cell", cell)})::${type}`;
    const checked = ({ check }: Shortcut, value: string) =>
      check
        ? `CASE WHEN ${check.replaceAll("$cell", cell).replaceAll("$value", () => value)} THEN ${value} END`
        : value;
    const [first = { value: "NULL" }, ...others] = isTyped ? [{ value: cell }] : reading.shortcuts;
    // The commonest spelling is read in a step of its own, so that checking it does not read it twice.
    const ways = [checked(first, `w${index}`), ...others.map((other) => checked(other, cast(other)))];
    return {
      tried: `${cast(first)} AS w${index}`,
      value: `coalesce(${ways}) AS v${index}`,
      kept: hasUnread(draft) ? `v${index}, CASE WHEN v${index} IS NULL THEN ${cell} END AS u${index}` : `v${index}`,
    };
  });
  return `SELECT part, overflow, ${steps.map(({ kept }) => kept)}
    FROM (SELECT *, ${steps.map(({ value }) => value)} FROM (SELECT *, ${steps.map(({ tried }) => tried)} FROM ${from}))`;
}

async function unreadCells(engine: Engine, table: string, { index }: Draft): Promise<Sample> {
  const { rows } = await engine.run(`SELECT u${index}, count(*) FROM ${table}
    WHERE v${index} IS NULL AND u${index} IS NOT NULL GROUP BY 1 ORDER BY min(rowid)`);
  return new Map(rows.map(([text, count]) => [String(text), Number(count)]));
}

async function readRest(workspace: Workspace, table: string, { index, reading }: Draft, unread: Sample) {
  const pairs = [...unread.keys()].flatMap((cell) => {
    const value = reading.read(cell);
    return value === undefined ? [] : [[cell, value]];
  });
  if (pairs.length === 0) return;
  const value = ["date", "timestamp"].includes(reading.type)
    ? "CASE WHEN c1 SIMILAR TO '.*[+-]\\d\\d:\\d\\d' THEN c1::TIMESTAMPTZ::TIMESTAMP ELSE c1::TIMESTAMP END"
    : "c1";
  await workspace.engine.run(`UPDATE ${table} SET v${index} = known.value
    FROM (SELECT c0, ${value}::${SQL_TYPES[reading.type]} AS value FROM ${await workspace.stage(2, pairs)}) known
    WHERE u${index} = known.c0`);
}
