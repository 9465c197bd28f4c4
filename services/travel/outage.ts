import { AssayError } from "../../state/errors.js";

/** The service failed, and not the request, so bundled data may stand in. */
export const isOutage = (error: unknown): error is AssayError =>
  error instanceof AssayError && ["unavailable", "timeout", "bad_key"].includes(error.code);
