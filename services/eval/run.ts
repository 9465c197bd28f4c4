import type { Answer } from "../../state/answer.js";
import { AssayError } from "../../state/errors.js";
import type { Progress } from "../../state/progress.js";
import type { Table } from "../../state/table.js";
import { type Grade, grade, type Verdict } from "./grade.js";
import type { Question, Suite } from "./suite.js";

export interface Asker {
  newThread(): string;
  ask(question: string, thread: string, onProgress: (event: Progress) => void): Promise<Answer>;
  table(id: string): Promise<Table>;
}

type Cost = Pick<Answer["metadata"], "model_calls" | "tokens"> & { duration_ms: number; failed_calls: number };

/** A follow-up that was not asked has no status. */
export interface Checked extends Grade, Cost, Partial<Pick<Answer, "status" | "message" | "interpretation">> {
  question: string;
  follow_up: boolean;
  planner?: Answer["metadata"]["planner"];
}

export type Totals = Record<Verdict | "questions" | "planned_by_model" | "median_ms", number> & Cost;

const UNASKED = {
  reason: "Not asked, since the question before it got no answer.",
  duration_ms: 0,
  model_calls: 0,
  failed_calls: 0,
  tokens: { input: 0, output: 0 },
};

/** Asks one question at a time, so that the times compare. Nothing is ever approved. */
export async function runSuite({ questions }: Suite, asker: Asker): Promise<Checked[]> {
  const all: Checked[] = [];
  for (const conversation of questions) {
    const thread = asker.newThread();
    // Out of its context a follow-up is another question, and its answer would count as wrong.
    let broken: Verdict | undefined;
    for (const [turn, question] of conversation.entries()) {
      const outcome = broken ? { verdict: broken, ...UNASKED } : await check(question, thread, asker);
      all.push({ question: question.ask, follow_up: turn > 0, ...outcome });
      if (outcome.verdict === "asked_back" || outcome.verdict === "failed") broken = outcome.verdict;
    }
  }
  return all;
}

async function check(question: Question, thread: string, asker: Asker) {
  const callErrors: (string | undefined)[] = [];
  const answer = await asker.ask(
    question.ask,
    thread,
    (event) => event.type === "model" && callErrors.push(event.error),
  );
  const { status, message, interpretation } = answer;
  const { error_code, planner, total_duration_ms: duration_ms, model_calls, tokens } = answer.metadata;
  if (error_code === "cancelled") throw new AssayError("cancelled", "The evaluation was cancelled.");
  const carried = answer.data.find(({ id }) => id === answer.result);
  const isCut = question.expect && carried && carried.rows.length < carried.row_count;
  // The rules ask back in place of a model that gave nothing, which is not to that model's credit.
  const outage = status === "clarify" && callErrors.at(-1);
  const graded: Grade = outage
    ? { verdict: "failed", reason: outage }
    : grade(question, answer, isCut ? await asker.table(carried.id) : carried);
  const cost = { duration_ms, model_calls, failed_calls: callErrors.filter(Boolean).length, tokens };
  return { ...graded, status, message, interpretation, planner, ...cost };
}

export function totalsOf(checked: Checked[]): Totals {
  const sum = (of: (one: Checked) => number | boolean) => checked.reduce((total, one) => total + Number(of(one)), 0);
  const count = (wanted: Verdict) => sum(({ verdict }) => verdict === wanted);
  const times = checked.flatMap(({ status, duration_ms }) => (status ? duration_ms : [])).sort((a, b) => a - b);
  return {
    questions: checked.length,
    right: count("right"),
    asked_back: count("asked_back"),
    wrong: count("wrong"),
    failed: count("failed"),
    planned_by_model: sum(({ planner }) => planner === "model"),
    duration_ms: sum(({ duration_ms }) => duration_ms),
    median_ms: ((times[(times.length - 1) >> 1] ?? 0) + (times[times.length >> 1] ?? 0)) / 2,
    model_calls: sum(({ model_calls }) => model_calls),
    failed_calls: sum(({ failed_calls }) => failed_calls),
    tokens: { input: sum(({ tokens }) => tokens.input), output: sum(({ tokens }) => tokens.output) },
  };
}
