import { existsSync } from "node:fs";
import { AssayError } from "../../state/errors.js";
import { onFirstUse } from "../on-first-use.js";

/**
 * A store that opens on first use. Work that comes after `close` is refused, since nothing would close the connection
 * that it opened. `file` is where it lies, unless that is on a server.
 */
export function untilClosed<T extends { close(): Promise<void> }>(name: string, make: () => Promise<T>, file?: string) {
  const opened = onFirstUse(make);
  let closing: Promise<void> | undefined;
  async function open(): Promise<T> {
    if (closing) throw new AssayError("storage", `${name} is closed.`);
    return opened.get();
  }
  return {
    open,
    /** Undefined while it has no file, so that reading creates none. */
    existing: async () => (file === undefined || (await opened.ifMade()) || existsSync(file) ? open() : undefined),
    close(): Promise<void> {
      closing ??= opened.ifMade().then((made) => made?.close());
      return closing;
    },
  };
}
