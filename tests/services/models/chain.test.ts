import { FakeListChatModel } from "@langchain/core/utils/testing";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { startModelServer, TOKENS, truncated } from "../../support/model-server.js";
import { complaint, NAMES, REQUEST, setUp, streamedBy } from "./set-up.js";

const Count = z.object({ count: z.number() });

async function pair(first, second, options = {}) {
  const vertex = await startModelServer({ provider: "vertex", replies: first });
  const openai = await startModelServer({ provider: "openai", replies: second });
  const modelName = `${NAMES.vertex}, ${NAMES.openai}`;
  return { vertex, openai, ...setUp({ modelName, ...options }, { ...vertex.env, ...openai.env }) };
}

describe("a fallback chain", () => {
  it.each([
    ["is down", { status: 503 }],
    ["refuses the key", { status: 401 }],
    ["runs out of tokens", truncated("Half a sen")],
  ])("passes to the second model when the first %s", async (_, failure) => {
    const { model, calls } = await pair([failure], ["Fine."]);
    expect(await model.text(REQUEST)).toBe("Fine.");
    expect(calls).toMatchObject([
      { model: NAMES.vertex, error: expect.any(String) },
      { model: NAMES.openai, tokens: TOKENS },
    ]);
  });

  it("passes to the second model when the first never answers", async () => {
    const silent = { invoke: () => new Promise(() => {}) };
    const { model, calls } = setUp({
      modelName: [silent, new FakeListChatModel({ responses: ["Fine."] })],
      timeoutMs: 500,
    });
    expect(await model.text(REQUEST)).toBe("Fine.");
    expect(calls[0].error).toContain("AGENT_TIMEOUT_MS");
  });

  it("leaves a model alone once its breaker opens, in every role, and still calls the other", async () => {
    const down = { status: 503 };
    const { bind, vertex } = await pair([down, down], ["a", "b", "c"], { breakerFailures: 2 });
    const texts = [];
    for (const role of ["planner", "writer", "judge"]) texts.push(await bind(role).text(REQUEST));
    expect(texts).toEqual(["a", "b", "c"]);
    expect(vertex.requests).toHaveLength(2);
  });

  it("reports the refused key in one line when every model fails", async () => {
    const { model } = await pair([{ status: 503 }], [complaint(401, "Incorrect API key")]);
    const message = "openai:small did not accept the credentials. Check OPENAI_API_KEY.";
    await expect(model.text(REQUEST)).rejects.toMatchObject({ code: "bad_key", message });
  });

  it("stops at a cancellation, and calls no further model", async () => {
    const cancel = new AbortController();
    const hang = () => new Promise(() => cancel.abort());
    const { bind } = await pair([hang], []);
    await expect(bind("planner", { signal: cancel.signal }).text(REQUEST)).rejects.toMatchObject({ code: "cancelled" });
  });

  it("gives each role its own chain, or else the general one", async () => {
    const server = await startModelServer({ provider: "openai", replies: ["a", "b"] });
    const { bind } = setUp({ modelName: "openai:small", judgeModel: "openai:large" }, server.env);
    for (const role of ["judge", "writer"]) await bind(role).text(REQUEST);
    expect(server.requests.map(({ body }) => body.model)).toEqual(["large", "small"]);
  });

  it("keeps only models on this machine while offline", () => {
    expect(setUp({ modelName: "openai:small,anthropic:small", offline: true }).model).toBeUndefined();
    expect(setUp({ modelName: "openai:small,ollama:small", offline: true }).model).toBeDefined();
  });

  it.each([
    ["small", 'malformed entry "small"'],
    ["acme:small", 'unknown provider "acme"'],
    ["sk-0123456789012345678901234567890123456789", 'malformed entry "sk-012…"'],
  ])("refuses the entry %s and lists the providers", (modelName, fault) => {
    expect(() => setUp({ modelName })).toThrow(new RegExp(`^AGENT_MODEL_NAME .*${fault}.*openai, groq`));
  });

  it("probes each model once, and says why one fails", async () => {
    const { models } = await pair([{ status: 503 }], ["OK"], { maxAttempts: 3 });
    expect(await models.probe()).toMatchObject([
      { name: NAMES.vertex, ok: false, detail: expect.stringContaining("503") },
      { name: NAMES.openai, ok: true },
    ]);
  });
});

describe("the reply cache", () => {
  async function cached(replies, options = {}) {
    const server = await startModelServer({ provider: "openai", replies });
    const again = (more, kept) => setUp({ modelName: NAMES.openai, cacheSeconds: 60, ...more }, server.env, kept);
    return { again, ...again(options) };
  }

  it("serves the same request again with no call and no tokens, also after a restart", async () => {
    const { model, again, kept } = await cached([{ count: 3 }]);
    await model.json(REQUEST, Count, "count");
    const restarted = again({}, kept);
    expect((await restarted.model.json(REQUEST, Count, "count")).value).toEqual({ count: 3 });
    expect(restarted.calls).toMatchObject([{ cached: true, tokens: { input: 0, output: 0 } }]);
  });

  it("is not shared between users, requests, temperatures or models", async () => {
    const { model, bind, again, kept } = await cached(["a", "b", "c", "d", "e"]);
    expect([
      await model.text(REQUEST),
      await bind("planner", { user: "bob" }).text(REQUEST),
      await model.text({ ...REQUEST, system: "Be long." }),
      await again({ temperature: 1 }, kept).model.text(REQUEST),
      await again({ modelName: "openai:large" }, kept).model.text(REQUEST),
    ]).toEqual(["a", "b", "c", "d", "e"]);
  });

  it("does not keep a reply that failed its schema", async () => {
    const { model } = await cached([{ count: "three" }, { count: 3 }]);
    expect((await model.json(REQUEST, Count, "count")).ok).toBe(false);
    expect((await model.json(REQUEST, Count, "count")).ok).toBe(true);
  });

  it("is off at 0 seconds", async () => {
    const { model } = await cached(["a", "b"], { cacheSeconds: 0 });
    expect([await model.text(REQUEST), await model.text(REQUEST)]).toEqual(["a", "b"]);
  });
});

describe("a chat model passed in code", () => {
  it("gives JSON with no support for tools or schemas", async () => {
    const { model } = setUp({ modelName: new FakeListChatModel({ responses: ['```json\n{"count":2}\n```'] }) });
    expect((await model.json(REQUEST, Count, "count")).value).toEqual({ count: 2 });
  });

  it("stays out of the messages stream although it streams", async () => {
    const { model } = setUp({ modelName: new FakeListChatModel({ responses: ["An unchecked 42."] }) });
    expect(await streamedBy(model)).not.toContain("unchecked");
  });
});
