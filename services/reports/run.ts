import type { Answer } from "../../state/answer.js";
import { AssayError } from "../../state/errors.js";
import type { Item, Outline } from "./outline.js";

export interface Asker {
  /** Without a thread it starts one. */
  ask(question: string, thread?: string): Promise<Answer>;
  refuse(thread: string): Promise<unknown>;
}

/** A follow-up has no answer if the question before it has none to build on. */
export type Asked = Extract<Item, { type: "question" }> & { answer?: Answer };
export type Entry = Exclude<Item, { type: "question" }> | Asked;

export const hasResult = (answer?: Answer): boolean => answer?.status === "answered" || answer?.status === "partial";

/** Asks each question in turn. Nothing is ever approved, and no change is left waiting. */
export async function runReport({ items }: Outline, asker: Asker): Promise<Entry[]> {
  const entries: Entry[] = [];
  let last: Answer | undefined;
  for (const item of items) {
    if (item.type !== "question" || (item.follows && !hasResult(last))) {
      entries.push(item);
      continue;
    }
    last = await asker.ask(item.text, (item.follows && last?.metadata.thread_id) || undefined);
    const { error_code, thread_id } = last.metadata;
    if (error_code === "cancelled") throw new AssayError("cancelled", "The report was cancelled. Nothing was written.");
    if (last.pending && thread_id) await asker.refuse(thread_id);
    entries.push({ ...item, answer: last });
  }
  return entries;
}
