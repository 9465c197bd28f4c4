import { z } from "zod";

export const Section = z.enum(["see", "do", "eat", "drink"]);
export type Section = z.infer<typeof Section>;

export interface Entry {
  section: Section;
  /** A `listing` is a place, a `mention` is a named item of a list in prose, and `text` is a paragraph under its heading. */
  kind: "listing" | "dish" | "mention" | "text";
  name: string;
  description: string;
  url?: string;
  address?: string;
  hours?: string;
  price?: string;
}

export interface GuidePage {
  title: string;
  /** The sample has none. */
  url?: string;
  entries: Entry[];
}

/** The place's own page comes first. */
export interface Guide {
  pages: [GuidePage, ...GuidePage[]];
  sample: boolean;
  warnings: string[];
  missing: string[];
}

/** Leaves out the characters by which a title would name a second page, or one that is no article. */
export const PLACE_NAME = /^[\p{L}\p{N}'’ʻ][\p{L}\p{M}\p{N} .,'’ʻ()/&–-]{0,99}$/u;

/** "Paris, Texas" and "Paris (Texas)" are both Paris within Texas. */
export function splitPlace(place: string): { town: string; within: string[] } {
  const [town = place, ...within] = place.split(/[,()]/).flatMap((part) => part.trim() || []);
  return { town, within };
}
