import { spawn } from "node:child_process";
import { once } from "node:events";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { ingest } from "../../src/ingest.js";
import { scratchFolder } from "../support/assay.js";
import { chatConformance, contentsOf, openChat, SAMPLE } from "../support/chat-conformance.js";
import { NEO4J_WAIT_MS, takeNeo4j } from "../support/neo4j.js";
import { startPostgres } from "../support/postgres.js";

/** One store is killed at each moment in turn, and each new process takes up what the last one left. */
async function survivesKills(fresh, moments) {
  const whole = await openChat(await fresh());
  await ingest(whole, SAMPLE, {});
  const unbroken = await contentsOf(whole);
  const settings = { home: scratchFolder(), timeZone: "UTC", ...(await fresh()) };
  for (const moment of moments) {
    const args = ["--import", "tsx", "tests/support/ingest-and-die.ts", JSON.stringify(settings), SAMPLE, moment];
    const [, signal] = await once(spawn(process.execPath, args, { stdio: "inherit" }), "exit");
    expect(signal, moment).toBe("SIGKILL");
  }
  const runtime = await openChat(settings);
  expect(await ingest(runtime, SAMPLE, {})).toMatchObject({ added: 0, updated: 0, warnings: [] });
  expect(await contentsOf(runtime)).toEqual(unbroken);
}

test("an ingest killed at each stage ends as an unbroken one", () =>
  survivesKills(async () => ({}), ["after messages", "after facts", "after index", "after graph", "before wiki"]));

describe("on PostgreSQL with Neo4j", () => {
  let postgres: Awaited<ReturnType<typeof startPostgres>>;
  let neo4j: Awaited<ReturnType<typeof takeNeo4j>>;
  beforeAll(async () => {
    [postgres, neo4j] = await Promise.all([startPostgres(), takeNeo4j()]);
  }, NEO4J_WAIT_MS);
  afterAll(() => Promise.all([postgres?.stop(), neo4j?.stop()]));

  async function fresh() {
    await neo4j.clear();
    return { ...neo4j.settings, databaseUrl: await postgres.database() };
  }
  chatConformance(fresh);

  test("an ingest killed while it holds the turn ends as an unbroken one", () => survivesKills(fresh, ["after graph"]));
});
