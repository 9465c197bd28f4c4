import { z } from "zod";
import { AssayError, LastingOutage } from "../../state/errors.js";
import type { Settings } from "../../state/settings.js";
import type { Service, Web, WebReply } from "../../state/web.js";
import { routeAt } from "../http/address.js";
import { expectOk, jsonOf } from "../http/replies.js";

export interface GuideContext {
  web: Web;
  settings: Pick<Settings, "wikivoyageUrl" | "contactEmail" | "offline">;
}

export interface WikiPage {
  title: string;
  url: string;
  wikitext: string;
  ambiguous: boolean;
}

const DAY_SECONDS = 86_400;
/** Wikimedia's limits, by whether the User-Agent names someone to write to. */
const REQUESTS_A_MINUTE = { named: 200, anonymous: 10 };

const Renamed = z.array(z.object({ from: z.string(), to: z.string() })).default([]);
const Page = z.object({
  title: z.string(),
  pageprops: z.object({ disambiguation: z.string().optional() }).optional(),
  revisions: z.array(z.object({ slots: z.object({ main: z.object({ content: z.string() }) }) })).optional(),
});
const Reply = z.union([
  z.object({ error: z.object({ code: z.string() }) }),
  z.object({ query: z.object({ normalized: Renamed, redirects: Renamed, pages: z.array(Page).default([]) }) }),
]);

function queryOf(service: Service, reply: WebReply) {
  if (reply.status === 403)
    throw new LastingOutage(
      "Wikivoyage refused access (HTTP 403). Set AGENT_CONTACT_EMAIL, which it asks of programs.",
    );
  expectOk(service, reply);
  const body = jsonOf(service, reply, Reply);
  if ("query" in body) return body.query;
  const code = /^[\w-]{1,40}$/.exec(body.error.code)?.[0] ?? "unnamed";
  const what = code === "ratelimited" ? "is limiting requests" : `reported an error (${code})`;
  throw new AssayError("unavailable", `Wikivoyage ${what}. Try again later.`);
}

/** The page that each title leads to, if any. They travel in one request, since so few are allowed. */
export async function fetchPages(titles: string[], { web, settings }: GuideContext): Promise<(WikiPage | undefined)[]> {
  const { wikivoyageUrl, contactEmail } = settings;
  const spacingMs = 60_000 / REQUESTS_A_MINUTE[contactEmail ? "named" : "anonymous"];
  const service = { name: "Wikivoyage", setting: "AGENT_WIKIVOYAGE_URL", spacingMs };
  const url = routeAt(wikivoyageUrl, "/w/api.php", {
    ...{ action: "query", format: "json", formatversion: "2", redirects: "1", titles: titles.join("|") },
    ...{ prop: "revisions|pageprops", rvprop: "content", rvslots: "main", ppprop: "disambiguation" },
  });
  const { normalized, redirects, pages } = await web.fetch({
    service,
    url,
    headers: { "user-agent": contactEmail ? `assay-graph (${contactEmail})` : "assay-graph" },
    cacheSeconds: DAY_SECONDS,
    read: (reply) => queryOf(service, reply),
  });
  const renames = [...normalized, ...redirects];
  const renamed = (title: string) => renames.find(({ from }) => from === title)?.to ?? title;
  return titles.map((asked) => {
    const title = renames.reduce(renamed, asked);
    const page = pages.find((each) => each.title === title);
    const wikitext = page?.revisions?.[0]?.slots.main.content;
    if (wikitext === undefined) return undefined;
    const path = title.replaceAll(" ", "_").split("/").map(encodeURIComponent).join("/");
    const address = new URL(`../wiki/${path}`, url).href;
    return { title, url: address, wikitext, ambiguous: page?.pageprops?.disambiguation !== undefined };
  });
}
