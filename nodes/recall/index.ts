import { HumanMessage, RemoveMessage } from "@langchain/core/messages";
import type { Run } from "../../services/runtime.js";
import type { State, Update } from "../../state/graph-state.js";
import { LIMITS } from "../../state/limits.js";
import type { Ending } from "../../state/turn.js";
import { MAYBE_MADE } from "../approval/index.js";
import { ownTerms } from "./own-terms.js";

/** Every checkpoint holds the messages, so a longer list would make a thread grow with the square of its length. */
const KEPT_MESSAGES = 40;
const DROPPED = "The change that was waiting for approval was dropped, and not made.";

/** Starts the turn clean. Only `memory` and the latest messages carry over. */
export async function recall(state: State, run: Run): Promise<Update> {
  const startedAt = Date.now();
  const last = state.messages.at(-1);
  const question = (state.query || (last?.type === "human" ? last.text : "")).trim();
  const ending = refusal(question);
  const dropped = state.messages.slice(0, -KEPT_MESSAGES).flatMap(({ id }) => (id ? [new RemoveMessage({ id })] : []));
  const { terms = [], warnings = [] } = ending ? {} : await ownTerms(question, state.memory, run);
  if (state.pending) warnings.unshift(state.pending.approved ? `The last run was cut off. ${MAYBE_MADE}` : DROPPED);
  return {
    query: "",
    messages: state.query && !ending ? [...dropped, new HumanMessage(question)] : dropped,
    turn: {
      id: run.requestId ?? run.newId(),
      question: ending ? "" : question,
      user: run.user,
      thread: run.thread,
      timestamp: run.now().toISOString(),
      startedAt,
      maxConcurrency: run.settings.maxConcurrency,
      maxRetries: run.style.maxRetries,
      warnings,
      ...(terms.length > 0 && { terms }),
    },
    answer: null,
    course: null,
    outcomes: null,
    usage: null,
    pending: null,
    findings: [],
    review: null,
    retries: 0,
    ending,
  };
}

function refusal(question: string): Ending | null {
  const refuse = (message: string): Ending => ({ status: "failed", code: "bad_input", message });
  if (!question) return refuse('The question is empty. Ask something, such as "What data do you have?"');
  if (question.length <= LIMITS.questionCharacters) return null;
  const [length, limit] = [question.length, LIMITS.questionCharacters].map((count) => count.toLocaleString("en-US"));
  return refuse(`The question has ${length} characters, and the limit is ${limit}. Shorten it.`);
}
