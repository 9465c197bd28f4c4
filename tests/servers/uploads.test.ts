import { afterAll, beforeAll, expect, it } from "vitest";
import { resultOf } from "../support/assay.js";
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
