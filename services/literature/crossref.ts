import { z } from "zod";
import type { Service, WebReply } from "../../state/web.js";
import { routeAt } from "../http/address.js";
import { expectOk, jsonOf, parseJson } from "../http/replies.js";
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
import { plainText } from "./plain-text.js";
import { searchWords } from "./topic.js";

const ROWS = 40;
const DATES = ["published", "published-print", "published-online", "issued"] as const;
const FIELDS = ["DOI", "title", "author", "abstract", "container-title", "type", "update-to", "updated-by", ...DATES];
/** Records of things that are not papers, or that repeat a paper's title. */
const NOT_PAPERS = ["component", "peer-review", "dataset", "grant", "journal", "journal-issue", "journal-volume"];

const CROSSREF: Service = {
  name: "Crossref",
  setting: "AGENT_CROSSREF_URL",
  spacingMs: 1000,
  limitsOf(headers) {
    const [requests, seconds, atOnce] = ["x-rate-limit-limit", "x-rate-limit-interval", "x-concurrency-limit"].map(
      (name) => Number.parseInt(headers.get(name) ?? "", 10),
    );
    return {
      spacingMs: requests && requests > 0 ? (1000 * (seconds || 1)) / requests : undefined,
      concurrency: atOnce && atOnce > 0 ? atOnce : undefined,
    };
  },
};

/** A field of an unforeseen shape counts as absent, and does not cost the whole reply. */
const lenient = <T>(schema: z.ZodType<T>) => schema.optional().catch(undefined);
const Text = lenient(z.string());
const Texts = lenient(z.union([z.array(z.string()), z.string().transform((text) => [text])]));
const DateParts = lenient(z.object({ "date-parts": z.array(z.array(z.union([z.number(), z.string()]).nullable())) }));
const Updates = lenient(z.array(z.object({ DOI: Text, type: Text })));
const Work = z.object({
  DOI: Text,
  title: Texts,
  author: lenient(z.array(z.object({ family: Text, name: Text, given: Text }))),
  abstract: Text,
  "container-title": Texts,
  type: Text,
  "update-to": Updates,
  "updated-by": Updates,
  published: DateParts,
  "published-print": DateParts,
  "published-online": DateParts,
  issued: DateParts,
});
const Listing = z.object({ message: z.object({ items: z.array(Work.catch({})) }) });
const Refusal = z.object({ message: z.array(z.object({ message: z.string() })) });

const retracts = ({ type = "" }) => /^(?:retraction|withdrawal|removal)$/i.test(type);

function toPaper(work: z.infer<typeof Work>): Paper[] {
  const [doi, title] = [doiOf(work.DOI), plainText(work.title?.[0])];
  if (!doi || !title || NOT_PAPERS.includes(work.type ?? "")) return [];
  const updates = work["update-to"] ?? [];
  // Some publishers record a retraction as the paper's update of itself.
  const ofOthers = updates.filter(({ DOI }) => doiOf(DOI) !== doi);
  const ofItself = [...(work["updated-by"] ?? []), ...updates.filter((update) => !ofOthers.includes(update))];
  const isNotice = ofOthers.some(({ type = "" }) => !/^new_/.test(type));
  const paper: Paper = {
    id: doi,
    doi,
    url: doiLink(doi),
    title: title.replace(RETRACTED_TITLE, ""),
    authors: (work.author ?? []).flatMap(({ family, name, given }) => plainText(family || name || given) || []),
    date: DATES.map((field) => dateOf(work[field]?.["date-parts"][0] ?? [])).find(Boolean),
    venue: plainText(work["container-title"]?.[0]) || undefined,
    abstract: plainText(work.abstract).replace(/^(?:Abstract|ABSTRACT|Summary)[:.]? (?=\P{Ll})/u, "") || undefined,
    preprint: work.type === "posted-content",
    retracted: ofItself.some(retracts) || RETRACTED_TITLE.test(title),
    retracts: isNotice ? ofOthers.filter(retracts).flatMap(({ DOI }) => doiOf(DOI) ?? []) : undefined,
    sources: [CROSSREF.name],
  };
  return [paper];
}

function ask<T>(
  { web, settings }: Access,
  path: string,
  query: Record<string, string | undefined>,
  read: (reply: WebReply) => T,
) {
  const url = routeAt(settings.crossrefUrl, "/works", { ...query, mailto: settings.contactEmail });
  url.pathname += path;
  return web.fetch({ service: CROSSREF, url, cacheSeconds: LIFETIME.listing, read });
}

function bodyOf<T>(reply: WebReply, schema: z.ZodType<T>): T {
  if (reply.status >= 300)
    expectOk(CROSSREF, reply, Refusal.safeParse(parseJson(reply.text)).data?.message[0]?.message.trim());
  return jsonOf(CROSSREF, reply, schema);
}

/** In Crossref's order of relevance, since its order by date puts weak matches first. */
export function searchCrossref({ topic, from, to }: Search, access: Access): Promise<Paper[]> {
  const filter = [from && `from-pub-date:${from}`, to && `until-pub-date:${to}`].filter(Boolean).join(",");
  const query = {
    query: searchWords(topic).join(" "),
    filter,
    rows: String(ROWS),
    sort: "relevance",
    select: FIELDS.join(","),
  };
  return ask(access, "", query, (reply) => bodyOf(reply, Listing).message.items.flatMap(toPaper));
}

/** Null for a DOI that Crossref does not know. */
export function crossrefRecord(doi: string, access: Access): Promise<Paper | null> {
  return ask(access, `/${doiPath(doi)}`, {}, (reply) => {
    if (reply.status === 404) return null;
    return toPaper(bodyOf(reply, z.object({ message: Work })).message).find((paper) => paper.doi === doi) ?? null;
  });
}
