import { DateTime } from "luxon";
import { z } from "zod";
import type { Library } from "../../../services/literature/library.js";
import { byline, type Paper, type Search } from "../../../services/literature/paper.js";
import type { Match } from "../../../services/literature/rank.js";
import { listOf } from "../../../services/text/words.js";
import { AssayError } from "../../../state/errors.js";
import type { Citation } from "../../../state/evidence.js";
import type { Result, ToolContext } from "../../../state/specialist.js";
import type { Column } from "../../../state/table.js";

const TOPIC_CHARACTERS = 200;
const ARXIV_THANKS = "Thank you to arXiv for use of its open access interoperability.";

const Day = z.union([z.string(), z.number()]).optional();
export const SearchInput = z.object({
  topic: z.string().describe("a few key words; they are sent to outside services"),
  from: Day.describe("year or ISO date of publication"),
  to: Day,
});

export const suits = (topic: string): boolean =>
  /\b(?:papers?|articles?|stud(?:y|ies)|literature|publi(?:cations?|shed)|preprints?|research|scien\w+|journals?|arxiv|scopus|crossref|doi|equations?|formulations?|models?)\b/i.test(
    topic,
  );

function dayOf(given: string | number | undefined, edge: "startOf" | "endOf"): string | undefined {
  if (given === undefined || given === "") return undefined;
  const text = String(given).slice(0, 10);
  const unit = text.length === 4 ? "year" : text.length === 7 ? "month" : "day";
  const day = DateTime.fromISO(text)[edge](unit).toISODate();
  if (day && /^\d{4}(?:-|$)/.test(text)) return day;
  throw new AssayError(
    "bad_query",
    `"${text}" is not a date of publication. Give a year, or a date such as 2024-03-05.`,
  );
}

export function searchOf({ topic, ...period }: z.infer<typeof SearchInput>): Search {
  if (topic.length > TOPIC_CHARACTERS)
    throw new AssayError("unclear", `The topic is over ${TOPIC_CHARACTERS} characters. Name it in a few words.`);
  const [from, to] = [dayOf(period.from, "startOf"), dayOf(period.to, "endOf")];
  if (from && to && from > to)
    throw new AssayError("unclear", "The period ends before it starts. Give the earlier date first.");
  return { topic: topic.replace(/\s+/g, " ").trim(), from, to };
}

/** The clients and their parser load on first use. */
export async function openLibrary({ web, settings, now }: ToolContext): Promise<Library> {
  const { Library } = await import("../../../services/literature/library.js");
  return new Library({ web, settings }, DateTime.fromJSDate(now(), { zone: settings.timeZone }).toFormat("yyyy-MM-dd"));
}

export function describeSearch({ topic, from, to }: Search): string {
  const period = [from && `from ${from}`, to && `up to ${to}`].filter(Boolean).join(" ");
  return `"${topic}"${period && `, published ${period}`}`;
}

/** What every result says of where its papers came from, and of how well they match. */
export function provenance(library: Library, shown: Paper[], found: Match[], warnings: string[]): Result {
  const loose = found.length > 0 && found.every(({ share }) => share < 1);
  return {
    source: listOf(library.answered),
    missing: library.missing,
    warnings: [
      ...warnings,
      ...(loose ? ["No paper has every word of the topic in its title or abstract, so the match is a loose one."] : []),
      ...(shown.some(({ arxivId }) => arxivId) ? [ARXIV_THANKS] : []),
    ],
  };
}

export function citationOf(paper: Paper): Citation {
  const { id, title, url, retracted } = paper;
  return { id, title: `${retracted ? "RETRACTED: " : ""}${byline(paper)}, ${title}`, url };
}

export const PAPER_COLUMNS: Column[] = ["title", "authors", "year", "published", "venue", "doi", "url", "status"].map(
  (name) => ({ name, role: "label" }),
);

export function paperCells({ title, authors, date, venue, doi, url, retracted, preprint }: Paper): unknown[] {
  const status = retracted ? "retracted" : preprint ? "preprint" : "published";
  const year = date && Number.parseInt(date, 10);
  return [title, authors.join("; "), year, date, venue, doi, url, status].map((cell) => cell || null);
}
