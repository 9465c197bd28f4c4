import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { nextWave } from "../../routing/waves.js";
import { AssayError } from "../../src/index.js";
import { openWithModel, plan, promptOf, resultOf, specialist, table } from "../support/assay.js";

const DECLINE = { kind: "decline", message: "There is no other source." };
const open = (replies, specialists, more = {}) => openWithModel(replies, { specialists, writer: "template", ...more });
const down = () => Promise.reject(new AssayError("unavailable", "The service is down."));
const untilAborted = (_, { signal }) => sleep(60_000, undefined, { signal });
const outcomes = (answer) => answer.metadata.steps.map(({ tool, success }) => [tool, success]);

describe("running a plan", () => {
  test("independent steps run at the same time", async () => {
    const started = { left: gate(), right: gate() };
    const meet = (own, other) =>
      specialist(own, async () => {
        started[own].resolve();
        await started[other].promise;
        return table([own], [1]);
      });
    const { assay } = await open([plan([["left"], ["right"]])], [meet("left", "right"), meet("right", "left")]);
    const answer = await assay.ask("both");
    expect(answer.status).toBe("answered");
    expect(answer.tools_used).toEqual(["left", "right"]);
  });

  test("no more steps run at once than the setting allows", async () => {
    let [running, most] = [0, 0];
    const probe = specialist("probe", async ({ n }) => {
      most = Math.max(most, ++running);
      await sleep(20);
      running--;
      return table(["n"], [n]);
    });
    const steps = [1, 2, 3, 4, 5].map((n) => ["probe", { n }]);
    const { assay } = await open([plan(steps)], [probe], { maxConcurrency: 2 });
    expect((await assay.ask("all")).data).toHaveLength(5);
    expect(most).toBe(2);
  });

  test("a step gets its own task and the whole of an earlier result", async () => {
    const names = Array.from({ length: 500 }, (_, index) => `person ${index}`);
    const people = specialist("people", () => table(["name"], ...names.map((name) => [name])));
    const input = z.object({ task: z.string(), names: z.array(z.string()) });
    const greet = specialist("greet", ({ names }) => table(["greeted"], [names.length]), { input });
    const steps = [["people"], ["greet", { task: "wave", names: "${step[0].data.*.name}" }]];
    const { assay } = await open([plan(steps)], [people, greet]);
    expect((await assay.ask("greet everyone")).message).toContain("500");
    expect(greet.spy.mock.calls[0][0]).toEqual({ task: "wave", names });
  });

  test("a result is a plain copy, which its tool cannot change later", async () => {
    const result = table(["count", "at"], [1n, new Date(0)]);
    const { assay } = await open([plan([["live"]])], [specialist("live", () => result)]);
    const answer = await assay.ask("go");
    result.table.rows.pop();
    expect((await assay.table(answer.result)).rows).toEqual([[1, "1970-01-01T00:00:00.000Z"]]);
  });

  test("an empty list from an earlier step matches nothing", async () => {
    const none = specialist("none", () => table(["crop"]));
    const filters = [{ column: "crop", op: "in", value: "${step[0].data.*.crop}" }];
    const steps = [["none"], ["query", { table: "harvest", measures: [{ fn: "count" }], filters }]];
    const { assay } = await open([plan(steps)], [none]);
    expect(resultOf(await assay.ask("count those")).rows).toEqual([[0]]);
  });

  test("each step runs in the node of its specialist", async () => {
    const steps = [
      ["query", { table: "harvest", measures: [{ fn: "sum", column: "weight_kg" }] }],
      ["tally", { total: "${step[0].value}" }],
    ];
    const { assay } = await open([plan(steps)], [specialist("tally", ({ total }) => table(["total"], [total]))]);
    const nodes = [];
    const config = { configurable: { thread_id: "t" }, streamMode: "updates" };
    for await (const update of await assay.graph.stream({ query: "tally" }, config)) nodes.push(...Object.keys(update));
    expect(nodes.join(" ")).toBe(
      "recall supervisor db supervisor tally supervisor analyzer summarizer verifier respond",
    );
  });

  test("a planner that repeats a finished step is stopped, and the tool runs once", async () => {
    const look = specialist("look", () => table(["seen"], [3]));
    const replies = [plan([["look"]], { replan: true }), plan([["look"]], { firstId: 1, replan: true })];
    const { assay } = await open(replies, [look]);
    const answer = await assay.ask("look");
    expect(look.spy).toHaveBeenCalledOnce();
    expect(answer.status).toBe("partial");
    expect(answer.message).toContain("only repeated steps");
  });

  test("a planner that always wants more meets the limit on plans", async () => {
    const look = specialist("look", ({ page }) => table(["seen"], [page]));
    const replies = [0, 1, 2, 3].map((page) => plan([["look", { page }]], { firstId: page, replan: true }));
    const answer = await (await open(replies, [look])).assay.ask("look");
    expect(answer.status).toBe("partial");
    expect(answer.message).toContain("limit of 4 plans");
  });
});

