import { createServer } from "node:http";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { Lane } from "../../../services/http/lane.js";
import { expectOk } from "../../../services/http/replies.js";
import { WebClient } from "../../../services/http/web.js";
import { Resilience } from "../../../services/resilience.js";
import { Settings } from "../../../state/settings.js";

const SERVICE = { name: "Tides", setting: "AGENT_TIDES_URL" };

/** A client, and a server that answers through `respond(response, count, request)`. */
async function open(respond, options = {}) {
  const seen = [];
  const server = createServer((request, response) => respond(response, seen.push(request.url), request));
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const settings = Settings.parse({ backoffMs: 1, ...options });
  const stored = new Map();
  const cache = {
    get: async ({ user }, key) => stored.get(`${user} ${key}`),
    put: async ({ user }, key, record, seconds) => void stored.set(`${user} ${key}`, { ...record, seconds }),
  };
  const client = new WebClient(settings, new Resilience(settings), cache);
  const read = (reply) => {
    expectOk(SERVICE, reply, reply.text);
    return reply.text;
  };
  const get = (path, { user = "ana", signal, ...more } = {}) => {
    const url = new URL(path, `http://127.0.0.1:${server.address().port}`);
    return client.as({ user, signal }).fetch({ service: SERVICE, url, read, ...more });
  };
  return { get, seen, stored };
}

const counting = (response, count) => response.end(`reply ${count}`);

describe("the cache", () => {
  it("reuses a reply for the same user and request alone, for the lifetime asked", async () => {
    const { get, stored } = await open(counting);
    const replies = [];
    for (const [path, more] of [
      ["/a"],
      ["/a"],
      ["/a", { user: "ben" }],
      ["/b"],
      ["/a", { headers: { accept: "x/y" } }],
    ])
      replies.push(await get(path, { cacheSeconds: 60, ...more }));
    expect(replies).toEqual(["reply 1", "reply 1", "reply 2", "reply 3", "reply 4"]);
    expect([...stored.values()].map(({ seconds }) => seconds)).toEqual([60, 60, 60, 60]);
  });

  it("keeps the reply without its headers, so that each request reads it in its own way", async () => {
    const { get, seen, stored } = await open((response) => response.writeHead(200, { "x-key": "k-1" }).end("tide"));
    expect(await get("/", { cacheSeconds: 60 })).toBe("tide");
    expect(await get("/", { cacheSeconds: 60, read: ({ text }) => text.length })).toBe(4);
    expect([seen.length, ...stored.values()]).toEqual([1, { status: 200, text: "tide", seconds: 60 }]);
  });

  it("keeps no failure, and nothing when it is off", async () => {
    const failing = await open((response) => response.writeHead(404).end());
    await expect(failing.get("/", { cacheSeconds: 60 })).rejects.toThrow(/HTTP 404.*AGENT_TIDES_URL/);
    const off = await open(counting, { cacheSeconds: 0 });
    await off.get("/", { cacheSeconds: 60 });
    expect([failing.seen.length, failing.stored.size, off.stored.size]).toEqual([1, 0, 0]);
  });
});

describe("a lane", () => {
  const reply = (status = 200, headers = {}) => ({ status, headers: new Headers(headers), text: "" });
  const { signal } = new AbortController();

  async function mostAtOnce(lane) {
    let [running, most] = [0, 0];
    const request = async () => {
      most = Math.max(most, ++running);
      await new Promise(setImmediate);
      running--;
      return reply();
    };
    await Promise.all(Array.from({ length: 6 }, () => lane.send(request, signal)));
    return most;
  }

  it("runs as many requests at once as the service allows, or announces", async () => {
    expect(await mostAtOnce(new Lane(SERVICE, 1000))).toBe(1);
    expect(await mostAtOnce(new Lane({ ...SERVICE, concurrency: 2 }, 1000))).toBe(2);
    expect(await mostAtOnce(new Lane({ ...SERVICE, limitsOf: () => ({ concurrency: 3 }) }, 1000))).toBe(3);
  });

  it.each([
    ["the spacing", { spacingMs: 40 }, reply()],
    ["a short Retry-After", {}, reply(429, { "retry-after": "0.04" })],
  ])("starts no request before %s has passed", async (_, limits, first) => {
    const lane = new Lane({ ...SERVICE, ...limits }, 1000);
    const before = performance.now();
    await lane.send(async () => first, signal);
    const { started } = await lane.send(async () => ({ ...reply(), started: performance.now() }), signal);
    expect(started - before).toBeGreaterThanOrEqual(40);
  });
});

