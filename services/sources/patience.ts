import { AssayError } from "../../state/errors.js";

interface Patience {
  source: string;
  timeoutMs: number;
  working: () => boolean;
  /** True when nobody waits for the outcome, so that the process may end first. */
  background: boolean;
}

/** Waits for a source, and gives up once a whole `timeoutMs` has passed in which it was not `working`. */
export async function patiently<T>(work: Promise<T>, { source, timeoutMs, working, background }: Patience): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  const silence = new Promise<never>((_, reject) => {
    timer = setInterval(() => {
      if (working()) return;
      const message = `${source} did not answer within ${timeoutMs / 1000} s. Try again, or raise AGENT_TIMEOUT_MS.`;
      reject(new AssayError("timeout", message));
    }, timeoutMs);
    if (background) timer.unref();
  });
  try {
    return await Promise.race([work, silence]);
  } finally {
    clearInterval(timer);
  }
}
