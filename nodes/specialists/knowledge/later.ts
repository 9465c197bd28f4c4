import type { ChatServices } from "../../../services/chat/contract.js";
import { isHypothetical, isQuestion, RETRACTING } from "../../../services/chat/extract/decisions.js";
import { sentencesOf } from "../../../services/chat/extract/sentences.js";
import { DATE, FIGURE } from "../../../services/chat/graph/choice.js";
import { searchMessages } from "../../../services/chat/search/index.js";
import { termsOf } from "../../../services/search/terms.js";
import { keyOf, type Message } from "../../../state/chat.js";
import { CURRENT, REPORTED } from "./history.js";
import type { Inquiry } from "./inquiry.js";
import { lackingIn, type Support } from "./support.js";
import { PRESENT } from "./wording.js";

export const LATER = "Later message";
const HITS = 20;
const FOLLOWING = 4;
/** Outside a thread, "scrap that" speaks of something said within this time. */
const PAUSE = 3_600_000;
const SAME_MATTER = 2;
/** No list holds every way to undo a decision, so a statement that repeats this much of one is always shown. */
const TAKEN_UP = 3;
const PARTICLES = /\b(?:off|out|up|down|over|back|go(?:ing)?)\b/gi;
/** A new owner changes who does a thing, and not what was decided about it. */
const HANDOVER = /hand(?:ed|ing|s) (?:\S+ ){0,4}(?:over|off)|(?:took|tak(?:es|en|ing)) over|stepp(?:ed|ing) down/i;
const CHANGE = new RegExp(
  String.raw`\b(?:instead(?! of)|after all|no longer|any ?more|change of plans?|changed (?:my|our|their) minds?|second thoughts?|cancell?(?:ed|ing)|` +
    String.raw`call(?:ed|ing) (?:\S+ ){0,3}off|(?:is|are) (?:off|out|dead)(?=\s*(?:[,;.!]|$))|on hold|not happening|scrapp(?:ed|ing)|ditch(?:ed|ing)|shelv(?:ed|ing)|` +
    `postponed|rescheduled|(?:pushed|moved|moving|switched|switching) (?:back|to)|(?:going|went|rolled|rolling) back|revert(?:ed|ing)|(?:pull|back)(?:ed|ing) out|` +
    String.raw`fell through|unblocked|${HANDOVER.source})\b`,
  "i",
);

/** A denial may undo anything, and "now" tells of a new state. */
const CONTRAST = /\b(?:not|no more|never|now|dropp(?:ed|ing)|stopp(?:ed|ing))\b|n['’]t\b/i;
const VALUES = [new RegExp(DATE, "gi"), /\d[\d.,]*%/g, new RegExp(`(?:${FIGURE.source})(?![\\d.,]*%)`, "gi")];

const says = ({ content }: Message, test: (sentence: string) => boolean) =>
  sentencesOf(content).some((sentence) => test(sentence) && !isQuestion(sentence) && !isHypothetical(sentence));

/** Both name a day, or both a figure, and the later one has none of the earlier's. */
const otherValue = (earlier: string, later: string) =>
  VALUES.some((sort) => {
    const [old = [], fresh = []] = [earlier, later].map((text) => [...(text.toLowerCase().match(sort) ?? [])]);
    return old.length > 0 && fresh.length > 0 && !fresh.some((value) => old.includes(value));
  });

interface Known {
  /** All that the caller may read, since a change may be told in another channel than the one asked about. */
  channels: Inquiry["channels"];
  signal?: AbortSignal | undefined;
  /** The keys of the messages that state a decision. */
  decided: Set<string>;
}

/** The newest message after this one that takes it back, or speaks of a change to the same matter. */
async function changeTo(services: ChatServices, { message, focus }: Support, { words }: Inquiry, known: Known) {
  const { channels, signal, decided } = known;
  const text = focus ?? message.content;
  const [{ hits }, [round]] = await Promise.all([
    searchMessages(services, { text, limit: HITS, channels, signal }),
    services.chat.around([message], FOLLOWING),
  ]);
  const since = (other: Message) => Date.parse(other.timestamp) - Date.parse(message.timestamp);
  const terms = new Set(termsOf(text.replace(PARTICLES, "")));
  const shared = (said: string) => new Set(termsOf(said).filter((term) => terms.has(term))).size;
  const changes = (other: Message) => {
    const here = other.channel === message.channel;
    const onSubject = words.length > 0 && lackingIn(words, other.content).length === 0;
    if (here && decided.has(keyOf(message)) && says(other, (said) => shared(said) >= TAKEN_UP)) return true;
    const onMatter = shared(other.content) >= SAME_MATTER;
    if ((here ? onSubject || onMatter : onSubject && onMatter) && says(other, (said) => CHANGE.test(said)))
      return onMatter || !decided.has(keyOf(message)) || !HANDOVER.test(other.content);
    return (
      here && says(other, (said) => shared(said) >= SAME_MATTER && (CONTRAST.test(said) || otherValue(text, said)))
    );
  };
  const retracts = (other: Message) =>
    (other.thread_id || since(other) <= PAUSE) && says(other, (said) => RETRACTING.test(said));
  // The graph has already weighed one decision against another.
  const later = hits.filter((hit) => since(hit) > 0 && !decided.has(keyOf(hit)) && changes(hit));
  return [...(round?.after ?? []).filter(retracts), ...later].sort((a, b) => since(b) - since(a))[0];
}

/** No decision or link passes for current when a later message may undo it. That message goes before it, and the reader judges. */
export async function withLater(
  services: ChatServices,
  found: Support[],
  inquiry: Inquiry,
  known: Known,
): Promise<Support[]> {
  const ordered = new Map<string, Support>();
  for (const support of found) {
    const { message, label, basis } = support;
    const leads =
      support === found[0] && !inquiry.byThem && (inquiry.relations.length > 0 || PRESENT.test(inquiry.text));
    const linked = (basis === "graph" || leads) && !/^Contradicted| decision$/.test(label ?? "");
    const stands = label === CURRENT || label === REPORTED;
    const later = (stands || linked) && (await changeTo(services, support, inquiry, known));
    if (later) ordered.set(keyOf(later), { message: later, basis, lacking: support.lacking, label: LATER });
    const doubted = stands ? "Possibly changed decision" : "Possibly out of date";
    if (!ordered.has(keyOf(message))) ordered.set(keyOf(message), later ? { ...support, label: doubted } : support);
  }
  return [...ordered.values()];
}
