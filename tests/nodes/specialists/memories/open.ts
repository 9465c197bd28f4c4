import { onTestFinished } from "vitest";
import { openCore } from "../../../../src/core.js";
import { drive, identity } from "../../../../src/turns.js";
import { scratchFile, scratchFolder } from "../../../support/assay.js";

export const LOADS = `load,city,crop,weight_kg
L1,Hannover,Apples,9000
L2,Hannover,Pears,8000
L3,Hamburg,Apples,12000
L4,Munich,Plums,300
L5,Munich,Pears,8500
`;

export const HEAVY = "Remember that 'heavy' means over 8,000 kg";
export const STATED = 'By your definition, "heavy" means loads where weight is above 8,000 kg.';

/** The real graph with its stores in view, and a clock that the test sets. A question has a new thread unless given one. */
export async function open(options = {}) {
  const clock = { now: "2025-11-03T12:00:00Z" };
  const data = [scratchFile("loads.csv", LOADS)];
  const usual = { home: scratchFolder(), data, timeZone: "Europe/Berlin", backoffMs: 1, offline: true };
  const { graph, runtime } = await openCore({ ...usual, now: () => new Date(clock.now), ...options });
  let closed: Promise<void> | undefined;
  const close = () => (closed ??= runtime.close());
  onTestFinished(close);
  const ask = (query, { user = "ada", thread = runtime.newId(), ...more } = {}) =>
    drive(graph, { query }, { configurable: { ...identity(thread, user), ...more } });
  const rows = async (query, options) => (await ask(query, options)).data.at(-1)?.rows;
  const recalled = async (query, options) => (await rows(query, options))?.map((row) => row[1]);
  return { ask, rows, recalled, clock, runtime, close };
}
