import { expect, it, vi } from "vitest";
import { peopleSource } from "../../../services/people/source.js";

it("has no table, and asks only once, while a store in which it saw no people hangs", async () => {
  const version = vi.fn(() => new Promise(() => {}));
  const source = peopleSource({ name: "Neo4j", space: () => ({ version }) }, 10);
  expect(await source.version()).toBe(await source.version());
  expect(await source.describe()).toEqual([]);
  expect(version).toHaveBeenCalledTimes(1);
});
