import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { MongoClient } from "mongodb";
import { onTestFinished, vi } from "vitest";

const MISSING =
  "These tests need MongoDB. Put mongod on the PATH (conda-forge's package is mongodb), " +
  "or set ASSAY_TEST_MONGODB_URL to a server on which they may create and drop databases.";

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

async function launch(flags) {
  const child = spawn("mongod", flags, { stdio: ["ignore", "pipe", "inherit"] });
  const log = [];
  await new Promise((resolve, reject) => {
    createInterface(child.stdout).on("line", (line) => {
      if (line.includes("Waiting for connections")) resolve();
      else if (/"s":"[EF]"/.test(line)) log.push(line);
    });
    child.on("error", (cause) => reject(new Error(MISSING, { cause })));
    child.on("exit", (code) => reject(new Error(`mongod ended with code ${code}:\n${log.join("\n")}`)));
  });
  return async () => {
    if (child.kill("SIGKILL")) await once(child, "exit");
  };
}

/** `mongod` from the PATH, on loopback, with its data in a temporary folder. */
export async function startMongod({ replicaSet = false, flags = [] } = {}) {
  const port = await freePort();
  const folder = mkdtempSync(join(tmpdir(), "assay-mongodb-"));
  const all = ["--bind_ip", "127.0.0.1", "--port", `${port}`, "--dbpath", folder, "--nounixsocket", ...flags];
  all.push("--wiredTigerCacheSizeGB", "0.5", ...(replicaSet ? ["--replSet", "tests"] : []));
  const remove = () => rmSync(folder, { recursive: true, force: true });
  let kill = await launch(all).catch((error) => {
    remove();
    throw error;
  });
  const url = `mongodb://127.0.0.1:${port}/`;
  async function elected(initiate) {
    const client = new MongoClient(url, { directConnection: true });
    const admin = client.db("admin");
    if (initiate) await admin.command({ replSetInitiate: initiate });
    await vi.waitUntil(async () => (await admin.command({ hello: 1 })).isWritablePrimary, { timeout: 30_000 });
    await client.close();
  }
  if (replicaSet) await elected({ _id: "tests", members: [{ _id: 0, host: `127.0.0.1:${port}` }] });
  return {
    url,
    async restart() {
      await kill();
      kill = await launch(all);
      if (replicaSet) await elected();
    },
    async stop() {
      await kill();
      remove();
    },
  };
}

const given = process.env.ASSAY_TEST_MONGODB_URL;

/** The servers to test on: the one given, or else one of each sort. */
export const MONGODB_SERVERS = given
  ? [{ name: "the given MongoDB", start: async () => ({ url: given, stop: async () => {} }) }]
  : [
      { name: "a standalone MongoDB", start: () => startMongod() },
      { name: "a MongoDB replica set", start: () => startMongod({ replicaSet: true }) },
    ];

/** A database that is dropped when the test ends: its address, and `db`, which stands for another program. */
export function scratchDatabase(server) {
  const [, host, options = ""] = /^([^/]+\/\/[^/?]+)[^?]*(\?.*)?$/.exec(server.url);
  const name = `assay_test_${randomUUID().slice(0, 8)}`;
  const client = new MongoClient(server.url);
  onTestFinished(async () => {
    await client.db(name).dropDatabase();
    await client.close();
  });
  // The database in an address is also where its user is looked up, unless authSource says otherwise.
  const query = new URLSearchParams(options);
  if (client.options.credentials) query.set("authSource", client.options.credentials.source);
  return { url: `${host}/${name}${query.size > 0 ? `?${query}` : ""}`, db: client.db(name), client };
}
