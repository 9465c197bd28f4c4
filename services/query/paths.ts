import { distance } from "fastest-levenshtein";
import type { Catalogue, ColumnInfo, Link, TableInfo } from "../../state/catalogue.js";
import { AssayError } from "../../state/errors.js";
import { fold, listOf } from "../text/words.js";
import { isRole } from "./roles.js";

/** One step along a link. `many` is true when it leads from the one row to the many that refer to it. */
export interface Hop {
  from: TableInfo;
  to: TableInfo;
  link: Link;
  many: boolean;
}

export type Route = Hop[];

export interface ResolvedField {
  table: TableInfo;
  column: ColumnInfo;
  /** From the table in scope. Empty for its own columns. */
  route: Route;
}

type Tables = Pick<Catalogue, "tables"> & Partial<Pick<Catalogue, "problems">>;

const squeeze = (name: string) => fold(name).replaceAll(" ", "");

function nearest(name: string, choices: string[]): string {
  const last = (text: string) => squeeze(text.slice(text.lastIndexOf(".") + 1));
  const gap = (choice: string) =>
    distance(last(name), last(choice)) / (last(choice).includes(last(name)) ? 10 : last(choice).length + 1);
  return listOf(choices.toSorted((a, b) => gap(a) - gap(b)).slice(0, 5));
}

function tableNamed({ tables }: Tables, name: string): TableInfo | undefined {
  return (
    tables.find((table) => table.name === name) ??
    tables.find((table) => squeeze(table.name) === squeeze(name)) ??
    tables.find((table) => squeeze(table.label) === squeeze(name))
  );
}

export function columnNamed({ columns }: TableInfo, name: string): ColumnInfo | undefined {
  return (
    columns.find((column) => column.name === name) ??
    columns.find((column) => column.header === name) ??
    columns.find((column) => [column.name, column.header].map(squeeze).includes(squeeze(name)))
  );
}

export function findTable(catalogue: Tables, name: string): TableInfo {
  const table = tableNamed(catalogue, name);
  if (table) return table;
  const names = catalogue.tables.map((each) => each.name);
  const advice = names.length ? `The nearest are ${nearest(name, names)}.` : "No tables are loaded.";
  // The table may well belong to the source that could not be read.
  const [down] = catalogue.problems ?? [];
  if (down) throw new AssayError(down.code, `${down.message} The other sources have no table "${name}". ${advice}`);
  throw new AssayError("unclear", `There is no table "${name}". ${advice}`);
}

const hopsByCatalogue = new WeakMap<TableInfo[], Map<TableInfo, Hop[]>>();

export function hopsFrom({ tables }: Tables, table: TableInfo): Hop[] {
  let hops = hopsByCatalogue.get(tables);
  if (!hops) {
    hops = new Map(tables.map((each) => [each, []]));
    const byName = new Map(tables.map((each) => [each.name, each]));
    for (const from of tables) {
      for (const link of from.links) {
        const to = byName.get(link.table);
        if (!to) continue;
        hops.get(from)?.push({ from, to, link, many: false });
        hops.get(to)?.push({ from: to, to: from, link, many: true });
      }
    }
    hopsByCatalogue.set(tables, hops);
  }
  return hops.get(table) ?? [];
}

/** The hop's key as `table.column`, which may stand before `>` in a field. */
export const keyOf = ({ from, to, link, many }: Hop): string => `${(many ? to : from).name}.${link.columns[0]}`;

function follows(hop: Hop, key: string | undefined): boolean {
  if (key === undefined) return false;
  const holder = hop.many ? hop.to : hop.from;
  const [first = "", second] = key.split(".");
  if (second !== undefined && squeeze(first) !== squeeze(holder.name)) return false;
  return hop.link.columns.includes(columnNamed(holder, second ?? first)?.name ?? "");
}

/** Breadth first, keeping a few routes to each table: enough to see a tie. */
function shortest(catalogue: Tables, from: TableInfo, to: TableInfo, keys: string[], many?: boolean): Route[] {
  const seen = new Set([`0 ${from.name}`]);
  let level = [{ at: from, used: 0, route: [] as Hop[] }];
  while (level.length) {
    const arrived = level.filter(({ at, used }) => at === to && used === keys.length);
    if (arrived.length) return arrived.map(({ route }) => route);
    const next = new Map<string, typeof level>();
    for (const { at, used, route } of level) {
      for (const hop of hopsFrom(catalogue, at)) {
        const last = route.at(-1);
        const turnsBack = last?.link === hop.link && last.many !== hop.many;
        const step = { at: hop.to, used: used + Number(follows(hop, keys[used])), route: [...route, hop] };
        const state = `${step.used} ${hop.to.name}`;
        if (turnsBack || seen.has(state) || (many !== undefined && hop.many !== many)) continue;
        next.set(state, [...(next.get(state) ?? []), step].slice(0, 4));
      }
    }
    for (const state of next.keys()) seen.add(state);
    level = [...next.values()].flat();
  }
  return [];
}

