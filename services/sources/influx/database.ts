import { ExponentialBackoff, handleWhen, retry } from "cockatiel";
import { LRUCache } from "lru-cache";
import { AssayError, LastingOutage } from "../../../state/errors.js";
import type { Query } from "../../../state/query.js";
import type { SeriesFacts, SeriesRequest, SourceContext, SourceRun } from "../../../state/source.js";
import { bindQuery } from "../../query/bind/query.js";
import { type Ask, connect } from "./client.js";
import { readFacts } from "./facts.js";
import { readRows } from "./rows.js";
import { answer } from "./run.js";
import { readSchema, type Schema } from "./schema.js";
import { type Layout, referTo, select } from "./syntax.js";

/** A schema is kept for `times` as long as it took to read, within these bounds. A failure is kept for the least. */
const SCHEMA_LIFE = { leastMs: 2000, mostMs: 60_000, times: 100 };
const FACTS_LIFE_MS = 60_000;

/** The server answered, and may do better at once. One that is down or hangs must not hold up questions on files. */
const busy = handleWhen(
  (error) =>
    error instanceof AssayError && !(error instanceof LastingOutage) && /\(HTTP (429|5\d\d)/.test(error.message),
);

/** One database. Figures always come from the server: only its schema, and the gaps and spikes found, are kept. */
export class Database {
  private readonly ask: Ask;
  private schema?: Schema;
  private reading?: Promise<Schema>;
  private freshUntil = 0;
  private readonly facts = new LRUCache<string, SeriesFacts[]>({ max: 100, ttl: FACTS_LIFE_MS });

  constructor(private readonly context: SourceContext) {
    this.ask = connect(context.settings);
  }

  async version(): Promise<string> {
    if (!this.reading || performance.now() > this.freshUntil) this.reading = this.read();
    return (await this.reading).version;
  }

  describe() {
    return [...(this.schema?.tables.values() ?? [])].map(({ description }) => description);
  }

  scan(table: string) {
    const layout = this.layoutOf(table);
    return readRows({ ask: this.ask, layout, maxRows: this.context.settings.maxRows }, layout.fields, []);
  }

  async values(table: string, column: string): Promise<string[]> {
    const layout = this.layoutOf(table);
    const field = layout.fields.find(({ name }) => name === column);
    if (!field) return [];
    const limit = this.context.settings.maxRows;
    const { series } = await this.ask(select(layout, [`distinct(${referTo(layout, field)})`], { limit }));
    return series.flatMap(({ values }) => values.map(([, value]) => String(value)));
  }

  async run(query: Query, { catalogue, maxRows, signal }: SourceRun) {
    const statements = new Set<string>();
    const ask: Ask = (statement, options) => {
      statements.add(statement);
      return this.ask(statement, { ...options, signal });
    };
    const { engine, settings } = this.context;
    const layoutOf = (table: string) => this.layoutOf(table);
    const job = { ask, layoutOf, engine, maxRows, signal, zone: settings.timeZone };
    const result = await answer(bindQuery(query, catalogue), job);
    return result && { ...result, query: [...statements].join(";\n") };
  }

  async seriesFacts({ signal, ...request }: SeriesRequest): Promise<SeriesFacts[]> {
    const { description } = this.tableOf(request.table);
    const key = JSON.stringify([request, description.version]);
    const ask: Ask = (statement) => this.ask(statement, { signal });
    const job = { ask, layout: this.layoutOf(request.table), maxRows: this.context.settings.maxRows };
    const known = this.facts.get(key);
    if (known) return known;
    const found = await readFacts(job, request);
    if (this.context.settings.cacheSeconds > 0) this.facts.set(key, found);
    return found;
  }

  private async read(): Promise<Schema> {
    const { settings } = this.context;
    const backoff = new ExponentialBackoff({ initialDelay: settings.backoffMs });
    const retries = retry(busy, { maxAttempts: settings.maxAttempts - 1, backoff });
    const start = performance.now();
    let life = 0;
    this.freshUntil = Infinity;
    try {
      this.schema = await retries.execute(() => readSchema(this.ask, settings));
      life = Math.min((performance.now() - start) * SCHEMA_LIFE.times, SCHEMA_LIFE.mostMs);
      return this.schema;
    } finally {
      this.freshUntil = performance.now() + Math.max(life, SCHEMA_LIFE.leastMs);
    }
  }

  private tableOf(table: string) {
    const found = this.schema?.tables.get(table);
    if (!found) throw new LastingOutage(`InfluxDB no longer has the measurement ${table}. Ask again.`);
    return found;
  }

  private layoutOf(table: string): Layout {
    return this.tableOf(table).layout;
  }
}
