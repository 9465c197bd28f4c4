import { findHours } from "../../../services/time/hours.js";
import { findPeriods } from "../../../services/time/periods.js";
import { conversion } from "../../../services/units/convert.js";
import { readUnit } from "../../../services/units/spellings.js";
import { AssayError } from "../../../state/errors.js";
import type { Found, ReadContext, Slot, SlotReading } from "../../../state/workflow.js";

export interface SlotContext extends ReadContext {
  /** A number with no unit can only be meant for this slot, in the slot's unit. */
  takesBareNumber?: boolean;
}

/** The more particular a kind of slot, the sooner it gets its pick of the words. */
export const SLOT_ORDER: Slot["type"][] = ["custom", "pattern", "value", "period", "hours", "quantity", "place"];

const LONGEST_VALUE = 6;
const NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split(" ");
const NUMBER = new RegExp(
  String.raw`(?<![\w.,])(-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?![.,]?\d)|(?:${NUMBER_WORDS.join("|")})\b)`,
  "gi",
);
const PLACE = /(?:\b(?:in|to|for|at|near)\s+|^\s*(?=[^a-z].*\S\s*$))(\p{Lu}[\p{L}'-]+(?:,? \p{Lu}[\p{L}'-]+)*)/gu;

export async function readSlot(slot: Slot, text: string, context: SlotContext): Promise<SlotReading> {
  switch (slot.type) {
    case "custom":
      return slot.read(text, context);
    case "pattern":
      return foundAt(new RegExp(slot.pattern.source, slot.pattern.flags.replace(/[gy]/g, "")).exec(text));
    case "value":
      return readValue(slot.column, text, context);
    case "period": {
      const [period] = findPeriods(text, context);
      if (period?.problem) throw new AssayError("unclear", period.problem);
      return period;
    }
    case "hours":
      return findHours(text)[0];
    case "quantity":
      return readQuantity(text, slot.unit) ?? (context.takesBareNumber ? readBareNumber(text) : undefined);
    case "place":
      // A capital at the start of a sentence marks a place only when the name is the whole reply.
      return foundAt(
        [...text.matchAll(PLACE)].find((match) => match[0].trim() !== match[1] || match[1] === text.trim()),
      );
  }
}

function foundAt(match?: RegExpExecArray | null): Found<string> | undefined {
  return match ? { value: match[1] ?? match[0], start: match.index, end: match.index + match[0].length } : undefined;
}

/** Each run of up to `longest` words, longest first. */
function phrasesOf(text: string, pattern: RegExp, longest: number): Found<string>[] {
  const words = [...text.matchAll(pattern)];
  const phrases = words.flatMap(({ index: start }, first) =>
    words.slice(first, first + longest).map((last) => {
      const end = last.index + last[0].length;
      return { value: text.slice(start, end), start, end };
    }),
  );
  return phrases.sort((a, b) => b.value.length - a.value.length);
}

async function readValue(field: string, text: string, { data }: SlotContext): Promise<Found<string> | undefined> {
  const [table = "", column = ""] = field.split(".");
  const phrases = phrasesOf(text, /[\p{L}\p{N}]+/gu, LONGEST_VALUE);
  const wanted = phrases.map(({ value }) => value);
  const stored = new Map(
    (await data.findValues(wanted, { table, column })).map((match) => [match.phrase, match.value]),
  );
  const phrase = phrases.find(({ value }) => stored.has(value));
  return phrase && { ...phrase, value: stored.get(phrase.value) ?? phrase.value };
}

function readQuantity(text: string, wanted?: string): Found<number> | undefined {
  for (const { 0: digits, index: start } of text.matchAll(NUMBER)) {
    const word = NUMBER_WORDS.indexOf(digits.toLowerCase());
    const value = word >= 0 ? word : Number(digits.replaceAll(",", ""));
    const end = start + digits.length;
    if (!wanted) return { value, start, end };
    const sign = /\p{Sc} ?$/u.exec(text.slice(Math.max(0, start - 2), start))?.[0];
    if (sign && readUnit(sign.trim())?.symbol === wanted) return { value, start: start - sign.length, end };
    const after = text.slice(end, end + 40);
    const spellings = phrasesOf(after, /[^\s,;?!.]+/g, 3).filter((phrase) => !after.slice(0, phrase.start).trim());
    for (const spelling of spellings) {
      const compound = spelling.value.includes("/") && !spelling.value.includes(" ");
      const known = spelling.value === wanted || compound || readUnit(spelling.value);
      const scale = known ? conversion(spelling.value, wanted) : undefined;
      if (scale) return { value: value * scale.factor + scale.offset, start, end: end + spelling.end };
    }
  }
  return undefined;
}

function readBareNumber(text: string): Found<number> | undefined {
  const found = readQuantity(text);
  const unit = found && (/\p{Sc}/u.test(text) || readUnit(/[^\s,;?!.]*/.exec(text.slice(found.end).trim())?.[0] ?? ""));
  return unit ? undefined : found;
}
