import { setTimeout as sleep } from "node:timers/promises";
import { sql } from "kysely";
import { expect, it, onTestFinished } from "vitest";
import { prune, removeThread } from "../../services/stores/prune.js";
import { Records } from "../../services/stores/records.js";
import { RunStore } from "../../services/stores/runs.js";
import { openStorage } from "../../services/stores/storage.js";
import { ThreadStore } from "../../services/stores/threads.js";
import { Settings } from "../../state/settings.js";
import { openAssay, resultOf, scratchFolder } from "./assay.js";

const NOTHING = { threads: 0, runs: 0, results: 0, cacheEntries: 0 };

/** A time after all that has happened, and before all that will. */
async function moment() {
  await sleep(3);
  const time = Date.now();
  await sleep(3);
  return time;
}

/** What pruning must do on every kind of storage. `backEnd` gives the settings of an empty one. */
export function pruneConformance(backEnd) {
  async function open() {
    const settings = { home: scratchFolder(), ...(await backEnd()) };
    const storage = await openStorage(Settings.parse(settings));
    onTestFinished(storage.close);
    const column = async (table, name) =>
      (await storage.db.selectFrom(table).select(sql.ref(name).as("value")).distinct().execute())
        .map(({ value }) => value)
        .sort();
    return { settings, storage, column };
  }

  it("removes old threads whole, and keeps every result of one that is still in use", async () => {
    const { settings, storage, column } = await open();
    const assay = await openAssay(settings);
    const old = await assay.ask("Total weight by crop", { thread: "t" });
    await assay.ask("Total weight", { thread: "[odd", user: "bo" });
    await assay.ask("Average wingspan", { thread: "no results" });
    await assay.ask("Total weight", { thread: "t", user: "ann" });
    const before = await moment();
    // This turn leaves a checkpoint and no record.
    expect((await assay.ask("", { thread: "t", user: "ann" })).status).toBe("failed");

    const removed = { ...NOTHING, threads: 3, results: 2 };
    expect(await prune(storage, { before, dryRun: true })).toEqual(removed);
    expect((await assay.table(old.result)).row_count).toBe(3);
    expect(await prune(storage, { before })).toEqual(removed);
    expect(await column("records", "owner")).toEqual(["ann"]);
    expect(await column("checkpoints", "thread_id")).toEqual(['["ann","t"]']);
    await expect(assay.table(old.result)).rejects.toThrow("There is no result");
    const followUp = await assay.ask("divide that by 5", { thread: "t", user: "ann" });
    expect(resultOf(followUp).rows[0]).toContain(100);
    expect(await prune(storage, { before })).toEqual(NOTHING);
  });

  it("keeps a user's thread that is used through the graph under its plain name", async () => {
    const { settings, storage } = await open();
    const { graph } = await openAssay(settings);
    const config = { configurable: { thread_id: "t", user_id: "ann" } };
    await graph.invoke({ query: "Total weight" }, config);
    const before = await moment();
    await graph.invoke({ query: " " }, config);
    expect(await prune(storage, { before })).toEqual(NOTHING);
    expect((await prune(storage, { before: await moment() })).results).toBe(1);
  });

  it("keeps a thread with an unfinished run, however old", async () => {
    const { storage, column } = await open();
    for (const status of ["pending", "running", "cancelled"]) {
      await new ThreadStore(storage.db).save("ann", status, {});
      const run = { id: status, thread: status, status, attempt: 0, createdAt: 1, request: {} };
      await new RunStore(storage.db).add({ run, user: "ann", role: "read" }, "worker", 10);
    }
    const before = await moment();
    await new ThreadStore(storage.db).save("ann", "new and empty", {});
    expect(await prune(storage, { before })).toEqual({ ...NOTHING, threads: 1, runs: 1 });
    expect(await column("threads", "id")).toEqual(["new and empty", "pending", "running"]);
    expect(await column("runs", "id")).toEqual(["pending", "running"]);
  });

  it("removes expired replies and old results without a thread, and nothing of another kind", async () => {
    const { storage, column } = await open();
    const put = (kind, key, seconds) => new Records(storage.db, kind).put({ user: "ann" }, key, {}, seconds);
    await put("reply", "fresh", 3600);
    await put("web", "expired", 0.001);
    await put("evidence", "old");
    await put("uploads", "other");
    const before = await moment();
    await put("evidence", "recent");
    expect(await prune(storage, { before })).toEqual({ ...NOTHING, results: 1, cacheEntries: 1 });
    expect(await column("records", "key")).toEqual(["fresh", "other", "recent"]);
  });

  it("leaves no record of a removed thread, even one that never ran", async () => {
    const { settings, storage, column } = await open();
    await removeThread(storage, "ann", "unused", '["ann","unused"]');
    const assay = await openAssay(settings);
    await assay.ask("Total weight by crop", { thread: "t", user: "ann" });
    expect(await column("records", "kind")).toEqual(["call", "checked_draft", "draft", "evidence"]);
    await removeThread(storage, "ann", "t", '["ann","t"]');
    expect([await column("records", "kind"), await column("checkpoints", "thread_id")]).toEqual([[], []]);
  });
}
