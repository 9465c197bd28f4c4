import { AsyncLocalStorage } from "node:async_hooks";
import type { Answer } from "../../state/answer.js";
import type { Settings } from "../../state/settings.js";
import {
  type Ended,
  type Facts,
  factsOfAnswer,
  factsOfError,
  type Operation,
  type Origin,
  type RunInfo,
  type Whereabouts,
} from "./operation.js";
import type { OpenSpan, Spans } from "./spans.js";

export type { Origin, RunInfo };

/** Where the OpenTelemetry API keeps a program's SDK. Without one the API does nothing, and is not worth loading. */
const REGISTERED_SDK = Symbol.for("opentelemetry.js.api.1");

export interface Listener {
  ended(operation: Ended): void;
  problem?(what: string, error: unknown, where: Whereabouts): void;
}

/** An operation under way. */
export interface Begun {
  /** Whatever `work` begins is a part of this operation. */
  within<T>(work: () => T): T;
  end(facts: Facts): void;
}

/** Tells spans, and in the server logs and metrics, of each request, run, node, tool call and model call. */
export class Telemetry {
  private readonly scope = new AsyncLocalStorage<{ where: Whereabouts; span?: OpenSpan; inRun: boolean }>();
  private readonly listeners: Listener[] = [];
  private spans?: Promise<Spans>;

  constructor(private readonly settings: Settings) {}

  /** False while nobody would be told, so that observing costs nothing. */
  get watched(): boolean {
    return this.listeners.length > 0 || this.traces;
  }

  get inRun(): boolean {
    return this.scope.getStore()?.inRun ?? false;
  }

  listen(listener: Listener): void {
    this.listeners.push(listener);
  }

  /** The request that is being served, if any. */
  origin(): Origin | undefined {
    const { where, span } = this.scope.getStore() ?? {};
    return where?.requestId ? { requestId: where.requestId, traceparent: span?.traceparent() } : undefined;
  }

  /** Surrounds one attempt at a run. */
  run(info: RunInfo, work: () => Promise<Answer>): Promise<Answer> {
    return this.observe({ kind: "run", ...info }, work, factsOfAnswer);
  }

  /** `work` may add to `facts` as it goes, which are then kept even if it throws. */
  async observe<T>(operation: Operation, work: (facts: Facts) => Promise<T>, read?: (result: T) => Facts): Promise<T> {
    const facts: Facts = {};
    if (!this.watched) return work(facts);
    const begun = await this.begin(operation);
    try {
      const result = await begun.within(() => work(facts));
      Object.assign(facts, read?.(result));
      return result;
    } catch (error) {
      Object.assign(facts, factsOfError(error, operation));
      throw error;
    } finally {
      begun.end(facts);
    }
  }

  async begin(operation: Operation): Promise<Begun> {
    const origin = "origin" in operation ? operation.origin : undefined;
    // A run that waited its turn is started by the run before it, and is no part of that one.
    const outer = origin ? undefined : this.scope.getStore();
    const span = this.traces ? (await this.openSpans()).start(operation, outer?.span) : undefined;
    const where: Whereabouts = {
      ...outer?.where,
      ...(origin && { requestId: origin.requestId }),
      ...(operation.kind === "run" && { runId: operation.id }),
      ...(operation.kind === "node" && { node: operation.node }),
      traceId: span?.traceId,
    };
    const scope = { where, span, inRun: operation.kind !== "request" };
    const started = performance.now();
    return {
      within: (work) => this.scope.run(scope, span ? () => span.within(work) : work),
      end: (facts) => {
        const seconds = (performance.now() - started) / 1000;
        const ended: Ended = { ...where, ...operation, ...facts, outcome: facts.outcome ?? "ok", seconds };
        span?.end(ended);
        for (const listener of this.listeners) listener.ended(ended);
      },
    };
  }

  /** A failure that is not the caller's fault. */
  error(what: string, error: unknown): void {
    for (const listener of this.listeners) listener.problem?.(what, error, this.scope.getStore()?.where ?? {});
  }

  /** Sends the spans that still wait. */
  async close(): Promise<void> {
    await (await this.spans)?.close();
    // Node visits every enabled storage for each promise that the process makes.
    this.scope.disable();
  }

  private get traces(): boolean {
    return this.settings.otlpUrl !== undefined || REGISTERED_SDK in globalThis;
  }

  private openSpans(): Promise<Spans> {
    // A batch holds many requests' spans, so its failure belongs to none of them.
    const onFailure = (error: unknown) => {
      for (const listener of this.listeners) listener.problem?.("Spans were not exported", error, {});
    };
    this.spans ??= import("./spans.js").then(({ openSpans }) => openSpans(this.settings, onFailure));
    return this.spans;
  }
}
