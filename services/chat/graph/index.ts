export { readGraph } from "./read.js";
export { resolveGraph } from "./resolve.js";
export { CHAT, syncGraph } from "./sync.js";
