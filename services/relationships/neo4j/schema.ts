import { setTimeout as sleep } from "node:timers/promises";
import { Neo4jError } from "neo4j-driver";
import type { Connection } from "./connection.js";
import { ENTITY, GROUP, KEY } from "./layout.js";

const SCHEMA = [
  `CREATE CONSTRAINT assay_key IF NOT EXISTS FOR (n:${ENTITY}) REQUIRE n.${KEY} IS UNIQUE`,
  "CREATE CONSTRAINT assay_space IF NOT EXISTS FOR (n:AssaySpace) REQUIRE n.name IS UNIQUE",
  `CREATE INDEX assay_group IF NOT EXISTS FOR (n:${ENTITY}) ON (n.${GROUP})`,
];

const MOST_TRIES = 8;
const PAUSE_MS = 100;

/** Of processes that change the schema together, Neo4j fails all but one. */
const lostRace = (error: unknown) =>
  error instanceof Error &&
  error.cause instanceof Neo4jError &&
  /DeadlockDetected|EquivalentSchemaRuleAlreadyExists/.test(error.cause.code);

/** Runs before the first write, so that an account which may only read never needs it. */
export async function createSchema({ transaction }: Connection): Promise<void> {
  for (const statement of SCHEMA) {
    for (let tries = 1; ; tries++) {
      try {
        await transaction({ mode: "WRITE" }, async (begun) => await begun.run(statement));
        break;
      } catch (error) {
        if (tries === MOST_TRIES || !lostRace(error)) throw error;
        await sleep(tries * PAUSE_MS);
      }
    }
  }
}
