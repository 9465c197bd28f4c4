import { type Channels, keyOf, type Message } from "../../../state/chat.js";
import { termsOf } from "../../search/terms.js";
import type { ChatServices } from "../contract.js";
import { isDecision, isHypothetical, isQuestion, RETRACTING } from "../extract/decisions.js";
import { PLEASANTRY } from "../extract/fact-rules.js";
import { sentencesOf } from "../extract/sentences.js";
import { refOf, spaceOf } from "../search/entries.js";
import { CHANGE, CONTRAST, HANDOVER, otherValue } from "./change-cues.js";
import { isTelling } from "./telling.js";

const HITS = 30;
const MOST_TERMS = 12;
const MOST_SEQUELS = 3;
const FOLLOWING = 30;
/** Outside a thread, an afterthought is among this many next messages. */
const NEXT = 4;
const READ_CHARACTERS = 2000;
/** Outside a thread, messages further apart than this are not one exchange. */
const PAUSE = 3_600_000;
/** One shared word ties two messages of a channel, if no more than this many later ones have it. */
const RARE = 5;
const SAME_MATTER = 2;
const SUBSTANCE = 3;
/** A statement that repeats this much of a decision is as likely to change it as one that says so. */
const TAKEN_UP = 3;
/** These say that something was decided or assigned, or in which currency, and not what. */
const FRAMING = new Set(
  termsOf("settle choose chose chosen pick opt vote final responsible charge handle project euro dollar pound"),
);

export interface Statement {
  message: Message;
  /** The part of the message that is at stake. */
  text: string;
  /** It tells of one moment, so only a correction in the same exchange bears on it. */
  passing?: boolean;
}

export interface Sequel {
  message: Message;
  /** Its wording suggests a change. This orders and labels it, and never decides that one on the subject is left out. */
  changes: boolean;
  /** How closely it is tied to the statement. */
  weight: number;
}

const at = ({ timestamp }: Message) => Date.parse(timestamp);
const sentencesIn = ({ content }: Message) => sentencesOf(content.slice(0, READ_CHARACTERS));
const asserted = (message: Message) =>
  sentencesIn(message).filter((said) => !isQuestion(said) && !isHypothetical(said));
const asks = (message: Message) => sentencesIn(message).some(isQuestion);
export const isReply = ({ thread_id, message_id }: Message): boolean =>
  thread_id !== undefined && thread_id !== message_id;
const continues = (earlier: Message, later: Message) => isReply(later) || at(later) - at(earlier) <= PAUSE;

const isCourtesy = ({ content }: Message) => PLEASANTRY.test(content) && termsOf(content).length < SUBSTANCE;
/** A decision that follows from a finding has figures of its own, and corrects nothing. */
const corrects = (text: string, said: string) => otherValue(text, said) && (isDecision(text) || !isDecision(said));

/** Replies and afterthoughts need share no word with what they speak of. */
function inExchange({ message, text, passing }: Statement, after: Message[]): Sequel[] {
  return after.flatMap((other, place) => {
    const replies = isReply(other);
    if (!continues(message, other) || (!replies && place >= NEXT)) return [];
    const said = asserted(other);
    const own = other.author === message.author;
    const revalues = (replies || own) && said.some((each) => corrects(text, each));
    if (revalues || said.some((each) => RETRACTING.test(each))) return { message: other, changes: true, weight: 2 };
    if (passing || !replies || said.length === 0 || isCourtesy(other)) return [];
    if (said.some((each) => CHANGE.test(each))) return { message: other, changes: true, weight: 1 };
    // Applause comes at once, and a thread is reopened for a reason.
    const weighty = own || at(other) - at(message) > PAUSE || said.some((each) => CONTRAST.test(each));
    const before = after[place - 1];
    const answers = before && asks(before) && continues(before, other);
    return weighty ? { message: answers ? before : other, changes: false, weight: answers ? 0.5 : 1 } : [];
  });
}

