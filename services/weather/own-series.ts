import type { Catalogue, ColumnInfo, TableInfo } from "../../state/catalogue.js";
import type { Filter, ValueFilter } from "../../state/query.js";
import { fold, wordsOf } from "../text/words.js";
import { VARIABLES, type Variable } from "./variables.js";

/** Names as a query takes them. */
export interface OwnSeries {
  table: string;
  column: string;
  time: string;
  filters: Filter[];
}

const OUTDOOR = /\b(outdoors?|outside|external|exterior|weather|meteo|open air)\b/;
/** Too short to trust but in the name of a measure. */
const OUTDOOR_SHORT = /\b(ext|oat)\b|^(t|temp|temperature|rh|humidity) out\b|^out (t|temp|temperature|humidity)\b/;
const INDOOR = /\b(indoors?|inside|internal|interior|room|in|int)\b(?! [cf]$)/;
/** What shares a word with the air's own value, and is something else. */
const OTHER =
  /\b(dew|set|setpoint|target|feels?|apparent|wet|soil|water|wall|surface|probe|unit|coil|forecast|min|max|minimum|maximum|high|low|delta|diff|difference|gusts?|dir|direction|chill|rate|probability|depth|absolute)\b/;
const TOWN = /\b(city|town|place|municipality|country)\b/;
const SITE = /\b(station|site|location|region|building|campus)\b/;

const spaced = (name: string): string => wordsOf(name).join(" ");

export const isOutdoor = (text: string): boolean => OUTDOOR.test(spaced(text));

export const namesTowns = ({ name }: ColumnInfo): boolean => TOWN.test(spaced(name));

export const holds = ({ name, label }: ColumnInfo, variable: Variable): boolean =>
  [name, label].some((text) => VARIABLES[variable].header.test(spaced(text)));

/** "Porto" and "Porto, Portugal" are one place. "Paris, Texas" and "Paris, France" are two. */
export function isSamePlace(one: string, other: string): boolean {
  const [short = [], long = []] = [one, other]
    .map((text) => text.split(",").map(fold))
    .sort((a, b) => a.length - b.length);
  return short[0] === long[0] && short.every((part) => long.includes(part));
}

/** The user's one outdoor series of a variable. Undefined if there is none, or several, or it is of another `place`. */
export function findOwnSeries(catalogue: Catalogue, variable: Variable, place?: string): OwnSeries | undefined {
  const [only, rival] = catalogue.tables.flatMap((table) => candidatesIn(table, variable, place));
  return rival ? undefined : only;
}

function candidatesIn(table: TableInfo, variable: Variable, place?: string): OwnSeries[] {
  const time = table.dateColumn ?? table.columns.find(({ type }) => type === "timestamp")?.name;
  if (!time || variable === "conditions") return [];
  const tagged = table.columns.flatMap(({ name, role, values = [] }) =>
    role === "text" ? [] : values.filter(isOutdoor).map((value) => ({ column: name, op: "=" as const, value })),
  );
  return table.columns.flatMap((column) => {
    const words = spaced(column.name);
    if (column.type !== "number" || !holds(column, variable) || OTHER.test(words) || INDOOR.test(words)) return [];
    const byName = isOutdoor(words) || OUTDOOR_SHORT.test(words);
    const byTable = isOutdoor(table.name) && !INDOOR.test(spaced(table.name));
    const selections = byName ? [[]] : tagged.length > 0 ? tagged.map((tag) => [tag]) : byTable ? [[]] : [];
    return selections.flatMap((tags) => {
      const others = table.columns.filter(({ name }) => !tags.some((tag) => tag.column === name));
      const site = siteFilters(others, place);
      // Rooms may each repeat one outdoor value, which has a mean but no sum. Several outdoor sensors are rivals.
      const picked = [...tags, ...(site ?? [])].map((filter) => filter.column);
      const isSplit = others.some(
        ({ name, values }) => table.series?.by.includes(name) && !picked.includes(name) && values?.length !== 1,
      );
      if (isSplit && (VARIABLES[variable].statistics[0] === "sum" || (!byName && tags.length === 0))) return [];
      return site ? [{ table: table.name, column: column.name, time, filters: [...tags, ...site] }] : [];
    });
  });
}

/** Undefined when the rows are of several sites and `place` picks none, or of a town that is not `place`. */
function siteFilters(columns: ColumnInfo[], place?: string): ValueFilter[] | undefined {
  const sites = columns.filter(({ name, type }) => type === "text" && [TOWN, SITE].some((it) => it.test(spaced(name))));
  const picked = sites.flatMap(({ name, values = [] }) =>
    values.filter((value) => place && isSamePlace(value, place)).map((value) => ({ name, value })),
  );
  if (picked.length > 0) return picked.map(({ name, value }) => ({ column: name, op: "=", value }));
  const isOne = (site: ColumnInfo) =>
    site.values?.length === 1 && !(place && namesTowns(site) && site.name !== "country");
  return sites.every(isOne) ? [] : undefined;
}