describe("failures", () => {
  test("a failed branch skips its dependants, and each step ends exactly once", async () => {
    const specialists = [
      specialist("good", () => table(["good"], [7])),
      specialist("bad", down),
      specialist("slow", untilAborted),
      specialist("after", () => table(["after"], [1])),
    ];
    const steps = [["good"], ["bad"], ["slow"], ["after", {}, { depends_on: [1] }]];
    const parts = [0, 2, 3].map((id) => ({ text: steps[id][0], steps: [id] }));
    const replies = [plan(steps, { parts, result: 0 }), DECLINE];
    const { assay } = await open(replies, specialists, { timeoutMs: 1500, maxAttempts: 1 });
    const answer = await assay.ask("good, slow and after");
    expect(answer.status).toBe("partial");
    expect(outcomes(answer)).toEqual([
      ["good", true],
      ["bad", false],
      ["slow", false],
      ["after", false],
    ]);
    expect(answer.message).toMatch(/is 7\..*"slow".*did not answer within.*"after".*service is down/s);
    expect(specialists[3].spy).not.toHaveBeenCalled();
  });

  test("a passing fault is tried again", async () => {
    const flaky = specialist("flaky", () => table(["value"], [1]));
    flaky.spy.mockImplementationOnce(down).mockImplementationOnce(down);
    const answer = await (await open([plan([["flaky"]])], [flaky])).assay.ask("go");
    expect(answer.metadata.steps).toMatchObject([{ success: true, retries: 2 }]);
  });

  test("a step's fallback stands in for it, and the answer says so", async () => {
    const fallback = JSON.stringify({ tool: "spare", params: {} });
    const specialists = [specialist("main", down), specialist("spare", () => table(["level"], [9]))];
    const answer = await (await open([plan([["main", {}, { fallback }]])], specialists)).assay.ask("level");
    expect(answer).toMatchObject({ status: "answered", tools_used: ["spare"] });
    expect(answer.message).toContain("first choice of source failed");
  });

  test("after a failure the planner sees the fault, and another way gives a whole answer", async () => {
    const specialists = [specialist("main", down), specialist("spare", () => table(["level"], [9]))];
    const { assay, requests } = await open([plan([["main"]]), plan([["spare"]], { firstId: 1 })], specialists);
    const answer = await assay.ask("level");
    expect(promptOf(requests[1])).toContain("The service is down.");
    expect(answer.status).toBe("answered");
    expect(outcomes(answer)).toEqual([
      ["main", false],
      ["spare", true],
    ]);
  });

  test("a breaker opens after three failures, and closes after a good probe", async () => {
    const service = specialist("service", down);
    const workflow = {
      name: "ping",
      triggers: ["ping"],
      slots: {},
      steps: () => [{ id: 0, tool: "service", params: {} }],
    };
    const options = { planner: "rules", maxAttempts: 1, breakerResetMs: 2000 };
    const { assay } = await open([], [{ ...service, workflows: [workflow] }], options);
    for (let turn = 0; turn < 3; turn++) await assay.ask("ping");
    expect((await assay.ask("ping")).message).toContain("keeps failing");
    expect(service.spy).toHaveBeenCalledTimes(3);
    service.spy.mockImplementation(() => table(["up"], [1]));
    await expect
      .poll(async () => (await assay.ask("ping")).status, { timeout: 20_000, interval: 300 })
      .toBe("answered");
  });

  test("with failFast, one failure cancels the steps beside it", async () => {
    const specialists = [specialist("slow", untilAborted), specialist("bad", () => sleep(50).then(down))];
    const { assay } = await open([plan([["slow"], ["bad"]])], specialists, { failFast: true, maxAttempts: 1 });
    const answer = await assay.ask("both");
    expect(answer).toMatchObject({ status: "failed", metadata: { error_code: "unavailable" } });
    expect(specialists[0].spy.mock.calls[0][1].signal.aborted).toBe(true);
  });

  test("of three branches, one failed and one cancelled, each ends exactly once", async () => {
    const good = specialist("good", () => table(["good"], [7]));
    const specialists = [good, specialist("bad", () => sleep(300).then(down)), specialist("slow", untilAborted)];
    const { assay } = await open([plan([["good"], ["bad"], ["slow"]])], specialists, {
      failFast: true,
      maxAttempts: 1,
    });
    expect((await assay.ask("all")).metadata.steps).toMatchObject([
      { id: 0, success: true },
      { id: 1, success: false, error: expect.stringContaining("down") },
      { id: 2, success: false, error: expect.stringMatching(/cancelled|Skipped/) },
    ]);
  });

  test("cancelling stops the running tool, and the thread takes the next question", async () => {
    const controller = new AbortController();
    const slow = specialist("slow", (input, context) => {
      queueMicrotask(() => controller.abort());
      return untilAborted(input, context);
    });
    const { assay } = await open([plan([["slow"]])], [slow], { planner: "auto" });
    const answer = await assay.ask("zzz", { thread: "t", signal: controller.signal });
    expect(answer).toMatchObject({ status: "failed", metadata: { error_code: "cancelled" } });
    expect(slow.spy.mock.calls[0][1].signal.aborted).toBe(true);
    expect((await assay.ask("2 + 2", { thread: "t" })).tools_used).toEqual(["calculate"]);
  });

  test("a malformed result is the tool's failure, and a password in an error is hidden", async () => {
    const ragged = specialist("ragged", () => table(["a", "b"], [1]));
    const leaky = specialist("leaky", () => Promise.reject(new Error("no db://ann:hunter22@127.0.0.1/x")));
    const answer = await (await open([plan([["ragged"], ["leaky"]]), DECLINE], [ragged, leaky])).assay.ask("go");
    expect(answer.metadata.steps[0].error).toContain("one cell for each column");
    expect(JSON.stringify(answer)).not.toContain("hunter22");
  });
});

function gate() {
  let resolve;
  const promise = new Promise((done) => {
    resolve = done;
  });
  return { promise, resolve };
}

test("steps beyond the limit queue in the same wave, an even share to a chain of their specialist", () => {
  const waveOf = (owners) => {
    const steps = [...owners].map((specialist, id) => ({ id, specialist, effect: "read", depends_on: [] }));
    return nextWave(steps, {}, 2).map((chain) => chain.map(({ id }) => id).join(" "));
  };
  expect(waveOf("aaaaa")).toEqual(["0 2 4", "1 3"]);
  expect(waveOf("abaaac")).toEqual(["0 2 3", "1"]);
});
