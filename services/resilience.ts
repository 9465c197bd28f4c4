import {
  BrokenCircuitError,
  type CircuitBreakerPolicy,
  ConsecutiveBreaker,
  circuitBreaker,
  ExponentialBackoff,
  handleWhen,
  retry,
  TaskCancelledError,
  TimeoutStrategy,
  timeout,
} from "cockatiel";
import { AssayError, LastingOutage } from "../state/errors.js";
import type { Settings } from "../state/settings.js";

const passing = handleWhen(
  (error) =>
    error instanceof AssayError && !(error instanceof LastingOutage) && ["unavailable", "timeout"].includes(error.code),
);

type Limits = Pick<Settings, "timeoutMs" | "maxAttempts" | "backoffMs" | "breakerFailures" | "breakerResetMs">;

/** Tries again after `unavailable` and `timeout`. It sets no time limit, so an outside call goes through `Resilience`. */
export const retrying = ({ maxAttempts, backoffMs }: Pick<Limits, "maxAttempts" | "backoffMs">) =>
  retry(passing, { maxAttempts: maxAttempts - 1, backoff: new ExponentialBackoff({ initialDelay: backoffMs }) });

interface CallOptions {
  signal?: AbortSignal;
  /** False for a call that may have taken effect although it failed. */
  repeatable?: boolean;
  onRetry?: () => void;
}

/** The one layer of time limits, retries and breakers, for tools and models alike. Each service has its own breaker. */
export class Resilience {
  private readonly breakers = new Map<string, CircuitBreakerPolicy>();

  constructor(private readonly limits: Limits) {}

  /** Tries again after `unavailable` and `timeout`. A call that fails all its tries is one failure to the breaker. */
  async call<T>(service: string, work: (signal: AbortSignal) => T | Promise<T>, options: CallOptions = {}): Promise<T> {
    const { signal, repeatable = true, onRetry } = options;
    const { maxAttempts, backoffMs, breakerResetMs } = this.limits;
    const retries = retrying({ maxAttempts: repeatable ? maxAttempts : 1, backoffMs });
    if (onRetry) retries.onRetry(onRetry);
    try {
      return await this.breaker(service).execute(() => retries.execute(() => this.once(service, work, signal), signal));
    } catch (error) {
      if (!(error instanceof BrokenCircuitError)) throw error;
      const wait = `${breakerResetMs / 1000} s`;
      throw new AssayError("unavailable", `${service} keeps failing, so it is left alone for ${wait}. Try again then.`);
    }
  }

  private async once<T>(service: string, work: (signal: AbortSignal) => T | Promise<T>, signal?: AbortSignal) {
    const { timeoutMs } = this.limits;
    try {
      signal?.throwIfAborted();
      const limit = timeout(timeoutMs, { strategy: TimeoutStrategy.Aggressive, abortOnReturn: false });
      return await limit.execute(async (attempt) => work(attempt.signal), signal);
    } catch (error) {
      if (signal?.aborted) throw new AssayError("cancelled", `The call to ${service} was cancelled.`, { cause: error });
      if (!(error instanceof TaskCancelledError)) throw error;
      const message = `${service} did not answer within ${timeoutMs / 1000} s. Try again, or raise AGENT_TIMEOUT_MS.`;
      throw new AssayError("timeout", message, { cause: error });
    }
  }

  private breaker(service: string): CircuitBreakerPolicy {
    const { breakerFailures, breakerResetMs } = this.limits;
    const breaker =
      this.breakers.get(service) ??
      circuitBreaker(passing, { halfOpenAfter: breakerResetMs, breaker: new ConsecutiveBreaker(breakerFailures) });
    this.breakers.set(service, breaker);
    return breaker;
  }
}
