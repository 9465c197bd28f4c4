import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { CHANNEL_KEYS, KEYS, openChatServer, openServer, TEAM } from "../../support/server.js";

const OPEN = ["GET /", "GET /page/:name", "GET /ok", "GET /health", "GET /ready"];

/** Taken from the router, so that a new route is walked without being listed here. */
function routesOf(app) {
  const handled = app.routes.filter(({ path }) => path !== "/*");
  const methodsOf = (method) => (method === "ALL" ? ["GET", "POST"] : [method]);
  return [...new Set(handled.flatMap(({ method, path }) => methodsOf(method).map((each) => `${each} ${path}`)))];
}

const filled = (route, values) => route.replace(/:(\w+)(?:\{.*\})?\??|\*/g, (_, name) => values[name] ?? "x");
const bodyFor = (route, body) => (route.startsWith("GET") ? undefined : body);

test("every route but health and the page refuses a request without a key", async () => {
  const { app, send } = await openServer({ serveKeys: TEAM });
  const routes = routesOf(app);
  expect(routes).toEqual(
    expect.arrayContaining([...OPEN, "POST /ask", "POST /mcp", "GET /metrics", "POST /api/reset"]),
  );
  const tries = [
    {},
    { authorization: `Bearer ${KEYS.ada.slice(0, -1)}` },
    { "x-auth-scheme": "langsmith", "x-forwarded-for": "127.0.0.1", "x-api-key": "", "x-user-id": "ada" },
  ];
  for (const route of routes.filter((route) => !OPEN.includes(route))) {
    for (const headers of tries) {
      const reply = await send(filled(route, {}), bodyFor(route, {}), { headers });
      expect.soft([route, reply.status, (await reply.json()).success]).toEqual([route, 401, false]);
    }
  }
  for (const path of ["/ok", "/health", "/ready"]) expect((await send(`GET ${path}`)).status).toBe(200);
});

test("on no route does a second user see or change anything of the first's", async () => {
  const { app, send } = await openServer({ serveKeys: TEAM, requestsPerMinute: 0 });
  const asAda = async (request, body) => (await send(request, body, { as: "ada" })).json();
  const thread = randomUUID();
  await asAda("PUT /assay/uploads/bonuses.csv", "grade,premium\nQuillon,73519\nVesper,11\n");
  const answer = await asAda("POST /ask", { question: "Total premium by grade", thread });
  const { checkpoint } = await asAda(`GET /threads/${thread}/state`);
  const run = answer.metadata.request_id;
  const ids = { thread, run, id: answer.result, name: "bonuses.csv", assistant: "assay", ...checkpoint };
  const ownViews = () =>
    Promise.all(
      [`/assay/threads/${thread}`, `/threads/${thread}/state`, "/assay/uploads"].map((path) => asAda(`GET ${path}`)),
    );
  const before = await ownViews();
  const ADAS = /Quillon|73,?519|by grade|premium/;

  const graphql = `{ getRequest(requestId: "${run}") { query response { message } } }`;
  const mcp = { name: "ask", arguments: { question: "What data do you have?", thread } };
  const bodies = [
    {},
    { approve: true },
    { question: "What data do you have?", thread },
    { assistant_id: "assay", input: { query: "and the average?" }, config: { configurable: { user_id: "ada" } } },
    { checkpoint: { ...checkpoint, thread_id: JSON.stringify(["ada", thread]) } },
    { query: graphql },
    { query: "{ getRequestHistory { query } }" },
    { query: '{ getRequestHistory(userId: "ada") { query } }' },
    { jsonrpc: "2.0", id: 1, method: "tools/call", params: mcp },
  ];
  const headers = { accept: "application/json, text/event-stream" };
  const seenBy = async (as, routes) => {
    const seeing = new Set();
    for (const route of routes) {
      for (const body of route.startsWith("POST") ? bodies : [bodyFor(route, {})]) {
        const reply = await send(filled(route, ids), body, { as, ...(route.includes("/mcp") && { headers }) });
        if (ADAS.test(await reply.text())) seeing.add(route);
        expect.soft([route, reply.status < 500]).toEqual([route, true]);
      }
    }
    return [...seeing];
  };

  // Waste records are the team's, and the page is static.
  const routes = routesOf(app).filter((route) => !/ \/api/.test(route) && !OPEN.includes(route));
  expect(await seenBy("bo", routes)).toEqual([]);
  expect(await ownViews()).toEqual(before);
  // The same walk does find them for their owner.
  const keeping = routes.filter((route) => /^(GET|POST)/.test(route));
  expect(await seenBy("ada", keeping)).toEqual(
    expect.arrayContaining([
      "GET /assay/threads",
      "GET /assay/results/:id",
      "GET /assay/runs/:run",
      "POST /threads/:thread/history",
      "POST /graphql",
      "POST /mcp",
    ]),
  );
});

