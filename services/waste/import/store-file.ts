import { basename } from "node:path";
import Sqlite from "better-sqlite3";
import { AssayError } from "../../../state/errors.js";
import { Kind } from "../../../state/waste.js";
import { checkFields, fieldsOf } from "../record.js";
import type { CheckedRow } from "./rows.js";

/** The records of another home, which no CSV file could carry exactly. */
export const isStoreFile = (path: string): boolean => basename(path) === "waste.sqlite";

export const everyField = (kind: Kind) => fieldsOf(kind).map((field) => ({ field }));

/** Every record as it was at one moment, checked as a file's row is. The file is only read. */
export function* storedRows(path: string): Generator<Omit<CheckedRow, "width"> & { kind: Kind }> {
  let sqlite: Sqlite.Database | undefined;
  try {
    sqlite = new Sqlite(path, { readonly: true });
    sqlite.exec("BEGIN");
    for (const kind of Kind.options) {
      const rows = sqlite.prepare<[], { line: number; id: string; body: string }>(
        `SELECT rowid AS line, id, body FROM ${kind} ORDER BY rowid`,
      );
      for (const { line, id, body } of rows.iterate()) yield { kind, line, id, ...checkFields(kind, JSON.parse(body)) };
    }
  } catch (cause) {
    const reason = cause instanceof Error ? cause.message : String(cause);
    const message = `Cannot read ${path} as a waste store: ${reason}. Give the waste.sqlite of a home folder.`;
    throw new AssayError("bad_input", message, { cause });
  } finally {
    sqlite?.close();
  }
}
