import type { ChatServices } from "../../../services/chat/contract.js";
import { areClose, hasSubstance, isReply } from "../../../services/chat/graph/exchange.js";
import { spaceOf } from "../../../services/chat/search/entries.js";
import { searchMessages } from "../../../services/chat/search/index.js";
import { readQuery } from "../../../services/chat/search/query.js";
import { termsOf } from "../../../services/search/terms.js";
import { keyOf, type Message } from "../../../state/chat.js";
import type { Inquiry } from "./inquiry.js";
import { fitsSpeakers, inPeriod, isAsking, isOfOtherKind, lackingIn, type Support, wholeText } from "./support.js";

const HITS = 40;
const CONTEXT = 2;
const READ_FOR_DATES = 2000;
/** How far above the embedder's floor a message must be to count with none of the question's words. */
const NEAR = 0.1;

function supportOf(
  message: Message,
  { before, after }: { before: Message[]; after: Message[] },
  inquiry: Inquiry,
): Support {
  const unsaid = lackingIn(inquiry.words, wholeText(message));
  // Nobody repeats the channel's name in it, but the name alone supports nothing.
  const own = unsaid.length < inquiry.words.length ? lackingIn(unsaid, message.channel) : unsaid;
  const close = (other: Message) => areClose(other, message);
  const question = before.slice(-1).filter((other) => isAsking(other) && (isReply(message) || close(other)));
  const follows = isReply(message) && hasSubstance(message) ? before : question;
  const answered = isAsking(message) ? [] : follows;
  const asReply = lackingIn(own, ...answered.map(wholeText));
  // "A owns B" beside "B needs C" does not say who owns C.
  const onSubject = own.length < inquiry.words.length && inquiry.relations.length === 0;
  const nearby = lackingIn(
    asReply,
    ...[...before, ...after].filter((other) => onSubject && close(other)).map(wholeText),
  );
  if (nearby.length < asReply.length) return { message, basis: "nearby", lacking: nearby };
  if (asReply.length === own.length) return { message, basis: "message", lacking: own };
  const repliesTo = answered.find((other) => lackingIn(own, wholeText(other)).length < own.length);
  return { message, basis: "reply", lacking: asReply, repliesTo };
}

/** "Yesterday" in a message of the 9th speaks of the 8th, and "the Q3 plan" of Q3 whenever it was written. */
function periodIn({ content, timestamp }: Message, { periods, periodNames }: Inquiry, timeZone: string) {
  if (periods.length === 0) return undefined;
  const terms = ` ${termsOf(content).join(" ")} `;
  if (periodNames.some((name) => terms.includes(` ${name.join(" ")} `))) return "asked";
  const spoken = readQuery(content.slice(0, READ_FOR_DATES), [], { now: new Date(timestamp), timeZone }).periods;
  if (spoken.some(({ from, to }) => periods.some((period) => period.from <= from && to <= period.to))) return "asked";
  return spoken.length > 0 ? "other" : undefined;
}

/** Hybrid search, with how much of the subject each hit and the exchange round it account for. */
export async function fromSearch(services: ChatServices, inquiry: Inquiry, signal?: AbortSignal) {
  const { search: text, channels, byThem } = inquiry;
  const { hits, warnings } = await searchMessages(services, { text, limit: HITS, channels, signal });
  const spoken = new Map<Message, ReturnType<typeof periodIn>>(
    hits.map((hit) => [hit, byThem ? undefined : periodIn(hit, inquiry, services.settings.timeZone)]),
  );
  const told = hits.some((hit) => spoken.get(hit) === "asked" && lackingIn(inquiry.words, wholeText(hit)).length === 0);
  // The figure for March, given in April, is not April's.
  const timely = (hit: Message) =>
    spoken.get(hit) === "asked" || (inPeriod(hit, inquiry) && !(told && spoken.get(hit) === "other"));
  const fitting = hits.filter((hit) => fitsSpeakers(hit, inquiry) && timely(hit));
  const around = await services.chat.around(fitting, CONTEXT);
  const found = fitting.map((hit, index) => {
    const support = supportOf(hit, around[index] ?? { before: [], after: [] }, inquiry);
    return {
      ...support,
      astray: isOfOtherKind(support.lacking, inquiry, hit.content, support.repliesTo?.content ?? ""),
    };
  });
  return { found, warnings };
}

/** Those of the hits that an embedder puts close to the question, and that hold its names. */
export async function nearInMeaning(services: ChatServices, inquiry: Inquiry, hits: Support[], signal?: AbortSignal) {
  const { text, channels: groups } = inquiry;
  const { meaning } = await spaceOf(services).evidence({ text, limit: 1, groups, signal }, { text, limit: HITS });
  const near = new Set(meaning.filter(({ margin }) => margin >= NEAR).map(({ id }) => id));
  return hits
    .filter(({ message, lacking }) => near.has(keyOf(message)) && !lacking.some(({ needed }) => needed))
    .map((hit): Support => ({ ...hit, basis: "meaning" }));
}
