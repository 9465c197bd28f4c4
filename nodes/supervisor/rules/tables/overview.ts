import { fold } from "../../../../services/text/words.js";
import type { TableReading } from "../../../../state/reading.js";
import type { Lexicon } from "./words/lexicon.js";

const THINGS = "(?:data|data ?sets?|tables?|files?|sheets?|columns?|fields?|schema|database|information|info|sources?)";
const HELD =
  "(?:do (?:you|we|i) have|(?:have you|have we) got|(?:is|are) (?:there|available|loaded|here)|can you see|exists?)";
const NAMED = "(?:the |this |my |our |your )?(.+?)";

/** Each may end in the name of a table, or a word for all of them. */
const ASKS = [
  `(?:what|which)(?: (?:kinds?|sorts?|types?) of)? ${THINGS}(?: and ${THINGS})? ${HELD}(?: (?:available|loaded|access to))?(?: (?:in|on|about|for) ${NAMED})?`,
  `(?:what|which) ${THINGS} (?:are in|is in|does|do) ${NAMED}(?: (?:have|contain|hold))?`,
  `what (?:s|is) in ${NAMED}`,
  `what (?:are|is) (?:the |your )?${THINGS}(?: (?:in|of) ${NAMED})?`,
  `what (?:dates?|date range|period|time period|years) (?:does|do) ${NAMED} (?:cover|span)`,
  `what does ${NAMED} (?:contain|hold|look like)`,
  `(?:describe|profile|summari[sz]e|tell me about|(?:give me |show me )?(?:an? )?(?:overview|summary|profile) of) ${NAMED}`,
  `(?:show|list)(?: me)?(?: all)?(?: the| your| my)?(?: available)? (?:tables|columns|fields|schema|data ?sets|files|sources)(?: (?:in|of|for) ${NAMED})?`,
  "what (?:can|could|should) i ask(?: you)?(?: about)?|what (?:kinds? of )?questions can (?:i ask|you answer)|what can you do|what do you (?:know|have)|help|overview|schema|tables",
].map((source) => new RegExp(`^(?:(?:please|hi|hello|can you|could you) )*(?:${source})(?: please)?$`));
const EVERYTHING = new RegExp(`^(?:${THINGS}|here|there|it|this|spreadsheet|csv)$`);

/** "What data do you have?", "describe the orders table" */
export function readOverview(text: string, lexicon: Lexicon): TableReading | undefined {
  const words = fold(text);
  for (const pattern of ASKS) {
    const match = pattern.exec(words);
    if (!match) continue;
    const name = match[1];
    if (!name || EVERYTHING.test(name)) return { kind: "overview" };
    const entries = lexicon.find(name.replace(/ (table|data|file|sheet)$/, "").split(" "));
    const table = entries.flatMap(({ meanings }) => meanings).find((meaning) => meaning.kind === "table");
    if (table) return { kind: "overview", table: table.table.name };
  }
  return undefined;
}
