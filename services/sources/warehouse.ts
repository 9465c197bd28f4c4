import { createHash } from "node:crypto";
import type { Catalogue } from "../../state/catalogue.js";
import { AssayError } from "../../state/errors.js";
import type { Progress } from "../../state/progress.js";
import type { Query } from "../../state/query.js";
import type {
  Data,
  PushDown,
  PushedRows,
  SeriesFacts,
  SeriesRequest,
  Source,
  SourceContext,
  SqlOptions,
  SqlRows,
  ValueMatch,
} from "../../state/source.js";
import type { Specialist } from "../../state/specialist.js";
import { quoteName } from "../query/quote.js";
import { assemble } from "./catalogue/assemble.js";
import { cellOf, type Entry } from "./catalogue/entry.js";
import { nearestNames } from "./catalogue/names.js";
import { remember } from "./remember.js";
import { SourceReader } from "./source-reader.js";
import type { StoredTable } from "./stored-table.js";
import { ValueFinder, type Within } from "./values.js";

interface Snapshot {
  catalogue: Catalogue;
  entries: Map<string, Entry>;
  values: ValueFinder;
  /** The tables that are visible in DuckDB, and whether each is whole. */
  views: Map<string, Promise<boolean>>;
}

/** Every specialist's sources as one set of tables. It does no I/O until it is used. */
export class Warehouse implements Data {
  private readonly specialists: Specialist[];
  private readonly context: SourceContext;
  private readers?: SourceReader[];
  private snapshot?: Snapshot;
  /** Tables with rows in DuckDB, to be dropped when their source has moved on. */
  private readonly held = new Set<StoredTable>();
  /** The names that each source's tables had when it was last read. */
  private readonly names = new Map<Source, string[]>();
  private running: Promise<unknown> = Promise.resolve();
  private waiting?: Promise<Snapshot>;

  constructor({ specialists, context }: { specialists: Specialist[]; context: SourceContext }) {
    this.specialists = specialists;
    this.context = context;
  }

  async catalogue(): Promise<Catalogue> {
    return (await this.refresh()).catalogue;
  }

  async findValues(phrases: string[], within?: Within): Promise<ValueMatch[]> {
    return this.reading(({ values }) => values.find(phrases, within));
  }

  async nearestValues(phrase: string, within?: Within): Promise<ValueMatch[]> {
    return this.reading(({ values }) => values.nearest(phrase, within));
  }

  async pushDown(query: Query, tables: string[], options: PushDown): Promise<PushedRows | undefined> {
    const { entries, catalogue } = await this.current();
    const source = entries.get(query.table)?.stored.source;
    // A table that had to be renamed has a name that its source would not know.
    const holds = (name: string) => {
      const stored = entries.get(name)?.stored;
      return stored?.source === source && stored?.described.name === name;
    };
    const result = [query.table, ...tables].every(holds)
      ? await source?.run?.(query, { ...options, catalogue })
      : undefined;
    if (result?.rows.some(({ length }) => length !== options.columns.length)) {
      throw new AssayError("internal", `${source?.name} gave rows that do not fit the columns that it was asked for.`);
    }
    return result;
  }

  async seriesFacts(request: SeriesRequest): Promise<SeriesFacts[] | undefined> {
    const stored = (await this.current()).entries.get(request.table)?.stored;
    if (!stored?.source.run) return undefined;
    return (await stored.source.seriesFacts?.({ ...request, table: stored.described.name })) ?? [];
  }

  async select(sql: string, tables: string[], options?: SqlOptions): Promise<SqlRows> {
    return this.reading(async (snapshot) => {
      const entries = [...new Set(tables)].flatMap((name) => snapshot.entries.get(name) ?? []);
      const live = entries.filter(({ stored }) => stored.source.live);
      const kept = tables.filter((name) => !live.some(({ info }) => info.name === name));
      const whole = await Promise.all(kept.map((name) => this.show(snapshot, name)));
      const result = await this.overFreshScans(live, sql, options);
      return { ...result, complete: result.complete && whole.every(Boolean) };
    }, options?.signal);
  }

  /** Each of these tables is scanned for this statement, and no other statement sees the scan. */
  private async overFreshScans([entry, ...others]: Entry[], sql: string, options: SqlOptions = {}): Promise<SqlRows> {
    if (!entry) return this.context.engine.run(sql, options);
    return entry.stored.scanFor(async ({ relation, complete }) => {
      const views = { ...options.views, [entry.info.name]: selectOf(entry, relation) };
      const result = await this.overFreshScans(others, sql, { ...options, views });
      return { ...result, complete: result.complete && complete };
    });
  }

  /** Another question may replace the tables under `work`. If it fails meanwhile, it runs again on the new ones. */
  private async reading<T>(work: (snapshot: Snapshot) => Promise<T>, signal?: AbortSignal): Promise<T> {
    const snapshot = await this.current();
    try {
      return await work(snapshot);
    } catch (error) {
      if (!signal?.aborted) await this.running;
      if (signal?.aborted || this.snapshot === snapshot) throw error;
      return this.reading(work, signal);
    }
  }

