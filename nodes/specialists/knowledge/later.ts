import type { ChatServices } from "../../../services/chat/contract.js";
import { answersTo, asserted, isCourtesy, isReply, timeOf } from "../../../services/chat/graph/exchange.js";
import { FOLLOWING, type Sequel, sequelsOf } from "../../../services/chat/graph/sequels.js";
import { keyOf, type Message } from "../../../state/chat.js";
import { DECISION, REPORTED } from "./history.js";
import type { Inquiry } from "./inquiry.js";
import type { Support } from "./support.js";
import { PAST, PRESENT, REASON, WHY } from "./wording.js";

const LATER = "Later message";
/** Of so few statements on how things are, each is checked for what came after it. Of more, only the first. */
const FEW = 3;

/** Outside a thread, all that is known is that it came next. */
const replyLabel = (message: Message) => (isReply(message) ? "Reply" : "Next message");

interface Known {
  /** All that the caller may read, since a change may be told in another channel than the one asked about. */
  channels: Inquiry["channels"];
  signal?: AbortSignal | undefined;
  /** The keys of the messages that state a decision. */
  decided: Set<string>;
  /** How many messages to quote. */
  most: number;
}

/** A message that fits the question, with what is quoted for its sake. */
interface Story {
  support: Support;
  /** It is never quoted without these: its question, its answers, and what is worded as a change of it. */
  needed: Support[];
  /** Other later messages, each with its answers, the closest first. */
  optional: Support[][];
  /** From 0, where nothing followed it, to 3, where it is part of a known reversal. */
  doubt: number;
}

const unreplaced = ({ label }: Support) => label === DECISION || label === REPORTED;
const replaced = ({ label = "" }: Support) => /^(?:Contradicted|Superseded)/.test(label);
const states = ({ message, decides }: Support) => decides || asserted(message).length > 0;

/** Whether a reader would take it for how things are now. */
function lasts(support: Support, leads: boolean, inquiry: Inquiry): boolean {
  if (replaced(support)) return false;
  if (unreplaced(support) || support.basis === "graph") return true;
  const { byThem, relations, onDecisions, text, depth } = inquiry;
  // A cause is often told later than its effect.
  const unexplained = WHY.test(text) && !REASON.test(support.message.content);
  const onState = relations.length > 0 || onDecisions || !PAST.test(text) || unexplained;
  return leads && !byThem && depth === "detail" && onState && states(support);
}

/** A short thread is read to its end, since a correction or an outcome needs no known word. */
function restOfThread(message: Message, after: Message[]): Message[] | undefined {
  const replies = after.filter((other) => isReply(other) && !isCourtesy(other));
  const opens = !isReply(message) && answersTo(message, after).length > 0;
  return opens && replies.length > 0 && replies.length <= FEW ? replies : undefined;
}

async function follow(services: ChatServices, supports: Support[], inquiry: Inquiry, known: Known) {
  const statements = supports.map(({ message, focus, lasting, repliesTo }) => ({
    message,
    text: focus ?? message.content,
    context: repliesTo?.content,
    question: inquiry.text,
    passing: !lasting,
  }));
  const sequels = await sequelsOf(services, statements, known);
  return new Map(supports.map((support, index) => [support, sequels[index] ?? []]));
}

const beside = ({ basis, lacking }: Support, message: Message, label?: string): Support => ({
  message,
  basis,
  lacking,
  label,
  follows: true,
});

const quoted = (support: Support, { message, replies, prompt }: Sequel) => [
  beside(support, message, prompt ? replyLabel(message) : LATER),
  ...replies.map((reply) => beside(support, reply, replyLabel(reply))),
];

function storyOf(support: Support, answers: Message[], sequels: Sequel[]): Story {
  const { label, repliesTo } = support;
  const [changing, others] = [sequels.filter(({ changes }) => changes), sequels.filter(({ changes }) => !changes)];
  const doubted = sequels.some(({ prompt }) => !prompt);
  const changed = unreplaced(support) ? "Possibly changed decision" : "Possibly out of date";
  const again = label ? `${label}, discussed again later` : "Discussed again later";
  return {
    support: { ...support, doubted, label: changing.length > 0 ? changed : doubted ? again : label },
    needed: [
      ...(repliesTo ? [beside(support, repliesTo)] : []),
      ...changing.flatMap((sequel) => quoted(support, sequel)),
      ...answers.map((answer) => beside(support, answer, replyLabel(answer))),
    ],
    optional: others
      .sort((a, b) => b.weight - a.weight || timeOf(b.message) - timeOf(a.message))
      .map((sequel) => quoted(support, sequel)),
    doubt: replaced(support) || support.replaces ? 3 : changing.length > 0 ? 2 : Number(doubted),
  };
}

