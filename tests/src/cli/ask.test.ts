import { linkSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import { HARVEST, MODEL_NAMES, scratchFile, scratchFolder, scriptedServer } from "../../support/assay.js";
import { TEST_KEY } from "../../support/model-server.js";
import { on, run, runProcess } from "./run.js";

const BY_CROP = "Total weight by crop";

describe("assay ask", () => {
  it("is the default command, and prints the answer, its table, its reading, its SQL and its sources", async () => {
    const { code, out, err } = await run([BY_CROP, ...on()]);
    expect({ code, err }).toEqual({ code: 0, err: "" });
    expect(out).toMatch(/^ {2}Apples +320 {2}█{20}$/m);
    expect(out).toMatch(/^Read as +.*weight.*crop/im);
    expect(out).toMatch(/^SQL +SELECT/m);
    expect(out).toMatch(/320 +.*Apples/);
    expect(out).toMatch(/^Source +.*harvest\.csv/m);
  });

  it("takes the question after --data, unquoted, or after files that the shell listed", async () => {
    const bins = scratchFile("bins.csv", "bin,litres\nA,5\nB,7\n");
    const [, harvest, ...rest] = on();
    const { code, out } = await run(["--data", harvest, bins, "Total", "litres", ...rest]);
    expect(code).toBe(0);
    expect(out).toMatch(/^.*\b12\b/);
  });

  it.each(["search volume", "memory usage", "wiki edits", "ingest volume"])(
    "takes %s, unquoted, as a question",
    async (name) => {
      const [, file, ...rest] = on(`host,${name}\nalpha,5\nbeta,7\n`);
      const config = scratchFile("assay.json", JSON.stringify({ data: [file] }));
      for (const source of [
        ["--data", file],
        ["--config", config],
      ]) {
        const { out } = await run([...name.split(" "), "by", "host", ...source, ...rest, "--json"]);
        expect(Object.fromEntries(JSON.parse(out).data[0].rows)).toEqual({ alpha: 5, beta: 7 });
      }
    },
  );

  it.each([
    [["prune"], "--older-than"],
    [["wiki", "out", "--refrsh"], "--refrsh"],
    [["ingest", "examples/chat", "more.zip"], "too many arguments"],
  ])("does not take the faulty command %j as a question", async (args, cause) => {
    expect(await run(args)).toMatchObject({ code: 1, err: expect.stringContaining(cause) });
  });

  it("carries a thread from one command to the next", async () => {
    const flags = [...on(), "--thread", "t", "--json"];
    await run([BY_CROP, ...flags]);
    const { data } = JSON.parse((await run(["only in October 2025", ...flags])).out);
    expect(Object.fromEntries(data[0].rows)).toEqual({ Pears: 65, Plums: 35 });
  });

  it("reads --now in the time zone", async () => {
    const flags = [...on(), "--time-zone", "Pacific/Auckland", "--now", "2025-10-31T23:30", "--json"];
    const answer = JSON.parse((await run(["Total weight last month", ...flags])).out);
    expect(answer.data[0].rows[0]).toContain(400);
    expect(answer.metadata.timestamp).toBe("2025-10-31T10:30:00.000Z");
  });

  it.each([
    ["Total weight in 1999", 0],
    ["Average rainfall by crop", 2],
    ["-5 + 3", 0],
    ["1 / 0", 3],
  ])("ends %j with exit code %i", async (question, code) => {
    expect(await run([question, ...on()])).toMatchObject({ code, err: "" });
  });

  it("prints only the message as a JSON or Markdown document", async () => {
    expect(JSON.parse((await run([BY_CROP, ...on(), "--format", "json"])).out).row_count).toBe(3);
    const { out } = await run([BY_CROP, ...on(), "--format", "markdown"]);
    expect(out).toContain("| Apples |");
    expect(out).not.toContain("█");
  });

  it("shows each call on stderr with --verbose, and keeps stdout for the JSON", async () => {
    const { out, err } = await run([BY_CROP, ...on(), "--verbose", "--json"]);
    expect(JSON.parse(out).status).toBe("answered");
    expect(err).toMatch(/^step \d+ +db · \w+ \{.*crop/m);
    expect(err).toContain('["Apples",320]');
  });

  it.each([[[]], [["--json"]], [["--verbose"]]])("sends no control character of the data, with %j", async (flags) => {
    const data = "crop,weight_kg\nA\x1b[2Jb,5\nC\x9b31m\u202ed,7\nA\x1b[2Jb,1\n";
    const { code, out, err } = await run([BY_CROP, ...on(data), ...flags]);
    expect(code).toBe(0);
    expect(out).toContain("[2J");
    expect((out + err).replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202e]/u);
  });
});

describe("bad input", () => {
  it.each([
    ["an empty question", () => [" ", ...on()], /question/i],
    ["no question", () => on(), /question/],
    ["a question past the limit", () => ["a ".repeat(5000), ...on()], /8,000/],
    ["a missing file", () => [BY_CROP, ...on(), "--data", "nowhere.csv"], /nowhere\.csv/],
    ["an empty file", () => [BY_CROP, ...on("")], /harvest\.csv.*empty/],
    ["a binary file", () => [BY_CROP, ...on(Buffer.from([0, 1, 2, 0, 0, 255, 7, 0, 0, 0, 3]))], /harvest\.csv/],
    ["an empty --data", () => [BY_CROP, "--data", ""], /--data/],
    ["a misspelt flag", () => [BY_CROP, "--dta", "a.csv"], /--dta.*--data/],
    ["an unknown tone", () => [BY_CROP, "--tone", "rude"], /casual/],
    ["a length that is no number", () => [BY_CROP, "--max-length", "short"], /whole number/],
    ["an unknown zone", () => [BY_CROP, ...on(), "--time-zone", "Mars/Base"], /Europe\/Berlin/],
    ["an impossible date", () => [BY_CROP, ...on(), "--now", "2025-02-31"], /--now/],
    ["an unknown provider", () => [BY_CROP, ...on(), "--model", "acme:x"], /acme.*openai/],
    ["an unknown setting", () => [BY_CROP, "--config", scratchFile("c.json", '{"tonne":"casual"}')], /tonne.*tone/],
    ["a missing specialist", () => [BY_CROP, ...on(), "--specialist", "nowhere.mjs"], /nowhere\.mjs/],
    ["a home that is a file", () => [BY_CROP, ...on(), "--home", scratchFile("home", "")], /home/],
  ])("gives one line for %s", async (_, args, cause) => {
    const { code, out, err } = await run(args());
    expect({ code, out }).toEqual({ code: 1, out: "" });
    expect(err).toMatch(/^assay: [^\n]+\n$/);
    expect(err).toMatch(cause);
  });

  it("gives one line for a wrong key, without the key", async () => {
    await scriptedServer("openai", [{ status: 401, body: { error: { message: `Incorrect key ${TEST_KEY}` } } }]);
    const { code, out, err } = await run(["Why do pears ripen indoors?", ...on(), "--model", MODEL_NAMES.openai]);
    expect({ code, out }).toEqual({ code: 1, out: "" });
    expect(err).toMatch(/^assay: [^\n]+OPENAI_API_KEY[^\n]*\n$/);
    expect(err).not.toContain(TEST_KEY);
  });
});

describe("--out", () => {
  it("writes every row, not only those that the answer carries", async () => {
    const rows = Array.from({ length: 300 }, (_, index) => `Crop ${index},${index}\nCrop ${index},1`);
    const out = join(scratchFolder(), "all.CSV");
    const { code, err } = await run([BY_CROP, ...on(`crop,weight_kg\n${rows.join("\n")}`), "--out", out]);
    expect({ code, err }).toEqual({ code: 0, err: `Wrote 300 rows to ${out}.\n` });
    expect(readFileSync(out, "utf8").trim().split("\n")).toHaveLength(301);
  });

  it.each([
    ["itself", (data) => data],
    ["a symbolic link", (data) => linked(symlinkSync, data)],
    ["a hard link", (data) => linked(linkSync, data)],
  ])("never overwrites a data file through %s", async (_, nameFor) => {
    const flags = on();
    const { code, err } = await run([BY_CROP, ...flags, "--out", nameFor(flags[1])]);
    expect({ code, err }).toEqual({ code: 1, err: expect.stringContaining("one of the data files") });
    expect(readFileSync(flags[1], "utf8")).toBe(HARVEST);
  });

  it("never overwrites a file that a data folder links to", async () => {
    const [, file, ...rest] = on();
    const { err } = await run([BY_CROP, "--data", dirname(linked(symlinkSync, file)), ...rest, "--out", file]);
    expect(err).toContain("one of the data files");
  });

  it("writes a chart into a data folder, but no table", async () => {
    const [, file, ...rest] = on();
    const write = (name) => run([BY_CROP, "--data", dirname(file), ...rest, "--out", join(dirname(file), name)]);
    expect(await write("result.csv")).toMatchObject({ code: 1, err: expect.stringContaining("data folder") });
    expect(await write("chart.svg")).toMatchObject({ code: 0 });
    expect(readFileSync(file, "utf8")).toBe(HARVEST);
  });

  it.each([
    ["result.pdf", ".csv, .xlsx, .svg"],
    ["nowhere/result.csv", "no folder"],
  ])("refuses %s before it asks", async (name, cause) => {
    const result = await run([BY_CROP, ...on(), "--out", join(scratchFolder(), name)]);
    expect(result).toEqual({ code: 1, out: "", err: expect.stringContaining(cause) });
  });

  it("leaves the file alone when there is no answer", async () => {
    const out = scratchFile("kept.csv", "kept");
    expect((await run(["Average rainfall", ...on(), "--out", out])).code).toBe(2);
    expect(readFileSync(out, "utf8")).toBe("kept");
  });
});

describe("as a process", () => {
  it("reads .env as Windows saves it, below the shell's variables", async () => {
    const cwd = dirname(scratchFile("my harvest.csv", HARVEST));
    writeFileSync(join(cwd, ".env"), '\ufeffAGENT_DATA="my harvest.csv"\r\nAGENT_TONE=\r\nAGENT_FORMAT=markdown\r\n');
    const { code, out, err } = await runProcess(["Total weight"], { cwd, env: { AGENT_FORMAT: "json" } });
    expect({ code, err }).toEqual({ code: 0, err: "" });
    expect(JSON.parse(out).answer).toContain("500");
  });

  it("exits 1 with no stack trace", async () => {
    const result = await runProcess([BY_CROP], { env: { AGENT_MAX_RETRYS: "1" } });
    expect(result).toEqual({ code: 1, out: "", err: expect.stringMatching(/^assay: .*AGENT_MAX_RETRIES.*\n$/) });
  });
});

function linked(link, target) {
  const path = join(scratchFolder(), "link.csv");
  link(target, path);
  return path;
}
