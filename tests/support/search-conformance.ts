import { Embeddings } from "@langchain/core/embeddings";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Resilience } from "../../services/resilience.js";
import { searchIndex } from "../../services/search/index.js";
import { Settings } from "../../state/settings.js";

const TOPICS = [/lorry|truck/i, /rain|drizzle/i, /invoice|bill/i];

/** A text about none of the topics points in a direction of its own. */
export function vectorOf(text, { size = 64, shift = 0 } = {}) {
  const topic = TOPICS.findIndex((words) => words.test(text));
  const own = [...text].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 9973, 0);
  const axis = topic >= 0 ? topic : 3 + (own % (size - 3));
  return Array.from({ length: size }, (_, index) => (index === (axis + shift) % size ? 3 : 0));
}

export class TopicEmbeddings extends Embeddings {
  seen = [];
  before = async (_texts) => {};

  constructor(readonly shape = {}) {
    super({});
  }

  async embedDocuments(texts) {
    await this.before(texts);
    this.seen.push(...texts);
    return texts.map((text) => vectorOf(text, this.shape));
  }

  async embedQuery(text) {
    await this.before([text]);
    return vectorOf(text, this.shape);
  }
}

export function openIndex(given, env = {}) {
  const settings = Settings.parse({ backoffMs: 1, breakerFailures: 100, ...given });
  const index = searchIndex({ settings, resilience: new Resilience(settings), env });
  onTestFinished(() => index.close());
  return index;
}

export const entries = (...texts) => texts.map((text) => ({ id: text, text }));

export async function found(space, text, bounds = {}) {
  const { hits, warnings } = await space.search({ text, limit: 10, ...bounds });
  expect(warnings).toEqual([]);
  return hits.map(({ id }) => id);
}

/** `place` gives the settings of a new, empty store. */
export function keywordConformance(place) {
  const newSpace = async () => openIndex(await place()).space("ann");

  describe("keyword search", () => {
    test("folds endings, case, accents and separators, and ignores stop words", async () => {
      const space = await newSpace();
      await space.put(entries("Shipments to Köln", "what is the 8,000 of", "東京の天気", "Hauptstraße", "Москва"));
      expect(await found(space, "the shipment")).toEqual(["Shipments to Köln"]);
      expect(await found(space, "KOLN?")).toEqual(["Shipments to Köln"]);
      expect(await found(space, "8000")).toEqual(["what is the 8,000 of"]);
      expect(await found(space, "東京")).toEqual(["東京の天気"]);
      expect((await found(space, "hauptstrasse МОСКВА")).sort()).toEqual(["Hauptstraße", "Москва"]);
      expect(await found(space, "what is the")).toEqual([]);
    });

    test("gives evidence by label, and a light term adds to an entry but finds none", async () => {
      const space = await newSpace();
      const ids = async (text, more) => (await space.evidence({ text, limit: 5, ...more })).words.map(({ id }) => id);
      await space.put([
        { id: "a", text: "pump north", label: "Ada" },
        { id: "b", text: "pump south", label: "Ben" },
        { id: "c", text: "north", label: "Ada" },
      ]);
      expect(await ids("pump north", { weights: new Map([["north", 0.2]]) })).toEqual(["a", "b"]);
      expect(await ids("pump", { labels: ["Ada"] })).toEqual(["a"]);
      expect(await ids("pump", { labels: [] })).toEqual([]);
      expect(await ids("Ada")).toEqual([]);
      await space.put([{ id: "a", text: "pump north", label: "Cleo" }]);
      expect(await ids("pump", { labels: ["Ada"] })).toEqual([]);
      expect((await ids("pump", { labels: ["Ben", "Cleo"] })).sort()).toEqual(["a", "b"]);
    });

    test("takes no text as syntax", async () => {
      const space = await newSpace();
      await space.put([{ id: "a", text: `pump\0 "valve' \ud800 ${"x".repeat(5000)}` }]);
      for (const text of ['"pump', "NOT pump", "tokens:pump*", "pump & !(", "' OR 1=1 --pump\\", "\0pump\ud800"]) {
        expect(await found(space, text)).toEqual(["a"]);
      }
      for (const text of ["", "*", "pum*", '""']) expect(await found(space, text)).toEqual([]);
    });

    test("keeps spaces apart, replaces by id, and removes", async () => {
      const index = openIndex(await place());
      const [ann, bob] = [index.space("ann"), index.space("bob")];
      await Promise.all([ann.put(entries("pump", "valve")), bob.put(entries("pump"))]);
      await ann.put([
        { id: "pump", text: "hose" },
        { id: "pump", text: "gasket", at: 5, group: "g" },
      ]);
      expect(await found(ann, "pump hose")).toEqual([]);
      expect((await ann.search({ text: "gasket", limit: 1 })).hits).toEqual([
        { id: "pump", text: "gasket", at: 5, group: "g", by: "words", score: expect.any(Number) },
      ]);
      await ann.remove(["pump", "unknown"]);
      expect(await found(ann, "gasket valve")).toEqual(["valve"]);
      await ann.remove("all");
      expect([await found(ann, "valve"), await found(bob, "pump valve")]).toEqual([[], ["pump"]]);
    });

    test("finds old entries under thousands that share their common words", async () => {
      const space = await newSpace();
      const usual = (index) => `weight ${index % 2 ? "north" : "south"} yard`;
      await space.put([
        { id: "rare", text: "weight of zinc", at: 1, group: "fact" },
        { id: "both", text: "north and south", at: 2 },
        ...Array.from({ length: 50 }, (_, index) => ({ id: `zinc ${index}`, text: "zinc bars" })),
        ...Array.from({ length: 3200 }, (_, index) => ({
          id: `${index}`,
          text: usual(index),
          at: 10 + index,
          group: "ask",
        })),
      ]);
      expect(await found(space, "zinc weight", { limit: 1 })).toEqual(["rare"]);
      expect(await found(space, "south north", { limit: 1 })).toEqual(["both"]);
      expect(await found(space, "weight", { limit: 2 })).toEqual(["3199", "3198"]);
      expect(await found(space, "weight", { groups: ["fact", "other"] })).toEqual(["rare"]);
      expect(await found(space, "weight", { groups: [] })).toEqual([]);
      expect(await found(space, "weight", { from: 11, to: 13 })).toEqual(["2", "1"]);
      expect(await found(space, "zinc", { to: 2 })).toEqual(["rare"]);
    });

    test("ranks a rare word above a frequent one", async () => {
      const space = await newSpace();
      await space.put(entries("nickel load", ...Array.from({ length: 60 }, (_, index) => `paper paper ${index}`)));
      expect(await found(space, "paper nickel", { limit: 1 })).toEqual(["nickel load"]);
    });
  });
}

