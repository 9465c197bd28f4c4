import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { PassThrough } from "node:stream";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { runProgram } from "../../../src/cli/program.js";
import { HARVEST, scratchFile, scratchFolder } from "../../support/assay.js";

/** Starts a command in this process. With `tty`, all three streams are a terminal of that width. */
export function start(args, { tty = 0 } = {}) {
  const printed = { out: "", err: "" };
  const stream = () => Object.assign(new PassThrough({ encoding: "utf8" }), tty ? { isTTY: true, columns: tty } : {});
  const host = Object.assign(new EventEmitter(), { stdin: stream(), stdout: stream(), stderr: stream() });
  host.stdout.on("data", (chunk) => (printed.out += chunk));
  host.stderr.on("data", (chunk) => (printed.err += chunk));
  const ended = runProgram(args, host).then(async (code) => {
    await new Promise(setImmediate);
    return { code, ...printed };
  });
  return { host, printed, ended };
}

export function run(args, { input = "", tty = 0 } = {}) {
  const { host, ended } = start(args, { tty });
  host.stdin.end(input);
  return ended;
}

/** Flags for a fresh home and one data file. */
export function on(content = HARVEST, name = "harvest.csv") {
  return ["--data", scratchFile(name, content), "--home", scratchFolder(), "--time-zone", "UTC"];
}

const MAIN = fileURLToPath(new URL("../../../src/cli/main.ts", import.meta.url));
const LOADER = new URL("../../../node_modules/tsx/dist/loader.mjs", import.meta.url).href;

export async function runProcess(args, { cwd = scratchFolder(), env = {} } = {}) {
  const child = spawn(process.execPath, ["--import", LOADER, MAIN, ...args], { cwd, env: { ...process.env, ...env } });
  child.stdin.end();
  const [out, err, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  return { code, out, err };
}

/** A specialist file: "ring the bell" is a write that adds a line to `rung`, and "wait forever" never ends. */
export function bellFile(rung) {
  const source = `
    import { appendFileSync } from "node:fs";
    import { createRequire } from "node:module";
    const { z } = createRequire(${JSON.stringify(MAIN)})("zod");
    const tool = (name, more) => ({ name, description: name, input: z.object({}), ...more });
    const flow = (name, trigger) =>
      ({ name, triggers: [trigger], slots: {}, steps: (params, { firstId }) => [{ id: firstId, tool: name, params }] });
    const mark = () => appendFileSync(${JSON.stringify(rung)}, "ding\\n");
    const table = { columns: [{ name: "bell" }], rows: [["rung"]] };
    export default {
      name: "bell",
      description: "A bell.",
      tools: [
        tool("ring", { effect: "write", preview: () => "Ring the yard bell.", run: () => (mark(), { table }) }),
        tool("wait", { effect: "read", run: () => (mark(), new Promise(() => {})) }),
      ],
      workflows: [flow("ring", "ring the bell"), flow("wait", "wait forever")],
    };`;
  return scratchFile("yard bell.mjs", source);
}
