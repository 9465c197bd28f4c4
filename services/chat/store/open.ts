import { outboxOf } from "./outbox.js";
import { readerOf } from "./reader.js";
import { remove } from "./remove.js";
import { type Arrival, ownersIn, type SaveOptions, save } from "./save.js";

export async function openStore(path: string, databaseUrl: string | null | undefined) {
  const database = databaseUrl
    ? await (await import("./postgres.js")).postgresDatabase(databaseUrl)
    : (await import("./sqlite.js")).sqliteDatabase(path);
  return {
    ...readerOf(database),
    outbox: outboxOf(database),
    owners: () => ownersIn(database),
    save: (arrival: Arrival, options: SaveOptions) => save(database, arrival, options),
    remove: (what: Parameters<typeof remove>[1]) => remove(database, what).finally(database.scrub),
    close: database.close,
  };
}
