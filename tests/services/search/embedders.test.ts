import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import { json } from "node:stream/consumers";
import { generate } from "selfsigned";
import { describe, expect, onTestFinished, test } from "vitest";
import { loadSettings } from "../../../services/settings.js";
import { scratchFolder } from "../../support/assay.js";
import { entries, found, openIndex, vectorOf } from "../../support/search-conformance.js";

const KEY = "test-key-0123456789abcdef";

const altNames = [{ type: 7, ip: "127.0.0.1" }];
const pair = await generate([{ name: "commonName", value: "127.0.0.1" }], {
  keyType: "ec",
  algorithm: "sha256",
  extensions: [
    { name: "basicConstraints", cA: true },
    { name: "subjectAltName", altNames },
  ],
});
https.globalAgent.options.ca = pair.cert;

const listed = ({ input }) => ({ data: input.map((text, index) => ({ index, embedding: vectorOf(text) })).reverse() });

const WIRES = {
  "openai:small": {
    env: (host) => ({ OPENAI_BASE_URL: `http://${host}`, OPENAI_API_KEY: KEY }),
    reply: listed,
    url: "/v1/embeddings",
    query: { model: "small", input: ["lorry"] },
  },
  "jina:small": {
    env: (host) => ({ JINA_BASE_URL: `http://${host}`, JINA_API_KEY: KEY }),
    reply: listed,
    url: "/v1/embeddings",
    query: { model: "small", input: ["lorry"], task: "retrieval.query", truncate: true },
  },
  "vertex:gemini-small": {
    env: (host) => ({ VERTEX_ENDPOINT: host, VERTEX_ACCESS_TOKEN: KEY, GOOGLE_CLOUD_PROJECT: "p" }),
    reply: ({ instances: [{ content }] }) => ({ predictions: [{ embeddings: { values: vectorOf(content) } }] }),
    url: "/v1/projects/p/locations/global/publishers/google/models/gemini-small:predict",
    query: { instances: [{ content: "lorry", task_type: "RETRIEVAL_QUERY" }], parameters: { autoTruncate: true } },
  },
};

async function warningsOf(space) {
  await space.put(entries("pump"));
  const { hits, warnings } = await space.search({ text: "pump", limit: 1 });
  expect(hits).toHaveLength(1);
  return warnings.join();
}

describe.each(Object.entries(WIRES))("%s", (embedder, wire) => {
  async function connect(status = 200, reply = wire.reply) {
    const requests = [];
    async function handle(incoming, outgoing) {
      const body = await json(incoming);
      requests.push({ url: incoming.url, authorization: incoming.headers.authorization, body });
      outgoing.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(reply(body)));
    }
    const tls = embedder.startsWith("vertex") && { key: pair.private, cert: pair.cert };
    const server = tls ? https.createServer(tls, handle) : http.createServer(handle);
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close().closeAllConnections());
    const env = wire.env(`127.0.0.1:${server.address().port}`);
    return { requests, space: openIndex({ home: scratchFolder(), embedder }, env).space("ann") };
  }

  test("finds by meaning over its own wire", async () => {
    const { requests, space } = await connect();
    await space.put(entries("truck", "drizzle"));
    await space.embed();
    expect(await found(space, "lorry")).toEqual(["truck"]);
    expect(requests.at(-1)).toEqual({ url: wire.url, authorization: `Bearer ${KEY}`, body: wire.query });
  });

  test.each([
    [401, /did not accept the credentials. Check [A-Z]+_/],
    [404, /Check AGENT_EMBEDDER/],
    [503, /did not answer/],
    [200, /did not give one vector for each text/],
  ])("a faulty reply with status %i is a warning that holds no key", async (status, expected) => {
    const { space } = await connect(status, () => ({ error: { message: `Bearer ${KEY}` } }));
    const warnings = await warningsOf(space);
    expect(warnings).toMatch(expected);
    expect(warnings).not.toContain(KEY);
  });
});

test.each([
  [{ embedder: "local:./model" }, /npm install --ignore-scripts @huggingface\/transformers/],
  [{ embedder: "jina:small", offline: true }, /not used while offline/],
  [{ embedder: "jina:small" }, /Set JINA_API_KEY/],
  [{ embedder: "vertex:small" }, /Set GOOGLE_CLOUD_PROJECT/],
])("%j says what is missing before any request", async (settings, expected) => {
  expect(await warningsOf(openIndex({ home: scratchFolder(), ...settings }).space("ann"))).toMatch(expected);
});

test("an embedder with no provider is refused at the start", () => {
  expect(() => loadSettings({}, { AGENT_EMBEDDER: "small" })).toThrow(/AGENT_EMBEDDER.*local:MODEL_OR_FOLDER/);
});
