import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { scratchFolder } from "./assay.js";

export const PARTS_SERVER = resolve("tests/support/mcp-server.mjs");

/** An entry for `mcpServers`, and what its server has noted. */
export function partsServer({ env = {}, ...more } = {}) {
  const log = join(scratchFolder(), "log");
  const lines = () => (existsSync(log) ? readFileSync(log, "utf8").trim().split("\n") : []);
  const noted = (field) => lines().flatMap((line) => JSON.parse(line)[field] ?? []);
  const entry = { command: process.execPath, args: [PARTS_SERVER], env: { LOG: log, ...env }, ...more };
  const running = () => noted("pid").filter(isRunning);
  return { entry, log, calls: () => noted("call"), pids: () => noted("pid"), running };
}

/** An orphan that has ended stays listed until the system reaps it. */
function isRunning(pid) {
  try {
    return !execFileSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" }).includes("Z");
  } catch (error) {
    if (error.status === 1) return false;
    throw error;
  }
}
