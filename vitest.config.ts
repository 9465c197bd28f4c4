import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: { "assay-graph": fileURLToPath(new URL("src/index.ts", import.meta.url)) } },
  test: {
    maxWorkers: "100%",
    testTimeout: 120_000,
    hookTimeout: 120_000,
    setupFiles: ["tests/support/isolate.ts"],
    projects: [
      {
        extends: true,
        test: { name: "unit", include: ["tests/**/*.test.ts"], exclude: ["tests/{servers,accept}/**"] },
      },
      { extends: true, test: { name: "replies", include: ["tests/accept/**/*.test.ts"] } },
      {
        extends: true,
        test: {
          name: "servers",
          include: ["tests/servers/**/*.test.ts"],
          globalSetup: ["tests/support/neo4j-turns.ts"],
        },
      },
    ],
  },
});
