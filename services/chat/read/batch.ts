import { z } from "zod";
import type { Attachment, ChannelOwners, Member, Message, MessageRef } from "../../../state/chat.js";

/** A message, or with no `line` a whole file or an attachment. */
export interface Skipped {
  file: string;
  line?: number;
  reason: string;
}

export interface Batch {
  messages: Message[];
  members: Member[];
  /** Messages that the export marks as deleted. None is among the messages of this batch or a later one. */
  deleted: MessageRef[];
  skipped: Skipped[];
}

export type DescribeImage = (image: { name: string; mediaType: string; data: Uint8Array }) => Promise<string>;

export interface ReadOptions {
  signal?: AbortSignal;
  /** For timestamps that name no zone. */
  timeZone: string;
  describeImage?: DescribeImage;
  /** The messages of earlier imports, whose attachments are then not read or described again. */
  stored?: (refs: MessageRef[]) => Promise<Message[]>;
  /** Those of earlier imports. Reading adds this export's. */
  owners?: ChannelOwners;
  /** Told of a channel that is stored under the name that it had earlier. */
  onRenamed?: (name: string, stored: string) => void;
}

export const emptyBatch = (): Batch => ({ messages: [], members: [], deleted: [], skipped: [] });

/** What the readers of one export share. */
export interface Reading {
  timeZone: string;
  /** The name under which a platform's channel is stored. `label` tells it from an earlier one of that name. */
  channelOf(name: string, id: string, label?: string): string;
  /** Where in the export an attachment's content may lie. */
  places: WeakMap<Attachment, string[]>;
}

/** The platforms' ids are at least this long. A shorter one was made up, and another export may use it otherwise. */
const SHORTEST_UNIQUE_ID = 9;

export function startReading({ timeZone, owners = new Map(), onRenamed }: ReadOptions): Reading {
  const names = new Map([...owners].map(([name, id]) => [id, name]));
  return {
    timeZone,
    places: new WeakMap(),
    // Access and deletions go by name, so two channels must not share one, and a channel must not get a second.
    channelOf(name, id, label = id) {
      let stored = name;
      while ((owners.get(stored) ?? id) !== id) stored += ` (${label})`;
      if (owners.has(stored)) return stored;
      const earlier = id.length >= SHORTEST_UNIQUE_ID && names.get(id);
      if (earlier) {
        onRenamed?.(name, earlier);
        return earlier;
      }
      owners.set(stored, id);
      names.set(id, stored);
      return stored;
    },
  };
}

/** Costs one message or one file, and not the import. The message is the reason. */
export class Unreadable extends Error {}

/** Names the field at fault, and never quotes the message. Any other error is thrown on. */
export function reasonOf(error: unknown): string {
  if (error instanceof Unreadable) return error.message;
  if (error instanceof SyntaxError) return "It is not valid JSON.";
  if (!(error instanceof z.ZodError)) throw error;
  const [issue] = error.issues;
  const field = issue?.path.join(".");
  if (!field) return "It is not a message.";
  if (issue?.code !== "too_big") return `Its "${field}" is missing or malformed.`;
  return issue.origin === "string"
    ? `Its "${field}" is over the limit of ${issue.maximum.toLocaleString("en")} characters.`
    : `Its "${field}" is too large for a number. Put it in quotes.`;
}
