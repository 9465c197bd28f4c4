import type { Run } from "../../services/runtime.js";
import type { ErrorCode } from "../../state/errors.js";
import type { State } from "../../state/graph-state.js";
import { LIMITS } from "../../state/limits.js";
import type { Course } from "../../state/turn.js";
import { draftKey } from "../gather.js";
import { announce } from "./first-plan.js";
import { planByModel } from "./model/index.js";
import { checkedWords } from "./model/reply.js";

/** Faults that another query or another source may get round. */
const AVOIDABLE: ErrorCode[] = ["bad_query", "unavailable", "timeout", "internal"];

const NO_MORE = "Nothing is planned after text from outside has been read. Ask for the next step in a new question.";

export type Reason = { kind: "failure" | "unfinished" } | { kind: "missing"; need: string };

/** Asked when no step is left to run. */
export async function reasonToReplan(state: State, course: Course, run: Run): Promise<Reason | undefined> {
  const { plan, reviewed } = course;
  if (state.review?.remedy === "fetch") {
    const draft = await run.checkedDrafts.get(state.turn, draftKey(state.turn, state.retries - 1));
    return { kind: "missing", need: draft?.need ?? "" };
  }
  if (plan.replan) return { kind: "unfinished" };
  // A workflow's plan says itself what is left when a source fails.
  const settled = [...reviewed, ...(course.jobs ?? []).flatMap(({ steps }) => steps.map(({ id }) => id))];
  const avoidable = plan.steps.some(({ id, effect }) => {
    const code = state.outcomes[id]?.fault?.code;
    return code && AVOIDABLE.includes(code) && effect === "read" && !settled.includes(id);
  });
  return avoidable && !run.settings.failFast ? { kind: "failure" } : undefined;
}

/** Adds steps to the plan, or else records what stays unanswered. Either way the same reason does not come up again. */
export async function replan(state: State, course: Course, reason: Reason, run: Run): Promise<Partial<State>> {
  const model = run.settings.planner === "rules" ? undefined : run.model("planner");
  const exposed = await hasOutsideText(state, course, run);
  const allowed = model && course.plans < LIMITS.plans && !exposed;
  const next = allowed ? await planByModel(model, state, run, { course, reason }) : undefined;
  const seen = { plans: course.plans + 1, reviewed: course.plan.steps.map(({ id }) => id) };
  const review = state.review && { ...state.review, remedy: "rewrite" as const };
  const proposed = next && "course" in next ? next : undefined;
  if (proposed && !proposed.ending) {
    announce(proposed.course, run);
    return { course: { ...proposed.course, ...seen }, review };
  }
  // A change that was made is always reported.
  const changed = course.plan.steps.some(({ id, effect }) => effect === "write" && state.outcomes[id]?.evidence);
  if (proposed?.ending && reason.kind === "unfinished" && !changed)
    return { course: { ...course, ...seen }, ending: proposed.ending };

  const plan = { ...course.plan, replan: false };
  if (reason.kind === "failure") return { course: { ...course, ...seen, plan } };
  const stop = next && ("fault" in next ? next.fault : next.ending);
  const why = stop?.message ?? (exposed ? NO_MORE : `The limit of ${LIMITS.plans} plans was reached.`);
  const need = reason.kind === "missing" && !exposed ? checkedWords(reason.need, course.question) : undefined;
  plan.parts = [...plan.parts, { text: need ?? "the rest of the request", steps: [] }];
  const notes = reason.kind === "unfinished" ? [...course.notes, `Planning stopped early. ${why}`] : course.notes;
  return { course: { ...course, ...seen, plan, notes }, review };
}

/** A planner that read such text, an error's included, could be told by it what to call. */
async function hasOutsideText({ outcomes }: State, { plan }: Course, run: Run): Promise<boolean> {
  const replied = plan.steps.flatMap(({ id }) => {
    const outcome = outcomes[id];
    return outcome && !["unavailable", "timeout", "skipped"].includes(outcome.fault?.code ?? "") ? outcome.tool : [];
  });
  const offers = await Promise.all(replied.map((name) => run.registry.find(name).catch(() => undefined)));
  return offers.some((offer) => !offer || offer.tool.untrusted);
}
