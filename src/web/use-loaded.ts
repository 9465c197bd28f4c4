import { useEffect, useState } from "preact/hooks";
import { messageOf } from "./words.js";

export interface Loaded<T> {
  value?: T;
  error?: string;
  reload(): void;
}

/** Loads again when `inputs` change, and keeps the last value meanwhile. A reply that comes too late is dropped. */
export function useLoaded<T>(load: () => Promise<T>, inputs: unknown[]): Loaded<T> {
  const [state, setState] = useState<{ value?: T; error?: string }>({});
  const [round, setRound] = useState(0);
  useEffect(() => {
    let wanted = true;
    load().then(
      (value) => wanted && setState({ value }),
      (error) => wanted && setState(({ value }) => ({ value, error: messageOf(error) })),
    );
    return () => {
      wanted = false;
    };
  }, [...inputs, round]);
  return { ...state, reload: () => setRound((last) => last + 1) };
}
