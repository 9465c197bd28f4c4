import pLimit from "p-limit";
import type { Claims, Mention, Message } from "../../../state/chat.js";
import { faultOf } from "../../../state/errors.js";
import type { Model } from "../../../state/model.js";
import { batches } from "../../batches.js";
import { claimsByModel } from "./claim-model.js";
import { type Claim, claimsByRule } from "./claim-rules.js";

const MESSAGES_A_CALL = 25;
const CALLS_AT_ONCE = 4;
/** No shorter message names two things and how they relate. */
const SHORTEST = 10;

interface Options {
  timeZone: string;
  model?: Model | undefined;
  signal?: AbortSignal | undefined;
}

const nameOf = ({ member, name }: Mention) => member ?? name.toLowerCase();

/** Of a claim that is made twice, the later stands. */
function claimsOf({ channel, message_id, timestamp }: Message, found: Claim[]): Claims {
  const distinct = new Map(found.map((claim) => [`${nameOf(claim.from)}\n${claim.type}\n${nameOf(claim.to)}`, claim]));
  return { source: { channel, message_id }, timestamp, mentions: [], relationships: [...distinct.values()] };
}

async function askModel(messages: Message[], model: Model, { timeZone, signal }: Options) {
  const found = new Map<Message, Claim[]>();
  let [failed, reason, down] = [0, "", false];
  const worthAsking = messages.filter(({ content }) => content.length >= SHORTEST);
  await pLimit(CALLS_AT_ONCE).map([...batches(worthAsking, MESSAGES_A_CALL)], async (batch) => {
    signal?.throwIfAborted();
    try {
      if (down) failed += batch.length;
      else {
        const claims = await claimsByModel(batch, model, timeZone);
        for (const [index, message] of batch.entries()) found.set(message, claims[index] ?? []);
      }
    } catch (error) {
      const { code, message } = faultOf(error);
      if (code === "cancelled" || signal?.aborted) throw error;
      failed += batch.length;
      reason ||= message;
      down ||= code === "bad_key" || code === "unavailable";
    }
  });
  const count = failed === 1 ? "1 message" : `${failed} messages`;
  return {
    found,
    warnings: failed > 0 ? [`People and decisions in ${count} were found by rule alone. ${reason}`] : [],
  };
}

/** What each message says of people, projects, technologies and decisions. Most say nothing, and get no record. A model only adds to the rules. */
export async function extractClaims(
  messages: Message[],
  options: Options,
): Promise<{ claims: Claims[]; warnings: string[] }> {
  options.signal?.throwIfAborted();
  const asked = options.model && (await askModel(messages, options.model, options));
  const claims: Claims[] = [];
  for (const message of messages) {
    const found = claimsByRule(message, options.timeZone);
    found.push(...(asked?.found.get(message) ?? []));
    if (found.length > 0) claims.push(claimsOf(message, found));
  }
  return { claims, warnings: asked?.warnings ?? [] };
}
