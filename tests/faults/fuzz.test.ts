import { execFile } from "node:child_process";
import { expect, test } from "vitest";

test("our parsers take any text, however long and repetitive, in 512 MB and bounded time", {
  timeout: 420_000,
}, async () => {
  const args = ["--max-old-space-size=512", "--import", "tsx", "tests/faults/fuzz.ts"];
  const [error, out, err] = await new Promise((resolve) => {
    execFile(process.execPath, args, { timeout: 400_000, killSignal: "SIGKILL" }, (...ended) => resolve(ended));
  });
  expect(error && err.slice(-2000)).toBeNull();
  const parsers = out
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line).parser);
  expect(parsers).toEqual(["line protocol", "references", "figures", "questions"]);
});