it.each(["600", new Date(Date.now() + 600_000).toUTCString()])(
  "reports a Retry-After of %s, and sends nothing meanwhile",
  async (after) => {
    const { get, seen } = await open((response) => response.writeHead(429, { "retry-after": after }).end());
    await expect(get("/a")).rejects.toThrow(/limiting requests \(HTTP 429\)\. Try again in \d{3} s/);
    await expect(get("/b")).rejects.toThrow(/limiting requests/);
    expect(seen).toEqual(["/a"]);
  },
);

it("tries again after a passing fault, and leaves a service alone that keeps failing", async () => {
  const passing = await open((response, count) => response.writeHead(count < 3 ? 503 : 200).end("up"));
  expect(await passing.get("/")).toBe("up");
  const dead = await open((response) => response.destroy(), { maxAttempts: 1, breakerFailures: 2 });
  for (const message of [/cannot be reached/, /cannot be reached/, /keeps failing/])
    await expect(dead.get("/")).rejects.toThrow(message);
  expect(dead.seen).toHaveLength(2);
});

it("frees the lane when a call is cancelled", async () => {
  const caller = new AbortController();
  const { get } = await open((response, count) => (count === 1 ? caller.abort() : response.end("free")));
  await expect(get("/", { signal: caller.signal })).rejects.toMatchObject({ code: "cancelled" });
  expect(await get("/")).toBe("free");
});

const redirecting = (response, _, { url }) =>
  response.writeHead(url === "/" ? 302 : 200, { location: "/on" }).end("here");

it("asks only loopback when offline, and follows no redirect from there", async () => {
  const { get, seen } = await open(redirecting, { offline: true });
  expect(await get("/on")).toBe("here");
  await expect(get("/")).rejects.toThrow(/HTTP 302/);
  expect(seen).toEqual(["/on", "/"]);
  const fetch = vi.fn();
  vi.stubGlobal("fetch", fetch);
  onTestFinished(() => void vi.unstubAllGlobals());
  await expect(get("http://tides.invalid/")).rejects.toThrow("Tides was not asked, because Assay is offline.");
  expect(fetch).not.toHaveBeenCalled();
});

describe("a secret", () => {
  it("is hidden in a reply that repeats it, also as an address spells it", async () => {
    const secret = "k+7/3 =1";
    const { get } = await open((response, _, { url }) => response.writeHead(401).end(`${secret} in ${url}`));
    await expect(get(`/?${new URLSearchParams({ key: secret })}`, { secrets: [secret] })).rejects.toMatchObject({
      code: "bad_key",
      message: expect.stringContaining("[hidden] in /?key=[hidden]"),
    });
  });

  it.each([
    ['k"7', String.raw`k\"7`],
    ["k/7", String.raw`k\/7`],
  ])("%s is hidden as JSON spells it", async (secret, spelled) => {
    const { get } = await open((response) => response.end(`{"key":"${spelled}"}`));
    expect(await get("/", { secrets: [secret] })).toBe('{"key":"[hidden]"}');
  });

  it("follows no redirect", async () => {
    const { get, seen } = await open(redirecting);
    await expect(get("/", { secrets: ["k-1"] })).rejects.toThrow(/HTTP 302/);
    expect(await get("/", { secrets: [undefined] })).toBe("here");
    expect(seen).toEqual(["/", "/", "/on"]);
  });
});

it("stops reading at the size limit, and does not try again", async () => {
  const { get, seen } = await open((response) => response.end(Buffer.alloc(33 * 1024 ** 2)));
  await expect(get("/")).rejects.toThrow("Tides sent over 32 MB");
  expect(seen).toHaveLength(1);
});
