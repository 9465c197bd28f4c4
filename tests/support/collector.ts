import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

const plain = (value) => value.arrayValue?.values.map(plain) ?? Object.values(value)[0];
const attributesOf = ({ attributes }) => Object.fromEntries(attributes.map(({ key, value }) => [key, plain(value)]));

/** An OTLP/HTTP collector on loopback, which answers with `status`. Closed when the test ends. */
export async function startCollector({ status = 200 } = {}) {
  const [spans, paths] = [[], []];
  const server = createServer(async (request, response) => {
    paths.push(request.url);
    for (const { resource, scopeSpans } of (await json(request)).resourceSpans) {
      const service = attributesOf(resource)["service.name"];
      for (const span of scopeSpans.flatMap((scope) => scope.spans))
        spans.push({ ...span, service, attributes: attributesOf(span), failed: span.status.code === 2 });
    }
    response.writeHead(status, { "content-type": "application/json", connection: "close" }).end("{}");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => void server.close();
  onTestFinished(close);
  return { url: `http://127.0.0.1:${server.address().port}`, spans, paths, close };
}

/** Each span as the names from its root down to it, sorted. A failed one ends in "!". */
export function lineages(spans) {
  const lineage = (span) => {
    const parent = spans.find(({ spanId }) => spanId === span.parentSpanId);
    return parent ? `${lineage(parent)} > ${span.name}` : span.name;
  };
  return spans.map((span) => lineage(span) + (span.failed ? "!" : "")).sort();
}
