import { load } from "../package.js";

/** DuckDB, loaded on first use. It is CommonJS, and `import` would parse its many files twice. */
export const loadDuck = (): typeof import("@duckdb/node-api") => load("@duckdb/node-api");
