import type { TableInfo } from "../../../state/catalogue.js";
import { uniqueName } from "../../sources/catalogue/names.js";
import type { Hop, ResolvedField, Route } from "../paths.js";
import { sameRoute, startsWith } from "../routes.js";
import type { Dialect } from "./dialect.js";

/** What all parts of one statement share. */
export interface Writer {
  dialect: Dialect;
  /** False when no table is joined, so that columns need no prefix. */
  qualified: boolean;
  /** A name for a subquery that hides no table. */
  stageName(name: string): string;
}

interface Joined {
  table: TableInfo;
  route: Route;
  alias: string;
  on?: string;
  /** The name of a column that numbers its rows. */
  numbered?: string;
}

/** The FROM clause of one SELECT, which grows as its columns are asked for. Each route is joined once. */
export class Scope {
  private readonly joined: Joined[] = [];
  private readonly aliases: Set<string>;

  /** `table` lies at the end of `start`. Routes that do not pass there belong to the `outer` SELECT. */
  constructor(
    readonly writer: Writer,
    table: TableInfo,
    private readonly start: Route,
    private readonly outer?: Scope,
  ) {
    this.aliases = outer?.aliases ?? new Set();
    this.add(table, start);
  }

  /** A subquery over the rows at the end of `route`, and the condition that ties them to this scope's row. */
  inner(route: Route, hop: Hop): { scope: Scope; tie: string } {
    const scope = new Scope(this.writer, hop.to, [...route, hop], this);
    return { scope, tie: this.matching(hop, this.join(route), scope.join(scope.start)) };
  }

  /** Rows with nothing at the far end stay after a many-to-one hop, and go after a one-to-many hop. */
  join(route: Route): Joined {
    if (this.outer && !startsWith(route, this.start)) return this.outer.join(route);
    const known = this.joined.find((each) => sameRoute(each.route, route));
    const hop = route.at(-1);
    if (known) return known;
    if (!hop) throw new Error("A route left its scope.");
    const from = this.join(route.slice(0, -1));
    const to = this.add(hop.to, route);
    to.on = this.matching(hop, from, to);
    return to;
  }

  /** `route` up to its first one-to-many hop that is not joined. A join there would repeat rows. */
  branchOf(route: Route): Route | undefined {
    const index = route.findIndex((hop, at) => hop.many && !this.has(route.slice(0, at + 1)));
    return index < 0 ? undefined : route.slice(0, index + 1);
  }

  column({ route, column }: ResolvedField): string {
    return this.cell(this.join(route), column.name);
  }

  /** The field as its database stores it, where that is not how it is read. Only this can use an index. */
  stored({ route, column }: ResolvedField): string | undefined {
    const joined = this.join(route);
    const stored = this.storedIn(joined, column.name);
    return stored && this.prefixed(joined, stored.name);
  }

  /** Columns that tell apart the rows at the end of `route`, also rows that are exact copies. */
  identity(route: Route): string[] {
    const [joined, last] = [this.join(route), route.at(-1)];
    if (last && !last.many) return last.link.targets.map((name) => this.cell(joined, name));
    const names = joined.table.columns.flatMap(({ name, header }) => [name, header.toLowerCase()]);
    joined.numbered ??= uniqueName("row_id", new Set(names));
    return [this.cell(joined, joined.numbered)];
  }

  /** Call it last, when every column has been asked for. */
  from(): string[] {
    const { name, layoutOf } = this.writer.dialect;
    return this.joined.map(({ table, route, alias, on, numbered }) => {
      const layout = layoutOf?.(table);
      const relation = layout?.relation ?? name(table.name);
      // A role may be allowed only some of a table's columns.
      const all = layout ? [...layout.columns.values()].map((column) => column.name).join(", ") : "*";
      const rows = numbered ? `(SELECT ${all}, row_number() OVER () AS ${numbered} FROM ${relation})` : relation;
      const source = rows === name(alias) ? rows : `${rows} AS ${name(alias)}`;
      return on ? `${route.at(-1)?.many ? "JOIN" : "LEFT JOIN"} ${source} ON ${on}` : `FROM ${source}`;
    });
  }

  private has(route: Route): boolean {
    if (!startsWith(route, this.start)) return this.outer?.has(route) || startsWith(this.start, route);
    return this.joined.some((each) => sameRoute(each.route, route));
  }

  private add(table: TableInfo, route: Route): Joined {
    const joined = { table, route, alias: uniqueName(table.name, this.aliases) };
    this.joined.push(joined);
    return joined;
  }

  private storedIn({ table }: Joined, column: string) {
    return this.writer.dialect.layoutOf?.(table).columns.get(column);
  }

  private prefixed({ alias }: Joined, name: string): string {
    const { dialect, qualified } = this.writer;
    return qualified ? `${dialect.name(alias)}.${name}` : name;
  }

  private cell(joined: Joined, column: string): string {
    const stored = this.storedIn(joined, column);
    const cell = this.prefixed(joined, stored?.name ?? this.writer.dialect.name(column));
    return stored ? stored.read(cell) : cell;
  }

  private matching({ link, many }: Hop, from: Joined, to: Joined): string {
    const [near, far] = many ? [link.targets, link.columns] : [link.columns, link.targets];
    const terms = far.map((name, index) => {
      const other = near[index] ?? "";
      const [left, right] = [this.storedIn(to, name), this.storedIn(from, other)];
      return left && left.family === right?.family
        ? `${this.prefixed(to, left.name)} = ${this.prefixed(from, right.name)}`
        : `${this.cell(to, name)} = ${this.cell(from, other)}`;
    });
    return terms.join(" AND ");
  }
}

const indent = (text: string): string => text.replaceAll("\n", "\n  ");

export const enclosed = (select: string): string => `(\n  ${indent(select)}\n)`;

/** The clause, or nothing when it has no items. */
export const clause = (keyword: string, items: string[], separator = ", "): string[] => {
  if (items.length === 0) return [];
  const line = `${keyword} ${items.join(separator)}`;
  const broken = separator === ", " ? ",\n" : `\n${separator.trimStart()}`;
  return [line.length <= 100 || items.length === 1 ? line : `${keyword} ${indent(items.join(broken))}`];
};
