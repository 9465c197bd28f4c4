import type { ColumnType } from "../../state/catalogue.js";
import type { Engine } from "../../state/source.js";
import type { Cell } from "../../state/table.js";
import { quoteName } from "../query/quote.js";

/** Text with a zone is an instant, and becomes wall-clock time in the engine's zone. */
const local = (cell: string) =>
  `CASE WHEN regexp_matches(${cell}, ':\\d\\d(\\.\\d+)? ?(Z|UTC|[+-]\\d\\d(:?\\d\\d)?)$')
   THEN TRY_CAST(${cell} AS TIMESTAMPTZ)::TIMESTAMP ELSE TRY_CAST(${cell} AS TIMESTAMP) END`;

/** From text to each type. What does not fit is missing. */
export const CASTS: Record<ColumnType, (cell: string) => string> = {
  text: (cell) => `nullif(${cell}, '')`,
  number: (cell) => `CASE WHEN isfinite(TRY_CAST(${cell} AS DOUBLE)) THEN TRY_CAST(${cell} AS DOUBLE) END`,
  boolean: (cell) => `TRY_CAST(${cell} AS BOOLEAN)`,
  date: (cell) => `(${local(cell)})::DATE`,
  timestamp: local,
  time: (cell) => `TRY_CAST(${cell} AS TIME)`,
};

interface Copy {
  /** The table to create. */
  into: string;
  columns: { name: string; type: ColumnType }[];
  rows: Iterable<Cell[]> | AsyncIterable<Cell[]>;
  maxRows: number;
  /** Waits for the rows, for as long as `working` says that more arrive. */
  wait: (work: Promise<number>, working: () => boolean) => Promise<number>;
}

/** Copies a source's rows into a typed table. `unfit` counts each column's cells that are not of its type. */
export async function copyRows(engine: Engine, { into, columns, rows, maxRows, wait }: Copy) {
  const raw = `raw_${crypto.randomUUID().replaceAll("-", "")}`;
  let [count, counted, complete] = [0, 0, true];
  async function* capped() {
    for await (const row of rows) {
      complete = ++count <= maxRows;
      if (!complete) return;
      yield row;
    }
  }
  const working = () => {
    const advanced = count > counted;
    counted = count;
    return advanced;
  };
  await engine.run(`CREATE TABLE ${raw} (${columns.map((_, index) => `c${index} VARCHAR`).join(", ")})`);
  try {
    await wait(engine.append(raw, capped()), working);
    const cells = columns.map(({ name, type }, index) => `${CASTS[type](`c${index}`)} AS ${quoteName(name)}`);
    await engine.run(`CREATE TABLE ${into} AS SELECT ${cells.join(", ")} FROM ${raw}`);
    const given = columns.map((_, index) => `count(nullif(trim(c${index}), ''))`);
    const kept = columns.map(({ name }) => `count(${quoteName(name)})`);
    const counts = await engine.run(`FROM (SELECT ${given} FROM ${raw}), (SELECT ${kept} FROM ${into})`);
    const row = counts.rows[0] ?? [];
    return { complete, unfit: columns.map((_, index) => Number(row[index]) - Number(row[columns.length + index])) };
  } finally {
    await engine.run(`DROP TABLE ${raw}`);
  }
}
