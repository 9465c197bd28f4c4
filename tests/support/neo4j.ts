import { once } from "node:events";
import { connect } from "node:net";
import { createInterface } from "node:readline";
import { inject } from "vitest";
import { runCypher } from "./neo4j-server.js";

/** How long a `beforeAll` may take that waits for the server's start, and for other files' turns. */
export const NEO4J_WAIT_MS = 600_000;

/** The run's one Neo4j server, empty, for this file alone until `stop`. `settings` are for `createAssay`. */
export async function takeNeo4j() {
  const socket = connect(inject("neo4jTurns"), "127.0.0.1");
  const [line] = await once(createInterface(socket), "line");
  const { settings, error } = JSON.parse(line);
  if (error) {
    socket.destroy();
    throw new Error(error);
  }
  const run = (text, params) => runCypher(settings, text, params);
  const clear = () => run("MATCH (n) DETACH DELETE n");
  await clear();
  return {
    settings,
    run,
    clear,
    async stop() {
      await clear().finally(() => socket.destroy());
    },
  };
}
