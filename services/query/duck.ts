import { createRequire } from "node:module";

/** DuckDB, loaded on first use. It is CommonJS, and `import` would parse its many files twice. */
export const loadDuck = (): typeof import("@duckdb/node-api") => createRequire(import.meta.url)("@duckdb/node-api");
