import fc from "fast-check";
import { expect, test } from "vitest";
import { queryTool } from "../../../nodes/specialists/db/query.js";
import { queriesOn, schemas, ZONES } from "./generated.js";
import { evaluate } from "./naive.js";
import { open } from "./set-up.js";

const SCHEMAS = Number(process.env.PROPERTY_SCHEMAS ?? 5);
const QUERIES = 30;

const rounded = (rows) =>
  rows.map((row) => row.map((cell) => (typeof cell === "number" ? Number(cell.toFixed(7)) + 0 : cell)));
const sorted = (rows) =>
  rounded(rows)
    .map((row) => JSON.stringify(row))
    .sort();

test("agrees with a naive evaluator on random schemas, joins, nulls and time zones", { timeout: 600_000 }, async () => {
  let filled = 0;
  for (const [index, tables] of fc.sample(schemas, { seed: 17, numRuns: SCHEMAS }).entries()) {
    const timeZone = ZONES[index % ZONES.length];
    const { tools } = open(tables, { timeZone });
    for (const query of fc.sample(queriesOn(tables), { seed: index, numRuns: QUERIES })) {
      const expected = evaluate(tables, query, timeZone);
      const about = `schema ${index}: ${JSON.stringify(query)}`;
      const { table, query: sql } = await queryTool
        .run(query, tools)
        .catch((error) => expect.fail(`${about}\n${error.stack}`));
      const width = query.groupBy?.length;
      if (query.limit) {
        const best = rounded(expected)
          .sort((a, b) => (b[width] ?? -1e9) - (a[width] ?? -1e9))
          .slice(0, query.limit);
        expect(
          rounded(table.rows).map((row) => row[width]),
          `${about}\n${sql}`,
        ).toEqual(best.map((row) => row[width]));
        expect(sorted(expected), about).toEqual(expect.arrayContaining(sorted(table.rows)));
      } else expect(sorted(table.rows), `${about}\n${sql}`).toEqual(sorted(expected));
      // The SQL that is shown gives the rows that are shown, in their order.
      expect(rounded((await tools.data.select(sql, [])).rows), `${about}\n${sql}`).toEqual(rounded(table.rows));
      if (expected.some((row) => row.at(-1))) filled++;
    }
  }
  expect(filled).toBeGreaterThan(0.4 * SCHEMAS * QUERIES);
});
