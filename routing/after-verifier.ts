import type { State } from "../state/graph-state.js";

export function afterVerifier({ review, retries, turn }: State): "retry" | "respond" {
  return review?.verdict === "fail" && review.remedy !== "none" && retries < turn.maxRetries ? "retry" : "respond";
}
