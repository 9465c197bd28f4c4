import { once } from "node:events";
import { get } from "node:http";
import { expect, test } from "vitest";
import { scratchFolder } from "../support/assay.js";
import { spawnServer } from "../support/server.js";
import { USUAL } from "../support/waste-tools.js";

test("serves on loopback, stops when told, and keeps its records for the next start", async () => {
  const flags = ["--port", "0", "--home", scratchFolder()];
  const first = spawnServer(flags, { AGENT_LOG_LEVEL: "error" });
  const url = await first.url;
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  const post = (body) => fetch(`${url}/api/facilities`, { method: "POST", body });
  expect((await post(JSON.stringify(USUAL.facilities))).status).toBe(201);
  expect((await post(" ".repeat(2 ** 20 + 1))).status).toBe(413);
  const [foreign] = await once(get(`${url}/health`, { headers: { host: "site.example" } }), "response");
  expect(foreign.resume().statusCode).toBe(403);

  const taken = await spawnServer(["--port", new URL(url).port, "--home", scratchFolder()]).ended;
  expect(taken).toEqual({ code: 1, said: expect.stringMatching(/^assay: Cannot listen .* in use.*--port.*\n$/) });
  first.child.kill("SIGTERM");
  expect(await first.ended).toEqual({ code: 0, said: "" });

  const again = `${await spawnServer(flags, { AGENT_SERVE_KEY: "open-sesame" }).url}/api/facilities`;
  expect((await fetch(again)).status).toBe(401);
  const reply = await fetch(again, { headers: { authorization: "Bearer open-sesame" } });
  expect((await reply.json()).data).toEqual([USUAL.facilities]);
});
