import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export const TAVILY_KEY = "tvly-test-0123456789abcdef";

export const page = (site, title, content, published_date = undefined) => ({
  url: `https://${site}/${title.toLowerCase().replace(/\W+/g, "-").slice(0, 30)}`,
  ...{ title, content, published_date, score: 0.9, raw_content: null },
});

export const PAGES = [
  page("daily.example", "Chip plant opens", "The plant will employ 1,200 people.", "Wed, 29 Oct 2025 09:00:00 GMT"),
  page(
    "wire.example",
    "Lab ships a small model",
    "It runs on a phone and is 40% faster.",
    "Mon, 03 Nov 2025 08:00:00 GMT",
  ),
];

/**
 * Tavily on loopback, closed when the test ends. Spread `settings` into Assay's. As the service does, it gives dates
 * only for news. `fail(kind)` takes a status, "html", "broken" or "hang", and `fail()` ends the fault.
 */
export async function startTavilyServer(pages = PAGES) {
  const requests = [];
  let fault;
  const server = createServer(async (request, response) => {
    const body = await json(request).catch(() => ({}));
    requests.push(body);
    const send = (status, reply) => response.writeHead(status).end(JSON.stringify(reply));
    const refuse = (status) => send(status, { detail: { error: `Refused for ${request.headers.authorization}` } });
    if (request.method !== "POST" || request.url !== "/search") return refuse(404);
    if (request.headers.authorization !== `Bearer ${TAVILY_KEY}`) return refuse(401);
    if (!body.query || body.query.length > 400) return refuse(400);
    if (fault === "hang") return;
    if (fault === "html") return response.end("<!doctype html><title>Sign in</title>");
    if (fault === "broken") return response.end('{"results": [{"title"');
    if (fault) return refuse(fault);
    const results = pages
      .slice(0, body.max_results ?? 5)
      .map((found) => (body.topic === "news" ? found : { ...found, published_date: undefined }));
    send(200, { query: body.query, answer: null, images: [], results, response_time: 0.1 });
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const url = `http://127.0.0.1:${server.address().port}`;
  const fail = (kind = undefined) => {
    fault = kind;
  };
  return { url, settings: { tavilyUrl: url, tavilyKey: TAVILY_KEY }, requests, fail };
}