async function storiesOf(services: ChatServices, cited: Support[], inquiry: Inquiry, known: Known): Promise<Story[]> {
  const rivals = cited.length <= FEW && PRESENT.test(inquiry.text);
  const found = cited.map((each, place) => ({
    ...each,
    lasting: lasts(each, place === 0 || rivals, inquiry),
  }));
  const open = found.filter((support) => !replaced(support) && states(support));
  const sequels = await follow(services, open, inquiry, known);
  const rounds = await services.chat.around(
    found.map(({ message }) => message),
    FOLLOWING,
  );
  const given = new Set(found.map(({ message }) => keyOf(message)));
  const stories = found.map((support, index) => {
    const next = rounds[index]?.after ?? [];
    const whole =
      index === 0 && inquiry.depth === "detail" && !inquiry.byThem ? restOfThread(support.message, next) : undefined;
    const answers = support.label || inquiry.depth === "overview" ? [] : (whole ?? answersTo(support.message, next));
    // A plain statement is not put in doubt by the others that answer with it, which are all quoted.
    const after = (sequels.get(support) ?? []).filter(
      ({ message, changes }) => changes || support.label || !given.has(keyOf(message)),
    );
    return storyOf(support, answers, after);
  });
  if (inquiry.whichChanged) return stories;
  // A later decision may have been undone in its turn.
  for (const story of stories.slice(0, known.most)) {
    const decisions = [...story.needed, ...story.optional.flat()]
      .filter(({ message, label }) => label && known.decided.has(keyOf(message)) && !given.has(keyOf(message)))
      .map((support) => ({ ...support, lasting: true }));
    for (const [support, after] of await follow(services, decisions, inquiry, known))
      story.optional.push(...after.toReversed().map((sequel) => quoted(support, sequel)));
  }
  return stories;
}

/** What may be quoted, the most wanted first. Each choice is taken whole or not at all. */
function choicesOf(stories: Story[], { whichChanged, newestFirst, depth }: Inquiry) {
  const whole = (story: Story) => ({ story, supports: [story.support, ...story.needed] });
  const leading = new Set(newestFirst ? stories.map(({ support }) => keyOf(support.message)) : []);
  // Taken in turns, so that each statement gets its closest later message before any gets a second.
  const extras = (some: Story[]) =>
    some
      .flatMap((story) => story.optional.map((supports, turn) => ({ story, supports, turn })))
      .filter(({ supports }) => !supports.some(({ message }) => leading.has(keyOf(message))))
      .sort((a, b) => a.turn - b.turn);
  if (whichChanged)
    return stories
      .filter(({ doubt }) => doubt > 0)
      .sort((a, b) => b.doubt - a.doubt)
      .map((story) =>
        story.doubt > 1 ? whole(story) : { story, supports: [story.support, ...(story.optional[0] ?? [])] },
      );
  if (depth === "overview") return stories.map(whole);
  const main = stories.filter(({ support }, place) => place === 0 || support.decides || support.basis === "graph");
  const rest = stories.filter((story) => !main.includes(story));
  return [...main.map(whole), ...extras(main), ...rest.map(whole), ...extras(rest)];
}

/**
 * Nothing passes for how things are without the later messages on its subject, and the reader judges. Each of `exchanges`
 * is a message with those that go with it, in time order. `cited` has the same messages, the best fitting first.
 */
export async function withLater(services: ChatServices, found: Support[], inquiry: Inquiry, known: Known) {
  const stories = await storiesOf(services, found, inquiry, known);
  const own = new Map(stories.map(({ support }) => [keyOf(support.message), support]));
  const cited = new Map<string, Support>();
  let groups: Set<string>[] = [];
  let cut = false;
  for (const { story, supports } of choicesOf(stories, inquiry)) {
    const keys = new Set([story.support, ...supports].map(({ message }) => keyOf(message)));
    const fresh = [...keys].filter((key) => !cited.has(key));
    const orphan = !supports.includes(story.support) && !cited.has(keyOf(story.support.message));
    if (orphan || (fresh.length > 0 && cited.size > 0 && cited.size + fresh.length > known.most)) {
      cut = true;
      continue;
    }
    for (const support of supports) {
      const key = keyOf(support.message);
      const kept = cited.get(key) ?? own.get(key) ?? support;
      cited.set(key, { ...kept, label: kept.label ?? support.label ?? (kept.repliesTo && replyLabel(kept.message)) });
    }
    const [group = keys, ...joined] = groups.filter((each) => [...keys].some((key) => each.has(key)));
    for (const key of [...keys, ...joined.flatMap((each) => [...each])]) group.add(key);
    groups = [...new Set([...groups, group])].filter((each) => !joined.includes(each));
  }
  const exchanges = groups.map((keys) =>
    [...keys].flatMap((key) => cited.get(key) ?? []).sort((a, b) => timeOf(a.message) - timeOf(b.message)),
  );
  return { cited: [...cited.values()], exchanges, cut };
}
