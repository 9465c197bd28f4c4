import { wordsOf } from "../../../../services/text/words.js";
import { readUnit, type UnitInfo } from "../../../../services/units/spellings.js";
import type { Catalogue, ColumnInfo, TableInfo } from "../../../../state/catalogue.js";
import type { Literal, Operand, Query } from "../../../../state/query.js";
import type { Place } from "./tokens.js";

export const isDate = ({ type }: ColumnInfo): boolean => type === "date" || type === "timestamp";

export const isAmount = ({ type, role }: ColumnInfo): boolean => type === "number" && role === "measure";

export const isFlag = ({ type, role }: ColumnInfo): boolean => type === "boolean" || role === "flag";

/** True when the column's value picks out a row of its table. */
export const namesRow = ({ table, column }: Place): boolean =>
  table.labelColumns.includes(column.name) || (table.key.length === 1 && table.key[0] === column.name);

export const placesOf = (table: TableInfo): Place[] => table.columns.map((column) => ({ table, column }));

export const placeIn = (table: TableInfo, name: string | undefined): Place | undefined =>
  placesOf(table).find(({ column }) => column.name === name);

/** The column that numbers a table's things, such as `order_id` in orders, whether or not it is unique. */
export const ownId = (table: TableInfo): Place | undefined =>
  placesOf(table).find(({ column }) => column.label === `${table.label} id`);

export const fieldOf = ({ table, column, via }: Place & { via?: Place }): string =>
  `${via ? `${via.column.name}>` : ""}${table.name}.${column.name}`;

export const operandOf = (place: Place & { operand?: Operand; via?: Place }): Operand =>
  place.operand ?? fieldOf(place);

/** How a yes-or-no column spells `yes`. */
export function flagValue({ column }: Place, yes: boolean): Literal {
  if (column.type === "boolean") return yes;
  if (column.type === "number") return Number(yes);
  return column.values?.find((value) => /^[yt]/i.test(value) === yes) ?? (yes ? "yes" : "no");
}

/** The column's unit, or the one that its name spells. */
export function unitOf(column: ColumnInfo): UnitInfo | undefined {
  if (column.unit) return readUnit(column.unit) ?? { symbol: column.unit, dimension: column.unit };
  const last = wordsOf(column.name).at(-1) ?? "";
  return last.length > 1 && isAmount(column) ? readUnit(last) : undefined;
}

const SENSED = /\b(temperature|humidity|rh|co2|pm ?\d+|lux|illuminance|pressure|power|voltage|noise|moisture)\b/;

/** True for a table of readings: a measurement, or a file whose rows are only a time, tags and what was sensed. */
export const isSampled = ({ series, columns, dateColumn, links, labelColumns }: TableInfo): boolean =>
  series !== undefined ||
  (links.length + labelColumns.length === 0 &&
    columns.filter(isDate).every(({ name, type }) => name === dateColumn && type === "timestamp") &&
    dateColumn !== undefined &&
    columns.some((column) => isAmount(column) && !column.additive && SENSED.test(column.label)));

/** True for a sensed quantity whose readings do not add up. */
export const isLevel = ({ table, column }: Place): boolean => isAmount(column) && !column.additive && isSampled(table);

/** The columns that say which sensor a reading is from. */
export const tagsOf = (table: TableInfo): Place[] =>
  placesOf(table).filter(({ column }) =>
    table.series ? table.series.by.includes(column.name) : column.type === "text" && /category|key/.test(column.role),
  );

/** The tags that tell sensors apart and that the query leaves open. Of room and floor, it is the one with more values. */
export function openTags({ table: name, filters = [] }: Query, schema: Schema): Place[] {
  const table = schema.table(name);
  const tags = table ? tagsOf(table) : [];
  const count = ({ column }: Place) => column.values?.length ?? Infinity;
  const finest = tags.filter((tag) => count(tag) > 1 && tags.every((other) => count(other) <= count(tag)));
  const isPinned = (tag: Place) =>
    filters.some((each) => "op" in each && each.op === "=" && each.column === fieldOf(tag));
  return finest.some(isPinned) ? [] : finest;
}

