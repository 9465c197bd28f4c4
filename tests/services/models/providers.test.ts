import { OAuth2Client } from "google-auth-library";
import { afterEach, describe, expect, it, vi } from "vitest";
import { z } from "zod";
import { refused, startModelServer, TEST_KEY, TOKENS, truncated } from "../../support/model-server.js";
import { complaint, NAMES, PROVIDERS, REQUEST, setUp, streamedBy } from "./set-up.js";

const Verdict = z.object({ verdict: z.enum(["pass", "fail"]), note: z.string().optional() });
const PASS = { verdict: "pass" };

async function connect(provider, replies, options = {}, env = {}) {
  const server = await startModelServer({ provider, replies });
  return { server, ...setUp({ modelName: NAMES[provider], ...options }, { ...server.env, ...env }) };
}

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

describe.each(PROVIDERS)("the %s client", (provider) => {
  it("sends the conversation and the key, and counts tokens", async () => {
    const { server, model, calls } = await connect(provider, ["Fine."]);
    const messages = [...REQUEST.messages, { role: "assistant", content: "Hi" }, { role: "user", content: "Well?" }];
    expect(await model.text({ ...REQUEST, messages })).toBe("Fine.");
    expect(server.requests[0]).toMatchObject({ system: "Be brief.", messages, schema: undefined });
    expect(JSON.stringify(server.requests[0].headers)).toContain(TEST_KEY);
    expect(JSON.stringify(server.requests[0].body)).not.toContain("temperature");
    expect(calls).toMatchObject([{ role: "planner", model: NAMES[provider], cached: false, tokens: TOKENS }]);
  });

  it("sends the temperature and the token limit", async () => {
    const { server, model } = await connect(provider, ["Fine."], { temperature: 0, maxTokens: 54_321 });
    await model.text(REQUEST);
    expect(JSON.stringify(server.requests[0].body)).toMatch(/"temperature":0[,}]/);
    expect(JSON.stringify(server.requests[0].body)).toMatch(/tokens":54321/i);
  });

  it("sends only keywords that every provider takes, and enforces the rest itself", async () => {
    const schema = z.object({
      size: z.number().positive().multipleOf(2),
      code: z.string().regex(/^a/).max(3).describe("A code"),
      pair: z.tuple([z.string(), z.int()]).optional(),
      shape: z.discriminatedUnion("kind", [
        z.object({ kind: z.literal("dot") }),
        z.object({ kind: z.literal("line"), length: z.number().lt(9).default(1) }),
      ]),
    });
    const reply = { size: 2, code: "ab", pair: null, shape: { kind: "line", length: null } };
    const { server, model } = await connect(provider, [reply, { ...reply, size: 0 }]);
    const value = { size: 2, code: "ab", shape: { kind: "line", length: 1 } };
    expect((await model.json(REQUEST, schema, "a shape")).value).toEqual(value);
    expect(await model.json(REQUEST, schema, "a shape")).toMatchObject({ problem: expect.stringContaining("size: ") });

    const keywords = (node) => [
      ...Object.keys(node),
      ...[...Object.values(node.properties ?? {}), ...(node.anyOf ?? []), node.items ?? []].flat().flatMap(keywords),
    ];
    const own = provider === "vertex" ? ["nullable", "propertyOrdering"] : ["additionalProperties"];
    const allowed = ["type", "description", "enum", "anyOf", "items", "properties", "required", ...own];
    expect(new Set(keywords(server.requests[0].schema))).toEqual(new Set(allowed));
    expect(server.requests[0].schema.required).toEqual(["size", "code", "pair", "shape"]);
    expect(server.requests[0].system).toContain('"exclusiveMinimum":0');
  });

  it("reads fenced JSON, and JSON after reasoning", async () => {
    const replies = ['Here:\n```json\n{"verdict":"pass"}\n```', '<think>{"verdict":"fail"}?</think>{"verdict":"pass"}'];
    const { model } = await connect(provider, replies);
    for (const _ of replies) expect((await model.json(REQUEST, Verdict, "verdict")).value).toEqual(PASS);
  });

  it.each([
    ["cut short", truncated('{"verdict":"pa'), "cut off", '{"verdict":"pa'],
    ["cut short before any text", truncated(""), "cut off", ""],
    ["refused", refused("No."), "refused", expect.any(String)],
    ["outside the enum", { verdict: "maybe" }, "verdict: ", '{"verdict":"maybe"}'],
    ["prose", "It passes.", "not valid JSON", "It passes."],
  ])("hands back a reply that is %s, for repair", async (_, reply, problem, text) => {
    const { model, calls } = await connect(provider, [reply]);
    const parsed = await model.json(REQUEST, Verdict, "verdict");
    expect(parsed).toEqual({ ok: false, problem: expect.stringContaining(problem), text });
    expect(calls[0].tokens).toEqual(TOKENS);
  });

  it("asks again without a schema that the server rejects, and remembers that", async () => {
    const { server, model, calls } = await connect(provider, [
      complaint(400, "json_schema is unsupported"),
      PASS,
      PASS,
    ]);
    for (const _ of [1, 2]) expect((await model.json(REQUEST, Verdict, "verdict")).value).toEqual(PASS);
    expect(server.requests.map(({ schema }) => Boolean(schema))).toEqual([true, false, false]);
    expect(calls).toHaveLength(2);
  });

  it("asks again without a temperature that the model rejects", async () => {
    const replies = [complaint(400, "Unsupported value: 'temperature'"), "Fine."];
    const { server, model } = await connect(provider, replies, { temperature: 0.2 });
    expect(await model.text(REQUEST)).toBe("Fine.");
    expect(JSON.stringify(server.requests[1].body)).not.toContain("temperature");
  });

  it("names the variable of a refused key, never the key, and does not try again", async () => {
    const { server, model, calls } = await connect(provider, [complaint(401, `Bad key ${TEST_KEY}`)], {
      maxAttempts: 3,
    });
    const error = await model.text(REQUEST).catch((thrown) => thrown);
    expect(error.code).toBe("bad_key");
    expect(error.message).toContain(Object.keys(server.env).find((name) => server.env[name] === TEST_KEY));
    expect(JSON.stringify([error.message, error.cause, calls])).not.toContain(TEST_KEY);
  });

  it("reports an unknown id as a bad setting", async () => {
    const { model } = await connect(provider, [complaint(404, "No such model")]);
    await expect(model.text(REQUEST)).rejects.toMatchObject({ code: "bad_setting" });
  });

  it("is tried as often as the settings say and no more, and hides an echoed key", async () => {
    const busy = complaint(503, `Busy,\n ${TEST_KEY}`);
    const { model } = await connect(provider, [{ status: 429 }, busy], { maxAttempts: 2 });
    const error = await model.text(REQUEST).catch((thrown) => thrown);
    expect(error.code).toBe("unavailable");
    expect(error.message).toMatch(/^[^\n]+\(503: Busy,.* \[hidden\][^\n]+$/);
  });

  it("fails quietly when nothing listens", async () => {
    const { server, model } = await connect(provider, []);
    await server.close();
    const printed = vi.spyOn(console, "error");
    const message = expect.stringContaining("ECONNREFUSED");
    await expect(model.text(REQUEST)).rejects.toMatchObject({ code: "unavailable", message });
    expect(printed).not.toHaveBeenCalled();
  });

  it("keeps its text out of a graph's messages stream", async () => {
    const { model } = await connect(provider, ["An unchecked 42."]);
    expect(await streamedBy(model)).not.toContain("42");
  });
});

describe("servers that speak OpenAI's protocol", () => {
  it.each(["groq", "ollama"])("%s keeps the colons of an id, and never sees OpenAI's key", async (provider) => {
    vi.stubEnv("OPENAI_API_KEY", TEST_KEY);
    vi.stubEnv("OPENAI_ORG_ID", TEST_KEY);
    const server = await startModelServer({ provider: "openai", replies: ["Fine."] });
    const address = { [`${provider.toUpperCase()}_BASE_URL`]: new URL(server.env.OPENAI_BASE_URL).origin };
    await setUp({ modelName: `${provider}:maker/small:7b` }, { ...server.env, ...address }).model.text(REQUEST);
    const [{ url, body, headers }] = server.requests;
    expect(url).toBe(`${provider === "groq" ? "/openai" : ""}/v1/chat/completions`);
    expect(body).toMatchObject({ model: "maker/small:7b", max_tokens: 4096 });
    expect(headers.authorization).toBeUndefined();
    expect(JSON.stringify(headers)).not.toContain(TEST_KEY);
  });

  it("switches to the newer name of the token limit when told to", async () => {
    const told = complaint(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.");
    const { server, model } = await connect("openai", [told, "Fine."]);
    await model.text(REQUEST);
    expect(server.requests[1].body.max_completion_tokens).toBe(4096);
    expect(server.requests[1].body).not.toHaveProperty("max_tokens");
  });

  it.each([
    ['{"verdict":"pass"}', true],
    ['<function=verdict>{"verdict":"pass"}</function>', true],
    ['{"name":"verdict","arguments":{"verdict":"pass"}}', true],
    ['{"verdict":"perhaps"}', false],
    ['{"verdict":', false],
  ])("salvages the failed generation %s only if it validates", async (failed_generation, ok) => {
    const failure = complaint(400, "Does not match the schema", { code: "tool_use_failed", failed_generation });
    const { model } = await connect("openai", [failure]);
    expect(await model.json(REQUEST, Verdict, "verdict")).toMatchObject(ok ? { ok, value: PASS } : { ok });
  });

  it("asks for plain JSON when the schema holds a map", async () => {
    const { server, model } = await connect("openai", [{ params: { a: null } }]);
    const parsed = await model.json(REQUEST, z.object({ params: z.record(z.string(), z.unknown()) }), "step");
    expect(parsed.value).toEqual({ params: { a: null } });
    expect(server.requests[0].body.response_format).toEqual({ type: "json_object" });
  });

  it("counts a web page in place of a reply as a failure", async () => {
    const { model } = await connect("openai", [{ status: 200, body: "<html>Sign in</html>" }]);
    await expect(model.text(REQUEST)).rejects.toMatchObject({ code: "unavailable" });
  });
});

describe("Vertex", () => {
  it("calls the project and location that are set", async () => {
    const { server, model } = await connect("vertex", ["Fine."], {}, { GOOGLE_CLOUD_LOCATION: "europe-west4" });
    await model.text(REQUEST);
    expect(server.requests[0].url).toContain("/projects/test-project/locations/europe-west4/");
  });

  it("throws nothing uncaught when it is cancelled just before it sends", async () => {
    const [stop, sending] = [new AbortController(), OAuth2Client.prototype.request];
    vi.spyOn(OAuth2Client.prototype, "request").mockImplementationOnce(function (...args) {
      stop.abort();
      return sending.apply(this, args);
    });
    const { bind, model } = await connect("vertex", ["Fine."]);
    await expect(bind("planner", { signal: stop.signal }).text(REQUEST)).rejects.toMatchObject({ code: "cancelled" });
    expect(await model.text(REQUEST)).toBe("Fine.");
  });

  it("does not quote a reply that broke off, which holds the model's unchecked words", async () => {
    const { model } = await connect("vertex", [{ status: 200, body: '{"candidates":[{"text":"It is 777 kg' }]);
    await expect(model.text(REQUEST)).rejects.toThrow(/^[^7]*broken or of another form[^7]*$/);
  });

  it("ignores GOOGLE_API_KEY", async () => {
    vi.stubEnv("GOOGLE_API_KEY", "stray");
    // The key's own route uses the global fetch, so a regression still reaches no outside host.
    vi.spyOn(globalThis, "fetch").mockRejectedValue(new Error("The call left for another service."));
    const { model } = await connect("vertex", ["Fine."]);
    expect(await model.text(REQUEST)).toBe("Fine.");
  });

  it("reads a blocked prompt as a refusal", async () => {
    const { model } = await connect("vertex", [{ status: 200, body: { promptFeedback: { blockReason: "SAFETY" } } }]);
    expect(await model.json(REQUEST, Verdict, "verdict")).toMatchObject({ problem: "The model refused to reply." });
  });
});
