import { z } from "zod";

/** A message's id is unique only within its channel. */
export const MessageRef = z.object({ channel: z.string(), message_id: z.string() });
export type MessageRef = z.infer<typeof MessageRef>;

export const keyOf = ({ channel, message_id }: MessageRef): string => JSON.stringify([channel, message_id]);

export const Attachment = z.object({
  name: z.string(),
  url: z.string().optional(),
  /** What a PDF says, or an image shows. */
  text: z.string().optional(),
});
export type Attachment = z.infer<typeof Attachment>;

export const Message = MessageRef.extend({
  platform: z.string(),
  author: z.string(),
  /** The platform's id, which tells two people of one name apart. */
  author_id: z.string().optional(),
  /** ISO, in UTC. */
  timestamp: z.string(),
  edited_at: z.string().optional(),
  /** Markdown, with a mention as `@Name`. */
  content: z.string(),
  /** The id of the thread's first message. */
  thread_id: z.string().optional(),
  link: z.string().optional(),
  mentions: z.array(z.object({ name: z.string(), id: z.string().optional() })).optional(),
  attachments: z.array(Attachment).optional(),
  reactions: z.array(z.object({ name: z.string(), count: z.number() })).optional(),
});
export type Message = z.infer<typeof Message>;

/** Someone in an export's list of users. */
export const Member = z.object({ id: z.string(), name: z.string(), aliases: z.array(z.string()) });
export type Member = z.infer<typeof Member>;

export const FactKind = z.enum(["decision", "opinion", "observation", "action item", "question"]);
export type FactKind = z.infer<typeof FactKind>;

export const Fact = z.object({
  /** Follows from its source and its place there. */
  id: z.string(),
  /** Stands alone. A relative day has its date beside it. */
  text: z.string(),
  kind: FactKind,
  /** From 0 to 1. */
  quality: z.number(),
  importance: z.enum(["low", "medium", "high"]),
  source: MessageRef,
  /** The ids of earlier messages of its channel whose words stand in it for a pronoun. It must not outlive them. */
  borrowed: z.array(z.string()).optional(),
  author: z.string(),
  timestamp: z.string(),
});
export type Fact = z.infer<typeof Fact>;

export const EntityKind = z.enum(["Person", "Decision", "Project", "Technology"]);
export type EntityKind = z.infer<typeof EntityKind>;

/** An entity as one message names it. A decision's name is the sentence that states it. */
export const Mention = z.object({
  kind: EntityKind,
  name: z.string(),
  member: z.string().optional(),
  properties: z.record(z.string(), z.string()).optional(),
});
export type Mention = z.infer<typeof Mention>;

/** What one message says of entities, before aliases are resolved. */
export const Claims = z.object({
  source: MessageRef,
  timestamp: z.string(),
  mentions: z.array(Mention),
  relationships: z.array(
    z.object({ from: Mention, type: z.string(), to: Mention, context: z.string(), confidence: z.number() }),
  ),
});
export type Claims = z.infer<typeof Claims>;

export interface ChatEntity {
  id: string;
  kind: EntityKind;
  name: string;
  aliases: string[];
  properties: Record<string, string>;
}

/** One for each message that says so. */
export interface Relationship {
  from: string;
  /** DECIDED, SUPERSEDES (from the later decision), ABOUT, WORKS_ON, USES, OWNS, BLOCKED_BY, DEPENDS_ON, MENTIONS... */
  type: string;
  to: string;
  context: string;
  confidence: number;
  valid_from: string;
  source: MessageRef;
  /** Another relationship says otherwise. */
  contradicted?: boolean;
}

export interface ChatGraph {
  entities: ChatEntity[];
  relationships: Relationship[];
}

/** The channels that a caller may read. Undefined is all of them. */
export type Channels = string[] | undefined;

/** For each name that messages are stored under, the platform's id of their channel. */
export type ChannelOwners = Map<string, string>;
