import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, test, vi } from "vitest";
import { openAssay, scratchFolder } from "../support/assay.js";
import { audited, stockYard, stored } from "../support/yard.js";

// Each case starts a process from source.
vi.setConfig({ testTimeout: 180_000 });

const BEFORE = ["pending", "in_transit", "pending", "delivered"];
const AFTER = ["rejected", "rejected", "rejected", "delivered"];
const QUESTION = "mark S12, S13 and S14 as rejected";

const open = (home) => openAssay({ home, data: [] });
const statuses = async (home) => (await stored(home, "shipments")).map(({ status }) => status);
const made = async (home) => (await audited(home)).filter(({ outcome }) => outcome === "done").map(({ id }) => id);

/** Asks for the change, and has another process approve it and die at `moment`. */
async function killedAt(moment) {
  const home = scratchFolder();
  await stockYard(home);
  const asker = await open(home);
  expect((await asker.ask(QUESTION, { thread: "t" })).status).toBe("needs_approval");
  await asker.close();
  const args = ["--import", "tsx", "tests/support/approve-and-die.ts", home, moment];
  const [, signal] = await once(spawn(process.execPath, args, { stdio: "inherit" }), "exit");
  expect(signal).toBe("SIGKILL");
  return home;
}

test("killed between approval and write, the change is made once by the next run", async () => {
  const home = await killedAt("approved");
  expect(await statuses(home)).toEqual(BEFORE);
  const assay = await open(home);
  const answer = await assay.resume("t", { approve: true });
  expect(answer).toMatchObject({ status: "answered", message: expect.stringMatching(/^Updated 3 shipment records/) });
  await expect(assay.resume("t", { approve: true })).rejects.toThrow("no change waiting");
  expect([await statuses(home), await made(home)]).toEqual([AFTER, ["S12", "S13", "S14"]]);
});

test.each([
  ["before the first record", "begun", BEFORE, "needs_approval"],
  ["between two records", "midway", BEFORE, "needs_approval"],
  ["after the last record", "written", AFTER, "declined"],
])("killed %s, the data is whole and the write is not repeated", async (_, moment, expected, askedAgain) => {
  const home = await killedAt(moment);
  expect(await statuses(home)).toEqual(expected);
  const assay = await open(home);
  const answer = await assay.resume("t", { approve: true });
  expect(answer).toMatchObject({ status: "failed", message: expect.stringContaining("may have taken effect") });
  expect(await statuses(home)).toEqual(expected);

  // Asking again does what is left, if anything. The next write settles the log.
  const again = await assay.ask(QUESTION, { thread: "t" });
  expect(again.status).toBe(askedAgain);
  if (again.pending) await assay.resume("t", { approve: true });
  await assay.ask("delete contaminant C3", { thread: "t" });
  await assay.resume("t", { approve: true });
  expect([await statuses(home), await made(home)]).toEqual([AFTER, ["S12", "S13", "S14", "C3"]]);
});

test("a new question after the kill is warned that the change may have been made", async () => {
  const assay = await open(await killedAt("written"));
  const { message } = await assay.ask("how many shipments are rejected", { thread: "t" });
  expect(message).toMatch(/\b3\b.*may have been made/s);
});
