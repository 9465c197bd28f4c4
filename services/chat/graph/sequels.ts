import { type Channels, keyOf, type Message } from "../../../state/chat.js";
import { termsOf } from "../../search/terms.js";
import type { ChatReader, ChatServices } from "../contract.js";
import { RETRACTING } from "../extract/decisions.js";
import { refOf, spaceOf } from "../search/entries.js";
import { CHANGE, CONTRAST } from "./change-cues.js";
import {
  answersTo,
  areClose,
  asks,
  asserted,
  continues,
  isCourtesy,
  isReply,
  NEXT,
  tellsOfChange,
  timeOf,
} from "./exchange.js";
import { corrects, type Statement, type Tie, tiesOf } from "./ties.js";

const HITS = 30;
const MOST_SEQUELS = 3;
export const FOLLOWING = 30;
/** How far an author's next messages are read. Of one who wrote more in that time, none are. */
const AUTHORS_NEXT = { span: 30 * 86_400_000, messages: 50 };
/** Such a question wants a detail, and puts nothing in doubt. */
const ON_DETAIL = /^\W*(?:who|where|when|which|what(?! (?:if|about))|how(?! about)|(?:is|are) there)\b/i;

export interface Sequel extends Tie {
  /** What answered it. A change that one of these tells of counts as its own. */
  replies: Message[];
}

/** Replies and afterthoughts need share no word with what they speak of. */
function inExchange({ message, text, passing }: Statement, after: Message[]): Tie[] {
  return after.flatMap((other, place): Tie | [] => {
    const replies = isReply(other);
    if (!continues(message, other) || (!replies && place >= NEXT)) return [];
    const said = asserted(other);
    const own = other.author === message.author;
    const revalues = (replies || own) && said.some((each) => corrects(text, each));
    if (revalues || said.some((each) => RETRACTING.test(each))) return { message: other, changes: true, weight: 2 };
    if (passing || !replies || said.length === 0 || isCourtesy(other)) return [];
    if (said.some((each) => CHANGE.test(each))) return { message: other, changes: true, weight: 1 };
    // Applause comes at once, and a thread is reopened for a reason.
    const prompt = areClose(message, other);
    if (prompt && !own && !said.some((each) => CONTRAST.test(each))) return [];
    const before = after[place - 1];
    if (!before || !asks(before)) return { message: other, changes: false, weight: 1, prompt };
    return prompt && ON_DETAIL.test(before.content) ? [] : { message: before, changes: false, weight: 0.5 };
  });
}

/** "Beta it is" has no word of "We chose Alpha". It comes with the message that it answers. */
async function byAuthor(chat: ChatReader, { message }: Statement, ties: ReturnType<typeof tiesOf>): Promise<Sequel[]> {
  const [from, limit] = [timeOf(message) + 1, AUTHORS_NEXT.messages];
  const scope = { channels: [message.channel], authors: [message.author], from, to: from + AUTHORS_NEXT.span, limit };
  const next = await chat.list(scope);
  const read = next.length < limit ? next.toReversed() : [];
  const rival = (ties.choosesName && ties.rivalIn(read)) || (ties.setsFigure && ties.figureIn(read));
  if (!rival) return [];
  const [cause] = (await chat.around([rival], 1))[0]?.before ?? [];
  const answers = cause && timeOf(cause) >= from && continues(cause, rival);
  return [{ message: answers ? cause : rival, replies: answers ? [rival] : [], changes: false, weight: 1 }];
}

/** What its author went on to say, if that gives the statement another value. It comes with the question that drew it. */
function afterthoughtsOf(message: Message, after: Message[], text: string): Message[] {
  const next = after.slice(0, NEXT).filter((other) => continues(message, other));
  const place = next.findIndex(
    (other) => other.author === message.author && asserted(other).some((said) => corrects(text, said)),
  );
  return next.filter((other, at) => at === place || (at === place - 1 && asks(other)));
}

