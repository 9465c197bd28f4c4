import type { Memory } from "./index.js";

const iso = (at: number) => new Date(at).toISOString();

/** What is kept for a user, as plain JSON: all definitions, and the latest or closest questions. */
export async function overviewOf(memory: Memory, user: string, wanted: { about?: string; limit: number }) {
  const [definitions, { episodes, more, warnings }] = await Promise.all([
    memory.definitions(user),
    memory.recall(user, wanted),
  ]);
  return {
    definitions: definitions.map(({ phrase, meaning, at }) => ({ phrase, meaning, at: iso(at) })),
    questions: episodes.map(({ request, thread, at, question, reading, status, topics }) => {
      return { request, thread, at: iso(at), question, reading, status, entities: topics };
    }),
    more,
    warnings,
  };
}
