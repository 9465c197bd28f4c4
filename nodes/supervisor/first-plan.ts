import type { Run } from "../../services/runtime.js";
import { suggestQuestions } from "../../services/sources/catalogue/suggest.js";
import { AssayError, faultOf } from "../../state/errors.js";
import type { State } from "../../state/graph-state.js";
import type { Course, Ending } from "../../state/turn.js";
import { SAMPLE_NOTE } from "../summarizer/notes.js";
import { checkPlan } from "./check-plan.js";
import { leftOut } from "./left-out.js";
import { planByModel } from "./model/index.js";
import { planByRules, type RulesDoubt, type RulesPlan } from "./rules/index.js";
import { endingFor } from "./settle.js";

type Planned = Pick<State, "course" | "ending" | "outcomes">;

/** The rules take what they fully understand, and a model takes the rest. With no model, their doubt is the answer. */
export async function firstPlan(state: State, run: Run): Promise<Planned> {
  const { question } = state.turn;
  const model = run.settings.planner === "rules" ? undefined : run.model("planner");
  const modelFirst = model && run.settings.planner === "model";
  try {
    let reading = modelFirst ? undefined : await planByRules(state, run);
    if (reading && ("plan" in reading || reading.subject?.workflow || !model)) return await adopt(reading, [], run);
    const byModel = model && (await planByModel(model, state, run));
    if (byModel && !("fault" in byModel)) {
      if (!byModel.ending) announce(byModel.course, run);
      const notes = [...byModel.course.notes, ...leftOut(await run.data.catalogue())];
      return { ...byModel, course: { ...byModel.course, notes }, outcomes: {} };
    }
    reading ??= await planByRules(state, run);
    const fault = byModel?.fault;
    const misconfigured = fault?.code === "bad_key" || fault?.code === "bad_setting";
    if (misconfigured && "doubt" in reading) throw new AssayError(fault.code, fault.message);
    return await adopt(reading, fault ? [`The question was read without a model. ${fault.message}`] : [], run);
  } catch (error) {
    if (!(error instanceof AssayError) || run.signal?.aborted) throw error;
    return { course: null, outcomes: {}, ending: endingFor(faultOf(error), question) };
  }
}

export function newCourse(planner: Course["planner"], question: string): Course {
  const plan = { steps: [], result: null, parts: [] };
  return { planner, question, plan, general: false, plans: 1, reviewed: [], notes: [], assumptions: [], subject: {} };
}

export function announce({ planner, plan }: Course, run: Run): void {
  const steps = plan.steps.map(({ id, specialist, tool }) => ({ id, specialist, tool }));
  run.progress({ type: "plan", planner, steps });
}

async function adopt(reading: RulesPlan | RulesDoubt, notes: string[], run: Run): Promise<Planned> {
  const start = { ...newCourse("rules", reading.question), notes, subject: reading.subject ?? {} };
  if ("doubt" in reading) return { course: start, outcomes: {}, ending: await askBack(reading, notes, run) };
  const { recalled, assumptions, jobs } = reading;
  const plan = await checkPlan(reading.plan, recalled ? [recalled.step] : [], run);
  const course = { ...start, plan, assumptions, jobs, notes: [...reading.notes, ...notes] };
  announce(course, run);
  return { course, outcomes: recalled ? { [recalled.step.id]: recalled.outcome } : {}, ending: null };
}

async function askBack(reading: RulesDoubt, notes: string[], run: Run): Promise<Ending> {
  const { question, doubt, familiar, subject, indivisible } = reading;
  const asked = { question, doubt };
  if (subject?.workflow || indivisible) return { status: "clarify", message: doubt.message, asked };
  const catalogue = await run.data.catalogue();
  // The word in doubt may well belong to the source that could not be read.
  const [problem] = catalogue.problems;
  if (problem) return endingFor(problem, question);
  const examples = run.registry.specialists.flatMap(({ workflows = [] }) => workflows.flatMap((w) => w.example ?? []));
  const offered = doubt.choices?.map((choice) => choice.question) ?? [];
  const general = [...suggestQuestions(catalogue), ...(familiar ? [] : examples)].slice(0, 3);
  const suggestions = offered.length > 0 ? offered : (reading.nearby ?? general);
  const sentences = [
    doubt.message,
    suggestions.length > 0 && `You could ask:\n${suggestions.map((text) => `- ${text}`).join("\n")}\n`,
    catalogue.sample && SAMPLE_NOTE,
    !familiar && !run.models.has("planner") && "General questions need a model: set AGENT_MODEL_NAME.",
    ...notes,
  ];
  const message = sentences.filter(Boolean).join(" ").replaceAll("\n ", "\n\n").trim();
  const choices = doubt.choices?.length ? doubt.choices : suggestions.map((text) => ({ label: text, question: text }));
  return { status: "clarify", message, suggestions, asked: { question, doubt: { ...doubt, choices } } };
}
