import { DateTime } from "luxon";
import { z } from "zod";
import { AssayError, LastingOutage } from "../../state/errors.js";
import type { Settings } from "../../state/settings.js";
import type { Service, Web, WebReply } from "../../state/web.js";
import type { Period } from "../../state/workflow.js";
import { routeAt } from "../http/address.js";
import { expectOk, jsonOf } from "../http/replies.js";
import { clipped } from "../text/clipped.js";

const TAVILY: Service = { name: "Tavily", setting: "AGENT_TAVILY_URL", concurrency: 3 };
/** Long enough for a repeated question to cost no credit, and short enough for news. */
const CACHE_SECONDS = 300;
const TITLE_CHARACTERS = 200;
const TEXT_CHARACTERS = 2000;
const ADDRESS_CHARACTERS = 500;

const Text = z.string().nullish();
const Reply = z.object({ results: z.array(z.object({ url: Text, title: Text, content: Text, published_date: Text })) });

export interface WebSearch extends Period {
  query: string;
  news: boolean;
  limit: number;
}

export interface Page {
  title: string;
  url: string;
  site: string;
  text: string;
  /** A local ISO date. Tavily gives one only for news. */
  published?: string;
}

/** The pages found, the most relevant first. One that is dated outside the period is left out. */
export async function searchWeb(search: WebSearch, web: Web, settings: Settings): Promise<Page[]> {
  const { tavilyKey, tavilyUrl, timeZone } = settings;
  if (!tavilyKey) throw new AssayError("bad_setting", "Web search needs a Tavily key. Set AGENT_TAVILY_KEY.");
  const { query, news, limit, from, to } = search;
  // Tavily's days are not the user's, and it may leave out both ends, so it is asked for a day more on each side.
  const moved = (day: string | undefined, days: number) => day && DateTime.fromISO(day).plus({ days }).toISODate();
  const { results } = await web.fetch({
    service: TAVILY,
    url: routeAt(tavilyUrl, "/search"),
    method: "POST",
    headers: { authorization: `Bearer ${tavilyKey}`, "content-type": "application/json" },
    body: JSON.stringify({
      query,
      topic: news ? "news" : "general",
      search_depth: "basic",
      max_results: limit,
      start_date: moved(from, -1),
      end_date: moved(to, 1),
    }),
    secrets: [tavilyKey],
    cacheSeconds: CACHE_SECONDS,
    read,
  });
  return results
    .flatMap((result) => pageOf(result, timeZone) ?? [])
    .filter(({ published: day }) => !day || (day >= (from ?? day) && day <= (to ?? day)))
    .filter((page, index, pages) => pages.findIndex(({ url }) => url === page.url) === index)
    .slice(0, limit);
}

/** No message repeats the reply, since a planner may read it. */
function read(reply: WebReply): z.infer<typeof Reply> {
  const { status } = reply;
  if (status === 401 || status === 403)
    throw new AssayError("bad_key", `Tavily refused the key (HTTP ${status}). Check AGENT_TAVILY_KEY.`);
  if (status === 432 || status === 433)
    throw new LastingOutage(`Tavily's plan or spending limit is reached (HTTP ${status}). Check your Tavily account.`);
  expectOk(TAVILY, reply);
  return jsonOf(TAVILY, reply, Reply);
}

function pageOf(result: z.infer<typeof Reply>["results"][number], zone: string): Page | undefined {
  const address = result.url && URL.canParse(result.url) ? new URL(result.url) : undefined;
  const text = plain(result.content, TEXT_CHARACTERS);
  if (!address || !/^https?:$/.test(address.protocol) || address.href.length > ADDRESS_CHARACTERS || !text)
    return undefined;
  const site = address.hostname.replace(/^www\./, "");
  const given = result.published_date ?? "";
  const date = [DateTime.fromRFC2822(given, { zone }), DateTime.fromISO(given, { zone })].find((day) => day.isValid);
  const title = plain(result.title, TITLE_CHARACTERS) || site;
  return { title, url: address.href, site, text, published: date?.toISODate() ?? undefined };
}

/**
 * One line, without markup or control characters. Links go too: the verifier accepts any link that is in the evidence,
 * and a page must not get to choose them. Square brackets would pass for citations.
 */
function plain(text: string | null | undefined, most: number): string {
  const line = (text ?? "")
    .slice(0, 2 * most)
    .replace(/\p{Cf}/gu, "")
    .replace(/!\[[^\]]*\]\([^)]*\)|<\/?[a-z][^<>]*>/gi, " ")
    .replace(/\[([^\]]*)\]\([^)]*\)/g, "$1")
    .replace(/\*\*|`|(?<!\S)#{1,6} /g, "")
    .replace(/\b(?:https?:\/\/|www\.)\S+/gi, "(link)")
    .replaceAll("[", "(")
    .replaceAll("]", ")")
    .replace(/[\s\p{Cc}]+/gu, " ");
  return clipped(line.trim(), most);
}
