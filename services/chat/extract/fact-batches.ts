import { keyOf, type Message } from "../../../state/chat.js";
import { clipped } from "../../text/clipped.js";

/** A message for the model to read. */
export interface Reading {
  message: Message;
  /** The message, cut to what the model is shown. */
  shown: Message;
  cut: boolean;
  /** Its thread's first message and those just before it, in time order. */
  context: Message[];
}

const MOST_MESSAGES = 20;
const MOST_CHARACTERS = 12_000;
const MESSAGE_CHARACTERS = 4000;
const CONTEXT_CHARACTERS = 400;
const CONTEXT_MESSAGES = 2;
/** "Sounds good" holds no fact, whatever its pronouns stand for. */
const FEWEST_CHARACTERS = 15;

const sizeOf = ({ content, attachments = [] }: Message) =>
  attachments.reduce((size, { text = "" }) => size + text.length, content.length);

function cutDown(message: Message): Message {
  let room = MESSAGE_CHARACTERS;
  const take = (text: string) => {
    const part = room > 0 ? clipped(text, room) : "";
    room -= text.length;
    return part;
  };
  const content = take(message.content);
  const attachments = (message.attachments ?? []).map(({ name, text = "" }) => ({ name, text: take(text) }));
  return { ...message, content, attachments: attachments.filter(({ text }) => text) };
}

function readingsOf(channel: Message[], wanted: Set<Message>): Reading[] {
  const seen = new Map<string, Message>();
  const recent = new Map<string | undefined, Message[]>();
  const readings: Reading[] = [];
  for (const message of channel.toSorted((a, b) => Date.parse(a.timestamp) - Date.parse(b.timestamp))) {
    const thread = message.thread_id === message.message_id ? undefined : message.thread_id;
    const before = recent.get(thread) ?? [];
    const root = thread === undefined ? undefined : seen.get(thread);
    const size = sizeOf(message);
    if (wanted.has(message) && size >= FEWEST_CHARACTERS) {
      const context = root ? [root, ...before] : before;
      readings.push({ message, shown: cutDown(message), cut: size > MESSAGE_CHARACTERS, context });
    }
    const brief = { ...message, content: clipped(message.content, CONTEXT_CHARACTERS), attachments: [] };
    seen.set(message.message_id, brief);
    recent.set(thread, [...before, brief].slice(-CONTEXT_MESSAGES));
  }
  return readings;
}

/** One for each call. A batch holds one channel, so that no reply can carry words from one channel to another. */
export function batchesOf(messages: Message[], stored: Message[]): Reading[][] {
  const channels = new Map<string, Message[]>();
  for (const message of new Map([...stored, ...messages].map((each) => [keyOf(each), each])).values()) {
    const channel = channels.get(message.channel) ?? [];
    channels.set(message.channel, channel);
    channel.push(message);
  }
  const wanted = new Set(messages);
  const batches: Reading[][] = [];
  for (const channel of channels.values()) {
    let room = 0;
    for (const reading of readingsOf(channel, wanted)) {
      const size = sizeOf(reading.shown);
      if (size > room || batches.at(-1)?.length === MOST_MESSAGES) {
        batches.push([]);
        room = MOST_CHARACTERS;
      }
      batches.at(-1)?.push(reading);
      room -= size;
    }
  }
  return batches;
}
