import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { onTestFinished } from "vitest";
import { startServer } from "../../src/server/start.js";
import { HARVEST, openAssay, scratchFile, scratchFolder } from "./assay.js";

export const KEYS = { ada: "ada-0123456789abcdef", bo: "bo-0123456789abcdef", cy: "cy-0123456789abcdef" };
/** Two who may write, and one who may only read. */
export const TEAM = [`ada:write:${KEYS.ada}`, `bo:write:${KEYS.bo}`, `cy:read:${KEYS.cy}`];
/** Ada reads every channel, Bo two of the sample workspace's three, and Cy none. */
export const CHANNEL_KEYS = [`ada:write:${KEYS.ada}`, `bo:write@product+eng:${KEYS.bo}`, `cy:read@:${KEYS.cy}`];

/** `send("POST /ask", { question }, { as: "ada" })` gives the response. A body that is a plain object goes as JSON. */
export function clientOf(url) {
  return (request, body, { as, headers, ...more } = {}) => {
    const [method, path] = request.split(" ");
    const isJson = body?.constructor === Object;
    return fetch(url + path, {
      method,
      body: isJson ? JSON.stringify(body) : body,
      headers: {
        ...(isJson && { "content-type": "application/json" }),
        ...(as && { authorization: `Bearer ${KEYS[as]}` }),
        ...headers,
      },
      ...more,
    });
  };
}

/** A server in this process, on loopback and on the harvest table unless `data` says otherwise. Closed when the test ends. */
export async function openServer(options = {}) {
  const usual = { timeZone: "UTC", now: () => new Date("2025-11-03T12:00:00Z"), backoffMs: 1, logLevel: "silent" };
  const own = { home: scratchFolder(), data: [scratchFile("harvest.csv", HARVEST)], ...usual, ...options };
  const server = await startServer(own, { host: "127.0.0.1", port: 0 });
  onTestFinished(server.close);
  return { ...server, send: clientOf(server.url) };
}

/** The same, on a home into which an export was ingested. */
export async function openChatServer(options = {}, path = "examples/chat") {
  const home = scratchFolder();
  const assay = await openAssay({ home });
  await assay.ingest(path);
  await assay.close();
  return openServer({ home, ...options });
}

/** `assay serve` as a process of its own. Killed when the test ends. */
export function spawnServer(flags, env = {}, command = ["--import", "tsx", "src/cli/main.ts"]) {
  const args = [...command, "serve", ...flags];
  const child = spawn(process.execPath, args, { env: { ...process.env, ...env } });
  let said = "";
  child.stderr.on("data", (chunk) => (said += chunk));
  const ended = once(child, "close").then(([code]) => ({ code, said }));
  onTestFinished(async () => void (child.kill("SIGKILL") && (await ended)));
  const url = once(createInterface(child.stdout), "line").then(([line]) => line.replace("Listening on ", ""));
  return { child, ended, url };
}
