import { wordsOf } from "../../text/words.js";
import { hasAny, wordSet } from "../catalogue/lexicon.js";
import { MONEY } from "../catalogue/roles.js";

/** Words for a version or a side of the same facts, rather than for a share of them. */
const KINDS =
  wordSet(`actual plan planned forecast target goal estimate estimated projected projection expected baseline
  scenario best worst before after old new draft final revised original raw clean cleaned backup current previous prior
  net debit credit liability payable receivable purchase return returned cancelled canceled import export in out inflow
  outflow inbound outbound incoming outgoing deposit withdrawal opening closing ordered shipped received total summary
  all daily weekly monthly yearly ist soll`);
const PLACES = wordSet(`north south east west northeast northwest southeast southwest northern southern eastern western
  central midwest emea apac latam eu uk us usa store shop branch site plant region office warehouse depot zone`);

let placeNames: Set<string> | undefined;

/** Countries, continents and the cities that name time zones. */
function isPlace(words: string[]): boolean {
  if (hasAny(words, PLACES)) return true;
  if (!placeNames) {
    const regions = new Intl.DisplayNames("en", { type: "region", fallback: "none" });
    const letters = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];
    const countries = letters.flatMap((first) => letters.flatMap((second) => regions.of(first + second) ?? []));
    const cities = Intl.supportedValuesOf("timeZone").flatMap((zone) => zone.split("/"));
    placeNames = new Set([...countries, ...cities].map((name) => wordsOf(name).join(" ")));
  }
  return placeNames.has(words.join(" "));
}

/**
 * Whether parts may hold different things, going by the words in which their names differ. Names that share a
 * subject, as `visits_leeds` and `visits_york` do, are shares of it unless a word says otherwise.
 */
export function areDifferentThings(differences: string[][], shareSubject: boolean): boolean {
  if (differences.some((words) => hasAny(words, KINDS) || hasAny(words, MONEY))) return true;
  return !shareSubject && !differences.every((words) => words.length === 0 || isPlace(words));
}
