import { LRUCache } from "lru-cache";
import { DateTime } from "luxon";
import { termsOf } from "../../search/terms.js";
import { fold } from "../../text/words.js";
import { findPeriods } from "../../time/periods.js";
import type { Channel } from "../contract.js";
import { formsOf } from "./forms.js";

/** Words that ask about a conversation, and say nothing of its subject. By spelling, as "conversion" shares a stem. */
const FRAMING =
  /\b(?:(?:say|tell|mention|talk|discuss(?:ion)?|chat|conversation|kind|sort|thing|happen)(?:s|es|ed|ing)?|said|told|chatt(?:ed|ing)|writ(?:es?|ing|ten)|wrote|messag(?:es?|ed|ing)|types?|(?:any|some)(?:thing|one)|latest|newest|recent(?:ly)?|current(?:ly)?)\b/gi;

/** After one of these, "bill" or "mark" is a thing, whoever is in the team. */
const DETERMINER = /^(?:a|an|the|this|our|my|your|their|his|its|each|every|any)$/;
const ASKS_WHEN =
  /^\W*(?:(?:since |until |by )?when|how long|(?:on |in |at )?(?:what|which) (?:day|date|time|week|month|year))\b/i;
const ASKS_NOW = /\b(?:latest|newest|current(?:ly)?|(?:most )?recent(?:ly)?|lately|right now|nowadays|these days)\b/i;

/** Bounds the work of reading a search. */
const MOST_CHARACTERS = 2000;

const WORD = /[\p{L}\p{M}\p{N}]+(?:['’]s\b)?/gu;

const RELATIVE = /\b(?:last|next|this|past|ago|tonight|tomorrow|\w{2,6}day)\b/i;
const IN_CHANNEL = /\b(?:in|on|from)[ :]#([\p{L}\p{M}\p{N}_-]+)/giu;

const nameParts = new LRUCache<string, string[]>({ max: 50_000, memoMethod: (author) => fold(author).split(" ") });

export interface Days {
  from: number;
  to: number;
}

export interface Query {
  /** The terms of what it is about, without speakers, dates and framing. Each form of a word leads to the one asked. */
  subject: Map<string, string>;
  /** What is looked up by keyword. */
  words: string;
  /** What is looked up by meaning. */
  meaning: string;
  /** The authors that it names, each with the place of the name among those named, from 0. */
  speakers: Map<string, number>;
  periods: Days[];
  /** The terms of each period that has a name of its own, as "Q3" has and "last week" has not. */
  periodNames: string[][];
  /** The readable channels that it keeps to, as by "in #eng". */
  channels: string[] | undefined;
  /** It is a name or a date and no more. */
  alone: boolean;
  asksWhen: boolean;
  /** It asks how things stand now, so age counts against a message. */
  asksNow: boolean;
}

/** "Alice Chen" is that Alice alone, and "Alice" is every one. A name that is a stop word needs its capital. */
function speakersIn(words: string[], authors: string[]) {
  const folded = words.map((word) => fold(word.replace(/['’]s$/, "")));
  const names = authors.map((author) => ({ author, parts: nameParts.memo(author) }));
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
    const plainWord = termsOf(folded[at] ?? "").length
      ? !capital && DETERMINER.test(folded[at - 1] ?? "")
      : !capital || at === 0;
    if (!named.length || (length === 1 && plainWord)) continue;
    for (const { author } of named) if (!speakers.has(author)) speakers.set(author, order);
    for (let index = 0; index < length; index++) places.add(at + index);
    at += length - 1;
    order++;
  }
  return { speakers, places };
}

export function readQuery(whole: string, readable: Channel[], moment: { now: Date; timeZone: string }): Query {
  const channels: string[] = [];
  const text = whole.slice(0, MOST_CHARACTERS).replace(IN_CHANNEL, (phrase, wanted: string) => {
    const named = readable.filter(({ name }) => name.toLowerCase() === wanted.toLowerCase());
    channels.push(...named.map(({ name }) => name));
    return named.length ? " " : phrase;
  });
  const authors = [...new Set(readable.flatMap(({ authors }) => authors))];
  const instant = (time: string, days: number) =>
    DateTime.fromISO(time, { zone: moment.timeZone })
      .plus({ days: time.includes("T") ? 0 : days })
      .toMillis();
  const periods: Days[] = [];
  const periodNames: string[][] = [];
  let undated = text;
  for (const { value, start, end } of findPeriods(text, moment)) {
    if (!value) continue;
    periods.push({
      from: value.from ? instant(value.from, 0) : -Infinity,
      to: value.to ? instant(value.to, 1) : Infinity,
    });
    const name = text.slice(start, end);
    if (!RELATIVE.test(name) && termsOf(name).length) periodNames.push(termsOf(name));
    undated = undated.slice(0, start) + " ".repeat(end - start) + undated.slice(end);
  }
  const { speakers, places } = speakersIn(undated.match(WORD) ?? [], authors);
  let place = 0;
  const meaning = undated.replace(WORD, (word) => (places.has(place++) ? (/['’]s$/.test(word) ? "my" : "I") : word));
  const terms = termsOf(meaning);
  const subject = termsOf(meaning.replace(FRAMING, " "));
  const framedOnly = !subject.length && !speakers.size && !periods.length && !channels.length;
  const asked = framedOnly ? terms : subject;
  const forms = asked.flatMap((term) => formsOf(term).map((word) => ({ word, term })));
  return {
    subject: new Map([
      ...forms.flatMap(({ word, term }) => termsOf(word).map((form) => [form, term] as const)),
      ...asked.map((term) => [term, term] as const),
    ]),
    words: [text, ...forms.map(({ word }) => word)].join(" "),
    asksWhen: ASKS_WHEN.test(text),
    asksNow: ASKS_NOW.test(text),
    meaning: meaning.replace(/\s+/g, " ").trim(),
    speakers,
    periods,
    periodNames,
    channels: channels.length ? channels : undefined,
    alone: !terms.length && speakers.size * periods.length === 0,
  };
}
