import { AssayError } from "../../state/errors.js";

const MOST_BYTES = 200;

const FAULTS: [RegExp, string][] = [
  [/[/\\]/, "is a plain file name, with no folder"],
  [/^\s*(\.|$)/, "cannot be blank or start with a dot"],
  [/[\p{Cc}\p{Bidi_Control}]/u, "cannot hold control characters"],
  // SQLite would take such a file for the log of a database beside it, and a journal can name other files.
  [/-(wal|shm|journal)$/i, "cannot end as a SQLite log does"],
];

/** A name under which a file can safely be written into a folder. */
export function checkedName(given: string): string {
  const name = given.normalize("NFC");
  const fault =
    Buffer.byteLength(name) > MOST_BYTES
      ? `can have at most ${MOST_BYTES} bytes`
      : FAULTS.find(([pattern]) => pattern.test(name))?.[1];
  if (fault) throw new AssayError("bad_input", `The name of an upload ${fault}. Rename the file, as in orders.csv.`);
  return name;
}

/** Some file systems ignore case, so uploads do everywhere. */
export const isSameName = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();
