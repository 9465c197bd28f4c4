import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { resultOf, scratchFolder } from "../support/assay.js";
import { ledgerIn } from "../support/ledger.js";
import { runSql, startPostgres } from "../support/postgres.js";
import { clientOf, openServer, spawnServer } from "../support/server.js";

vi.setConfig({ testTimeout: 300_000 });

const ADA = { user: "ada", role: "write" };
const until = (check) => vi.waitFor(check, { timeout: 200_000, interval: 50 });
const range = (length) => Array.from({ length }, (_, index) => index);

let postgres;
beforeAll(async () => {
  postgres = await startPostgres();
});
afterAll(() => postgres?.stop());

/** One database and one ledger. `spawn` adds a process to them, and `open` a server in this one. */
async function cluster() {
  const [databaseUrl, folder] = [await postgres.database(), scratchFolder()];
  const ledger = ledgerIn(folder);
  async function spawn() {
    const flags = [
      "--port",
      "0",
      "--time-zone",
      "UTC",
      "--home",
      scratchFolder(),
      "--specialist",
      "tests/support/ledger.ts",
    ];
    const env = {
      AGENT_DATABASE_URL: databaseUrl,
      AGENT_MAX_RUNS: "6",
      AGENT_LOG_LEVEL: "error",
      LEDGER_FOLDER: folder,
    };
    const { child, ended, url } = spawnServer(flags, env);
    const send = clientOf(await Promise.race([url, ended.then(({ said }) => Promise.reject(new Error(said)))]));
    const json = async (...request) => (await send(...request)).json();
    const ask = (question, thread, more) => json("POST /ask", { question, thread, ...more });
    const approve = (thread, more) => json(`POST /assay/threads/${thread}/decision`, { approve: true, ...more });
    return { child, ended, send, json, ask, approve };
  }
  async function open(options) {
    const server = await openServer({ databaseUrl, specialists: [ledger.specialist], ...options });
    const ask = (query, more) => server.runs.start(ADA, { task: { question: { query } }, ...more });
    return { ...server, ask, end: async (run) => server.runs.follow(ADA, (await run).id) };
  }
  const reached = (job, tool) => until(() => expect(ledger.toolsOf(job)).toContain(tool));
  return { ...ledger, spawn, open, reached, sql: (text) => runSql(databaseUrl, text) };
}

