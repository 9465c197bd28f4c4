import { setTimeout as delay } from "node:timers/promises";
import pLimit from "p-limit";
import { LastingOutage } from "../../state/errors.js";
import type { Service, WebReply } from "../../state/web.js";

/** Keeps one service's rate limit, for all runs of this process. */
export class Lane {
  private readonly limit;
  private spacingMs: number;
  private lastStart = -Infinity;
  private pausedUntil = 0;

  constructor(
    private readonly service: Service,
    /** A service that asks for a longer pause is reported, not waited for. */
    private readonly patienceMs: number,
  ) {
    this.limit = pLimit(service.concurrency ?? 1);
    this.spacingMs = service.spacingMs ?? 0;
  }

  send(request: () => Promise<WebReply>, signal: AbortSignal): Promise<WebReply> {
    return this.limit(async () => {
      for (let wait = this.wait(); wait > 0; wait = this.wait()) await delay(wait, undefined, { signal });
      signal.throwIfAborted();
      this.lastStart = performance.now();
      const reply = await request();
      this.learn(reply);
      return reply;
    });
  }

  private wait(): number {
    const pause = this.pausedUntil - performance.now();
    if (pause <= this.patienceMs) return Math.max(pause, this.lastStart + this.spacingMs - performance.now());
    const seconds = Math.ceil(pause / 1000);
    throw new LastingOutage(`${this.service.name} is limiting requests (HTTP 429). Try again in ${seconds} s.`);
  }

  private learn({ status, headers }: WebReply): void {
    const { spacingMs, concurrency } = this.service.limitsOf?.(headers) ?? {};
    this.spacingMs = spacingMs ?? this.spacingMs;
    this.limit.concurrency = concurrency ?? this.limit.concurrency;
    const after = status === 429 ? headers.get("retry-after") : null;
    const pause = after === null ? 0 : Number(after) * 1000 || Date.parse(after) - Date.now();
    if (pause > 0) this.pausedUntil = performance.now() + pause;
  }
}
