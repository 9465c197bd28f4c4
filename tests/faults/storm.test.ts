import { getEventListeners, once } from "node:events";
import { existsSync, readdirSync, readlinkSync } from "node:fs";
import { createServer } from "node:http";
import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { expect, onTestFinished, test, vi } from "vitest";
import { connect } from "../../services/sources/influx/client.js";
import { Answer } from "../../state/answer.js";
import { AssayError } from "../../state/errors.js";
import { Settings } from "../../state/settings.js";
import { openAssay, plan, promptOf, resultOf, scratchFolder } from "../support/assay.js";
import { ELSEVIER_KEY, startLiteratureServer } from "../support/literature-server.js";
import { refused, startModelServer, TEST_KEY, truncated } from "../support/model-server.js";
import { startTavilyServer, TAVILY_KEY } from "../support/tavily-server.js";
import { COUNTRIES_KEY, startTravelServer } from "../support/travel-server.js";
import { startWeatherServer } from "../support/weather-server.js";
import { FAULT_KINDS, seeded, spoilReplies } from "./wire.js";

const SEED = Number(process.env.ASSAY_TEST_SEED ?? 1);
const COUNT = Number(process.env.ASSAY_TEST_QUESTIONS ?? 1000);
/** Many times what the longest chain of time-outs and retries takes. */
const HUNG_MS = 180_000;
/** No source holds it, so wherever it shows, a model's invention got through. */
const INVENTED = "86,753";
const SECRETS = [TEST_KEY, TAVILY_KEY, COUNTRIES_KEY, ELSEVIER_KEY];

/** Each question, with a cell that its result must hold if it is answered. */
const QUESTIONS = [
  ["Total weight", 500],
  ["Which crop did us proud?", 320],
  ["Which crop did us proud this autumn?", 320],
  ["35% of 2000 kg", 700],
  ["Maximum temperature in Porto yesterday", 23],
  ["Maximum temperature in Oslo on 5 March 2024", 23],
  ["What is there to see in Lisbon?"],
  ["What is the population of Portugal?"],
  ["Find papers on moss growth"],
  ["Search the web for chip plants"],
];

const BY_CROP = plan([
  ["query", { table: "harvest", measures: [{ fn: "sum", column: "weight_kg" }], groupBy: [{ column: "crop" }] }],
]);

/** True drafts, by words of their question. Half of them get an invented figure, which is then their only fault. */
const DRAFTS = {
  "us proud": "Apples lead, at 320 kg.",
  "Total weight": "The harvest weighs 500 kg in all.",
  "35% of": "The result comes to 700 kg.",
};

function modelReply(request, random) {
  const invented = `It comes to ${INVENTED} kg.`;
  const poor = [invented, truncated(invented), refused(invented), "", { kind: "decline", message: invented }];
  if (random() < 0.25) return random.pick([...poor, plan([["query", { table: "nowhere" }]]), plan([["absent"]])]);
  const plans = JSON.stringify(request.schema ?? "").includes("depends_on") || request.system.includes("depends_on");
  const prompt = promptOf(request);
  if (plans) return prompt.includes("us proud") ? BY_CROP : { kind: "decline", message: "There is no other source." };
  // A judge that passes anything leaves the figures to the verifier alone.
  if (request.system.includes('"score"')) return { score: 10, faults: [] };
  const [, draft = invented] = Object.entries(DRAFTS).find(([words]) => prompt.includes(words)) ?? [];
  return random() < 0.5 ? draft : `${draft} ${invented}`;
}

async function startServices(random) {
  const servers = [];
  for (const provider of ["openai", "anthropic", "vertex"]) {
    const server = await startModelServer({ provider, otherwise: (request) => modelReply(request, random) });
    for (const [name, value] of Object.entries(server.env)) vi.stubEnv(name, value);
    servers.push(server);
  }
  onTestFinished(() => void vi.unstubAllEnvs());
  servers.push(await startWeatherServer(), await startLiteratureServer());
  servers.push(await startTravelServer(), await startTavilyServer());
  return { servers, settings: Object.assign({}, ...servers.map(({ settings }) => settings)) };
}

