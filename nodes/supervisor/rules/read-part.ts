import type { Run } from "../../../services/runtime.js";
import { AssayError } from "../../../state/errors.js";
import type { Filter, Query } from "../../../state/query.js";
import type { ReadingContext } from "../../../state/reading.js";
import type { Subject } from "../../../state/turn.js";
import { leftOut } from "../left-out.js";
import { againstBase } from "./percent-base.js";
import { type PartContext, type PartDoubt, type PartReading, plainly, readAsWorkflow } from "./read-workflow.js";
import { withoutStalePicks } from "./stale-picks.js";
import { readTableQuestion } from "./tables/read-question.js";
import { doubtAfter } from "./tables/unanswered.js";
import { readWhyQuestion } from "./why/index.js";

/** What the thread knows beyond its last query. */
interface Thread {
  /** The last question, if it was asked back and this is no reply. */
  unanswered?: string;
  /** The conditions of the rows that the last question narrowed. */
  base?: Filter[];
}

/** Reads one request. The bundled sample answers it only if nothing of the user's own takes it. */
export async function readPart(
  text: string,
  subject: Subject,
  { chained, ...context }: PartContext & Pick<ReadingContext, "chained">,
  run: Run,
  thread: Thread,
): Promise<PartReading | PartDoubt> {
  const reading = await readAsAny(text, subject, { chained, ...context }, run, thread);
  if ("doubt" in reading || !(await readsSample(reading, run))) return reading;
  const own = await readAsWorkflow(text, subject, context, run, "beforeSample");
  return own && "steps" in own ? own : reading;
}

/** A change is meant for the records that it names, and an overview says itself what it lists. */
async function readsSample({ steps }: PartReading, { registry, data }: Run): Promise<boolean> {
  const used = await Promise.all(steps.map(({ tool }) => registry.find(tool).catch(() => undefined)));
  if (used.some((offer) => offer?.tool.effect !== "read" || offer.tool.name === "overview")) return false;
  return used.some((offer) => offer?.specialist.sources) && (await data.catalogue()).sample;
}

/** As a workflow if one accounts for every word, otherwise as a question about tables. */
async function readAsAny(
  text: string,
  subject: Subject,
  { chained, ...context }: PartContext & Pick<ReadingContext, "chained">,
  run: Run,
  { unanswered, base }: Thread,
): Promise<PartReading | PartDoubt> {
  const clock = { data: run.data, now: run.now(), timeZone: run.settings.timeZone };
  const taken = await readAsWorkflow(text, subject, context, run);
  if (taken && !("nearMiss" in taken)) return taken;
  const nearMiss = taken?.nearMiss;

  const catalogue = await run.data.catalogue();
  const unreadable = catalogue.problems.find(({ code }) => code === "bad_input");
  if (unreadable) throw new AssayError(unreadable.code, unreadable.message);
  const known = { ...clock, catalogue, previous: subject.query, chained };
  const first = (await readWhyQuestion(text, known)) ?? (await readTableQuestion(text, known));
  const previous = first.kind === "query" && (await withoutStalePicks(first.query, text, known, run));
  const reading = previous ? await readTableQuestion(text, { ...known, previous }) : first;
  const doubt = unanswered && reading.kind !== "overview" && (await doubtAfter(unanswered, text, known));
  if (doubt) return { doubt, familiar: true };
  if (reading.kind === "doubt") {
    const unaided = run.settings.planner === "rules" || !run.models.has("planner");
    const last = unaided ? await readAsWorkflow(text, subject, context, run, "lastResort") : undefined;
    if (last && "steps" in last) return last;
    return nearMiss && !reading.familiar ? { doubt: nearMiss, familiar: false } : reading;
  }
  const notes = leftOut(catalogue);
  const id = context.firstId;
  if (reading.kind === "overview") {
    const steps = [{ id, tool: "overview", params: reading.table ? { table: reading.table } : {} }];
    return { ...plainly(text, steps, [id]), notes, subject: {} };
  }
  if (reading.kind === "change") {
    const steps = [{ id, tool: "explain_change", params: reading.params }];
    return { ...plainly(text, steps, [id]), notes: [...reading.notes, ...notes], subject: { query: reading.query } };
  }
  if (reading.overTime) {
    const { rows, ...params } = reading.overTime;
    const steps = [
      { id, tool: "query", params: { ...rows } },
      { id: id + 1, tool: "series", params: { ...params, rows: `\${step[${id}].data}` } },
    ];
    const subject = { query: reading.query };
    return { ...plainly(text, steps, [id + 1]), notes: [...reading.notes, ...notes], subject };
  }
  const query = againstBase(reading.query, text, known, base);
  // A yardstick such as "the average" is also run on its own, so that the answer can say what it was.
  const queries = [...yardsticks(query.filters), query];
  const steps = queries.map((each, index) => ({ id: id + index, tool: "query", params: { ...each } }));
  const shown = steps.map((step) => step.id).reverse();
  return { ...plainly(text, steps, shown), notes: [...reading.notes, ...notes], subject: { query } };
}

function yardsticks(filters: Filter[] = []): Query[] {
  return filters.flatMap((filter) => ("query" in filter && filter.query ? [filter.query] : []));
}
