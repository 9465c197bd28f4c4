import pLimit from "p-limit";
import type { Fact, FactKind, Message } from "../../../state/chat.js";
import { AssayError, faultOf } from "../../../state/errors.js";
import type { Model } from "../../../state/model.js";
import { counted } from "../../text/prose.js";
import { isDecision, isHypothetical, isQuestion, standingOf } from "./decisions.js";
import { batchesOf, type Reading } from "./fact-batches.js";
import { type Candidate, factsOf, isGoodEnough, standsAlone } from "./fact-gates.js";
import { type Proposal, Proposals, requestFor } from "./fact-prompt.js";
import { candidatesByRule, factsByRule } from "./fact-rules.js";
import { supportOf } from "./fact-support.js";
import { sentencesOf } from "./sentences.js";

interface Options {
  timeZone: string;
  model: Model;
  context: Message[];
  signal: AbortSignal | undefined;
}

const CALLS_AT_ONCE = 4;

/** The model may see a decision that the rules miss, but not one in a question, a guess or what is said to be open. */
function kindOf(proposed: FactKind, text: string, said: string[]): FactKind {
  if (sentencesOf(text).some(isQuestion)) return proposed === "action item" ? proposed : "question";
  const standings = said.map(standingOf);
  if (standings.includes("decided") && standingOf(text) === "decided") return "decision";
  if (proposed !== "decision" && proposed !== "observation") return proposed;
  if (said.some(isHypothetical)) return "opinion";
  return standings.includes("open") ? "observation" : proposed;
}

function review({ message, cut, context }: Reading, proposals: Proposal[], timeZone: string) {
  const kept: Candidate[] = [];
  const covered: string[] = [];
  let unsupported = 0;
  for (const { text, kind: proposed, quality, importance } of proposals) {
    const line = text.replace(/\s+/g, " ").trim();
    if (!standsAlone(line) || !isGoodEnough(quality)) continue;
    const support = supportOf(line, message, context, timeZone);
    if (!support) {
      unsupported++;
      continue;
    }
    const { sentences, borrowed } = support;
    const kind = kindOf(proposed, line, sentences);
    kept.push({ text: support.text, kind, quality, importance, borrowed });
    covered.push(...sentences.filter((sentence) => kind === "decision" || !isDecision(sentence)));
  }
  // The rules stand in where the model was wrong or saw only a part, and no plain decision is lost to its choice.
  const others = candidatesByRule(message, timeZone).filter(
    ({ text, kind }) => (unsupported > 0 || cut || kind === "decision") && !covered.includes(text),
  );
  return { facts: factsOf(message, [...kept, ...others]), unsupported };
}

/** In the order of `messages`. Those that the model fails on get their facts by rule. */
export async function factsByModel(messages: Message[], { timeZone, model, context, signal }: Options) {
  const found = new Map<Message, Fact[]>();
  let [unsupported, unread, reason] = [0, 0, ""];
  let lasting: string | undefined;

  async function ask(batch: Reading[]): Promise<Proposal[] | { problem: string; answered: boolean }> {
    if (signal?.aborted) throw new AssayError("cancelled", "The ingest was cancelled. Run it again to finish it.");
    if (lasting) return { problem: lasting, answered: false };
    try {
      const reply = await model.json(requestFor(batch), Proposals, "facts");
      if (!reply.ok) return { problem: reply.problem, answered: true };
      // A cached reply would keep a message's words after the message is deleted.
      await reply.forget?.();
      return reply.value.facts;
    } catch (error) {
      const { code, message } = faultOf(error);
      if (!(error instanceof AssayError) || code === "cancelled" || code === "storage") throw error;
      if (code === "bad_key" || code === "bad_setting") lasting = message;
      return { problem: message, answered: false };
    }
  }

  async function read(batch: Reading[], mayHalve: boolean): Promise<void> {
    const reply = await ask(batch);
    if (Array.isArray(reply)) {
      unsupported += reply.filter(({ message }) => !batch[message - 1]).length;
      for (const [place, reading] of batch.entries()) {
        const own = reply.filter(({ message }) => message === place + 1);
        const reviewed = review(reading, own, timeZone);
        found.set(reading.message, reviewed.facts);
        unsupported += reviewed.unsupported;
      }
    } else if (reply.answered && mayHalve && batch.length > 1) {
      // A reply that was cut off or garbled is likelier to be whole when it is shorter.
      const middle = Math.ceil(batch.length / 2);
      await read(batch.slice(0, middle), false);
      await read(batch.slice(middle), false);
    } else {
      unread += batch.length;
      reason ||= reply.problem;
    }
  }

  const limit = pLimit(CALLS_AT_ONCE);
  await limit.map(batchesOf(messages, context), (batch) => read(batch, true)).finally(() => limit.clearQueue());
  const warnings: string[] = [];
  if (unread > 0)
    warnings.push(`The facts of ${counted(unread, "message")} were picked by rule, as the model failed: ${reason}`);
  if (unsupported > 0)
    warnings.push(`Dropped ${counted(unsupported, "fact")} from the model that the source message does not support.`);
  return { facts: messages.flatMap((message) => found.get(message) ?? factsByRule(message, timeZone)), warnings };
}
