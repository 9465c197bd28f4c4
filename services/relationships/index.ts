import { join } from "node:path";
import type { Settings } from "../../state/settings.js";
import { untilClosed } from "../stores/until-closed.js";
import type { RelationshipStore } from "./contract.js";
import { sqlSpace } from "./sql/space.js";
import { sqliteDatabase } from "./sql/sqlite.js";

const NAME = "The relationship store";

export function relationshipStore(settings: Settings): RelationshipStore {
  if (settings.neo4jUrl) return neo4jStore(settings.neo4jUrl, settings);
  return settings.databaseUrl ? postgresStore(settings.databaseUrl) : sqliteStore(settings.home);
}

function sqliteStore(home: string): RelationshipStore {
  const path = join(home, "relationships.sqlite");
  const database = untilClosed(NAME, async () => sqliteDatabase(path), path);
  return { name: "SQLite", space: (name) => sqlSpace(database, name), close: database.close };
}

function postgresStore(url: string): RelationshipStore {
  const database = untilClosed(NAME, async () => (await import("./sql/postgres.js")).postgresDatabase(url));
  return { name: "PostgreSQL", space: (name) => sqlSpace(database, name), close: database.close };
}

function neo4jStore(url: string, settings: Settings): RelationshipStore {
  const { open, close } = untilClosed(NAME, async () => (await import("./neo4j/index.js")).openNeo4j(url, settings));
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