/** "Shall we drop it?" changes nothing, and its answer may. A bare question with no answer is left out. */
async function withAnswers(chat: ChatReader, chosen: Tie[], { text }: Statement): Promise<Sequel[]> {
  const messages = chosen.map(({ message }) => message);
  const rounds = chosen.length > 0 ? await chat.around(messages, FOLLOWING) : [];
  return chosen.flatMap((tie, index) => {
    const after = tie.prompt ? [] : (rounds[index]?.after ?? []);
    const wanted = [...answersTo(tie.message, after), ...(tie.faint ? [] : afterthoughtsOf(tie.message, after, text))];
    const replies = after.filter((other) => wanted.includes(other));
    if (replies.length === 0 && asserted(tie.message).length === 0) return [];
    return { ...tie, replies, changes: tie.changes || (!tie.faint && replies.some(tellsOfChange)) };
  });
}

const strongestFirst = (a: Tie, b: Tie) =>
  Number(b.changes) - Number(a.changes) || b.weight - a.weight || timeOf(b.message) - timeOf(a.message);

const distinct = <Item extends Tie>(ties: Item[]) =>
  ties.filter(({ message }, place) => ties.findIndex((each) => keyOf(each.message) === keyOf(message)) === place);

/** Each message once. One that answers another stays a sequel of its own only if it tells of more. */
function inTimeOrder(sequels: Sequel[]): Sequel[] {
  const answers = new Set(sequels.flatMap(({ replies }) => replies.map(keyOf)));
  const kept = sequels.filter(
    ({ message, replies, changes }) =>
      !answers.has(keyOf(message)) || replies.length > 0 || (changes && !tellsOfChange(message)),
  );
  const own = new Set(kept.map(({ message }) => keyOf(message)));
  return kept
    .map((sequel) => ({ ...sequel, replies: sequel.replies.filter((reply) => !own.has(keyOf(reply))) }))
    .sort((a, b) => timeOf(a.message) - timeOf(b.message));
}

/**
 * For each statement, the later messages most likely to bear on it, in time order. They are found by thread, author and
 * shared words, so a change needs no known phrase. Finding none does not show that the statement holds.
 */
export async function sequelsOf(
  services: ChatServices,
  statements: Statement[],
  { channels, signal }: { channels: Channels; signal?: AbortSignal | undefined },
): Promise<Sequel[][]> {
  if (statements.length === 0) return [];
  const { chat } = services;
  const people = new Set((await chat.channels(channels)).flatMap(({ authors }) => authors.flatMap(termsOf)));
  const rounds = await chat.around(
    statements.map(({ message }) => message),
    statements.every(({ passing }) => passing) ? NEXT : FOLLOWING,
  );

  async function follow(statement: Statement, after: Message[]): Promise<Sequel[]> {
    const found = inExchange(statement, after);
    const ties = statement.passing ? undefined : tiesOf(statement, people);
    if (ties?.wanted) {
      const search = { text: ties.wanted, limit: HITS, groups: channels, from: timeOf(statement.message) + 1, signal };
      const { words } = await spaceOf(services).evidence(search);
      found.push(...ties.among(await chat.messages(words.map(({ id }) => refOf(id)))));
    }
    const chosen = await withAnswers(chat, distinct(found.sort(strongestFirst)).slice(0, MOST_SEQUELS), statement);
    // Beside a change, what shares one word and says nothing new would only bury it.
    const sure = chosen.some(({ changes, loose }) => changes && !loose);
    if (chosen.some(({ changes }) => changes))
      return chosen.filter(({ faint, loose, changes }) => !faint && (changes || !loose || !sure));
    return ties?.choosesName || ties?.setsFigure
      ? distinct([...(await byAuthor(chat, statement, ties)), ...chosen])
      : chosen;
  }

  const all: Sequel[][] = [];
  for (const [index, statement] of statements.entries())
    all.push(inTimeOrder(await follow(statement, rounds[index]?.after ?? [])));
  return all;
}