const LIMIT = /\b(capacity|limit|quota|allowance|threshold|target)\b/;

/** How far tables lie from each other, counted in links. */
export class Schema {
  private readonly byName: Map<string, TableInfo>;
  private readonly walks = new Map<string, Map<TableInfo, TableInfo[]>>();

  constructor(readonly catalogue: Catalogue) {
    this.byName = new Map(catalogue.tables.map((table) => [table.name, table]));
  }

  table(name: string): TableInfo | undefined {
    return this.byName.get(name);
  }

  /** The column that a query's field names. */
  place(field: Operand | undefined, scope: TableInfo): Place | undefined {
    if (typeof field !== "string") return undefined;
    const [name, table] = field.replace(/^.*>/, "").split(".").reverse();
    return placeIn((table && this.table(table)) || scope, name);
  }

  /** The key that a link column refers to. */
  target({ table, column }: Place): Place | undefined {
    const link = table.links.find(({ columns }) => columns.length === 1 && columns[0] === column.name);
    const target = link && this.table(link.table);
    return target && placeIn(target, link.targets[0]);
  }

  /** The tables with a link to `table`, which may be one of them. */
  referrers(table: TableInfo): TableInfo[] {
    return this.catalogue.tables.filter(({ links }) => links.some((link) => link.table === table.name));
  }

  /** The tables after `from` on the way to `to`. A way on which each row has one partner is preferred. */
  route(from: TableInfo, to: TableInfo): TableInfo[] | undefined {
    return this.walk(from, true).get(to) ?? this.walk(from, false).get(to);
  }

  /** True when each row of `from` has at most one row of `to`. */
  toOne(from: TableInfo, to: TableInfo): boolean {
    return this.walk(from, true).has(to);
  }

  /** The date that a period means for a table's rows: their own, or else the main or the nearest dated table's. */
  dateOf(table: TableInfo): Place | undefined {
    const dated = (each: TableInfo) =>
      each.dateColumn ?? each.columns.find(({ calendar }) => calendar === "year")?.name;
    const linked = [...this.walk(table, false).keys()];
    const near = [...this.walk(table, true).keys(), ...linked.filter(({ main }) => main), ...linked].find(dated);
    return near && placeIn(near, dated(near));
  }

  /** True for a capacity or limit, where a linked table records the quantity itself. */
  onlyLimits({ table, column }: Place): boolean {
    const dimension = LIMIT.test(column.label) && unitOf(column)?.dimension;
    const measures = (other: ColumnInfo) => unitOf(other)?.dimension === dimension && !LIMIT.test(other.label);
    return Boolean(dimension) && [...this.walk(table, false).keys()].some(({ columns }) => columns.some(measures));
  }

  /** The table that is meant where a word of `table` could be a word of several. */
  mainOf(table: TableInfo): TableInfo | undefined {
    return [...this.walk(table, false).keys()].find(({ main }) => main);
  }

  distance(from: TableInfo, to: TableInfo): number {
    return this.walk(from, false).get(to)?.length ?? 8;
  }

  private walk(from: TableInfo, upOnly: boolean): Map<TableInfo, TableInfo[]> {
    const key = `${upOnly} ${from.name}`;
    const known = this.walks.get(key);
    if (known) return known;
    const reached = new Map<TableInfo, TableInfo[]>([[from, []]]);
    for (const [table, route] of reached) {
      const up = table.links.flatMap((link) => this.table(link.table) ?? []);
      const down = upOnly ? [] : this.referrers(table);
      for (const next of [...up, ...down]) if (!reached.has(next)) reached.set(next, [...route, next]);
    }
    this.walks.set(key, reached);
    return reached;
  }
}
