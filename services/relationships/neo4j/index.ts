import { onFirstUse } from "../../on-first-use.js";
import type { RelationshipStore } from "../contract.js";
import { connect, type Neo4jSettings } from "./connection.js";
import { cypherOn } from "./cypher.js";
import { createSchema } from "./schema.js";
import { neo4jSpace } from "./space.js";

export function openNeo4j(url: string, settings: Neo4jSettings): Omit<Required<RelationshipStore>, "name"> {
  const connection = connect(url, settings);
  const schema = onFirstUse(() => createSchema(connection));
  const graph = { ...connection, prepare: schema.get, openedAt: performance.now() };
  return { space: (name) => neo4jSpace(graph, name), cypher: cypherOn(connection), close: connection.close };
}
