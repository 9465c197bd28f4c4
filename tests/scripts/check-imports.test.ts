import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../support/assay.js";

test("the import check names each import that runs the wrong way, and no other", () => {
  const root = scratchFolder();
  const files = {
    "src/fine.ts": 'import "../nodes/specialists/a/index.js";',
    "services/up.ts": 'await import("../nodes/bind.js");',
    "nodes/specialists/a/index.ts": 'import type { B } from "../b/index.js"; import "./own.js";',
  };
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  const { status, stderr } = spawnSync(process.execPath, ["scripts/check-imports.mjs", root], { encoding: "utf8" });
  expect(status).toBe(1);
  expect(stderr.match(/^\S+ imports \S+/gm)).toEqual([
    "nodes/specialists/a/index.ts imports ../b/index.js:",
    "services/up.ts imports ../nodes/bind.js:",
  ]);
});
