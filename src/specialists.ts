import { existsSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { z } from "zod";
import { calculator } from "../nodes/specialists/calculator/index.js";
import { db } from "../nodes/specialists/db/index.js";
import { dice } from "../nodes/specialists/dice/index.js";
import { knowledge } from "../nodes/specialists/knowledge/index.js";
import { literature } from "../nodes/specialists/literature/index.js";
import { mcpSpecialists } from "../nodes/specialists/mcp/index.js";
import { memories } from "../nodes/specialists/memories/index.js";
import { research } from "../nodes/specialists/research/index.js";
import { sensors } from "../nodes/specialists/sensors/index.js";
import { team } from "../nodes/specialists/team/index.js";
import { travel } from "../nodes/specialists/travel/index.js";
import { waste } from "../nodes/specialists/waste/index.js";
import { weather } from "../nodes/specialists/weather/index.js";
import type { Services } from "../services/runtime.js";
import { AssayError, faultOf } from "../state/errors.js";
import { State } from "../state/graph-state.js";
import { Effect } from "../state/plan.js";
import type { Specialist } from "../state/specialist.js";

/** By the name of their node. */
export const BUILT_IN: Record<string, (services: Services) => Specialist> = {
  memories,
  db: () => db,
  travel,
  waste,
  sensors: () => sensors,
  team,
  weather: () => weather,
  literature: () => literature,
  calculator: () => calculator,
  dice: () => dice,
  knowledge,
  research,
};

const CORE_NODES = ["recall", "supervisor", "approval", "analyzer", "summarizer", "verifier", "retry", "respond"];

const RESERVED = [...CORE_NODES, ...Object.keys(State.shape)];

/** Unlike a user's specialist, a server is not meant to replace a built-in one of its name. */
const serversOf = (settings: Services["settings"]) => mcpSpecialists(settings, [...RESERVED, ...Object.keys(BUILT_IN)]);

const Name = z.string().regex(/^[A-Za-z][\w-]*$/, "Use letters, digits, _ and -, starting with a letter");
const Callable = z.custom((value) => typeof value === "function", "Expected a function");

const Tool = z
  .object({
    name: Name,
    description: z.string(),
    input: z.object({ safeParse: Callable }, "Expected a zod schema"),
    effect: Effect,
    run: Callable,
    preview: Callable.optional(),
  })
  .refine((tool) => tool.effect !== "write" || tool.preview, "A write needs a preview function");

/** What the compiler would have caught, for specialists written in JavaScript. */
const Declaration = z.object({
  name: Name,
  description: z.string(),
  tools: z.preprocess((tools) => (typeof tools === "function" ? [] : tools), z.array(Tool)),
});

/** A user's specialist takes the place of a built-in one of its name, so that a new built-in one breaks nothing. */
export async function withBuiltIns(given: (Specialist | string)[], services: Services): Promise<Specialist[]> {
  const own = await checked([...given, ...serversOf(services.settings)]);
  const left = Object.entries(BUILT_IN).filter(([builtIn]) => !own.some(({ name }) => name === builtIn));
  return [...own, ...left.map(([, make]) => make(services))];
}

/** The names of the nodes that `withBuiltIns` would give. */
export async function namesWith(settings: Services["settings"]): Promise<string[]> {
  const own = await checked([...settings.specialists, ...serversOf(settings)]);
  return [...new Set([...own.map(({ name }) => name), ...Object.keys(BUILT_IN)])];
}

async function checked(given: (Specialist | string)[]): Promise<Specialist[]> {
  const own = await Promise.all(given.map((entry) => (typeof entry === "string" ? load(entry) : entry)));
  const taken = [...RESERVED];
  for (const specialist of own) {
    const [issue] = Declaration.safeParse(specialist).error?.issues ?? [];
    const fault = issue && `${issue.path.join(".")}: ${issue.message}`;
    if (fault) throw new AssayError("bad_setting", `The specialist "${specialist?.name}" is not valid at ${fault}.`);
    if (taken.includes(specialist.name)) {
      throw new AssayError("bad_setting", `The name "${specialist.name}" is taken. Give the specialist another.`);
    }
    taken.push(specialist.name);
  }
  return own;
}

async function load(path: string): Promise<Specialist> {
  if (!existsSync(path))
    throw new AssayError("bad_setting", `Cannot load the specialist ${path}: there is no such file.`);
  try {
    const module = await import(pathToFileURL(path).href);
    if (!module.default) throw new Error("it must export the specialist as its default");
    return module.default;
  } catch (error) {
    const cause = faultOf(error).message.replace(/ imported from .*/, "");
    throw new AssayError("bad_setting", `Cannot load the specialist ${path}: ${cause}.`, { cause: error });
  }
}
