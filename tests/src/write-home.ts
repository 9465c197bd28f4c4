// Writes a home with something of every kind, to be committed as a format fixture: npx tsx THIS_FILE FOLDER
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { createAssay } from "../../src/index.js";
import { startServer } from "../../src/server/start.js";
import { stockYard } from "../support/yard.js";

const ANN = "ann-0123456789abcdef";
const target = process.argv[2];
mkdirSync(target);
const scratch = mkdtempSync(join(tmpdir(), "assay-fixture-"));
const home = join(scratch, "home");
const options = { home, timeZone: "UTC", now: () => new Date("2025-11-03T12:00:00Z"), offline: true };

function check({ status, message }, wanted = "answered") {
  if (status !== wanted) throw new Error(`Expected ${wanted}, got ${status}: ${message}`);
}

const said = (id, author, day, text) => ({ id, channel: "yard", author, timestamp: `2025-10-${day}T09:00:00Z`, text });
const chat = [
  said("1", "Ines Roth", "01", "We decided to use MySQL for the weighbridge database."),
  said("2", "Omar Diaz", "08", "We decided to use PostgreSQL for the weighbridge database instead of MySQL."),
  said("3", "Omar Diaz", "09", "The gate code is under the blue flowerpot."),
];
writeFileSync(join(scratch, "chat.jsonl"), chat.map((message) => JSON.stringify(message)).join("\n"));

await stockYard(home);
const assay = await createAssay(options);
await assay.importPeople("examples/people.csv");
await assay.ingest(join(scratch, "chat.jsonl"));
await assay.deleteChat({ channel: "yard", message_id: "3" });
check(await assay.ask("Remember that 'heavy' means shipments over 2,000 kg", { thread: "terms" }));
check(await assay.ask("Reject shipment S14", { thread: "done" }), "needs_approval");
check(await assay.resume("done", { approve: true }));
check(await assay.ask("Mark shipment S13 as delivered", { thread: "waiting" }), "needs_approval");
await assay.close();

const server = await startServer(
  { ...options, serveKeys: [`ann:write:${ANN}`], logLevel: "silent" },
  { host: "127.0.0.1", port: 0 },
);
async function send(method, path, body) {
  const headers = { authorization: `Bearer ${ANN}`, "content-type": "application/json" };
  const response = await fetch(server.url + path, { method, headers, body });
  if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
  return response.json();
}
await send("PUT", "/assay/uploads/skips.csv", "colour,volume_litres\nGrün,240\nBlue,1100\n");
check(await send("POST", "/ask", JSON.stringify({ question: "Total shipment weight by carrier", thread: "weights" })));
await send("GET", "/assay/wiki");
await server.close();

for (const name of readdirSync(home).filter((file) => file.endsWith(".sqlite"))) {
  const sqlite = new Sqlite(join(home, name));
  sqlite.prepare("VACUUM INTO ?").run(join(target, name));
  sqlite.close();
}
rmSync(scratch, { recursive: true });
