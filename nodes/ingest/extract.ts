import { extractClaims } from "../../services/chat/extract/claims.js";
import { extractFacts } from "../../services/chat/extract/facts.js";
import { workOff } from "../../services/chat/fan-out.js";
import { type Claims, type Fact, keyOf, type Message } from "../../state/chat.js";
import type { IngestNode, IngestRun } from "./run.js";

type Extract = (
  messages: Message[],
  options: Parameters<typeof extractFacts>[1],
) => Promise<{ drawn: Fact[] | Claims[]; warnings: string[] }>;

const MESSAGES_BEFORE = 3;

/** What these messages follow on from that lies outside their batch: the first of a thread, and those just before. */
async function contextOf({ chat }: IngestRun, messages: Message[]): Promise<Message[]> {
  const refs = messages.flatMap(({ channel, thread_id }) => (thread_id ? [{ channel, message_id: thread_id }] : []));
  const before = (await chat.around(messages, MESSAGES_BEFORE)).flatMap(({ before }) => before);
  const outside = new Map([...(await chat.messages(refs)), ...before].map((message) => [keyOf(message), message]));
  for (const message of messages) outside.delete(keyOf(message));
  return [...outside.values()];
}

async function draw(run: IngestRun, task: "facts" | "claims", stage: string, extract: Extract) {
  const options = { timeZone: run.settings.timeZone, model: run.model("tool"), signal: run.signal };
  const warnings = new Set<string>();
  let count = 0;
  const failures = await workOff(
    run,
    task,
    async ([intent], outbox) => {
      const messages = await outbox.messagesOf(intent);
      const result = await extract(messages, options);
      run.signal?.throwIfAborted();
      count += await outbox.record(intent, result.drawn);
      for (const warning of result.warnings) warnings.add(warning);
    },
    run.watch(stage),
  );
  return { count, warnings: [...warnings, ...failures] };
}

export const facts: IngestNode = async (_, run) => {
  const { count, warnings } = await draw(run, "facts", "extracting facts", async (messages, options) => {
    const context = options.model ? await contextOf(run, messages) : [];
    const { facts, warnings } = await extractFacts(messages, { ...options, context });
    return { drawn: facts, warnings };
  });
  return { drawn: { facts: count, warnings } };
};

export const entities: IngestNode = async (_, run) => {
  const { warnings } = await draw(run, "claims", "extracting entities", (messages, options) =>
    extractClaims(messages, options).then(({ claims, warnings }) => ({ drawn: claims, warnings })),
  );
  return { claimed: { warnings } };
};
