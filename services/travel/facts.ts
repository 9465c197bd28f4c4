import { z } from "zod";

export const Fact = z.enum([
  "capital",
  "currency",
  "languages",
  "region",
  "borders",
  "area",
  "population",
  "calling_code",
  "time_zones",
  "driving_side",
]);
export type Fact = z.infer<typeof Fact>;

/** A fact that the source lacks is left out. An empty list means that there is none. */
export type Facts = Partial<Record<Fact, string[] | number>>;

export interface Country {
  name: string;
  /** ISO 3166-1, of two letters. */
  code: string;
  facts: Facts;
}
