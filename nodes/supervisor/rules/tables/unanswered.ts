import type { Doubt, ReadingContext } from "../../../../state/reading.js";
import { parse } from "./parse.js";
import { isFragment, pointsBack } from "./query/points-back.js";
import { hasWord, is, type Token, tagged } from "./tokens.js";
import { lexiconOf } from "./words/lexicon.js";

/** Asks whether `text` goes on from the last answer, when the question in between got none. */
export function askWhichQuestion(text: string, unanswered: string, hasEarlier: boolean): Doubt {
  const fact = `I could not answer "${unanswered}", so I cannot build on it.`;
  if (!hasEarlier) return { message: `${fact} Please ask the whole question in other words.` };
  const message = `${fact} Say "yes" if "${text}" is about my last answer, or else ask the whole question.`;
  return { message, choices: [{ label: text, question: text }] };
}

/** Where nothing has been answered yet, "what happened in May?" is a question of its own. */
const standsAlone = (tokens: Token[]): boolean =>
  !hasWord(tokens, "those", "their", "split") &&
  (tokens.some((token) => is(token, "table")) || tagged(tokens[0], "which", "who", "when", "show", "count", "much"));

/** The doubt about words that lean on a question which was asked back. A greeting or a slip is no such question. */
export async function doubtAfter(
  unanswered: string,
  text: string,
  context: ReadingContext,
): Promise<Doubt | undefined> {
  const lexicon = lexiconOf(context.catalogue);
  const { kind, tokens } = await parse(text, lexicon, context);
  if (kind === "unknown" || !(pointsBack(tokens, text) || (kind === "query" && isFragment(tokens)))) return undefined;
  if (context.previous ? kind !== "query" : kind === "query" && standsAlone(tokens)) return undefined;
  const earlier = await parse(unanswered, lexicon, context);
  if (earlier.tokens.every((token) => is(token, "unknown"))) return undefined;
  return askWhichQuestion(text, unanswered, context.previous !== undefined);
}
