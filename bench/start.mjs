import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { medians } from "./medians.mjs";

const COMMAND = fileURLToPath(new URL("../dist/src/cli/main.js", import.meta.url));

export async function run() {
  const node = (...args) => execFileSync(process.execPath, args, { stdio: "pipe" });
  const [own, bare] = await medians(
    21,
    () => node(COMMAND, "--help"),
    () => node("--eval", ""),
  );
  const detail = `${own.toFixed(0)} ms against ${bare.toFixed(0)} ms`;
  return [{ name: "assay --help ÷ bare Node", ratio: own / bare, target: 3, detail }];
}
