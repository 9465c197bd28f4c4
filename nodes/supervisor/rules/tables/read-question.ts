import type { Doubt, ReadingContext, TableReading } from "../../../../state/reading.js";
import { obstacleIn } from "./doubts.js";
import { readOverview } from "./overview.js";
import { parse } from "./parse.js";
import { describeOverTime, overTimeOf } from "./query/over-time.js";
import { is } from "./tokens.js";
import { lexiconOf } from "./words/lexicon.js";

const MOST_CHOICES = 5;
/** Each choice is parsed before it is offered, so a long question has fewer of them tried. */
const MOST_WORDS_TRIED = 120;

/** Reads a question about tables. It gives a query only when every word has a place in it, and only one reading fits. */
export async function readTableQuestion(text: string, context: ReadingContext): Promise<TableReading> {
  const lexicon = lexiconOf(context.catalogue);
  const overview = readOverview(text, lexicon);
  if (overview) return overview;
  const outcome = await parse(text, lexicon, context);
  if (outcome.kind === "query") {
    const { query, notes } = outcome;
    const overTime = overTimeOf(query, lexicon.schema.table(query.table)?.dateColumn);
    if (!overTime) return { kind: "query", query, notes };
    return { kind: "query", query, notes: [describeOverTime(overTime, context.catalogue), ...notes], overTime };
  }

  const { span, message, rewordings } = await obstacleIn(text, outcome, lexicon, context);
  const choices: NonNullable<Doubt["choices"]> = [];
  const tries = Math.floor(MOST_WORDS_TRIED / Math.max(outcome.tokens.length, 12));
  for (const label of [...new Set(rewordings)].slice(0, tries)) {
    const question = text.slice(0, span.start) + label + text.slice(span.end);
    if (choices.length < MOST_CHOICES && (await parse(question, lexicon, context)).kind === "query")
      choices.push({ label, question });
  }
  const familiar = outcome.tokens.some((token) => is(token, "table", "column", "value", "filter", "measure"));
  return { kind: "doubt", doubt: { message, span, ...(choices.length > 0 && { choices }) }, familiar };
}
