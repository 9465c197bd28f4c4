import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import Sqlite from "better-sqlite3";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { openAssay, resultOf, scratchFolder } from "../support/assay.js";
import { audited, stored } from "../support/yard.js";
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
