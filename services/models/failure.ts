import { z } from "zod";
import { AssayError } from "../../state/errors.js";
import { redact } from "../../state/redact.js";
import type { Endpoint } from "./provider.js";

const Status = z.union([
  z.object({ status: z.number() }).transform(({ status }) => status),
  z.object({ response: z.object({ status: z.number() }) }).transform(({ response }) => response.status),
]);

export const statusOf = (error: unknown): number | undefined => Status.safeParse(error).data;

/** Whether another try may succeed. A failed connection has no status. */
export const mayPass = (status: number | undefined): boolean =>
  status === undefined || status >= 500 || [408, 409, 429].includes(status);

/** A failed connection names its reason only in its innermost cause. */
export function messageOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return error.cause instanceof Error ? messageOf(error.cause) || error.message : error.message;
}

const DETAIL_CHARACTERS = 200;

/** The provider's own words on one line, without the keys that it may echo. */
function detailOf(error: unknown, env: NodeJS.ProcessEnv): string {
  const message = messageOf(error);
  const words = /"message":\s*"((?:[^"\\]|\\.)+)"/.exec(message)?.[1] ?? message.replace(/^\d{3} /, "");
  return redact(words, env)
    .replace(/(<[^<>]*>|[\s\p{Cc}])+/gu, " ")
    .trim()
    .slice(0, DETAIL_CHARACTERS)
    .replace(/\.$/, "");
}

const UNKNOWN_MODEL = /\bmodel\b.{0,100}(not found|does not exist|decommissioned)|invalid model/i;
const BAD_CREDENTIALS = /api key|invalid_grant/i;

/** A client tripped over the reply. Its message may quote the model's words, which nothing has checked. */
const isMisread = (error: unknown) =>
  (error instanceof SyntaxError || error instanceof TypeError) && !error.cause && !("code" in error);

/** Only `unavailable` is tried again. The provider's error is not kept as a cause, since it holds the request's key. */
export function failureOf(error: unknown, { name, keyAdvice }: Endpoint, env: NodeJS.ProcessEnv): AssayError {
  if (error instanceof AssayError) return error;
  const status = statusOf(error);
  if (status === undefined && isMisread(error)) {
    return new AssayError("unavailable", `${name} sent a reply that is broken or of another form.`);
  }
  const detail = detailOf(error, env);
  if (status === 401 || status === 403 || (status === 400 && BAD_CREDENTIALS.test(detail))) {
    return new AssayError("bad_key", `${name} did not accept the credentials. ${keyAdvice}`);
  }
  if (status === 404 || (status === 400 && UNKNOWN_MODEL.test(detail))) {
    const advice = "Check the id in AGENT_MODEL_NAME or the role's own chain, and the provider's address.";
    return new AssayError("bad_setting", `${name} is not a model that its server knows. ${advice}`);
  }
  if (mayPass(status)) {
    return new AssayError("unavailable", `${name} did not answer (${status ? `${status}: ` : ""}${detail}).`);
  }
  return new AssayError("refused", `${name} turned the request down (${status}: ${detail}).`);
}

/** What a chain throws when every model failed: first whatever the user can put right. */
export function chainFailure(failures: AssayError[]): AssayError {
  const fixable =
    failures.find(({ code }) => code === "bad_key") ?? failures.find(({ code }) => code === "bad_setting");
  const reasons = failures.map(({ message }) => message).join(" ");
  return fixable ?? new AssayError("unavailable", `${reasons} Run \`assay doctor\` to check the models.`);
}
