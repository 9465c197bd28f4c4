import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { z } from "zod";
import { createAssay } from "../../src/index.js";
import { startModelServer } from "./model-server.js";

export const MODEL_NAMES = { openai: "openai:small", vertex: "vertex:gemini-small" };

export const HARVEST = `field,crop,picked_on,weight_kg
North,Apples,2025-09-01,120
North,Pears,2025-09-02,80
South,Apples,2025-09-02,200
South,Plums,2025-10-05,35
East,Pears,2025-10-06,65
`;

/** Removed when the test ends. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "assay-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function scratchFile(name, content) {
  const path = join(scratchFolder(), name);
  writeFileSync(path, content);
  return path;
}

/** On the harvest table unless `data` says otherwise. Closed when the test ends. */
export async function openAssay(options = {}) {
  const assay = await createAssay({
    home: scratchFolder(),
    data: [scratchFile("harvest.csv", HARVEST)],
    timeZone: "UTC",
    now: () => new Date("2025-11-03T12:00:00Z"),
    backoffMs: 1,
    ...options,
  });
  onTestFinished(() => assay.close());
  return assay;
}

export async function scriptedServer(provider, replies) {
  const server = await startModelServer({ provider, replies });
  for (const [name, value] of Object.entries(server.env)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  return server;
}

/** An Assay whose every question goes to a model that gives `replies`, through the provider's real client. */
export async function openWithModel(replies, { provider = "openai", ...options } = {}) {
  const { requests } = await scriptedServer(provider, replies);
  const assay = await openAssay({ modelName: MODEL_NAMES[provider], planner: "model", cacheSeconds: 0, ...options });
  return { assay, requests };
}

export const promptOf = ({ system, messages }) => [system, ...messages.map(({ content }) => content)].join("\n");

/** A planner's reply. Each step is `[tool, params, more]`; ids count from `firstId`, and the last is the result. */
export function plan(steps, { firstId = 0, ...more } = {}) {
  const written = steps.map(([tool, params = {}, rest = {}], index) => {
    return { id: firstId + index, tool, params: JSON.stringify(params), depends_on: [], fallback: "", ...rest };
  });
  return { kind: "plan", message: "", steps: written, result: written.at(-1)?.id, parts: [], replan: false, ...more };
}

export const table = (names, ...rows) => ({ table: { columns: names.map((name) => ({ name })), rows } });

/** A specialist with one tool of its own name, whose `run` is a spy. */
export function specialist(name, run, more = {}) {
  const spy = vi.fn(run);
  const tool = { name, description: `The ${name} tool.`, input: z.looseObject({}), effect: "read", run: spy, ...more };
  return Object.assign({ name, description: name, tools: [tool] }, { spy });
}

export const resultOf = (answer) => answer.data.find(({ id }) => id === answer.result);
