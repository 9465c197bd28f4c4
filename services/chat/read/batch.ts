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
}

export const emptyBatch = (): Batch => ({ messages: [], members: [], deleted: [], skipped: [] });

export const sizeOf = ({ messages, members, deleted, skipped }: Batch): number =>
  messages.length + members.length + deleted.length + skipped.length;

/** What the readers of one export share. */
export interface Reading {
  timeZone: string;
  /** The name under which a platform's channel is stored. */
  channelOf(name: string, id: string): string;
  /** Where in the export an attachment's content may lie. */
  places: WeakMap<Attachment, string[]>;
}

export function startReading({ timeZone, owners = new Map() }: ReadOptions): Reading {
  return {
    timeZone,
    places: new WeakMap(),
    // Access goes by name, so two channels of one name must not become one.
    channelOf(name, id) {
      if (!owners.has(name)) owners.set(name, id);
      return owners.get(name) === id ? name : `${name} (${id})`;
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
