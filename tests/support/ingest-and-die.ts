// Ingests an export, and is killed at the named write.

import { ingest } from "../../src/ingest.js";
import { openRuntime } from "../../src/open-runtime.js";
import { watchWrites } from "./chat-writes.js";

const [settings, path, moment] = process.argv.slice(2);
const runtime = await openRuntime(JSON.parse(settings));
const dieAt = (now) => now === moment && process.kill(process.pid, "SIGKILL");
await ingest(watchWrites(runtime, dieAt), path, {});
await runtime.close();
