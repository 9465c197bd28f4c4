import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { relationshipStore } from "../../../services/relationships/index.js";
import { DOWN, person, relationshipsConformance } from "../../support/relationships-conformance.js";

function open() {
  const home = mkdtempSync(join(tmpdir(), "assay-relationships-"));
  onTestFinished(() => rmSync(home, { recursive: true }));
  const again = () => {
    const store = relationshipStore({ home });
    onTestFinished(() => store.close());
    return store;
  };
  return { home, store: again(), again };
}

relationshipsConformance(open);

test("reading or emptying an absent store creates no file", async () => {
  const { home, store } = open();
  const space = store.space("ann");
  await space.write({ remove: { kind: "Person" } });
  const read = [space.find({ kind: "Person" }), space.count("Person"), space.links("KNOWS"), space.walk("a", DOWN)];
  expect(await Promise.all(read)).toEqual([[], 0, [], { reached: [], cycle: false, complete: true }]);
  await space.version();
  expect(readdirSync(home)).toEqual([]);
});

test("a damaged file is named, and the store works once it is gone", async () => {
  const { home, store } = open();
  const path = join(home, "relationships.sqlite");
  writeFileSync(path, "not a database, though long enough to have a header");
  await expect(store.space("ann").version()).rejects.toMatchObject({
    code: "storage",
    message: expect.stringContaining("relationships.sqlite"),
  });
  rmSync(path);
  await store.space("ann").write({ entities: [person("a")] });
  expect(await store.space("ann").count("Person")).toBe(1);
});

test("a write that comes after close opens nothing", async () => {
  const { home, store } = open();
  await store.close();
  await expect(store.space("ann").write({ entities: [person("a")] })).rejects.toThrow("is closed");
  expect(readdirSync(home)).toEqual([]);
});
