import { Hono } from "hono";
import { z } from "zod";
import type { Runtime } from "../../services/runtime.js";
import type { Channels } from "../../state/chat.js";
import { AssayError } from "../../state/errors.js";
import { demandWriter } from "./access.js";
import { queryOf } from "./request.js";
import type { Env, Served } from "./served.js";

const Search = z.strictObject({
  q: z.string().trim().min(1).max(2000),
  channel: z.string().min(1).optional(),
  limit: z.number().int().min(1).max(100).default(10),
});

/** It has no pages for someone who may read no message. */
export async function wikiFor(runtime: Runtime, channels: Channels, { refresh = false } = {}) {
  if ((await runtime.chat.channels(channels)).length === 0) return { pages: [], refreshedAt: null };
  const { wikiOf } = await import("../../services/chat/wiki/index.js");
  return wikiOf(runtime, { channels, refresh });
}

const listed = ({ pages, refreshedAt }: Awaited<ReturnType<typeof wikiFor>>) => ({
  pages: pages.map(({ path, title }) => ({ path, title })),
  refreshedAt,
});

export function chatRoutes({ runtime }: Served): Hono<Env> {
  return new Hono<Env>()
    .get("/assay/search", async (context) => {
      const { q: text, channel, limit } = queryOf(context.req, Search);
      const { findMessages } = await import("../../services/chat/find.js");
      const options = { channel, limit, signal: context.req.raw.signal };
      return context.json(await findMessages(runtime, text, options, context.get("caller").channels));
    })
    .get("/assay/wiki", async (context) => context.json(listed(await wikiFor(runtime, context.get("caller").channels))))
    .post("/assay/wiki/refresh", async (context) => {
      demandWriter(context);
      return context.json(listed(await wikiFor(runtime, context.get("caller").channels, { refresh: true })));
    })
    .get("/assay/wiki/:path{.+}", async (context) => {
      const wanted = context.req.param("path");
      const { pages, refreshedAt } = await wikiFor(runtime, context.get("caller").channels);
      const page = pages.find(({ path }) => path === wanted);
      if (!page) throw new AssayError("not_found", `The wiki has no page "${wanted}". Start from its overview.`);
      return context.json({ path: page.path, title: page.title, markdown: page.markdown, refreshedAt });
    });
}
