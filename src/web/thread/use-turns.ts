import { useState } from "preact/hooks";
import { api } from "../api/index.js";
import type { Turn } from "../api/shapes.js";
import { useLoaded } from "../use-loaded.js";

/** A thread's turns, oldest first: those that the server had, and what this page has learnt since. */
export function useTurns(thread: string | undefined) {
  const latest = useLoaded(async () => (thread ? api.turns(thread) : { turns: [], earlier: false }), []);
  const [older, setOlder] = useState<{ turns: Turn[]; earlier: boolean }>();
  const [since, setSince] = useState<Turn[]>([]);
  const byRun = new Map<string, Turn>();
  for (const turn of [...(older?.turns ?? []), ...(latest.value?.turns ?? []), ...since]) {
    byRun.set(turn.run, { ...byRun.get(turn.run), ...turn });
  }
  const turns = [...byRun.values()];

  async function loadEarlier() {
    if (!thread) return;
    const page = await api.turns(thread, turns.length);
    setOlder({ ...page, turns: [...page.turns, ...(older?.turns ?? [])] });
  }
  return {
    latest,
    turns,
    learn: (turn: Turn) => setSince((known) => [...known, turn]),
    loadEarlier: (older ?? latest.value)?.earlier ? loadEarlier : undefined,
  };
}
