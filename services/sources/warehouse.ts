import type { Catalogue } from "../../state/catalogue.js";
import { AssayError } from "../../state/errors.js";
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
import type { Entry } from "./catalogue/entry.js";
import { digest } from "./digest.js";
import { remember } from "./remember.js";
import { entryOf, type Snapshot } from "./snapshot.js";
import { readersOf, type SourceReader, statesOf } from "./source-reader.js";
import type { StoredTable } from "./stored-table.js";
import { ValueFinder, type Within } from "./values.js";
import { overOwnViews, viewOf } from "./views.js";

interface Options {
  specialists: Specialist[];
  context: SourceContext;
  /**
   * Another warehouse on the same engine, whose tables come first and are not loaded again. This one then makes its
   * views for one statement at a time, so that no other statement can name its tables.
   */
  shared?: Warehouse;
  /** What to read instead of the specialists' own sources, by the specialist that answers from it. */
  sources?: Pick<Specialist, "name" | "sources">[];
}

/** Every specialist's sources as one set of tables. It does no I/O until it is used. */
export class Warehouse implements Data {
  private readonly specialists: Specialist[];
  private readonly context: SourceContext;
  private readonly shared?: Warehouse;
  private readonly sources: Pick<Specialist, "name" | "sources">[];
  private readers?: SourceReader[];
  private snapshot?: Snapshot;
  /** Tables with rows in DuckDB, to be dropped when their source has moved on. */
  private readonly held = new Set<StoredTable>();
  /** The names that each source's tables had when it was last read. */
  private readonly names = new Map<Source, string[]>();
  private running: Promise<unknown> = Promise.resolve();
  private waiting?: Promise<Snapshot>;

  constructor({ specialists, context, shared, sources = specialists }: Options) {
    this.specialists = specialists;
    this.context = context;
    this.shared = shared;
    this.sources = sources;
  }

  async catalogue(): Promise<Catalogue> {
    return (await this.refresh()).catalogue;
  }

  /** The catalogue as it was last read, with no look at whether a source has changed since. */
  async lastCatalogue(): Promise<Catalogue> {
    return (await this.current()).catalogue;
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
      const entries = [...new Set(tables)].map((name) => entryOf(snapshot, name));
      const passing = entries.filter(({ stored }) => this.shared || stored.source.live);
      const kept = entries.filter((entry) => !passing.includes(entry));
      const whole = await Promise.all(kept.map((entry) => this.show(snapshot, entry)));
      const result = await overOwnViews(this.context.engine, passing, sql, options);
      return { ...result, complete: result.complete && whole.every(Boolean) };
    }, options?.signal);
  }

  /** The names of its tables, with those of a source that is down and without the sample's. */
  takenNames(): string[] {
    return [...this.names].flatMap(([source, names]) => (source.sample ? [] : names));
  }

  /** The catalogue's names for some tables of one source. */
  namesOf(source: Source, described: string[]): string[] {
    return [...(this.snapshot?.entries ?? [])].flatMap(([name, { stored }]) =>
      stored.source === source && described.includes(stored.described.name) ? name : [],
    );
  }

  /** Those of the catalogue's problems that are not the shared warehouse's. */
  ownProblems(): Catalogue["problems"] {
    return (this.readers ?? []).flatMap(({ state }) => state.problem ?? []);
  }

  /** Ends the connections of its sources. */
  async close(): Promise<void> {
    await Promise.all((this.readers ?? []).map(({ source }) => source.close?.()));
  }

  /** Drops what it has worked out from its own tables. Nothing may be using it. */
  async release(): Promise<void> {
    for (const stored of this.held) await stored.drop();
  }

  /** Another question may replace the tables under `work`. If it fails meanwhile, it runs again on the new ones. */
  private async reading<T>(work: (snapshot: Snapshot) => Promise<T>, signal?: AbortSignal): Promise<T> {
    const snapshot = await this.current();
    try {
      return await work(snapshot);
    } catch (error) {
      if (!signal?.aborted) await Promise.all([this.running, this.shared?.running]);
      if (signal?.aborted || this.isCurrent(snapshot)) throw error;
      return this.reading(work, signal);
    }
  }

  private async current(): Promise<Snapshot> {
    return this.snapshot && this.isCurrent(this.snapshot) ? this.snapshot : this.refresh();
  }

  private isCurrent(snapshot: Snapshot): boolean {
    return snapshot === this.snapshot && snapshot.beneath === this.shared?.snapshot;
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
    const beneath = await this.shared?.refresh();
    try {
      return await this.buildOn(beneath);
    } catch (error) {
      // The shared warehouse may have dropped tables that this one was linking to.
      await this.shared?.running;
      if (beneath === this.shared?.snapshot) throw error;
      return this.update();
    }
  }

  private async buildOn(beneath: Snapshot | undefined): Promise<Snapshot> {
    this.readers ??= this.sources.flatMap((specialist) => readersOf(specialist, this.context));
    const own = await statesOf(this.readers.filter(({ source }) => !source.sample));
    const isBare = own.every(({ tables, problem }) => tables.length === 0 && !problem);
    const states = isBare ? [...own, ...(await statesOf(this.readers.filter(({ source }) => source.sample)))] : own;
    const version = digest([beneath?.catalogue.version, states.map(({ version, problem }) => [version, problem])]);
    if (version === this.snapshot?.catalogue.version && beneath === this.snapshot.beneath) return this.snapshot;

    const tables = states.flatMap((state) => state.tables);
    const problems = [...(beneath?.catalogue.problems ?? []), ...states.flatMap(({ problem }) => problem ?? [])];
    for (const table of tables) this.held.add(table);
    const borrowed = [...(beneath?.entries.values() ?? [])].flatMap(({ stored }) =>
      stored.source.sample ? [] : stored,
    );
    const sample = isBare && tables.length > 0;
    const { settings, now } = this.context;
    const { entries, measures, terms } = await assemble([...borrowed, ...tables], {
      // Corrections are written for the shared tables, so they say nothing where there are none.
      settings: beneath && borrowed.length === 0 ? { ...settings, catalogue: {} } : settings,
      now,
      specialists: this.specialists,
      partial: sample || problems.length > 0,
      reserved: (this.shared ?? this).reservedNames(),
    });
    const next: Snapshot = {
      catalogue: { version, tables: entries.map(({ info }) => info), measures, terms, sample, problems },
      entries: new Map(entries.map((entry) => [entry.info.name, entry])),
      values: new ValueFinder(entries, this.context.engine),
      views: new Map(),
      beneath,
    };
    await this.publish(next, entries);
    return next;
  }

  private reservedNames(): string[] {
    return (this.readers ?? []).flatMap(({ source, state }) => (state.problem && this.names.get(source)) || []);
  }

  /** Replaces all views in one transaction, so that no query joins old rows to new. */
  private async publish(next: Snapshot, entries: Entry[]): Promise<void> {
    const statements = [...(this.snapshot?.views.keys() ?? [])].map(
      (name) => `DROP VIEW IF EXISTS main.${quoteName(name)}`,
    );
    for (const entry of entries.filter(({ stored }) => stored.profile && !this.shared)) {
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
  private async show(snapshot: Snapshot, entry: Entry): Promise<boolean> {
    const { name } = entry.info;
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
}
