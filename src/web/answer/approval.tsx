import type { Pending } from "../../../state/answer.js";
import type { Decision } from "../../../state/run.js";

interface Props {
  pending: Pending;
  /** Only the thread's last turn can still be decided. */
  isOpen: boolean;
  canWrite: boolean;
  decide(decision: Decision): void;
}

/** The decision carries the change's id, so it can never fall on another change. */
export function Approval({ pending: { id, preview }, isOpen, canWrite, decide }: Props) {
  return (
    <section class={isOpen ? "approval open" : "approval"}>
      <h3>{isOpen ? "This change needs your approval" : "Proposed change"}</h3>
      {preview.split("\n").map((line, at) => (
        <p key={at} class={line.startsWith("- ") ? "preview item" : "preview"}>
          {line.replace(/^- /, "")}
        </p>
      ))}
      {isOpen && (
        <div class="actions">
          {canWrite && (
            <button type="button" class="button primary" onClick={() => decide({ approve: true, id })}>
              Approve
            </button>
          )}
          <button type="button" class="button" onClick={() => decide({ approve: false, id })}>
            Refuse
          </button>
          <span class="quiet">{canWrite ? "Nothing changes until you approve." : "Your key can only read."}</span>
        </div>
      )}
    </section>
  );
}
