import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { VectorStore } from "@langchain/core/vectorstores";
import { describe, expect, test } from "vitest";
import { openAssay, scratchFolder } from "../../support/assay.js";
import {
  entries,
  found,
  keywordConformance,
  meaningConformance,
  openIndex,
  TopicEmbeddings,
} from "../../support/search-conformance.js";

/** Ignores filters, scores by distance, and cannot delete. */
class CarelessStore extends VectorStore {
  held = [];
  filters = [];

  constructor() {
    super(new TopicEmbeddings(), {});
  }

  _vectorstoreType() {
    return "careless";
  }

  async addVectors(vectors, documents) {
    this.held.push(...documents.map((document, index) => ({ document, vector: vectors[index] })));
  }

  async similaritySearchVectorWithScore(query, count, filter) {
    this.filters.push(filter);
    return this.held
      .map(({ document, vector }) => [
        document,
        Math.hypot(...query.map((value, index) => value - (vector[index] ?? 0))),
      ])
      .sort((a, b) => a[1] - b[1])
      .slice(0, count);
  }
}

describe("on SQLite", () => {
  keywordConformance(() => ({ home: scratchFolder() }));
  meaningConformance(() => ({ home: scratchFolder() }));

  test("only a write creates the file", async () => {
    const home = scratchFolder();
    const space = openIndex({ home }).space("ann");
    await Promise.all([space.put([]), space.remove("all"), space.embed(), found(space, "pump")]);
    expect(readdirSync(home)).toEqual([]);
    await openIndex({ home }).space("ann").put(entries("pump"));
    expect(await found(space, "pump")).toEqual(["pump"]);
  });

  test("no word of a removed entry stays in the file", async () => {
    const home = scratchFolder();
    const index = openIndex({ home });
    await index.space("ann").put(entries("zirconium", "vanadium"));
    await index.space("ann").remove(["zirconium", "zirconium"]);
    await index.close();
    const bytes = readdirSync(home)
      .map((name) => readFileSync(join(home, name), "latin1"))
      .join();
    expect([bytes.includes("zirconium"), bytes.includes("vanadium")]).toEqual([false, true]);
  });

  test("an embedder that never answers holds up no put, search or close", async () => {
    const embedder = new TopicEmbeddings();
    embedder.before = () => new Promise(() => {});
    const index = openIndex({ home: scratchFolder(), embedder, timeoutMs: 50 });
    await index.space("ann").put(entries("pump"));
    const result = await index.space("ann").search({ text: "pump", limit: 1 });
    expect(result).toMatchObject({ hits: [{ id: "pump" }], warnings: [expect.stringContaining("keyword alone")] });
    const cancelled = index.space("ann").search({ text: "pump", limit: 1, signal: AbortSignal.abort() });
    await expect(cancelled).rejects.toMatchObject({ code: "cancelled" });
    await index.close();
  });

  test("a model that changes size while in use is not mixed with itself", async () => {
    const embedder = new TopicEmbeddings();
    const space = openIndex({ home: scratchFolder(), embedder }).space("ann");
    await space.put(entries("truck"));
    await space.embed();
    embedder.shape.size = 32;
    expect((await space.search({ text: "lorry", limit: 1 })).warnings).toEqual([
      expect.stringContaining("another size"),
    ]);
    expect(await found(space, "lorry")).toEqual(["truck"]);
  });

  test("the floor follows a model that finds all texts alike, unless minSimilarity is given", async () => {
    const topics = new TopicEmbeddings();
    const embedQuery = async (text) => [...(await topics.embedQuery(text)), 6];
    const embedder = { embedQuery, embedDocuments: (texts) => Promise.all(texts.map(embedQuery)) };
    const home = scratchFolder();
    const space = openIndex({ home, embedder }).space("ann");
    await space.put(entries("truck", "drizzle"));
    expect(await found(space, "lorry")).toEqual(["truck"]);
    expect(await found(openIndex({ home, embedder, minSimilarity: 0.5 }).space("ann"), "lorry")).toEqual([
      "truck",
      "drizzle",
    ]);
  });
});

describe("in a LangChain vector store", () => {
  meaningConformance(() => ({ home: scratchFolder(), vectorStore: new CarelessStore() }));

  test("it gets a filter and no text, and a delete that failed is made up for", async () => {
    const vectorStore = new CarelessStore();
    const space = openIndex({ home: scratchFolder(), vectorStore, vectorFilter: (name) => ({ name }) }).space("ann");
    await space.put(entries("truck"));
    expect(await found(space, "lorry")).toEqual(["truck"]);
    const [{ document }] = vectorStore.held;
    expect(JSON.stringify(document)).not.toMatch(/truck|ann/);
    expect(vectorStore.filters).toEqual([{ name: document.metadata.assay_space }]);
    await space.remove("all");
    const deleted = [];
    vectorStore.delete = async ({ ids }) => void deleted.push(...ids);
    await space.embed();
    await space.embed();
    expect(deleted).toEqual([document.id]);
  });

  test("createAssay takes it, and answers", async () => {
    const assay = await openAssay({ vectorStore: new CarelessStore(), vectorFilter: () => ({}) });
    expect(await assay.ask("What is 2 + 3?")).toMatchObject({ status: "answered", warnings: [] });
  });

  test("one that is empty after a restart is filled again", async () => {
    const home = scratchFolder();
    for (const vectorStore of [new CarelessStore(), new CarelessStore()]) {
      const space = openIndex({ home, vectorStore }).space("ann");
      await space.put(entries("truck"));
      expect(await found(space, "lorry")).toEqual(["truck"]);
    }
  });
});
