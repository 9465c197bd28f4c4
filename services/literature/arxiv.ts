import type { Element } from "domhandler";
import { AssayError, LastingOutage } from "../../state/errors.js";
import type { Service, WebReply } from "../../state/web.js";
import { routeAt } from "../http/address.js";
import { expectOk, unreadable } from "../http/replies.js";
import { displayedEquations, type Equation } from "./equations.js";
import { childrenOf, fieldOf, firstIn, parseHtml, parseXml } from "./markup.js";
import { type Access, dateOf, doiOf, LIFETIME, type Paper, type Search } from "./paper.js";
import { searchWords } from "./topic.js";

const ARXIV: Service = { name: "arXiv", setting: "AGENT_ARXIV_URL", spacingMs: 3000 };
/** Of the same name, so that searches and texts wait in one queue. */
const ARXIV_TEXT: Service = { ...ARXIV, setting: "AGENT_ARXIV_TEXT_URL" };
const ROWS = 25;
const ID = /\/abs\/((?:[a-z-]+(?:\.[A-Z]{2})?\/)?\d[\d.]*\d)(v\d+)?$/;
const WITHDRAWN =
  /^withdrawn\b|\b(?:paper|article|submission|manuscript|work|preprint) (?:has been|is|was) withdrawn\b/i;

function toPaper(entry: Element): Paper[] {
  const [, id, version = ""] = ID.exec(fieldOf(entry, "id") ?? "") ?? [];
  const [title, abstract, doi] = [fieldOf(entry, "title"), fieldOf(entry, "summary"), doiOf(fieldOf(entry, "doi"))];
  if (!id || !title) return [];
  const paper: Paper = {
    id: doi ?? `arXiv:${id}`,
    doi,
    arxivId: id + version,
    url: `https://arxiv.org/abs/${id}${version}`,
    title,
    authors: childrenOf(entry, "author").flatMap((author) => familyName(fieldOf(author, "name") ?? "") || []),
    date: dateOf(fieldOf(entry, "published")?.slice(0, 10).split("-") ?? []),
    venue: fieldOf(entry, "journal_ref"),
    abstract,
    preprint: true,
    retracted: [fieldOf(entry, "comment"), abstract].some((text) => WITHDRAWN.test(text ?? "")),
    sources: [ARXIV.name],
  };
  return [paper];
}

/** The last word with the particles before it, as in "van der Berg". An organisation keeps its whole name. */
function familyName(name: string): string {
  if (/\b(?:collaboration|consortium|team|group)$/i.test(name)) return name;
  const words = name.replace(/,? (?:Jr|Sr|II|III)\.?$/, "").split(" ");
  return words.slice(words.slice(0, -1).findLastIndex((word) => !/^\p{Ll}/u.test(word)) + 1).join(" ");
}

function readFeed(reply: WebReply): Paper[] {
  const [feed] = childrenOf(parseXml(reply.text), "feed");
  const entries = childrenOf(feed, "entry");
  const error = entries.find((entry) => fieldOf(entry, "id")?.includes("/api/errors"));
  expectOk(ARXIV, reply, fieldOf(error, "summary"));
  if (error)
    throw new LastingOutage(
      `arXiv refused the request (${fieldOf(error, "summary")?.slice(0, 200)}). Reword the topic.`,
    );
  // The parser forgives a feed that broke off, whose last entry would be cut short.
  if (!feed || !reply.text.trimEnd().endsWith("feed>"))
    throw unreadable(ARXIV, /<html|<!doctype html/i.test(reply.text));
  if (entries.length === 0 && Number(fieldOf(feed, "totalResults")) > 0)
    throw new AssayError("unavailable", "arXiv counted matches but sent none. Try again later.");
  return entries.flatMap(toPaper);
}

export function searchArxiv({ topic, from, to }: Search, { web, settings }: Access): Promise<Paper[]> {
  const [first, last] = [from ?? "1991-01-01", to ?? "2999-12-31"].map((day) => day.replaceAll("-", ""));
  const period = from || to ? [`submittedDate:[${first}0000 TO ${last}2359]`] : [];
  const search_query = [...searchWords(topic).map((word) => `all:${word}`), ...period].join(" AND ");
  const url = routeAt(settings.arxivUrl, "/api/query", {
    search_query,
    max_results: String(ROWS),
    sortBy: "relevance",
  });
  return web.fetch({ service: ARXIV, url, cacheSeconds: LIFETIME.listing, read: readFeed });
}

/** Null when arXiv has no HTML of the paper, as with most older ones. */
export function arxivEquations(id: string, { web, settings }: Access): Promise<Equation[] | null> {
  const url = routeAt(settings.arxivTextUrl, "/html");
  url.pathname += `/${id}`;
  const read = (reply: WebReply) => {
    if (reply.status === 404) return null;
    expectOk(ARXIV_TEXT, reply);
    const page = parseHtml(reply.text);
    const article = firstIn(page, "article") ?? (firstIn(page, "math") && page);
    if (article) return displayedEquations(article);
    if (/no html|html is not available/i.test(reply.text)) return null;
    throw new AssayError(
      "unavailable",
      `arXiv sent a page that is not the paper. Try again, or check ${ARXIV_TEXT.setting}.`,
    );
  };
  return web.fetch({ service: ARXIV_TEXT, url, cacheSeconds: LIFETIME.text, read });
}
