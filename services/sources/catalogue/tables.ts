import type { ColumnInfo, TableInfo } from "../../../state/catalogue.js";
import type { TableDescription } from "../../../state/source.js";
import { wordsOf } from "../../text/words.js";
import { readHeader } from "./headers.js";
import { hasAny, singular, wordSet } from "./lexicon.js";
import type { ColumnProfile, Profile } from "./profile.js";
import { mayBeUnique, natureOf } from "./roles.js";
import { readTableName } from "./table-names.js";

type Inferred = Omit<TableInfo, "specialist" | "source">;

interface Surroundings {
  /** Words of the tables' names, which a header may run together with others. */
  known: ReadonlySet<string>;
  /** No column takes one of these as a loose name. */
  tableLabels: ReadonlySet<string>;
  now: Date;
}

/** Alone, these say what to do with a column, and name none. */
const TOO_LOOSE = wordSet("number count first last middle full total maximum minimum average");

/** All that one table shows by itself. What the source states is kept; keys and links need the other tables. */
export function inferTable(
  description: TableDescription,
  profile: Profile | undefined,
  { known, tableLabels, now }: Surroundings,
): Inferred {
  const named = readTableName(description.name, known);
  const label = description.label ?? named.label;
  const rowCount = profile?.rowCount ?? description.rowCount;
  const siblings = new Set(description.columns.map(({ name, header }) => wordsOf(header ?? name).join(" ")));
  const read = description.columns.map((stated, index) => {
    const facts: ColumnProfile = profile?.columns[index] ?? stated;
    const heading = readHeader(stated.header ?? stated.name, stated.type, known, siblings);
    // Fractions under a header that says percent could be either, so the unit is left out.
    const fractions = heading.unit === "%" && !facts.whole && Number(facts.min) >= 0 && Number(facts.max) <= 1;
    const unit = stated.unit ?? (fractions && !stated.header?.includes("%") ? undefined : heading.unit);
    const nature = natureOf({ ...heading, unit: unit ?? heading.unit }, stated.type, facts, rowCount);
    const role = stated.role ?? nature.role;
    const column: ColumnInfo = {
      ...stated,
      header: stated.header ?? stated.name,
      label: stated.label ?? heading.label,
      synonyms: [...(stated.synonyms ?? []), ...heading.spellings],
      role,
      unit,
      additive: stated.additive ?? (role === "measure" ? nature.additive : undefined),
      counts: stated.counts ?? (role === "measure" ? nature.counts : undefined),
      calendar: stated.calendar ?? nature.calendar,
      // A stated value that no row has yet is no mistake in a question.
      values: facts.values && [...new Set([...facts.values, ...(stated.values ?? [])])],
      distinct: facts.distinct,
      missing: facts.missing,
      ...(facts.frequencies && { frequencies: facts.frequencies }),
      ...(stated.type === "text" ? {} : { min: facts.min, max: facts.max }),
      warnings: stated.warnings ?? [],
    };
    if (heading.scale && !stated.unit) {
      const note = `${column.header} is in ${heading.scale}, and its figures are shown and compared as they are written.`;
      column.warnings = [...column.warnings, note];
    }
    return { column, aliases: heading.aliases, long: stated.label ?? heading.long };
  });
  const columns = read.map(({ column }) => column);
  const isTable = (name: string) => tableLabels.has(name.replace(/\w+$/, singular));
  const short = columns.map((column) => column.label);
  const shared = new Set(short.filter((name, index) => short.indexOf(name) !== index));
  for (const { column, long } of read) {
    if (long && (shared.has(column.label) || (column.counts && isTable(column.label)))) column.label = long;
  }
  const labels = new Set(columns.map((column) => column.label));
  for (const { column, aliases } of read) {
    const prefixed = column.label.startsWith(`${label} `) && !["time", "key"].includes(column.role);
    const loose = [...aliases, prefixed ? column.label.slice(label.length + 1) : ""];
    addSynonyms(
      column,
      loose.filter(
        (alias) =>
          !labels.has(alias) && !TOO_LOOSE.has(alias) && alias !== label && !(isTable(alias) && column.type !== "text"),
      ),
    );
  }
  const labelColumns = description.labelColumns ?? labelColumnsOf(columns, label, rowCount);
  for (const [index, column] of columns.entries()) {
    if (labelColumns.includes(column.name)) column.role = description.columns[index]?.role ?? "label";
  }
  return {
    ...(!profile && { remote: true, copies: description.copies }),
    ...(description.comment && { comment: description.comment }),
    name: description.name,
    label,
    synonyms: [...new Set([...(description.synonyms ?? []), ...named.synonyms])],
    rowCount,
    columns,
    key: description.key ?? [],
    labelColumns,
    dateColumn: description.dateColumn ?? dateColumnOf(columns, label, rowCount, now),
    main: description.main,
    series: description.series,
    links: description.links ?? [],
    warnings: description.warnings ?? [],
  };
}

export function addSynonyms(named: { synonyms: string[] }, phrases: string[]): void {
  named.synonyms = [...new Set([...named.synonyms, ...phrases])].filter(Boolean);
}

