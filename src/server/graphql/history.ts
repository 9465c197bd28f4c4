import { memoryOf } from "../../../services/memory/index.js";
import { faultOf } from "../../../state/errors.js";
import type { Caller } from "../../../state/user.js";
import type { Runs } from "../../runs/index.js";
import type { Served } from "../served.js";
import { requestOf } from "./shapes.js";

/** The caller's remembered questions that bear on `query`, the closest first. */
export async function similarQuestions({ runtime, runs }: Served, caller: Caller, about: string) {
  const { memory, memoryItems: limit } = runtime.settings;
  if (!memory) return [];
  const { episodes } = await memoryOf(runtime).recall(caller.user, { about, limit });
  const recollections = episodes.map(async ({ request: requestId, thread, question: query, at, share }) => {
    // One that was pruned, or asked outside the server, has no run and so no response.
    const bare = {
      requestId,
      thread,
      query,
      userId: caller.user,
      status: "done",
      timestamp: new Date(at).toISOString(),
    };
    const request = await runs.get(caller, requestId).then(
      (run) => ({ ...requestOf(run, caller), query }),
      (error) => (faultOf(error).code === "not_found" ? bare : Promise.reject(error)),
    );
    return { request, score: share };
  });
  return (await Promise.all(recollections)).sort((a, b) => b.score - a.score);
}

/** A run that is under way or was cancelled counts in the total alone. */
export async function metricsOf(runs: Runs, caller: Caller) {
  const all = await runs.tally(caller);
  const count = (groups: typeof all) => groups.reduce((sum, group) => sum + group.count, 0);
  const ended = all.filter(({ status }) => status === "done" || status === "failed");
  const failed = ended.filter(({ status, outcome }) => status === "failed" || outcome === "failed");
  return {
    totalRequests: count(all),
    successfulRequests: count(ended) - count(failed),
    failedRequests: count(failed),
    avgDuration: ended.reduce((sum, group) => sum + group.count * group.meanMs, 0) / Math.max(1, count(ended)),
    uptime: process.uptime(),
  };
}