test("of 200 runs on two workers, one of them killed, all end and no write is made twice", async () => {
  const { spawn, sql, calls, toolsOf, reached, openGate } = await cluster();
  const workers = await Promise.all([spawn(), spawn()]);
  const [doomed, survivor] = workers;
  const background = { background: true };

  // Forty threads, of which each waits with a write, and then gets its approval and four questions.
  const threads = range(40).map((index) => `t${index}`);
  const jobsOf = (thread) => range(5).map((turn) => `job${thread}n${turn}`);
  const asked = await Promise.all(
    threads.map((thread, index) => workers[index % 2].ask(`post job${thread}n0`, thread)),
  );
  expect(new Set(asked.map(({ status }) => status))).toEqual(new Set(["needs_approval"]));

  // These two are sure to be in the middle of a call when their process dies.
  await survivor.ask("post jobheldwrite", "write");
  const cutOff = Promise.allSettled([doomed.ask("tally jobheldread", "read"), doomed.approve("write")]);
  await Promise.all([reached("jobheldread", "second"), reached("jobheldwrite", "post")]);

  const accepted = await Promise.all(
    threads.map(async (thread, index) => {
      const runs = [await workers[(index + 1) % 2].approve(thread, background)];
      for (const job of jobsOf(thread).slice(1))
        runs.push(await workers[runs.length % 2].ask(`tally ${job}`, thread, background));
      return runs.map(({ run }) => run);
    }),
  );
  const unfinished = async () => (await sql("SELECT id FROM assay.runs WHERE status IN ('pending', 'running')")).length;
  const byDoomed = () => calls().filter(({ job, pid }) => pid === doomed.child.pid && !job.includes("held"));
  await until(() => expect(byDoomed().length).toBeGreaterThan(10));
  doomed.child.kill("SIGKILL");
  await Promise.all([doomed.ended, cutOff]);
  expect(await unfinished()).toBeGreaterThan(2);
  openGate();
  await until(async () => expect(await unfinished()).toBe(0));

  expect(new Set(accepted.flat()).size).toBe(200);
  for (const [index, thread] of threads.entries()) {
    const [write, ...reads] = jobsOf(thread);
    const turns = (await survivor.json(`GET /assay/threads/${thread}`)).turns.slice(1);
    expect(turns.map(({ run, status }) => [run, status])).toEqual(accepted[index].map((run) => [run, "done"]));
    const [approval, ...answers] = turns.map(({ answer }) => answer);
    expect(answers.map((answer) => resultOf(answer).rows)).toEqual(reads.map((job) => [[job]]));
    // A write that the kill cut short says so. Any other was made exactly once.
    if (approval.message.includes("may have taken effect")) expect(toolsOf(write).length).toBeLessThan(2);
    else expect([approval.status, toolsOf(write)]).toEqual(["answered", ["post"]]);
    const order = calls().flatMap(({ job }) => (job.startsWith(`job${thread}n`) ? job : []));
    expect(order).toEqual(order.toSorted());
  }
  const lastAnswer = async (thread) => (await survivor.json(`GET /assay/threads/${thread}`)).turns.at(-1).answer;
  expect([(await lastAnswer("read")).status, toolsOf("jobheldread")]).toEqual([
    "answered",
    ["first", "second", "second"],
  ]);
  expect([(await lastAnswer("write")).message, toolsOf("jobheldwrite")]).toEqual([
    expect.stringContaining("may have taken effect"),
    ["post"],
  ]);

  survivor.child.kill("SIGTERM");
  expect((await survivor.ended).code).toBe(0);
});

test("any process carries on any thread, and SIGTERM lets the runs under way end", async () => {
  const { spawn, open, calls, reached, openGate } = await cluster();
  const [one, other] = await Promise.all([spawn(), open({ data: [], now: () => new Date() })]);
  const json = async (...request) => (await other.send(...request)).json();

  const first = await one.ask("How many shipments are rejected?", "talk");
  const followed = await json("POST /ask", { question: "and delivered?", thread: "talk" });
  expect(followed).toMatchObject({
    status: "answered",
    interpretation: expect.stringMatching(/shipments.*delivered/is),
  });
  expect((await json(`GET /assay/results/${first.result}`)).rows).toEqual(resultOf(first).rows);

  expect((await json("POST /ask", { question: "Mark shipment S3 as rejected", thread: "talk" })).status).toBe(
    "needs_approval",
  );
  expect(await one.approve("talk")).toMatchObject({ status: "answered", message: expect.stringContaining("S3") });
  const recounted = await json("POST /ask", { question: "How many shipments are rejected?" });
  expect(resultOf(recounted).rows).toEqual([[resultOf(first).rows[0][0] + 1]]);

  const latestRun = async (thread) => (await json(`GET /assay/threads/${thread}`)).turns.at(-1).run;
  const unwanted = one.ask("tally jobheldoff", "off");
  await reached("jobheldoff", "second");
  expect((await json(`POST /assay/runs/${await latestRun("off")}/cancel`)).status).toBe("cancelled");
  expect((await unwanted).message).toBe("The question was cancelled.");
  expect((await json("POST /ask", { question: "tally joba", thread: "off" })).status).toBe("answered");

  const waited = one.ask("tally jobheld", "long");
  await reached("jobheld", "second");
  const joined = await other.send(`GET /assay/runs/${await latestRun("long")}`, undefined, {
    headers: { accept: "text/event-stream" },
  });
  const { run: behind } = await one.ask("tally jobb", "long", { background: true });
  one.child.kill("SIGTERM");
  await until(() =>
    expect(
      one.send("GET /ready").then(
        ({ status }) => status,
        () => 503,
      ),
    ).resolves.toBe(503),
  );
  openGate();
  expect([(await waited).status, (await one.ended).code]).toEqual(["answered", 0]);
  expect(await joined.text()).toMatch(/event: progress.*step_start.*step_end.*event: answer/s);
  await until(async () => expect((await json(`GET /assay/runs/${behind}`)).status).toBe("done"));
  const pids = (job) => calls().flatMap((call) => (call.job === job ? call.pid : []));
  expect([pids("jobheld"), pids("jobb")]).toEqual([one.child.pid, process.pid].map((pid) => [pid, pid]));
});

