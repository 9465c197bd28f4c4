import { z } from "zod";
import { AssayError } from "../../../state/errors.js";
import { batches } from "../../batches.js";
import { digest } from "../../digest.js";
import type { Embedder } from "../../embedders/index.js";
import { floorFor, PROBES, similarityOf } from "../../search/model.js";
import type { ChatReader } from "../contract.js";
import type { Space } from "./cluster.js";
import { keepAt } from "./keep.js";

const KEY = "wiki/vectors";
const MOST_KEPT = 6000;
/** The same model on other hardware is nearer than this to its own earlier vector. */
const SAME_MODEL = 0.995;
/** Facts of one topic are less alike than a search and its hit. This is their share of the way to the search's floor. */
const OF_THE_FLOOR = 0.85;

/** A vector follows from its text alone, so the wikis of all channels share them. */
const Kept = z.object({ probe: z.array(z.number()), vectors: z.array(z.tuple([z.string(), z.string()])) });

/** A byte for each dimension. */
function packed(vector: number[]): string {
  const largest = vector.reduce((most, value) => Math.max(most, Math.abs(value)), 0) || 1;
  return Buffer.from(Int8Array.from(vector, (value) => Math.round((127 * value) / largest)).buffer).toString("base64");
}

function unpacked(text: string): Float32Array {
  const bytes = Int8Array.from(Buffer.from(text, "base64"));
  const length = Math.hypot(...bytes) || 1;
  return Float32Array.from(bytes, (value) => value / length);
}

const median = (values: number[]) => values.sort((a, b) => a - b)[values.length >> 1] ?? 0;

/** Embeds only the texts that it has not seen. It fails if the embedder does. */
export async function meaningSpace(
  chat: ChatReader,
  embedder: Embedder,
  { texts, version, signal }: { texts: string[]; version: string; signal?: AbortSignal },
): Promise<Space> {
  const probes: number[][] = [];
  for (const batch of batches(PROBES, embedder.batch))
    probes.push(...(await embedder.embed(batch, "document", signal)));
  const [probe = []] = probes;
  const dimensions = probe.length;
  const kept = Kept.safeParse(await chat.kept(KEY)).data;
  const isSame = kept?.probe.length === dimensions && similarityOf(kept.probe, probe) > SAME_MODEL;
  const known = new Map(isSame ? kept.vectors : []);

  const keyOf = (text: string) => digest(text).slice(0, 16);
  const missing = [...new Set(texts)].filter((text) => !known.has(keyOf(text)));
  try {
    for (const batch of batches(missing, embedder.batch)) {
      const vectors = await embedder.embed(batch, "document", signal);
      if (vectors.some(({ length }) => length !== dimensions)) {
        throw new AssayError("unavailable", `${embedder.name} gave vectors of more than one size.`);
      }
      for (const [index, text] of batch.entries()) known.set(keyOf(text), packed(vectors[index] ?? []));
    }
  } finally {
    if (missing.length) await keepAt(chat, version, KEY, { probe, vectors: [...known].slice(-MOST_KEPT) });
  }

  const at = Uint32Array.from(probe.keys());
  const vectors = texts.map((text) => ({ at, values: unpacked(known.get(keyOf(text)) ?? "") }));
  const sample = vectors.slice(-100).map(({ values }) => [...values]);
  const unrelated = median(sample.flatMap((vector) => probes.map((other) => similarityOf(vector, other))));
  const floor = median(sample.map((vector) => floorFor(vector, { tag: "", dimensions, probes })));
  return { vectors, dimensions, threshold: unrelated + OF_THE_FLOOR * (floor - unrelated) };
}
