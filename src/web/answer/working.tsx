import { useState } from "preact/hooks";
import { counted } from "../../../services/text/prose.js";
import type { Answer } from "../../../state/answer.js";
import type { Table } from "../../../state/table.js";
import { endedStep, Steps } from "../thread/steps.js";
import { duration } from "../words.js";
import { Result } from "./result.js";

/** How an answer came about: one line, which opens on its steps, their queries and the tables not yet `shown`. */
export function Working({ answer, shown }: { answer: Answer; shown?: Table }) {
  const [open, setOpen] = useState(false);
  const { figures, quality, metadata, data } = answer;
  const traced = figures.filter(({ supported }) => supported).length;
  const facts = [
    figures.length > 0 && `${traced} of ${counted(figures.length, "figure")} traced`,
    counted(metadata.steps.length, "step"),
    quality.retries > 0 && `${quality.retries + 1} drafts`,
    metadata.planner === "model" ? "planned by a model" : "planned by rules",
    duration(metadata.total_duration_ms),
  ];
  return (
    <details class="working" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{facts.filter(Boolean).join(" · ")}</summary>
      {open && <Steps steps={metadata.steps.map(endedStep)} />}
      {open &&
        data.map((table) => (
          <div key={table.id}>
            {table.query && <pre>{table.query}</pre>}
            {table !== shown && table.row_count > 0 && <Result table={table} />}
          </div>
        ))}
    </details>
  );
}
