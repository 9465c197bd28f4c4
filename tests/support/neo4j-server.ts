import { execFile, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import neo4j from "neo4j-driver";

const VERSION = "5.26.30";
const CACHE = fileURLToPath(new URL("../../node_modules/.cache", import.meta.url));
const MISSING =
  "These tests need Neo4j. Put java (17 or 21) and mvn on the PATH, or set ASSAY_TEST_NEO4J_URL " +
  "(and ASSAY_TEST_NEO4J_PASSWORD) to a server whose database is empty.";

const POM = `<project><modelVersion>4.0.0</modelVersion>
<groupId>assay</groupId><artifactId>test-server</artifactId><version>1</version>
<dependencies><dependency>
<groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>${VERSION}</version>
</dependency></dependencies></project>`;

const CONFIGURATION = `
dbms.usage_report.enabled=false
client.allow_telemetry=false
server.bolt.telemetry.enabled=false
server.default_listen_address=127.0.0.1
server.bolt.enabled=true
server.http.enabled=false
server.https.enabled=false
server.memory.pagecache.size=64m
db.tx_log.preallocate=false
db.transaction.monitor.check.interval=100ms
dbms.security.auth_max_failed_attempts=0
`;

const QUICK_START = ["-Xmx768m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xverify:none"];

/** The server's jars, which Maven fetches once. The folder appears whole or not at all. */
async function jars() {
  const folder = join(CACHE, `neo4j-${VERSION}`);
  if (existsSync(folder)) return folder;
  mkdirSync(CACHE, { recursive: true });
  const project = mkdtempSync(`${folder}-`);
  try {
    writeFileSync(join(project, "pom.xml"), POM);
    await promisify(execFile)("mvn", ["-B", "-q", "dependency:copy-dependencies"], { cwd: project });
    if (!existsSync(folder)) renameSync(join(project, "target", "dependency"), folder);
    return folder;
  } catch (cause) {
    throw new Error(`${MISSING}\nmvn failed: ${cause.stdout || cause.message}`, { cause });
  } finally {
    rmSync(project, { recursive: true, force: true });
  }
}

/** Runs Cypher as another program would, and gives the rows. */
export async function runCypher({ neo4jUrl, neo4jUsername, neo4jPassword }, text, params = {}) {
  const token = neo4jPassword && neo4j.auth.basic(neo4jUsername, neo4jPassword);
  const driver = neo4j.driver(neo4jUrl, token, { telemetryDisabled: true, disableLosslessIntegers: true });
  try {
    const session = driver.session(text.startsWith("ALTER") ? { database: "system" } : {});
    return (await session.run(text, params)).records.map((record) => record.toObject());
  } finally {
    await driver.close();
  }
}

/** Neo4j Community on loopback, with a password, and with its data in a temporary folder. */
export async function startNeo4j(port) {
  const classes = join(await jars(), "*");
  const home = mkdtempSync(join(tmpdir(), "assay-neo4j-"));
  const addresses = ["listen", "advertised"].map((name) => `server.bolt.${name}_address=127.0.0.1:${port}\n`);
  writeFileSync(join(home, "neo4j.conf"), CONFIGURATION + addresses.join(""));
  const main = ["org.neo4j.server.CommunityEntryPoint", `--home-dir=${home}`, `--config-dir=${home}`, "--console-mode"];
  const child = spawn("java", [...QUICK_START, "-cp", classes, ...main], { cwd: home });
  const kill = () => child.pid !== undefined && child.kill("SIGKILL");
  process.once("exit", kill);
  async function stop() {
    if (kill()) await once(child, "exit");
    rmSync(home, { recursive: true, force: true });
  }
  const settings = { neo4jUrl: `bolt://127.0.0.1:${port}`, neo4jUsername: "neo4j", neo4jPassword: randomUUID() };
  try {
    const log = [];
    await new Promise((resolve, reject) => {
      for (const stream of [child.stdout, child.stderr])
        createInterface(stream).on("line", (line) => (/ Started\.$/.test(line) ? resolve() : log.push(line)));
      child.on("error", (cause) => reject(new Error(MISSING, { cause })));
      child.on("close", (code) => reject(new Error(`Neo4j ended with code ${code}:\n${log.join("\n")}`)));
    });
    const change = "ALTER CURRENT USER SET PASSWORD FROM 'neo4j' TO $password";
    await runCypher({ ...settings, neo4jPassword: "neo4j" }, change, { password: settings.neo4jPassword });
    return { settings, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** The tests erase the database, so one that holds anything is refused. */
export async function givenNeo4j({ ASSAY_TEST_NEO4J_URL, ASSAY_TEST_NEO4J_USERNAME, ASSAY_TEST_NEO4J_PASSWORD }) {
  const settings = {
    neo4jUrl: ASSAY_TEST_NEO4J_URL,
    neo4jUsername: ASSAY_TEST_NEO4J_USERNAME ?? "neo4j",
    neo4jPassword: ASSAY_TEST_NEO4J_PASSWORD,
  };
  const held = await runCypher(settings, "MATCH (n) RETURN 1 LIMIT 1");
  if (held.length > 0) throw new Error("The database at ASSAY_TEST_NEO4J_URL must be empty: the tests erase it.");
  return { settings, stop: async () => {} };
}
