import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { parseOutline } from "../../../services/reports/outline.js";
import { loadReport } from "../../../services/reports/saved.js";
import { scratchFile, scratchFolder } from "../../support/assay.js";

const CLEAN =
  "# Ernte für Köln\n\nOur notes.\n\n## Fruit\n\n- Total weight by crop\n  - only pears\n- How many fields\n";
const question = (text, follows = false) => ({ type: "question", text, follows });
const OUTLINE = {
  title: "Ernte für Köln",
  items: [
    { type: "text", text: "Our notes." },
    { type: "section", text: "Fruit" },
    question("Total weight by crop"),
    question("only pears", true),
    question("How many fields"),
  ],
};

describe("a report's file", () => {
  it.each([
    ["clean", CLEAN],
    ["with a byte-order mark and CRLF", `\ufeff${CLEAN.replaceAll("\n", "\r\n")}`],
    ["in UTF-16", Buffer.from(`\ufeff${CLEAN}`, "utf16le")],
    ["in Windows-1252", Buffer.from(CLEAN, "latin1")],
    ["with no blank lines", CLEAN.replaceAll("\n\n", "\n")],
    ["with tabs and stars", CLEAN.replace("  - ", "\t- ").replaceAll("- ", "* ")],
    ["numbered", CLEAN.replaceAll("- ", "1. ")],
    ["with no space after its marks", CLEAN.replaceAll(/([#-]) /g, "$1")],
    ["indented whole", CLEAN.replaceAll(/^/gm, "    ")],
    ["with a stray space before a question", CLEAN.replace("- How", " - How")],
    ["with wrapped lines and a rule", `${CLEAN.replace("by crop", "\n  by crop").replace("Our ", "Our\n")}\n---\n`],
  ])("reads the same %s", async (_, content) => {
    expect((await loadReport(scratchFile("harvest.txt", content))).outline).toEqual(OUTLINE);
  });

  it("starts a thread with the first question of a section, however it is indented", () => {
    expect(parseOutline("- a\n## B\n    - b", "f").items.at(-1)).toEqual(question("b"));
  });

  it.each([
    ["# Title\nHow many fields?", /has no question/],
    ["- How many fields?\nHow many crops?", /^Line 2 of .* straight after a question/],
    ["- How many fields?\n-\n", /^Line 2 of .* nothing after "-"/],
    ["- a\n".repeat(201), /201 questions.*at most 200/],
    ["x".repeat(1024 ** 2 + 1), /over 1 MB/],
    [Buffer.from("PK\x03\x04\x14\0\0\0\n- a"), /not text/],
  ])("refuses bad file %#, and names the cause", async (content, message) => {
    await expect(loadReport(scratchFile("bad.md", content))).rejects.toThrow(message);
  });

  it("lists the bundled reports for a name that is neither one of them nor a file", async () => {
    for (const name of ["weekly", scratchFolder()]) await expect(loadReport(name)).rejects.toThrow(/weekly-briefing/);
  });

  it("keeps every question as typed, and in order", () => {
    const text = fc.string({ minLength: 1 }).filter((it) => it === it.trim());
    const questions = fc.array(fc.tuple(text, fc.boolean()), { maxLength: 20 });
    const property = fc.property(questions, (rest) => {
      const lines = rest.map(([words, follows]) => `${follows ? "  " : ""}- ${words}`);
      const { items } = parseOutline(["- first", ...lines].join("\n"), "f");
      expect(items.slice(1)).toEqual(rest.map(([words, follows]) => question(words, follows)));
    });
    fc.assert(property, { seed: 5, numRuns: 200 });
  });
});
