import type { Link } from "../../../state/catalogue.js";
import { LastingOutage } from "../../../state/errors.js";
import type { Query } from "../../../state/query.js";
import type { Settings } from "../../../state/settings.js";
import type { PushedRows, SourceRun } from "../../../state/source.js";
import { bindQuery } from "../../query/bind/query.js";
import { partsOf } from "../../query/bound.js";
import { postgres } from "../../query/sql/postgres.js";
import { toSql } from "../../query/sql/select.js";
import { Client } from "./client.js";
import { Unsupported } from "./faults.js";
import { cellOf, distinctSql } from "./profile.js";
import { Survey } from "./survey.js";

/** Of a column that is too varied to list, when it is searched for a phrase. */
const SEARCHED_VALUES = 20_000;

/** One database. Figures always come from the server: only its survey is kept. */
export class Database {
  private readonly client: Client;
  private readonly survey: Survey;

  constructor(
    address: URL,
    private readonly settings: Settings,
  ) {
    this.client = new Client(address, settings);
    this.survey = new Survey(this.client, address.searchParams.getAll("schema"), settings.timeoutMs);
  }

  version = () => this.survey.refresh();
  describe = () => this.survey.descriptions;
  close = () => this.client.close();

  /** One row past the cap shows that the scan was cut. */
  scan(table: string, signal?: AbortSignal) {
    const { relation, columns } = this.tableOf(table);
    const cells = [...columns.values()].map(cellOf);
    return this.client.stream(`SELECT ${cells} FROM ${relation} LIMIT ${this.settings.maxRows + 1}`, signal);
  }

  async run(query: Query, { catalogue, maxRows, signal }: SourceRun): Promise<PushedRows | undefined> {
    const bound = bindQuery(query, catalogue);
    const fields = partsOf(bound).fields.map(({ table, column }) => ({
      type: column.type,
      stored: this.columnOf(table.name, column.name),
    }));
    // A column that took on the type of a key in another source is converted in DuckDB.
    if (fields.some(({ type, stored }) => type !== stored.type)) return undefined;
    const sql = toSql(bound, this.dialect());
    const capped = sql.replace(
      /(?:\nLIMIT (\d+))?$/,
      (_, own = Infinity) => `\nLIMIT ${Math.min(Number(own), maxRows + 1)}`,
    );
    const isZoned = fields.some(({ stored }) => stored.family === "timestamptz");
    try {
      const rows = await this.client.rows(capped, { signal });
      const shown = isZoned ? `${this.client.zoneSql};\n${sql}` : sql;
      return { rows: rows.slice(0, maxRows), complete: rows.length <= maxRows, query: shown };
    } catch (error) {
      if (error instanceof Unsupported) return undefined;
      throw error;
    }
  }

  async values(table: string, column: string, phrases: string[] = []): Promise<string[]> {
    const { lower, text } = this.dialect();
    const all = distinctSql(this.tableOf(table), this.columnOf(table, column));
    const wanted = phrases.map((phrase) => lower(text(phrase.replaceAll("\0", ""))));
    const choice =
      wanted.length > 0
        ? `ORDER BY ${lower("value")} IN (${wanted}) DESC, value LIMIT ${SEARCHED_VALUES}`
        : `LIMIT ${this.settings.maxRows}`;
    return (await this.client.rows(`SELECT value FROM (${all}) AS found ${choice}`)).map(([value]) => String(value));
  }

  async isUnique(table: string, columns: string[]): Promise<boolean | undefined> {
    const known = this.survey.tables.get(table);
    if (!known) return undefined;
    if (known.uniques.some((key) => key.every((name) => columns.includes(name)))) return true;
    const repeats = `SELECT FROM (${this.keysSql(table, columns)}) AS own GROUP BY ${keys(columns)} HAVING count(*) > 1`;
    const row = await this.survey.check(`SELECT NOT EXISTS (${repeats})`, [table]);
    return row && row[0] === true;
  }

  /** The server vouches for a foreign key, so that is not counted. */
  async matches(table: string, { columns, table: to, targets }: Link) {
    const links = this.survey.tables.get(table)?.links;
    const isDeclared = links?.some((link) => link.table === to && link.columns.join() === columns.join());
    if (!links || isDeclared || !this.survey.tables.has(to)) return undefined;
    const row = await this.survey.check(
      `SELECT count(*), count(*) - count(target.k0) FROM (${this.keysSql(table, columns)}) AS own
       LEFT JOIN (${this.keysSql(to, targets)}) AS target USING (${keys(columns)})`,
      [table, to],
    );
    return row && { rows: Number(row[0]), unmatched: Number(row[1]) };
  }

  private keysSql(table: string, columns: string[]): string {
    const cells = columns.map((name) => cellOf(this.columnOf(table, name)));
    const filled = cells.map((cell) => `${cell} IS NOT NULL`).join(" AND ");
    return `SELECT ${cells.map((cell, index) => `${cell} AS k${index}`)} FROM ${this.tableOf(table).relation} WHERE ${filled}`;
  }

  private dialect() {
    return postgres(this.survey.collation, ({ name }) => this.tableOf(name));
  }

  private tableOf(table: string) {
    return this.survey.tables.get(table) ?? this.lacks(table);
  }

  private columnOf(table: string, column: string) {
    return this.tableOf(table).columns.get(column) ?? this.lacks(`${table}.${column}`);
  }

  private lacks(name: string): never {
    throw new LastingOutage(`${this.client.name} no longer has ${name}. Ask again.`);
  }
}

const keys = (columns: string[]) => columns.map((_, index) => `k${index}`);
