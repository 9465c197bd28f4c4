import { fold } from "../../../../services/text/words.js";
import { Section } from "../../../../services/travel/guide.js";
import { vocabulary } from "./own-data.js";

const NOUNS: Record<Section, Set<string>> = {
  see: vocabulary("sights attractions landmarks sightseeing"),
  do: vocabulary("activities"),
  eat: vocabulary("food foods dish dishes cuisine specialities specialties restaurant restaurants"),
  drink: vocabulary("drinks bars pubs nightlife"),
};
const DOER =
  "(?:to|must|(?:should|can|could|shall|must|do) (?:i|we|you|one|people)|(?:i|we) (?:should|can|must)|and|or)";
const VERBS: Record<Section, RegExp> = {
  see: new RegExp(
    `\\b${DOER} (?:see|visit)\\b|\\bworth (?:seeing|visiting|a visit)\\b|\\btourist (?:spots|sites|places)\\b`,
  ),
  do: new RegExp(`\\b${DOER} do\\b`),
  eat: /\b(?:eat|eating|dine|dining)\b|\b(?:get|have|for) (?:lunch|dinner|breakfast)\b/,
  drink: /\bdrink\b/,
};
const WHOLE_GUIDE = /\b(?:travel|city|tourist) guide\b|\bwikivoyage\b/;
/** No question about a table is worded so. */
const PLAINLY_TRAVEL =
  /\b(?:(?:things|places?) to (?:do|see|visit|eat|drink)|(?:where|what) (?:to|(?:should|can|could|shall) (?:i|we)) (?:eat|drink|dine)|sightseeing|tourist|must (?:see|try)|travel guide|local (?:food|dishes|cuisine))\b/;

const WORDS = new Set([
  ...Object.values(NOUNS).flatMap((nouns) => [...nouns]),
  ...vocabulary(`what whats where which s is are there the a an some any and or to in at around near of for on about how i m
    am we re you one me us people should can could shall must would do see visit visiting seeing eat eating dine dining drink
    get have go going out lunch dinner breakfast worth thing things stuff place places spots sites best top good great main
    fun famous popular local typical traditional tourist travel city guide wikivoyage try recommend recommended suggest
    recommendations suggestions ideas tips show tell give list find please know like want when while now also ok hi say does`),
]);

export function readGuideWords(rest: string) {
  const text = fold(rest);
  const words = text.split(" ").filter(Boolean);
  const named = Section.options.filter((it) => VERBS[it].test(text) || words.some((word) => NOUNS[it].has(word)));
  // Whoever asks what to do in a town means its sights too.
  const meant = named.includes("do") && !named.includes("see") ? [...named, Section.enum.see] : named;
  return {
    sections: meant.length === 0 && WHOLE_GUIDE.test(text) ? Section.options : meant,
    nouns: words.filter((word) => Section.options.some((section) => NOUNS[section].has(word))),
    unknown: words.filter((word) => !WORDS.has(word)),
    plainlyTravel: PLAINLY_TRAVEL.test(text),
  };
}

const NAME_WORD = "(?!I\\b)(?:(?:St|Mt|Ft)\\.|\\p{Lu}[\\p{L}\\p{M}'’.]*)";
const PARTICLE = "(?:de|del|della|di|da|do|dos|du|la|le|am|an|im|der|of|on|upon|sur|and|the)";
const NAME = `${NAME_WORD}(?:(?:, |[ /-](?:${PARTICLE}[ -]){0,2})(?:\\d+\\p{L}* \\p{L}+|${NAME_WORD}))*(?: \\([^()]+\\))?`;
const LEAD = "(?:[Ii]n|at|around|near|of|for|to|about|visiting|[Aa]nd|see|do|eat|drink|visit|sightseeing)";
const LED = new RegExp(`(?<=\\b${LEAD} (?:the )?)${NAME}`, "u");
const OPENING = new RegExp(`^${NAME}`, "u");
const LOWER_CASE = /(?<=\bin )\p{Ll}[\p{L}\p{M}'’, -]*$/u;
/** No name that is typed in lower case holds one of these. */
const NO_PLACE =
  /\b(?:an?|the|my|our|your|this|that|these|those|it|here|there|in|on|at|for|with|without|by|if|case|general|total|order|stock|town|data|tables?|results?|life|spring|summer|autumn|winter|today|tomorrow|tonight)\b/;

/** The place's name as it was typed, and the other words. It is `located` after a word that only a place follows. */
export function findPlace(line: string): { place?: string; rest: string; located?: boolean } {
  const isWord = (name = "") => WORDS.has(fold(name).split(" ")[0] ?? "");
  const [lower, opening] = [LOWER_CASE.exec(line), OPENING.exec(line)];
  const match =
    LED.exec(line) ??
    (lower && !NO_PLACE.test(lower[0]) && lower[0].split(" ").length <= 4 ? lower : undefined) ??
    (!isWord(opening?.[0]) &&
    /^ (?:sights|sightseeing|attractions|things|travel|tourist|city)\b/.test(line.slice(opening?.[0].length))
      ? opening
      : undefined);
  if (!match) return { rest: line };
  // A full stop ends the name, unless it shortens a word.
  const [place = ""] = match[0].split(/(?<=\p{L}{3})\.(?: |$)/u);
  const located = /\b(?:in|at|around|near|visiting|going to) (?:the )?$/i.test(line.slice(0, match.index));
  return { place, located, rest: `${line.slice(0, match.index)} ${line.slice(match.index + place.length)}` };
}