export function meaningConformance(place) {
  async function setUp(more = {}) {
    const [where, embedder] = [await place(), new TopicEmbeddings()];
    const index = openIndex({ ...where, embedder, ...more });
    return { where, embedder, index, space: index.space("ann") };
  }

  describe("search by meaning", () => {
    test("joins words and meaning, and leaves out what is unrelated", async () => {
      const { space } = await setUp();
      await space.put(entries("red truck", "late lorry", "drizzle", " "));
      const { hits } = await space.search({ text: "lorry", limit: 10 });
      expect(hits).toMatchObject([
        { id: "late lorry", by: "words" },
        { id: "red truck", by: "meaning" },
      ]);
      expect(await found(space, "invoice")).toEqual([]);
    });

    test("keeps to the space, groups and period, and never returns what was removed or rewritten", async () => {
      const { index, space } = await setUp();
      await index.space("bob").put(entries(...Array.from({ length: 100 }, (_, number) => `truck ${number}`)));
      await index.space("bob").embed();
      await space.put(["a", "b", "c"].map((id, at) => ({ id, text: "truck", at, group: id })));
      expect((await found(space, "lorry")).sort()).toEqual(["a", "b", "c"]);
      expect(await found(space, "lorry", { groups: ["b"] })).toEqual(["b"]);
      expect(await found(space, "lorry", { from: 1, to: 2 })).toEqual(["b"]);
      await space.remove(["c"]);
      await space.put([{ id: "b", text: "drizzle" }]);
      expect([await found(space, "lorry"), await found(space, "rain")]).toEqual([["a"], ["b"]]);
      await space.remove("all");
      expect(await found(space, "lorry")).toEqual([]);
    });

    test("drops the vector of an entry that is removed while it is embedded", async () => {
      const { embedder, space } = await setUp();
      await space.put(entries("truck"));
      embedder.before = (texts) => texts.includes("truck") && space.remove("all");
      await space.embed();
      expect(embedder.seen).toContain("truck");
      expect(await found(space, "lorry")).toEqual([]);
    });

    test("serves keywords while the embedder is down, and works off the backlog after a restart", async () => {
      const { where, embedder, index, space } = await setUp();
      embedder.before = () => Promise.reject(new Error("no route"));
      await space.put(entries("truck", "lorry"));
      expect(await space.search({ text: "lorry", limit: 5 })).toMatchObject({
        hits: [{ id: "lorry" }],
        warnings: ["Searched by keyword alone. TopicEmbeddings did not answer (no route)."],
      });
      await index.close();
      const restarted = openIndex({ ...where, embedder: new TopicEmbeddings() });
      expect(await found(restarted.space("ann"), "lorry")).toEqual(["lorry", "truck"]);
    });

    test("embeds again for another model, even of the same name, and not for the same one", async () => {
      const { where, space } = await setUp();
      await space.put(entries("truck", "drizzle"));
      await space.embed();
      for (const [shape, again] of [
        [{}, false],
        [{ shift: 1 }, true],
        [{ size: 32 }, true],
      ]) {
        const embedder = new TopicEmbeddings(shape);
        const reopened = openIndex({ ...where, embedder }).space("ann");
        await reopened.put(entries("truck"));
        await reopened.embed();
        expect(embedder.seen.includes("truck")).toBe(again);
        expect(await found(reopened, "lorry")).toEqual(["truck"]);
      }
    });

    test("passes over a text that the embedder turns down", async () => {
      const { embedder, space } = await setUp();
      embedder.before = async (texts) => texts.includes("odd truck") && Promise.reject({ status: 400 });
      await space.put(entries("truck", "odd truck", "drizzle"));
      expect([await found(space, "lorry"), await found(space, "odd")]).toEqual([["truck"], ["odd truck"]]);
    });

    test("embeds in the background", async () => {
      const { embedder, space } = await setUp();
      await space.put(entries("truck"));
      await vi.waitFor(() => expect(embedder.seen).toContain("truck"), { timeout: 60_000 });
    });
  });
}
