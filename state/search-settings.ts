import { z } from "zod";

/** The settings of search by meaning. */
export const SEARCH_SETTINGS = {
  embedder: z.string().optional(),
};
