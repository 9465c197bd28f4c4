import { keyOf, type Relationship } from "../../../state/chat.js";

/** The end that has room for only one partner: a project has one owner, and a person one manager. */
const SOLE = new Map<string, "from" | "to">([
  ["OWNS", "to"],
  ["LEADS", "to"],
  ["REPORTS_TO", "from"],
]);
const ONE_WAY = new Set(["REPORTS_TO", "BLOCKED_BY"]);
const NEUTRAL = new Set(["MENTIONS", "DECIDED", "REPORTED", "ABOUT", "SUPERSEDES"]);
const SHARED = /\b(?:also|too|as well|together|jointly)\b/i;

/** Flags each relationship that a later message says otherwise of. They come in time order. */
export function flagContradictions(relationships: Relationship[]): void {
  const later = new Set<string>();
  const holders = new Map<string, { source: string; open: boolean; partners: Set<string> }>();
  for (const relationship of relationships.toReversed()) {
    const { from, type, to, context } = relationship;
    if (NEUTRAL.has(type)) continue;
    const opposite = type.startsWith("NOT_") ? type.slice("NOT_".length) : `NOT_${type}`;
    if (later.has(`${from}\n${opposite}\n${to}`) || (ONE_WAY.has(type) && later.has(`${to}\n${type}\n${from}`)))
      relationship.contradicted = true;
    else later.add(`${from}\n${type}\n${to}`);

    const end = SOLE.get(type);
    if (!end) continue;
    const [key, partner] = [`${type}\n${relationship[end]}`, end === "to" ? from : to];
    const source = keyOf(relationship.source);
    const held = holders.get(key) ?? { source, open: true, partners: new Set() };
    holders.set(key, held);
    if (held.open || held.source === source) {
      Object.assign(held, { source, open: SHARED.test(context) });
      held.partners.add(partner);
    } else if (!held.partners.has(partner)) relationship.contradicted = true;
  }
}
