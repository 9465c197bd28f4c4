import { describe, expect, test } from "vitest";
import { openAssay, openWithModel, scratchFile } from "../support/assay.js";

const spansHold = ({ message, figures }) =>
  figures.length > 0 &&
  figures.every(({ text, start, end, supported }) => supported && message.slice(start, end) === text);

describe("the summarizer", () => {
  test.each(["plain", "markdown", "json"].flatMap((f) => ["professional", "technical", "casual"].map((t) => [f, t])))(
    "traces each figure in %s, %s",
    async (format, tone) => {
      const answer = await (await openAssay()).ask("Total weight by crop", { context: { format, tone } });
      expect(answer.quality).toEqual({ score: 10, verdict: "pass", retries: 0 });
      expect(spansHold(answer)).toBe(true);
    },
  );

  test("gives JSON that parses", async () => {
    const { message } = await (await openAssay({ format: "json" })).ask("Total weight by crop");
    expect(JSON.parse(message)).toMatchObject({ status: "answered", row_count: 3, rows: [{ crop: "Apples" }, {}, {}] });
  });

  test("keeps the data's text as text in Markdown", async () => {
    const data = [scratchFile("links.csv", "name,clicks\n[a](b) <img>,5\nx|y,3\n")];
    const { message } = await (await openAssay({ data, format: "markdown" })).ask("Total clicks by name");
    expect(message).toContain("| \\[a\\](b) \\<img\\> | 5 |");
    expect(message).toContain("| x\\|y | 3 |");
  });

  test("shortens by whole sentences, and warns when even one is too long", async () => {
    const assay = await openAssay();
    const ask = (maxLength) => assay.ask("Total weight by crop", { context: { maxLength } });
    const whole = await ask(2000);
    const [short, tiny] = [await ask(whole.message.length - 1), await ask(20)];
    expect(short.message.length).toBeLessThan(whole.message.length);
    for (const answer of [short, tiny]) expect(answer.message).toMatch(/Apples.*320 kg.*\.$/);
    expect(tiny.warnings.join(" ")).toContain("over the maximum length");
  });
});

describe("the analyzer", () => {
  async function findings(values, question) {
    const lines = values.map(
      (value, index) => `2025-${String(index + 1).padStart(2, "0")}-15,Bay ${"ABCDEFGHIJKL"[index]},${value}`,
    );
    const assay = await openAssay({ data: [scratchFile("bays.csv", `date,bay,weight_kg\n${lines.join("\n")}\n`)] });
    const { insights, anomalies } = (await assay.ask(question)).analysis;
    return [...insights, ...anomalies].map(({ type, entities }) => [type, ...entities]);
  }

  test("does not call a partial month an outlier", async () => {
    const days = Array.from({ length: 275 }, (_, day) =>
      new Date(Date.UTC(2025, 0, 1 + day)).toISOString().slice(0, 10),
    );
    const data = [scratchFile("days.csv", `date,weight_kg\n${days.map((day) => `${day},10`).join("\n")}\n`)];
    const { analysis, message } = await (await openAssay({ data })).ask("Total weight by month");
    expect(message).toContain("October 2025 is a partial month");
    expect(analysis.anomalies).toEqual([]);
  });

  test.each([
    ["a dominant group", [900, 40, 30, 30], "Total weight by bay", [["dominant_group", "Bay A"]]],
    ["an outlier", [50, 52, 49, 51, 50, 48, 5, 50, 51, 49], "Average weight by bay", [["outlier", "Bay G"]]],
    ["a trend", [10, 21, 29, 42, 50, 61], "Total weight by month", [["trend"]]],
    ["nothing in even data", [50, 55, 45, 52, 48, 51], "Total weight by month", []],
  ])("finds %s", async (_, values, question, expected) => {
    expect(await findings(values, question)).toEqual(expected);
  });
});

describe("a model's insights", () => {
  async function ask(reply) {
    const data = [scratchFile("bays.csv", "bay,weight_kg\nEast,900\nWest,40\nNorth,30\nSouth,20\n")];
    const { assay } = await openWithModel([reply], { data, planner: "auto", modelInsights: true, maxAttempts: 1 });
    return assay.ask("Total weight by bay");
  }

  test("are kept only if they rest on traced figures", async () => {
    const texts = ["South is the lightest, at 20 kg.", "West is next, at 77 kg.", "East is badly run."];
    const { analysis, message } = await ask({ findings: texts.map((text) => ({ text, confidence: 0.9 })) });
    expect(analysis.insights.map(({ type }) => type)).toEqual(["dominant_group", "model"]);
    expect(message).toContain(texts[0]);
  });

  test("leave the rules' findings standing when the model fails", async () => {
    const answer = await ask({ status: 503 });
    expect(answer).toMatchObject({ status: "answered", analysis: { insights: [{ type: "dominant_group" }] } });
  });
});
