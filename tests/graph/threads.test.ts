import { join } from "node:path";
import { HumanMessage } from "@langchain/core/messages";
import Sqlite from "better-sqlite3";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { graph } from "../../src/index.js";
import { openAssay, resultOf, scratchFolder, specialist, table } from "../support/assay.js";

const rows = async (assay, question, options) => resultOf(await assay.ask(question, options))?.rows;

describe("a thread", () => {
  test("and its results outlive the process", async () => {
    const home = scratchFolder();
    const first = await openAssay({ home });
    const { result } = await first.ask("Total weight of apples", { thread: "t" });
    await first.close();
    const second = await openAssay({ home });
    expect((await second.table(result)).rows).toEqual([[320]]);
    expect((await rows(second, "divide that by 8", { thread: "t" }))[0]).toContain(40);
  });

  test("and its results belong to their user", async () => {
    const assay = await openAssay();
    const { result } = await assay.ask("Total weight", { thread: "t", user: "ann" });
    await expect(assay.table(result, { user: "bob" })).rejects.toThrow("no result");
    expect((await assay.ask("divide that by 2", { thread: "t", user: "bob" })).status).toBe("clarify");
  });

  test("takes questions asked together in turn", async () => {
    const assay = await openAssay();
    const [, second] = await Promise.all(
      ["Total weight", "and for pears?"].map((q) => rows(assay, q, { thread: "t" })),
    );
    expect(second).toEqual([[145]]);
  });

  test("keeps its subject across a question that has no answer", async () => {
    const assay = await openAssay();
    for (const question of ["Total weight by crop", "What is 1/0?"]) await assay.ask(question, { thread: "t" });
    expect(await rows(assay, "only in October", { thread: "t" })).toEqual([
      ["Pears", 65],
      ["Plums", 35],
    ]);
  });

  test("completes a question from the reply to a question back", async () => {
    const assay = await openAssay();
    expect((await assay.ask("Total weight of bananas", { thread: "t" })).status).toBe("clarify");
    expect(await rows(assay, "I meant plums", { thread: "t" })).toEqual([[35]]);
  });

  test('drops a "no" from a reply only where it cannot be a denial', async () => {
    const assay = await openAssay();
    for (const thread of ["a", "b"]) await assay.ask("Total weight of bananas", { thread });
    expect(await rows(assay, "no, plums", { thread: "a" })).toEqual([[35]]);
    expect((await assay.ask("no plums", { thread: "b" })).interpretation).not.toMatch(/^total weight/i);
  });

  test("of 50 turns with 1 MB results keeps a small checkpoint, and grows evenly", async () => {
    const bulk = specialist("bulk", () => table(["text"], ...Array.from({ length: 1000 }, () => ["x".repeat(1000)])));
    const workflow = {
      name: "bulk",
      triggers: ["bulk"],
      slots: {},
      steps: () => [{ id: 0, tool: "bulk", params: {} }],
    };
    const home = scratchFolder();
    const assay = await openAssay({ home, specialists: [{ ...bulk, workflows: [workflow] }] });
    const sqlite = new Sqlite(join(home, "assay.sqlite"), { readonly: true });
    onTestFinished(() => void sqlite.close());
    const size = (sql) => sqlite.prepare(sql).pluck().get();
    const totals = [];
    for (let turn = 1; turn <= 50; turn++) {
      await assay.ask("bulk", { thread: "t" });
      totals[turn] = size("SELECT sum(length(checkpoint)) FROM checkpoints");
    }
    expect(size("SELECT max(length(checkpoint)) FROM checkpoints")).toBeLessThan(500_000);
    expect(totals[50] - totals[40]).toBeLessThan(1.05 * (totals[40] - totals[30]));
  });
});

describe("a question", () => {
  test.each([
    ["  ", "is empty"],
    ["a".repeat(8001), "limit is 8,000"],
  ])("that is empty or too long is refused by name: %#", async (question, message) => {
    const answer = await (await openAssay()).ask(question);
    expect(answer).toMatchObject({ status: "failed", message: expect.stringContaining(message) });
  });

  test.each([{ format: "html" }, { home: "elsewhere" }])("is refused with the context %j", async (context) => {
    await expect((await openAssay()).ask("2 + 2", { context })).rejects.toMatchObject({ code: "bad_setting" });
  });

  test("may chain parts, each building on the last", async () => {
    const answer = await (await openAssay()).ask("Total weight of apples, then divide that by 4");
    expect(answer.tools_used).toEqual(["query", "calculate"]);
    expect(answer.message).toMatch(/320 kg.*80 kg/s);
  });
});

describe("the exported graph", () => {
  test("needs no thread, takes a query or messages, and says that it used the sample", async () => {
    vi.stubEnv("AGENT_HOME", scratchFolder());
    onTestFinished(() => void vi.unstubAllEnvs());
    const byQuery = await graph.invoke({ query: "How many facilities are there?" });
    expect(byQuery.answer.message).toContain("bundled sample");
    const { messages, ...rest } = await graph.invoke({
      messages: [new HumanMessage("How many facilities are there?")],
    });
    expect(messages.map(({ type, text }) => [type, text]).at(-1)).toEqual(["ai", byQuery.answer.message]);
    expect(Object.keys(rest)).toEqual(["answer"]);
  });
});

test("a question looks for changes in a source when it is planned and when its step runs, and no more", async () => {
  let rowsNow = [[2], [3]];
  const version = vi.fn(async () => String(rowsNow));
  const source = {
    name: "scales",
    version,
    describe: async () => [{ name: "crates", columns: [{ name: "volume", type: "number" }] }],
    scan: async () => ({ rows: rowsNow }),
  };
  const assay = await openAssay({
    specialists: [{ name: "yard", description: "Crates.", tools: [], sources: [source] }],
  });
  expect(await rows(assay, "Total volume of crates")).toEqual([[5]]);
  rowsNow = [[4], [5]];
  version.mockClear();
  expect(await rows(assay, "Total volume of crates")).toEqual([[9]]);
  expect(version).toHaveBeenCalledTimes(2);
});
