import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test, vi } from "vitest";
import { ClaimStore } from "../../services/stores/claims.js";
import { RunStore } from "../../services/stores/runs.js";
import { MOST_UNFINISHED } from "../../src/runs/index.js";
import { identity } from "../../src/turns.js";
import { resultOf, scratchFolder } from "../support/assay.js";
import { ledgerIn } from "../support/ledger.js";
import { openServer, TEAM } from "../support/server.js";

const [ADA, BO] = ["ada", "bo"].map((user) => ({ user, role: "write" }));
const until = (check) => vi.waitFor(check, { timeout: 60_000, interval: 10 });

/** `open` starts a server on one home, as often as it is called. */
function site() {
  const home = scratchFolder();
  const ledger = ledgerIn(home);
  async function open(options = {}) {
    const server = await openServer({ home, specialists: [ledger.specialist], ...options });
    const { runs } = server;
    const ask = (query, more) => runs.start(ADA, { thread: "t", task: { question: { query } }, ...more });
    const decide = (approve) => runs.start(ADA, { thread: "t", task: { decision: { approve } } });
    const end = async (run) => runs.follow(ADA, (await run).id);
    /** Gives the run once it waits at the gate. */
    async function hold(job, more) {
      const run = await ask(`tally ${job}`, more);
      await until(() => expect(ledger.toolsOf(job)).toContain("second"));
      return run;
    }
    return { ...server, ask, decide, end, hold };
  }
  return { ...ledger, open };
}

async function opened(options) {
  const place = site();
  return { ...place, ...(await place.open(options)) };
}

describe("a thread", () => {
  test("takes its runs in order, and holds up no other", async () => {
    const { ask, end, hold, calls, openGate } = await opened();
    const queued = [await hold("jobheld"), await ask("tally jobb", { background: true }), await ask("tally jobc")];
    expect((await end(ask("tally jobd", { thread: "other" }))).status).toBe("done");
    openGate();
    for (const run of queued) expect((await end(run)).answer.status).toBe("answered");
    expect(calls().map(({ job }) => job)).toEqual(["jobheld", "jobd", "jobb", "jobc"].flatMap((job) => [job, job]));
  });

  test("lets in one of several runs that each need it idle, and another when that has ended", async () => {
    const { ask, end, openGate } = await opened();
    const tries = await Promise.allSettled([1, 2, 3, 4].map(() => ask("tally jobheld", { whenBusy: "reject" })));
    expect(tries.flatMap(({ reason }) => reason?.code ?? [])).toEqual(["conflict", "conflict", "conflict"]);
    openGate();
    await end(tries.find(({ value }) => value).value);
    expect((await end(ask("tally jobb", { whenBusy: "reject" }))).status).toBe("done");
  });

  test("is not another user's to see, follow, cancel, decide on or remove", async () => {
    const { runs, hold, end, openGate } = await opened();
    const run = await hold("jobheld");
    const tries = [runs.get(BO, run.id), runs.follow(BO, run.id), runs.cancel(BO, run.id), runs.removeThread(BO, "t")];
    tries.push(runs.start(BO, { thread: "t", task: { decision: { approve: true } } }));
    expect((await Promise.allSettled(tries)).map(({ reason }) => reason?.code)).toEqual(tries.map(() => "not_found"));
    const own = await runs.start(BO, { thread: "t", whenBusy: "reject", task: { question: { query: "tally jobb" } } });
    expect((await runs.follow(BO, own.id)).status).toBe("done");
    expect((await runs.list(BO, { limit: 9 })).map(({ id }) => id)).toEqual([own.id]);
    openGate();
    expect((await end(run)).status).toBe("done");
  });

  test("that is removed during a run leaves no checkpoint", async () => {
    const { runs, runtime, hold, end, ask } = await opened();
    await hold("jobheld");
    await runs.removeThread(ADA, "t");
    await end(ask("tally jobb", { thread: "other" }));
    expect(await runtime.storage.checkpointer.getTuple({ configurable: identity("t", "ada") })).toBeUndefined();
  });

  test("takes with it a run that starts while it is being removed", async () => {
    const { runs, runtime, hold, end, ask, openGate } = await opened();
    const { checkpointer, db } = runtime.storage;
    await end(ask("tally joba"));
    vi.spyOn(checkpointer, "deleteThread").mockImplementationOnce(() => hold("jobheld"));
    await runs.removeThread(ADA, "t");
    openGate();
    await runs.close();
    expect(await checkpointer.getTuple({ configurable: identity("t", "ada") })).toBeUndefined();
    for (const table of ["threads", "runs"]) expect(await db.selectFrom(table).selectAll().execute()).toEqual([]);
  });

  test("that is removed during a run waits for a checkpoint that is slow to be written", async () => {
    const { runs, runtime, hold } = await opened();
    const { checkpointer } = runtime.storage;
    const [put, puts] = [checkpointer.put.bind(checkpointer), []];
    checkpointer.put = (...args) => puts[puts.push(sleep(100).then(() => put(...args))) - 1];
    await hold("jobheld");
    await runs.removeThread(ADA, "t");
    await until(() => expect(puts).not.toEqual([]));
    await Promise.all(puts);
    expect(await checkpointer.getTuple({ configurable: identity("t", "ada") })).toBeUndefined();
  });
});

