import { basename, resolve } from "node:path";
import { setImmediate as breathe } from "node:timers/promises";
import { AssayError } from "../../../state/errors.js";
import type { Progress } from "../../../state/progress.js";
import type { Settings } from "../../../state/settings.js";
import { Kind, NAMES, type WasteRecord } from "../../../state/waste.js";
import { DuckEngine } from "../../query/engine.js";
import { Workspace } from "../../sources/files/part.js";
import { formatNumber } from "../../text/prose.js";
import { listOf } from "../../text/words.js";
import type { ImportSummary } from "../contract.js";
import { findRecords, isSame, keyOf, LINKS, noCounts, quoted } from "../record.js";
import type { Change, WasteStore } from "../store.js";
import { kindsOf, matchColumns } from "./columns.js";
import { Problems } from "./problems.js";
import { checkedRows, type KnownTable } from "./rows.js";
import { Staging } from "./staging.js";
import { findTables } from "./tables.js";

type Tally = Omit<ImportSummary, "warnings">;

interface Context {
  store: WasteStore;
  settings: Settings;
  now: () => Date;
  progress?: (event: Progress) => void;
  /** Runs while nobody else writes. */
  alone<T>(work: () => Promise<T>): Promise<T>;
  write(tally: Tally, changes: AsyncIterable<Change>, warn: (warning: string) => void): Promise<void>;
}

const ROWS_A_REPORT = 50_000;
const MOST_WARNINGS = 200;

export async function importRecords(path: string, context: Context): Promise<ImportSummary> {
  // The file reader wants only its scratch folder here, so DuckDB never starts.
  const engine = new DuckEngine({ timeZone: context.settings.timeZone, readable: [] });
  const run = new Import(path, context);
  try {
    await run.read(new Workspace(engine));
    return await context.alone(() => run.write());
  } finally {
    run.close();
    await engine.close();
  }
}

class Import {
  private readonly staging = new Staging();
  private readonly problems = new Problems();
  private readonly warnings: string[] = [];
  private readonly tables: KnownTable[] = [];
  /** The kinds of tables that could not be read, so that references to them cannot be judged. */
  private readonly unread = new Set<Kind>();

  constructor(
    private readonly path: string,
    private readonly context: Context,
  ) {}

  async read(workspace: Workspace): Promise<void> {
    const { tables, others } = await findTables(this.path, workspace);
    const kinds = kindsOf(tables);
    if (!kinds.some(Boolean)) {
      const advice = `Give CSV files or XLSX sheets named ${listOf(Kind.options, "disjunction")}`;
      throw new AssayError("bad_input", `${this.path} holds no waste records. ${advice}.`);
    }
    for (const name of others) this.warn(`${name} is left out, as it is no CSV file or workbook with a table.`);
    for (const [index, table] of tables.entries()) {
      const kind = kinds[index];
      if (!kind) {
        this.warn(`${table.place} is left out, as its name is not that of a kind of record, such as shipments.`);
        continue;
      }
      const { columns, faults, warnings } = matchColumns(kind, table.headers);
      for (const warning of warnings) this.warn(`${table.place}: ${warning}`);
      if (faults.length === 0) await this.stage({ ...table, kind, columns });
      else {
        this.problems.add({ file: table.place, message: faults.join("; ") });
        this.unread.add(kind);
      }
    }
  }

  async write(): Promise<ImportSummary> {
    await this.checkReferences();
    this.problems.throwIfAny();
    const tally = await this.compare();
    await this.context.write(tally, this.changes(tally), (warning) => this.warnings.push(warning));
    this.report("imported", true);
    return { ...tally, warnings: this.warnings };
  }

  close(): void {
    this.staging.close();
  }

