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

/** A channel that the key may not read is as one that does not exist. */
export function chatRoutes({ runtime }: Served): Hono<Env> {
  return new Hono<Env>()
    .get("/assay/search", async (context) => {
      const { q: text, channel, limit } = queryOf(context.req, Search);
      const readable = (await runtime.chat.channels(context.get("caller").channels)).map(({ name }) => name);
      if (channel !== undefined && !readable.includes(channel)) {
        throw new AssayError("not_found", `There is no channel "${channel}". Leave channel out to search them all.`);
      }
      if (readable.length === 0) return context.json({ hits: [], warnings: [] });
      const { searchMessages } = await import("../../services/chat/search/index.js");
      const channels = channel === undefined ? context.get("caller").channels : [channel];
      return context.json(await searchMessages(runtime, { text, limit, channels, signal: context.req.raw.signal }));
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
