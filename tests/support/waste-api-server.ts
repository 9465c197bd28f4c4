import { once } from "node:events";
import http from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { Kind, NAMES, RECORDS } from "../../state/waste.js";

const UNLIMITED = ["facilities", "contaminants", "inspections"];
const UNDELETABLE = ["shipment_compositions", "shipment_loads"];
const EXACT = ["facility_id", "shipment_id", "status", "type", "risk_level", "detected_by", "matches_contract"];
const SEED = { id: "seed", name: "Seed Works", location: "Seedham", type: "sorting", capacity_tons: 5 };

const failure = (status, message) => [status, { success: false, error: { message } }];

function passes(record, [name, value]) {
  if (name === "location") return new RegExp(value, "i").test(record.location);
  if (name === "end_date") return false;
  return !EXACT.includes(name) || String(record[name]) === value;
}

/**
 * The older waste API, faults included: lists stop at 100 unless told otherwise and have no offset or total; filters
 * take one value, or are ignored, broken or regular expressions; a shipment has no producer; two kinds have no DELETE;
 * and a reset needs no confirmation and reseeds. `cap` cuts every list short whatever the limit, and `intercept` may
 * answer a request first, with `[status, body, headers]`. It closes when the test ends.
 */
export async function startOlderApi({ cap = Infinity, filters = true, intercept = undefined } = {}) {
  const tables = Object.fromEntries(Kind.options.map((kind) => [kind, new Map()]));
  const requests = [];

  function kept(kind, body) {
    const known = ([field]) => field in RECORDS[kind].shape && !(kind === "shipments" && field === "producer_id");
    return Object.fromEntries(Object.entries(body).filter(known));
  }

  function list(kind, query) {
    const limit = UNLIMITED.includes(kind) ? Infinity : Number(query.get("limit") ?? 100);
    const matches = (record) => !filters || [...query].every((filter) => passes(record, filter));
    const data = [...tables[kind].values()].filter(matches).slice(0, Math.min(limit, cap));
    return [200, { success: true, data, count: data.length }];
  }

  function answer({ method, url, body }) {
    const [, prefix, route, part] = url.pathname.split("/");
    if (url.pathname === "/api/analytics/contamination-rate")
      return [200, { success: true, data: { total_shipments: tables.shipments.size } }];
    if (method === "POST" && url.pathname === "/api/reset") {
      for (const table of Object.values(tables)) table.clear();
      tables.facilities.set(SEED.id, SEED);
      return [200, { success: true, data: { facilities: 1 } }];
    }
    const kind = Kind.options.find((one) => NAMES[one].route === route);
    if (prefix !== "api" || !kind || (method === "DELETE" && UNDELETABLE.includes(kind)))
      return [404, `<pre>Cannot ${method} ${url.pathname}</pre>`];
    const table = tables[kind];
    if (!part && method === "GET") return list(kind, url.searchParams);
    if (!part) {
      if (table.has(body.id)) return failure(409, "Duplicate id");
      table.set(body.id, kept(kind, body));
      return [201, { success: true, data: table.get(body.id), message: "Created" }];
    }
    const id = decodeURIComponent(part);
    if (!table.has(id)) return failure(404, "Not found");
    if (method === "PUT") table.set(id, { ...table.get(id), ...kept(kind, body) });
    if (method === "DELETE") table.delete(id);
    return [200, { success: true, data: table.get(id) }];
  }

  const server = http.createServer(async (incoming, outgoing) => {
    const sent = await text(incoming);
    const { method, headers } = incoming;
    const request = { method, headers, url: new URL(incoming.url, "http://127.0.0.1"), body: sent && JSON.parse(sent) };
    requests.push(request);
    const [status, body, more] = (await intercept?.(request)) ?? answer(request);
    outgoing.writeHead(status, more).end(typeof body === "string" ? body : JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  function close() {
    server.close();
    server.closeAllConnections();
  }

  onTestFinished(close);
  return { url: `http://127.0.0.1:${server.address().port}`, tables, requests, close };
}