/** The hops by which a route goes up to a shared row, only to go down again. That relates rows loosely. */
export const forksOf = (route: Route): Hop[] => route.filter((hop, index) => !hop.many && route[index + 1]?.many);

const forks = (route: Route) => forksOf(route).length;

/**
 * The equally good routes: all many-to-one, else all one-to-many, else any; and of those the shortest, through the
 * main table if any is. None when the tables are not linked.
 * A route follows all of `keys`, in order. `towardMany` tries one-to-many first.
 */
function bestRoutes(
  catalogue: Tables,
  from: TableInfo,
  to: TableInfo,
  { keys = [], towardMany = false }: { keys?: string[]; towardMany?: boolean } = {},
): Route[] {
  for (const many of [towardMany, !towardMany, undefined]) {
    const routes = shortest(catalogue, from, to, keys, many);
    const fewest = Math.min(...routes.map(forks));
    const best = routes.filter((route) => forks(route) === fewest);
    const main = best.filter((route) => route.slice(0, -1).some((hop) => hop.to.main));
    if (best.length) return main.length ? main : best;
  }
  return [];
}

/**
 * Where two tables only share a row of a third, and the shortest way is no evidence of what is meant: the hops up to
 * each such row. That is so when they share rows of two tables, or one row in different roles.
 */
export function looseLinks(catalogue: Tables, from: TableInfo, to: TableInfo): Hop[] {
  const [route = []] = bestRoutes(catalogue, from, to);
  const [up] = forksOf(route);
  const down = up && route[route.indexOf(up) + 1];
  if (!up || !down) return [];
  const [other = []] = bestRoutes({ tables: catalogue.tables.filter((table) => table !== up.to) }, from, to);
  const rivals = forks(other) === forks(route) ? forksOf(other).slice(0, 1) : [];
  const changesRole = up.link.columns.join() !== down.link.columns.join() && [up, down].some(isRole);
  return changesRole || rivals.some((rival) => rival.to !== up.to) ? [up, ...rivals] : [];
}

export function describeLooseLinks(from: TableInfo, to: TableInfo, links: Hop[]): string {
  const shared = listOf(
    links.map((hop) => hop.to.label),
    "disjunction",
  );
  return `The ${from.label} data and the ${to.label} data are linked only by way of the ${shared}. Please name the link that you mean.`;
}

/** The one best route. Throws `bad_query` when there is none, and `unclear` when it is not plain which is meant. */
export function findRoute(
  catalogue: Tables,
  from: TableInfo,
  to: TableInfo,
  options: { keys?: string[]; towardMany?: boolean } = {},
): Route {
  const [route, rival] = bestRoutes(catalogue, from, to, options);
  if (!route) {
    const through = options.keys?.length ? ` through ${listOf(options.keys)}` : "";
    throw new AssayError("bad_query", `No chain of keys leads from ${from.name} to ${to.name}${through}.`);
  }
  const loose = options.keys?.length || forks(route) === 0 ? [] : looseLinks(catalogue, from, to);
  if (!rival && loose.length > 0) throw new AssayError("unclear", describeLooseLinks(from, to, loose));
  if (!rival) return route;
  const fork = route.findIndex((hop, index) => hop !== rival[index]);
  const keys = [route[fork], rival[fork]].flatMap((hop) => (hop ? [keyOf(hop)] : []));
  throw new AssayError("unclear", `Both ${listOf(keys)} lead from ${from.name} to ${to.name}. Which do you mean?`);
}

/** `table` or `key_column>table`. The rows that refer to `scope` are meant before the row that it refers to. */
export function resolveTable(catalogue: Tables, scope: TableInfo, name: string): { table: TableInfo; route: Route } {
  const keys = name.split(">").map((part) => part.trim());
  const table = findTable(catalogue, keys.pop() ?? "");
  return { table, route: findRoute(catalogue, scope, table, { keys, towardMany: true }) };
}

/** `column`, `table.column` or `key_column>table.column`, in any case and also as the source spells it. */
export function resolveField(catalogue: Tables, scope: TableInfo, field: string): ResolvedField {
  const keys = field.split(">").map((part) => part.trim());
  const [first = "", ...rest] = (keys.pop() ?? "").split(".");
  const named = rest.length ? tableNamed(catalogue, first) : undefined;
  const column = named && columnNamed(named, rest.join("."));
  if (named && column) return { table: named, column, route: findRoute(catalogue, scope, named, { keys }) };
  const own = columnNamed(scope, field);
  if (own) return { table: scope, column: own, route: [] };

  const home = named ?? scope;
  const choices = [home, ...new Set(hopsFrom(catalogue, home).map((hop) => hop.to))].flatMap((table) =>
    table.columns.map(({ name }) => (table === scope ? name : `${table.name}.${name}`)),
  );
  const advice = `The nearest are ${nearest(field, [...new Set(choices)])}.`;
  // A column that the data holds elsewhere was only named wrongly.
  const elsewhere = catalogue.tables.some((table) => columnNamed(table, rest.at(-1) ?? first));
  throw new AssayError(elsewhere ? "bad_query" : "unclear", `There is no column "${field}" in ${home.name}. ${advice}`);
}
