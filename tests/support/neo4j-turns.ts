import { once } from "node:events";
import { createServer } from "node:net";
import { givenNeo4j, startNeo4j } from "./neo4j-server.js";

async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server.address().port;
}

async function start() {
  if (process.env.ASSAY_TEST_NEO4J_URL) return givenNeo4j(process.env);
  const probe = createServer();
  const port = await listen(probe);
  await once(probe.close(), "close");
  return startNeo4j(port);
}

/**
 * The global set-up. Neo4j starts when a file first asks for it, and only once. It has one database, so files take
 * turns: a file connects here, is sent the settings when its turn comes, and has the server until it disconnects.
 */
export default async function setUp(project) {
  let started;
  let turn = Promise.resolve();
  const desk = createServer((socket) => {
    const left = new Promise((resolve) =>
      socket
        .on("error", () => {})
        .on("close", resolve)
        .resume(),
    );
    turn = turn.then(async () => {
      started ??= start().catch((error) => ({ error: error.message }));
      socket.write(`${JSON.stringify(await started)}\n`);
      await left;
    });
  });
  project.provide("neo4jTurns", await listen(desk));
  return async () => {
    desk.close();
    await (await started)?.stop?.();
  };
}
