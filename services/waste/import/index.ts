import { basename, resolve } from "node:path";
import { setImmediate as breathe } from "node:timers/promises";
import { AssayError } from "../../../state/errors.js";
import type { Progress } from "../../../state/progress.js";
import type { Settings } from "../../../state/settings.js";
import { Kind, NAMES, type WasteRecord } from "../../../state/waste.js";
import { Problems } from "../../import/problems.js";
import { findTables } from "../../import/tables.js";
import { DuckEngine } from "../../query/engine.js";
import { Workspace } from "../../sources/files/part.js";
import { formatNumber } from "../../text/prose.js";
import { listOf } from "../../text/words.js";
import type { ImportSummary } from "../contract.js";
import { fieldOf, findRecords, isSame, keyOf, LINKS, noCounts, quoted } from "../record.js";
import type { Change, WasteStore } from "../store.js";
import { kindsOf, matchColumns } from "./columns.js";
import { Oddities } from "./oddities.js";
import { checkedRows, type KnownTable } from "./rows.js";
import { type Staged, Staging } from "./staging.js";
import { everyField, isStoreFile, storedRows } from "./store-file.js";

type Tally = Omit<ImportSummary, "warnings" | "first_updated">;

interface Context {
  store: WasteStore;
  settings: Settings;
  now: () => Date;
  progress?: (event: Progress) => void;
  /** Runs while nobody else writes. */
  alone<T>(work: () => Promise<T>): Promise<T>;
  write(tally: Tally, batches: AsyncIterable<Required<Change>[]>, warn: (warning: string) => void): Promise<void>;
}

const ROWS_A_REPORT = 50_000;
const MOST_WARNINGS = 200;
const UPDATES_NAMED = 10;
/** So many stored records of a kind are looked at for other spellings, so that a small import stays quick. */
const STORED_SPELLINGS = 20_000;

/** What rows came from, and the fields that it has columns for. */
interface Origin {
  place: string;
  columns: ({ field: string } | undefined)[];
}

const fieldsIn = (columns: Origin["columns"]) =>
  new Set(columns.flatMap((column) => column?.field.replace(/^(lat|lon)$/, "coordinates") ?? []));

export async function importRecords(path: string, context: Context): Promise<ImportSummary> {
  // The file reader wants only its scratch folder here, so DuckDB never starts.
  const engine = new DuckEngine({ timeZone: context.settings.timeZone, readable: [] });
  const run = new Import(path, context);
  try {
    await (isStoreFile(path) ? run.readStore() : run.read(new Workspace(engine)));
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
  private readonly firstUpdated: ImportSummary["first_updated"] = [];
  private readonly oddities: Oddities;
  private readonly tables: Origin[] = [];
  /** The kinds of tables that could not be read, so that references to them cannot be judged. */
  private readonly unread = new Set<Kind>();

  constructor(
    private readonly path: string,
    private readonly context: Context,
  ) {
    this.oddities = new Oddities(context.now());
  }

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

  async readStore(): Promise<void> {
    const placeOf = (kind: Kind) => `${basename(this.path)}, ${kind}`;
    this.tables.push(...Kind.options.map((kind) => ({ place: placeOf(kind), columns: everyField(kind) })));
    let count = 0;
    for (const { kind, line, id = "", record, faults } of storedRows(this.path)) {
      const body = record ? JSON.stringify(record) : null;
      this.staging.add(kind, { id, source: Kind.options.indexOf(kind), line, body, width: null });
      if (faults.length > 0) this.problems.add({ file: placeOf(kind), line, message: faults.join("; ") });
      if (++count % ROWS_A_REPORT > 0) continue;
      this.report(`checking ${formatNumber(count)} records so far`);
      await breathe();
    }
  }

  async write(): Promise<ImportSummary> {
    await this.checkReferences();
    this.problems.throwIfAny();
    const tally = await this.compare();
    this.problems.throwIfAny();
    await this.warnOfOddities();
    await this.context.write(tally, this.changes(tally), (warning) => this.warnings.push(warning));
    this.report("imported", true);
    return { ...tally, first_updated: this.firstUpdated, warnings: this.warnings };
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
      const { id, line, record, faults, width } = row;
      if (record) this.oddities.seeRow(kind, record, file, line);
      const body = record ? JSON.stringify(record) : null;
      const earlier = id === undefined ? undefined : this.staging.add(kind, { id, source, line, body, width });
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

  private async warnOfOddities(): Promise<void> {
    for (const kind of this.oddities.grouped) {
      const { records } = await this.context.store.list(kind, [], STORED_SPELLINGS);
      for (const record of records) if (!this.staging.has(kind, record.id)) this.oddities.seeStored(kind, record);
    }
    for (const warning of this.oddities.warnings()) this.warn(warning);
  }

  /** A line that ends early may have been cut off, so it removes nothing. */
  private checkShortRow({ source, line, width }: Staged, before: WasteRecord, after: WasteRecord): void {
    const table = this.tables[source];
    if (!table || width === null) return;
    const lacking = [...fieldsIn(table.columns.slice(width))];
    const erased = lacking.filter((field) => !isSame(fieldOf(before, field), fieldOf(after, field)));
    if (erased.length === 0) return;
    const message = `the row ends early, which would erase the stored ${listOf(erased)}. Give every cell, even if empty`;
    this.problems.add({ file: table.place, line, message });
  }

  /** Leaves in the staging only what differs from the store. A field that a table has no column for keeps its value. */
  private async compare(): Promise<Tally> {
    const tally = { created: noCounts(), updated: noCounts(), unchanged: noCounts() };
    const given = this.tables.map(({ columns }) => fieldsIn(columns));
    this.report("comparing with the store");
    for (const kind of Kind.options) {
      for (const rows of this.staging.rows(kind)) {
        const stored = await findRecords(
          this.context.store,
          rows.map(({ id }) => ({ kind, id })),
        );
        for (const row of rows) {
          const { rowid, id, source, body } = row;
          const before = stored.get(keyOf({ kind, id }));
          if (!before) {
            tally.created[kind]++;
            continue;
          }
          const kept = Object.entries(before).filter(([field]) => !given[source]?.has(field));
          const after: WasteRecord = { ...JSON.parse(body), ...Object.fromEntries(kept) };
          const isUnchanged = body === JSON.stringify(before) || isSame(before, after);
          tally[isUnchanged ? "unchanged" : "updated"][kind]++;
          this.staging.set(kind, rowid, isUnchanged ? null : after, before);
          this.checkShortRow(row, before, after);
          if (!isUnchanged && this.firstUpdated.length < UPDATES_NAMED) this.firstUpdated.push({ kind, id });
        }
        await breathe();
      }
    }
    return tally;
  }

  /** Each kind comes after those that it refers to, so that a store with no transactions never holds an orphan. */
  private async *changes({ created, updated }: Tally): AsyncGenerator<Required<Change>[]> {
    const total = formatNumber(Kind.options.reduce((sum, kind) => sum + created[kind] + updated[kind], 0));
    let count = 0;
    for (const kind of Kind.options) {
      for (const rows of this.staging.rows(kind)) {
        yield rows.map(({ id, body, stored }) => {
          if (count++ % ROWS_A_REPORT === 0) this.report(`writing record ${formatNumber(count)} of ${total}`);
          return { kind, id, before: stored ? JSON.parse(stored) : null, after: JSON.parse(body) };
        });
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
