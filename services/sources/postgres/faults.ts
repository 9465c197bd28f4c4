import pg from "pg";
import { AssayError, faultOf, LastingOutage } from "../../../state/errors.js";

/** The server cannot work out this statement, though DuckDB may: a function that it lacks, or an overflow. */
export class Unsupported extends AssayError {}

/** What went wrong, in words that name the database and never its password. */
export function explain(error: unknown, name: string, timeoutMs: number): AssayError {
  if (error instanceof AssayError) return error;
  const said = faultOf(error).message.slice(0, 200);
  const state = error instanceof pg.DatabaseError ? (error.code ?? "") : "";
  if (state === "57014" || state === "55P03" || (!state && /timeout/i.test(said))) {
    const advice = "Ask about fewer rows, or raise AGENT_TIMEOUT_MS.";
    const limit = state
      ? `within its time limit (${timeoutMs / 1000} s at most). ${advice}`
      : "in time. Check that it runs.";
    return new AssayError("timeout", `${name} did not answer ${limit}`);
  }
  if (state.startsWith("28") || /^SASL/.test(said)) {
    const cause = state ? said : "it wants a password";
    const advice = "Check the user and password in its address, or PGPASSWORD.";
    return new AssayError("bad_key", `${name} refused the sign-in (${cause}). ${advice}`);
  }
  if (state === "3D000") return new LastingOutage(`${name} does not exist. Check the database's name in its address.`);
  if (state === "42501") return new LastingOutage(`${name} refused access (${said}). Grant its role SELECT.`);
  if (state === "42P01" || state === "42703") return new LastingOutage(`${name} has changed (${said}). Ask again.`);
  if (/^(0A|22|42|54)/.test(state)) return new Unsupported("bad_query", `${name} refused a query (${said}).`);
  if (state && !/^(08|40|53|57)/.test(state)) return new LastingOutage(`${name} refused a query (${said}).`);
  const cause = said || (error instanceof AggregateError ? faultOf(error.errors[0]).message : "no reply");
  return new AssayError("unavailable", `${name} cannot be reached (${cause}). Check that it runs, and its address.`);
}
