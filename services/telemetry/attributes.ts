import { type Attributes, SpanKind } from "@opentelemetry/api";
import { redact } from "../../state/redact.js";
import { type Ended, type Operation, statusOfRun } from "./operation.js";

/** Where the GenAI conventions have another name for a provider. */
const PROVIDERS: Record<string, string> = { vertex: "gcp.vertex_ai" };

export function describe(operation: Operation): { name: string; kind?: SpanKind; attributes: Attributes } {
  switch (operation.kind) {
    case "request": {
      const { method, route } = operation;
      const attributes = { "http.request.method": method, "http.route": route };
      return { name: `${method} ${route}`, kind: SpanKind.SERVER, attributes };
    }
    case "run":
      return {
        name: "invoke_agent assay",
        attributes: {
          "gen_ai.operation.name": "invoke_agent",
          "gen_ai.agent.name": "assay",
          "gen_ai.conversation.id": operation.thread === null ? undefined : redact(operation.thread),
          "assay.attempt": operation.attempt,
        },
      };
    case "node":
      return { name: `node ${operation.node}`, attributes: { "assay.node": operation.node } };
    case "tool":
      return {
        name: `execute_tool ${operation.tool}`,
        attributes: {
          "gen_ai.operation.name": "execute_tool",
          "gen_ai.tool.name": operation.tool,
          "assay.specialist": operation.specialist,
          "assay.fallback": operation.fallback,
        },
      };
    case "model": {
      const [, provider = "", id] = /^([^:]*):?(.*)$/.exec(operation.model) ?? [];
      return {
        name: `chat ${id || provider}`,
        kind: SpanKind.CLIENT,
        attributes: {
          "gen_ai.operation.name": "chat",
          "gen_ai.provider.name": PROVIDERS[provider] ?? provider,
          "gen_ai.request.model": id || provider,
          "gen_ai.request.max_tokens": operation.maxTokens,
          "gen_ai.request.temperature": operation.temperature,
          "assay.role": operation.role,
          "assay.fallback": operation.fallback,
        },
      };
    }
  }
}

/** An error is given by its code alone, since its message may quote a question or a row. */
export function attributesAtEnd(ended: Ended): Attributes {
  // A run's tokens are those of its model calls, and a backend that sums them would count them twice.
  const tokens = ended.kind === "model" ? ended.tokens : undefined;
  return {
    "error.type": ended.outcome === "error" ? (ended.code ?? String(ended.httpStatus)) : undefined,
    "http.response.status_code": ended.httpStatus,
    "user.id": ended.user,
    "gen_ai.usage.input_tokens": tokens?.input,
    "gen_ai.usage.output_tokens": tokens?.output,
    "gen_ai.response.finish_reasons": ended.finishReason === undefined ? undefined : [ended.finishReason],
    "assay.outcome": ended.outcome,
    "assay.request_id": ended.requestId,
    "assay.run_id": ended.runId,
    "assay.answer_id": ended.answerId,
    "assay.status": ended.kind === "run" ? statusOfRun(ended) : undefined,
    "assay.planner": ended.planner,
    "assay.rows": ended.rows,
    "assay.retries": ended.retries,
    "assay.score": ended.score,
  };
}
