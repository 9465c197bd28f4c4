// One ingest in a process of its own, so that the peak of memory is its alone.
import { createAssay } from "../dist/src/index.js";

const [home, file] = process.argv.slice(2);
const assay = await createAssay({ home, offline: true, timeZone: "UTC" });
const start = performance.now();
await assay.ingest(file);
await assay.close();
console.log(JSON.stringify({ time: performance.now() - start, bytes: process.resourceUsage().maxRSS * 1024 }));
