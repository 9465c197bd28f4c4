import type { Kysely } from "kysely";
import { batches } from "../batches.js";
import { digest } from "../digest.js";
import type { Embedder } from "../embedders/index.js";
import type { Tables } from "./store.js";

/** Stored vectors are known by the first: rewording it rebuilds them all. None is about anyone's work. */
export const PROBES = [
  "The violinist tuned her strings before the second movement.",
  "Owls have feathers that muffle the sound of their wings.",
  "Knead the dough until it no longer sticks to your fingers.",
  "A knight moves two squares one way and one square across.",
  "Saturn's rings consist mostly of ice.",
];

/** The same model on other hardware stays well within this distance, and another model is far beyond it. */
const DRIFT = 0.1;

/** How far a hit must be on the way from unrelated to identical. docs/search.md has the measurement. */
const MARGIN = 0.3;
const HIGHEST_UNRELATED = 0.85;

export interface Model {
  /** Differs between any two models whose vectors cannot be compared, even under one name. */
  tag: string;
  dimensions: number;
  probes: number[][];
}

export const similarityOf = (a: number[], b: number[]): number =>
  a.reduce((sum, value, index) => sum + value * (b[index] ?? 0), 0);

/** Unrelated texts score near 0 with some models and near 0.8 with others, so the probes show where this one starts. */
export function floorFor(query: number[], { probes }: Model): number {
  const similarities = probes.map((probe) => similarityOf(query, probe)).sort((a, b) => a - b);
  const unrelated = Math.min(Math.max(similarities[probes.length >> 1] ?? 0, 0), HIGHEST_UNRELATED);
  return unrelated + MARGIN * (1 - unrelated);
}

/** `name` is the embedder's, with the place where its vectors are kept. */
export async function identify(db: Kysely<Tables>, embedder: Embedder, name: string, signal: AbortSignal) {
  const probes: number[][] = [];
  for (const texts of batches(PROBES, embedder.batch))
    probes.push(...(await embedder.embed(texts, "document", signal)));
  const [probe = []] = probes;
  const dimensions = probe.length;
  const namesakes = await db
    .selectFrom("search_models")
    .selectAll()
    .where("name", "=", name)
    .where("dimensions", "=", dimensions)
    .execute();
  const known = namesakes.find((model) => {
    const stored = model.probe.split(",").map(Number);
    return Math.hypot(...probe.map((value, index) => value - (stored[index] ?? 0))) < DRIFT;
  });
  // Processes that meet a new model together give it the same tag.
  const tag = known?.tag ?? digest(name, dimensions, namesakes.length).slice(0, 12);
  if (!known) {
    const model = { tag, name, dimensions, probe: probe.join(",") };
    await db
      .insertInto("search_models")
      .values(model)
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
  return { tag, dimensions, probes } satisfies Model;
}
