import type { Source, SourceContext, TableDescription } from "../../state/source.js";
import type { Cell } from "../../state/table.js";
import { onFirstUse } from "../on-first-use.js";
import { quoteName } from "../query/quote.js";
import { formatNumber } from "../text/prose.js";
import { snakeCase } from "../text/words.js";
import { correctedType } from "./catalogue/corrections.js";
import { uniqueName } from "./catalogue/names.js";
import { type Profile, profileTable } from "./catalogue/profile.js";
import { remember } from "./remember.js";
import { copyRows } from "./scan.js";

/** A shared table is compared with each new upload, for as long as the process lives. */
const MOST_ANSWERS = 2000;

export type Wait = <T>(work: Promise<T>, working?: () => boolean) => Promise<T>;

/** One version of a source's table: its rows in DuckDB, and whatever has been worked out from them. */
export class StoredTable {
  readonly id = crypto.randomUUID();
  /** With the catalogue's column names. A source that runs queries keeps its own, as it must understand them. */
  readonly description: TableDescription;
  /** Set by `inspect`, so absent for a source that runs queries itself. */
  profile?: Profile;
  private readonly loading = onFirstUse(() => this.scan());
  private readonly answers = new Map<string, Promise<Cell[]>>();
  private readonly derived = new Map<string, Promise<string>>();
  private readonly created: string[] = [];

  constructor(
    readonly source: Source,
    readonly specialist: string,
    readonly described: TableDescription,
    private readonly context: SourceContext,
    private readonly wait: Wait,
  ) {
    const taken = new Set<string>();
    const columns = described.columns.map((column, index) => ({
      ...column,
      name: source.run ? column.name : uniqueName(snakeCase(column.name) || `column_${index + 1}`, taken),
      header: column.header ?? column.name,
      type: source.run ? column.type : correctedType(context.settings.catalogue, described.name, column),
      warnings: [...(column.warnings ?? [])],
    }));
    this.description = { ...described, columns, warnings: [...(described.warnings ?? [])] };
  }

  /** The catalogue's name for a column that the source names. */
  columnName(stated: string): string | undefined {
    const index = this.described.columns.findIndex(({ name }) => name.toLowerCase() === stated.toLowerCase());
    return this.description.columns[index]?.name;
  }

  async inspect(): Promise<void> {
    this.profile ??= await profileTable(this.context.engine, (await this.load()).relation, this.description.columns);
  }

  /** Scans the table once. `relation` can follow FROM. */
  load(): Promise<{ relation: string; complete: boolean }> {
    return this.loading.get();
  }

  /** Scans the table afresh, and keeps the rows for as long as `work` takes. */
  async scanFor<T>(
    work: (scan: { relation: string; complete: boolean }) => Promise<T>,
    signal?: AbortSignal,
  ): Promise<T> {
    const copy = new StoredTable(this.source, this.specialist, this.described, this.context, this.wait);
    try {
      return await work(await copy.scan(signal));
    } finally {
      await copy.drop();
    }
  }

  /** The one row that `sql` gives, worked out once. `about` tells apart versions of another table that it reads. */
  answer(sql: string, about = ""): Promise<Cell[]> {
    if (this.answers.size >= MOST_ANSWERS) this.answers.clear();
    return remember(this.answers, about + sql, async () => (await this.context.engine.run(sql)).rows[0] ?? []);
  }

  /** The name of a table that holds the result of `sql`, built once. */
  derive(sql: string): Promise<string> {
    return remember(this.derived, sql, async () => {
      const name = this.reserve();
      await this.context.engine.run(`CREATE TABLE ${name} AS ${sql}`);
      return name;
    });
  }

  async drop(): Promise<void> {
    for (const name of this.created.splice(0)) await this.context.engine.run(`DROP TABLE IF EXISTS ${name}`);
  }

  private reserve(): string {
    const name = `main.${quoteName(`stored ${crypto.randomUUID()}`)}`;
    this.created.push(name);
    return name;
  }

  private async scan(signal?: AbortSignal) {
    const { columns, warnings } = this.description;
    const scan = await this.wait(this.source.scan(this.described.name, signal));
    let complete = scan.complete ?? true;
    let relation: string;
    if ("relation" in scan) {
      const names = this.described.columns.map(({ name }) => quoteName(name));
      relation = `(SELECT ${columns.map(({ name }, index) => `${names[index]} AS ${quoteName(name)}`)} FROM ${scan.relation})`;
    } else {
      relation = this.reserve();
      const { maxRows } = this.context.settings;
      const copy = await copyRows(this.context.engine, {
        into: relation,
        columns,
        rows: scan.rows,
        maxRows,
        wait: this.wait,
      });
      complete &&= copy.complete;
      // What such a source answers itself is whole, so the note is not its table's.
      if (!copy.complete && !this.source.run) {
        warnings?.push(
          `Only the first ${formatNumber(maxRows)} rows of ${this.described.name} were read; AGENT_MAX_ROWS raises the limit.`,
        );
      }
      for (const [index, { header, type, warnings }] of columns.entries()) {
        const unfit = copy.unfit[index] ?? 0;
        if (unfit > 0)
          warnings?.push(`Cells of ${header} that are not a ${type} count as missing: ${formatNumber(unfit)}.`);
      }
    }
    return { relation, complete };
  }
}
