import { z } from "zod";
import { byline } from "../../../services/literature/paper.js";
import { newestFirst } from "../../../services/literature/rank.js";
import { listOf } from "../../../services/text/words.js";
import { AssayError } from "../../../state/errors.js";
import { defineTool } from "../../../state/specialist.js";
import {
  citationOf,
  describeSearch,
  openLibrary,
  PAPER_COLUMNS,
  paperCells,
  provenance,
  SearchInput,
  searchOf,
  suits,
} from "./shared.js";

const MOST_PAPERS = 40;

export const findPapers = defineTool({
  name: "find_papers",
  description:
    "Searches the scientific literature. Gives a row per relevant paper (title, authors, year, doi, url, status), and abstracts.",
  input: SearchInput.extend({
    limit: z.number().int().default(10),
    order: z.enum(["relevance", "newest"]).default("relevance"),
  }),
  effect: "read",
  callsServices: true,
  untrusted: true,
  analyses: true,
  suits,
  async run({ limit, order, ...input }, context) {
    if (limit < 1 || limit > MOST_PAPERS) throw new AssayError("declined", `Ask for 1 to ${MOST_PAPERS} papers.`);
    const search = searchOf(input);
    const library = await openLibrary(context);
    const found = await library.search(search);
    const papers = (order === "newest" ? newestFirst(found, library.today) : found).slice(0, limit);
    const retracted = papers.filter((paper) => paper.retracted).map(byline);
    const warnings = retracted.length > 0 ? [`Retracted, and not to be relied on: ${listOf(retracted)}.`] : [];
    return {
      table: { columns: PAPER_COLUMNS, rows: papers.map(paperCells) },
      citations: papers.map(citationOf),
      passages: papers.flatMap((paper) => (paper.abstract ? [{ ...citationOf(paper), text: paper.abstract }] : [])),
      interpretation: `Papers on ${describeSearch(search)}, the ${order === "newest" ? "newest" : "most relevant"} first`,
      ...provenance(library, papers, found, warnings),
    };
  },
});
