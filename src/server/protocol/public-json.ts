import type { Identity } from "../../turns.js";

/** Puts the thread's own id wherever LangGraph wrote the checkpointer's key for it. */
export function publicJson(value: unknown, { thread_id, thread }: Identity): string {
  return JSON.stringify(value, (name, field) => (name === "thread_id" && field === thread_id ? thread : field));
}

export const JSON_TYPE = { "content-type": "application/json" };
