import type { z } from "zod";
import type { Run } from "../../services/runtime.js";
import type { Evidence } from "../../services/stores/evidence.js";
import { AssayError, type Fault, faultOf } from "../../state/errors.js";
import type { Assignment } from "../../state/graph-state.js";
import type { CheckedStep } from "../../state/plan.js";
import type { Tool, ToolContext } from "../../state/specialist.js";
import type { Turn } from "../../state/turn.js";
import { referencedSteps, resolveReference, substitute } from "./references.js";

export interface Call {
  tool: Tool;
  /** With references resolved. */
  params: Record<string, unknown>;
  input: unknown;
  /** The results that the step depends on. */
  earlier: Evidence[];
  context(signal: AbortSignal, onRetry?: () => void): ToolContext;
}

type Asked = Pick<Assignment, "outcomes" | "typed"> & { turn: Pick<Turn, "id" | "question" | "user" | "thread"> };

export const idempotencyKey = (turnId: string, step: CheckedStep): string => `${turnId}-${step.signature}`;

/** Resolves a step's references and checks its input, for a run and for a preview alike. */
export async function prepareCall(
  step: CheckedStep,
  { turn, outcomes, typed = turn.question }: Asked,
  run: Run,
): Promise<Call> {
  const { tool } = await run.registry.find(step.tool);
  const earlier = await Promise.all(step.depends_on.map((id) => run.evidence.get(turn, outcomes[id]?.evidence ?? "")));
  const tables = new Map(step.depends_on.map((id, index) => [id, earlier[index]?.table]));
  const resolve = (reference: string) => {
    const resolved = resolveReference(reference, tables);
    const origin = earlier[step.depends_on.indexOf(referencedSteps(reference)[0] ?? -1)];
    return { ...resolved, params: origin?.params };
  };
  const resolved = (value: unknown) => (tool.keepsReferences ? value : substitute(value, resolve));
  const params = Object.fromEntries(Object.entries(step.params).map(([name, value]) => [name, resolved(value)]));
  const parsed = tool.input.safeParse(params);
  if (!parsed.success) throw misfit(tool, parsed.error.issues);
  const { now, settings, data } = run;
  const key = idempotencyKey(turn.id, step);
  return {
    tool,
    params,
    input: parsed.data,
    earlier,
    context: (signal, onRetry) => {
      return {
        signal,
        user: turn.user,
        role: run.role,
        channels: run.channels,
        userWords: typed,
        now,
        idempotencyKey: key,
        model: run.model("tool", signal),
        settings,
        data,
        web: run.web.as({ user: turn.user, signal, onRetry }),
        resolve,
      };
    },
  };
}

/** Of a union's branches, the one with the fewest faults is the one that was meant. */
export function leafIssues(issues: z.core.$ZodIssue[], path: PropertyKey[] = []): z.core.$ZodIssue[] {
  return issues.flatMap((issue) => {
    const here = [...path, ...issue.path];
    const branches = issue.code === "invalid_union" ? issue.errors.map((branch) => leafIssues(branch, here)) : [];
    return branches.sort((a, b) => a.length - b.length)[0] ?? [{ ...issue, path: here }];
  });
}

export function misfit(tool: Tool, issues: z.core.$ZodIssue[]): AssayError {
  const faults = leafIssues(issues).map(({ path, message }) => `${path.join(".") || "params"}: ${message}`);
  return new AssayError("bad_query", `The parameters do not fit ${tool.name}. ${faults.slice(0, 4).join("; ")}.`);
}

const NETWORK_CODE = /^(ECONN\w+|ETIMEDOUT|EPIPE|EAI_AGAIN|ENOTFOUND|E(HOST|NET)UNREACH|UND_ERR_\w+)$/;

/** A tool may let its client's errors through: a lost connection, a 429 or a 5xx counts as `unavailable`. */
export function toolFault(error: unknown): Fault {
  const fault = faultOf(error);
  const causes = error instanceof Error ? [error, error.cause] : [];
  const passing = causes.some((cause) => {
    if (!(cause instanceof Error)) return false;
    const status = "status" in cause ? Number(cause.status) : 0;
    return status === 429 || status >= 500 || ("code" in cause && NETWORK_CODE.test(String(cause.code)));
  });
  return fault.code === "internal" && passing ? { ...fault, code: "unavailable" } : fault;
}
