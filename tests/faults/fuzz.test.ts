import { execFile } from "node:child_process";
import { expect, test } from "vitest";

// The cap is on CPU time, which a busy machine does not use up. The whole run needs about a seventh of it.
const CAPPED = 'ulimit -c 0 && ulimit -t 120 && exec "$0" --max-old-space-size=512 --import tsx tests/faults/fuzz.ts';

test("our parsers take any text, however long and repetitive, in 512 MB and bounded time", {
  timeout: 900_000,
}, async ({ signal }) => {
  const [error, out, err] = await new Promise((resolve) => {
    execFile("sh", ["-c", CAPPED, process.execPath], { signal, killSignal: "SIGKILL" }, (...ended) => resolve(ended));
  });
  expect(error && `Ended by ${error.signal ?? error.code}: ${err.slice(-2000)}`).toBeNull();
  const parsers = out
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line).parser);
  expect(parsers).toEqual(["line protocol", "references", "figures", "questions"]);
});
