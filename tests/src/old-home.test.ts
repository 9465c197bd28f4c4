import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import Sqlite from "better-sqlite3";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { openAssay, resultOf, scratchFile, scratchFolder } from "../support/assay.js";
import { openServer } from "../support/server.js";
import { audited, stored, YARD } from "../support/yard.js";
import { run } from "./cli/run.js";

const DUMPS = fileURLToPath(new URL("old-home", import.meta.url));
const WEIGHTS = "c4dd2ca02d4b425d-0";

/** S14 was rejected, ann's thread "weights" asked for the weight by carrier, and "waiting" asked to deliver S13. */
function oldHome() {
  const home = scratchFolder();
  for (const name of readdirSync(DUMPS)) {
    new Sqlite(join(home, `${name}ite`)).exec(readFileSync(join(DUMPS, name), "utf8")).close();
  }
  return home;
}

describe("a home that an earlier release wrote", () => {
  it("gives its table, takes a follow-up, makes its waiting change, and adds to its audit log", async () => {
    const home = oldHome();
    const assay = await openAssay({ home, data: [] });
    expect((await assay.table(WEIGHTS, { user: "ann" })).rows).toEqual([
      ["Otter Haulage", 4200],
      ["Stoat & Co.", 800],
    ]);
    await expect(assay.table(WEIGHTS)).rejects.toThrow("There is no result");

    const followUp = await assay.ask("only the rejected ones", { thread: "weights", user: "ann" });
    expect(resultOf(followUp).rows).toEqual([["Otter Haulage", 800]]);

    expect((await assay.resume("waiting", { approve: true })).status).toBe("answered");
    const statuses = (await stored(home, "shipments")).map(({ id, status }) => `${id} ${status}`);
    expect(statuses).toEqual(["S12 pending", "S13 delivered", "S14 rejected", "S15 delivered"]);
    expect(await audited(home)).toMatchObject([
      { number: 1, id: "S14", before: { status: "pending" }, after: { status: "rejected" }, outcome: "done" },
      { number: 2, id: "S13", before: { status: "in_transit" }, after: { status: "delivered" }, outcome: "done" },
    ]);
  });

  it("can be pruned", async () => {
    // Whatever this machine's clock says, it is now later than when the home was written.
    vi.useFakeTimers({ now: new Date("2100-01-01"), toFake: ["Date"] });
    onTestFinished(() => void vi.useRealTimers());
    const { out } = await run(["prune", "--older-than", "0", "--json", "--home", oldHome()]);
    expect(JSON.parse(out)).toMatchObject({ threads: 2, results: 1 });
  });
});

/** `write-home.ts` wrote it, and says what was done to it. */
describe("the home of release 0.1.0", () => {
  const FIXTURE = fileURLToPath(new URL("home-0.1.0", import.meta.url));
  function copy() {
    const home = scratchFolder();
    cpSync(FIXTURE, home, { recursive: true });
    return home;
  }
  const rowsOf = async (assay, question, options) => resultOf(await assay.ask(question, options))?.rows;

  it("gives its waste records, waiting change, memory, people and chat", async () => {
    const home = copy();
    const assay = await openAssay({ home, data: [] });
    for (const [kind, records] of Object.entries(YARD)) {
      const now = records.map((record) => (record.id === "S14" ? { ...record, status: "rejected" } : record));
      expect(await stored(home, kind)).toMatchObject(now);
    }
    expect((await assay.resume("waiting", { approve: true })).status).toBe("answered");
    expect(await audited(home)).toMatchObject([
      { number: 1, id: "S14", before: { status: "pending" }, after: { status: "rejected" } },
      { number: 2, id: "S13", before: { status: "in_transit" }, after: { status: "delivered" } },
    ]);

    expect(await rowsOf(assay, "How many heavy shipments?")).toEqual([[1]]);
    const recalled = await rowsOf(assay, "What did I ask about carriers?", { user: "ann" });
    expect(recalled.map(([, question]) => question)).toEqual(["Total shipment weight by carrier"]);
    expect((await assay.ask("Who reports to Ben Osei?")).message).toContain("Dev Rao");

    expect((await assay.search("weighbridge")).map(({ message_id }) => message_id).sort()).toEqual(["1", "2"]);
    const decided = await assay.ask("What did we decide about the weighbridge database?");
    expect(decided.message).toMatch(/PostgreSQL.*superseded/is);
    const deleted = { id: "3", channel: "yard", author: "Omar Diaz", timestamp: "2025-10-09", text: "The flowerpot." };
    await assay.ingest(scratchFile("again.jsonl", JSON.stringify(deleted)));
    expect(await assay.search("flowerpot")).toEqual([]);
  });

  it("serves its thread, run, result, upload and wiki to their user", async () => {
    const { send } = await openServer({
      home: copy(),
      data: [],
      now: () => new Date("2025-11-03T13:00:00Z"),
      serveKeys: ["ann:write:ann-0123456789abcdef"],
    });
    const as = { headers: { authorization: "Bearer ann-0123456789abcdef" } };
    const get = async (path) => (await send(`GET /assay/${path}`, undefined, as)).json();
    const ask = async (question, thread) => resultOf(await (await send("POST /ask", { question, thread }, as)).json());

    expect((await get("threads")).threads).toMatchObject([{ id: "weights" }]);
    const [turn] = (await get("threads/weights")).turns;
    expect(await get(`runs/${turn.run}`)).toMatchObject({
      status: "done",
      question: "Total shipment weight by carrier",
    });
    expect((await get(`results/${turn.answer.result}`)).rows).toEqual([
      ["Otter Haulage", 4200],
      ["Stoat & Co.", 800],
    ]);
    expect((await ask("only the rejected ones", "weights")).rows).toEqual([["Otter Haulage", 800]]);

    expect((await get("uploads")).uploads).toMatchObject([{ name: "skips.csv", bytes: 41 }]);
    expect((await ask("Total volume by colour")).rows).toEqual([
      ["Blue", 1100],
      ["Grün", 240],
    ]);

    // The wiki follows from the messages, and a release that writes its pages otherwise makes it again.
    const { pages } = await get("wiki");
    const texts = await Promise.all(pages.map(async ({ path }) => (await get(`wiki/${path}`)).markdown));
    expect(texts.join()).toContain("PostgreSQL for the weighbridge database");
  });

  it("holds no path of the machine that wrote it, and nothing of the deleted message", () => {
    for (const name of readdirSync(FIXTURE))
      expect(readFileSync(join(FIXTURE, name), "latin1")).not.toMatch(/\/(tmp|home|work|root|Users)\/|flowerpot/);
  });
});
