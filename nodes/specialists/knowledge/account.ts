import { FIGURE } from "../../../services/chat/graph/choice.js";
import { asserted } from "../../../services/chat/graph/exchange.js";
import { fold, listOf } from "../../../services/text/words.js";
import type { Change } from "./history.js";
import { type Inquiry, subjectOf, type Word } from "./inquiry.js";
import { citationId, localTime } from "./passage.js";
import { onlyAsks, type Support, wholeText } from "./support.js";
import { HOW_MANY, YES_OR_NO } from "./wording.js";

const quoted = (words: Word[]) => [...new Set(words.map(({ text }) => `"${text}"`))];

const unlinked = (found: Support[], { relations, onDecisions }: Inquiry) =>
  relations.length > 0 && !onDecisions && !found.some(({ basis }) => basis === "graph");

function subjectIn({ words, scope }: Inquiry): string {
  const subject = [...new Set(words.flatMap(({ text, terms }) => (terms.length > 0 ? text : [])))].join(" ");
  return [subject && ` on "${subject}"`, scope && ` ${scope}`].join("");
}

export function interpretationOf(inquiry: Inquiry): string {
  const { depth, route, onDecisions } = inquiry;
  if (depth === "overview") return `An overview of the chat${subjectIn(inquiry)}`;
  const means = { search: "search", graph: "its graph", both: "search and its graph" }[route];
  return `${onDecisions ? "Decisions" : depth === "topic" ? "The topic" : "Messages"}${subjectIn(inquiry)} in the chat, by ${means}`;
}

function reach({ readable }: Inquiry, zone: string): string {
  const times = readable.flatMap(({ first, last }) => [first, last]).sort();
  const [from, to] = [times[0], times.at(-1)].map((time) => localTime(time ?? "", zone, "yyyy-MM-dd"));
  return `The chat that I searched runs from ${from} to ${to}.`;
}

/** Says which words the nearest message had, so that the user knows what to ask instead. */
export function nothingFound(inquiry: Inquiry, hits: Support[], zone: string): string {
  const [nearest] = hits.toSorted((a, b) => a.lacking.length - b.lacking.length);
  const held = inquiry.words.filter((word) => nearest && !nearest.lacking.includes(word));
  const telling = held.some(({ aspect, text }) => !aspect && !inquiry.relations.some(({ words }) => words.test(text)));
  const hint =
    nearest && telling && nearest.lacking.length > 0
      ? ` There are messages on ${listOf(quoted(held))}, but they do not mention ${listOf(quoted(nearest.lacking), "disjunction")}.`
      : "";
  const what = inquiry.onDecisions ? "no decision" : "nothing";
  return `I found ${what}${subjectIn(inquiry)} in the chat.${hint} ${reach(inquiry, zone)}`;
}

/** A name that fits several people, as the question writes it. */
export function sharedName({ speakers, text }: Inquiry): string | undefined {
  if (speakers.length < 2 || speakers.some((speaker) => text.includes(speaker)) || /\b(?:and|or)\b/.test(text))
    return undefined;
  const fitsAll = (word: string) => speakers.every((speaker) => fold(speaker).split(" ").includes(fold(word)));
  return text.match(/[\p{L}\p{M}]+/gu)?.find(fitsAll);
}

/** Each of these makes the answer partial. */
export function missingFrom(cited: Support[], inquiry: Inquiry): string[] {
  const found = cited.filter(({ follows }) => !follows);
  const lacking = found[0]?.lacking ?? [];
  const unanswered =
    inquiry.words.length > 0 && !inquiry.byThem && cited.every(({ message }) => onlyAsks(message, inquiry));
  return [
    lacking.length > 0 &&
      `The closest message does not mention ${listOf(quoted(lacking), "disjunction")}, so it may not answer the question.`,
    inquiry.onDecisions &&
      !found.some(({ decides }) => decides) &&
      `I found messages${subjectIn(inquiry)}, but none that states a decision on that.`,
    unlinked(found, inquiry) &&
      inquiry.relations.some(({ directed }) => directed) &&
      "I found no message that states this link. These only hold its words, and may say the reverse.",
    found[0]?.basis === "nearby" && "No one message holds the whole subject, so these may be about different things.",
    HOW_MANY.test(inquiry.text) &&
      !cited.some(({ message }) => wholeText(message).search(FIGURE) >= 0) &&
      "None of these messages gives a figure.",
    unanswered && "This was asked in the chat, but I found no answer to it.",
    inquiry.whichChanged &&
      "These were superseded or discussed again. I cannot tell of each whether it was changed, and may have missed others.",
  ].filter((sentence) => sentence !== false);
}

/** By the kind of support. It says how well the messages fit the question, and not whether they are right. */
function confidenceIn(found: Support[], missing: string[], inquiry: Inquiry): string {
  const [best] = found;
  const basis = best?.basis;
  if (basis === "meaning") return "low, as the messages are only near it in meaning";
  if (missing.length > 0) return "low, as part of the question has no support";
  if (found.some(({ label }) => label?.startsWith("Contradicted"))) return "medium, as the messages disagree";
  if (found.some(({ doubted }) => doubted)) return "medium, as a later message may change it";
  if (best && !inquiry.byThem && !best.message.attachments?.length && asserted(best.message).length === 0)
    return "medium, as the closest message only asks, proposes or supposes";
  if (basis === "reply") return "medium, as it rests on the conversation round a message";
  if (unlinked(found, inquiry)) return "medium, as the messages hold its words but state no link that I know";
  if (found.some(({ lasting }) => lasting))
    return "medium, as this is what was said then, and I would miss a later change in other words";
  if (YES_OR_NO.test(inquiry.text) && basis !== "graph" && !inquiry.byThem)
    return "medium, as the messages hold its words, and I cannot tell a yes from a no";
  return "high, as a message speaks of it directly";
}

/** What code says beside the messages, whoever words the answer. */
export function notesOn(
  found: Support[],
  changes: Change[],
  missing: string[],
  inquiry: Inquiry,
  zone: string,
): string[] {
  const { onChange, depth, speakers, readable, text } = inquiry;
  const cited = (message: Change["to"]) =>
    `${localTime(message.timestamp, zone, "yyyy-MM-dd")} [${citationId(message)}]`;
  const doubted = found.some(({ doubted }) => doubted);
  const silent = onChange && changes.length === 0 && !doubted && found.some(({ lasting }) => lasting);
  const subject = inquiry.whichChanged ? "" : subjectOf(text);
  const messages = readable.reduce((sum, channel) => sum + channel.messages, 0).toLocaleString("en");
  const channels = readable.length === 1 ? `#${readable[0]?.name}` : `${readable.length} channels`;
  return [
    ...changes.map(({ from, to }) => `The decision of ${cited(from)} is superseded by that of ${cited(to)}.`),
    doubted &&
      !inquiry.whichChanged &&
      depth !== "overview" &&
      "The subject came up again, so read the later messages before you rely on an earlier one.",
    silent && "I found no later message on it, which does not show that it still holds.",
    sharedName(inquiry) !== undefined &&
      `The name fits ${listOf(speakers)}, so I looked at each. Give the whole name for one.`,
    depth === "overview" && `This is a selection. Messages in ${channels} in all: ${messages}.`,
    depth !== "overview" && `Confidence${subject && ` on "${subject}"`}: ${confidenceIn(found, missing, inquiry)}.`,
    (silent || missing.length > 0 || depth === "overview") && reach(inquiry, zone),
  ].filter((sentence) => sentence !== false);
}