describe("cancelling", () => {
  test.each([false, true])("a waiting and a running run leaves the thread fit (background: %s)", async (background) => {
    const { runs, ask, decide, end, hold, toolsOf } = await opened();
    const [running, waiting] = [await hold("jobheld", { background }), await ask("tally jobb")];
    for (const run of [waiting, running]) {
      await runs.cancel(ADA, run.id);
      expect(await end(run)).toMatchObject({ status: "cancelled", answer: { message: "The question was cancelled." } });
    }
    await expect(decide(true)).rejects.toThrow("no change waiting");
    const { answer } = await end(ask("tally jobc"));
    expect([resultOf(answer).rows, answer.warnings, toolsOf("jobb")]).toEqual([[["jobc"]], [], []]);
  });

  test("for a new run ends all that were ahead of it", async () => {
    const { ask, end, hold, toolsOf } = await opened();
    const all = [await hold("jobheld"), await ask("tally jobb"), await ask("tally jobc", { whenBusy: "cancel" })];
    expect((await Promise.all(all.map(end))).map(({ status }) => status)).toEqual(["cancelled", "cancelled", "done"]);
    expect(toolsOf("jobb")).toEqual([]);
  });

  test("a question before its first step does not make it the next one's question", async () => {
    const { graph, runs, end } = await opened();
    await graph.invoke({ query: "tally joba" }, { configurable: identity("t", "ada"), interruptBefore: ["recall"] });
    const question = { messages: [{ type: "human", content: "tally jobb" }] };
    const { answer } = await end(runs.start(ADA, { thread: "t", task: { question } }));
    expect(resultOf(answer).rows).toEqual([["jobb"]]);
  });
});

describe("stopping", () => {
  test("ends the runs that callers wait for, refuses new ones, and keeps background ones for the next start", async () => {
    const { open, openGate, toolsOf } = site();
    const first = await open({ maxRuns: 1 });
    const waited = [await first.hold("jobheld"), await first.ask("tally jobb")].map(first.end);
    const kept = await first.ask("tally jobc", { thread: "other", background: true });
    const closed = first.runs.close();
    await expect(first.ask("tally jobd")).rejects.toMatchObject({ code: "unavailable" });
    expect((await first.send("POST /ask", { question: "tally jobd" })).status).toBe(503);
    const told = expect(first.end(kept)).rejects.toMatchObject({
      code: "unavailable",
      message: expect.stringContaining(kept.id),
    });
    openGate();
    expect((await Promise.all(waited)).map(({ status }) => status)).toEqual(["done", "done"]);
    await Promise.all([closed, told]);
    expect(toolsOf("jobc")).toEqual([]);
    expect(await (await open()).end(kept)).toMatchObject({ status: "done", attempt: 1 });
  });

  test.each([false, true])(
    "leaves a long run to be carried on from its last step (background: %s)",
    async (background) => {
      const { open, openGate, toolsOf } = site();
      const first = await open({ drainMs: 1 });
      const run = await first.hold("jobheld", { background });
      await first.close();
      openGate();
      const ids = [];
      const ended = await (await open()).runs.follow(ADA, run.id, { onEvent: ({ id }) => ids.push(id) });
      expect(ended).toMatchObject({ status: "done", attempt: 2, answer: { status: "answered" } });
      expect(toolsOf("jobheld")).toEqual(["first", "second", "second"]);
      expect(ids).toEqual([0, ...ids.slice(1).map((_, index) => index + 1)]);
    },
  );
});

