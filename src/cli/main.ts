#!/usr/bin/env node
import { setTimeout as sleep } from "node:timers/promises";
import { runProgram } from "./program.js";

/** How long the exit waits for a reader of stderr, which a server may not have. */
const UNREAD_LOG_MS = 2000;

const flushed = (stream: NodeJS.WriteStream) => new Promise((done) => stream.write("", done));

// A reader that has seen enough, such as `head`, is no fault, and must not stop `--out` from being written.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

const code = await runProgram(process.argv.slice(2), process);

// A tool that ignored its cancellation must not keep the process alive, nor may a pipe lose the last of the output.
await flushed(process.stdout);
await Promise.race([flushed(process.stderr), sleep(UNREAD_LOG_MS)]);
process.exit(code);
