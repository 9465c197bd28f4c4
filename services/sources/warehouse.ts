import { createHash } from "node:crypto";
import type { Catalogue } from "../../state/catalogue.js";
import { AssayError } from "../../state/errors.js";
import type { Progress } from "../../state/progress.js";
import type { Query } from "../../state/query.js";
import type { Data, SourceContext, SqlOptions, SqlRows, ValueMatch } from "../../state/source.js";
import type { Specialist } from "../../state/specialist.js";
import type { Rows } from "../../state/table.js";
import { quoteName } from "../query/quote.js";
import { assemble } from "./catalogue/assemble.js";
import { cellOf, type Entry } from "./catalogue/entry.js";
import { nearestNames } from "./catalogue/names.js";
import { remember } from "./remember.js";
import { SourceReader } from "./source-reader.js";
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
    return (await this.current()).values.find(phrases, within);
  }

  async nearestValues(phrase: string, within?: Within): Promise<ValueMatch[]> {
    return (await this.current()).values.nearest(phrase, within);
  }

  async pushDown(query: Query, tables: string[], options: { signal?: AbortSignal } = {}): Promise<Rows | undefined> {
    const { entries } = await this.current();
    const source = entries.get(query.table)?.stored.source;
    // A table that had to be renamed has a name that its source would not know.
    const holds = (name: string) => {
      const stored = entries.get(name)?.stored;
      return stored?.source === source && stored?.described.name === name;
    };
    return [query.table, ...tables].every(holds) ? source?.run?.(query, options) : undefined;
  }

  async select(sql: string, tables: string[], options?: SqlOptions): Promise<SqlRows> {
    const snapshot = await this.current();
    const whole = await Promise.all(tables.map((name) => this.show(snapshot, name)));
    const result = await this.context.engine.run(sql, options);
    return { ...result, complete: result.complete && whole.every(Boolean) };
  }

  private async current(): Promise<Snapshot> {
    return this.snapshot ?? this.refresh();
  }

  /** Callers share the next update, never one that has begun: that may have missed what they just wrote. */
  private refresh(): Promise<Snapshot> {
    this.waiting ??= this.running.then(() => {
      this.waiting = undefined;
      return this.update();
    });
    this.running = this.waiting.catch(() => undefined);
    return this.waiting;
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
    const sample = isBare && tables.length > 0;
    const { entries, measures, terms } = await assemble(tables, {
      ...this.context,
      specialists: this.specialists,
      partial: sample || problems.length > 0,
    });
    const next: Snapshot = {
      catalogue: { version, tables: entries.map(({ info }) => info), measures, terms, sample, problems },
      entries: new Map(entries.map((entry) => [entry.info.name, entry])),
      values: new ValueFinder(entries, this.context.engine),
      views: new Map(),
    };
    for (const { info, stored } of entries) if (stored.profile) await this.show(next, info.name);
    const previous = this.snapshot;
    this.snapshot = next;
    if (previous) await this.retire(previous, next);
    return next;
  }

  private async retire(previous: Snapshot, next: Snapshot): Promise<void> {
    for (const name of previous.views.keys()) {
      if (!next.views.has(name)) await this.context.engine.run(`DROP VIEW IF EXISTS main.${quoteName(name)}`);
    }
    const kept = new Set([...next.entries.values()].map(({ stored }) => stored));
    for (const { stored } of previous.entries.values()) {
      if (!kept.has(stored) && !this.readers?.some(({ state }) => state.tables.includes(stored))) await stored.drop();
    }
  }

  /** Makes a table visible under its catalogue name, and says whether all of its rows are there. */
  private show({ entries, views }: Snapshot, name: string): Promise<boolean> {
    const entry = entries.get(name);
    if (!entry) {
      throw new AssayError("bad_query", `There is no table "${name}". ${nearestNames(name, [...entries.keys()])}`);
    }
    const create = async () => {
      const { relation, complete } = await entry.stored.load();
      const cells = entry.info.columns.map((column) => `${cellOf(entry, column.name)} AS ${quoteName(column.name)}`);
      await this.context.engine.run(
        `CREATE OR REPLACE VIEW main.${quoteName(name)} AS SELECT ${cells} FROM ${relation}`,
      );
      return complete;
    };
    return remember(views, name, create);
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
