import { DATE, FIGURE } from "./choice.js";

/** A new owner changes who does a thing, and not what was decided about it. */
export const HANDOVER =
  /hand(?:ed|ing|s) (?:\S+ ){0,4}(?:over|off)|(?:took|tak(?:es|en|ing)) over|stepp(?:ed|ing) down/i;
export const CHANGE = new RegExp(
  String.raw`\b(?:instead(?! of)|after all|no longer|any ?more|change of plans?|changed (?:my|our|their) minds?|second thoughts?|cancell?(?:ed|ing)|` +
    String.raw`call(?:ed|ing) (?:\S+ ){0,3}off|(?:is|are) (?:off|out|dead)(?=\s*(?:[,;.!]|$))|on hold|not happening|scrapp(?:ed|ing)|ditch(?:ed|ing)|shelv(?:ed|ing)|` +
    `postponed|rescheduled|(?:pushed|moved|moving|switched|switching) (?:back|to)|(?:going|went|rolled|rolling) back|revert(?:ed|ing)|(?:pull|back)(?:ed|ing) out|` +
    String.raw`fell through|unblocked|${HANDOVER.source})\b`,
  "i",
);

/** A denial may undo anything, and "now" tells of a new state. */
export const CONTRAST = /\b(?:not|no more|never|now|dropp(?:ed|ing)|stopp(?:ed|ing))\b|n['’]t\b/i;
const VALUES = [new RegExp(DATE, "gi"), /\d[\d.,]*%/g, new RegExp(`(?:${FIGURE.source})(?![\\d.,]*%)`, "gi")];

/** Both name a day, or both a figure, and the later one has none of the earlier's. */
export const otherValue = (earlier: string, later: string): boolean =>
  VALUES.some((sort) => {
    const [old = [], fresh = []] = [earlier, later].map((text) => [...(text.toLowerCase().match(sort) ?? [])]);
    return old.length > 0 && fresh.length > 0 && !fresh.some((value) => old.includes(value));
  });
