import { afterAll, beforeEach, describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { guardedApp } from "../../../src/server/guarded.js";
import { wasteRoutes } from "../../../src/server/waste/index.js";
import { ROUTES } from "../../../src/server/waste/routes.js";
import { NAMES } from "../../../state/waste.js";
import { idsOf, many, openRecords, USUAL } from "../../support/waste-tools.js";

const { context, fill, close, audit } = await openRecords();
const onError = vi.fn();
afterAll(close);
beforeEach(() => fill());

function client(options = {}, records = context) {
  const app = guardedApp({ loopback: true, serveKeys: [], allowedHosts: [], onError, ...options });
  app.route("/", wasteRoutes(records, { keyed: "serveKey" in options }));
  return async (request, body, headers) => {
    const [method, path] = request.split(" ");
    const response = await app.request(path, {
      method,
      headers,
      body: typeof body === "string" ? body : JSON.stringify(body),
    });
    const isJson = response.headers.get("content-type").includes("json");
    return [response.status, await (isJson ? response.json() : response.text())];
  };
}
const send = client();
const refusal = (status, words) => [status, { success: false, error: { message: expect.stringContaining(words) } }];

test.each(Object.entries(USUAL))("%s can be created, read, changed and listed", async (kind, usual) => {
  const { route, label } = NAMES[kind];
  const data = { ...usual, id: "a/b 100%" };
  const one = `/api/${route}/${encodeURIComponent(data.id)}`;
  const done = (verb) => `${verb} ${label} ${data.id}.`;
  expect(await send(`POST /api/${route}`, data)).toEqual([201, { success: true, data, message: done("Created") }]);
  expect(await send(`POST /api/${route}`, data)).toEqual(refusal(409, "already exists"));
  expect(await send(`GET ${one}`)).toEqual([200, { success: true, data }]);
  expect(await send(`PUT ${one}`, data)).toEqual([200, { success: true, data, message: done("Updated") }]);
  expect(await send(`GET /api/${route}/`)).toEqual([
    200,
    { success: true, data: [usual, data], count: 2, complete: true },
  ]);
  const deleted = [200, { success: true, message: done("Deleted") }];
  expect(await send(`DELETE ${one}`)).toEqual(kind.startsWith("shipment_") ? refusal(404, "no route") : deleted);
});

test("an update changes the named fields, null removes one, and the audit log names the route", async () => {
  const { carrier: _, ...kept } = USUAL.shipments;
  const [, { data }] = await send("PUT /api/shipments/lot", { status: "rejected", carrier: null });
  expect(data).toEqual({ ...kept, status: "rejected" });
  expect(await audit.find({}, 1)).toMatchObject([{ action: "update", id: "lot", route: "rest", user: "local" }]);
});

test.each([
  ["shipments?status=pending,rejected", ["a", "b"]],
  ["shipments?status=pending&status=delivered", ["lot", "a"]],
  ["shipments?facility_id=yard,7&has_contaminants=false&limit=2", ["lot", "a"]],
  ["shipments?carrier=Barge,%20Sons%20%26%20Co&status=delivered", ["lot"]],
  ["contracts?waste_type=150101&end_date=2025-06-30", ["deal"]],
  ["waste-producers?max_contracts=0", []],
])("reads the query of %s", async (path, ids) => {
  await fill({
    shipments: [
      { id: "a", status: "pending" },
      { id: "b", status: "rejected" },
    ],
  });
  expect(idsOf((await send(`GET /api/${path}`))[1].data)).toEqual(ids);
});

test("a list stops where existing clients expect, and says so", async () => {
  await fill({ shipments: many(100), facilities: many(100) });
  expect((await send("GET /api/shipments"))[1]).toMatchObject({ count: 100, complete: false });
  expect((await send("GET /api/shipments?limit=500000"))[1]).toMatchObject({ count: 101, complete: true });
  expect((await send("GET /api/facilities"))[1]).toMatchObject({ count: 101, complete: true });
});

test.each([
  ["GET /api/shipments?colour=red", undefined, 400, "Unknown parameter colour"],
  ["GET /api/shipments?limit=0", undefined, 400, "limit: Too small"],
  ["GET /api/facilities?min_capacity=", undefined, 400, "min_capacity"],
  ["GET /api/analytics/risk-trends?days=soon", undefined, 400, "days"],
  ["GET /api/shipments/nothing", undefined, 404, 'no shipment "nothing"'],
  ["PUT /api/shipments/nothing", {}, 404, 'no shipment "nothing"'],
  ["PUT /api/shipments/lot", { id: "other" }, 400, "id cannot be changed"],
  ["PUT /api/shipments/lot", { weight_kg: -1 }, 400, "weight_kg"],
  ["PUT /api/shipments/lot", [], 400, "must be an object"],
  ["POST /api/shipments", "{id:", 400, "not valid JSON"],
  ["POST /api/shipments", undefined, 400, "must be an object"],
  ["DELETE /api/shipments/lot", undefined, 409, "refers to it"],
  ["GET /api/pallets", undefined, 404, "no route GET /api/pallets"],
])("%s with %j is a %i", async (request, body, status, words) => {
  expect(await send(request, body)).toEqual(refusal(status, words));
});

test("a request above 1 MB is refused", async () => {
  const padded = (size) => "{}".padEnd(size);
  expect(await send("PUT /api/shipments/lot", padded(2 ** 20 + 1))).toEqual(refusal(413, "1 MB"));
  expect((await send("PUT /api/shipments/lot", padded(2 ** 20)))[0]).toBe(200);
});

test("a failing store is a 500, and is reported", async () => {
  const waste = { get: () => Promise.reject(new Error("The disk is gone.")) };
  expect(await client({}, { ...context, waste })("GET /api/shipments/lot")).toEqual(refusal(500, "disk is gone"));
  expect(onError).toHaveBeenCalledOnce();
});

test("reset needs confirmation, and empties the store", async () => {
  expect(await send("POST /api/reset")).toEqual([400, { success: false, error: expect.stringContaining("confirm") }]);
  expect(await send("POST /api/reset", { confirm: true })).toMatchObject([
    200,
    { success: true, data: { shipments: 1 } },
  ]);
  expect((await send("GET /api/analytics/contamination-rate"))[1].data).toMatchObject({
    total_shipments: 0,
    contamination_rate_percent: 0,
  });
});

describe("access", () => {
  test("on loopback, another Host is refused", async () => {
    expect(await send("GET http://site.example/api/shipments")).toEqual(refusal(403, "Host"));
    expect((await send("GET http://127.0.0.1:4000/api/shipments"))[0]).toBe(200);
  });

  test("only the server's own origin is taken", async () => {
    const reset = (origin) => send("POST /api/reset", { confirm: true }, { origin });
    for (const origin of ["https://site.example", "http://localhost:3000", "null"]) {
      expect(await reset(origin)).toEqual(refusal(403, "another origin"));
    }
    expect(await reset("http://localhost")).toMatchObject([200, { data: { shipments: 1 } }]);
  });

  test("with a key set, delete, reset and every other route under /api demand it", async () => {
    const keyed = client({ serveKey: "open sesame", loopback: false });
    for (const { method, path } of ROUTES) {
      for (const headers of [{}, { authorization: "Bearer open" }]) {
        expect(await keyed(`${method.toUpperCase()} ${path}`, undefined, headers)).toEqual(refusal(401, "key"));
      }
    }
    const headers = { authorization: "Bearer open sesame" };
    expect((await keyed("GET http://site.example/api/shipments", undefined, headers))[0]).toBe(200);
    expect((await keyed("GET /swagger.json"))[1].security).toEqual([{ key: [] }]);
  });
});

test("every reply to a read is as /swagger.json describes it", async () => {
  const [, { paths }] = await send("GET /swagger.json");
  const operations = Object.values(paths).flatMap(Object.values);
  expect(new Set(operations.map(({ operationId }) => operationId)).size).toBe(43);
  for (const [path, { get }] of Object.entries(paths).filter(([, methods]) => methods.get)) {
    const [status, reply] = await send(`GET ${path.replace("{id}", USUAL[get.operationId.replace(/_get$/, "")]?.id)}`);
    expect(status).toBe(200);
    expect(z.fromJSONSchema(get.responses[200].content["application/json"].schema).parse(reply)).toEqual(reply);
  }
});

test("/api-docs shows every route, and loads nothing", async () => {
  const [, page] = await send("GET /api-docs");
  for (const { method, path } of ROUTES)
    expect(page).toContain(`${method.toUpperCase()} ${path.replace(":id", "{id}")}<`);
  expect(page).toContain("pending | in_transit | delivered | rejected");
  expect(page).not.toMatch(/<script|<link|src=|https?:|undefined/);
});