/** Kinds of name that any row may have. */
const OWN_NAMES = ["display", "common", "official", "legal", "short"].map((kind) => `${kind} name`);
/** Rows that may be firms, and what a firm's name is headed. In other tables, the firm is another thing than the row. */
const PARTIES = wordSet(`customer client account supplier vendor partner buyer seller merchant retailer dealer
  distributor manufacturer shipper carrier contractor sponsor tenant employer business company firm organisation
  organization`);
const FIRM_NAMES = ["business", "company", "trading", "firm", "organisation", "organization"].map(
  (kind) => `${kind} name`,
);

function labelColumnsOf(columns: ColumnInfo[], table: string, rowCount = 0): string[] {
  const texts = columns.filter((column) => column.type === "text");
  const find = (pattern: RegExp) => texts.find((column) => pattern.test(column.label));
  const [first, last] = [find(/^((first|given) name|forename)$/), find(/^((last|family) name|surname)$/)];
  if (first && last) return [first.name, last.name];
  const noun = table.split(" ").at(-1);
  const names = ["name", "full name", `${table} name`, `${noun} name`, `${table} title`, "title", table, "label"];
  const varied = texts.filter(({ distinct, role }) => role !== "key" && (distinct ?? rowCount) > rowCount / 2);
  names.push(...OWN_NAMES, ...(PARTIES.has(noun ?? "") ? FIRM_NAMES : []));
  const named = names.flatMap((name) => varied.filter((column) => column.label === name));
  const unique = varied.filter((column) => rowCount > 1 && !column.calendar && mayBeUnique(column, rowCount));
  // `hotel_name` names the rows of a file called anything, but not beside `booking_id`, which is of another thing.
  const subject = columns[0]?.role === "key" ? columns[0].label.replace(/ ?\w+$/, "") : "";
  const other = unique.find((column) => column.label.endsWith(`${subject} name`) && columns.indexOf(column) < 2);
  // With no key before it, a first column of names is what the rows are of: `player`, `country`.
  const leading = unique.find((column) => column === columns[0] && /^\p{L}\D*\p{Ll}/u.test(column.values?.[0] ?? ""));
  const chosen = named[0] ?? other ?? (leading?.role === "key" ? undefined : leading);
  return chosen ? [chosen.name] : [];
}

const SIDE_DATES = wordSet(`due end ended finish finished until to updated update modified changed edited expiry expires
  expiration deadline closed resolved completed cancelled canceled deleted last next required returned return
  termination terminated left imported exported synced expected ship shipped discharge checkout`);
const OPENING_DATES = wordSet("created start started opened placed event transaction order invoice sale purchase");
const PLAIN_DATE = /^(date|time|timestamp|datetime|date time|day|when)$/;

/** True for the date of the row itself, such as an order's "date", "placed" or "order date", and not for a hire date. */
export function isOwnDate({ label }: ColumnInfo, table: TableInfo): boolean {
  const words = label
    .split(" ")
    .filter((word) => !/^(date|time|timestamp|datetime|day|when|of|at|on|utc|local)$/.test(word));
  const stems = [table.label, ...table.synonyms].flatMap(wordsOf).map((word) => singular(word).slice(0, 4));
  if (words.length === 0 || words.some((word) => stems.some((stem) => stem.length > 2 && word.startsWith(stem))))
    return true;
  // A row with a name is a thing, to which the date's event happened. Any other is taken for the event.
  return table.labelColumns.length === 0 && (hasAny(words, OPENING_DATES) || !/\bdate\b/.test(label));
}

/** Dates that begin further apart are of different things, as a birth and an order are. */
const LONGEST_STEP_MS = 90 * 86_400_000;

/** True when `date` begins soon after `other` and is blank more often: a step that some rows have not reached. */
function isLaterStep(date: ColumnInfo, other: ColumnInfo): boolean {
  const lag = Date.parse(String(date.min)) - Date.parse(String(other.min));
  return (date.missing ?? 0) > (other.missing ?? 0) && lag > 0 && lag <= LONGEST_STEP_MS;
}

function dateColumnOf(columns: ColumnInfo[], table: string, rowCount: number | undefined, now: Date) {
  const stems = table.split(" ").map((word) => singular(word).replace(/e$/, ""));
  const dates = columns.filter(({ type }) => type === "date" || type === "timestamp");
  const scored = dates.flatMap((date) => {
    const { name, label, missing = 0, min, max } = date;
    const words = label.split(" ");
    const own = words.some((word) => stems.some((stem) => stem.length > 2 && word.startsWith(stem)));
    if ((!own && /birth|born/.test(label)) || missing === rowCount) return [];
    const year = (bound: unknown) => Number.parseInt(String(bound), 10);
    const unsound = year(min) <= 1900 || year(max) > now.getFullYear() + 1;
    const opens = hasAny(words, OPENING_DATES) && !dates.some((other) => isLaterStep(date, other));
    const score =
      (PLAIN_DATE.test(label) ? 4 : own ? 3 : opens ? 2 : 0) -
      (hasAny(words, SIDE_DATES) ? 8 : 0) -
      (unsound ? 4 : 0) -
      (6 * missing) / (rowCount || 1);
    return [{ name, score }];
  });
  return scored.sort((a, b) => b.score - a.score)[0]?.name;
}
