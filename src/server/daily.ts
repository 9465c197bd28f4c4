const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;

/** The first time after `now` at which a UTC clock shows that hour. Both are in milliseconds since 1970. */
const nextRun = (now: number, hour: number): number =>
  (Math.floor((now - hour * HOUR_MS) / DAY_MS) + 1) * DAY_MS + hour * HOUR_MS;

/** Does `work`, which must not reject, each day at that hour in UTC. What it gives stops it, and waits for it. */
export function daily(hour: number, work: (stopped: AbortSignal) => Promise<unknown>): () => Promise<unknown> {
  const stop = new AbortController();
  let timer: NodeJS.Timeout;
  let busy: Promise<unknown> | undefined;
  function plan(after: number) {
    const due = nextRun(after, hour);
    timer = setTimeout(() => {
      // A timer may fire a moment early, which must not give the day a second run.
      plan(Math.max(due, Date.now()));
      busy = work(stop.signal);
    }, due - Date.now()).unref();
  }
  plan(Date.now());
  return async () => {
    clearTimeout(timer);
    stop.abort();
    return busy;
  };
}