  private async stage(table: KnownTable): Promise<void> {
    const { settings, now } = this.context;
    const { kind, place: file } = table;
    const source = this.tables.push(table) - 1;
    const warn = (warning: string) => this.warn(`${file}: ${warning}`);
    let [count, repeats] = [0, 0];
    this.report(`checking ${file}`);
    for await (const row of checkedRows(table, { stated: settings.catalogue, year: now().getFullYear(), warn })) {
      const { id, line, record, faults } = row;
      const body = record ? JSON.stringify(record) : null;
      const earlier = id === undefined ? undefined : this.staging.add(kind, { id, source, line, body });
      if (body && earlier?.body === body) repeats++;
      else if (earlier)
        faults.push(`id ${quoted(id)} is also on line ${earlier.line} of ${this.tables[earlier.source]?.place}`);
      if (faults.length > 0) this.problems.add({ file, line, message: faults.join("; ") });
      if (++count % ROWS_A_REPORT === 0) this.report(`checking ${file}, ${formatNumber(count)} rows so far`);
    }
    if (repeats > 0) warn(`rows that repeat an earlier one exactly count once: ${formatNumber(repeats)}.`);
  }

  private async checkReferences(): Promise<void> {
    this.report("checking references");
    for (const { kind, field, target } of LINKS.filter(({ target }) => !this.unread.has(target))) {
      for (const rows of this.staging.outsideReferences(kind, field, target)) {
        const named = rows.map((row) => ({ ...row, kind: target }));
        const stored = await findRecords(this.context.store, named);
        for (const { id, source, line } of named.filter((row) => !stored.has(keyOf(row)))) {
          const message = `${field} ${quoted(id)} names no ${NAMES[target].label}, in the import or in the store`;
          this.problems.add({ file: this.tables[source]?.place ?? "", line, message });
        }
        await breathe();
      }
    }
  }

  /** Leaves in the staging only what differs from the store. A field that a table has no column for keeps its value. */
  private async compare(): Promise<Tally> {
    const tally = { created: noCounts(), updated: noCounts(), unchanged: noCounts() };
    const given = this.tables.map(
      ({ columns }) => new Set(columns.map((column) => column?.field.replace(/^(lat|lon)$/, "coordinates"))),
    );
    this.report("comparing with the store");
    for (const kind of Kind.options) {
      for (const rows of this.staging.rows(kind)) {
        const stored = await findRecords(
          this.context.store,
          rows.map(({ id }) => ({ kind, id })),
        );
        for (const { rowid, id, source, body } of rows) {
          const before = stored.get(keyOf({ kind, id }));
          if (!before) {
            tally.created[kind]++;
            continue;
          }
          const kept = Object.entries(before).filter(([field]) => !given[source]?.has(field));
          const after: WasteRecord = { ...JSON.parse(body), ...Object.fromEntries(kept) };
          const isUnchanged = body === JSON.stringify(before) || isSame(before, after);
          tally[isUnchanged ? "unchanged" : "updated"][kind]++;
          this.staging.set(kind, rowid, isUnchanged ? null : after);
        }
        await breathe();
      }
    }
    return tally;
  }

  /** Each kind comes after those that it refers to, so that a store with no transactions never holds an orphan. */
  private async *changes({ created, updated }: Tally): AsyncGenerator<Change> {
    const total = formatNumber(Kind.options.reduce((sum, kind) => sum + created[kind] + updated[kind], 0));
    let count = 0;
    for (const kind of Kind.options) {
      for (const rows of this.staging.rows(kind)) {
        for (const { id, body } of rows) {
          if (count++ % ROWS_A_REPORT === 0) this.report(`writing record ${formatNumber(count)} of ${total}`);
          yield { kind, id, after: JSON.parse(body) };
        }
        await breathe();
      }
    }
  }

  private warn(warning: string): void {
    if (this.warnings.length < MOST_WARNINGS) this.warnings.push(warning);
    else this.warnings[MOST_WARNINGS] = "There are more warnings than these.";
  }

  private report(stage: string, done?: boolean): void {
    this.context.progress?.({ type: "load", source: basename(resolve(this.path)), stage, done });
  }
}
