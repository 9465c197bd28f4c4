import { AssayError, type Fault, faultOf } from "../../state/errors.js";
import { searchArxiv } from "./arxiv.js";
import { searchCrossref } from "./crossref.js";
import { scopusAbstract, searchScopus } from "./elsevier.js";
import { merged } from "./merge.js";
import type { Access, Paper, Search } from "./paper.js";
import { type Match, matchOf, relevant } from "./rank.js";
import { searchWords } from "./topic.js";

const SEARCHES = { Crossref: searchCrossref, Elsevier: searchScopus, arXiv: searchArxiv };
export type ServiceName = keyof typeof SEARCHES;

const EARLIEST_YEAR = 1600;
const ABSTRACTS_ASKED = 5;

/** The services as one call sees them. One that has failed is remembered, and is not waited for a second time. */
export class Library {
  readonly answered: ServiceName[] = [];
  /** Whole sentences on what could not be done, and why. */
  readonly missing: string[] = [];
  private readonly faults = new Map<ServiceName, Fault>();

  constructor(
    readonly access: Access,
    readonly today: string,
  ) {}

  has(service: ServiceName): boolean {
    // Elsevier's search and its articles are subscribed to separately, so one refusal says nothing of the other.
    const down = (this.faults.get(service)?.code ?? "bad_key") !== "bad_key";
    return !down && (service !== "Elsevier" || Boolean(this.access.settings.elsevierKey));
  }

  /** Undefined if the service is not to be had, or fails. `loss` says what the answer then lacks. */
  async attempt<T>(service: ServiceName, loss: string, work: (access: Access) => Promise<T>): Promise<T | undefined> {
    if (!this.has(service)) return undefined;
    try {
      return await work(this.access);
    } catch (error) {
      const fault = faultOf(error);
      if (fault.code === "cancelled") throw error;
      if (this.has(service)) this.missing.push(`${loss}: ${fault.message}`);
      this.faults.set(service, fault);
      return undefined;
    }
  }

  /** Asks every service at once. It fails only if all of them do. */
  async search(search: Search): Promise<Match[]> {
    if (searchWords(search.topic).length === 0)
      throw new AssayError("unclear", "On which topic should I look for papers?");
    const services = (["Crossref", "Elsevier", "arXiv"] as const).filter((service) => this.has(service));
    const listings = await Promise.all(
      services.map((service) =>
        this.attempt(service, `Papers from ${service} are missing`, (access) => SEARCHES[service](search, access)),
      ),
    );
    this.missing.sort();
    this.answered.push(...services.filter((_, at) => listings[at]));
    if (this.answered.length === 0) {
      const causes = services.map((service) => this.faults.get(service)?.message);
      throw new AssayError("unavailable", `No literature service could be searched. ${causes.join(" ")}`);
    }
    const listed = listings.flatMap((papers) => papers ?? []).map((paper) => this.withCredibleDate(paper));
    const papers = merged(listed).filter((paper) => isWithin(paper, search));
    return relevant(await this.withAbstracts(papers, search.topic), search.topic, this.today);
  }

  /** An issue may be dated next year, and no later. */
  withCredibleDate(paper: Paper): Paper {
    const year = Number.parseInt(paper.date ?? "", 10);
    return year >= EARLIEST_YEAR && year <= Number.parseInt(this.today, 10) + 1 ? paper : { ...paper, date: undefined };
  }

  /** Scopus lists no abstracts, so those are fetched where the title alone leaves the relevance open. */
  private async withAbstracts(papers: Paper[], topic: string): Promise<Paper[]> {
    const open = papers
      .filter(({ abstract, sources }) => !abstract && sources.includes("Elsevier"))
      .map((paper) => matchOf(paper, topic))
      .filter(({ share }) => share < 1)
      .sort((a, b) => b.share - a.share);
    const abstracts = new Map<string, string | null | undefined>();
    const asked = open.flatMap(({ doi }) => doi ?? []).slice(0, ABSTRACTS_ASKED);
    await Promise.all(asked.map(async (doi) => abstracts.set(doi, await this.abstractOf(doi))));
    return papers.map((paper) => ({ ...paper, abstract: paper.abstract ?? abstracts.get(paper.id) ?? undefined }));
  }

  abstractOf(doi: string): Promise<string | null | undefined> {
    return this.attempt("Elsevier", "Abstracts from Elsevier are missing", (access) => scopusAbstract(doi, access));
  }
}

/** A date that is only a year or a month is within a period that it overlaps. */
function isWithin({ date }: Paper, { from, to }: Search): boolean {
  if (!date) return !from && !to;
  return (!from || date >= from.slice(0, date.length)) && (!to || date <= to);
}
