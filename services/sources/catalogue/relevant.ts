import { LRUCache } from "lru-cache";
import { stemmer } from "stemmer";
import type { Catalogue, ColumnInfo, TableInfo } from "../../../state/catalogue.js";
import type { Data, ValueMatch } from "../../../state/source.js";
import { fold, wordsOf } from "../../text/words.js";
import { wordSet } from "./lexicon.js";
import { byCentrality } from "./suggest.js";

/** Sizes are in characters. */
const BUDGET = { tables: 6, linking: 3, central: 3, columns: 7000, others: 300, definitions: 1200, mentions: 12 };
/** The most values of a column to list, tried in turn until its table fits. */
const LISTED_VALUES = { roomy: 40, tight: 12 };
const LONGEST_TEXT = 48;
const LONGEST_PHRASE = 6;
const FILLER = wordSet(`a an the of in on at by for to from with and or not no is are was were be do does did have has
  how many much what which who when where why me my we our all any each per there it its that this than show list id`);

const stemsIn = (text: string) => wordsOf(text).flatMap((word) => (FILLER.has(word) ? [] : stemmer(word)));
/** Of the catalogue's names, all of which every question is held against. */
const known = new LRUCache<string, string[]>({ max: 20_000, memoMethod: stemsIn });
const stemsOf = (name: string) => known.memo(name);

/** Data is quoted and cut short, so that a cell reads as a value and never as an instruction. */
const quoted = (text: string) => JSON.stringify(text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text);

/** What a source's owner wrote about a table or column. It is data too. */
const commentOn = ({ comment }: { name: string; comment?: string }) =>
  comment ? `described as ${JSON.stringify(comment)}` : "";

/** As many of `items` as fit, then the number of those that did not. */
export function fitting(items: string[], budget: number): string[] {
  let used = 0;
  const kept = items.filter((item) => {
    used += item.length + 2;
    return used <= budget;
  });
  return kept.length < items.length ? [...kept, `(${items.length - kept.length} more)`] : kept;
}

/** The tables, values and definitions that bear on a question, as text of a bounded size for the model planner. */
export async function describeForModel(
  question: string,
  catalogue: Catalogue,
  data: Pick<Data, "findValues">,
): Promise<string> {
  if (catalogue.tables.length === 0) return "There are no tables.";
  const asked = new Set(stemsIn(question));
  /** 1 when the question holds all of one name's words, less for some of them. */
  const fit = (names: string[]) =>
    Math.max(
      ...names.map(stemsOf).map((stems) => (stems.filter((stem) => asked.has(stem)).length / (stems.length || 1)) ** 2),
    );
  const columnFit = (column: ColumnInfo) => fit([column.label, ...column.synonyms]);
  const mentions = (await data.findValues(phrasesOf(question))).sort((a, b) => b.phrase.length - a.phrase.length);
  const fittest = (phrases: string[]) =>
    phrases
      .map((phrase) => ({ phrase, fit: fit([phrase]) }))
      .sort((a, b) => b.fit - a.fit)
      .slice(0, 3)
      .map(({ phrase }) => phrase);
  const definitions = [
    ...catalogue.measures.map(({ name, synonyms = [], table, measure }) => ({
      table,
      fit: fit([name, ...synonyms]),
      line: `Named measure ${quoted(name)} on ${table}: ${JSON.stringify(measure)}`,
    })),
    ...catalogue.terms.map(({ phrases, table, column, filter }) => ({
      table,
      fit: fit(phrases),
      line: `Term ${fittest(phrases).map(quoted).join(", ")} on ${table}: ${JSON.stringify(filter ?? (column ? { column } : { table }))}`,
    })),
  ].sort((a, b) => b.fit - a.fit);

  const tables = chooseTables(catalogue.tables, (table) => [
    ...[table.name, table.label, ...table.synonyms].map((name) => ({ name, weight: 3 * fit([name]), of: "table" })),
    ...table.columns.map((column) => ({ name: column.label, weight: columnFit(column), of: column.name })),
    ...mentions
      .filter((match) => match.table === table.name)
      .map(({ phrase }) => ({ name: phrase, weight: 1.5, of: phrase })),
    ...definitions
      .filter((entry) => entry.table === table.name)
      .map(({ line, fit }) => ({ name: line, weight: 3 * fit, of: line })),
  ]);
  const shown = new Set(tables.map(({ name }) => name));
  const relevant = mentions.filter(({ table }) => shown.has(table)).slice(0, BUDGET.mentions);
  const others = byCentrality(catalogue.tables).flatMap(({ name }) => (shown.has(name) ? [] : name));
  let budget = BUDGET.columns;
  const described = tables.map((table, index) => {
    const text = describeTable(table, budget / (tables.length - index), columnFit, relevant);
    budget -= text.length;
    return text;
  });
  return [
    ...described,
    ...fitting(
      definitions.flatMap(({ table, line }) => (shown.has(table) ? line : [])),
      BUDGET.definitions,
    ),
    ...relevant.map(({ table, column, value }) => `The question may mean ${table}.${column} = ${quoted(value)}`),
    ...(others.length > 0 ? [`Other tables: ${fitting(others, BUDGET.others).join(", ")}`] : []),
  ].join("\n");
}

