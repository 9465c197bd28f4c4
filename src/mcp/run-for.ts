import type { Run, Runtime } from "../../services/runtime.js";
import { Style } from "../../state/settings.js";
import type { Caller } from "../../state/user.js";

/** Does one call's work once the process has room for it, so that it counts against `maxRuns`. */
export type WhenRoom = <T>(work: () => Promise<T>, signal: AbortSignal) => Promise<T>;

/** The runtime as one call from a client sees it: with that user's data, and outside any thread. */
export function runFor(runtime: Runtime, { user, role, channels }: Caller, signal: AbortSignal): Run {
  const { settings, models, telemetry } = runtime;
  return {
    ...runtime,
    data: runtime.dataOf(user),
    user,
    role,
    channels,
    thread: null,
    style: Style.parse(settings),
    lengthPerPart: settings.lengthPerPart,
    signal,
    progress: () => {},
    model: (role, own = signal) => models.for(role, { user, signal: own, telemetry, onCall: () => {} }),
  };
}
