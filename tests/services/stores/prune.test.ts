import { describe, expect, it } from "vitest";
import { run } from "../../src/cli/run.js";
import { scratchFolder } from "../../support/assay.js";
import { pruneConformance } from "../../support/prune-conformance.js";
import { audited, stockYard, stored } from "../../support/yard.js";

describe("pruning SQLite", () => pruneConformance(() => ({})));

describe("assay prune", () => {
  it("says what it would remove and what it removed, and leaves waste records and their log", async () => {
    const home = scratchFolder();
    const assay = async (...args) => (await run([...args, "--home", home])).out;
    await stockYard(home);
    await assay("Mark shipment S12 as rejected", "--thread", "t");
    await assay("approve", "--thread", "t");
    const removed = `1 thread, 0 server runs, 1 result and 0 expired cache items from ${home}.\n`;
    expect(JSON.parse(await assay("prune", "--older-than", "0.5", "--json"))).toMatchObject({ threads: 0 });
    expect(await assay("prune", "--older-than", "0", "--dry-run")).toBe(`Would remove ${removed}`);
    expect(await assay("prune", "--older-than", "0")).toBe(`Removed ${removed}`);
    expect(await assay("prune", "--older-than", "0")).toContain("0 threads");
    expect([(await stored(home, "shipments"))[0].status, (await audited(home)).length]).toEqual(["rejected", 1]);
  });

  it.each([[[]], [["--older-than", ""]], [["--older-than", "-1"]], [["--older-than", "a week"]]])(
    "refuses %j",
    async (args) => {
      const { code, err } = await run(["prune", "--home", scratchFolder(), ...args]);
      expect([code, err]).toEqual([1, expect.stringContaining("--older-than")]);
    },
  );
});
