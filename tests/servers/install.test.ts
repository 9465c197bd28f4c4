import { execFile } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { HARVEST, scratchFolder } from "../support/assay.js";

test("the packed package installs in an empty folder, where its command and its graph work", async () => {
  const cwd = scratchFolder();
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_(package|lifecycle)/.test(name)),
  );
  const run = async (command, ...args) => (await promisify(execFile)(command, args, { cwd, env })).stdout;
  await run("npm", "pack", "--ignore-scripts", process.cwd());
  const [tarball] = readdirSync(cwd);
  writeFileSync(join(cwd, "package.json"), '{"type": "module"}');
  writeFileSync(join(cwd, "harvest.csv"), HARVEST);
  await run("npm", "install", "--no-audit", `./${tarball}`);

  expect(await run("npx", "--no", "assay", "ask", "Total weight", "--data", "harvest.csv")).toContain("500 kg");
  const program = `import { graph } from "assay-graph";
    console.log((await graph.invoke({ query: "How many facilities are there?" })).answer.message);`;
  expect(await run(process.execPath, "--input-type=module", "-e", program)).toContain("5 facilities");
  expect(await run("npx", "--no", "assay", "report", "contract-watch")).toContain("# Contract watch");
}, 600_000);
