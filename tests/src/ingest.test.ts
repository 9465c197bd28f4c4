import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { deleteChat } from "../../services/chat/delete.js";
import { ingest } from "../../src/ingest.js";
import { buildIngestGraph } from "../../src/ingest-graph.js";
import { MODEL_NAMES, openAssay, scratchFolder, scriptedServer } from "../support/assay.js";
import { chatConformance, contentsOf, exportOf, ids, openChat, ref, said, TALK } from "../support/chat-conformance.js";
import { watchWrites } from "../support/chat-writes.js";
import { run } from "./cli/run.js";

describe("on the embedded stores", () => chatConformance(async () => ({})));

test("an ingest that stops before or after any write ends, when run again, as an unbroken one", async () => {
  const path = exportOf(...TALK);
  const moments: string[] = [];
  const whole = await openChat();
  await ingest(
    watchWrites(whole, (moment) => moments.push(moment)),
    path,
    {},
  );
  const unbroken = await contentsOf(whole);
  expect(new Set(moments).size).toBe(12);
  for (const last of moments.keys()) {
    const runtime = await openChat();
    let count = 0;
    const dying = watchWrites(runtime, () => {
      if (count++ >= last) throw new Error("Gone.");
    });
    await Promise.allSettled([ingest(dying, path, {})]);
    await ingest(runtime, path, {});
    expect(await contentsOf(runtime), moments[last]).toEqual(unbroken);
    await runtime.close();
  }
});

test("facts go on when entities fail", async () => {
  const runtime = await openChat();
  const failing = watchWrites(runtime, (moment) => {
    if (moment === "before claims") throw new Error("Broken.");
  });
  expect(await ingest(failing, exportOf(...TALK), {})).toMatchObject({
    facts: 3,
    relationships: 0,
    pending: ["claims"],
  });
  expect((await ingest(runtime, undefined, {})).relationships).toBeGreaterThan(0);
});

test("an export of several batches loses no message, and reports each stage and each bad line", async () => {
  const assay = await openAssay();
  const stages = new Set();
  const lines = Array.from({ length: 2200 }, (_, id) => said(id, `note w${id}`));
  const onProgress = ({ stage }) => stages.add(stage.split(" ")[0]);
  const summary = await assay.ingest(exportOf(...lines, "{", TALK[2]), { onProgress });
  expect(summary).toMatchObject({ added: 2201, skipped: 1, problems: [{ file: "chat.jsonl", line: 2201 }] });
  expect([...stages]).toEqual(["reading", "extracting", "indexing", "resolving", "saving", "writing", "done"]);
  for (const id of ["0", "2199"]) expect(ids(await assay.search(`w${id}`, { limit: 1 }))).toEqual([id]);
});

test("a cancelled ingest says so, and a search warns until it is finished", async () => {
  const assay = await openAssay();
  const stop = new AbortController();
  const onProgress = ({ stage }) => stage.includes("3 messages") && stop.abort();
  const path = exportOf(...TALK);
  await expect(assay.ingest(path, { signal: stop.signal, onProgress })).rejects.toMatchObject({ code: "cancelled" });
  const warnings = [];
  await assay.search("billing", { onWarning: (text) => warnings.push(text) });
  expect(warnings).toEqual([expect.stringContaining("not finished")]);
  expect(await assay.ingest(path)).toMatchObject({ unchanged: 3, pending: [] });
});

test.each([
  ["a deleted channel", (runtime) => deleteChat(runtime, { channel: "leads" })],
  ["a message that an export deletes", (runtime) => ingest(runtime, exportOf({ ...TALK[2], deleted: true }), {})],
])("no file of the home holds a word of %s, even while it is open", async (_, remove) => {
  const home = scratchFolder();
  const runtime = await openChat({ home });
  await ingest(runtime, exportOf(...TALK), {});
  await remove(runtime);
  const holding = (word) => readdirSync(home).filter((name) => word.test(readFileSync(join(home, name), "latin1")));
  expect(holding(/zanzibar|quentin/i)).toEqual([]);
  await runtime.close();
  expect(holding(/billing/)).toEqual(["chat.sqlite", "relationships.sqlite", "search.sqlite"]);
  expect(holding(/zanzibar|quentin/i)).toEqual([]);
});

test("bad requests are refused by name, and change nothing", async () => {
  const home = scratchFolder();
  const assay = await openAssay({ home });
  await expect(assay.ingest(join(home, "none.zip"))).rejects.toMatchObject({ code: "bad_input" });
  await expect(assay.ingest("")).rejects.toThrow("Give the path");
  expect(await assay.search("billing")).toEqual([]);
  expect(readdirSync(home)).not.toContain("chat.sqlite");
  await assay.ingest(exportOf(...TALK));
  await expect(assay.search("billing", { channel: "ops" })).rejects.toThrow("The channels are eng, leads.");
  await expect(assay.search("billing", { limit: 1.5 })).rejects.toThrow("whole number");
  await expect(assay.deleteChat(ref(9))).rejects.toThrow('no message "9"');
  for (const slip of [{ id: "1" }, { message_id: undefined }]) {
    await expect(assay.deleteChat({ channel: "eng", ...slip })).rejects.toMatchObject({ code: "bad_input" });
  }
  expect(ids(await assay.search("billing", { channel: "#eng" })).sort()).toEqual(["1", "2"]);
  await assay.close();
  await expect(assay.search("billing")).rejects.toThrow("closed");
});

