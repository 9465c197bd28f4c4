import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export const TEST_KEY = "test-key-0123456789abcdef";
export const TOKENS = { input: 11, output: 7 };

const textOf = (content) => (typeof content === "string" ? content : (content ?? []).map(({ text }) => text).join(""));
const turn = ({ role, content }) => ({ role, content: textOf(content) });
const isSystem = ({ role }) => role === "system" || role === "developer";

/** Each provider's route, how its requests are read, and the body of its reply. */
const WIRES = {
  openai: {
    route: /\/v1\/chat\/completions$/,
    env: (host) => ({ OPENAI_BASE_URL: `http://${host}/v1`, OPENAI_API_KEY: TEST_KEY }),
    read: (body) => ({
      system: textOf(body.messages.find(isSystem)?.content),
      messages: body.messages.filter((message) => !isSystem(message)).map(turn),
      schema: body.response_format?.json_schema?.schema,
    }),
    reply: (text, end) => ({
      id: "chatcmpl-1",
      object: "chat.completion",
      created: 1,
      model: "scripted",
      choices: [
        {
          index: 0,
          message: { role: "assistant", ...(end === "refused" ? { content: null, refusal: text } : { content: text }) },
          finish_reason: end === "truncated" ? "length" : "stop",
        },
      ],
      usage: { prompt_tokens: TOKENS.input, completion_tokens: TOKENS.output, total_tokens: 18 },
    }),
  },
  anthropic: {
    route: /^\/v1\/messages$/,
    env: (host) => ({ ANTHROPIC_BASE_URL: `http://${host}`, ANTHROPIC_API_KEY: TEST_KEY }),
    read: (body) => ({
      system: textOf(body.system),
      messages: body.messages.map(turn),
      schema: body.output_config?.format?.schema,
    }),
    reply: (text, end) => ({
      id: "msg_1",
      type: "message",
      role: "assistant",
      model: "scripted",
      content: text ? [{ type: "text", text }] : [],
      stop_reason: { truncated: "max_tokens", refused: "refusal" }[end] ?? "end_turn",
      stop_sequence: null,
      usage: { input_tokens: TOKENS.input, output_tokens: TOKENS.output },
    }),
  },
  vertex: {
    route: /^\/v1\/projects\/[^/]+\/locations\/[^/]+\/publishers\/google\/models\/[^/]+:generateContent$/,
    env: (host) => ({ VERTEX_ENDPOINT: host, VERTEX_ACCESS_TOKEN: TEST_KEY, GOOGLE_CLOUD_PROJECT: "test-project" }),
    read: (body) => ({
      system: textOf(body.systemInstruction?.parts),
      messages: body.contents.map(({ role, parts }) =>
        turn({ role: role === "model" ? "assistant" : role, content: parts }),
      ),
      schema: body.generationConfig?.responseSchema,
    }),
    reply: (text, end) => ({
      candidates: [
        {
          content: { role: "model", ...(text && end !== "refused" && { parts: [{ text }] }) },
          finishReason: { truncated: "MAX_TOKENS", refused: "SAFETY" }[end] ?? "STOP",
        },
      ],
      usageMetadata: { promptTokenCount: TOKENS.input, candidatesTokenCount: TOKENS.output, totalTokenCount: 18 },
      modelVersion: "scripted",
    }),
  },
};

class Unfinished {
  constructor(
    readonly end: "truncated" | "refused",
    readonly text: string,
  ) {}
}

/** A reply that ran out of tokens. */
export const truncated = (text: string) => new Unfinished("truncated", text);
export const refused = (text: string) => new Unfinished("refused", text);

let certificate;

/** Made once for each test process, whose HTTPS clients then trust it. */
async function makeCertificate() {
  const { generate } = await import("selfsigned");
  const pair = await generate([{ name: "commonName", value: "127.0.0.1" }], {
    keyType: "ec",
    algorithm: "sha256",
    extensions: [
      { name: "basicConstraints", cA: true },
      { name: "subjectAltName", altNames: [{ type: 7, ip: "127.0.0.1" }] },
    ],
  });
  https.globalAgent.options.ca = pair.cert;
  return { key: pair.private, cert: pair.cert };
}

export interface ModelServerRequest {
  url: string;
  headers: http.IncomingHttpHeaders;
  body: Record<string, unknown>;
  system: string;
  messages: { role: string; content: string }[];
  schema?: Record<string, unknown>;
}

type Reply = string | object | ((request: ModelServerRequest) => unknown);

interface Script {
  provider: keyof typeof WIRES;
  replies?: Reply[];
  /** Answers every call past `replies`, for a run whose calls cannot be counted beforehand. */
  otherwise?: Reply;
}

/**
 * A model provider on loopback that gives `replies` in order: text, an object as JSON text, `{ status, body }` as an
 * HTTP reply, `truncated(text)`, `refused(text)`, or a function of the request, which may be async, giving one of these.
 * Call it inside a test. It closes when the test ends, and fails the test on an extra call or an unused reply.
 * A Vertex id must start with `gemini`, as its client insists.
 */
export async function startModelServer({ provider, replies = [], otherwise }: Script) {
  const wire = WIRES[provider];
  const requests: ModelServerRequest[] = [];
  const faults: string[] = [];

  async function answer(incoming) {
    const body = await json(incoming).catch((error) => (incoming.complete ? Promise.reject(error) : undefined));
    if (!body) return { status: 400 };
    if (!wire.route.test(incoming.url)) throw new Error(`a call to the unknown route ${incoming.url}`);
    const request = { url: incoming.url, headers: incoming.headers, body, ...wire.read(body) };
    const scripted = replies[requests.push(request) - 1] ?? otherwise;
    if (scripted === undefined) throw new Error(`an extra call: ${request.messages.at(-1)?.content.slice(0, 300)}`);
    const reply = typeof scripted === "function" ? await scripted(request) : scripted;
    if (reply instanceof Unfinished) return { status: 200, body: wire.reply(reply.text, reply.end) };
    if (typeof reply.status === "number") return reply;
    return { status: 200, body: wire.reply(typeof reply === "string" ? reply : JSON.stringify(reply), "complete") };
  }

  async function handle(incoming, outgoing) {
    const { status, body = { error: { message: http.STATUS_CODES[status] } } } = await answer(incoming).catch(
      (error) => {
        faults.push(error.message);
        return { status: 418 };
      },
    );
    outgoing.writeHead(status, { "content-type": typeof body === "string" ? "text/html" : "application/json" });
    outgoing.end(typeof body === "string" ? body : JSON.stringify(body));
  }

  if (provider === "vertex") certificate ??= makeCertificate();
  const tls = provider === "vertex" ? await certificate : undefined;
  const server = tls ? https.createServer(tls, handle) : http.createServer(handle);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const env: Record<string, string> = wire.env(`127.0.0.1:${server.address().port}`);
  const folder = tls && mkdtempSync(join(tmpdir(), "assay-certificate-"));
  if (folder) {
    // For a child process, which reads this variable when it starts.
    env.NODE_EXTRA_CA_CERTS = join(folder, "certificate.pem");
    writeFileSync(env.NODE_EXTRA_CA_CERTS, tls.cert);
  }

  async function close() {
    if (!server.listening) return;
    server.close();
    server.closeAllConnections();
    await once(server, "close");
    if (folder) rmSync(folder, { recursive: true });
    if (requests.length < replies.length) faults.push(`${replies.length - requests.length} unused of its replies`);
    if (faults.length > 0) throw new Error(`The scripted ${provider} server had ${faults.join("; and ")}`);
  }

  onTestFinished(close);
  return { env, requests, close };
}
