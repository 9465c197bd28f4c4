import { DateTime } from "luxon";
import { termsOf } from "../../search/terms.js";
import { fold } from "../../text/words.js";
import { findPeriods } from "../../time/periods.js";

/** Words that ask about a conversation, and say nothing of its subject. */
const FRAMING = new Set(
  termsOf(`say said saying tell told mention talk discuss write wrote written message chat conversation
    kind type sort thing anything something anyone someone happen`),
);

const WORD = /[\p{L}\p{M}\p{N}]+(?:['’]s\b)?/gu;

export interface Days {
  from: number;
  to: number;
}

export interface Query {
  /** The terms of what it is about, without speakers, dates and framing. */
  subject: Set<string>;
  /** What is looked up by keyword. */
  words: string;
  /** What is looked up by meaning. */
  meaning: string;
  /** The authors that it names, each with the place of the name among those named, from 0. */
  speakers: Map<string, number>;
  periods: Days[];
  /** It is a name or a date and no more. */
  alone: boolean;
}

/** "Alice Chen" is that Alice alone, and "Alice" is every one. A name that is a stop word needs its capital. */
function speakersIn(words: string[], authors: string[]) {
  const folded = words.map((word) => fold(word.replace(/['’]s$/, "")));
  const names = authors.map((author) => ({ author, parts: fold(author).split(" ") }));
  const speakers = new Map<string, number>();
  const places = new Set<number>();
  for (let at = 0, order = 0; at < words.length; at++) {
    const capital = /^\p{Lu}/u.test(words[at] ?? "");
    const whole = names.filter(({ parts }) => parts.every((part, index) => part === folded[at + index]));
    const length = Math.max(1, ...whole.map(({ parts }) => parts.length));
    const named =
      length > 1
        ? whole.filter(({ parts }) => parts.length === length)
        : names.filter(({ parts }) => (capital ? parts : parts.slice(0, 1)).includes(folded[at] ?? ""));
    if (!named.length || (length === 1 && !termsOf(folded[at] ?? "").length && (!capital || at === 0))) continue;
    for (const { author } of named) if (!speakers.has(author)) speakers.set(author, order);
    for (let index = 0; index < length; index++) places.add(at + index);
    at += length - 1;
    order++;
  }
  return { speakers, places };
}

export function readQuery(text: string, authors: string[], moment: { now: Date; timeZone: string }): Query {
  const instant = (time: string, days: number) =>
    DateTime.fromISO(time, { zone: moment.timeZone })
      .plus({ days: time.includes("T") ? 0 : days })
      .toMillis();
  const periods: Days[] = [];
  let undated = text;
  for (const { value, start, end } of findPeriods(text, moment)) {
    if (!value) continue;
    periods.push({ from: value.from ? instant(value.from, 0) : -Infinity, to: value.to ? instant(value.to, 1) : Infinity });
    undated = undated.slice(0, start) + " ".repeat(end - start) + undated.slice(end);
  }
  const { speakers, places } = speakersIn(undated.match(WORD) ?? [], authors);
  let place = 0;
  const meaning = undated.replace(WORD, (word) => (places.has(place++) ? (/['’]s$/.test(word) ? "my" : "I") : word));
  const terms = termsOf(meaning);
  const subject = terms.filter((term) => !FRAMING.has(term));
  const framedOnly = !subject.length && !speakers.size && !periods.length;
  return {
    subject: new Set(framedOnly ? terms : subject),
    words: text,
    meaning: meaning.replace(/\s+/g, " ").trim(),
    speakers,
    periods,
    alone: !terms.length && speakers.size * periods.length === 0,
  };
}