/** Later messages that share two telling words with it, or one that is a name or is rare in its channel's later talk. */
function onSubject({ message, text }: Statement, terms: string[], later: Message[], people: Set<string>): Sequel[] {
  const sharedBy = (said: string) => [...new Set(termsOf(said))].filter((term) => terms.includes(term));
  const sharing = later.map((other) => ({ other, shared: sharedBy(other.content.slice(0, READ_CHARACTERS)) }));
  const holders = (term: string) => sharing.filter(({ shared }) => shared.includes(term)).length;
  const names = new Set(termsOf(text.match(/(?<=[\p{L},] )\p{Lu}[\p{L}\p{N}]+/gu)?.join(" ") ?? ""));
  const decides = isDecision(text);
  const namesPerson = (said: string) => termsOf(said.slice(0, READ_CHARACTERS)).some((term) => people.has(term));
  const onPerson = namesPerson(text);
  return sharing.flatMap(({ other, shared }) => {
    const here = other.channel === message.channel;
    const close = shared.length >= SAME_MATTER;
    if (!close && !shared.some((term) => names.has(term) || (here && holders(term) <= RARE))) return [];
    const said = asserted(other);
    if (said.length === 0 && !asks(other)) return [];
    const changes = said.some((each) => {
      const held = sharedBy(each).length;
      if ((here || close) && CHANGE.test(each)) return close || !decides || !HANDOVER.test(each);
      return (
        here && held >= SAME_MATTER && ((decides && held >= TAKEN_UP) || CONTRAST.test(each) || corrects(text, each))
      );
    });
    const named = shared.some((term) => names.has(term));
    // "Fair enough", said at once, is not about the fair.
    const reacts = at(other) - at(message) <= PAUSE;
    if (reacts && !close && !named && !changes && termsOf(other.content).length < SUBSTANCE) return [];
    const weight = shared.reduce((sum, term) => sum + (names.has(term) ? 1 : 0.5) + 0.5 / holders(term), 0);
    // Of much talk on a project, what names someone is the likeliest to hand it on.
    return { message: other, changes, weight: weight + Number(onPerson && namesPerson(other.content)) };
  });
}

/** "Shall we drop it?" changes nothing, and its answer may. A bare question with no answer is left out. */
async function withAnswers({ chat }: ChatServices, chosen: Sequel[]): Promise<Sequel[]> {
  const questions = chosen.map(({ message }) => message).filter(asks);
  const rounds = questions.length > 0 ? await chat.around(questions, 1) : [];
  return chosen.flatMap((sequel) => {
    if (!questions.includes(sequel.message)) return sequel;
    const [answer] = rounds[questions.indexOf(sequel.message)]?.after ?? [];
    const answered = answer && continues(sequel.message, answer) && !isCourtesy(answer);
    // The lighter of the two, so that a short list never keeps an answer without its question.
    if (answered) return [sequel, { ...sequel, message: answer, weight: sequel.weight * 0.99 }];
    return asserted(sequel.message).length > 0 ? sequel : [];
  });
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
  async function byWords(statement: Statement): Promise<Sequel[]> {
    const { message, text } = statement;
    const tells = (term: string) => isTelling(term) && !FRAMING.has(term) && !people.has(term);
    const spellings = (text.slice(0, READ_CHARACTERS).match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).filter((word) =>
      termsOf(word).some(tells),
    );
    const wanted = [...new Set(spellings)].slice(0, MOST_TERMS).join(" ");
    if (!wanted) return [];
    const search = { text: wanted, limit: HITS, groups: channels, from: at(message) + 1, signal };
    const { words } = await spaceOf(services).evidence(search);
    const later = await chat.messages(words.map(({ id }) => refOf(id)));
    return onSubject(statement, [...new Set(termsOf(wanted))], later, people);
  }

  const all: Sequel[][] = [];
  for (const [index, statement] of statements.entries()) {
    const near = inExchange(statement, rounds[index]?.after ?? []);
    const ranked = [...near, ...(statement.passing ? [] : await byWords(statement))].sort(
      (a, b) => Number(b.changes) - Number(a.changes) || b.weight - a.weight || at(b.message) - at(a.message),
    );
    const chosen = await withAnswers(services, distinct(ranked).slice(0, MOST_SEQUELS));
    all.push(distinct(chosen).sort((a, b) => at(a.message) - at(b.message)));
  }
  return all;
}

const distinct = (sequels: Sequel[]) =>
  sequels.filter(({ message }, place) => sequels.findIndex((each) => keyOf(each.message) === keyOf(message)) === place);
