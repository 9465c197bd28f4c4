import { DateTime } from "luxon";
import type { Settings } from "../../state/settings.js";
import type { Web } from "../../state/web.js";

export interface Paper {
  /** The DOI, or else the id that its service gives it. */
  id: string;
  title: string;
  /** Family names, or the name of an organisation. */
  authors: string[];
  /** As precise as its service gives it: `2024`, `2024-03` or `2024-03-05`. */
  date?: string;
  venue?: string;
  doi?: string;
  url?: string;
  abstract?: string;
  arxivId?: string;
  preprint?: boolean;
  retracted?: boolean;
  /** Set on a notice about other papers, such as a correction. It lists the DOIs that the notice retracts. */
  retracts?: string[];
  /** The services that listed it. */
  sources: string[];
}

/** Dates are ISO days, both included. */
export interface Search {
  topic: string;
  from?: string;
  to?: string;
}

export interface Access {
  web: Web;
  settings: Settings;
}

const DAY_SECONDS = 86_400;
/** Listings gain papers and retractions daily. A paper's text seldom changes. */
export const LIFETIME = { listing: DAY_SECONDS, text: 7 * DAY_SECONDS };

export const RETRACTED_TITLE = /^\[?(?:retracted|withdrawn)(?: article| chapter| paper)?\s*[:\]]\s*/i;

/** In lower case. Undefined for what is no DOI, or would leave its place in an address. */
export function doiOf(text?: string | null): string | undefined {
  const doi = /\b10\.\d{4,9}\/[^\s\p{C}]+$/u.exec(text?.trim().slice(0, 300) ?? "")?.[0].toLowerCase();
  return doi && !/\/\.\.?(?:\/|$)/.test(doi) ? doi : undefined;
}

export const doiPath = (doi: string): string => doi.split("/").map(encodeURIComponent).join("/");

export const doiLink = (doi: string): string => `https://doi.org/${doiPath(doi)}`;

/** The longest start of year, month and day that is in the calendar. */
export function dateOf(parts: (number | string | null)[]): string | undefined {
  const text = parts.map((part) => String(part).padStart(2, "0")).join("-");
  const starts = [10, 7, 4].map((length) => text.slice(0, length));
  if (!/^\d{4}(?:-|$)/.test(text)) return undefined;
  return starts.find((start) => /^\d{4}(?:-\d\d){0,2}$/.test(start) && DateTime.fromISO(start).isValid);
}

/** "Okafor and Lind (2024)" */
export function byline({ authors, date }: Pick<Paper, "authors" | "date">): string {
  const names = authors.length > 2 ? `${authors[0]} et al.` : authors.join(" and ") || "Unnamed authors";
  return `${names} (${date?.slice(0, 4) ?? "undated"})`;
}
