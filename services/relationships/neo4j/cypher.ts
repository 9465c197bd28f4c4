import type { RelationshipStore } from "../contract.js";
import { checkPlan } from "./check-plan.js";
import { checkText } from "./check-text.js";
import type { Connection } from "./connection.js";
import { plain } from "./plain.js";

const MOST_FETCHED = 1000;

/** The driver sends a number as a float, which LIMIT and SKIP refuse. */
const sendable = (value: unknown): unknown =>
  Array.isArray(value)
    ? value.map(sendable)
    : typeof value === "number" && Number.isSafeInteger(value)
      ? BigInt(value)
      : value;

export const cypherOn =
  ({ transaction }: Connection): NonNullable<RelationshipStore["cypher"]> =>
  async (text, { params = {}, signal, maxRows }) => {
    checkText(text);
    const sent = Object.fromEntries(Object.entries(params).map(([name, value]) => [name, sendable(value)]));
    return transaction({ mode: "READ", signal, fetchSize: Math.min(maxRows + 1, MOST_FETCHED) }, async (begun) => {
      checkPlan((await begun.run(`EXPLAIN ${text}`, sent)).summary);
      const result = begun.run(text, sent);
      const rows: unknown[][] = [];
      let complete = true;
      for await (const record of result) {
        complete = rows.length < maxRows;
        if (!complete) break;
        rows.push([...record.values()].map(plain));
      }
      return { columns: await result.keys(), rows, complete };
    });
  };
