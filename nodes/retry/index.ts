import type { Run } from "../../services/runtime.js";
import type { State, Update } from "../../state/graph-state.js";

/** Counts the attempt. The supervisor and the summarizer then read the failed draft's faults. */
export function retry(state: State, run: Run): Update {
  const retries = state.retries + 1;
  run.progress({ type: "retry", retries });
  return { retries };
}
