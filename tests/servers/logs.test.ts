import { once } from "node:events";
import { createInterface } from "node:readline";
import { expect, test } from "vitest";
import { scratchFolder } from "../support/assay.js";
import { clientOf, spawnServer } from "../support/server.js";

test("assay serve logs JSON on stderr, and outlives the reader of its log", async () => {
  const { child, url } = spawnServer(["--port", "0", "--home", scratchFolder()]);
  const logged = once(createInterface(child.stderr), "line");
  const send = clientOf(await url);
  const request_id = (await send("GET /ok")).headers.get("x-request-id");
  expect(JSON.parse((await logged)[0])).toMatchObject({ level: "info", msg: "request", route: "/ok", request_id });

  await once(child.stderr.destroy(), "close");
  for (const _ of [1, 2, 3]) expect((await send("GET /ok")).status).toBe(200);
});

test("a log that nobody reads stops neither the server nor its exit", async () => {
  // The built command, since tsx's compiler shares the pipe and makes it block.
  const { child, url } = spawnServer(["--port", "0", "--home", scratchFolder()], {}, ["dist/src/cli/main.js"]);
  child.stderr.pause();
  const send = clientOf(await url);
  for (let sent = 0; sent < 1500; sent++) await (await send("GET /ok")).text();
  child.kill("SIGTERM");
  expect(await once(child, "exit")).toEqual([0, null]);
});
