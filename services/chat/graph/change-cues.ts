/** A new owner changes who does a thing, and not what was decided about it. */
export const HANDOVER =
  /hand(?:ed|ing|s) (?:\S+ ){0,4}(?:over|off)|(?:took|tak(?:es|en|ing)) over|stepp(?:ed|ing) down/i;
export const CHANGE = new RegExp(
  String.raw`\b(?:instead(?! of)|after all|no longer|any ?more|change of plans?|changed (?:my|our|their) minds?|second thoughts?|cancell?(?:ed|ing)|` +
    String.raw`call(?:ed|ing) (?:\S+ ){0,3}off|(?:is|are) (?:off|out|dead)(?=\s*(?:[,;.!]|$))|on hold|not happening|scrapp(?:ed|ing)|ditch(?:ed|ing)|shelv(?:ed|ing)|` +
    `postponed|rescheduled|(?:pushed|mov(?:es|ed|ing)|switch(?:es|ed|ing)|slip(?:s|ped)) (?:back|to)|(?:going|went|rolled|rolling) back|revert(?:ed|ing)|(?:pull|back)(?:ed|ing) out|` +
    String.raw`fell through|unblocked|${HANDOVER.source})\b`,
  "i",
);

/** A denial may undo anything, and "now" tells of a new state. */
export const CONTRAST = /\b(?:not|no more|never|now|dropp(?:ed|ing)|stopp(?:ed|ing))\b|n['’]t\b/i;
