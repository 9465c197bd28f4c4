import { type Decision, hasEnded } from "../../../state/run.js";
import { AnswerView } from "../answer/answer.js";
import { Approval } from "../answer/approval.js";
import type { Turn } from "../api/shapes.js";
import { Icon } from "../icon.js";
import { LiveRun } from "./live-run.js";

interface Props {
  turn: Turn;
  isLast: boolean;
  canWrite: boolean;
  ask(question: string): void;
  decide(decision: Decision): void;
  focusBox(): void;
  onEnd(turn: Turn): void;
}

export function TurnView(props: Props) {
  const { question, decision } = props.turn;
  return (
    <article class={decision ? "turn decided" : "turn"}>
      {decision ? (
        <h2>
          <Icon name={decision.approve ? "check" : "close"} /> You {decision.approve ? "approved" : "refused"} the
          change
        </h2>
      ) : (
        <h2>{question}</h2>
      )}
      <Outcome {...props} />
    </article>
  );
}

function Outcome({ turn, isLast, canWrite, ask, decide, focusBox, onEnd }: Props) {
  const { run, status, question, answer, error } = turn;
  if (!hasEnded(turn)) return <LiveRun run={run} onEnd={onEnd} onStop={question ? focusBox : undefined} />;
  if (answer?.pending) return <Approval pending={answer.pending} isOpen={isLast} {...{ canWrite, decide }} />;
  const stopped = status === "cancelled" && question !== undefined;
  return (
    <>
      {stopped && <p class="quiet">Stopped before it had an answer.</p>}
      {!stopped && (answer ? <AnswerView {...{ answer, question, ask }} /> : <p class="failure">{error}</p>)}
      {question && isLast && (status !== "done" || answer?.status === "failed") && (
        <button type="button" class="button again" onClick={() => ask(question)}>
          <Icon name="again" /> Ask again
        </button>
      )}
    </>
  );
}