const kindsOf = (items) => [...new Set(items)].sort();
const isAnswered = ({ status }) => status === "answered" || status === "partial";

/** All that would keep the process alive, and the files under `home` that it has open, where the system lists them. */
function handles(home) {
  const descriptors = existsSync("/proc/self/fd") ? readdirSync("/proc/self/fd") : [];
  const files = descriptors.flatMap((fd) => {
    try {
      return readlinkSync(`/proc/self/fd/${fd}`);
    } catch {
      return [];
    }
  });
  return [...process.getActiveResourcesInfo(), ...files.filter((path) => path.startsWith(home))];
}

/** The handles that are left once those of `before` are taken away, as soon as there are none or after half a minute. */
async function leakedSince(before, home) {
  for (let tries = 300; ; tries--) {
    await sleep(100);
    await setImmediate();
    const known = [...before];
    const leaked = handles(home).filter((kind) => !known.includes(kind) || !known.splice(known.indexOf(kind), 1));
    if (leaked.length === 0 || tries === 0) return leaked;
  }
}

/** Some are cancelled: before they start, at an event, or after a time. The rest share one signal. */
async function askUnderFaults(assay, { asked: [question, cell], thread, cancelAtEvent, cancelAfterMs }, shared) {
  const [stop, events] = [new AbortController(), []];
  if (cancelAtEvent === 0) stop.abort();
  const timer = cancelAfterMs === undefined ? undefined : setTimeout(() => stop.abort(), cancelAfterMs);
  const signal = (cancelAtEvent ?? cancelAfterMs) === undefined ? shared : stop.signal;
  const onProgress = (event) => events.push(event) === cancelAtEvent && stop.abort();
  const hung = sleep(HUNG_MS, undefined, { ref: false }).then(() => `hung: ${question}`);
  const answer = await Promise.race([assay.ask(question, { thread, signal, onProgress }), hung]);
  clearTimeout(timer);
  if (typeof answer === "string") throw new Error(answer);

  const shown = JSON.stringify([answer, events]);
  const { error_code } = answer.metadata;
  const faults = {
    untyped: !Answer.safeParse(answer).success || !answer.message || (answer.status === "failed" && !error_code),
    internal: error_code === "internal" || /Cannot read prop|is not (a function|iterable)/.test(shown),
    invented: shown.includes(INVENTED) || answer.figures.some(({ supported }) => !supported),
    secret: SECRETS.some((secret) => shown.includes(secret)),
    mistaken: answer.status === "answered" && cell && !resultOf(answer)?.rows.flat().includes(cell),
    "cancelled unasked": error_code === "cancelled" && !signal.aborted,
    "not cancelled": error_code !== "cancelled" && (cancelAtEvent === 0 || cancelAtEvent === 1),
  };
  const wrong = Object.keys(faults).flatMap((kind) => (faults[kind] ? `${kind}: ${question} ${answer.message}` : []));
  return { question, answer, wrong, outcome: `${answer.status} ${error_code ?? ""}`.trim() };
}

