import { ExportResultCode } from "@opentelemetry/core";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { defaultResource, detectResources, envDetector, resourceFromAttributes } from "@opentelemetry/resources";
import { BatchSpanProcessor, type SpanExporter, TracerProvider } from "@opentelemetry/sdk-trace";
import { routeAt } from "../http/address.js";

/** For one batch, with its retries, and so the longest that a dead collector delays `close`. */
const TIMEOUT_MS = 2000;

/** A provider of Assay's own. It is never registered, so it takes no other library's spans. */
export function exportTo(otlpUrl: string, onFailure: (error: unknown) => void) {
  const otlp = new OTLPTraceExporter({ url: routeAt(otlpUrl, "/v1/traces").href, timeoutMillis: TIMEOUT_MS });
  const exporter: SpanExporter = {
    export: (spans, done) =>
      otlp.export(spans, ({ error }) => {
        if (error) onFailure(error);
        // Reported, so the SDK need not throw it out of `close`.
        done({ code: ExportResultCode.SUCCESS });
      }),
    shutdown: () => otlp.shutdown(),
  };
  const provider = new TracerProvider({
    resource: defaultResource()
      .merge(resourceFromAttributes({ "service.name": "assay" }))
      .merge(detectResources({ detectors: [envDetector] })),
    spanProcessors: [new BatchSpanProcessor({ exporter })],
  });
  return { getTracer: (name: string) => provider.getTracer(name), close: () => provider.shutdown().catch(onFailure) };
}
