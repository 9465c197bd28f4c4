import type { Message } from "../../../state/chat.js";
import { isHypothetical, isQuestion, SARCASM } from "./decisions.js";
import { keyOfWord, type Word, wordsIn } from "./fact-words.js";
import { withDates } from "./relative-days.js";
import { sentencesOf } from "./sentences.js";

export interface Support {
  /** The fact, with the date beside each relative day. */
  text: string;
  /** The sentences that say it. */
  sentences: string[];
  borrowed: string[];
}

/** Words that a pronoun may stand for, and the other message that holds them, if any. */
interface Antecedent {
  keys: string[];
  id?: string;
}

const keysOf = (words: string) => new Set(words.split(" ").map(keyOfWord));
const keysIn = (text: string) => wordsIn(text).map(({ key }) => key);

const SPEAKER = keysOf("i me my");
const POINTING = keysOf("it this that these those they them their he him his she her there");
const THAT = keyOfWord("that");
const LONGEST_ANTECEDENT = 8;
/** How many words back, in its own message, a pronoun may point. */
const REACH = 100;
/** A clause with one of these changes what the rest of its sentence says, so it cannot be trimmed away. */
const QUALIFYING = keysOf(
  `not no never nobody if unless except until once when only provided otherwise or false wrong untrue myth rumour rumor
  say said claim heard thought told according apparently allegedly supposedly ideally hopefully theory`.replace(
    /\s+/g,
    " ",
  ),
);
/** What a pronoun stands for is a thing, not a statement. */
const NOT_A_THING = new Set([...QUALIFYING, ...SPEAKER, ...keysOf("is was will would should decided")]);

const holds = (keys: string[], part: string[]) => ` ${keys.join(" ")} `.includes(` ${part.join(" ")} `);

/** Reads `fact` against `said` from `start`. Gives where it ends, at the end of a clause, and whose words it took. */
function align(
  fact: string[],
  said: Word[],
  start: number,
  sourceOf: (at: number, part: string[]) => Antecedent | undefined,
) {
  const failed = new Set<number>();
  function from(read: number, at: number): { end: number; borrowed: string[] } | undefined {
    const word = said[at];
    if (read === fact.length) return !word || word.opens ? { end: at, borrowed: [] } : undefined;
    const state = at * fact.length + read;
    if (!word || failed.has(state)) return undefined;
    failed.add(state);
    const plain =
      (fact[read] === word.key && from(read + 1, at + 1)) ||
      (word.key === THAT && from(read, at + 1)) ||
      (fact[read] === THAT && from(read + 1, at));
    if (plain) return plain;
    for (let end = read + 1; end <= Math.min(fact.length, read + LONGEST_ANTECEDENT); end++) {
      const source = sourceOf(at, fact.slice(read, end));
      const rest = source && from(end, at + 1);
      if (rest) return source.id === undefined ? rest : { ...rest, borrowed: [source.id, ...rest.borrowed] };
    }
    return undefined;
  }
  return from(0, start);
}

function supportIn(passage: string, text: string, speaker: string[], earlier: Antecedent[]): Support | undefined {
  const sentences = sentencesOf(passage);
  const said = sentences.flatMap((sentence, place) => wordsIn(sentence).map((word) => ({ ...word, place })));
  const keys = said.map(({ key }) => key);
  const sourceOf = (at: number, part: string[]): Antecedent | undefined => {
    const pronoun = keys[at] ?? "";
    if (SPEAKER.has(pronoun)) return holds(speaker, part) ? { keys: speaker } : undefined;
    if (!POINTING.has(pronoun) || part.some((key) => NOT_A_THING.has(key))) return undefined;
    return [{ keys: keys.slice(Math.max(0, at - REACH), at) }, ...earlier].find((antecedent) =>
      holds(antecedent.keys, part),
    );
  };
  const fact = keysIn(text);
  for (const [start, first] of said.entries()) {
    const found = first.opens && fact.length > 0 && align(fact, said, start, sourceOf);
    const last = found && said[found.end - 1];
    if (!found || !last) continue;
    const used = sentences.slice(first.place, last.place + 1);
    const trimmed = said.filter(
      ({ place }, at) => (at < start && place === first.place) || (at >= found.end && place === last.place),
    );
    const changed =
      trimmed.some(({ key }) => QUALIFYING.has(key)) ||
      used.some((sentence) => SARCASM.test(sentence)) ||
      used.some(isQuestion) !== sentencesOf(text).some(isQuestion) ||
      used.some(isHypothetical) !==
        isHypothetical(text.replace(/\b\p{Lu}\S* (think|guess|wonder|hope|wish|doubt)e?s\b/u, "I $1"));
    if (!changed) return { text, sentences: used, borrowed: [...new Set(found.borrowed)] };
  }
  return undefined;
}

/**
 * A message supports a fact that repeats whole, consecutive clauses of it, in their order. A pronoun may give way to the
 * author's name, or to words said before. So no figure, name, date, denial or doubt can be added, lost or moved.
 */
export function supportOf(text: string, message: Message, context: Message[], timeZone: string): Support | undefined {
  const dated = (words: string, { timestamp }: Message) => withDates(words, timestamp, timeZone);
  const earlier = context.map((other) => ({ keys: keysIn(dated(other.content, other)), id: other.message_id }));
  let support = supportIn(dated(message.content, message), dated(text, message), keysIn(message.author), earlier);
  // A document's "I" is not who shared it, nor its "yesterday" the day before it was shared.
  for (const attachment of message.attachments ?? []) support ??= supportIn(attachment.text ?? "", text, [], []);
  return support;
}
