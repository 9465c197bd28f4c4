import { addAbortListener } from "node:events";
import { unescape as decoded } from "node:querystring";
import neo4j, { type Transaction } from "neo4j-driver";
import { AssayError } from "../../../state/errors.js";
import type { Settings } from "../../../state/settings.js";
import { cancelled, explain, timedOut } from "./errors.js";

const CONNECT_MS = 10_000;

export type Neo4jSettings = Pick<Settings, "neo4jUsername" | "neo4jPassword" | "neo4jDatabase" | "timeoutMs">;

interface Options {
  mode: "READ" | "WRITE";
  signal?: AbortSignal;
  timeoutMs?: number;
  fetchSize?: number;
}

export type Connection = ReturnType<typeof connect>;

export function connect(url: string, settings: Neo4jSettings) {
  if (!URL.canParse(url) || !new URL(url).host)
    throw new AssayError("bad_setting", "AGENT_NEO4J_URL is not an address such as bolt://localhost:7687.");
  const address = new URL(url);
  const username = decoded(address.username) || settings.neo4jUsername;
  const password = decoded(address.password) || settings.neo4jPassword;
  const connectMs = Math.min(CONNECT_MS, settings.timeoutMs);
  const driver = neo4j.driver(
    `${address.protocol}//${address.host}${address.search}`,
    password ? neo4j.auth.basic(username, password) : undefined,
    { telemetryDisabled: true, connectionTimeout: connectMs, userAgent: "assay" },
  );

  /**
   * One explicit transaction, which the driver never tries again. The server enforces the time limit, and so does
   * this side, since a server may fall silent. What is only read is rolled back.
   */
  async function transaction<T>(options: Options, work: (transaction: Transaction) => Promise<T>): Promise<T> {
    const { mode, signal, timeoutMs = settings.timeoutMs, fetchSize = -1 } = options;
    const session = driver.session({
      database: settings.neo4jDatabase,
      defaultAccessMode: mode,
      bookmarkManager: driver.executeQueryBookmarkManager,
      fetchSize,
    });
    let stop: (error: AssayError) => void = () => {};
    const stopped = new Promise<never>((_, reject) => {
      stop = reject;
    });
    const timer = setTimeout(() => stop(timedOut(timeoutMs)), timeoutMs);
    const listening = signal && addAbortListener(signal, () => stop(cancelled(signal, timeoutMs)));
    const attempt = async () => {
      const begun = await session.beginTransaction({ timeout: timeoutMs });
      const result = await work(begun);
      await (mode === "WRITE" ? begun.commit() : begun.rollback());
      return result;
    };
    try {
      return await Promise.race([stopped, attempt()]);
    } catch (error) {
      throw error instanceof AssayError ? error : explain(error, { host: address.host, timeoutMs });
    } finally {
      clearTimeout(timer);
      listening?.[Symbol.dispose]();
      // Closing ends what still runs. It is not awaited, because it too needs the server's reply.
      session.close().catch(() => {});
    }
  }

  return { transaction, timeoutMs: settings.timeoutMs, close: () => driver.close() };
}
