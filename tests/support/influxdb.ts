import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

const MISSING = "These tests need InfluxDB 1.x. Put influxd on the PATH (Debian's package is influxdb).";
const ADMIN = { name: "keeper", password: "keeper-password" };
const READER = { name: "reader", password: "reader-pässword" };
const LINES_AT_ONCE = 50_000;

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

// Debian's build and InfluxData's name the reporting switch differently.
const configOf = (folder, port, rpcPort, maxRowLimit) => `
reporting-enabled = false
reporting-disabled = true
bind-address = "127.0.0.1:${rpcPort}"
[meta]
dir = "${folder}/meta"
[data]
dir = "${folder}/data"
wal-dir = "${folder}/wal"
query-log-enabled = false
[monitor]
store-enabled = false
[http]
bind-address = "127.0.0.1:${port}"
auth-enabled = true
log-enabled = false
max-row-limit = ${maxRowLimit}
`;

/**
 * `influxd` from the PATH, on loopback, with sign-in on and its data in a temporary folder. `load(database, lines)`
 * writes line protocol, and gives the settings with which Assay reads that database as a read-only user.
 */
export async function startInfluxd({ maxRowLimit = 0 } = {}) {
  const [port, rpcPort] = await freePorts(2);
  const folder = mkdtempSync(join(tmpdir(), "assay-influxdb-"));
  const config = join(folder, "influxdb.conf");
  writeFileSync(config, configOf(folder, port, rpcPort, maxRowLimit));
  const child = spawn("influxd", ["run", "-config", config], { stdio: ["ignore", "ignore", "pipe"] });
  const stop = async () => {
    if (child.pid && child.kill("SIGKILL")) await once(child, "exit");
    rmSync(folder, { recursive: true, force: true });
  };
  const url = `http://127.0.0.1:${port}`;
  const authorization = `Basic ${btoa(`${ADMIN.name}:${ADMIN.password}`)}`;
  const post = async (path, body) => {
    const response = await fetch(`${url}${path}`, { method: "POST", headers: { authorization }, body });
    const text = await response.text();
    if (!response.ok) throw new Error(`influxd answered ${response.status}: ${text}`);
    return text;
  };
  /** Runs one statement as the administrator, and gives its series. */
  const query = async (statement, database = "") => {
    const body = new URLSearchParams({ q: statement, db: database, epoch: "ms" });
    const [{ error, series = [] }] = JSON.parse(await post("/query", body)).results;
    if (error) throw new Error(`influxd refused ${statement}: ${error}`);
    return series;
  };
  try {
    await new Promise((resolve, reject) => {
      let last = "";
      createInterface(child.stderr).on("line", (line) => {
        last = line;
        if (line.includes("Listening for signals")) resolve();
      });
      child.on("error", (cause) => reject(new Error(MISSING, { cause })));
      child.on("exit", (code) => reject(new Error(`influxd ended with code ${code}: ${last}`)));
    });
    await query(`CREATE USER ${ADMIN.name} WITH PASSWORD '${ADMIN.password}' WITH ALL PRIVILEGES`);
    await query(`CREATE USER ${READER.name} WITH PASSWORD '${READER.password}'`);
  } catch (error) {
    await stop();
    throw error;
  }
  return {
    url,
    query,
    stop,
    /** Settings that sign in as a user who may write. */
    admin: { influxUsername: ADMIN.name, influxPassword: ADMIN.password },
    /** `lines` is text or a list of lines, with times in nanoseconds. */
    async load(database, lines) {
      await query(`CREATE DATABASE "${database}"`);
      await query(`GRANT READ ON "${database}" TO ${READER.name}`);
      const all = Array.isArray(lines) ? lines : lines.split("\n");
      for (let start = 0; start < all.length; start += LINES_AT_ONCE)
        await post(`/write?db=${database}`, all.slice(start, start + LINES_AT_ONCE).join("\n"));
      return { influxUrl: url, influxDatabase: database, influxUsername: READER.name, influxPassword: READER.password };
    },
  };
}

/** Without the last digits, which depend on the order in which numbers are added. */
export const rounded = (rows) =>
  rows.map((row) => row.map((cell) => (typeof cell === "number" ? Math.round(cell * 1e6 + 0.123) / 1e6 + 0 : cell)));

/** A proxy on loopback. `rows` holds how many rows the server last sent for each statement. */
export async function countRows(target) {
  const rows = new Map();
  const proxy = createServer(async (request, response) => {
    const address = new URL(request.url, target);
    const reply = await fetch(address, { headers: { authorization: request.headers.authorization } });
    const body = await reply.json();
    const series = body.results?.[0].series ?? [];
    rows.set(address.searchParams.get("q"), series.flatMap(({ values }) => values).length);
    response.writeHead(reply.status).end(JSON.stringify(body));
  }).listen(0, "127.0.0.1");
  await once(proxy, "listening");
  const stop = () => proxy.close().closeAllConnections();
  return { url: `http://127.0.0.1:${proxy.address().port}`, rows, stop };
}
