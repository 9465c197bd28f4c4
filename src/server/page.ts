import { readFile } from "node:fs/promises";
import { type Context, Hono } from "hono";
import { compress } from "hono/compress";
import { etag } from "hono/etag";
import { getMimeType } from "hono/utils/mime";
import { packagePath } from "../../services/package.js";
import { AssayError } from "../../state/errors.js";
import type { Env } from "./served.js";

/** The web page, as scripts/build-page.mjs wrote it. */
export function pageRoutes(): Hono<Env> {
  return new Hono<Env>()
    .get("/", etag(), (context) => send(context, "index.html"))
    .get("/page/:name", compress(), etag(), (context) => send(context, context.req.param("name")));
}

async function send(context: Context<Env>, name: string): Promise<Response> {
  const isFlat = /^[\w-]+\.\w+$/.test(name);
  const text = isFlat && (await readFile(packagePath(`dist/page/${name}`), "utf8").catch(() => undefined));
  if (!text) throw new AssayError("not_found", "The page has no such file. In a checkout, run npm run build first.");
  // Checked on each visit, so that a new version of the server never meets an old page.
  return context.body(text, 200, { "content-type": getMimeType(name) ?? "text/plain", "cache-control": "no-cache" });
}
