import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { copyHome } from "../../../services/eval/copy-home.js";
import { type Checked, runSuite, type Totals, totalsOf } from "../../../services/eval/run.js";
import { parseSuite, type Suite } from "../../../services/eval/suite.js";
import { entriesOf, namedEndpoint } from "../../../services/models/chain.js";
import { readQuestionFile } from "../../../services/question-file.js";
import { removeThread } from "../../../services/stores/prune.js";
import { openStorage } from "../../../services/stores/storage.js";
import { AssayError } from "../../../state/errors.js";
import type { Settings } from "../../../state/settings.js";
import { DEFAULT_USER } from "../../../state/user.js";
import { createAssay } from "../../assay.js";
import type { AssayOptions } from "../../open-runtime.js";
import { engineOptions } from "../engine-options.js";
import { EXIT } from "../exit.js";
import type { Flags } from "../flags.js";
import type { Run } from "../program.js";
import type { Terminal } from "../terminal.js";
import { evalLines, type ModelRun } from "../view/eval.js";

const NO_MODEL = "none";

export const evaluate: Run = async ([file = ""], flags, terminal) => {
  const suite = parseSuite(await readQuestionFile(file), file);
  const { data, now, timeZone } = suite;
  const nowName = flags.now === undefined ? `In ${file}, now` : undefined;
  const { options, settings } = engineOptions({ data, now, timeZone, ...flags }, nowName);
  // One moment for every question and model, so that all mean one day by "today".
  const moment = options.now?.() ?? new Date();
  const common = {
    ...options,
    now: () => moment,
    planner: flags.planner,
    memory: settings.memory && ("read" as const),
  };
  const runs: ModelRun[] = [];
  await terminal.cancellable(async (signal) => {
    for (const { model, own } of contenders(flags, settings)) {
      const questions = await runApart(suite, { ...common, ...own }, { model, settings, terminal, signal });
      const totals = totalsOf(questions);
      runs.push({ model, passed: passes(totals, flags), totals, questions });
    }
  });
  const passed = runs.every((run) => run.passed);
  if (flags.json) terminal.printJson({ file, now: moment.toISOString(), passed, runs });
  else terminal.print(evalLines(runs, terminal.width));
  for (const { model, totals } of runs) {
    if (model !== NO_MODEL && totals.model_calls === 0 && totals.failed === 0)
      terminal.note(`${model} was never called. To send it every question, add --planner model.`);
    if (flags.min !== undefined && flags.maxWrong === undefined && totals.wrong > 0)
      terminal.note(`${model}: a wrong answer fails the run, whatever --min is. To allow some, add --max-wrong.`);
  }
  return passed ? EXIT.answered : EXIT.incomplete;
};

const passes = ({ right, wrong, questions }: Totals, { min = 100, maxWrong = 0 }: Flags) =>
  right * 100 >= min * questions && wrong <= maxWrong;

/** A model that is compared takes every role. Each name is checked before any is paid for. */
function contenders({ models, model, planner }: Flags, settings: Settings): { model: string; own: AssayOptions }[] {
  if (!models) {
    const { modelName, plannerModel, writerModel, judgeModel } = settings;
    const names = entriesOf([modelName, plannerModel, writerModel, judgeModel].flatMap(entriesOf));
    // The rules would answer in its place, and the run would pass with no model tested.
    if (planner === "model" && names.length === 0)
      throw new AssayError("bad_input", "--planner model needs a model. Set AGENT_MODEL_NAME, or give --models.");
    return [{ model: names.join(",") || NO_MODEL, own: {} }];
  }
  const names = entriesOf(models).map(String);
  if (model || names.length === 0)
    throw new AssayError("bad_input", "Give --models a list to compare, or --model one chain, and not both.");
  return names.map((name) => {
    const roles = { plannerModel: [], writerModel: [], judgeModel: [] };
    if (name === NO_MODEL)
      return { model: name, own: { ...roles, modelName: [], planner: "rules", writer: "template" } };
    if (!namedEndpoint(name, "--models", process.env).local && settings.offline)
      throw new AssayError("bad_input", `${name} is not used while offline. Leave out one or the other.`);
    return { model: name, own: { ...roles, modelName: name } };
  });
}

/** On a copy of the home, and past the cache. A database cannot be copied, so the threads are taken out of it again. */
async function runApart(
  suite: Suite,
  options: AssayOptions,
  { model, settings, terminal, signal }: { model: string; settings: Settings; terminal: Terminal; signal: AbortSignal },
): Promise<Checked[]> {
  const home = await mkdtemp(join(tmpdir(), "assay-eval-"));
  const threads = new Set<string>();
  const count = suite.questions.flat().length;
  let asked = 0;
  try {
    await copyHome(settings.home, home);
    const assay = await createAssay({ ...options, home, cacheSeconds: 0, format: "plain" });
    return await runSuite(suite, {
      newThread: () => `eval-${crypto.randomUUID()}`,
      table: assay.table,
      ask(question, thread, onProgress) {
        threads.add(thread);
        terminal.status(`${model}: ${++asked} of ${count}: ${question}`);
        return assay.ask(question, { thread, signal, onProgress });
      },
    }).finally(assay.close);
  } finally {
    await rm(home, { recursive: true, force: true });
    if (settings.databaseUrl && threads.size > 0) await removeThreads(settings, threads);
  }
}

async function removeThreads(settings: Settings, threads: Set<string>): Promise<void> {
  const storage = await openStorage(settings);
  try {
    for (const thread of threads) await removeThread(storage, DEFAULT_USER, thread, thread);
  } finally {
    await storage.close();
  }
}