test("a background run goes to a server with room, even if its job was lost", async () => {
  const { open, sql, reached, openGate } = await cluster();
  const full = await open({ maxRuns: 1 });
  const held = await full.ask("tally jobheld");
  await reached("jobheld", "second");
  const queued = await full.ask("tally joba", { background: true });
  // As when a process fetches the job, and dies before its claim.
  expect(await sql("UPDATE assay_queue.job SET state = 'active' RETURNING data")).toEqual([
    { data: { id: queued.id } },
  ]);
  await open();
  expect(await full.end(queued)).toMatchObject({ status: "done", attempt: 1 });
  expect((await full.runs.get(ADA, held.id)).status).toBe("running");
  openGate();
});

test("servers that start together on an empty database all come up", async () => {
  const { open } = await cluster();
  const servers = await Promise.all(range(5).map(() => open()));
  expect(await Promise.all(servers.map(async ({ send }) => (await send("GET /ready")).status))).toEqual(
    range(5).map(() => 200),
  );
});

test("of runs that race for an idle thread on two servers, one gets in", async () => {
  const { open } = await cluster();
  const servers = await Promise.all([open({ drainMs: 1 }), open({ drainMs: 1 })]);
  for (const thread of ["a", "b", "c", "d", "e"]) {
    const tries = range(12).map((index) => servers[index % 2].ask("tally jobheld", { thread, whenBusy: "reject" }));
    const refusals = (await Promise.allSettled(tries)).flatMap(({ reason }) => (reason ? reason.code : []));
    expect(refusals).toEqual(range(11).map(() => "conflict"));
  }
});

test("runs, and those who wait for them, outlive a restart of PostgreSQL", async () => {
  const { open, toolsOf, reached, openGate } = await cluster();
  const { ask, end, send } = await open();
  const held = [await ask("tally jobheld", { thread: "t" }), await ask("tally jobheldtoo", { background: true })];
  const waited = Promise.all([...held, await ask("tally joba", { thread: "t", background: true })].map(end));
  await Promise.all([reached("jobheld", "second"), reached("jobheldtoo", "second")]);
  await postgres.halt();
  const readiness = (await send("GET /ready")).status;
  await postgres.launch();
  await until(() => expect([toolsOf("jobheld").length, toolsOf("jobheldtoo").length]).toEqual([3, 3]));
  openGate();
  expect((await waited).map(({ answer, attempt }) => [answer.status, attempt])).toEqual(
    [2, 2, 1].map((attempt) => ["answered", attempt]),
  );
  expect(toolsOf("jobheld")).toEqual(["first", "second", "second"]);
  expect([readiness, (await send("GET /ready")).status]).toEqual([503, 200]);
});

test("runs that are writing checkpoints when PostgreSQL stops are all answered", async () => {
  const { open, calls } = await cluster();
  const { ask, end } = await open({ maxRuns: 4 });
  const jobs = range(24).map((index) => `jobn${index}`);
  const runs = await Promise.all(jobs.map((job, index) => ask(`tally ${job}`, { background: index % 3 > 0 })));
  await until(() => expect(calls().length).toBeGreaterThan(9));
  await postgres.halt();
  expect(calls().length).toBeLessThan(2 * jobs.length);
  await postgres.launch();
  const ended = await Promise.all(runs.map(end));
  expect(ended.map(({ answer, fault }) => fault ?? resultOf(answer)?.rows)).toEqual(jobs.map((job) => [[job]]));
});
