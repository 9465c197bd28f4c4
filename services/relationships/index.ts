import { existsSync } from "node:fs";
import { join } from "node:path";
import { AssayError } from "../../state/errors.js";
import type { Settings } from "../../state/settings.js";
import { onFirstUse } from "../on-first-use.js";
import type { RelationshipStore } from "./contract.js";
import { sqlSpace } from "./sql/space.js";
import { sqliteDatabase } from "./sql/sqlite.js";

export function relationshipStore(settings: Settings): RelationshipStore {
  if (settings.neo4jUrl) return neo4jStore(settings.neo4jUrl, settings);
  return settings.databaseUrl ? postgresStore(settings.databaseUrl) : sqliteStore(settings.home);
}

/** Work that comes late is refused, since nothing would close the connection that it opened. */
function untilClosed<T extends { close(): Promise<void> }>(make: () => Promise<T>) {
  const opened = onFirstUse(make);
  let closing: Promise<void> | undefined;
  return {
    async open(): Promise<T> {
      if (closing) throw new AssayError("storage", "The relationship store is closed.");
      return opened.get();
    },
    close(): Promise<void> {
      closing ??= opened.ifMade().then((made) => made?.close());
      return closing;
    },
  };
}

function sqliteStore(home: string): RelationshipStore {
  const path = join(home, "relationships.sqlite");
  const { open, close } = untilClosed(async () => sqliteDatabase(path));
  const exists = () => existsSync(path);
  return { name: "SQLite", space: (name) => sqlSpace({ open, exists }, name), close };
}

function postgresStore(url: string): RelationshipStore {
  const { open, close } = untilClosed(async () => (await import("./sql/postgres.js")).postgresDatabase(url));
  return { name: "PostgreSQL", space: (name) => sqlSpace({ open, exists: () => true }, name), close };
}

function neo4jStore(url: string, settings: Settings): RelationshipStore {
  const { open, close } = untilClosed(async () => (await import("./neo4j/index.js")).openNeo4j(url, settings));
  return {
    name: "Neo4j",
    space(name) {
      const space = async () => (await open()).space(name);
      return {
        write: async (changes) => (await space()).write(changes),
        find: async (criteria) => (await space()).find(criteria),
        count: async (kind) => (await space()).count(kind),
        links: async (type) => (await space()).links(type),
        walk: async (start, walk) => (await space()).walk(start, walk),
        version: async () => (await space()).version(),
      };
    },
    cypher: async (text, options) => (await open()).cypher(text, options),
    close,
  };
}
