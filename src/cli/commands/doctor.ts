import { resolve } from "node:path";
import { PERSON } from "../../../services/people/person.js";
import { TEAM } from "../../../services/relationships/contract.js";
import type { Runtime } from "../../../services/runtime.js";
import { counted } from "../../../services/text/prose.js";
import { faultOf } from "../../../state/errors.js";
import { redact } from "../../../state/redact.js";
import { openRuntime } from "../../open-runtime.js";
import { engineOptions } from "../engine-options.js";
import { EXIT } from "../exit.js";
import type { Run } from "../program.js";
import { type Line, pad, widest } from "../view/text.js";

interface Check {
  name: string;
  ok: boolean;
  detail: string;
}

const CHECKS: Record<string, (runtime: Runtime) => Promise<Check[]>> = {
  setup,
  models,
  sources,
  relationships,
  specialists,
};

export const doctor: Run = async (_, flags, terminal) => {
  const runtime = await openRuntime(engineOptions(flags).options);
  terminal.status("Checking…");
  const groups = await Promise.all(
    Object.entries(CHECKS).map(async ([group, check]) => {
      const checks = await check(runtime).catch((error) => [
        { name: group, ok: false, detail: faultOf(error).message },
      ]);
      return [group, checks.map((found) => ({ ...found, detail: redact(found.detail) }))] as const;
    }),
  ).finally(runtime.close);

  const all = groups.flatMap(([, checks]) => checks);
  const width = widest(all.map(({ name }) => name));
  const line = ({ name, ok, detail }: Check): Line => [
    ok ? { text: "  ok    ", look: "green" } : { text: "  FAIL  ", look: "red" },
    `${pad(name, width)}  ${detail}`,
  ];
  if (flags.json) terminal.printJson(Object.fromEntries(groups));
  else
    terminal.print(groups.flatMap(([group, checks]): Line[] => [[{ text: group, look: "bold" }], ...checks.map(line)]));
  return all.every(({ ok }) => ok) ? 0 : EXIT.failed;
};

async function setup({ settings }: Runtime): Promise<Check[]> {
  return [
    { name: "node", ok: true, detail: process.version },
    { name: "home", ok: true, detail: resolve(settings.home) },
    { name: "storage", ok: true, detail: settings.databaseUrl ? "PostgreSQL" : "SQLite, in home" },
    { name: "time zone", ok: true, detail: settings.timeZone },
  ];
}

async function models(runtime: Runtime): Promise<Check[]> {
  const probes = await runtime.models.probe();
  const none = "The rules planner and the templates answer. AGENT_MODEL_NAME adds a model.";
  if (probes.length === 0) return [{ name: "none set", ok: true, detail: none }];
  return probes.map(({ name, ok, detail, roles }) => {
    return { name, ok, detail: ok ? `${detail} Roles: ${roles.join(", ") || "none"}.` : detail };
  });
}

async function sources({ data }: Runtime): Promise<Check[]> {
  const { tables, problems, sample } = await data.catalogue();
  const readable = tables.map(({ name, source, rowCount, columns }) => {
    const size = [...(rowCount === undefined ? [] : [counted(rowCount, "row")]), counted(columns.length, "column")];
    return { name, ok: true, detail: `${size.join(", ")}, from ${sample ? "the bundled sample" : source}` };
  });
  return [...readable, ...problems.map(({ source, message }) => ({ name: source, ok: false, detail: message }))];
}

async function relationships({ relationships: store }: Runtime): Promise<Check[]> {
  const { name } = store;
  try {
    const people = await store.space(TEAM).count(PERSON);
    return [{ name, ok: true, detail: `people imported: ${people.toLocaleString("en-US")}` }];
  } catch (error) {
    return [{ name, ok: false, detail: faultOf(error).message }];
  }
}

async function specialists({ registry }: Runtime): Promise<Check[]> {
  const { offers, problems } = await registry.offers();
  const offered = registry.specialists.flatMap((specialist) => {
    const tools = offers.filter((offer) => offer.specialist === specialist).map(({ tool }) => tool.name);
    return tools.length > 0 ? [{ name: specialist.name, ok: true, detail: tools.join(", ") }] : [];
  });
  return [...offered, ...problems.map((detail) => ({ name: "tools", ok: false, detail }))];
}