test("the graph takes no path from a request, keeps messages out of its state, and refuses a limited key", async () => {
  const runtime = await openChat();
  const graph = buildIngestGraph({ runtime: async () => runtime, exports: async () => [exportOf(TALK[0])] });
  for (const configurable of [{ role: "read" }, { assay_channels: ["eng"] }]) {
    await expect(graph.invoke({}, { configurable })).rejects.toMatchObject({ code: "refused" });
  }
  const path = exportOf(TALK[2]);
  const updates = [];
  for await (const update of await graph.stream({ path }, { configurable: { path } })) updates.push(update);
  expect(updates.flatMap(Object.keys).sort()).toEqual([
    "embed",
    "entities",
    "facts",
    "persist",
    "preprocess",
    "resolve",
  ]);
  expect(JSON.stringify(updates)).not.toContain("billing");
  expect(ids(await runtime.chat.list({ limit: 9 }))).toEqual(["1"]);
});

test("messages can be found while a model works, a failed model costs no fact, and redo asks it again", async () => {
  const found = [];
  const refuse = async () => {
    found.push(...ids(await assay.search("billing")));
    return { status: 401 };
  };
  const text = TALK[0].text;
  const agree = ({ system }) =>
    system.includes("You pick the facts")
      ? { facts: [{ message: 1, text, kind: "decision", quality: 0.9, importance: "high" }] }
      : { status: 401 };
  await scriptedServer("openai", [refuse, refuse, agree, agree]);
  const home = scratchFolder();
  const assay = await openAssay({ home, modelName: MODEL_NAMES.openai });
  const path = exportOf(TALK[0]);
  expect(await assay.ingest(path)).toMatchObject({ facts: 1, pending: [], warnings: { length: 2 } });
  expect(found).toEqual(["1", "1"]);
  expect(await assay.ingest(path)).toMatchObject({ facts: 0, warnings: [] });
  expect(await assay.ingest(path, { redo: true })).toMatchObject({ unchanged: 1, facts: 1, warnings: { length: 1 } });
  const { chat, storage } = await openChat({ home });
  expect(await chat.facts({})).toMatchObject([{ text, quality: 0.9 }]);
  expect(await storage.db.selectFrom("records").selectAll().execute()).toEqual([]);
});

test.each(Object.entries({ ...MODEL_NAMES, anthropic: "anthropic:small" }))(
  "%s describes an image once, and the description outlasts an import without it",
  async (provider, visionModel) => {
    const { requests } = await scriptedServer(provider, [{ status: 401 }, "A whiteboard with a sketch of a walrus."]);
    const folder = scratchFolder();
    const image = Buffer.from("89504e470d0a1a0a0000000d49484452", "hex");
    mkdirSync(join(folder, "files"));
    writeFileSync(join(folder, "files/board.png"), image);
    const attachments = [{ name: "board.png", path: "files/board.png" }];
    writeFileSync(join(folder, "chat.jsonl"), JSON.stringify(said(1, "See this", { attachments })));
    const home = scratchFolder();
    const assay = await openAssay({ home, visionModel });
    expect(await assay.ingest(folder)).toMatchObject({ added: 1, problems: [{ file: "files/board.png" }] });
    expect(await assay.ingest(folder)).toMatchObject({ updated: 1, problems: [] });
    expect(JSON.stringify(requests[1].body)).toContain(image.toString("base64"));
    for (const again of [assay, await openAssay({ home })])
      expect(await again.ingest(folder)).toMatchObject({ unchanged: 1 });
    expect(ids(await assay.search("walrus"))).toEqual(["1"]);
  },
);

test("the commands ingest, search and delete", async () => {
  const home = ["--home", scratchFolder(), "--time-zone", "Europe/Berlin"];
  const ingested = await run([
    "ingest",
    exportOf(...TALK, "{", said(4, "walrus \x1b[2J", { channel: "ops" })),
    ...home,
  ]);
  expect(ingested).toMatchObject({ code: 0, err: expect.stringContaining("extracting facts") });
  expect(ingested.out).toMatch(/^Messages: 4 added, 1 skipped\..*chat\.jsonl, line 4: /s);
  expect((await run(["search-chat", "walrus", ...home])).out).toBe("Ida Berg · #ops · 2025-03-03 10:04 · 4\nwalrus\n");
  const json = await run(["search-chat", "decided", "--channel", "leads", "--json", ...home]);
  expect(ids(JSON.parse(json.out))).toEqual(["3"]);
  expect(await run(["delete-chat", "eng", "", ...home])).toMatchObject({ code: 1 });
  expect((await run(["delete-chat", "eng", ...home])).out).toContain("Deleted 2 messages");
  expect((await run(["search-chat", "billing", ...home])).out).toBe("No message matches.\n");
  expect(await run(["ingest", exportOf('{"id":1}'), ...home])).toMatchObject({ code: 1 });
});
