import type { ColumnCorrection } from "../../../state/catalogue.js";
import type { Engine, SourceContext } from "../../../state/source.js";
import type { Cell } from "../../../state/table.js";
import { quoteText } from "../../query/quote.js";
import { snakeCase } from "../../text/words.js";
import { chooseReading } from "./cells/choose-reading.js";
import { type Clues, type Conventions, type Reading, type Sample, TEXT } from "./cells/reading.js";
import type { Group } from "./shapes.js";
import { isTotalLabel } from "./totals.js";

/**
 * A column on its way to a type. In the parts, `c3` holds the cells of column 3. In the table, `v3` holds their
 * values, and `u3` the text of those that are still unread.
 */
export interface Draft {
  index: number;
  clues: Clues;
  /** True when the format has typed it already. */
  isTyped: boolean;
  sample: Sample;
  reading: Reading;
}

export const SAMPLE_ROWS = 500;
const MONTH_FIRST_ZONES =
  /^(US\/|Pacific\/Honolulu|America\/(New_York|Chicago|Denver|Los_Angeles|Phoenix|Anchorage|Detroit|Boise|Indiana|Kentucky))/;

const byName = <T>(items: Record<string, T> | undefined, wanted: string) =>
  Object.entries(items ?? {}).find(([key]) => snakeCase(key) === snakeCase(wanted))?.[1];

export function draftsOf({ name, parts, columns }: Group, { settings, now }: SourceContext): Draft[] {
  const { dateOrder, decimalMark, tables } = settings.catalogue;
  const corrections = byName(tables, name)?.columns;
  const ownMark = parts.find((part) => part.decimalMark)?.decimalMark;
  const likely: Clues["likely"] = {
    decimalMark: parts[0].likelyMark ?? ".",
    dateOrder: MONTH_FIRST_ZONES.test(settings.timeZone) ? "mdy" : "dmy",
  };
  return columns.map(({ header, places }, index) => {
    const own: ColumnCorrection = byName(corrections, header || `column ${index + 1}`) ?? {};
    const [type, ...others] = new Set(parts.map((part, position) => part.types?.[places[position] ?? -1]));
    const isTyped = others.length === 0 && type !== undefined && (own.type ?? type) === type;
    // The general decimal mark is for text, and must not reread the numbers that a format stores as such.
    const stated = { dateOrder, decimalMark: ownMark ? undefined : decimalMark, ...own };
    const clues = { header, stated, known: { decimalMark: ownMark }, likely, year: now().getFullYear() };
    return { index, clues, isTyped, sample: new Map(), reading: isTyped ? { ...TEXT, type } : TEXT };
  });
}

/** Reads each column by its own cells, and then settles doubts by what the other columns prove. */
export function chooseReadings(drafts: Draft[], changed: Draft[]): void {
  for (const draft of changed) draft.reading = chooseReading(draft.sample, draft.clues);
  const agreed = <Key extends keyof Conventions>(key: Key) => {
    const [proof, ...others] = new Set(drafts.map(({ reading }) => reading.proven?.[key]).filter(Boolean));
    return others.length === 0 ? proof : undefined;
  };
  const [decimalMark, dateOrder] = [agreed("decimalMark"), agreed("dateOrder")];
  for (const draft of drafts.filter(({ reading }) => reading.telling)) {
    draft.reading = chooseReading(draft.sample, { ...draft.clues, known: { decimalMark, dateOrder } });
  }
}

export function addToSample({ sample }: Draft, cells: Cell[]): void {
  for (const cell of cells) if (typeof cell === "string") sample.set(cell, (sample.get(cell) ?? 0) + 1);
}

/** Chooses readings from the first rows and, where those leave a doubt, from the first cells that settle it. */
export async function sampleColumns(engine: Engine, from: string, drafts: Draft[]): Promise<void> {
  const untyped = drafts.filter(({ isTyped }) => !isTyped);
  if (untyped.length === 0) return;
  const { rows } = await engine.run(
    `SELECT ${untyped.map(({ index }) => `c${index}`)} FROM ${from} WHERE NOT overflow LIMIT ${SAMPLE_ROWS}`,
  );
  // Totals, notes and repeats of the header must not sway a short table. Any that are data come back as unread.
  const lastFull = rows.findLastIndex((row) => row.slice(1).some(Boolean));
  const isStray = (row: Cell[], position: number) =>
    (lastFull >= 0 && position > lastFull) ||
    row.some(
      (cell, place) => typeof cell === "string" && (cell === untyped[place]?.clues.header || isTotalLabel(cell)),
    );
  const usual = rows.filter((row, position) => !isStray(row, position));
  for (const [place, draft] of untyped.entries()) {
    draft.sample.clear();
    addToSample(
      draft,
      (usual.length > 0 ? usual : rows).map((row) => row[place]),
    );
  }
  chooseReadings(drafts, untyped);
  if (rows.length < SAMPLE_ROWS) return;
  for (const draft of untyped) {
    const [cell, telling] = [`c${draft.index}`, draft.reading.telling];
    if (!telling) continue;
    const found = await engine.run(
      `SELECT ${cell} FROM ${from} WHERE NOT overflow AND regexp_matches(${cell}, ${quoteText(telling)}) LIMIT 50`,
    );
    addToSample(draft, found.rows.flat());
    chooseReadings(drafts, [draft]);
  }
}

/** Weighs the sample by the `read` cells that it stands for, and adds a spread of those that it did not foresee. */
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
