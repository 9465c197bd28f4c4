import type { ReadingContext, TableReading } from "../../../../state/reading.js";
import { choicesFor, nearbyQuestions } from "./choices.js";
import { obstacleIn } from "./doubts.js";
import { readOverview } from "./overview.js";
import { parse } from "./parse.js";
import { describeOverTime, overTimeOf } from "./query/over-time.js";
import { is } from "./tokens.js";
import { lexiconOf } from "./words/lexicon.js";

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

  const { tokens } = outcome;
  const obstacle = await obstacleIn(text, outcome, lexicon, context);
  const { message, span } = obstacle;
  const choices = await choicesFor(text, tokens, obstacle, lexicon, context);
  const familiar = tokens.some((token) => is(token, "table", "column", "value", "filter", "measure"));
  if (choices.length > 0) return { kind: "doubt", doubt: { message, span, choices }, familiar };
  return { kind: "doubt", doubt: { message, span }, familiar, nearby: await nearbyQuestions(tokens, lexicon, context) };
}
