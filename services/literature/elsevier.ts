import { z } from "zod";
import { AssayError, LastingOutage } from "../../state/errors.js";
import type { Service, WebReply } from "../../state/web.js";
import { routeAt } from "../http/address.js";
import { expectOk, jsonOf, parseJson } from "../http/replies.js";
import { displayedEquations, type Equation } from "./equations.js";
import { childrenOf, firstIn, nameOf, oneLine, parseXml, textIn } from "./markup.js";
import {
  type Access,
  dateOf,
  doiLink,
  doiOf,
  doiPath,
  LIFETIME,
  type Paper,
  RETRACTED_TITLE,
  type Search,
} from "./paper.js";
import { innerText, plainText } from "./plain-text.js";
import { searchWords } from "./topic.js";

const ELSEVIER: Service = { name: "Elsevier", setting: "AGENT_ELSEVIER_URL", spacingMs: 115, concurrency: 3 };
/** The most that a key without a subscription may ask for. */
const ROWS = 25;
/** How Elsevier says that it lacks a paper, or that the key is not entitled to it. */
const WITHHELD = [400, 401, 403, 404];

const Text = z.string().optional().catch(undefined);
const Entry = z.object({
  eid: Text,
  subtype: Text,
  "dc:title": Text,
  "dc:creator": Text,
  "dc:description": Text,
  "prism:doi": Text,
  "prism:coverDate": Text,
  "prism:publicationName": Text,
});
const Listing = z.object({ "search-results": z.object({ entry: z.array(Entry.catch({})).default([]) }) });
const Core = z.object({ coredata: z.object({ "dc:description": Text }) });
const Refusal = z.object({ "service-error": z.object({ status: z.object({ statusText: z.string() }) }) });

function ask<T>(
  { web, settings }: Access,
  path: string,
  query: Record<string, string>,
  accept: string,
  read: (reply: WebReply) => T,
) {
  const { elsevierUrl, elsevierKey = "", elsevierToken } = settings;
  const url = routeAt(elsevierUrl, "/content", query);
  url.pathname += path;
  const headers = { accept, "x-els-apikey": elsevierKey, ...(elsevierToken && { "x-els-insttoken": elsevierToken }) };
  const secrets = [elsevierKey, elsevierToken];
  // Also for texts, since what a key is entitled to depends on the network that it is used from.
  return web.fetch({ service: ELSEVIER, url, headers, secrets, cacheSeconds: LIFETIME.listing, read });
}

/** An error may come as XML, whatever was asked for. */
function expectSuccess(reply: WebReply): void {
  const { status, headers, text } = reply;
  if (status < 300) return;
  if (status === 429 && headers.get("x-els-status")?.startsWith("QUOTA_EXCEEDED")) {
    const reset = Number(headers.get("x-ratelimit-reset"));
    // It is documented in seconds, and has been sent in milliseconds.
    const day = reset > 0 && new Date(reset > 1e11 ? reset : reset * 1000).toJSON()?.slice(0, 10);
    throw new LastingOutage(
      `Elsevier's weekly quota for this key is spent. Try again ${day ? `on ${day}` : "next week"}.`,
    );
  }
  const said = Refusal.safeParse(parseJson(text)).data?.["service-error"].status.statusText;
  expectOk(ELSEVIER, reply, oneLine(said ?? textIn(firstIn(parseXml(text), "statusText"))));
}

function entriesOf(reply: WebReply): z.infer<typeof Entry>[] {
  expectSuccess(reply);
  const [feed] = childrenOf(reply.text.trimStart().startsWith("<") ? parseXml(reply.text) : undefined, "feed");
  if (!feed) return jsonOf(ELSEVIER, reply, Listing)["search-results"].entry;
  return childrenOf(feed, "entry").map((entry) =>
    Entry.parse(Object.fromEntries(childrenOf(entry).map((field) => [field.name, textIn(field)]))),
  );
}

/** The entry that stands for "no match" has no title, and so gives no paper. */
function toPaper(entry: z.infer<typeof Entry>): Paper[] {
  const [doi, title] = [doiOf(entry["prism:doi"]), plainText(entry["dc:title"])];
  const id = doi ?? /^[\w.-]+$/.exec(entry.eid ?? "")?.[0];
  if (!id || !title) return [];
  const author = plainText(entry["dc:creator"]).replace(/,? (?:\p{Lu}\.-?){1,5}$/u, "");
  const paper: Paper = {
    id,
    doi,
    url: doi ? doiLink(doi) : `https://www.scopus.com/record/display.uri?eid=${id}&origin=inward`,
    title: title.replace(RETRACTED_TITLE, ""),
    authors: author ? [author] : [],
    date: dateOf(entry["prism:coverDate"]?.split("-") ?? []),
    venue: plainText(entry["prism:publicationName"]) || undefined,
    abstract: plainText(entry["dc:description"]) || undefined,
    retracted: entry.subtype === "tb" || RETRACTED_TITLE.test(title),
    retracts: entry.subtype === "er" ? [] : undefined,
    sources: [ELSEVIER.name],
  };
  return [paper];
}

export function searchScopus({ topic, from, to }: Search, access: Access): Promise<Paper[]> {
  const words = searchWords(topic).map((word) => `"${word}"`);
  const years = [
    from && `PUBYEAR > ${Number.parseInt(from, 10) - 1}`,
    to && `PUBYEAR < ${Number.parseInt(to, 10) + 1}`,
  ];
  const query = [`TITLE-ABS-KEY(${words.join(" AND ")})`, ...years].filter(Boolean).join(" AND ");
  const params = { query, count: String(ROWS), sort: "relevancy", view: "STANDARD" };
  return ask(access, "/search/scopus", params, "application/json", (reply) => entriesOf(reply).flatMap(toPaper));
}

/** Null when Scopus has none, or withholds it. */
export function scopusAbstract(doi: string, access: Access): Promise<string | null> {
  return ask(access, `/abstract/doi/${doiPath(doi)}`, { view: "META_ABS" }, "application/json", (reply) => {
    if (WITHHELD.includes(reply.status)) return null;
    expectSuccess(reply);
    const body = jsonOf(ELSEVIER, reply, z.object({ "abstracts-retrieval-response": Core }));
    return plainText(body["abstracts-retrieval-response"].coredata["dc:description"]) || null;
  });
}

/** `equations` is absent unless the reply holds the article's body, which a 200 does not prove. */
export function elsevierArticle(doi: string, access: Access): Promise<{ abstract?: string; equations?: Equation[] }> {
  return ask(access, `/article/doi/${doiPath(doi)}`, { view: "FULL" }, "text/xml", (reply) => {
    if (WITHHELD.includes(reply.status)) return {};
    expectSuccess(reply);
    const [root] = childrenOf(reply.text.trimStart().startsWith("<") ? parseXml(reply.text) : undefined);
    if (root && nameOf(root) === "service-error")
      throw new AssayError("unavailable", "Elsevier sent an error in place of the article. Try again later.");
    const isArticle = root && nameOf(root) === "full-text-retrieval-response";
    if (!isArticle) {
      const { coredata } = jsonOf(ELSEVIER, reply, z.object({ "full-text-retrieval-response": Core }))[
        "full-text-retrieval-response"
      ];
      return { abstract: plainText(coredata["dc:description"]) || undefined };
    }
    const description = firstIn(firstIn(root, "coredata"), "description");
    const body = firstIn(firstIn(root, "originalText"), "body");
    return {
      abstract: (description && oneLine(innerText(description))) || undefined,
      equations: body && textIn(body) ? displayedEquations(body) : undefined,
    };
  });
}
