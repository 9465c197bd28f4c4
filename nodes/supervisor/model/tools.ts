import { stemmer } from "stemmer";
import type { Offer } from "../../../services/registry.js";
import { fitting } from "../../../services/sources/catalogue/relevant.js";
import { wordsOf } from "../../../services/text/words.js";
import type { Catalogue } from "../../../state/catalogue.js";
import { signatureOf } from "./signature.js";

const ALWAYS_SHOWN = 12;
/** In characters: for further tools in full, and for the names of the rest. */
const BUDGET = { further: 2400, names: 600 };

interface ToolList {
  text: string;
  /** By name, the descriptions that there was no room for. */
  heldBack: Map<string, string>;
}

interface Entry {
  text: string;
  stems: Set<string>;
}

const entries = new WeakMap<Offer["tool"], Entry>();
const stemsOf = (text: string) => new Set(wordsOf(text).map((word) => stemmer(word)));

function entryOf({ tool, specialist }: Offer): Entry {
  const entry = entries.get(tool) ?? {
    text: `## ${tool.name}${tool.effect === "write" ? " (write)" : ""}\n${tool.description}\n${signatureOf(tool)}`,
    stems: stemsOf(`${tool.name} ${tool.description} ${specialist.description}`),
  };
  entries.set(tool, entry);
  return entry;
}

/**
 * The tools that bear on a topic, as text of a bounded size. The middle of a chain may share no word with the request,
 * so small tools are shown while there is room, and the rest are named.
 */
export async function describeTools(offers: Offer[], topic: string, catalogue: Catalogue): Promise<ToolList> {
  const suits = await Promise.all(offers.map(({ tool }) => tool.suits?.(topic, catalogue)));
  const suited = offers.filter(({ tool }, index) => {
    // Of two tools with one name, only the first can be called.
    return suits[index] !== false && offers.findIndex((other) => other.tool.name === tool.name) === index;
  });
  let room = BUDGET.further;
  const left = ranked(suited, topic)
    .slice(ALWAYS_SHOWN)
    .filter((offer) => {
      const { length } = entryOf(offer).text;
      if (length > room) return true;
      room -= length;
      return false;
    });
  const shown = suited.filter((offer) => !left.includes(offer)).map((offer) => entryOf(offer).text);
  const heldBack = new Map(left.map((offer) => [offer.tool.name, entryOf(offer).text]));
  const others = `Other tools, described to you if you plan one: ${fitting([...heldBack.keys()], BUDGET.names).join(", ")}`;
  return { text: [...shown, ...(left.length > 0 ? [others] : [])].join("\n\n"), heldBack };
}

/**
 * First those that work on any table or result, then those that share rare words with the topic or say that they suit
 * it, then the others of their specialists.
 */
function ranked(offers: Offer[], topic: string): Offer[] {
  const described = offers.map((offer) => entryOf(offer).stems);
  const rarity = [...stemsOf(topic)].map((stem) => ({
    stem,
    weight: 1 / described.filter((own) => own.has(stem)).length,
  }));
  const general = new Set(offers.filter(({ tool }) => tool.tableOf || tool.keepsReferences).map((o) => o.specialist));
  const best = new Map<Offer["specialist"], number>();
  const scored = offers.map((offer, index) => {
    const shared = rarity.filter(({ stem }) => described[index]?.has(stem));
    const start = general.has(offer.specialist) ? 100 : offer.tool.suits ? 1 : 0;
    const score = shared.reduce((sum, { weight }) => sum + weight, start);
    best.set(offer.specialist, Math.max(score, best.get(offer.specialist) ?? 0));
    return { offer, score };
  });
  const kin = ({ specialist }: Offer) => best.get(specialist) ?? 0;
  return scored.sort((a, b) => b.score - a.score || kin(b.offer) - kin(a.offer)).map(({ offer }) => offer);
}
