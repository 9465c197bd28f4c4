import type { Run } from "../../../services/runtime.js";
import { AssayError, type Fault, faultOf } from "../../../state/errors.js";
import type { State } from "../../../state/graph-state.js";
import type { Model } from "../../../state/model.js";
import type { CheckedPlan } from "../../../state/plan.js";
import { Query } from "../../../state/query.js";
import type { Course, Ending } from "../../../state/turn.js";
import { referencedSteps } from "../../steps/references.js";
import { findFigures } from "../../verifier/figures/index.js";
import { checkPlan } from "../check-plan.js";
import { newCourse } from "../first-plan.js";
import type { Reason } from "../replan.js";
import { endingFor } from "../settle.js";
import { plannerRequest } from "./prompt.js";
import { checkedWords, PlannerReply, planOf } from "./reply.js";

type Planned = { course: Course; ending: Ending | null };

const UNWORDED = {
  clarify: "I am not sure what you mean. Could you say it another way, naming the columns or values?",
  decline: "I can't answer that with the data and tools that I have.",
};

/** Asks for a plan, and once more, naming the fault, if it is not valid. `again` extends a plan that has run. */
export async function planByModel(
  model: Model,
  state: State,
  run: Run,
  again?: { course: Course; reason: Reason },
): Promise<Planned | { fault: Fault }> {
  const start: Course = { ...(again?.course ?? newCourse("model", state.turn.question)), planner: "model" };
  const { request, heldBack } = await plannerRequest(state, run, again);
  for (const last of [false, true]) {
    let fault: Fault;
    let text = "";
    try {
      const reply = await model.json(request, PlannerReply, "plan");
      text = reply.text;
      if (reply.ok) {
        if (!last) requireDescribed(reply.value, heldBack);
        return await adopt(reply.value, start, again !== undefined, run).catch(async (error: unknown) => {
          await reply.forget?.();
          throw error;
        });
      }
      fault = { code: "internal", message: reply.problem };
    } catch (error) {
      if (!(error instanceof AssayError) || run.signal?.aborted) throw error;
      fault = faultOf(error);
      if (!text) return { fault };
      // The user is told of a plan that is wrong in substance, and is not asked to clarify a faulty query.
      if (!again && (last || fault.code === "declined"))
        return { course: start, ending: endingFor(fault, start.question) };
      if (last || fault.code === "skipped") return { fault };
    }
    request.messages.push(
      { role: "assistant", content: text.slice(0, 6000) || "(nothing)" },
      { role: "user", content: `That plan cannot run: ${fault.message}\nReply with the whole corrected JSON object.` },
    );
  }
  return { fault: { code: "internal", message: "The model's reply was not a valid plan, even after a repair." } };
}

/** A guessed param that a tool ignores would give a wrong answer, so the planner first reads what it had only by name. */
function requireDescribed({ steps }: PlannerReply, heldBack: Map<string, string>): void {
  const unread = [...new Set(steps.flatMap(({ tool }) => heldBack.get(tool) ?? []))];
  if (unread.length > 0) throw new AssayError("bad_query", `Check it against these tools.\n\n${unread.join("\n\n")}\n`);
}

async function adopt(reply: PlannerReply, start: Course, again: boolean, run: Run): Promise<Planned> {
  const { question } = start;
  const message = checkedWords(reply.message, question);
  if (reply.kind === "clarify" || reply.kind === "decline") {
    const code = reply.kind === "clarify" ? "unclear" : "declined";
    return { course: start, ending: endingFor({ code, message: message ?? UNWORDED[reply.kind] }, question) };
  }
  if (reply.kind === "general") {
    if (again) throw new AssayError("skipped", "General knowledge cannot stand in for the data.");
    return { course: { ...start, general: true }, ending: null };
  }
  const finished = start.plan.steps;
  const proposed = planOf(reply, question);
  const same = (a: { tool: string; params: unknown }, b: { tool: string; params: unknown }) =>
    a.tool === b.tool && JSON.stringify(a.params) === JSON.stringify(b.params);
  const repeats = proposed.steps.every((step) => finished.some((done) => same(step, done)));
  if (again && repeats && (proposed.steps.length > 0 || proposed.replan)) {
    throw new AssayError("skipped", "The planner only repeated steps that had already run.");
  }
  if (proposed.result === null) throw new AssayError("bad_query", 'A "plan" needs at least one step, and a result.');
  // A model may list a finished step again beside its new ones.
  const steps = proposed.steps.filter((step) => !finished.some((done) => done.id === step.id && same(step, done)));
  const plan = await checkPlan({ ...proposed, steps }, finished, run);
  if (again && plan.steps.slice(finished.length).some(({ effect }) => effect === "write")) {
    throw new AssayError(
      "skipped",
      "A change cannot be planned after results were read. Ask for it in a new question.",
    );
  }
  // Beside results, even a figure from the question would read as one of them.
  const notes = message && findFigures(message).length === 0 ? [...start.notes, message] : start.notes;
  return { course: { ...start, plan, notes, subject: { query: onlyQuery(plan) } }, ending: null };
}

/** The rules can follow up on a model's plan when that is one plain query. */
function onlyQuery({ steps }: CheckedPlan): Query | undefined {
  const [step, ...others] = steps;
  return others.length === 0 && referencedSteps(step).length === 0 ? Query.safeParse(step?.params).data : undefined;
}
