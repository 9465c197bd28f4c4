import { afterAll, beforeAll, expect, it } from "vitest";
import { run } from "../src/cli/run.js";
import { resultOf, scratchFile, scratchFolder } from "../support/assay.js";
import { runSql, startPostgres } from "../support/postgres.js";
import { openServer, TEAM } from "../support/server.js";

let postgres;
beforeAll(async () => {
  postgres = await startPostgres();
});
afterAll(() => postgres?.stop());

const fees = (amount) => `note,amount\n${`${"x".repeat(97)},${amount}\n`.repeat(12_000)}`;

it("answers on one server from what was uploaded, replaced or removed on another", async () => {
  const options = { databaseUrl: await postgres.database(), serveKeys: TEAM };
  const [one, other] = [await openServer(options), await openServer(options)];
  const put = async (server, name, body) =>
    (await server.send(`PUT /assay/uploads/${name}`, body, { as: "ada" })).status;
  const total = async (server, as) =>
    resultOf(await (await server.send("POST /ask", { question: "Total amount" }, { as })).json())?.rows;

  expect(await total(other, "ada")).toBeUndefined();
  expect(await put(one, "fees.csv", fees(1))).toBe(201);
  expect(await total(other, "ada")).toEqual([[12_000]]);
  expect(await total(other, "bo")).toBeUndefined();

  expect(await put(other, "fees.csv", fees(2))).toBe(201);
  expect(await put(other, "fees.csv", "%PDF-1.7")).toBe(400);
  expect(await total(one, "ada")).toEqual([[24_000]]);

  const together = [put(one, "tips.csv", "tip\n1\n2\n"), put(other, "tolls.csv", "toll\n3\n4\n")];
  expect(await Promise.all(together)).toEqual([201, 201]);
  const { uploads } = await (await one.send("GET /assay/uploads", undefined, { as: "ada" })).json();
  expect(uploads.map(({ name }) => name).sort()).toEqual(["fees.csv", "tips.csv", "tolls.csv"]);

  for (const { name } of uploads) await one.send(`DELETE /assay/uploads/${name}`, undefined, { as: "ada" });
  expect(await total(other, "ada")).toBeUndefined();
  expect(await runSql(options.databaseUrl, "SELECT key FROM assay.records WHERE kind = 'upload_chunk'")).toEqual([]);
});

it("lets assay eval read an upload and a definition, and leave every table as it was", async () => {
  const databaseUrl = await postgres.database();
  const server = await openServer({ databaseUrl, data: [] });
  await server.send("PUT /assay/uploads/fees.csv", "note,amount\na,5\nb,70\n");
  await server.send("POST /ask", { question: "Remember that 'steep' means over 50" });
  await server.close();
  const tables = await runSql(databaseUrl, "SELECT tablename AS name FROM pg_tables WHERE schemaname = 'assay'");
  const contents = tables.map(({ name }) => `SELECT '${name}', t::text FROM assay."${name}" t`).join(" UNION ALL ");
  const before = await runSql(databaseUrl, `${contents} ORDER BY 1, 2`);

  const file = scratchFile(
    "checks.yaml",
    "now: 2025-11-03\ntimeZone: UTC\nquestions: [{ ask: Total amount of steep fees, expect: 70 }]",
  );
  const config = scratchFile("config.json", JSON.stringify({ databaseUrl }));
  const { code, out } = await run(["eval", file, "--config", config, "--home", scratchFolder()]);
  expect([code, out]).toEqual([0, expect.stringContaining("1 of 1")]);
  expect(await runSql(databaseUrl, `${contents} ORDER BY 1, 2`)).toEqual(before);
});
