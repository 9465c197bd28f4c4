import { counted } from "../../../services/text/prose.js";
import type { Progress } from "../../../state/progress.js";
import { Icon } from "../icon.js";
import { duration, spaced } from "../words.js";

interface Step {
  state: "waiting" | "running" | "done" | "failed" | "retry";
  text: string;
  detail?: string;
}

type Call = { specialist: string; tool: string };
type End = Call & { success: boolean; duration_ms: number; error?: string; row_count?: number; retries?: number };

const nameOf = ({ specialist, tool }: Call) => spaced(specialist === tool ? tool : `${specialist} · ${tool}`);

export function endedStep(end: End): Step {
  const { success, error, row_count, retries, duration_ms } = end;
  const facts = [
    row_count !== undefined && counted(row_count, "row"),
    retries && `tried ${retries + 1} times`,
    duration(duration_ms),
  ];
  return { state: success ? "done" : "failed", text: nameOf(end), detail: error ?? facts.filter(Boolean).join(", ") };
}

/** What a run has done, is doing and has yet to do. */
export function stepsOf(events: Progress[]): Step[] {
  const steps = new Map<string, Step>();
  let doing = "Planning";
  for (const [at, event] of events.entries()) {
    if (event.type === "load") {
      steps.set(`load ${event.source}`, {
        state: event.done ? "done" : "running",
        text: `Loading ${event.source}`,
        detail: event.stage,
      });
    } else if (event.type === "plan") {
      steps.set(`${at}`, { state: "done", text: `Planned by ${event.planner === "model" ? "a model" : "rules"}` });
      for (const step of event.steps) {
        if (!steps.has(`step ${step.id}`)) steps.set(`step ${step.id}`, { state: "waiting", text: nameOf(step) });
      }
      doing = "Writing and checking the answer";
    } else if (event.type === "step_start") {
      steps.set(`step ${event.id}`, { state: "running", text: nameOf(event) });
    } else if (event.type === "step_end") {
      steps.set(`step ${event.id}`, endedStep(event));
    } else if (event.type === "model" && event.error) {
      steps.set(`${at}`, { state: "failed", text: event.model, detail: event.error });
    } else if (event.type === "retry") {
      const text = "The draft failed its check. Trying again";
      steps.set(`${at}`, { state: "retry", text, detail: `retry ${event.retries}` });
    }
  }
  const known = [...steps.values()];
  return known.some(({ state }) => state === "running") ? known : [...known, { state: "running", text: doing }];
}

const ICONS = { done: "check", failed: "close", retry: "again", waiting: undefined, running: undefined } as const;

export function Steps({ steps }: { steps: Step[] }) {
  return (
    <ol class="steps">
      {steps.map(({ state, text, detail }, at) => (
        <li key={at} class={state}>
          <span class="mark" role="img" aria-label={state}>
            {ICONS[state] && <Icon name={ICONS[state]} />}
          </span>
          <span>
            {text} <span class="detail">{detail}</span>
          </span>
        </li>
      ))}
    </ol>
  );
}
