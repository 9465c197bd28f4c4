import type { Engine, PushedRows } from "../../../state/source.js";
import { type BoundQuery, partsOf } from "../../query/bound.js";
import { quoteName } from "../../query/quote.js";
import { toSql } from "../../query/sql/select.js";
import { CASTS } from "../scan.js";
import { readPartials } from "./buckets.js";
import type { Ask } from "./client.js";
import { settleInnerQueries } from "./inner-queries.js";
import { planPartials } from "./partials.js";
import { type Moved, matchingRows } from "./rows.js";
import { spanOf } from "./spans.js";
import type { Layout } from "./syntax.js";

interface Job {
  ask: Ask;
  layoutOf(table: string): Layout;
  engine: Engine;
  zone: string;
  maxRows: number;
  signal?: AbortSignal;
}

/**
 * The server filters and aggregates as far as it can, and the one compiler finishes in DuckDB, so a query means the
 * same as on a file. Undefined for a query that follows links.
 */
export async function answer(given: BoundQuery, job: Job): Promise<PushedRows | undefined> {
  if (partsOf(given).routes.some((route) => route.length > 0)) return undefined;
  let isWhole = true;
  const query = await settleInnerQueries(given, async (inner) => {
    const result = await answer(inner, job);
    isWhole &&= result?.complete === true;
    return result?.rows ?? [];
  });
  const reader = { ...job, layout: job.layoutOf(query.table.name) };
  const plan = planPartials(query, reader.layout);
  const moved = plan
    ? await readPartials(plan, spanOf(query.conditions), reader, job.zone)
    : await matchingRows(query, reader, job.zone);
  const sql = plan ? toSql(plan.finish.query, plan.finish.dialect) : toSql(query);
  const { rows, complete } = await finish(sql, query.table.name, moved, job);
  return { rows, complete: complete && moved.complete && isWhole };
}

async function finish(sql: string, table: string, { columns, rows }: Moved, { engine, maxRows, signal }: Job) {
  const moved = `moved_${crypto.randomUUID().replaceAll("-", "")}`;
  const cells = columns.map(({ name, type }, index) => `${CASTS[type](`c${index}`)} AS ${quoteName(name)}`);
  await engine.run(`CREATE TABLE ${moved} (${columns.map((_, index) => `c${index} VARCHAR`)})`);
  try {
    await engine.append(moved, rows);
    return await engine.run(sql, { maxRows, signal, views: { [table]: `SELECT ${cells} FROM ${moved}` } });
  } finally {
    await engine.run(`DROP TABLE ${moved}`);
  }
}