function phrasesOf(question: string): string[] {
  const words = fold(question).split(" ");
  return words.flatMap((_, start) =>
    words
      .slice(start, start + LONGEST_PHRASE)
      .map((_, last, run) => run.slice(0, last + 1))
      .filter((run) => run.some((word) => !FILLER.has(word) && !/^\d{1,2}$/.test(word)))
      .map((run) => run.join(" ")),
  );
}

/** Something in a table that the question names. Clues that are `of` one thing count once. */
type Clue = { name: string; of: string; weight: number };

/** A clue that many tables share says little, and a table far behind the best is left out. */
function chooseTables(tables: TableInfo[], cluesOf: (table: TableInfo) => Clue[]): TableInfo[] {
  const ordered = byCentrality(tables);
  const clues = ordered.map((table) => cluesOf(table).filter(({ weight }) => weight > 0));
  const spread = new Map<string, number>();
  for (const name of clues.flatMap((list) => [...new Set(list.map((clue) => clue.name))])) {
    spread.set(name, (spread.get(name) ?? 0) + 1);
  }
  const scored = ordered
    .map((table, index) => {
      const best = new Map<string, number>();
      for (const { name, of, weight } of clues[index] ?? []) {
        best.set(of, Math.max(best.get(of) ?? 0, weight / Math.sqrt(spread.get(name) ?? 1)));
      }
      const weights = [...best.values()].sort((a, b) => b - a);
      return { table, score: weights.reduce((sum, weight, rank) => sum + weight / (rank + 1), 0) };
    })
    .sort((a, b) => b.score - a.score);
  const floor = (scored[0]?.score ?? 0) / 10;
  const matched = scored.filter(({ score }) => score > floor).map(({ table }) => table);
  const chosen = matched.length > 0 ? matched.slice(0, BUDGET.tables - 1) : ordered.slice(0, BUDGET.central);
  return withLinking(chosen, ordered);
}

/** Adds the tables on the shortest chains from the first to the others, then their neighbours while there is room. */
function withLinking(chosen: TableInfo[], tables: TableInfo[]): TableInfo[] {
  const neighbours = (table: TableInfo) =>
    tables.filter(
      (other) =>
        table.links.some((link) => link.table === other.name) || other.links.some((link) => link.table === table.name),
    );
  const paths = new Map(chosen.slice(0, 1).map((table) => [table, [table]]));
  for (const [table, path] of paths) {
    for (const next of neighbours(table)) if (!paths.has(next)) paths.set(next, [...path, next]);
  }
  const linked = [...new Set([...chosen, ...chosen.flatMap((table) => paths.get(table) ?? [])])];
  // A question may need a neighbour that it does not name: revenue by region is on the order lines.
  const near = linked.flatMap(neighbours).sort((a, b) => tables.indexOf(a) - tables.indexOf(b));
  const size = Math.min(Math.max(linked.length, BUDGET.tables), BUDGET.tables + BUDGET.linking);
  return [...new Set([...linked, ...near])].slice(0, size);
}

function describeTable(table: TableInfo, budget: number, fit: (column: ColumnInfo) => number, mentions: ValueMatch[]) {
  const need = (column: ColumnInfo) =>
    Number([...table.key, ...table.labelColumns, table.dateColumn].includes(column.name)) +
    Number(table.links.some(({ columns }) => columns.includes(column.name))) +
    Number(mentions.some((match) => match.table === table.name && match.column === column.name)) +
    2 * fit(column);
  const linesOf = (columns: ColumnInfo[], listed: number) =>
    columns.map((column) => `  ${describeColumn(column, table, listed)}`);
  const lines =
    Object.values(LISTED_VALUES)
      .map((listed) => linesOf(table.columns, listed))
      .find((all) => all.join("\n").length + all.length < budget) ??
    linesOf(
      table.columns.toSorted((a, b) => need(b) - need(a)),
      LISTED_VALUES.tight,
    );
  const size = table.rowCount === undefined ? "" : `${table.rowCount} rows, `;
  const title = `Table ${table.name} (${size}one per ${quoted(table.label)}) ${commentOn(table)}`;
  return [title.trimEnd(), ...fitting(lines, budget)].join("\n");
}

function describeColumn(column: ColumnInfo, table: TableInfo, listed: number): string {
  const { name, type, unit, role, values, min, max } = column;
  const links = table.links.flatMap(({ columns, table: to, targets }) =>
    columns.includes(name) ? `-> ${to}.${targets[columns.indexOf(name)]}` : [],
  );
  const isSmall = values?.length && values.length <= listed && ["category", "flag", "label"].includes(role);
  const notes = [
    `${name} ${type}`,
    unit && `in ${quoted(unit)}`,
    table.key.includes(name) && "key",
    ...links,
    table.dateColumn === name && "main date",
    (role === "time" || column.calendar === "year") &&
      min !== undefined &&
      `${String(min).slice(0, 10)} to ${String(max).slice(0, 10)}`,
    column.counts && "a count of things",
    role === "flag" && type === "number" && "0 or 1",
    isSmall && `[${values.map(quoted)}]`,
    commentOn(column),
  ];
  return notes.filter(Boolean).join(", ");
}
