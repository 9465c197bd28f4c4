import type { AIMessage, BaseMessageLike } from "@langchain/core/messages";
import type { ModelRequest } from "../../state/model.js";
import type { Schema } from "./portable-schema.js";

/** One request to one model. What the model has turned down before is left out. */
export interface Call {
  request: ModelRequest;
  /** Asks for JSON. There is no `schema` when the portable subset cannot express it. */
  format?: { name: string; schema?: Schema };
  temperature?: number;
  maxTokens: number;
  /** False once a server has turned down `max_tokens`, the older name of that limit. */
  olderLimit: boolean;
  signal: AbortSignal;
}

export interface Reply {
  text: string;
  end: "complete" | "truncated" | "refused";
  tokens: { input: number; output: number };
}

/** One model of a chain. Making it does no I/O and loads no client. */
export interface Endpoint {
  /** For messages: `provider:id`. */
  name: string;
  /** Equal only for the same model at the same address. */
  identity: string;
  /** True when a call reaches no other machine. */
  local: boolean;
  /** What to do when the key is refused. */
  keyAdvice: string;
  send(call: Call): Promise<Reply>;
}

export type Provider = (id: string, env: NodeJS.ProcessEnv) => Endpoint;

/** The tag keeps unverified text out of LangGraph's `messages` stream, and retries belong to `Resilience` alone. */
export const callOptions = ({ signal }: Call) => ({ signal, tags: ["nostream"], maxRetries: 0 });

export const messagesOf = ({ request: { system, messages, image } }: Call): BaseMessageLike[] => [
  ...(system ? [{ role: "system", content: system }] : []),
  ...messages.map((message, index) => {
    if (!image || index < messages.length - 1) return message;
    const picture = { type: "image_url", image_url: { url: `data:${image.mediaType};base64,${image.base64}` } };
    return { role: message.role, content: [{ type: "text", text: message.content }, picture] };
  }),
];

const TRUNCATED = /^(length|max_tokens|model_context_window_exceeded)$/i;
const REFUSED = /^(refusal|content_filter|safety|recitation|blocklist|prohibited_content|spii|other)$/i;

export function endOf(reason: unknown): Reply["end"] {
  return TRUNCATED.test(String(reason)) ? "truncated" : REFUSED.test(String(reason)) ? "refused" : "complete";
}

/** The clients pass on whatever a server sends as a count. */
const countOf = (sent: unknown): number => (Number.isSafeInteger(Number(sent)) ? Math.max(0, Number(sent)) : 0);

export function replyOf({ text, response_metadata, usage_metadata }: AIMessage): Reply {
  const { finish_reason, stop_reason, done_reason }: Record<string, unknown> = response_metadata;
  const tokens = { input: countOf(usage_metadata?.input_tokens), output: countOf(usage_metadata?.output_tokens) };
  return { text, end: endOf(finish_reason ?? stop_reason ?? done_reason), tokens };
}
