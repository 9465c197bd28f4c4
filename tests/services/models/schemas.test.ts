import { describe, expect, it } from "vitest";
import { z } from "zod";
import { PlannerReply } from "../../../nodes/supervisor/model/reply.js";
import { startModelServer } from "../../support/model-server.js";
import { NAMES, PROVIDERS, REQUEST, setUp } from "./set-up.js";

const nodesOf = (node) => [
  node,
  ...[...Object.values(node.properties ?? {}), ...(node.anyOf ?? []), node.items ?? []].flat().flatMap(nodesOf),
];

async function exchange(provider, schema, reply) {
  const server = await startModelServer({ provider, replies: [reply] });
  const parsed = await setUp({ modelName: NAMES[provider] }, server.env).model.json(REQUEST, schema, "reply");
  const sent = server.requests[0].schema;
  const own = provider === "vertex" ? ["nullable", "propertyOrdering"] : ["additionalProperties"];
  const allowed = ["type", "description", "enum", "anyOf", "items", "properties", "required", ...own];
  const foreign = nodesOf(sent ?? {})
    .flatMap(Object.keys)
    .filter((keyword) => !allowed.includes(keyword));
  return { parsed, sent, foreign };
}

describe.each(PROVIDERS)("schemas sent to %s", (provider) => {
  it("keep every field of the planner's reply, and read null as left out", async () => {
    const step = { id: 0, tool: "roll", params: '{"sides":6}', depends_on: null, fallback: null };
    const reply = { kind: "plan", message: null, steps: [step], result: null, parts: null, replan: null };
    const { parsed, sent, foreign } = await exchange(provider, PlannerReply, reply);
    expect(foreign).toEqual([]);
    expect(sent.required).toEqual(Object.keys(PlannerReply.shape));
    const steps = nodesOf(sent).find(({ properties }) => properties?.tool);
    expect(steps.required).toEqual(Object.keys(step));
    expect(nodesOf(steps.properties.params).map(({ type }) => type)).toContain("string");
    expect(parsed.value).toMatchObject({ steps: [{ ...step, depends_on: [], fallback: "" }], parts: [], result: null });
  });

  it("hold no const, oneOf or bound from an imported JSON Schema", async () => {
    const imported = z.fromJSONSchema({
      type: "object",
      properties: {
        version: { type: "string", const: "v2" },
        limit: {
          oneOf: [
            { type: "integer", exclusiveMinimum: 0 },
            { type: "string", enum: ["all"] },
          ],
        },
        link: { type: "string", format: "uri" },
      },
      required: ["version", "limit"],
      additionalProperties: false,
    });
    const { parsed, sent, foreign } = await exchange(provider, imported, { version: "v2", limit: "all", link: null });
    expect(foreign).toEqual([]);
    expect(sent.properties.version.enum).toEqual(["v2"]);
    expect(parsed.value).toEqual({ version: "v2", limit: "all" });
  });

  it("are left to the prompt when an object is open, which no provider can enforce", async () => {
    const open = z.fromJSONSchema({ type: "object", properties: { size: { type: "number", exclusiveMinimum: 0 } } });
    const { parsed, sent } = await exchange(provider, open, { size: 1, more: true });
    expect(sent).toBeUndefined();
    expect(parsed.value).toEqual({ size: 1, more: true });
  });
});
