#!/usr/bin/env node
import { runProgram } from "./program.js";

// A reader that has seen enough, such as `head`, is no fault, and must not stop `--out` from being written.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

const code = await runProgram(process.argv.slice(2), process);

// A tool that ignored its cancellation must not keep the process alive, nor may a pipe lose the last of the output.
for (const stream of [process.stdout, process.stderr]) await new Promise((flushed) => stream.write("", flushed));
process.exit(code);
