import type { Link } from "../../../state/catalogue.js";
import { AssayError } from "../../../state/errors.js";
import { quoteName } from "../../query/quote.js";
import { formatNumber } from "../../text/prose.js";
import { listOf } from "../../text/words.js";
import { columnOf, type Entry, factsOf, isTestable } from "./entry.js";
import { isOwnKey, isUnique, markAsKey, subjectOf } from "./keys.js";
import { linkGuesser, type Place } from "./link-candidates.js";
import { addSynonyms } from "./tables.js";

/** The user's word on a column: it refers along `link`, or to nothing. */
export interface Reference {
  entry: Entry;
  column: string;
  link?: Link;
}

/** Keeps the stated links whose targets are unique, and adds those that names suggest and values confirm. */
export async function settleLinks(entries: Entry[], references: Reference[]): Promise<void> {
  const byName = new Map(entries.map((entry) => [entry.info.name, entry]));
  const settled = (entry: Entry, name: string) => references.some((to) => to.entry === entry && to.column === name);
  for (const entry of entries) {
    const stated = entry.info.links.filter(({ columns }) => !columns.some((name) => settled(entry, name)));
    const corrected = references.flatMap((reference) => (reference.entry === entry && reference.link) || []);
    entry.info.links = [];
    for (const link of [...stated, ...corrected]) {
      const to = byName.get(link.table);
      if (to && (await isUnique(to, link.targets, { stated: true }))) await addLink(entry, link, to);
      else if (corrected.includes(link)) {
        const cause = `${entry.info.name}.${link.columns} cannot refer to ${link.table}.${link.targets}, whose values repeat`;
        throw new AssayError("bad_setting", `${cause}. Name a unique column in the catalogue setting.`);
      }
    }
  }

  // Rows can be matched only where they lie together: in the engine, or in one source.
  const testable = entries.filter(isTestable);
  const homeOf = ({ stored }: Entry) => (stored.profile ? undefined : stored.source);
  for (const home of new Set(testable.map(homeOf))) {
    await guessLinks(
      testable.filter((entry) => homeOf(entry) === home),
      settled,
    );
  }
}

async function guessLinks(entries: Entry[], settled: (entry: Entry, column: string) => boolean): Promise<void> {
  const guessesFor = linkGuesser(entries);
  for (const entry of entries) {
    for (const column of entry.info.columns) {
      const isLinked = entry.info.links.some(({ columns }) => columns.includes(column.name));
      if (isLinked || settled(entry, column.name)) continue;
      for (const { targets, share } of guessesFor({ entry, column })) {
        const held = await confirmed({ entry, column }, targets, share);
        // Two tables that fit equally well leave the link unknown.
        if (held[0] && held.every((to) => to.entry === held[0]?.entry)) {
          await addLink(entry, linkTo({ entry, column }, held[0]), held[0].entry);
        }
        if (held.length > 0) break;
      }
    }
  }
}

const linkTo = (from: Place, to: Place): Link => ({
  columns: [from.column.name],
  table: to.entry.info.name,
  targets: [to.column.name],
});

/** The targets that are unique and hold the most of the referring values, if that is at least `share`. */
async function confirmed(from: Place, targets: Place[], share: number): Promise<Place[]> {
  const scored = [];
  for (const to of targets) {
    const refersBack = to.entry.info.links.some(
      (link) => link.table === from.entry.info.name && link.columns.includes(to.column.name),
    );
    if (refersBack || !(await isUnique(to.entry, [to.column.name]))) continue;
    const { rows, unmatched } = await matches(from.entry, linkTo(from, to), to.entry);
    if (rows > 0 && 1 - unmatched / rows >= share) scored.push({ to, unmatched });
  }
  const least = Math.min(...scored.map(({ unmatched }) => unmatched));
  return scored.filter(({ unmatched }) => unmatched === least).map(({ to }) => to);
}

/** SQL that gives a referring column the type of its target, zeros in front included. Undefined if it has it. */
function castFor(from: Entry, name: string, to: Entry, target: string): string | undefined {
  const types = `${columnOf(from, name)?.type} ${columnOf(to, target)?.type}`;
  const cell = quoteName(name);
  if (types === "text number") return `TRY_CAST(${cell} AS DOUBLE)`;
  if (types !== "number text") return undefined;
  const { min, longest } = factsOf(to, target);
  const width = typeof min === "string" && /^0\d/.test(min) && min.length === longest ? `0${longest}` : "";
  return `CASE WHEN ${cell} = trunc(${cell}) THEN printf('%${width}d', TRY_CAST(${cell} AS BIGINT)) ELSE ${cell}::VARCHAR END`;
}

async function matches(from: Entry, { columns, targets }: Link, to: Entry) {
  if (!from.stored.profile || !to.stored.profile) {
    const { source, described } = from.stored;
    const link = { columns, table: to.stored.described.name, targets };
    const isAlike = columns.every((name, index) => !castFor(from, name, to, targets[index] ?? ""));
    const counted = source === to.stored.source && isAlike ? await source.matches?.(described.name, link) : undefined;
    return counted ?? { rows: 0, unmatched: 0 };
  }
  const cells = columns.map((name, index) => castFor(from, name, to, targets[index] ?? "") ?? quoteName(name));
  const keys = (list: string[]) => list.map((cell, index) => `${cell} AS k${index}`);
  const [rows, matched] = await from.stored.answer(
    `SELECT count(*), count(target.k0)
     FROM (SELECT ${keys(cells)} FROM ${(await from.stored.load()).relation}
           WHERE ${columns.map((name) => `${quoteName(name)} IS NOT NULL`).join(" AND ")}) own
     LEFT JOIN (SELECT ${keys(targets.map(quoteName))} FROM ${(await to.stored.load()).relation}) target
     ON ${cells.map((_, index) => `own.k${index} = target.k${index}`).join(" AND ")}`,
    to.stored.id,
  );
  return { rows: Number(rows), unmatched: Number(rows) - Number(matched) };
}

async function addLink(from: Entry, link: Link, to: Entry): Promise<void> {
  const { info } = from;
  const { rows, unmatched } = await matches(from, link, to);
  info.links.push(link);
  if (to.info.key.length === 0 && !link.targets.some((name) => columnOf(to, name)?.missing)) to.info.key = link.targets;
  for (const [index, name] of link.columns.entries()) {
    const [column, target] = [columnOf(from, name), columnOf(to, link.targets[index] ?? "")];
    if (!column || !target) continue;
    const cast = castFor(from, name, to, target.name);
    if (cast) {
      from.casts.set(name, cast);
      Object.assign(column, { type: target.type, values: undefined, min: undefined, max: undefined });
    }
    const { subject, marked } = subjectOf(column);
    if (marked || (column.type === "number" && !column.calendar)) markAsKey(column);
    const isFree = !isOwnKey(column, info) && !info.columns.some(({ label }) => label === subject);
    if (marked && isFree) addSynonyms(column, [subject]);
    if (unmatched > 0) {
      const count = `${formatNumber(unmatched)} of ${formatNumber(rows)}`;
      const headers = listOf(link.columns.map((part) => columnOf(from, part)?.header ?? part));
      column.warnings = [
        ...column.warnings,
        `In ${count} rows of ${info.name}, ${headers} has no match in ${link.table}.`,
      ];
    }
  }
}
