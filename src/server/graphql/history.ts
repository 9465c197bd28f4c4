import { shareOf, stemsOf } from "../../../services/literature/topic.js";
import type { Caller } from "../../../state/user.js";
import type { Runs } from "../../runs/index.js";
import { questionOf } from "../ask/turn.js";
import { requestOf } from "./shapes.js";

const SEARCHED_RUNS = 200;
const RECALLED = 5;
/** Words that questions share whatever they are about. */
const ASKING = new Set(stemsOf("many much there show list give tell me my we our all each per have has did"));

/** The caller's latest questions that share words with `query`: the closest first, and of equals the newest. */
export async function similarQuestions(runs: Runs, caller: Caller, query: string) {
  const wanted = [...new Set(stemsOf(query))].filter((stem) => !ASKING.has(stem));
  const earlier = await runs.list(caller, { limit: SEARCHED_RUNS, statuses: ["done"] });
  return earlier
    .map((run) => ({ request: requestOf(run, caller), score: shareOf(wanted, stemsOf(questionOf(run) ?? "")) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, RECALLED);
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
