import Sqlite from "better-sqlite3";
import { AssayError, faultOf, isDiskFull } from "../../state/errors.js";

/** A fault of the file or its disk, with the file's name and what to do. Any other error passes as it is. */
export function explainedFault(cause: unknown, path: string): unknown {
  const fault = (message: string) => new AssayError("storage", message, { cause });
  if (!(cause instanceof Sqlite.SqliteError)) return cause;
  if (/^SQLITE_(CORRUPT|NOTADB)/.test(cause.code)) return damaged(path, cause.message, cause);
  const kept = "What was stored before is intact.";
  if (isDiskFull(cause))
    return fault(`Cannot write to ${path}: the disk is full. ${kept} Free some space and try again.`);
  if (!/^SQLITE_(IOERR|READONLY|CANTOPEN)/.test(cause.code)) return cause;
  const advice = "Check that the disk has space and that you may write there.";
  return fault(`Cannot use ${path}: ${faultOf(cause).message}. ${kept} ${advice}`);
}

export function damaged(path: string, sign: string, cause?: unknown): AssayError {
  const advice = path.endsWith(".lock")
    ? "It holds no data: stop Assay and delete it."
    : "Restore it from a backup, or stop Assay and move it aside to start without what it held.";
  return new AssayError("storage", `${path} is damaged (${sign}). ${advice}`, { cause });
}

/** Has a connection explain such faults to whoever uses it: Kysely, the checkpointer or a store's own statements. */
export function explainingFaults(sqlite: Sqlite.Database): Sqlite.Database {
  function explaining<Args extends unknown[], Result>(call: (...args: Args) => Result) {
    return (...args: Args): Result => {
      try {
        return call(...args);
      } catch (error) {
        throw explainedFault(error, sqlite.name);
      }
    };
  }
  const [prepare, transaction] = [explaining(sqlite.prepare.bind(sqlite)), sqlite.transaction.bind(sqlite)];
  return Object.assign(sqlite, {
    exec: explaining(sqlite.exec.bind(sqlite)),
    pragma: explaining(sqlite.pragma.bind(sqlite)),
    prepare(source: string) {
      const statement = prepare(source);
      return Object.assign(statement, {
        run: explaining(statement.run.bind(statement)),
        get: explaining(statement.get.bind(statement)),
        all: explaining(statement.all.bind(statement)),
      });
    },
    transaction(work: (...args: unknown[]) => unknown) {
      const made = transaction(work);
      return Object.assign(explaining(made), {
        default: explaining(made.default),
        deferred: explaining(made.deferred),
        immediate: explaining(made.immediate),
        exclusive: explaining(made.exclusive),
      });
    },
  });
}
