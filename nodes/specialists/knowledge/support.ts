import { asks, asserted } from "../../../services/chat/graph/exchange.js";
import { isTelling } from "../../../services/chat/graph/telling.js";
import { termsOf } from "../../../services/search/terms.js";
import { fold } from "../../../services/text/words.js";
import type { Message, Relationship } from "../../../state/chat.js";
import type { Inquiry, Word } from "./inquiry.js";

/** What ties a message to the question, the strongest first. */
export const BASES = ["graph", "message", "reply", "nearby", "meaning"] as const;

const KIND = /\b(?:the|our) (\p{L}+) (?=(\p{L}+))/giu;

export interface Support {
  message: Message;
  basis: (typeof BASES)[number];
  /** The words of the subject that it does not account for. */
  lacking: Word[];
  /** What the message is to the answer, such as a superseded decision. */
  label?: string | undefined;
  /** The words to quote from a long message. */
  focus?: string;
  /** It states a decision. */
  decides?: boolean;
  /** It states the decision that superseded another. */
  replaces?: boolean;
  /** A reader would take it for how things are now. */
  lasting?: boolean;
  /** Later messages bear on it. */
  doubted?: boolean;
  /** It has words of the subject, but speaks of another thing of that name. */
  astray?: boolean;
  /** It is cited only for the sake of another: as its question, its answer, or a later message on its subject. */
  follows?: boolean;
  /** The message that it answers, which holds its subject. */
  repliesTo?: Message | undefined;
}

/** Whether its message states a decision, be it the author's own or one that they tell of. */
export const statesDecision = ({ type }: Relationship): boolean => type === "DECIDED" || type === "REPORTED";

export const wholeText = ({ content, attachments = [] }: Message): string =>
  [content, ...attachments.map(({ name, text }) => (text ? `(${name}) ${text}` : `(${name})`))].join("\n");

export function lackingIn(words: Word[], ...texts: string[]): Word[] {
  const held = new Set(texts.flatMap(termsOf));
  return words.filter(
    ({ terms, shownBy, phrasal }) =>
      (phrasal || !terms.some((term) => held.has(term))) && !texts.some((text) => shownBy?.test(text)),
  );
}

/**
 * More than half of the subject, and every name in it. Half will do with the subject's last word, which is its head, and
 * the kind of answer wanted. A model that reads the messages may be shown a third.
 */
export function suffices(lacking: Word[], { words }: Inquiry, lenient = false): boolean {
  if (lacking.some(({ needed }) => needed)) return false;
  const has = (word?: Word) => word !== undefined && !lacking.includes(word);
  const subject = words.filter((word) => !word.aspect || (has(word) && !word.shownBy));
  const held = subject.filter(has);
  if (held.every(({ aspect }) => aspect)) return lacking.length === 0 && subject.length === held.length;
  const answers = has(subject.at(-1)) && words.some((word) => word.aspect && word.shownBy && has(word));
  return lenient ? 3 * held.length >= subject.length : 2 * held.length + Number(answers) > subject.length;
}

/** "The side gate" is not "the north gate": where the question has a word that the text lacks, the text has another. */
export function isOfOtherKind(lacking: Word[], { words }: Inquiry, ...texts: string[]): boolean {
  const kinds = texts.flatMap((text) =>
    [...text.matchAll(KIND)].map(({ 1: kind = "", 2: thing = "" }) => ({ kind, thing })),
  );
  return lacking.some(({ qualifies }) => {
    const others = kinds.filter(({ thing }) => qualifies !== undefined && termsOf(thing).includes(qualifies));
    return others.some(({ kind }) => termsOf(kind).some(isTelling) && lackingIn(words, kind).length === words.length);
  });
}

export function inPeriod({ timestamp }: { timestamp: string }, { periods }: Inquiry): boolean {
  const at = Date.parse(timestamp);
  return periods.length === 0 || periods.some(({ from, to }) => from <= at && at < to);
}

/** Whether one of the speakers wrote it or, unless their own words are asked for, is named in it. */
export function fitsSpeakers(message: Message, { speakers, calledBy, byThem }: Inquiry): boolean {
  if (speakers.length === 0 || speakers.includes(message.author)) return true;
  const text = ` ${fold(message.content)} `;
  return !byThem && calledBy.some((name) => text.includes(` ${name} `));
}

/** Whether the subject comes up only in what it asks, whatever else it says. */
export function onlyAsks(message: Message, { words }: Inquiry): boolean {
  const silent = (...texts: string[]) => lackingIn(words, ...texts).length === words.length;
  return (
    isAsking(message) ||
    (asks(message) && !message.attachments?.length && silent(...asserted(message)) && !silent(message.content))
  );
}

export const isAsking = ({ content }: Message): boolean => /[?？]\W*$/.test(content) && !/[.!]\s/.test(content);
