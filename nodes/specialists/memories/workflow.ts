import { hasOwnTerm } from "../../../services/sources/catalogue/own-terms.js";
import type { Step } from "../../../state/plan.js";
import { defineWorkflow, type ReadContext, type SlotDoubt, type SlotReading } from "../../../state/workflow.js";
import { type Request, readRequest } from "./request.js";
import { type Asked, describeAsked, readAsked } from "./scope.js";

type Reading = Request & { asked?: Asked };

const NO = /^(?:no|nope|cancel|stop|never ?mind|keep (?:it|them)|don['’]?t)\b[\p{L}'’ ,.!]{0,12}$/iu;
const OFF = "Memory is turned off, so nothing is kept beyond this thread. Set AGENT_MEMORY=true to turn it on.";
const ONLY_WORDS = `I can remember what a word of up to 60 characters means in your data, one definition at a time and with no question after it: "Remember that 'large' means over 500".`;

const awaitsYes = (previous: unknown) =>
  typeof previous === "object" && previous !== null && "confirmed" in previous && !previous.confirmed;

function read(question: string, context: ReadContext): SlotReading<Reading> {
  const whole = { start: 0, end: question.length };
  if (awaitsYes(context.previous) && NO.test(question)) return { value: { kind: "keep" }, ...whole };
  const request = readRequest(question);
  if (!request || !("rest" in request)) return request && { value: request, ...whole };
  const asked = readAsked(request.rest, context);
  // Forgetting one topic needs no yes.
  return asked && { value: { ...request, asked, ...(asked.about && { confirmed: true }) }, ...whole };
}

/** The question back before a broad forgetting, and the request that a yes stands for. */
export function confirmation(what: "questions" | "definitions" | "everything", asked: Asked = {}) {
  const period = describeAsked(asked);
  const [lost, words] = {
    everything: ["all your earlier questions and definitions", "everything"],
    definitions: ["all your definitions", "my definitions"],
    questions: [`all the questions that you asked${period}`, `what I asked${period}`],
  }[what];
  return { message: `This forgets ${lost}, and cannot be undone.`, question: `Yes, forget ${words}` };
}

function callFor(request: Reading): Pick<Step, "tool" | "params"> | SlotDoubt {
  switch (request.kind) {
    case "other":
      return { doubt: { message: ONLY_WORDS }, forModel: true };
    case "keep":
    case "list":
      return { tool: "list_memory", params: {} };
    case "explain":
      return { tool: "list_memory", params: { phrase: request.phrase } };
    case "recall":
      return { tool: "recall_questions", params: { ...request.asked, ...(request.latest && { limit: 1 }) } };
    case "define":
      return { tool: "remember_term", params: { phrase: request.phrase, meaning: request.meaning } };
    case "forget": {
      if (request.what === "term") return { tool: "forget", params: { what: "term", term: request.term } };
      if (request.confirmed) return { tool: "forget", params: { what: request.what, ...request.asked } };
      const { message, question } = confirmation(request.what, request.asked);
      return { doubt: { message: `${message} Shall I? Say yes or no.`, choices: [{ label: "yes", question }] } };
    }
  }
}

export const memoryWorkflow = defineWorkflow({
  name: "memory",
  triggers: [],
  repeatable: false,
  slots: { request: { type: "custom", read } },
  async steps({ request }, { firstId, settings, data }) {
    if (!request) return undefined;
    // "What does X mean?" is a general question, unless the user has said what it means.
    if (request.kind === "explain" && request.ifDefined && !hasOwnTerm(await data.catalogue(), request.phrase))
      return undefined;
    if (settings.memory !== true) return { doubt: { message: OFF } };
    const call = callFor(request);
    if ("doubt" in call) return call;
    const steps = [{ id: firstId, ...call }];
    if (request.kind !== "keep") return steps;
    return { steps, result: firstId, parts: [{ text: "no", steps: [firstId] }] };
  },
  render: () => [["I forgot nothing."]],
});
