// Each figure is a ratio of two measurements made in this run. Usage: npm run bench [-- start overhead speed load prompt waste influx server tree recall chat peers]
import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { createAssay } from "../dist/src/index.js";

const chosen =
  process.argv.length > 2
    ? process.argv.slice(2)
    : ["start", "overhead", "speed", "load", "prompt", "waste", "influx", "server", "tree", "recall", "chat", "peers"];
for (const name of Object.keys(process.env)) if (name.startsWith("AGENT_")) delete process.env[name];
console.log(`Node ${process.version}, ${cpus().length} cores, ${cpus()[0].model}\n`);

for (const bench of chosen) {
  const folder = mkdtempSync(join(tmpdir(), "assay-bench-"));
  try {
    const { run } = await import(`./${bench}.mjs`);
    for (const { name, ratio, target, detail } of await run({ createAssay, folder })) {
      console.log(`${ratio <= target ? "ok  " : "MISS"} ${name}: ${ratio.toFixed(2)}, target ${target} (${detail})`);
      if (!(ratio <= target)) process.exitCode = 1;
    }
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