  private async current(): Promise<Snapshot> {
    return this.snapshot ?? this.refresh();
  }

  /** Callers share the next update, never one that has begun: that may have missed what they just wrote. */
  private refresh(): Promise<Snapshot> {
    this.waiting ??= this.inTurn(() => {
      this.waiting = undefined;
      return this.update();
    });
    return this.waiting;
  }

  /** Views change in one place at a time. */
  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.running.then(work);
    this.running = done.catch(() => undefined);
    return done;
  }

  private async update(): Promise<Snapshot> {
    this.readers ??= this.specialists.flatMap((specialist) => this.readersOf(specialist));
    const own = await read(this.readers.filter(({ source }) => !source.sample));
    const isBare = own.every(({ tables, problem }) => tables.length === 0 && !problem);
    const states = isBare ? [...own, ...(await read(this.readers.filter(({ source }) => source.sample)))] : own;
    const versions = JSON.stringify(states.map(({ version, problem }) => [version, problem]));
    const version = createHash("sha256").update(versions).digest("hex").slice(0, 16);
    if (version === this.snapshot?.catalogue.version) return this.snapshot;

    const tables = states.flatMap((state) => state.tables);
    const problems = states.flatMap(({ problem }) => problem ?? []);
    for (const table of tables) this.held.add(table);
    const down = this.readers.filter(({ state }) => state.problem);
    const sample = isBare && tables.length > 0;
    const { entries, measures, terms } = await assemble(tables, {
      ...this.context,
      specialists: this.specialists,
      partial: sample || problems.length > 0,
      reserved: down.flatMap(({ source }) => this.names.get(source) ?? []),
    });
    const next: Snapshot = {
      catalogue: { version, tables: entries.map(({ info }) => info), measures, terms, sample, problems },
      entries: new Map(entries.map((entry) => [entry.info.name, entry])),
      values: new ValueFinder(entries, this.context.engine),
      views: new Map(),
    };
    await this.publish(next, entries);
    return next;
  }

  /** Replaces all views in one transaction, so that no query joins old rows to new. */
  private async publish(next: Snapshot, entries: Entry[]): Promise<void> {
    const statements = [...(this.snapshot?.views.keys() ?? [])].map(
      (name) => `DROP VIEW IF EXISTS main.${quoteName(name)}`,
    );
    for (const entry of entries.filter(({ stored }) => stored.profile)) {
      const { relation, complete } = await entry.stored.load();
      statements.push(viewOf(entry, relation));
      next.views.set(entry.info.name, Promise.resolve(complete));
    }
    if (statements.length > 0) await this.context.engine.run(["BEGIN", ...statements, "COMMIT"].join(";\n"));
    this.snapshot = next;
    for (const { source, state } of this.readers ?? []) {
      const names = entries.flatMap(({ info, stored }) => (stored.source === source ? info.name : []));
      if (!state.problem) this.names.set(source, names);
    }
    const kept = new Set([
      ...entries.map(({ stored }) => stored),
      ...(this.readers ?? []).flatMap(({ state }) => state.tables),
    ]);
    for (const stored of this.held) if (!kept.has(stored) && this.held.delete(stored)) await stored.drop();
  }

  /** Makes a table visible under its catalogue name, and says whether all of its rows are there. */
  private async show(snapshot: Snapshot, name: string): Promise<boolean> {
    const entry = snapshot.entries.get(name);
    if (!entry) {
      const down = snapshot.catalogue.problems.map(({ source, message }) => `${source} cannot be read: ${message}`);
      const advice = down[0] ?? nearestNames(name, [...snapshot.entries.keys()]);
      throw new AssayError(down[0] ? "unavailable" : "bad_query", `There is no table "${name}". ${advice}`);
    }
    return remember(snapshot.views, name, async () => {
      const { relation, complete } = await entry.stored.load();
      await this.inTurn(async () => {
        if (snapshot !== this.snapshot)
          throw new AssayError("unavailable", `${name} changed while it was read. Ask again.`);
        await this.context.engine.run(viewOf(entry, relation));
      });
      return complete;
    });
  }

  /** A source that has reported a load and not yet its end is working, however long that takes. */
  private readersOf({ name, sources = [] }: Specialist): SourceReader[] {
    const loads = new Set<string>();
    const progress = (event: Progress) => {
      if (event.type === "load") loads[event.done ? "delete" : "add"](event.source);
      this.context.progress(event);
    };
    const list = Array.isArray(sources) ? sources : sources({ ...this.context, progress });
    return list.map((source) => new SourceReader(source, name, this.context, () => loads.size > 0));
  }
}

async function read(readers: SourceReader[]) {
  await Promise.all(readers.map((reader) => reader.refresh()));
  return readers.map(({ state }) => state);
}

function selectOf(entry: Entry, relation: string): string {
  const cells = entry.info.columns.map(({ name }) => `${cellOf(entry, name)} AS ${quoteName(name)}`);
  return `SELECT ${cells} FROM ${relation}`;
}

const viewOf = (entry: Entry, relation: string) =>
  `CREATE OR REPLACE VIEW main.${quoteName(entry.info.name)} AS ${selectOf(entry, relation)}`;
