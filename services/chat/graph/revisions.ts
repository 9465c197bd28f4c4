import { RETRACTING } from "../extract/decisions.js";
import { FIGURE } from "./choice.js";
import { termsOf, within } from "./terms.js";

interface Standing {
  id: string;
  text: string;
}

const MOST_RIVALS = 30;
/** Fewer shared words than this may be chance. */
const SAME_MATTER = 3;
const DISMISSED =
  /(?:^|\b[Aa]ctually,? )(?:[Ff]orget|[Ss]crap) (?:about )?([^,;:.]+)|(?:^|[,;:] )([^,;:.]+) (?:is|are) out(?=[,;.]| and )/;
const NEW_AMOUNT = /\b(?:dropping|cutting|raising|going (?:up|down|back)) to\b/i;

const figuresOf = (text: string) => (text.match(FIGURE) ?? []).join(" ").toLowerCase();
const shared = (one: string, other: string) => {
  const others = termsOf(other.replace(FIGURE, " "));
  return termsOf(one.replace(FIGURE, " ")).filter((term) => others.includes(term)).length;
};

function revised(text: string, standing: Standing[]): Standing[] {
  if (RETRACTING.test(text)) return standing.slice(-1).filter((last) => shared(text, last.text) > 0);
  const dismissed = termsOf(DISMISSED.exec(text)?.slice(1).join("") ?? "");
  if (dismissed.length > 0) return standing.filter((each) => within(dismissed, termsOf(each.text)));
  const figures = NEW_AMOUNT.test(text) && figuresOf(text);
  if (!figures) return [];
  return standing.filter(
    (each) => !["", figures].includes(figuresOf(each.text)) && shared(text, each.text) >= SAME_MATTER,
  );
}

/** Reversals in everyday words. Give it each decision in time order: it names the one of that channel that is reversed, if only one fits. */
export function reviser(stands: (id: string) => boolean): (id: string, text: string, channel: string) => string[] {
  const byChannel = new Map<string, Standing[]>();
  return (id, text, channel) => {
    const standing = (byChannel.get(channel) ?? []).filter((each) => stands(each.id)).slice(-MOST_RIVALS);
    byChannel.set(channel, [...standing, { id, text }]);
    const fitting = revised(text, standing);
    return fitting.length === 1 ? fitting.map((each) => each.id) : [];
  };
}
