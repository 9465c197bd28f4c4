import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { scratchFolder } from "../../support/assay.js";
import { bellFile, on, run, runProcess, start } from "./run.js";

function withBell() {
  const marks = join(scratchFolder(), "marks");
  const rings = () => (existsSync(marks) ? readFileSync(marks, "utf8").split("\n").length - 1 : 0);
  return { flags: [...on(), "--specialist", bellFile(marks)], rings };
}

const until = (check) => vi.waitFor(check, { timeout: 30_000 });

describe("approve and refuse", () => {
  it("prints a command that makes the change from another process, once", async () => {
    const { flags, rings } = withBell();
    const asked = await run(["Ring the bell", ...flags]);
    expect(asked).toMatchObject({ code: 4, out: expect.stringContaining("Ring the yard bell.") });
    expect(rings()).toBe(0);

    const [, command] = /^Approve +assay (.*)$/m.exec(asked.out);
    const words = command.match(/'[^']*'|\S+/g).map((word) => word.replaceAll("'", ""));
    expect(await runProcess(words)).toMatchObject({ code: 0, err: "" });
    expect(await run(words)).toMatchObject({ code: 1, err: expect.stringContaining("no change waiting") });
    expect(rings()).toBe(1);
  });

  it("drops a refused change for good", async () => {
    const { flags, rings } = withBell();
    await run(["Ring the bell", ...flags, "--thread", "yard"]);
    expect(await run(["refuse", ...flags, "--thread", "yard"])).toMatchObject({
      code: 0,
      out: expect.stringContaining("refused"),
    });
    expect((await run(["approve", ...flags, "--thread", "yard"])).code).toBe(1);
    expect(rings()).toBe(0);
  });

  it("asks for the thread", async () => {
    expect(await run(["approve"])).toMatchObject({ code: 1, err: expect.stringContaining("--thread") });
  });
});

describe("assay chat", () => {
  it("answers piped questions on one thread, reports each step, and saves the last result", async () => {
    const file = join(scratchFolder(), "last.csv");
    const input = `Total weight by crop\r\n\r\nonly in October 2025\r\n/out ${file}\r\n/quit\r\nTotal weight`;
    const { code, out, err } = await run(["chat", ...on()], { input });
    expect(code).toBe(0);
    expect(out.match(/^> [^/].*/gm)).toEqual(["> Total weight by crop", "> only in October 2025"]);
    expect(err.match(/^step \d+ +db.*: \d rows/gm)).toHaveLength(2);
    expect(readFileSync(file, "utf8")).toMatch(/\nPears,65\nPlums,35\n$/);
  });

  it("forgets the thread at /new", async () => {
    const { out } = await run(["chat", ...on()], { input: "Total weight by crop\n/new\nonly in October 2025\n" });
    expect(out.split("> /new")[1]).not.toMatch(/Pears +65/);
  });

  it("carries on after a bad line, and then exits 1", async () => {
    const result = await run(["chat", ...on()], { input: "/nope\nTotal weight\n" });
    expect(result).toEqual({ code: 1, out: expect.stringContaining("500"), err: expect.stringContaining("/nope") });
  });

  it.each([
    ["YES\n", 1, false],
    ["\n", 0, false],
    ["yes, but later\n", 0, false],
    ["", 0, true],
  ])("takes the reply %j to an approval", async (reply, count, waits) => {
    const { flags, rings } = withBell();
    const { out } = await run(["chat", ...flags], { input: `Ring the bell\n${reply}` });
    expect(rings()).toBe(count);
    expect(out.includes("assay approve")).toBe(waits);
  });

  it("cancels the question at Ctrl-C, takes the next one, and leaves at a Ctrl-C on an empty line", async () => {
    const { flags, rings } = withBell();
    const { host, printed, ended } = start(["chat", ...flags], { tty: 80 });
    host.stdin.write("Wait forever\r");
    await until(() => expect(rings()).toBe(1));
    host.stdin.write("\x03");
    await until(() => expect(printed.err).toContain("cancelled"));
    host.stdin.write("Total weight\r");
    await until(() => expect(printed.out).toMatch(/500[\s\S]*> /));
    host.stdin.write("\x03");
    expect(await ended).toMatchObject({ code: 0, err: expect.stringContaining("--thread") });
  });
});

it("the command that approves a change shows a database's address without its password", async () => {
  const address = "postgres://ann:sesame@127.0.0.1:1/shop";
  const { out, err } = await run(["Ring the bell", ...withBell().flags, "--data", address]);
  expect(out).toContain("--data postgres://ann@127.0.0.1:1/shop");
  expect(out + err).not.toContain("sesame");
});

it("assay ask exits 130 at Ctrl-C", async () => {
  const { flags, rings } = withBell();
  const { host, ended } = start(["Wait forever", ...flags]);
  await until(() => expect(rings()).toBe(1));
  host.emit("SIGINT");
  expect(await ended).toEqual({ code: 130, out: "", err: expect.stringContaining("cancelled") });
});
