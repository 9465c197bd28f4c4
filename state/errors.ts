import { z } from "zod";
import { redact } from "./redact.js";

export const ErrorCode = z.enum([
  /** A question, file or argument that cannot be used as given. */
  "bad_input",
  "bad_setting",
  /** A model provider refused the key. */
  "bad_key",
  /** A query or parameter that is faulty in itself. Another plan may do better. */
  "bad_query",
  /** Only the user can settle this. Ends as `clarify`. */
  "unclear",
  /** There is no true answer, as with a division by zero. Ends as `declined`. */
  "declined",
  /** There is no record with that id. Ends as `clarify`. */
  "not_found",
  /** A write does not fit the records as they now are. Ends as `declined`. */
  "conflict",
  /** A source, service or model did not answer. Tried again. */
  "unavailable",
  "timeout",
  "cancelled",
  "refused",
  "skipped",
  "storage",
  "internal",
]);
export type ErrorCode = z.infer<typeof ErrorCode>;

/** The message is one line that names the cause and what to do next. */
export class AssayError extends Error {
  override readonly name = "AssayError";

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** A service is out of reach, and trying again at once cannot help: a spent quota, or being offline. */
export class LastingOutage extends AssayError {
  constructor(message: string, options?: ErrorOptions) {
    super("unavailable", message, options);
  }
}

/** The words of a request that are in doubt, what may stand in for them, and the word that leads in an added one. */
const Alternatives = z.object({ words: z.string().optional(), options: z.array(z.string()), lead: z.string() });

/** A question back, which a short reply settles: one of the options, its number, or other words. */
export class Unsettled extends AssayError {
  constructor(
    message: string,
    readonly alternatives: z.infer<typeof Alternatives>,
  ) {
    super("unclear", message);
  }
}

export const Fault = z.object({ code: ErrorCode, message: z.string(), alternatives: Alternatives.optional() });
export type Fault = z.infer<typeof Fault>;

export const isDiskFull = (error: unknown): boolean =>
  error instanceof Error && "code" in error && /^(SQLITE_FULL|ENOSPC|EDQUOT|EFBIG)$/.test(String(error.code));

/** The one way from an error to an answer, a log or a prompt, so it hides secrets. */
export function faultOf(error: unknown): Fault {
  if (error instanceof Unsettled)
    return { code: error.code, message: redact(error.message), alternatives: error.alternatives };
  if (error instanceof AssayError) return { code: error.code, message: redact(error.message) };
  if (isDiskFull(error)) {
    const places = "the home folder and the temporary folder (TMPDIR)";
    return { code: "storage", message: `The disk is full. Free some space for ${places}, and try again.` };
  }
  const message = error instanceof Error ? error.message : String(error);
  return { code: "internal", message: redact(message).replace(/\s+/g, " ").trim().slice(0, 500) };
}
