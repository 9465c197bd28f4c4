import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { chownSync, mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import pg from "pg";

const MISSING = "These tests need PostgreSQL. Put initdb and postgres on the PATH (Debian's package is postgresql).";

/** PostgreSQL will not run as root. */
const ACCOUNT = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : {};

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Runs SQL as another program would, and gives the rows of a single statement. */
export async function runSql(url, text, values) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(text, values).finally(() => client.end())).rows;
}

/** `postgres` from the PATH, on loopback, with its data in a temporary folder. */
export async function startPostgres() {
  const folder = mkdtempSync(join(tmpdir(), "assay-postgres-"));
  if (ACCOUNT.uid) chownSync(folder, ACCOUNT.uid, ACCOUNT.gid);
  const options = { ...ACCOUNT, cwd: folder, env: { PATH: process.env.PATH } };
  try {
    const flags = ["-D", folder, "-U", "assay", "-A", "trust", "-E", "UTF8", "--locale=C.UTF-8", "--no-sync"];
    execFileSync("initdb", flags, { ...options, stdio: "pipe" });
  } catch (cause) {
    rmSync(folder, { recursive: true, force: true });
    throw new Error(MISSING, { cause });
  }
  const port = await freePort();
  let child;
  async function launch() {
    child = spawn("postgres", ["-D", folder, "-h", "127.0.0.1", "-p", `${port}`, "-k", "", "-F"], options);
    const log = [];
    await new Promise((resolve, reject) => {
      createInterface(child.stderr).on("line", (line) => (/ready to accept/.test(line) ? resolve() : log.push(line)));
      child.on("exit", (code) => reject(new Error(`postgres ended with code ${code}:\n${log.join("\n")}`)));
    });
  }
  const halt = async () => void (child.kill("SIGINT") && (await once(child, "exit")));
  await launch();
  const root = `postgres://assay@127.0.0.1:${port}`;
  return {
    /** The address of a new, empty database. */
    async database() {
      const name = `test_${randomUUID().slice(0, 8)}`;
      await runSql(`${root}/postgres`, `CREATE DATABASE ${name}`);
      return `${root}/${name}`;
    },
    halt,
    launch,
    async stop() {
      await halt();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
