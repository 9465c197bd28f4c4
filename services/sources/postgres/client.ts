import pg from "pg";
import { LastingOutage } from "../../../state/errors.js";
import type { Settings } from "../../../state/settings.js";
import type { Cell } from "../../../state/table.js";
import { isLoopback } from "../../http/address.js";
import { postgresText } from "../../query/sql/postgres.js";
import { nameOf } from "./address.js";
import { explain } from "./faults.js";

const CONNECTIONS = 8;
const CONNECT_MS = 5000;
/** The server gives up a little before the step does, so that the error can say which database was slow. */
const SHARE_OF_TIME = 0.9;
const ROWS_AT_ONCE = 5000;

const { builtins } = pg.types;
/** Cells come as plain JSON, and no date passes through the process's own time zone. */
const types = new pg.TypeOverrides();
types.setTypeParser(builtins.INT8, Number);
types.setTypeParser(builtins.NUMERIC, Number);
types.setTypeParser(builtins.DATE, String);
types.setTypeParser(builtins.TIMESTAMP, (text) => text.replace(" ", "T"));

interface Limits {
  signal?: AbortSignal;
  timeoutMs?: number;
}

const ignore = () => {};

/** Every statement runs alone, in a read-only transaction with a time limit, which is then rolled back. */
export class Client {
  readonly name: string;
  private readonly pool: pg.Pool;
  private readonly connection: () => pg.Client;
  private readonly closing = new AbortController();
  private readonly stops = new Set<() => void>();
  private ended?: Promise<void>;

  constructor(
    address: URL,
    private readonly settings: Settings,
  ) {
    this.name = nameOf(address);
    const config = {
      connectionString: address.href,
      connectionTimeoutMillis: Math.min(CONNECT_MS, settings.timeoutMs * SHARE_OF_TIME),
      query_timeout: settings.timeoutMs,
      fallback_application_name: "assay-data",
      keepAlive: true,
      types,
    };
    // Given to the pool, the limit on connecting would also count the wait for a free connection.
    class Connection extends pg.Client {
      constructor() {
        super(config);
        // A lost connection fails the statement that uses it, and the pool opens another.
        this.on("error", ignore);
      }
    }
    this.connection = () => new Connection();
    this.pool = new pg.Pool({ Client: Connection, max: CONNECTIONS, allowExitOnIdle: true }).on("error", ignore);
  }

  /** What a statement needs before it, so that instants are read in the configured zone. */
  get zoneSql(): string {
    return `SET LOCAL TIME ZONE ${postgresText(this.settings.timeZone)}`;
  }

  async rows(sql: string, limits: Limits = {}): Promise<Cell[][]> {
    const { ask, end } = await this.begin(limits);
    return ask(sql).finally(end);
  }

  async *stream(sql: string, signal?: AbortSignal): AsyncGenerator<Cell[]> {
    const { ask, end } = await this.begin({ signal });
    const next = () => ask(`FETCH ${ROWS_AT_ONCE} FROM scan`);
    try {
      await ask(`DECLARE scan NO SCROLL CURSOR FOR ${sql}`);
      for (let rows = await next(); rows.length > 0; rows = await next()) yield* rows;
    } finally {
      await end();
    }
  }

  close(): Promise<void> {
    this.closing.abort(new LastingOutage(`The connection to ${this.name} has been closed.`));
    for (const stop of this.stops) stop();
    this.ended ??= this.pool.end();
    return this.ended;
  }

  private async begin({ signal, timeoutMs = this.settings.timeoutMs * SHARE_OF_TIME }: Limits) {
    const checked = async <T>(work: () => Promise<T>): Promise<T> => {
      const throwIfStopped = () => [signal, this.closing.signal].map((each) => each?.throwIfAborted());
      try {
        throwIfStopped();
        return await work();
      } catch (error) {
        throwIfStopped();
        throw explain(error, this.name, this.settings.timeoutMs);
      }
    };
    const client = await checked(async () => this.allowedPool().connect());
    let backend: Cell;
    let stopped: Promise<void> | undefined;
    let isSound = true;
    const stop = () => {
      stopped ??= this.terminate(backend).then(() => client.release(true));
    };
    const ask = async (text: string) => {
      // The extended protocol takes one statement only.
      const statement = { text, rowMode: "array", queryMode: "extended" } as const;
      const { rows } = await checked(() =>
        client.query<Cell[]>(statement).catch((error) => {
          isSound = error instanceof pg.DatabaseError;
          throw error;
        }),
      );
      return rows;
    };
    const end = async () => {
      signal?.removeEventListener("abort", stop);
      this.stops.delete(stop);
      if (stopped || !isSound) return stopped ?? client.release(true);
      await client.query("ROLLBACK").then(() => client.release(), client.release);
    };
    signal?.addEventListener("abort", stop);
    this.stops.add(stop);
    try {
      const limit = `SET LOCAL statement_timeout = ${Math.ceil(timeoutMs)}`;
      const formats = "SET LOCAL DateStyle = ISO; SET LOCAL extra_float_digits = 3";
      await checked(() => client.query(`BEGIN READ ONLY; ${limit}; ${this.zoneSql}; ${formats}`));
      backend = (await ask("SELECT pg_backend_pid()"))[0]?.[0];
    } catch (error) {
      isSound = false;
      await end();
      throw error;
    }
    return { ask, end };
  }

  private allowedPool(): pg.Pool {
    if (!this.settings.offline) return this.pool;
    // The driver's own reading of the address, since `?host=` and PGHOST count too.
    const { host } = this.connection();
    if (host.startsWith("/") || host === "::1" || isLoopback(new URL(`postgres://${encodeURIComponent(host)}`)))
      return this.pool;
    throw new LastingOutage(`${this.name} was not asked, because Assay is offline.`);
  }

  /** A server does not notice a closed connection while it works, and a mere cancel is lost between two statements. */
  private async terminate(backend: Cell): Promise<void> {
    if (backend === undefined) return;
    const other = this.connection();
    // Should this fail, the time limit still ends the statement.
    await other
      .connect()
      .then(() => other.query("SELECT pg_terminate_backend($1)", [backend]))
      .catch(ignore);
    await other.end();
  }
}
