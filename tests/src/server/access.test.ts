import { once } from "node:events";
import { get } from "node:http";
import { describe, expect, test } from "vitest";
import { startServer } from "../../../src/server/start.js";
import { scratchFolder } from "../../support/assay.js";
import { KEYS, openServer, TEAM } from "../../support/server.js";
import { USUAL } from "../../support/waste-tools.js";

const CHANGE = "Mark shipment S3 as rejected";
const bodyOf = async (reply) => (await reply).json();
const statusOf = async (reply) => (await reply).status;

describe("starting", () => {
  const start = (options, host = "127.0.0.1", port = 0) =>
    startServer({ home: scratchFolder(), ...options }, { host, port });

  test("beyond loopback, or under a public name, needs keys", async () => {
    await expect(start({}, "0.0.0.0")).rejects.toThrow("AGENT_SERVE_KEYS");
    await expect(start({ allowedHosts: ["assay.example"] })).rejects.toThrow("AGENT_SERVE_KEYS");
  });

  test("the server will not be its own waste store", async () => {
    await expect(start({ wasteApiUrl: "http://localhost:4000/api" }, "127.0.0.1", 4000)).rejects.toThrow("own address");
  });

  test.each([
    [["ada:write:short"], "16 characters"],
    [[`ada:admin:${KEYS.ada}`], "USER:read:KEY"],
    [[`ada:write:${KEYS.ada}`, `bo:read:${KEYS.ada}`], "listed twice"],
    [[`ada:read@eng+:${KEYS.ada}`], "USER:ROLE@CHANNEL+CHANNEL:KEY"],
    [[`ada:read@eng:${KEYS.ada}`, `ada:write:${KEYS.bo}`], "limited to different channels"],
    [[`local:read@eng:${KEYS.ada}`], "Give that key another user"],
  ])("the keys %j are refused without being shown", async (serveKeys, cause) => {
    const { message } = await start({ serveKeys }).catch((error) => error);
    expect(message).toContain(cause);
    expect(message).not.toMatch(/short|0123456789/);
  });
});

test("a listed host is taken, with its pages, and no other", async () => {
  const { url } = await openServer({ serveKeys: TEAM, allowedHosts: ["Assay.example"] });
  const status = async (headers) => (await once(get(`${url}/health`, { headers }), "response"))[0].resume().statusCode;
  expect(await status({ host: "assay.example", origin: "https://assay.example" })).toBe(200);
  expect(await status({ origin: "https://assay.example" })).toBe(200);
  expect(await status({ host: "other.example" })).toBe(403);
  expect(await status({ host: "other.example", "x-forwarded-host": "assay.example" })).toBe(403);
  expect(await status({ host: "assay.example", origin: "https://other.example" })).toBe(403);
});

test("the descriptions stay open under the single key, and only there", async () => {
  expect(await statusOf((await openServer({ serveKey: "open sesame" })).send("GET /swagger.json"))).toBe(200);
  expect(await statusOf((await openServer({ serveKeys: TEAM })).send("GET /swagger.json"))).toBe(401);
});

test("a read key asks and reads, and changes nothing by any way", async () => {
  const { send } = await openServer({ data: [], serveKeys: [...TEAM, "ada:read:ada-reads-0123456789"] });
  const refused = { status: "declined", message: expect.stringContaining("can only read") };
  expect(await bodyOf(send("POST /ask", { question: CHANGE }, { as: "cy" }))).toMatchObject(refused);
  expect(await statusOf(send("POST /api/facilities", { ...USUAL.facilities }, { as: "cy" }))).toBe(403);
  expect(await statusOf(send("POST /api/reset", { confirm: true }, { as: "cy" }))).toBe(403);
  expect(await bodyOf(send("GET /api/facilities", undefined, { as: "cy" }))).toMatchObject({ count: 0 });

  const asked = await bodyOf(send("POST /ask", { question: CHANGE, thread: "t" }, { as: "ada" }));
  expect(asked.status).toBe("needs_approval");
  const headers = { "x-api-key": "ada-reads-0123456789" };
  expect(await statusOf(send("POST /assay/threads/t/decision", { approve: true }, { headers }))).toBe(403);
  expect((await bodyOf(send("POST /assay/threads/t/decision", { approve: true }, { as: "ada" }))).status).toBe(
    "answered",
  );
});

test("one user's excess gets 429, and costs no other user and no health check", async () => {
  const { send } = await openServer({ serveKeys: TEAM, requestsPerMinute: 2 });
  const list = (as) => send("GET /api/facilities", undefined, { as });
  expect([await statusOf(list("ada")), await statusOf(list("ada"))]).toEqual([200, 200]);
  const third = await list("ada");
  expect(third.status).toBe(429);
  expect(Number(third.headers.get("retry-after"))).toBeGreaterThan(0);
  expect([await statusOf(list("bo")), await statusOf(send("GET /ready"))]).toEqual([200, 200]);
});

test.each(["/ask", "/graphql", "/mcp", "/runs/wait", "/api/facilities"])("%s answers 413 above 1 MB", async (path) => {
  const { app } = await openServer();
  const body = new Blob([" ".repeat(2 ** 20 + 1)]).stream();
  expect(await statusOf(app.request(path, { method: "POST", body, duplex: "half" }))).toBe(413);
});

test("a NUL in an address is the caller's fault", async () => {
  expect(await statusOf((await openServer()).send("GET /assay/threads/a%00b"))).toBe(400);
});
