import { z } from "zod";
import type { Parsed } from "../../state/model.js";
import { type JsonSchema, withoutStandInNulls } from "./portable-schema.js";
import type { Reply } from "./provider.js";

type Ending = Pick<Reply, "text" | "end">;

const MOST_ISSUES = 5;
const UNFINISHED = {
  truncated: "The reply was cut off at the token limit (AGENT_MAX_TOKENS).",
  refused: "The model refused to reply.",
};

/** Some servers leave a model's reasoning before its reply, with or without the opening tag. */
function afterReasoning(text: string): string {
  const closed = /<\/(think|thinking|reasoning)>/i.exec(text);
  if (closed) return text.slice(closed.index + closed[0].length).trim();
  return /^\s*<(think|thinking|reasoning)>/i.test(text) ? "" : text.trim();
}

export function readText({ text, end }: Ending): Parsed<string> {
  if (end !== "complete") return { ok: false, problem: UNFINISHED[end], text };
  const value = afterReasoning(text);
  return value ? { ok: true, value, text: value } : { ok: false, problem: "The reply was empty.", text };
}

/** The whole text, else the last fenced block, else the outermost braces: the first of them that is JSON. */
function findJson(text: string): { value: unknown; text: string } | undefined {
  const body = afterReasoning(text);
  const fenced = body.split("```").filter((_, index) => index % 2 === 1);
  const blocks = fenced.map((block) => block.replace(/^[a-z]*/i, "")).reverse();
  for (const candidate of [text, body, ...blocks, body.slice(body.indexOf("{"), body.lastIndexOf("}") + 1)]) {
    try {
      return { value: JSON.parse(candidate), text: candidate.trim() };
    } catch {
      // The next candidate may be JSON.
    }
  }
  return undefined;
}

/** A model that is used to tools may wrap its reply as a call to one. */
const ToolCall = z.strictObject({ name: z.string(), arguments: z.record(z.string(), z.unknown()) });

export function readJson<T>({ text, end }: Ending, schema: z.ZodType<T>, jsonSchema: JsonSchema): Parsed<T> {
  if (end !== "complete") return { ok: false, problem: UNFINISHED[end], text };
  const found = findJson(text);
  if (!found) return { ok: false, problem: "The reply is not valid JSON.", text };
  const validate = (value: unknown) => schema.safeParse(withoutStandInNulls(value, [jsonSchema]));
  const direct = validate(found.value);
  const wrapped = direct.success ? undefined : ToolCall.safeParse(found.value).data;
  const result = wrapped ? validate(wrapped.arguments) : direct;
  if (result.success) return { ok: true, value: result.data, text: found.text };
  const issues = result.error.issues.slice(0, MOST_ISSUES);
  const problem = issues.map(({ path, message }) => `${z.core.toDotPath(path) || "The reply"}: ${message}`).join("; ");
  return { ok: false, problem, text: found.text };
}
