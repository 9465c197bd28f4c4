import { createHash } from "node:crypto";
import { DateTime } from "luxon";
import { withDates } from "../../../services/chat/extract/relative-days.js";
import { termsOf } from "../../../services/search/terms.js";
import { clipped } from "../../../services/text/clipped.js";
import { keyOf, type Message } from "../../../state/chat.js";
import type { Passage } from "../../../state/evidence.js";
import type { Word } from "./inquiry.js";
import { type Support, wholeText } from "./support.js";

const QUOTE_CHARACTERS = 320;
const TITLE_CHARACTERS = 200;

const oneLine = (text: string) => text.replace(/[\s\p{Cc}]+/gu, " ").trim();

/** Follows from the message, so two steps of one plan give it one id. */
export const citationId = (message: Message): string =>
  `chat-${createHash("sha256").update(keyOf(message)).digest("hex").slice(0, 6)}`;

export const localTime = (timestamp: string, zone: string, format = "yyyy-MM-dd HH:mm"): string =>
  DateTime.fromISO(timestamp, { zone }).toFormat(format);

/** Of a long text, the stretch from the sentence that holds most of the terms. */
function excerpt(text: string, terms: Set<string>): string {
  if (text.length <= QUOTE_CHARACTERS) return text;
  let best = { start: 0, held: 0 };
  for (const { 0: sentence, index: start } of text.matchAll(/\S.{0,240}?(?:[.!?](?= )|$)|\S.{0,240}(?= )|\S{1,240}/g)) {
    const held = new Set(termsOf(sentence).filter((term) => terms.has(term))).size;
    if (held > best.held) best = { start, held };
  }
  return `${best.start > 0 ? "… " : ""}${clipped(text.slice(best.start), QUOTE_CHARACTERS)}`;
}

/** One line, so that a message cannot pass part of itself off as another source. */
export function passageOf({ message, label, focus }: Support, words: Word[], timeZone: string): Passage {
  const { author, channel, timestamp, link } = message;
  const terms = new Set(focus ? termsOf(focus) : words.flatMap(({ terms }) => terms));
  const source = `${clipped(`${author} in #${channel}`, TITLE_CHARACTERS)}, ${localTime(timestamp, timeZone)}`;
  return {
    id: citationId(message),
    title: oneLine(label ? `${clipped(label, TITLE_CHARACTERS)} (${source})` : source),
    text: withDates(excerpt(oneLine(wholeText(message)), terms), timestamp, timeZone),
    ...(link && /^https?:\/\/\S+$/i.test(link) && { url: link }),
  };
}
