import { counted } from "../../../services/text/prose.js";
import type { Progress } from "../../../state/progress.js";
import type { Terminal } from "../terminal.js";
import { clip } from "./text.js";

const WIDEST_ROW = 160;

/** What a run is doing now, for the line that the next output replaces. */
function statusOf(event: Progress): string | undefined {
  switch (event.type) {
    case "load":
      return event.done ? "Planning…" : `${event.source}: ${event.stage}…`;
    case "step_start":
      return `Step ${event.id}: ${event.specialist} · ${event.tool}…`;
    case "step_end":
      return "Writing and checking the answer…";
    case "retry":
      return "The draft failed its check. Trying again…";
    default:
      return undefined;
  }
}

/** The event's lasting lines. A call's parameters and rows are shown only in `full`. */
function linesOf(event: Progress, full: boolean): string[] {
  switch (event.type) {
    case "load":
      return [`load     ${event.source}: ${event.stage}`];
    case "plan":
      return [`plan     by ${event.planner}: ${event.steps.map(({ tool }) => tool).join(", ") || "no steps"}`];
    case "step_start":
      return full ? [`step ${event.id}   ${event.specialist} · ${event.tool} ${JSON.stringify(event.params)}`] : [];
    case "step_end": {
      const { id, specialist, tool, success, error, row_count, duration_ms, preview = [] } = event;
      const outcome = success ? (row_count === undefined ? "done" : counted(row_count, "row")) : `failed: ${error}`;
      const rows = full ? preview.map((row) => `         ${clip(JSON.stringify(row), WIDEST_ROW)}`) : [];
      return [`step ${id}   ${specialist} · ${tool}: ${outcome} (${Math.round(duration_ms)} ms)`, ...rows];
    }
    case "model": {
      const { role, model, cached, tokens, duration_ms, error } = event;
      const outcome = cached ? "from the cache" : (error ?? `${tokens.input} tokens in, ${tokens.output} out`);
      return [`model    ${role} · ${model}: ${outcome} (${duration_ms} ms)`];
    }
    case "verdict":
      return [`verify   ${event.verdict}, score ${event.score}`];
    case "retry":
      return [`retry    ${event.retries}`];
  }
}

const KEPT: Record<"quiet" | "steps" | "verbose", (event: Progress, live: boolean) => boolean> = {
  quiet: (event, live) => event.type === "load" && !event.done && !live,
  steps: (event, live) => KEPT.quiet(event, live) || ["step_end", "model", "retry"].includes(event.type),
  verbose: () => true,
};

/** Reports a run on stderr. With no terminal to show a passing status, each stage of a load gets a line. */
export function progressTo(terminal: Terminal, level: keyof typeof KEPT): (event: Progress) => void {
  const live = Boolean(terminal.host.stderr.isTTY);
  let status = "Planning…";
  terminal.status(status);
  return (event) => {
    if (KEPT[level](event, live)) for (const line of linesOf(event, level === "verbose")) terminal.note(line);
    status = statusOf(event) ?? status;
    terminal.status(status);
  };
}
