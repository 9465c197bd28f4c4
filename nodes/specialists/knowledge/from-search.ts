import type { ChatServices } from "../../../services/chat/contract.js";
import { spaceOf } from "../../../services/chat/search/entries.js";
import { searchMessages } from "../../../services/chat/search/index.js";
import { keyOf, type Message } from "../../../state/chat.js";
import type { Inquiry } from "./inquiry.js";
import { fitsSpeakers, inPeriod, isAsking, lackingIn, type Support, wholeText } from "./support.js";

const HITS = 40;
const CONTEXT = 2;
/** Outside a thread, messages further apart than this are not one exchange. */
const PAUSE = 3_600_000;
/** How far above the embedder's floor a message must be to count with none of the question's words. */
const NEAR = 0.1;

function supportOf(
  message: Message,
  { before, after }: { before: Message[]; after: Message[] },
  inquiry: Inquiry,
): Support {
  const own = lackingIn(inquiry.words, wholeText(message));
  const close = (other: Message) => Math.abs(Date.parse(other.timestamp) - Date.parse(message.timestamp)) <= PAUSE;
  const answered = message.thread_id ? before : before.slice(-1).filter((other) => close(other) && isAsking(other));
  const asReply = lackingIn(own, ...answered.map(wholeText));
  const onSubject = own.length < inquiry.words.length;
  const nearby = lackingIn(
    asReply,
    ...[...before, ...after].filter((other) => onSubject && close(other)).map(wholeText),
  );
  if (nearby.length < asReply.length) return { message, basis: "nearby", lacking: nearby };
  return { message, basis: asReply.length < own.length ? "reply" : "message", lacking: asReply };
}

/** Hybrid search, with how much of the subject each hit and the exchange round it account for. */
export async function fromSearch(services: ChatServices, inquiry: Inquiry, signal?: AbortSignal) {
  const { search: text, channels, periods } = inquiry;
  const [from, to] = [Math.min(...periods.map(({ from }) => from)), Math.max(...periods.map(({ to }) => to))];
  const bounds = { ...(Number.isFinite(from) && { from }), ...(Number.isFinite(to) && { to }) };
  const { hits, warnings } = await searchMessages(services, { text, limit: HITS, channels, signal, ...bounds });
  const fitting = hits.filter((hit) => fitsSpeakers(hit, inquiry) && inPeriod(hit, inquiry));
  const around = await services.chat.around(fitting, CONTEXT);
  const found = fitting.map((hit, index) => supportOf(hit, around[index] ?? { before: [], after: [] }, inquiry));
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
