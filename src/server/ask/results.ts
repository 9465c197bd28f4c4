import { type Context, Hono } from "hono";
import { z } from "zod";
import { EXPORTS } from "../../../services/output/export.js";
import { AssayError, faultOf } from "../../../state/errors.js";
import { ANSWER_ROWS } from "../../../state/limits.js";
import { queryOf } from "../request.js";
import type { Env, Served } from "../served.js";

const MOST_ROWS = 10_000;

const Rows = z.strictObject({
  offset: z.number().int().min(0).default(0),
  limit: z.number().int().min(1).max(MOST_ROWS).default(ANSWER_ROWS),
});
const Download = z.strictObject({ format: z.enum(["csv", "xlsx"]).default("csv") });

const TYPES = {
  csv: "text/csv; charset=utf-8",
  xlsx: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
};

export function resultRoutes({ runtime }: Served): Hono<Env> {
  async function tableOf(context: Context<Env>, id: string) {
    const { table } = await runtime.evidence.get({ user: context.get("caller").user }, id).catch((error) => {
      const { code, message } = faultOf(error);
      throw code === "bad_input" ? new AssayError("not_found", message) : error;
    });
    if (!table) throw new AssayError("not_found", `The result "${id}" has no table. Use an id from an answer's data.`);
    return table;
  }

  return new Hono<Env>()
    .get("/:id", async (context) => {
      const { offset, limit } = queryOf(context.req, Rows);
      const table = await tableOf(context, context.req.param("id"));
      return context.json({ ...table, rows: table.rows.slice(offset, offset + limit) });
    })
    .get("/:id/download", async (context) => {
      const { format } = queryOf(context.req, Download);
      const table = await tableOf(context, context.req.param("id"));
      const file = await EXPORTS[format](table);
      // The name is made of the id's plain characters alone, so nothing in it can end the header's quotes.
      const name = `result-${table.id.replace(/[^\w-]+/g, "-")}.${format}`;
      return context.body(typeof file === "string" ? file : new Uint8Array(file), 200, {
        "content-type": TYPES[format],
        "content-disposition": `attachment; filename="${name}"`,
      });
    });
}
