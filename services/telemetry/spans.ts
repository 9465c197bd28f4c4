import { type Context, context, ROOT_CONTEXT, SpanStatusCode, trace } from "@opentelemetry/api";
import { parseTraceParent } from "@opentelemetry/core";
import { AssayError } from "../../state/errors.js";
import type { Settings } from "../../state/settings.js";
import { isLoopback } from "../http/address.js";
import { attributesAtEnd, describe } from "./attributes.js";
import type { Ended, Operation } from "./operation.js";

export interface OpenSpan {
  context: Context;
  /** Unset when no SDK records it. */
  traceId?: string;
  traceparent(): string | undefined;
  /** Makes it the active span, so that those of a tool or an instrumented client nest in it. */
  within<T>(work: () => T): T;
  end(ended: Ended): void;
}

export interface Spans {
  start(operation: Operation, parent?: OpenSpan): OpenSpan;
  close(): Promise<void>;
}

/** Spans go to `otlpUrl` if there is one, and otherwise to the SDK that the program has registered. */
export async function openSpans(
  { otlpUrl, offline }: Pick<Settings, "otlpUrl" | "offline">,
  onFailure: (error: unknown) => void,
): Promise<Spans> {
  const barred = otlpUrl && offline && !isLoopback(new URL(otlpUrl));
  if (barred) onFailure(new AssayError("bad_setting", "otlpUrl is not on this machine, and Assay is offline."));
  const own = otlpUrl && !barred ? (await import("./exporter.js")).exportTo(otlpUrl, onFailure) : undefined;
  return {
    start(operation, parent) {
      const { name, ...options } = describe(operation);
      const outer = parent?.context ?? contextOf(operation);
      const span = (own ?? trace).getTracer("assay-graph").startSpan(name, options, outer);
      const inner = trace.setSpan(outer, span);
      const { traceId, spanId, traceFlags } = span.spanContext();
      const valid = trace.isSpanContextValid(span.spanContext());
      return {
        context: inner,
        traceId: valid ? traceId : undefined,
        traceparent: () => (valid ? `00-${traceId}-${spanId}-0${traceFlags & 1}` : undefined),
        within: (work) => context.with(inner, work),
        end(ended) {
          span.setAttributes(attributesAtEnd(ended));
          if (ended.outcome === "error") span.setStatus({ code: SpanStatusCode.ERROR });
          span.end();
        },
      };
    },
    close: async () => own?.close(),
  };
}

function contextOf(operation: Operation): Context {
  if (!("origin" in operation && operation.origin)) return context.active();
  const remote = parseTraceParent(operation.origin.traceparent ?? "");
  return remote ? trace.setSpanContext(ROOT_CONTEXT, { ...remote, isRemote: true }) : ROOT_CONTEXT;
}
