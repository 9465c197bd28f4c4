import { z } from "zod";
import { Status } from "../../state/answer.js";
import { redact } from "../../state/redact.js";
import type { EndedTurn } from "../../state/specialist.js";
import type { Changes, Entity } from "../relationships/contract.js";
import type { Entry } from "../search/contract.js";
import { fold } from "../text/words.js";

export const EPISODE = "Episode";
/** Leads from an episode to its thread, and to each table, value or name in its plan. */
export const CONCERNS = "CONCERNS";

const MOST = { topics: 12, topicCharacters: 80, planCharacters: 4000, readingCharacters: 600 };
/** Parameters that name something. */
const NAMING = new Set(["table", "related", "value", "place", "person", "country", "room", "topic"]);
const LEANS_BACK =
  /^(?:and|but|what about|how about|now|only|just|by|in|for|per|same)\b|\b(?:that|those|these|them|it|again|instead)\b|^\S+(?: \S+){0,2}$/i;

const Stored = z.object({
  request: z.string(),
  thread: z.string(),
  status: Status,
  plan: z.string(),
  reading: z.string(),
  followUp: z.boolean(),
  topics: z.array(z.string()).default([]),
});

/** One question that a user asked. It holds no figure of the answer, so none can be given later as current. */
export type Episode = z.infer<typeof Stored> & { id: string; question: string; at: number };

export const episodeOf = ({ id, name, at = 0, properties }: Entity): Episode => ({
  ...Stored.parse(properties),
  ...{ id, at, question: name },
});

export const threadId = (thread: string): string => `thread:${thread}`;
const topicId = (name: string) => `topic:${fold(name)}`;

/** The ids of the entities that it is linked to. */
export const concernsOf = ({ thread, topics }: Episode): string[] => [threadId(thread), ...topics.map(topicId)];

export const textOf = ({ question, reading, topics }: Episode): string => [question, reading, ...topics].join("\n");

function namesIn(part: unknown, key = ""): string[] {
  if (Array.isArray(part)) return part.flatMap((item) => namesIn(item, key));
  if (typeof part === "object" && part) return Object.entries(part).flatMap(([name, item]) => namesIn(item, name));
  const isName = typeof part === "string" && NAMING.has(key) && /\p{L}/u.test(part) && !part.includes("${");
  return isName ? [redact(part).slice(0, MOST.topicCharacters)] : [];
}

/** What the two stores are given for a turn. Its ids follow from the turn's, so writing it twice leaves one episode. */
export function recordOf(turn: EndedTurn, at: number): { changes: Changes; entry: Entry } {
  const calls = turn.steps.map(({ tool, params }) => ({ tool, params }));
  const topics = [...new Map(namesIn(calls).map((name) => [topicId(name), name])).values()].slice(0, MOST.topics);
  // The account of a step that builds on a result may quote that result.
  const quotesResults = turn.steps.some(({ depends_on }) => depends_on.length > 0);
  const properties = {
    request: turn.id,
    thread: turn.thread ?? "",
    status: turn.status,
    plan: redact(JSON.stringify(calls)).slice(0, MOST.planCharacters),
    reading: quotesResults ? "" : redact(turn.interpretation).slice(0, MOST.readingCharacters),
    followUp: turn.followsOthers && LEANS_BACK.test(turn.question),
    topics,
  };
  const [id, question] = [`episode:${turn.id}`, redact(turn.question)];
  const episode = { ...properties, id, at, question };
  const entities = [
    { id, kind: EPISODE, name: question, at, properties },
    { id: threadId(episode.thread), kind: "Thread", name: episode.thread, properties: {} },
    ...topics.map((name) => ({ id: topicId(name), kind: "Topic", name, properties: {} })),
  ];
  const links = concernsOf(episode).map((to) => ({ from: id, type: CONCERNS, to }));
  return { changes: { entities, links }, entry: { id, at, text: textOf(episode) } };
}
