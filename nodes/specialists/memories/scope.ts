import { DateTime } from "luxon";
import { z } from "zod";
import type { Scope } from "../../../services/memory/recall.js";
import { describePeriod } from "../../../services/time/describe.js";
import { findPeriods } from "../../../services/time/periods.js";
import { AssayError } from "../../../state/errors.js";
import { unquoted } from "./request.js";

const local = z.string().regex(/^\d{4}-\d\d-\d\d(T\d\d:\d\d(:\d\d)?)?$/, "Use YYYY-MM-DD or YYYY-MM-DDTHH:MM");

/** Which earlier questions are meant. */
export const Asked = z.strictObject({
  about: z.string().trim().min(1).max(500).optional().describe("a few words of the topic"),
  from: local.optional().describe("first day on which they were asked"),
  to: local.optional().describe("last day"),
});
export type Asked = z.infer<typeof Asked>;

const ANY_TIME = /(?:^| )(?:before|earlier|previously|already|recently|lately|so far|yet|ever|in the past|last time)$/i;
const TOPIC = /^(?:about|on|regarding|concerning|for|to do with|mentioning|that mention(?:ed)?)(?: (?<about>.+))?$/i;

/** Reads "about Hannover last week". The period says when the user asked. Undefined if a word is left over. */
export function readAsked(rest: string, clock: { now: Date; timeZone: string }): Asked | undefined {
  const text = rest.trim().replace(ANY_TIME, "");
  const periods = findPeriods(text, clock);
  const period = periods.find(({ start }) => start === 0) ?? periods.find(({ end }) => end === text.length);
  const without = period ? `${text.slice(0, period.start)} ${text.slice(period.end)}`.trim() : text;
  // In "about March", the month is the topic.
  if (
    period &&
    period.start > 0 &&
    TOPIC.test(without) &&
    !TOPIC.exec(without)?.groups?.about &&
    /^\p{Lu}|^\d/u.test(text.slice(period.start))
  )
    return { about: text.slice(period.start) };
  if (period?.problem) throw new AssayError("unclear", period.problem);
  const left = without.replace(ANY_TIME, "").replace(/^earlier /i, "");
  const topic = TOPIC.exec(left);
  if (left && !topic) return undefined;
  const about = topic?.groups?.about;
  return { ...(about && { about: unquoted(about) }), ...period?.value };
}

/** A last day is included, and a last time is not. */
export function scopeOf({ about, from, to }: Asked, zone: string): Scope {
  const instant = (text: string, days = 0) => {
    const time = DateTime.fromISO(text, { zone });
    if (!time.isValid) throw new AssayError("bad_input", `There is no date ${text}. Give another.`);
    return time.plus({ days }).toMillis();
  };
  return { about, from: from ? instant(from) : undefined, to: to ? instant(to, to.includes("T") ? 0 : 1) : undefined };
}

/** Words that follow "asked", with a space before them. */
export function describeAsked({ about, from, to }: Asked): string {
  return (about ? ` about "${about}"` : "") + (from || to ? ` ${describePeriod({ from, to })}` : "");
}

export const localTime = (at: number, zone: string): string =>
  DateTime.fromMillis(at, { zone }).toFormat("yyyy-MM-dd'T'HH:mm");
