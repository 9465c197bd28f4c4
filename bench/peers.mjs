// Assay beside flat createAgent, createAgent with sub-agents and @langchain/langgraph-supervisor.
import { join } from "node:path";
import { getEncoding } from "js-tiktoken";
import { LRUCache } from "lru-cache";
import { tsImport } from "tsx/esm/api";
import { medians } from "./medians.mjs";
import { peersWith } from "./peers/agents.mjs";
import { MODEL_MS, startModel } from "./peers/scripted-model.mjs";
import { callKey, SHAPES, shopSpecialists, TOOL_MS } from "./peers/shapes.mjs";

const ROUNDS = 5;
const LABELS = {
  flat: "Flat createAgent",
  subagents: "With sub-agents",
  supervisor: "Supervisor package",
  assay: "Assay",
  prose: "Assay, always model prose",
};

const encoding = getEncoding("o200k_base");
const sizes = new LRUCache({ max: 1000, memoMethod: (text) => encoding.encode(text).length });
const geometricMean = (values) => Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

/** All that a model must read: the messages, their tool calls, and the tools and the reply's schema as JSON. */
function promptTokens(requests) {
  const parts = requests.flatMap(({ messages, tools = [], response_format }) => [
    ...messages.flatMap(({ content }) => (Array.isArray(content) ? content.map(({ text }) => text) : content)),
    ...[...tools, ...messages.flatMap(({ tool_calls }) => tool_calls ?? [])].map((each) => each.function),
    response_format?.json_schema?.schema,
  ]);
  const texts = parts.filter(Boolean).map((part) => (typeof part === "string" ? part : JSON.stringify(part)));
  return texts.reduce((sum, text) => sum + sizes.memo(text), 0);
}

/** The package does not export its specialists, so they are read from the source. */
async function builtInSpecialists(home) {
  const { openRuntime } = await tsImport("../src/open-runtime.ts", import.meta.url);
  const runtime = await openRuntime({ home, offline: true });
  const { offers } = await runtime.registry.offers().finally(runtime.close);
  return runtime.registry.specialists.map((specialist) => ({
    ...specialist,
    tools: offers.filter((offer) => offer.specialist === specialist).map(({ tool }) => tool),
  }));
}

const asking = (assay) => async (question) => {
  const { status, message, metadata, quality, warnings } = await assay.ask(question);
  if (status === "answered" && metadata.planner === "model" && quality.retries === 0) return message;
  throw new Error(`Assay did not answer from its first plan and draft: ${message} ${warnings.join(" ")}`);
};

/** Gives the model's requests. A run counts only if it made each call once and its answer is right. */
async function play(ask, shape, model, calls) {
  const requests = model.begin(shape);
  const answer = await ask(shape.question);
  const wanted = shape.steps.map(({ tool, args }) => callKey(tool, args));
  if (String(calls.toSorted()) !== String(wanted.toSorted()) || !shape.expected.every((text) => answer.includes(text)))
    throw new Error(`"${shape.question}" made the calls ${calls} and was answered "${answer}"`);
  return requests;
}

/** Peers are timed with the shop's tools alone, which is their quickest. Assay always has its built-in ones too. */
async function measure(shape, { few, all }, model, calls) {
  const results = {};
  for (const name of Object.keys(LABELS)) {
    const requests = await play(few[name], shape, model, calls);
    const tokens = promptTokens(requests);
    const allTokens = all[name] ? promptTokens(await play(all[name], shape, model, calls)) : tokens;
    results[name] = { calls: requests.length, tokens, allTokens };
  }
  const times = await medians(ROUNDS, ...Object.keys(LABELS).map((name) => () => play(few[name], shape, model, calls)));
  for (const [index, result] of Object.values(results).entries()) result.ms = Math.round(times[index]);
  return { shape, ...results };
}

function print(rows) {
  const columns = { ms: "ms", calls: "model calls", allTokens: "tokens, all tools", tokens: "tokens, shop's tools" };
  console.log(`A scripted model (${MODEL_MS} ms a call; tools ${TOOL_MS} ms) shows nothing about answer quality.`);
  for (const row of rows) {
    console.log(`\n${row.shape.name}`);
    const cells = (name) => Object.fromEntries(Object.entries(columns).map(([key, title]) => [title, row[name][key]]));
    console.table(Object.fromEntries(Object.entries(LABELS).map(([name, label]) => [label, cells(name)])));
  }
}

function targets(rows) {
  const ratios = (key, own, peer, among = rows) => among.map((row) => row[own][key] / row[peer][key]);
  const mean = (...which) => geometricMean(ratios(...which));
  const withProse = (peer) => `${mean("ms", "prose", peer).toFixed(2)} if a model words every answer`;
  const small = rows.filter(({ shape }) => !shape.large);
  const againstFlat = ratios("ms", "assay", "flat");
  const worst = Math.max(...againstFlat);
  return [
    {
      name: "time against flat createAgent",
      ratio: mean("ms", "assay", "flat"),
      target: 0.7,
      detail: withProse("flat"),
    },
    { name: "the same, worst shape", ratio: worst, target: 1.15, detail: rows[againstFlat.indexOf(worst)].shape.name },
    {
      name: "time against the supervisor package",
      ratio: mean("ms", "assay", "supervisor"),
      target: 0.25,
      detail: withProse("supervisor"),
    },
    {
      name: "prompt tokens against flat createAgent, all tools",
      ratio: mean("allTokens", "assay", "flat", small),
      target: 0.333,
      detail: `${mean("tokens", "assay", "flat", small).toFixed(2)} if it has only the shop's tools`,
    },
  ];
}

export async function run({ createAssay, folder }) {
  const calls = [];
  const specialists = shopSpecialists(calls);
  const model = await startModel(calls);
  const outer = process.env;
  process.env = { ...outer, OPENAI_BASE_URL: model.baseURL, OPENAI_API_KEY: "unused" };
  for (const name of Object.keys(process.env)) if (/^LANG(SMITH|CHAIN)_/.test(name)) delete process.env[name];
  const options = { specialists, modelName: "openai:scripted", planner: "model", cacheSeconds: 0, offline: true };
  const assay = await createAssay({ ...options, home: join(folder, "assay") });
  const prose = await createAssay({ ...options, home: join(folder, "prose"), writer: "model" });
  try {
    const builtIn = await builtInSpecialists(join(folder, "tools"));
    const few = { ...peersWith(specialists, model.baseURL), assay: asking(assay), prose: asking(prose) };
    const all = peersWith([...specialists, ...builtIn], model.baseURL);
    const rows = [];
    for (const shape of SHAPES) rows.push(await measure(shape, { few, all }, model, calls));
    print(rows);
    return targets(rows);
  } finally {
    await Promise.all([assay.close(), prose.close()]);
    model.close();
    process.env = outer;
  }
}
