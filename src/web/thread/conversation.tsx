import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Decision, hasEnded } from "../../../state/run.js";
import { api } from "../api/index.js";
import type { Turn } from "../api/shapes.js";
import { Failure } from "../failure.js";
import { useAttempt } from "../shell/notices.js";
import { currentRoute, go } from "../shell/route.js";
import { Composer } from "./composer.js";
import { TurnView } from "./turn.js";
import { useTurns } from "./use-turns.js";

interface Props {
  thread?: string;
  canWrite: boolean;
  notice: ComponentChildren;
  empty(ask: (question: string) => void): ComponentChildren;
  pickFile(): void;
  /** A run has started or ended. */
  onChange(): void;
}

/** One thread, or the empty page that starts one. Its `key` must be the thread. */
export function Conversation({ thread, canWrite, notice, empty, pickFile, onChange }: Props) {
  const { latest, turns, learn, loadEarlier } = useTurns(thread);
  const field = useRef<HTMLTextAreaElement>(null);
  const scroller = useRef<HTMLDivElement>(null);
  const sending = useRef(false);
  const attempt = useAttempt();
  const last = turns.at(-1);
  const busy = turns.some((turn) => !hasEnded(turn));
  const [asked, setAsked] = useState(false);

  // On a phone, focus would bring up the keyboard over the answer.
  const focusBox = () => matchMedia("(pointer: fine)").matches && field.current?.focus();
  useLayoutEffect(() => void focusBox(), []);
  useLayoutEffect(() => {
    const newest = scroller.current?.querySelector("article:last-of-type");
    newest?.scrollIntoView({ block: "start", behavior: asked ? "auto" : "instant" });
  }, [last?.run, last?.status]);

  async function start(task: Partial<Turn>, send: () => ReturnType<typeof api.ask>, onTaken?: () => void) {
    if (sending.current) return;
    sending.current = true;
    await attempt(async () => {
      const started = await send();
      onTaken?.();
      if (latest.error) latest.reload();
      onChange();
      setAsked(true);
      focusBox();
      if (thread) learn({ ...task, run: started.run, status: "pending" });
      else if (!currentRoute().thread) go({ thread: started.thread });
    });
    sending.current = false;
  }
  const ask = (question: string, onTaken?: () => void) => start({ question }, () => api.ask(question, thread), onTaken);
  const decide = (decision: Decision) => thread && start({ decision }, () => api.decide(thread, decision));
  function ended(turn: Turn) {
    learn(turn);
    onChange();
  }

  return (
    <>
      <div class="scroller" ref={scroller}>
        <div class="column">
          {!thread && empty(ask)}
          <Failure of={latest} />
          {loadEarlier && (
            <button type="button" class="link earlier" onClick={() => attempt(loadEarlier)}>
              Earlier questions
            </button>
          )}
          {turns.map((turn) => (
            <TurnView
              key={turn.run}
              {...{ turn, ask, decide, canWrite, focusBox }}
              isLast={turn === last}
              onEnd={ended}
            />
          ))}
        </div>
      </div>
      <p class="unseen" role="status">
        {last && (hasEnded(last) ? (last.answer?.message ?? last.error) : "Working on it.")}
      </p>
      <div class="dock">
        <div class="column">
          {notice}
          <Composer {...{ field, busy, ask, pickFile }} placeholder={thread ? "Ask a follow-up" : "Ask a question"} />
        </div>
      </div>
    </>
  );
}
