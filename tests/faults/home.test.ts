import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { save } from "../../src/cli/out-file.js";
import { AssayError, createAssay } from "../../src/index.js";
import { DEFAULT_USER } from "../../state/user.js";
import { scratchFile, scratchFolder } from "../support/assay.js";
import { ledgerIn } from "../support/ledger.js";
import { openServer } from "../support/server.js";
import { audited, stockYard, stored } from "../support/yard.js";

const original = mkdtempSync(join(tmpdir(), "assay-test-"));
const open = (home) =>
  createAssay({ home, timeZone: "UTC", offline: true, now: () => new Date("2025-11-03T12:00:00Z") });
let weights: string;

const USES = {
  table: (assay) => assay.table(weights),
  ask: (assay) => assay.ask("How many shipments?", { thread: "weights" }),
  approve: (assay) => assay.resume("waiting", { approve: true }),
  people: (assay) => assay.importPeople(scratchFile("people.csv", "name,role\nIda Newcomer,Driver\n")),
  search: (assay) => assay.search("database"),
  ingest: (assay) => assay.ingest("examples/chat-formats/messages.jsonl"),
};

beforeAll(async () => {
  await stockYard(original);
  const assay = await open(original);
  await assay.importPeople("examples/people.csv");
  await assay.ingest("examples/chat");
  await assay.ask("Reject shipment S14", { thread: "done" });
  await assay.resume("done", { approve: true });
  await assay.ask("Reject shipment S12", { thread: "waiting" });
  weights = (await assay.ask("Total weight by carrier", { thread: "weights" })).result;
  await assay.close();
});
afterAll(() => rmSync(original, { recursive: true }));

function copyOfHome() {
  const home = scratchFolder();
  cpSync(original, home, { recursive: true });
  return home;
}

/** All that a user is told, which is never a driver's own error. */
async function told(work): Promise<string> {
  try {
    const { message = "", warnings = [], metadata } = await work;
    expect(metadata?.error_code, message).not.toBe("internal");
    return [message, ...warnings].join(" ");
  } catch (error) {
    if (!(error instanceof AssayError)) throw error;
    expect(error.code, error.message).toBe("storage");
    return error.message;
  }
}

function using(path, work) {
  const sqlite = new Sqlite(path);
  try {
    return work(sqlite);
  } finally {
    sqlite.close();
  }
}

describe("a damaged home names the file and what to do, and leaves it as it is", () => {
  const garbage = (path) => writeFileSync(path, "not a database ".repeat(500));
  function overwritePages(path) {
    const listing = "SELECT pageno FROM dbstat WHERE name != 'sqlite_schema'";
    const [pages, bytes] = [using(path, (sqlite) => sqlite.prepare(listing).pluck().all()), readFileSync(path)];
    for (const page of pages) bytes.fill(0x5a, (page - 1) * 4096, page * 4096);
    writeFileSync(path, bytes);
  }
  function leaveOnlyJournal(path) {
    truncateSync(path);
    garbage(`${path}-wal`);
  }
  const DAMAGE = [
    ["cut in half", (path) => truncateSync(path, statSync(path).size / 2), /is damaged.*Restore/],
    ["emptied beside its journal", leaveOnlyJournal, /is damaged.*Restore/],
    ["garbage", garbage, /is damaged.*Restore/],
    ["garbage past its schema", overwritePages, /is damaged.*Restore/],
    ["of a newer version", (path) => using(path, (db) => db.pragma("user_version = 99")), /newer version.*Upgrade/],
  ];
  const FILES = [
    ["assay.sqlite", "ask"],
    ["waste.sqlite", "ask"],
    ["waste-audit.sqlite", "approve"],
    ["relationships.sqlite", "people"],
    ["chat.sqlite", "search"],
    ["search.sqlite", "search"],
  ];

  async function meet(file, use, damage) {
    const home = copyOfHome();
    damage(join(home, file));
    const bytes = readFileSync(join(home, file));
    const words = await told(open(home).then((assay) => USES[use](assay).finally(assay.close)));
    expect(words).toContain(join(home, file));
    expect(readFileSync(join(home, file)).equals(bytes)).toBe(true);
    return { home, words };
  }

  test("every file of a home is tried here", () => {
    const files = readdirSync(original).filter((name) => !name.endsWith(".lock"));
    expect(files.sort()).toEqual(FILES.map(([file]) => file).sort());
  });

  describe.each(FILES)("%s", (file, use) => {
    test.each(DAMAGE)("%s", async (_, damage, advice) => {
      const { home, words } = await meet(file, use, damage);
      expect(words).toMatch(advice);
      if (file !== "waste.sqlite") expect(await stored(home, "shipments")).toEqual(await stored(original, "shipments"));
    });
  });

  test.each([
    ["chat", "ingest"],
    ["waste", "approve"],
  ])("the lock of %s, which may be deleted", async (part, use) => {
    const lock = readdirSync(original).find((name) => name.startsWith(part) && name.endsWith(".lock"));
    expect((await meet(lock, use, garbage)).words).toContain("delete it");
  });
});

