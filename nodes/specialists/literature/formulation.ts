import { z } from "zod";
import type { Equation } from "../../../services/literature/equations.js";
import { byline } from "../../../services/literature/paper.js";
import { newestFirst, pastDate } from "../../../services/literature/rank.js";
import type { Reading } from "../../../services/literature/reading.js";
import { listOf } from "../../../services/text/words.js";
import { defineTool } from "../../../state/specialist.js";
import type { Column } from "../../../state/table.js";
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

const QUOTE_COLUMNS: Column[] = ["read", "equation", "lead", "formula", "definitions", "id"].map((name) => ({
  name,
  role: "label",
}));

const inContext = ({ lead, formula, definitions }: Equation) => [lead, formula, definitions].filter(Boolean).join(" ");

/** The paper's own words. An ellipsis stands between two places in it. */
const quoteOf = ({ equations, paper }: Reading) => equations.map(inContext).join(" … ") || paper.abstract;

function rowsOf({ paper, read, equations }: Reading): unknown[][] {
  return (equations.length > 0 ? equations : [undefined]).map((equation) => {
    const { label, lead, formula, definitions } = equation ?? {};
    return [...paperCells(paper), read, ...[label, lead, formula, definitions].map((text) => text || null), paper.id];
  });
}

function shortfall({ paper, read, equations, onTopic }: Reading): string[] {
  const who = byline(paper);
  if (read === "nothing")
    return [`Neither the text nor the abstract of ${who} could be read, so it has no equation to compare.`];
  if (read === "abstract")
    return [`Only the abstract of ${who} could be read${equations[0] ? "" : ", and it holds no equation"}.`];
  if (equations.length === 0) return [`The text of ${who} was read, and holds no equation that could be quoted.`];
  return onTopic ? [] : [`No equation of ${who} is introduced with the topic's words, so its first is quoted.`];
}

export const paperFormulation = defineTool({
  name: "paper_formulation",
  description:
    "Finds the newest or best published model of a topic and quotes its equations (or its abstract) as a passage to cite. It does its own search.",
  input: SearchInput.extend({ pick: z.enum(["newest", "best"]).default("newest") }),
  effect: "read",
  callsServices: true,
  untrusted: true,
  analyses: true,
  suits,
  async run({ pick, ...input }, context) {
    const search = searchOf(input);
    const [library, { readFirst }] = await Promise.all([
      openLibrary(context),
      import("../../../services/literature/reading.js"),
    ]);
    const found = await library.search(search);
    const ordered = pick === "newest" ? newestFirst(found, library.today) : found;
    const { readings, retracted } = await readFirst(ordered, search.topic, library);
    const papers = readings.map(({ paper }) => paper);
    const undated =
      pick === "newest" ? found.filter((paper) => !paper.retracted && !pastDate(paper, library.today)) : [];
    const warnings = [
      ...readings.flatMap(shortfall),
      ...(retracted.length > 0 ? [`Passed over as retracted: ${listOf(retracted.map(byline))}.`] : []),
      ...(undated.length > 0 ? ["Papers with no date, or one in the future, were ranked as the oldest."] : []),
    ];
    // The one with an equation comes first, since a model may be shown only so much.
    const passages = readings.toReversed().flatMap((reading) => {
      const text = quoteOf(reading);
      return text ? [{ ...citationOf(reading.paper), text }] : [];
    });
    const judged = pick === "newest" ? "newest relevant paper, by publication date," : "most relevant paper";
    return {
      table: { columns: [...PAPER_COLUMNS, ...QUOTE_COLUMNS], rows: readings.flatMap(rowsOf) },
      passages,
      citations: readings.map((reading) => ({ ...citationOf(reading.paper), quote: quoteOf(reading) })),
      interpretation: `The formulation in the ${judged} on ${describeSearch(search)}`,
      ...provenance(library, papers, found, warnings),
    };
  },
});
