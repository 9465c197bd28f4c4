import { z } from "zod";
import type { Member, Message, MessageRef } from "../../../state/chat.js";

export interface Skipped {
  file: string;
  line?: number;
  reason: string;
}

export interface Batch {
  messages: Message[];
  members: Member[];
  /** Messages that the export marks as deleted. */
  deleted: MessageRef[];
  skipped: Skipped[];
}

export type DescribeImage = (image: { name: string; mediaType: string; data: Uint8Array }) => Promise<string>;

export interface ReadOptions {
  signal?: AbortSignal;
  /** For timestamps that name no zone. */
  timeZone: string;
  describeImage?: DescribeImage;
}

export const emptyBatch = (): Batch => ({ messages: [], members: [], deleted: [], skipped: [] });

export const sizeOf = ({ messages, members, deleted, skipped }: Batch): number =>
  messages.length + members.length + deleted.length + skipped.length;

/** Names the field at fault, and never quotes the message. */
export function reasonOf(error: unknown): string {
  if (error instanceof SyntaxError) return "It is not valid JSON.";
  if (!(error instanceof z.ZodError)) throw error;
  const field = error.issues[0]?.path.join(".");
  return field ? `Its "${field}" is missing or malformed.` : "It is not a message.";
}
