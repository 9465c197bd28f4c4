import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { scratchFile, scratchFolder } from "../../support/assay.js";
import { bellFile, on, run, start } from "./run.js";

const HARVEST_REPORT = "# Harvest\n## Fruit\n- Total weight by crop\n  - only in October 2025\n- List the rows\n";

async function report(questions, { name = "out.md", flags = on() } = {}) {
  const file = join(scratchFolder(), name);
  const ended = await run(["report", scratchFile("questions.md", questions), "--out", file, ...flags]);
  return { ...ended, text: readFileSync(file, "utf8") };
}

describe("assay report", () => {
  it("prints Markdown with text, tables, bars and sources, and asks a follow-up on its question's thread", async () => {
    const file = scratchFile("questions.md", HARVEST_REPORT);
    const { code, out } = await run(["report", file, ...on(), "--now", "2025-11-03T09:30"]);
    const [, whole, october, rows] = out.split(/^###+ /m);
    expect(code).toBe(0);
    expect(out).toMatch(/^# Harvest\n\n_As of Monday 3 November 2025, 09:30 \(UTC\)\._\n\n## Fruit\n/);
    expect(whole).toMatch(/Apples \(320 kg\)[\s\S]*\| Apples \| 320 \| █{16} \|[\s\S]*Source: harvest\.csv/);
    expect(october).toContain("| Pears | 65 |");
    expect(october).not.toContain("Apples");
    expect(rows).toContain("| South | Plums | 2025-10-05 | 35 |\n");
  });

  it("writes one HTML page with a chart for each grouped result, and nothing to run or fetch", async () => {
    const { code, out, text } = await report(HARVEST_REPORT, { name: "out.HTML" });
    expect({ code, out }).toEqual({ code: 0, out: "" });
    expect(text.match(/<svg /g)).toHaveLength(2);
    expect(text.match(/<table/g)).toHaveLength(3);
    expect(text).toMatch(/<pre>SELECT/);
    expect(text).not.toMatch(/<script|<link|src=|href=|url\(/);
  });

  it("keeps the text of the data and of the report's file as text", async () => {
    const flags = on('crop,weight_kg\n"<b>x</b>|[a](b)",5\n"*y*\n# z &lt;",7\n');
    const questions = "# </title><b>T\n## <b>S\n![i](u) <b>\n\n- Total weight by crop\n- <b>what";
    const page = await report(questions, { name: "out.html", flags });
    expect(page.text).not.toMatch(/<b>|&lt;/);
    expect(page.text).toContain("&#60;b&#62;x&#60;/b&#62;|[a](b)");
    const { text } = await report(questions, { flags });
    expect(text).not.toMatch(/(?<!\\)([<[*]|&lt;)|^# z/m);
    expect(text).toContain("| \\<b\\>x\\</b\\>\\|\\[a\\](b) | 5 |");
  });

  it("marks what was not answered, skips its follow-ups, answers the rest and exits 2", async () => {
    const { code, err, text } = await report("- Average ladder height\n  - Total weight\n- Total weight");
    const [head, unclear, skipped, answered] = text.split(/^###+ /m);
    expect(code).toBe(2);
    expect(head).toContain("Not answered in full: 2 of 3 questions.");
    expect(unclear).toMatch(/> Not answered\. .*ladder/);
    expect(skipped).toContain("follows a question that was not answered");
    expect(answered).toContain("500 kg");
    expect(err).toContain("Not answered in full: Average ladder height");
  });

  it("makes no write, even if a follow-up says yes", async () => {
    const rung = join(scratchFolder(), "rung");
    const flags = [...on(), "--specialist", bellFile(rung)];
    const { code, text } = await report("- ring the bell\n  - yes\n- approve", { flags });
    expect(code).toBe(2);
    expect(text).toContain("A report makes no changes, and this asks for one: Ring the yard bell.");
    expect(existsSync(rung)).toBe(false);
  });

  it("says when a table is cut, and draws no chart of it", async () => {
    const rows = Array.from({ length: 230 }, (_, index) => `Bed ${index}a,${index + 1}`);
    const { text } = await report("- Total weight by plot", { flags: on(`plot,weight_kg\n${rows.join("\n")}`) });
    expect(text.match(/^\| Bed/gm)).toHaveLength(200);
    expect(text).toContain("The first 200 of 230 rows.");
    expect(text).not.toContain("█");
  });

  it("writes nothing when it is cancelled", async () => {
    const [began, file] = ["began", "out.md"].map((name) => join(scratchFolder(), name));
    const questions = scratchFile("questions.md", "- wait forever\n- Total weight");
    const { host, ended } = start(["report", questions, "--out", file, "--specialist", bellFile(began), ...on()]);
    await vi.waitUntil(() => existsSync(began), { timeout: 20_000 });
    host.emit("SIGINT");
    expect((await ended).code).toBe(130);
    expect(existsSync(file)).toBe(false);
  });

  it("refuses an --out that is of another kind, in no folder, or its own file", async () => {
    const file = scratchFile("questions.md", HARVEST_REPORT);
    const causes = {
      [`${file}.pdf`]: ".md or .html",
      [`${file}-not/out.md`]: "no folder",
      [file]: "report's questions",
    };
    for (const [out, cause] of Object.entries(causes)) {
      expect(await run(["report", file, "--out", out, ...on()])).toMatchObject({
        code: 1,
        err: expect.stringContaining(cause),
      });
    }
    expect(readFileSync(file, "utf8")).toBe(HARVEST_REPORT);
  });

  it("lists the bundled reports when given no name", async () => {
    expect((await run(["report"])).out).toMatch(/^weekly-briefing +Weekly briefing$/m);
  });
});
