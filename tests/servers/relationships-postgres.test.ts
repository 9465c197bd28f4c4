import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { relationshipStore } from "../../services/relationships/index.js";
import { startPostgres } from "../support/postgres.js";
import { person, relationshipsConformance } from "../support/relationships-conformance.js";

let server;
beforeAll(async () => {
  server = await startPostgres();
});
afterAll(() => server?.stop());

async function open() {
  const databaseUrl = await server.database();
  const again = () => {
    const store = relationshipStore({ databaseUrl });
    onTestFinished(() => store.close());
    return store;
  };
  return { store: again(), again };
}

relationshipsConformance(open);

test("an outage is named, and the store works again after it", async () => {
  const space = (await open()).store.space("ann\0");
  await space.write({ entities: [person("a\0")] });
  await server.halt();
  await expect(space.count("Person")).rejects.toMatchObject({ code: "unavailable" });
  await server.launch();
  expect(await space.find({ kind: "Person", ids: ["a\0"] })).toEqual([person("a\0")]);
});
