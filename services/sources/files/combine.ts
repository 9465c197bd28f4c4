import type { Engine } from "../../../state/source.js";
import { formatNumber } from "../../text/prose.js";
import { listOf, wordsOf } from "../../text/words.js";
import { IDENTIFIERS } from "../catalogue/roles.js";
import type { Draft } from "./drafts.js";
import type { Group } from "./shapes.js";
import { removeRows } from "./staged.js";

/** All the parts' rows, with the part that each came from. */
export function union({ parts, columns }: Group, drafts: Draft[]): string {
  const selects = parts.map((part, position) => {
    const cells = drafts.map(({ index, isTyped }) => {
      const place = columns[index]?.places[position] ?? -1;
      return `${place < 0 ? "NULL" : `c${place}`}${isTyped ? "" : "::VARCHAR"} AS c${index}`;
    });
    return `SELECT ${position} AS part, coalesce(${part.overflow?.condition ?? "NULL"}, false) AS overflow, ${cells} FROM ${part.relation}`;
  });
  // Halving keeps the query shallow, however many files there are.
  const join = (some: string[], half = some.length >> 1): string =>
    half === 0 ? `(${some[0]})` : `(${join(some.slice(0, half))} UNION ALL ${join(some.slice(half))})`;
  return join(selects);
}

export const someOf = (names: string[]): string =>
  names.length > 3 ? `${names[0]} and ${names.length - 1} more` : listOf(names);

/** Exports that overlap share rows. So do snapshots of one list, which is why the rows are named and not removed. */
async function overlapWarning(engine: Engine, table: string, names: string[], drafts: Draft[]): Promise<string[]> {
  const { rows } = await engine.run(`SELECT earliest, latest, sum(sum(copies)) OVER () FROM (
      SELECT min(part) AS earliest, max(part) AS latest, count(*) - 1 AS copies FROM ${table}
      GROUP BY hash(${drafts.map(({ index }) => `v${index}`)}) HAVING earliest < latest)
    GROUP BY earliest, latest ORDER BY earliest, latest LIMIT 1`);
  return rows.map(([earliest, latest, copies]) => {
    const count =
      Number(copies) === 1 ? "1 duplicate row counts" : `${formatNumber(Number(copies))} duplicate rows count`;
    return `${names[Number(earliest)]} and ${names[Number(latest)]} overlap: ${count} again. Remove the overlap if they are the same records.`;
  });
}

/** Leaves out a part that repeats an earlier one of its series row for row, and says how the rest were combined. */
export async function checkCombined(
  engine: Engine,
  table: string,
  { origin }: Group,
  drafts: Draft[],
): Promise<string[]> {
  if (!origin) return [];
  const { header, values, isSeries, separates } = origin;
  const { rows } = await engine.run(`SELECT part, min(part) OVER (PARTITION BY size, content) AS original
    FROM (SELECT part, count(*) AS size, sum(hash(${drafts.map(({ index }) => `v${index}`)})) AS content FROM ${table} GROUP BY part)
    QUALIFY original < part ORDER BY part`);
  const [copies, [, original] = []] = [rows.map(([part]) => Number(part)), rows[0]];
  const names = someOf(copies.map((part) => values[part] ?? ""));
  // Two months can have the same rows. Only a dated table, or a name that says so, shows a copy.
  const isDated = drafts.some(({ reading }) => ["date", "timestamp"].includes(reading.type));
  const areCopies =
    (isDated && !separates) ||
    copies.every((part) => /copy|\(\d\)|\./i.test(`${values[part]}${values[Number(original)]}`));
  if (copies.length > 0 && areCopies) await removeRows(engine, table, `part IN (${copies})`);
  const fate = areCopies ? "so they count once" : "and all of them count";
  const hasIds = drafts.some(({ clues }) => IDENTIFIERS.has(wordsOf(clues.header).at(-1) ?? ""));
  const mayOverlap = !separates && (isDated || hasIds) && (copies.length === 0 || areCopies);
  return [
    mayOverlap ? await overlapWarning(engine, table, values, drafts) : [],
    copies.length > 0 ? `The rows of ${names} repeat those of ${values[Number(original)]}, ${fate}.` : [],
    isSeries || separates ? [] : `The rows of ${someOf(values)} form one table, in which ${header} tells them apart.`,
  ].flat();
}
