import type { Db, MongoClient } from "mongodb";
import { z } from "zod";
import { AssayError } from "../../../state/errors.js";
import type { Settings } from "../../../state/settings.js";
import { timeLimits } from "./remote.js";

const DEFAULT_DATABASE = "assay";
const LONGEST_SEARCH_MS = 5000;
/** Unauthorized, AuthenticationFailed, and the same from Atlas. */
const REFUSED = [13, 18, 8000];
const WRITE_CONFLICT = 112;

export interface Connection {
  name: string;
  client: MongoClient;
  db: Db;
  timeoutMs: number;
  /** Runs the driver within the time limit, and words its errors. */
  call<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T>;
}

/** The server's number for an error of the driver. */
export const codeOf = (error: unknown): number | undefined =>
  z.object({ code: z.number() }).safeParse(error).data?.code;

export const isClash = (error: unknown): boolean => error instanceof Error && codeOf(error.cause) === WRITE_CONFLICT;

/** No message quotes the address, or what the driver says about its form: either may hold the password. */
export async function connect(url: string, settings: Settings): Promise<Connection> {
  const driver = await import("mongodb");
  const { timeoutMs } = settings;
  const [, hosts, database] = /^[^/]+\/\/(?:[^/?@]*@)?([^/?@]+)(?:\/([^?@]*))?(?:\?.*)?$/.exec(url) ?? [];
  let client: MongoClient;
  let db: Db;
  try {
    if (!hosts) throw new SyntaxError();
    client = new driver.MongoClient(url, {
      serverSelectionTimeoutMS: Math.min(LONGEST_SEARCH_MS, Math.ceil(timeoutMs / 2)),
      readPreference: "primary",
      forceServerObjectId: true,
      ignoreUndefined: true,
    });
    db = client.db(database ? undefined : DEFAULT_DATABASE);
  } catch {
    const signs = "any : / ? # [ ] @ % in the user name or password";
    throw new AssayError(
      "bad_setting",
      `AGENT_MONGODB_URL is not usable. Check its options, and percent-encode ${signs}.`,
    );
  }
  const name = `MongoDB at ${hosts}/${db.databaseName}`;

  function explain(cause: unknown): unknown {
    if (cause instanceof AssayError || !(cause instanceof Error)) return cause;
    if (REFUSED.includes(codeOf(cause) ?? 0)) {
      const fix = "Check the user, its password, its roles and authSource in AGENT_MONGODB_URL.";
      return new AssayError("bad_setting", `${name} refused access. ${fix}`, { cause });
    }
    const reason = cause.message.replace(/\s+/g, " ").slice(0, 200);
    if (cause instanceof driver.MongoNetworkError || cause instanceof driver.MongoSystemError || "syscall" in cause) {
      const fix = "Check that it is running, and AGENT_MONGODB_URL.";
      return new AssayError("unavailable", `${name} cannot be reached (${reason}). ${fix}`, { cause });
    }
    return new AssayError("storage", `${name} failed: ${reason}`, { cause });
  }

  const limits = timeLimits(settings);
  const call: Connection["call"] = (work) => limits.call(name, work).catch((error) => Promise.reject(explain(error)));
  return { name, client, db, timeoutMs, call };
}
