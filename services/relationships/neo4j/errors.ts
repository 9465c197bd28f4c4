import { Neo4jError } from "neo4j-driver";
import { AssayError } from "../../../state/errors.js";

export const timedOut = (timeoutMs: number): AssayError =>
  new AssayError(
    "timeout",
    `Neo4j did not finish within ${timeoutMs / 1000} s. Ask for less, or raise AGENT_TIMEOUT_MS.`,
  );

export const cancelled = ({ reason }: AbortSignal, timeoutMs: number): AssayError =>
  reason instanceof Error && reason.name === "TimeoutError"
    ? timedOut(timeoutMs)
    : new AssayError("cancelled", "The Neo4j query was cancelled.");

/** Words the driver's errors. Any other passes as it is. */
export function explain(cause: unknown, { host, timeoutMs }: { host: string; timeoutMs: number }): unknown {
  if (!(cause instanceof Neo4jError)) return cause;
  const { code } = cause;
  const said = cause.message.split("\n")[0]?.replace(/\.$/, "").slice(0, 300);
  const named = (name: AssayError["code"], message: string) => new AssayError(name, message, { cause });
  if (/TransactionTimedOut/.test(code)) return timedOut(timeoutMs);
  if (/Security\.(Unauthorized|AuthenticationRateLimit)/.test(code))
    return named(
      "bad_setting",
      `Neo4j at ${host} refused the login. Check AGENT_NEO4J_USERNAME and AGENT_NEO4J_PASSWORD.`,
    );
  if (/Security\./.test(code))
    return named("bad_setting", `Neo4j at ${host} does not let this account do that: ${said}.`);
  if (/DatabaseNotFound/.test(code))
    return named("bad_setting", `Neo4j at ${host} has no such database. Check AGENT_NEO4J_DATABASE.`);
  if (/Memory/.test(code)) return named("bad_query", "That needs more memory than Neo4j has. Ask for less.");
  if (/ClientError\.Statement\./.test(code)) return named("bad_query", `Neo4j cannot run that: ${said}.`);
  if (/TransientError/.test(code)) return named("unavailable", `Neo4j at ${host} is busy: ${said}. Try again.`);
  if (!code.startsWith("Neo."))
    return named("unavailable", `Neo4j at ${host} cannot be reached. Check that it is running, and AGENT_NEO4J_URL.`);
  return named("storage", `Neo4j failed: ${said}.`);
}
