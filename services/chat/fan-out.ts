import { setImmediate } from "node:timers/promises";
import { faultOf } from "../../state/errors.js";
import type { Task } from "../../state/ingest.js";
import { retrying } from "../resilience.js";
import type { ChatServices } from "./contract.js";
import { syncGraph } from "./graph/index.js";
import { indexMessages, unindex } from "./search/index.js";
import type { ChatStore } from "./store/index.js";
import type { Intent, Outbox } from "./store/outbox.js";
import { wikiOf } from "./wiki/index.js";

export type Writing = ChatServices & { chat: ChatStore };

export interface Watch {
  signal?: AbortSignal | undefined;
  /** In messages. */
  onStep?(done: number, total: number): void;
}

const UNDONE: Record<Task, string> = {
  facts: "Not all facts are extracted",
  claims: "Not all entities are extracted",
  index: "The search index is behind",
  graph: "The relationship store is behind",
  wiki: "The wiki is behind",
};

/**
 * Does what is owed of one task, in order, and stops at the first intent that fails all its tries. That is a warning
 * and no error: the intent stays, and other tasks go on.
 */
export async function workOff(
  { chat, settings }: Writing,
  task: Task,
  work: (intents: [Intent, ...Intent[]], outbox: Outbox) => Promise<void>,
  { signal, onStep }: Watch = {},
): Promise<string[]> {
  const outbox = await chat.outbox();
  const [first, ...rest] = (await outbox?.intents(task)) ?? [];
  if (!outbox || !first) return [];
  const retries = retrying(settings);
  const all: [Intent, ...Intent[]] = [first, ...rest];
  // Intents that name no message are all met at one go.
  const steps = first.keys.length ? all.map((intent): [Intent] => [intent]) : [all];
  const total = all.reduce((sum, { keys }) => sum + keys.length, 0);
  let done = 0;
  try {
    for (const step of steps) {
      onStep?.(done, total);
      await setImmediate(undefined, { signal });
      await retries.execute(() => work(step, outbox), signal);
      done += step[0].keys.length;
    }
    return [];
  } catch (error) {
    if (signal?.aborted) throw error;
    return [`${UNDONE[task]}. ${faultOf(error).message} Nothing is lost: "assay ingest" with no path finishes it.`];
  }
}

/** Each makes its store equal to what the chat store holds now. */
const TARGETS = {
  async index(services: Writing, intent: Intent, outbox: Outbox) {
    await unindex(services, await outbox.deletedOf(intent));
    await indexMessages(services, await outbox.messagesOf(intent), await outbox.factsOf(intent));
  },
  graph: (services: Writing) => syncGraph(services),
  wiki: (services: Writing) => wikiOf(services, {}),
};

/** Brings the index, the graph or the wiki up to date. Gives a warning for each that stays behind. */
export async function fanOut(services: Writing, targets: (keyof typeof TARGETS)[], watch?: Watch): Promise<string[]> {
  const warnings: string[] = [];
  for (const target of targets) {
    const work = (intents: [Intent, ...Intent[]], outbox: Outbox) =>
      outbox.fulfil(intents, () => TARGETS[target](services, intents[0], outbox));
    warnings.push(...(await workOff(services, target, work, watch)));
  }
  return warnings;
}
