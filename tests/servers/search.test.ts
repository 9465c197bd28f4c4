import { afterAll, expect, test } from "vitest";
import { runSql, startPostgres } from "../support/postgres.js";
import {
  entries,
  found,
  keywordConformance,
  meaningConformance,
  openIndex,
  TopicEmbeddings,
} from "../support/search-conformance.js";

const postgres = await startPostgres();
afterAll(() => postgres.stop());

keywordConformance(async () => ({ databaseUrl: await postgres.database() }));

meaningConformance(async () => {
  const databaseUrl = await postgres.database();
  const available = await runSql(databaseUrl, "SELECT FROM pg_available_extensions WHERE name = 'vector'");
  if (!available.length) throw new Error("These tests need pgvector in the PostgreSQL that is first on the PATH.");
  return { databaseUrl };
});

test("without the extension keywords serve, and the warning says how to add it", async () => {
  const url = new URL(await postgres.database());
  await runSql(url.href, `CREATE ROLE plain LOGIN; ALTER DATABASE ${url.pathname.slice(1)} OWNER TO plain`);
  const databaseUrl = url.href.replace("assay@", "plain@");
  const space = openIndex({ databaseUrl, embedder: new TopicEmbeddings() }).space("ann");
  await space.put(entries("truck", "lorry"));
  expect(await space.search({ text: "lorry", limit: 5 })).toMatchObject({
    hits: [{ id: "lorry" }],
    warnings: [expect.stringMatching(/needs pgvector.*CREATE EXTENSION vector/)],
  });
  await runSql(url.href, "CREATE EXTENSION vector");
  expect(await found(space, "lorry")).toEqual(["lorry", "truck"]);
});
