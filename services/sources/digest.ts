import { createHash } from "node:crypto";

/** A short version for anything that JSON can hold. */
export const digest = (value: unknown): string =>
  createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 16);