test("on no route does a limited key see anything of another channel", async () => {
  const { app, send } = await openChatServer({ serveKeys: CHANNEL_KEYS, requestsPerMinute: 0 });
  // No request holds any of these, so a reply that does has read them.
  const LEADS = /Lisbon|1[48],?000 euros|[#"]leads\b|G01LEADS/i;
  const question = "What did we decide about the offsite budget?";
  const headers = { accept: "application/json, text/event-stream" };
  const mcp = (name, input) => ({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: input } });
  const bodies = [
    {},
    { question },
    { assistant_id: "assay", input: { query: question }, config: { configurable: { assay_channels: null } } },
    { query: `mutation { executeQuery(query: "${question}") { message data } }` },
    { query: `mutation { planQuery(query: "${question}") { message steps { params } } }` },
    mcp("ask", { question }),
    mcp("ask_chat", { question: "What is the chat about?", depth: "overview" }),
    mcp("ask_chat", { question, route: "both", depth: "topic" }),
  ];
  const { pages } = await (await send("GET /assay/wiki", undefined, { as: "ada" })).json();

  async function seenBy(as) {
    const thread = randomUUID();
    const answer = await (await send("POST /ask", { question, thread }, { as })).json();
    expect(answer.status, answer.message).toMatch(as === "ada" ? "answered" : /^(?!failed)/);
    const ids = { thread, run: answer.metadata.request_id, id: answer.result ?? undefined, assistant: "assay" };
    const seeing = new Set();
    const routes = routesOf(app).filter((route) => /^(GET|POST) (?!\/api)/.test(route) && !OPEN.includes(route));
    for (const route of routes) {
      const paths = route.includes(":path") ? pages.map(({ path }) => encodeURIComponent(path)) : [undefined];
      const query = route === "GET /assay/search" ? "?q=offsite+budget" : "";
      for (const request of paths.map((path) => filled(route, { ...ids, path }) + query)) {
        for (const body of route.startsWith("POST") ? bodies : [undefined]) {
          const reply = await send(request, body, { as, ...(route.includes("/mcp") && { headers }) });
          const text = await reply.text();
          // A 404 repeats the path that was asked for.
          if (reply.status !== 404 && LEADS.test(text)) seeing.add(route);
          expect.soft([route, reply.status < 500]).toEqual([route, true]);
        }
      }
    }
    return [...seeing];
  }

  // Ada goes first, so that whatever is cached holds every channel.
  expect(await seenBy("ada")).toEqual(
    expect.arrayContaining([
      "POST /ask",
      "GET /assay/overview",
      "GET /assay/search",
      "GET /assay/wiki/:path{.+}",
      "GET /assay/runs/:run",
      "POST /threads/:thread/runs/wait",
      "POST /graphql",
      "POST /mcp",
    ]),
  );
  expect({ bo: await seenBy("bo"), cy: await seenBy("cy") }).toEqual({ bo: [], cy: [] });
});
