import type { Run } from "../../services/runtime.js";
import { textOf } from "../../services/text/prose.js";
import { type Analysis, type Answer, Pending } from "../../state/answer.js";
import type { State } from "../../state/graph-state.js";
import { ANSWER_ROWS } from "../../state/limits.js";
import type { Table } from "../../state/table.js";
import type { Ending, Job, Turn } from "../../state/turn.js";
import { type Dossier, type Gathered, gather, tablesOf } from "../gather.js";
import { REPORTED } from "../verifier/check-draft.js";

/** An answer with no evidence behind it. */
export function bareAnswer(turn: Pick<Turn, "id" | "thread" | "timestamp" | "startedAt">, ending: Ending): Answer {
  const { status, message, code, suggestions } = ending;
  const error = status === "failed";
  return {
    status,
    message,
    interpretation: "",
    tools_used: [],
    data: [],
    result: null,
    figures: [],
    citations: [],
    assumptions: [],
    warnings: [],
    ...(suggestions && { suggestions }),
    analysis: analysisOf([], []),
    quality: error ? { score: 0, verdict: "fail", retries: 0 } : { score: 10 * REPORTED, verdict: "pass", retries: 0 },
    metadata: {
      request_id: turn.id,
      thread_id: turn.thread,
      timestamp: turn.timestamp,
      total_duration_ms: Date.now() - turn.startedAt,
      error,
      ...(code && { error_code: code }),
      planner: "rules",
      model_calls: 0,
      tokens: { input: 0, output: 0 },
      steps: [],
    },
  };
}

/** All that the state and the evidence settle. What the verifier settles is for the caller to add. */
export function answerFrom(state: State, ending: Ending, dossier: Dossier): Answer {
  const { turn, course, outcomes, usage, pending, retries } = state;
  const { results, assumptions } = dossier;
  const bare = bareAnswer(turn, ending);
  const tables = tablesOf(results);
  const steps = (course?.plan.steps ?? []).flatMap(({ id, specialist, params }) => {
    const outcome = outcomes[id];
    if (!outcome) return [];
    const { tool, fault, duration_ms, retries } = outcome;
    return [
      { id, specialist, tool, params, success: !fault, ...(fault && { error: fault.message }), duration_ms, retries },
    ];
  });
  const citations = results.flatMap((result) => result.citations);
  const { calls, ...tokens } = usage;
  return {
    ...bare,
    interpretation: course?.general
      ? "A general question, not about your data."
      : interpretationOf(results, course?.jobs),
    tools_used: [...new Set(results.map(({ tool }) => tool))],
    data: tables.map((table) => ({ ...table, rows: table.rows.slice(0, ANSWER_ROWS).map((row) => [...row]) })),
    result: results.find(({ step }) => step.id === course?.plan.result)?.table?.id ?? null,
    citations: citations.filter(({ id }, index) => citations.findIndex((other) => other.id === id) === index),
    assumptions,
    warnings: [...turn.warnings, ...(course?.notes ?? []), ...(ending.warnings ?? [])],
    ...(pending && { pending: Pending.parse(pending) }),
    analysis: analysisOf(state.findings, tables),
    quality: { ...bare.quality, retries },
    metadata: { ...bare.metadata, planner: course?.planner ?? "rules", model_calls: calls, tokens, steps },
  };
}

export async function answerWithoutProse(state: State, ending: Ending, run: Run): Promise<Answer> {
  return answerFrom(state, ending, await gather(state, run));
}

function interpretationOf(results: Gathered[], jobs: Job[] = []): string {
  const accounts = results.flatMap(({ step, interpretation }) => {
    const job = jobs.find(({ steps }) => steps.some(({ id }) => id === step.id));
    const first = results.find((result) => job?.steps.some(({ id }) => id === result.step.id));
    if (!job?.interpretation) return interpretation;
    return first?.step === step ? job.interpretation : [];
  });
  return accounts.map((account) => account.replace(/\.$/, "")).join("; ");
}

function analysisOf(findings: State["findings"], tables: Table[]): Analysis {
  const of = (kind: string) =>
    findings
      .filter((finding) => finding.kind === kind)
      .map(({ type, text, confidence, severity, entities = [], table }) => {
        return { type, description: textOf(text), confidence, ...(severity && { severity }), entities, table };
      });
  const entities = findings.flatMap(({ entities = [], links = [], table }) =>
    entities.map((name) => ({ name, table, links: links.filter(({ from }) => from === name) })),
  );
  return {
    summary: [...new Set(findings.map(({ text }) => textOf(text)))].join(" "),
    insights: of("insight"),
    anomalies: of("anomaly"),
    entities: [...new Map(entities.map((entity) => [entity.name, entity])).values()],
    metadata: { tables: tables.length, rows: tables.reduce((rows, table) => rows + table.row_count, 0) },
  };
}
