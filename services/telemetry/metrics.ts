import { Counter, collectDefaultMetrics, Histogram, type Registry } from "prom-client";
import type { Settings } from "../../state/settings.js";
import type { Listener } from "./index.js";
import { type Ended, statusOfRun } from "./operation.js";

const SECONDS = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60];
const SCORES = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10];
const PRICED_TOKENS = 1_000_000;

/** Every label's value comes from the code or the settings, and none from a request, so the series are bounded. */
export function metrics(registry: Registry, { prices }: Pick<Settings, "prices">): Listener {
  collectDefaultMetrics({ register: registry });
  const registers = [registry];
  const counter = <Label extends string>(name: string, help: string, ...labelNames: Label[]) =>
    new Counter({ name: `assay_${name}_total`, help, labelNames, registers });
  const timer = <Label extends string>(name: string, what: string, ...labelNames: Label[]) => {
    const help = `How long ${what} took.`;
    return new Histogram({ name: `assay_${name}_duration_seconds`, help, labelNames, registers, buckets: SECONDS });
  };
  const scorer = (name: string, help: string) =>
    new Histogram({ name: `assay_${name}_score`, help, registers, buckets: SCORES });

  const requests = counter("http_requests", "HTTP requests.", "method", "route", "status");
  const requestTime = timer("http_request", "a reply's headers", "method", "route");
  const runs = counter("runs", "Attempts at runs, by the answer's status.", "status");
  const runTime = timer("run", "an attempt at a run");
  const nodes = counter("node_calls", "Calls of the graph's nodes.", "node", "outcome");
  const nodeTime = timer("node", "a node", "node");
  const tools = counter("tool_calls", "Calls of the specialists' tools.", "specialist", "tool", "outcome");
  const toolTime = timer("tool", "a tool call and its retries", "specialist", "tool");
  const models = counter("model_calls", "Calls of models.", "model", "node", "outcome");
  const modelTime = timer("model", "a model call and its retries", "model");
  const tokens = counter("model_tokens", "Tokens, as the provider counts them.", "model", "node", "direction");
  const cost = counter("model_cost", "Cost of the models that the prices setting names.", "model", "node");
  const fallbacks = counter("fallbacks", "Calls made in place of a model or a tool that failed.", "kind", "node");
  const retries = counter("retries", "Further tries of a model, a tool or an answer.", "kind", "node");
  const draftScores = scorer("draft", "The verifier's score of each draft.");
  const answerScores = scorer("answer", "The score of each answered or partial answer.");

  function count(ended: Ended): void {
    const { outcome, seconds, score, node = "" } = ended;
    switch (ended.kind) {
      case "request": {
        const { method, route } = ended;
        requests.inc({ method, route, status: ended.httpStatus });
        requestTime.observe({ method, route }, seconds);
        return;
      }
      case "run":
        runs.inc({ status: statusOfRun(ended) });
        runTime.observe(seconds);
        if (score !== undefined) answerScores.observe(score);
        return;
      case "node":
        nodes.inc({ node, outcome });
        nodeTime.observe({ node }, seconds);
        if (score !== undefined) draftScores.observe(score);
        if (node === "retry") retries.inc({ kind: "answer", node });
        return;
      case "tool": {
        const { specialist, tool } = ended;
        tools.inc({ specialist, tool, outcome });
        toolTime.observe({ specialist, tool }, seconds);
        break;
      }
      case "model": {
        const { model } = ended;
        models.inc({ model, node, outcome });
        if (outcome !== "cached") modelTime.observe({ model }, seconds);
        for (const direction of ["input", "output"] as const) {
          const [used, price] = [ended.tokens?.[direction], prices[model]?.[direction]];
          if (!used) continue;
          tokens.inc({ model, node, direction }, used);
          if (price !== undefined) cost.inc({ model, node }, (used * price) / PRICED_TOKENS);
        }
      }
    }
    if (ended.fallback) fallbacks.inc({ kind: ended.kind, node });
    if (ended.retries) retries.inc({ kind: ended.kind, node }, ended.retries);
  }
  return { ended: count };
}
