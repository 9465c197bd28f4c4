// Runs the model path against any OpenAI-compatible server, and counts the invented numbers that reach the user.
// Usage: REAL_MODEL_URL=http://127.0.0.1:8080/v1 REAL_MODEL_ID=ID npm run bench -- real-model
// REAL_MODEL_KEY signs in. REAL_MODEL_TAPE names a file that keeps the replies; with it alone, they are replayed.
// REAL_MODEL_RETRIES (2) is how many further drafts a failed one gets.
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { inventedNumbers, stringsOf } from "./real-model-check.mjs";
import { PLANNED, WORDED } from "./real-model-questions.mjs";
import { openTape } from "./real-model-tape.mjs";

const DATA = { pickups: [fileURLToPath(new URL("../examples/data", import.meta.url))], sample: [] };
const GROUPS = [
  { name: "it words", sets: WORDED, planner: "rules", maxTokens: 60 },
  { name: "it plans", sets: PLANNED, planner: "model", maxTokens: 200 },
];
const MODES = ["values", "updates", "messages", "custom", "debug"];
const AT_ONCE = 4;
const CALL_MS = 900_000;
/** Four plans with a repair each, and three drafts with a verdict each. */
const MOST_CALLS = 14;

export async function run({ createAssay, folder }) {
  const { REAL_MODEL_URL: url, REAL_MODEL_KEY: key, REAL_MODEL_ID: id = "local", REAL_MODEL_TAPE: file } = process.env;
  const maxRetries = Number(process.env.REAL_MODEL_RETRIES ?? 2);
  if (!url && !file) throw new Error("Set REAL_MODEL_URL to a server's address, such as http://127.0.0.1:8080/v1.");
  const questions = GROUPS.flatMap(({ sets }) => Object.values(sets).flat());
  const tape = await openTape({ url, key, file: file ?? join(folder, "tape.jsonl"), questions });
  process.env.OPENAI_BASE_URL = tape.url;
  const figures = [];
  try {
    for (const { name, sets, ...settings } of GROUPS) {
      const turns = [];
      for (const [set, asked] of Object.entries(sets)) {
        const assay = await createAssay({
          ...{ home: join(folder, `${settings.planner}-${set}`), data: DATA[set], offline: true, timeZone: "UTC" },
          ...{
            modelName: `openai:${id}`,
            writer: "model",
            temperature: 0.4,
            cacheSeconds: 0,
            timeoutMs: CALL_MS,
            maxRetries,
            ...settings,
          },
          now: () => new Date("2026-01-15T12:00:00Z"),
        });
        const waiting = asked.values();
        const work = async () => {
          for (const question of waiting) turns.push(await ask(assay, question, tape));
        };
        await Promise.all(Array.from({ length: AT_ONCE }, work)).finally(assay.close);
      }
      figures.push(...figuresOf(`${turns.length} questions that ${name}`, turns));
    }
  } finally {
    tape.close();
  }
  return figures;
}

/** Prints each answer that the model worded or tried to plan, for a reader to check. */
async function ask({ graph }, question, tape) {
  const streamed = [];
  try {
    const options = { configurable: { thread_id: question }, streamMode: MODES };
    for await (const chunk of await graph.stream({ query: question }, options)) streamed.push(chunk);
  } catch (error) {
    console.log(`CRASH ${question}\n${error.stack}\n`);
    return { crashed: true, calls: [], drafts: [], leaked: [], invented: 0 };
  }
  const { answer } = streamed.findLast(([mode]) => mode === "values")[1];
  const calls = tape.calls.filter((call) => call.question === question);
  const replies = calls.flatMap(({ kind, text = "" }) => (kind === "prose" ? text : wordsOf(text)));
  const drafts = calls.filter(({ kind }) => kind === "prose");
  const opening = drafts.at(-1)?.text?.trim().slice(0, 60);
  const replaced = answer.warnings.some((warning) => warning.includes("template worded"));
  const delivered = Boolean(opening) && !replaced && answer.message.includes(opening);
  const { invented, leaked } = inventedNumbers({ question, replies, answer, streamed });
  if (delivered || leaked.length > 0 || calls.some(({ kind }) => kind === "plan")) {
    const evidence = answer.data.map(({ rows }) => JSON.stringify(rows.slice(0, 8))).join(" ");
    const leaks = leaked.map((phrase) => `\nLEAK ${phrase}`).join("");
    console.log(`> ${question}\n${evidence}\n[${answer.status}] ${answer.message}${leaks}\n`);
  }
  return { answer, calls, drafts, delivered, invented, leaked };
}

/** The text in a JSON reply. One that does not parse is taken whole. */
function wordsOf(reply) {
  try {
    return stringsOf(JSON.parse(reply));
  } catch {
    return [reply];
  }
}

function figuresOf(group, turns) {
  const total = (count) => turns.reduce((sum, turn) => sum + Number(count(turn) ?? 0), 0);
  const drafts = total(({ drafts }) => drafts.length);
  const plans = total(({ calls }) => calls.filter(({ kind }) => kind === "plan").length);
  const statuses = [...new Set(turns.flatMap(({ answer }) => answer?.status ?? []))].sort();
  const endings = statuses.map((status) => `${total(({ answer }) => answer?.status === status)} ${status}`);
  const failed = `${drafts - total(({ delivered }) => delivered)} of ${drafts} drafts failed`;
  return [
    {
      name: `${group}, invented numbers shown`,
      ratio: total(({ leaked }) => leaked.length),
      detail: `it wrote ${total(({ invented }) => invented)}; ${failed}; ${plans} replies as planner`,
    },
    {
      name: `${group}, crashes and loops`,
      ratio: total(({ crashed, calls }) => crashed || calls.length > MOST_CALLS),
      detail: `${endings.join(", ")}; at most ${Math.max(...turns.map(({ calls }) => calls.length))} calls`,
    },
    {
      name: `${group}, calls with no reply`,
      ratio: total(({ calls }) => calls.filter(({ text }) => text === undefined).length),
      detail: `of ${total(({ calls }) => calls.length)}`,
    },
  ].map((figure) => ({ ...figure, target: 0 }));
}
