import { createHash } from "node:crypto";

/** Stored names and keys follow from it, so it must never change. */
export const digest = (...parts: unknown[]): string => createHash("sha256").update(JSON.stringify(parts)).digest("hex");