test("an approval of an earlier change does not carry on a later one that was cancelled", async () => {
  const { runs, ask, decide, end, toolsOf, openGate } = await opened();
  const approve = (id) => runs.start(ADA, { thread: "t", task: { decision: { approve: true, id } } });
  const earlier = (await end(ask("post joba"))).answer.pending.id;
  await end(decide(false));
  const later = (await end(ask("post jobheld"))).answer.pending.id;
  const writing = await approve(later);
  await until(() => expect(toolsOf("jobheld")).toEqual(["post"]));
  await runs.cancel(ADA, writing.id);
  await end(writing);
  openGate();
  await expect(approve(earlier)).rejects.toThrow(/has no change waiting/);
  expect((await end(approve(later))).status).toBe("done");
  expect([toolsOf("joba"), toolsOf("jobheld")]).toEqual([[], ["post"]]);
});

test("runs that keep being cut off go one at a time, and then fail without blocking their thread", async () => {
  const { open, toolsOf, openGate } = site();
  const first = await open({ drainMs: 1 });
  const [culprit, bystander] = [await first.hold("jobheld"), await first.hold("jobheldtoo", { thread: "other" })];
  await first.close();
  for (const attempt of [2, 3, 4]) {
    const server = await open({ drainMs: 1 });
    await until(() => expect(toolsOf("jobheld")).toHaveLength(1 + attempt));
    await server.close();
  }
  openGate();
  const { end, ask } = await open();
  expect(await end(culprit)).toMatchObject({
    status: "failed",
    fault: { message: expect.stringContaining("cut off 4 times") },
  });
  expect(await end(bystander)).toMatchObject({ status: "done", attempt: 3 });
  expect((await end(ask("tally jobb"))).answer.status).toBe("answered");
});

describe("when the storage fails once", () => {
  const blink = () => Promise.reject(new Error("connection reset"));
  const { claim } = ClaimStore.prototype;
  async function claimUnheard(...given) {
    await claim.apply(this, given);
    return blink();
  }

  test.each([
    ["a claim", "claim", blink],
    ["the reply to a claim", "claim", claimUnheard],
    ["a report", "report", blink],
    ["the look for the next run", "due", blink],
    ["a waiter's look", "get", blink],
  ])("at %s, an approved write is made once, and the run behind it follows", async (_, method, failure) => {
    const { ask, decide, end, toolsOf } = await opened();
    await end(ask("post joba"));
    const spy = vi.spyOn((method === "get" ? RunStore : ClaimStore).prototype, method).mockImplementationOnce(failure);
    const ended = await Promise.all([await decide(true), await ask("tally jobb")].map(end));
    expect(spy).toHaveBeenCalled();
    spy.mockRestore();
    expect(ended.map(({ answer }) => resultOf(answer).rows)).toEqual([[["joba"]], [["jobb"]]]);
    expect(toolsOf("joba")).toEqual(["post"]);
  });
});

test("a run that only waits does not store its events again", async () => {
  const { hold, openGate } = await opened();
  await hold("jobheld");
  const [standing, report] = ["standing", "report"].map((name) => vi.spyOn(ClaimStore.prototype, name));
  await until(() => expect(standing.mock.calls.length).toBeGreaterThan(1));
  expect(report.mock.calls.length).toBeLessThan(2);
  vi.restoreAllMocks();
  openGate();
});

test("a user with too many unfinished runs is refused, and no other is", async () => {
  const { runs, ask, hold, send } = await opened({ drainMs: 1, serveKeys: TEAM });
  await hold("jobheld");
  const tries = await Promise.allSettled(Array.from({ length: MOST_UNFINISHED + 1 }, () => ask("tally jobb")));
  expect(tries.flatMap(({ reason }) => reason?.code ?? [])).toEqual(["unavailable", "unavailable"]);
  expect((await send("POST /ask", { question: "tally jobb" }, { as: "ada" })).status).toBe(429);
  const query = 'mutation { executeQuery(query: "tally jobb") { __typename } }';
  const { errors } = await (await send("POST /graphql", { query }, { as: "ada" })).json();
  expect(errors).toMatchObject([{ extensions: { code: "unavailable" } }]);
  const other = await runs.start(BO, { task: { question: { query: "tally jobc" } } });
  expect((await runs.follow(BO, other.id)).status).toBe("done");
});

test("with keepDays the server removes old threads, and keeps the rest", async () => {
  const { open } = site();
  const first = await open();
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() - 3 * 86_400_000, shouldAdvanceTime: true });
  await first.end(first.ask("tally joba", { thread: "old" })).finally(vi.useRealTimers);
  await first.end(first.ask("tally jobb"));
  // Checkpoint ids never run backwards within a process, so only the thread's own record can be dated.
  await first.runtime.storage.checkpointer.deleteThread(identity("old", "ada").thread_id);
  const { runs } = await open({ keepDays: 2 });
  await until(async () => expect((await runs.threads.list("ada", { limit: 9 })).map(({ id }) => id)).toEqual(["t"]));
});
