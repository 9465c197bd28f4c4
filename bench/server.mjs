// BENCH_QUESTIONS sets a smaller count, to try the script out.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { Agent, request } from "node:http";
import { createServer } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { Client } from "@langchain/langgraph-sdk";
import { medians } from "./medians.mjs";

const CLIENTS = 50;
const ROUNDS = 5;
const PER_ROUND = Math.ceil(Number(process.env.BENCH_QUESTIONS ?? 5000) / ROUNDS);
const REGIONS = ["Coast", "Highlands", "Delta", "Plains", "Lakes"];
const ORDERS = Array.from({ length: 10_000 }, (_, id) => [id, REGIONS[id % REGIONS.length], (id * 7919) % 2003]);

const own = (path) => fileURLToPath(new URL(path, import.meta.url));
const megabytes = (bytes) => `${(bytes / 2 ** 20).toFixed(0)} MB`;

/** No two questions are alike, and each has its true count. */
const QUESTIONS = Array.from({ length: PER_ROUND * (ROUNDS + 1) }, (_, index) => {
  const [region, least] = [REGIONS[index % REGIONS.length], Math.floor(index / REGIONS.length)];
  const count = ORDERS.filter((order) => order[1] === region && order[2] > least).length;
  return { question: `How many orders in ${region} have a weight above ${least}?`, count };
});

/** Puts one round's questions through all clients at once, and gives the time in seconds. A wrong or failed answer throws. */
async function round(index, ask) {
  const waiting = QUESTIONS.slice(index * PER_ROUND, (index + 1) * PER_ROUND).values();
  const started = performance.now();
  const client = async () => {
    for (const { question, count } of waiting) {
      const answer = await ask(question);
      assert.equal(answer.data?.[0]?.rows[0].at(-1), count, answer.message ?? answer.error?.message);
    }
  };
  await Promise.all(Array.from({ length: CLIENTS }, client));
  return (performance.now() - started) / 1000;
}

/** Starts a server in `folder` on a free port, with its log in a file there. */
async function launch(folder, name, args) {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  const path = join(folder, `${name}.log`);
  const log = openSync(path, "w");
  const child = spawn(process.execPath, [...args, "--host", "127.0.0.1", "--port", String(port)], {
    cwd: folder,
    env: {
      ...process.env,
      AGENT_HOME: name,
      AGENT_DATA: "orders.csv",
      AGENT_OFFLINE: "true",
      LANGSMITH_TRACING: "false",
    },
    stdio: ["ignore", log, log, "ipc"],
    detached: true,
  });
  closeSync(log);
  const exited = once(child, "exit");
  const url = `http://127.0.0.1:${port}`;
  while (!(await fetch(`${url}/ok`).catch(() => undefined))?.ok) {
    assert(child.exitCode === null && child.signalCode === null, `${name} stopped:\n${readFileSync(path, "utf8")}`);
    await sleep(200);
  }
  // The dev server has a child of its own, so the whole group is stopped.
  return { child, url, stop: () => child.exitCode ?? child.signalCode ?? (process.kill(-child.pid) && exited) };
}

async function underLoad({ child, url }, assay) {
  // `fetch` would take a good part of the cores that the server is measured on.
  const agent = new Agent({ keepAlive: true });
  async function post(question) {
    const sent = request(`${url}/ask`, { agent, method: "POST", headers: { "content-type": "application/json" } });
    return json((await once(sent.end(JSON.stringify({ question })), "response"))[0]);
  }
  const memory = async () => child.send("memory") && (await once(child, "message"))[0];
  const ask = (question) => assay.ask(question);
  await round(0, post);
  await round(0, ask);
  const before = await memory();
  let [served, direct] = [0, 0];
  for (let index = 1; index <= ROUNDS; index++) {
    direct += await round(index, ask);
    // The server closes connections that have been idle for seconds, which this busy process may not have seen yet.
    agent.destroy();
    served += await round(index, post);
  }
  const after = await memory();
  agent.destroy();
  const total = PER_ROUND * ROUNDS;
  const growth = (name, kind, target) => ({
    name: `Server's ${name} after ${total} more questions ÷ after ${PER_ROUND}`,
    ratio: after[kind] / before[kind],
    target,
    detail: `${megabytes(after[kind])} against ${megabytes(before[kind])}`,
  });
  const rates = `${(total / served).toFixed(0)} a second against ${(total / direct).toFixed(0)}, none failed`;
  return [
    {
      name: `0.7 × throughput of ask ÷ that of the server, ${CLIENTS} clients`,
      ratio: (0.7 * served) / direct,
      target: 1,
      detail: rates,
    },
    growth("heap", "heapUsed", 1.1),
    growth("resident memory", "rss", 1.25),
  ];
}

async function waitedRun(servers) {
  const [{ question, count }] = QUESTIONS;
  const jobs = servers.map(({ url }) => {
    const client = new Client({ apiUrl: url, apiKey: null });
    return async () => {
      const { answer } = await client.runs.wait(null, "assay", { input: { query: question } });
      assert.equal(answer.data[0]?.rows[0].at(-1), count, answer.message);
    };
  });
  await medians(3, ...jobs);
  const [served, dev] = await medians(21, ...jobs);
  const detail = `${served.toFixed(0)} ms against ${dev.toFixed(0)} ms`;
  return { name: "Waited SDK run ÷ the dev server's", ratio: served / dev, target: 1, detail };
}

export async function run({ createAssay, folder }) {
  const write = (name, text) => writeFileSync(join(folder, name), text);
  write("orders.csv", ["order_id,region,weight_kg", ...ORDERS].join("\n"));
  write("package.json", '{ "type": "module" }');
  write("langgraph.json", JSON.stringify({ node_version: "20", graphs: { assay: "./graph.js:assay" } }));
  const entry = JSON.stringify(new URL("../dist/src/index.js", import.meta.url));
  write("graph.js", `import { createAssay } from ${entry};\nexport const assay = (await createAssay()).graph;\n`);
  symlinkSync(own("../node_modules"), join(folder, "node_modules"));

  const assay = await createAssay({ home: join(folder, "direct"), data: [join(folder, "orders.csv")], offline: true });
  const servers = [];
  try {
    servers.push(
      await launch(folder, "served", [
        "--expose-gc",
        "--import",
        own("memory.mjs"),
        own("../dist/src/cli/main.js"),
        "serve",
      ]),
    );
    const results = await underLoad(servers[0], assay);
    servers.push(await launch(folder, "dev", [own("../scripts/studio.mjs"), "--no-browser", "--no-reload"]));
    return [...results, await waitedRun(servers)];
  } finally {
    await Promise.all([assay.close(), ...servers.map(({ stop }) => stop())]);
  }
}
