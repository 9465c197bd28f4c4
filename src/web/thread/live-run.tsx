import { useEffect, useState } from "preact/hooks";
import type { Progress } from "../../../state/progress.js";
import { follow } from "../api/follow.js";
import { api } from "../api/index.js";
import type { Turn } from "../api/shapes.js";
import { useAttempt } from "../shell/notices.js";
import { Steps, stepsOf } from "./steps.js";

interface Props {
  run: string;
  onEnd(turn: Turn): void;
  /** Left out for a run that should not be stopped half way. */
  onStop?(): void;
}

export function LiveRun({ run, onEnd, onStop }: Props) {
  const [{ events, lost }, setSeen] = useState<{ events: Progress[]; lost?: string }>({ events: [] });
  const attempt = useAttempt();
  useEffect(() => {
    const following = new AbortController();
    follow(run, {
      signal: following.signal,
      onProgress: (events) => setSeen({ events }),
      onLost: (lost) => setSeen(({ events }) => ({ events, lost })),
    }).then((turn) => turn && onEnd(turn));
    return () => following.abort();
  }, [run]);

  function stop() {
    onStop?.();
    attempt(() => api.cancel(run));
  }
  return (
    <div class="live">
      <div aria-live="polite">
        <Steps steps={stepsOf(events)} />
        {lost && <p class="failure">{lost}</p>}
      </div>
      {onStop && (
        <button type="button" class="button" onClick={stop}>
          Stop
        </button>
      )}
    </div>
  );
}
