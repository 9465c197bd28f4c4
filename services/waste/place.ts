import { createHash } from "node:crypto";
import { join } from "node:path";
import type { Settings } from "../../state/settings.js";
import { openSqlite } from "../stores/database.js";
import { Turns } from "../stores/turns.js";
import { AuditLog } from "./audit.js";
import type { SqlStore } from "./stores/sql.js";
import { openSqliteStore } from "./stores/sqlite.js";

/** What the writers of waste records share, wherever the records themselves are: a home folder, or a database. */
export interface Place {
  audit: AuditLog;
  /** The user's own records, unless a setting names another store. */
  own: SqlStore;
  sample: SqlStore;
  /** The turns of those who write to the store of this name. */
  turns(store: string): Pick<Turns, "take" | "close">;
  close(): Promise<void>;
}

export async function openPlace({ databaseUrl, home }: Settings): Promise<Place> {
  if (databaseUrl) return (await import("./postgres-place.js")).postgresPlace(databaseUrl);
  const audit = new AuditLog(home);
  return {
    audit,
    own: openSqliteStore(join(home, "waste.sqlite")),
    sample: openSqliteStore(join(home, "waste-sample.sqlite")),
    turns(store) {
      const name = createHash("sha256").update(store).digest("hex").slice(0, 12);
      return new Turns(openSqlite(join(home, `waste-${name}.lock`), []).sqlite);
    },
    close: async () => audit.close(),
  };
}