test("seeded questions under faults each end in a typed, traced answer", { timeout: 900_000 }, async () => {
  const noise = [];
  const note = (error) => noise.push(String(error?.stack ?? error));
  process.on("warning", note).on("unhandledRejection", note);
  onTestFinished(() => void process.off("warning", note).off("unhandledRejection", note));
  const home = scratchFolder();
  // Past the short timers of the test runner, each of which would hide one that leaks.
  await sleep(500).then(() => setImmediate());
  const before = handles(home);
  const { servers, settings } = await startServices(seeded(SEED + 1));
  const assay = await openAssay({
    ...settings,
    ...{ home, restCountriesKey: COUNTRIES_KEY, elsevierKey: ELSEVIER_KEY },
    plannerModel: "openai:small,vertex:gemini-small",
    writer: "model",
    writerModel: "anthropic:small,openai:small",
    judgeModel: "vertex:gemini-small",
    ...{ cacheSeconds: 0, timeoutMs: 1500, maxAttempts: 2, breakerResetMs: 200, maxRetries: 1 },
  });
  // Asked until it is answered, as the models are poor at times and a busy machine may miss the short time limit.
  async function answerEach() {
    for (const [question] of QUESTIONS)
      await vi.waitUntil(async () => isAnswered(await assay.ask(question)), { timeout: HUNG_MS });
  }

  await answerEach();
  const wire = spoilReplies(seeded(SEED + 2), 0.3);
  const random = seeded(SEED);
  const shared = new AbortController().signal;
  const cases = Array.from({ length: COUNT }, (_, index) => ({
    asked: random.pick(QUESTIONS),
    thread: random() < 0.2 ? `thread ${index % 40}` : undefined,
    cancelAtEvent: random() < 0.08 ? Math.floor(random() * 8) : undefined,
    cancelAfterMs: random() < 0.08 ? Math.floor(random() * 300) : undefined,
  }));
  const ends = await pLimit(16).map(cases, (each) => askUnderFaults(assay, each, shared));
  wire.mend();

  const outcomes = ends.map(({ outcome }) => outcome);
  const tally = kindsOf(outcomes).map((kind) => `${outcomes.filter((each) => each === kind).length} ${kind}`);
  console.info(`Seed ${SEED}, ${wire.spoilt.length} spoilt replies: ${tally.join(", ")}`);
  expect.soft(kindsOf(ends.flatMap(({ wrong }) => wrong))).toEqual([]);

  // The faults were really met, and did not stop every answer.
  expect.soft(kindsOf(wire.spoilt.map(({ kind }) => kind))).toEqual(FAULT_KINDS.toSorted());
  const met = new Set(wire.spoilt.map(({ server }) => server));
  expect.soft(met.size).toBe(servers.length);
  expect.soft(outcomes).toEqual(expect.arrayContaining(["failed cancelled", "failed timeout", "failed unavailable"]));
  const corrected = ends.filter(({ answer }) => answer.quality.retries > 0).map(({ answer }) => answer.message);
  for (const draft of Object.values(DRAFTS)) expect.soft(corrected).toContainEqual(expect.stringContaining(draft));
  const answered = ends.filter(({ answer }) => isAnswered(answer)).map(({ question }) => question);
  expect.soft(kindsOf(answered)).toHaveLength(QUESTIONS.length);

  // No breaker stays open, and nothing is left behind.
  await answerEach();
  expect.soft(getEventListeners(shared, "abort")).toEqual([]);
  await assay.close();
  await vi.waitUntil(() => wire.unfinished().length === 0, { timeout: 30_000 }).catch(() => {});
  expect.soft(wire.unfinished()).toEqual([]);
  for (const server of met) server.close().closeAllConnections();
  expect.soft(await leakedSince(before, home)).toEqual([]);
  expect.soft(noise).toEqual([]);
});

test("InfluxDB's client turns every spoilt reply into a typed fault, and hangs up", async () => {
  const series = [{ name: "air", columns: ["time", "max"], values: [[0, 21.5]] }];
  const server = createServer((_, response) => response.writeHead(200).end(JSON.stringify({ results: [{ series }] })));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const wire = spoilReplies(seeded(SEED), 1);
  const settings = Settings.parse({ influxUrl: `http://127.0.0.1:${server.address().port}`, timeoutMs: 1000 });
  const ends = await Promise.allSettled(Array.from({ length: 100 }, () => connect(settings)("SELECT max(t) FROM air")));
  const untyped = ends.filter(({ status, reason }) => status === "rejected" && !(reason instanceof AssayError));
  expect(untyped).toEqual([]);
  expect(ends.filter(({ status }) => status === "rejected").length).toBeGreaterThan(80);
  await expect.poll(wire.unfinished, { timeout: 30_000 }).toEqual([]);
});
