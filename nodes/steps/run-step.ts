import type { Run } from "../../services/runtime.js";
import { factsOfCode } from "../../services/telemetry/operation.js";
import { AssayError, type Fault, Unsettled } from "../../state/errors.js";
import type { Assignment } from "../../state/graph-state.js";
import type { CheckedStep } from "../../state/plan.js";
import type { Result } from "../../state/specialist.js";
import type { Table } from "../../state/table.js";
import type { Outcome } from "../../state/turn.js";
import { MAYBE_MADE } from "../approval/index.js";
import { type Call, idempotencyKey, prepareCall, toolFault } from "./prepare-call.js";
import { toEvidence } from "./to-evidence.js";

const MAYBE_DONE = "The call may have taken effect, so check before asking for it again.";
const PREVIEW_ROWS = 5;
const PREVIEW_CHARACTERS = 100;

/** A failure is an outcome, not an exception. A call that has finished, in any process, is not made again. */
export async function runStep(step: CheckedStep, assignment: Assignment, run: Run): Promise<Outcome> {
  const { turn } = assignment;
  const key = idempotencyKey(turn.id, step);
  const earlier = await run.calls.get(turn, key);
  if (earlier?.outcome) return earlier.outcome;
  if (step.effect !== "read" && !(await run.calls.claim(turn, key, {}))) {
    const message = `${step.tool} was started before and may have taken effect, so it was not repeated. Check, then ask again.`;
    return { tool: step.tool, fault: { code: "internal", message }, duration_ms: 0, retries: 0 };
  }
  let outcome = await attempt(step, assignment, run);
  const fallback = outcome.fault && (await fallbackFor(step, outcome.fault, run));
  if (fallback) {
    const second = await attempt({ ...step, ...fallback }, assignment, run, outcome.fault);
    if (!second.fault) outcome = { ...second, duration_ms: outcome.duration_ms + second.duration_ms };
  }
  // A read that failed may be tried again by a resumed run.
  if (!outcome.fault || step.effect !== "read") await run.calls.put(turn, key, { outcome });
  return outcome;
}

/** A tool's own stand-in is for a source that failed, and never settles what only the user can. */
async function fallbackFor(step: CheckedStep, { code }: Fault, run: Run): Promise<CheckedStep["fallback"]> {
  if (step.fallback) return code === "cancelled" ? undefined : step.fallback;
  if (step.effect !== "read" || !["unavailable", "timeout", "bad_key"].includes(code)) return undefined;
  const offer = await run.registry.find(step.tool).catch(() => undefined);
  return offer?.tool.standIn?.(step.params);
}

function attempt(step: CheckedStep, assignment: Assignment, run: Run, replaces?: Fault): Promise<Outcome> {
  return run.telemetry.observe(
    { kind: "tool", specialist: step.specialist, tool: step.tool, fallback: replaces !== undefined },
    () => callTool(step, assignment, run, replaces),
    ({ fault, retries, row_count }) => ({ ...factsOfCode(fault?.code), retries, rows: row_count }),
  );
}

async function callTool(step: CheckedStep, assignment: Assignment, run: Run, replaces?: Fault): Promise<Outcome> {
  const started = performance.now();
  let [retries, ran] = [0, false];
  const ended = () => ({ tool: step.tool, duration_ms: Math.round(performance.now() - started), retries });
  try {
    const call = await prepareCall(step, assignment, run);
    if (call.tool.effect !== step.effect) {
      throw new AssayError(
        "refused",
        `${step.tool} has changed since it was planned, so it was not called. Ask again.`,
      );
    }
    if (step.effect === "write" && (await previewOf(call, run).catch(noLongerFits)) !== assignment.approved) {
      throw new AssayError("refused", "The data changed after the preview, so the change was not made. Ask again.");
    }
    const result = await perform(step, call, run, () => retries++);
    ran = true;
    const id = `${assignment.turn.id}-${step.id}`;
    const evidence = toEvidence(id, call, result, assignment.userWords);
    if (replaces) evidence.warnings.push(`The first choice of source failed, so another was used. ${replaces.message}`);
    await run.evidence.put(assignment.turn, id, evidence);
    const { table } = evidence;
    return { ...ended(), evidence: id, ...(table && { row_count: table.row_count, preview: previewRows(table) }) };
  } catch (error) {
    const fault = toolFault(error);
    const unsure = ["timeout", "cancelled", "unavailable", "storage", "internal"].includes(fault.code);
    if (step.effect === "write" && (ran || unsure)) fault.message += ran ? " The change was made." : ` ${MAYBE_MADE}`;
    if (step.effect === "once" && ["timeout", "unavailable"].includes(fault.code)) fault.message += ` ${MAYBE_DONE}`;
    return { ...ended(), fault };
  }
}

/** Makes the call, within the time limit, tries and breaker of its service. */
export async function perform(step: CheckedStep, call: Call, run: Run, onRetry?: () => void): Promise<Result> {
  const options = { signal: run.signal, repeatable: step.effect === "read", onRetry };
  const result = call.tool.callsServices
    ? await call.tool.run(call.input, call.context(run.signal ?? new AbortController().signal, onRetry))
    : await run.resilience.call(serviceOf(step), classified(call, call.tool.run), options);
  return result ?? {};
}

/** A write that could be previewed before, and now cannot, has met changed data too. */
function noLongerFits(error: unknown): null {
  if (error instanceof AssayError && ["not_found", "unclear", "declined"].includes(error.code)) return null;
  throw error;
}

/** What has a breaker. A query runs in the node of its table's specialist, so one dead source stops no other's. */
const serviceOf = ({ specialist, tool }: CheckedStep) => (specialist === tool ? tool : `${specialist} (${tool})`);

export async function previewOf(call: Call, run: Run): Promise<string> {
  const { tool } = call;
  if (tool.effect !== "write") throw new AssayError("internal", `${tool.name} is not a write, and has no preview.`);
  return run.resilience.call(tool.name, classified(call, tool.preview), { signal: run.signal });
}

/** Gives the retry layer errors whose codes say whether the fault may pass. */
function classified<T>(call: Call, method: (input: unknown, context: ReturnType<Call["context"]>) => T | Promise<T>) {
  return async (signal: AbortSignal): Promise<T> => {
    try {
      return await method.call(call.tool, call.input, call.context(signal));
    } catch (error) {
      if (error instanceof Unsettled) throw error;
      const { code, message } = toolFault(error);
      throw new AssayError(code, message, { cause: error });
    }
  };
}

export function previewRows(table: Table, count = PREVIEW_ROWS): unknown[][] {
  const shortened = (cell: unknown) => {
    const text = typeof cell === "object" && cell !== null ? JSON.stringify(cell) : cell;
    return typeof text === "string" && text.length > PREVIEW_CHARACTERS
      ? `${text.slice(0, PREVIEW_CHARACTERS)}…`
      : cell;
  };
  return table.rows.slice(0, count).map((row) => row.map(shortened));
}