/** A limit on the size of the files that this test's own process may write stands in for a full disk. */
async function withRoomFor(bytes, work) {
  const limit = (soft) => execFileSync("prlimit", [`--pid=${process.pid}`, `--fsize=${soft}:`]);
  limit(bytes);
  try {
    return await work();
  } finally {
    limit("unlimited");
  }
}

describe.runIf(process.platform === "linux")("a full disk", () => {
  test.each([0, 20, 40, 70])("with %i kB left is named, and loses nothing", async (kilobytes) => {
    const home = copyOfHome();
    const assay = await open(home);
    const { rows } = await USES.table(assay);
    await USES.ask(assay);
    // An empty journal has to grow again with each write.
    using(join(home, "assay.sqlite"), (sqlite) => sqlite.pragma("wal_checkpoint(TRUNCATE)"));
    const people = scratchFile("people.csv", "name,role\nIda Newcomer,Driver\n");
    const uses = [USES.approve, USES.ask, USES.ask, USES.ingest, () => assay.importPeople(people)];
    const words = [];
    await withRoomFor(kilobytes * 1000, async () => {
      for (const use of uses) words.push(await told(use(assay)));
    });
    expect(words.join()).toMatch(/disk has space|disk is full/);
    const [{ status }] = await stored(home, "shipments");
    expect(words[0]).toMatch(status === "rejected" ? /(was|may have been) made|^Updated/ : /disk/);

    // With room again, the same Assay carries on.
    expect((await USES.table(assay)).rows).toEqual(rows);
    expect((await USES.ask(assay)).message).toBe("There are 4 shipments.");
    expect((await USES.ingest(assay)).warnings).toEqual([]);
    expect(await USES.search(assay)).not.toEqual([]);
    await assay.close();
    expect((await audited(home))[0]).toMatchObject({ id: "S14", outcome: "done" });
    for (const file of readdirSync(home).filter((name) => name.endsWith(".sqlite"))) {
      expect(using(join(home, file), (sqlite) => sqlite.pragma("integrity_check", { simple: true }))).toBe("ok");
    }
  });

  test("ends a server's wait for a run whose end cannot be stored, which is carried on later", async () => {
    const ledger = ledgerIn(scratchFolder());
    const { runs, send } = await openServer({ specialists: [ledger.specialist] });
    const asked = send("POST /ask", { question: "tally jobheld" });
    await expect.poll(() => ledger.toolsOf("jobheld"), { timeout: 60_000 }).toContain("second");
    const reply = await withRoomFor(2000, async () => {
      ledger.openGate();
      return (await asked).text();
    });
    expect(reply).toMatch(/disk has space.*will be carried on/);
    const ended = async () => (await runs.list({ user: DEFAULT_USER }, { limit: 1 }))[0].status;
    await expect.poll(ended, { timeout: 60_000 }).toBe("done");
  });

  test("leaves the file that an export would have replaced", async () => {
    const out = scratchFile("notes.csv", "the old export");
    await expect(withRoomFor(1000, () => save(out, "new ".repeat(1000)))).rejects.toThrow("the disk is full");
    expect(readFileSync(out, "utf8")).toBe("the old export");
    expect(readdirSync(join(out, ".."))).toEqual(["notes.csv"]);
  });
});
