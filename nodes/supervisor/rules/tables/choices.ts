import { suggestQuestions } from "../../../../services/sources/catalogue/suggest.js";
import type { Doubt, ReadingContext } from "../../../../state/reading.js";
import { type Obstacle, topicOf } from "./doubts.js";
import { parse } from "./parse.js";
import { is, ofKind, type Span, type Token } from "./tokens.js";
import type { Lexicon } from "./words/lexicon.js";

const MOST_CHOICES = 5;
const MOST_NEARBY = 3;
/** Each choice is parsed before it is offered, so a long question has fewer of them tried. */
const MOST_WORDS_TRIED = 120;

function isShortFor(typed: string, whole = ""): boolean {
  const word = typed.trim().toLowerCase();
  return word === whole || (word.length > 3 && whole.startsWith(word));
}

/** The text with `words` in the place of `span`, and where they now stand. A word at either seam is said once. */
function reword(text: string, span: Span, words: string): Span & { question: string } {
  const [before, after] = [text.slice(0, span.start), text.slice(span.end)];
  const own = words.toLowerCase().split(" ");
  const head = before.replace(/\p{L}+ $/u, (word) => (isShortFor(word, own[0]) ? "" : word));
  const tail = after.replace(/^ \p{L}+/u, (word) => (isShortFor(word, own.at(-1)) ? "" : word));
  // After an article, "on average" is "average".
  const said = /\b(the|an?|our|my) $/i.test(head) ? words.replace(/^(on|in) (?=\p{Ll})/u, "") : words;
  return { question: head + said + tail, start: head.length, end: head.length + said.length };
}

/** True when the new words put one column's name against another's, as in "energy temperature". It parses, and is no English. */
function pilesUp(question: string, tokens: Token[], { start, end }: Span): boolean {
  return tokens.some((token, index) => {
    const next = tokens[index + 1];
    if (!is(token, "column") || !is(next, "column") || token.implied || next.implied) return false;
    const isSeam = token.end === end || next.start === start;
    return (
      isSeam &&
      next.column.role !== "flag" &&
      token.column.role !== "flag" &&
      question.slice(token.end, next.start) === " "
    );
  });
}

/** The rewordings that give a question which Assay can answer, and a person might write. */
export async function choicesFor(
  text: string,
  tokens: Token[],
  { span, rewordings }: Obstacle,
  lexicon: Lexicon,
  context: ReadingContext,
): Promise<NonNullable<Doubt["choices"]>> {
  const choices: NonNullable<Doubt["choices"]> = [];
  const tries = Math.floor(MOST_WORDS_TRIED / Math.max(tokens.length, 12));
  for (const label of [...new Set(rewordings)].slice(0, tries)) {
    if (choices.length === MOST_CHOICES) break;
    const { question, ...place } = reword(text, span, label);
    const outcome = await parse(question, lexicon, context);
    if (outcome.kind === "query" && !pilesUp(question, outcome.tokens, place)) choices.push({ label, question });
  }
  return choices;
}

/** Simple questions about the table that the words are about, on the columns that they name. */
export async function nearbyQuestions(
  tokens: Token[],
  lexicon: Lexicon,
  context: ReadingContext,
): Promise<string[] | undefined> {
  const table = topicOf(tokens);
  if (!table) return undefined;
  const named = ofKind(tokens, "column", "value").map(({ column }) => column);
  const questions: string[] = [];
  for (const question of suggestQuestions(context.catalogue, table.name, named)) {
    if (questions.length === MOST_NEARBY) break;
    if ((await parse(question, lexicon, { ...context, previous: undefined })).kind === "query")
      questions.push(question);
  }
  return questions;
}
