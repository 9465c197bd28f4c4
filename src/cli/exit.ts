import type { Answer, Status } from "../../state/answer.js";

export const EXIT = {
  answered: 0,
  partial: 0,
  failed: 1,
  clarify: 2,
  declined: 3,
  needs_approval: 4,
  /** A report was written with a question unanswered, or an evaluation missed its mark. */
  incomplete: 2,
  cancelled: 130,
} satisfies Record<Status | "incomplete" | "cancelled", number>;

export const exitCodeOf = ({ status, metadata }: Answer): number =>
  EXIT[metadata.error_code === "cancelled" ? "cancelled" : status];
