import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Settings } from "../../state/settings.js";
import type { RelationshipStore } from "./contract.js";
import { onFirstUse } from "./on-first-use.js";
import { sqlSpace } from "./sql/space.js";
import { sqliteDatabase } from "./sql/sqlite.js";

export function relationshipStore(settings: Settings): RelationshipStore {
  return settings.databaseUrl ? postgresStore(settings.databaseUrl) : sqliteStore(settings.home);
}

function sqliteStore(home: string): RelationshipStore {
  const path = join(home, "relationships.sqlite");
  const { open, isOpen, close } = onFirstUse(async () => sqliteDatabase(path));
  const exists = () => isOpen() || existsSync(path);
  return { name: "SQLite", space: (name) => sqlSpace({ open, exists }, name), close };
}

function postgresStore(url: string): RelationshipStore {
  const { open, close } = onFirstUse(async () => (await import("./sql/postgres.js")).postgresDatabase(url));
  return { name: "PostgreSQL", space: (name) => sqlSpace({ open, exists: () => true }, name), close };
}
