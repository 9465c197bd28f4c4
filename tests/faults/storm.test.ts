import { getEventListeners, once } from "node:events";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { expect, onTestFinished, test, vi } from "vitest";
import { connect } from "../../services/sources/influx/client.js";
import { Answer } from "../../state/answer.js";
import { AssayError } from "../../state/errors.js";
import { Settings } from "../../state/settings.js";
import { openAssay, plan, promptOf, resultOf } from "../support/assay.js";
import { ELSEVIER_KEY, startLiteratureServer } from "../support/literature-server.js";
import { refused, startModelServer, TEST_KEY, truncated } from "../support/model-server.js";
import { startTavilyServer, TAVILY_KEY } from "../support/tavily-server.js";
import { COUNTRIES_KEY, startTravelServer } from "../support/travel-server.js";
import { startWeatherServer } from "../support/weather-server.js";
import { FAULT_KINDS, seeded, spoilReplies } from "./wire.js";

const SEED = Number(process.env.ASSAY_TEST_SEED ?? 1);
const COUNT = Number(process.env.ASSAY_TEST_QUESTIONS ?? 1000);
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

function modelReply(request, random) {
  const invented = `It comes to ${INVENTED} kg.`;
  const poor = [invented, truncated(invented), refused(invented), "", { kind: "decline", message: invented }];
  if (random() < 0.25) return random.pick([...poor, plan([["query", { table: "nowhere" }]]), plan([["absent"]])]);
  const plans = JSON.stringify(request.schema ?? "").includes("depends_on") || request.system.includes("depends_on");
  const onCrops = promptOf(request).includes("us proud");
  if (plans) return onCrops ? BY_CROP : { kind: "decline", message: "There is no other source." };
  return onCrops ? "Apples lead with 320 kg." : invented;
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

const timers = () => process.getActiveResourcesInfo().filter((kind) => kind === "Timeout").length;

test("seeded questions under faults each end in a typed, traced answer", { timeout: 900_000 }, async () => {
  const noise = [];
  const note = (error) => noise.push(String(error?.stack ?? error));
  process.on("warning", note).on("unhandledRejection", note);
  onTestFinished(() => void process.off("warning", note).off("unhandledRejection", note));
  const { servers, settings } = await startServices(seeded(SEED + 1));
  const timersBefore = timers();
  const assay = await openAssay({
    ...settings,
    ...{ restCountriesKey: COUNTRIES_KEY, elsevierKey: ELSEVIER_KEY },
    plannerModel: "openai:small,vertex:gemini-small",
    writerModel: "anthropic:small,openai:small",
    judgeModel: "vertex:gemini-small",
    ...{ cacheSeconds: 0, timeoutMs: 1500, maxAttempts: 2, breakerResetMs: 200, maxRetries: 1 },
  });

  // One at a time at first, or loading code and data would use up the short time limit.
  for (const [question] of QUESTIONS) await assay.ask(question);
  const wire = spoilReplies(seeded(SEED + 2), 0.3);
  const random = seeded(SEED);
  const shared = new AbortController().signal;
  const cases = Array.from({ length: COUNT }, (_, index) => ({
    asked: random.pick(QUESTIONS),
    thread: random() < 0.2 ? `thread ${index % 40}` : undefined,
    cancelAtEvent: random() < 0.08 ? Math.floor(random() * 8) : undefined,
    cancelAfterMs: random() < 0.08 ? Math.floor(random() * 300) : undefined,
  }));
  const ends = await pLimit(16).map(
    cases,
    async ({ asked: [question, cell], thread, cancelAtEvent, cancelAfterMs }) => {
      const [stop, events] = [new AbortController(), []];
      if (cancelAtEvent === 0) stop.abort();
      if (cancelAfterMs !== undefined) void sleep(cancelAfterMs).then(() => stop.abort());
      const signal = (cancelAtEvent ?? cancelAfterMs) === undefined ? shared : stop.signal;
      const onProgress = (event) => events.push(event) === cancelAtEvent && stop.abort();
      return { question, cell, events, answer: await assay.ask(question, { thread, signal, onProgress }) };
    },
  );

  const outcomes = ends.map(({ answer }) => `${answer.status} ${answer.metadata.error_code ?? ""}`.trim());
  const tally = [...new Set(outcomes)].map((kind) => `${outcomes.filter((each) => each === kind).length} ${kind}`);
  const spoilt = Object.values(wire.counts).reduce((sum, count) => sum + count);
  console.info(`Seed ${SEED}, ${spoilt} spoilt replies: ${tally.join(", ")}`);

  const wrong = ends.flatMap(({ question, cell, events, answer }) => {
    const shown = JSON.stringify([answer, events]);
    const faults = {
      untyped: !Answer.safeParse(answer).success || !answer.message,
      internal:
        answer.metadata.error_code === "internal" || /Cannot read prop|is not (a function|iterable)/.test(shown),
      invented: shown.includes(INVENTED) || answer.figures.some(({ supported }) => !supported),
      secret: SECRETS.some((secret) => shown.includes(secret)),
      mistaken: answer.status === "answered" && cell && !resultOf(answer)?.rows.flat().includes(cell),
    };
    return Object.keys(faults).flatMap((kind) => (faults[kind] ? `${kind}: ${question} ${answer.message}` : []));
  });
  expect([...new Set(wrong)]).toEqual([]);
  expect(Object.keys(wire.counts).sort()).toEqual(FAULT_KINDS.toSorted());
  expect(servers.filter(({ requests }) => requests.length === 0)).toEqual([]);
  const answered = ends.filter(({ answer }) => ["answered", "partial"].includes(answer.status));
  expect(new Set(answered.map(({ question }) => question)).size).toBe(QUESTIONS.length);

  await assay.close();
  expect(getEventListeners(shared, "abort")).toEqual([]);
  await expect.poll(wire.unfinished, { timeout: 30_000 }).toEqual([]);
  await expect.poll(timers, { timeout: 30_000 }).toBeLessThanOrEqual(timersBefore + 2);
  expect(noise).toEqual([]);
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
  await expect.poll(wire.unfinished, { timeout: 30_000 }).toEqual([]);
});
