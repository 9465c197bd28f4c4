import type { Run } from "../services/runtime.js";
import type { Evidence } from "../services/stores/evidence.js";
import type { CheckedStep } from "../state/plan.js";
import type { Outcomes, Turn } from "../state/turn.js";
import { previewRows } from "./steps/run-step.js";

const MOST_ROWS = 30;
/** Shared by all the steps. */
const BUDGET_CHARACTERS = 12_000;

/** All that a model ever sees of results: their first rows and passages, within a budget, and that they were cut. */
export async function evidenceForModel(
  steps: CheckedStep[],
  outcomes: Outcomes,
  turn: Turn,
  run: Run,
): Promise<string> {
  const budget = BUDGET_CHARACTERS / Math.max(1, steps.length);
  const entries = steps.map(async ({ id, tool, params }) => {
    const { evidence, fault } = outcomes[id] ?? {};
    if (evidence) return `Step ${id} (${tool}): ${describe(await run.evidence.get(turn, evidence), budget)}`;
    return `Step ${id} (${tool} ${JSON.stringify(params).slice(0, budget / 2)}) failed: ${fault?.message}`;
  });
  return (await Promise.all(entries)).join("\n\n");
}

function describe({ interpretation, table, passages, complete }: Evidence, budget: number): string {
  const lines = [interpretation.slice(0, 500)];
  if (!complete) lines.push("The source cut this result short.");
  if (table) {
    let room = passages.length > 0 ? budget / 2 : budget;
    const header = JSON.stringify(table.columns.map(({ name, unit }) => (unit ? `${name} (${unit})` : name))).slice(
      0,
      room,
    );
    room -= header.length;
    const rows = previewRows(table, MOST_ROWS)
      .map((row) => JSON.stringify(row, (_, cell) => (typeof cell === "number" ? Number(cell.toPrecision(12)) : cell)))
      .filter((row) => {
        room -= row.length;
        return room >= 0;
      });
    const cut = rows.length < table.row_count ? `, of which only the first ${rows.length} are shown` : "";
    lines.push(`${table.row_count} ${table.row_count === 1 ? "row" : "rows"}${cut}:`, header, ...rows);
  }
  const end = passages.findIndex(({ continues }, place) => place >= budget / 400 && !continues);
  const quoted = end < 0 ? passages : passages.slice(0, end);
  const each = (table ? budget / 2 : budget) / quoted.length;
  for (const { id, title, text } of quoted) lines.push(`[${id}] ${JSON.stringify(`${title}: ${text}`.slice(0, each))}`);
  return lines.join("\n");
}
