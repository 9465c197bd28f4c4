import { EventSourceParserStream } from "eventsource-parser/stream";
import type { Progress } from "../../../state/progress.js";
import { hasEnded } from "../../../state/run.js";
import { api } from "./index.js";
import { RequestError } from "./request.js";
import type { Turn } from "./shapes.js";

const PAUSE_MS = 2000;

interface Listener {
  signal: AbortSignal;
  /** All the run's events so far. */
  onProgress(events: Progress[]): void;
  /** Why the run is out of sight for now. */
  onLost(reason: string): void;
}

/** The turn once it has ended, or nothing after `signal`. A broken connection is joined again. */
export async function follow(run: string, { signal, onProgress, onLost }: Listener): Promise<Turn | undefined> {
  while (!signal.aborted) {
    try {
      const events: Progress[] = [];
      const { body } = await api.events(run, signal);
      const reader = body?.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream()).getReader();
      for (let next = await reader?.read(); next?.value; next = await reader?.read()) {
        if (next.value.event === "progress") events.push(JSON.parse(next.value.data));
        onProgress([...events]);
      }
      const turn = await api.turn(run);
      if (hasEnded(turn)) return turn;
    } catch (error) {
      const refused = error instanceof RequestError ? error : undefined;
      if (refused?.status === 404) return { run, status: "failed", error: refused.message };
      onLost(refused?.status === 429 ? refused.message : "The connection to the server is lost. Trying again…");
    }
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  }
  return undefined;
}
