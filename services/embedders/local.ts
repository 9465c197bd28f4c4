import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { AssayError, faultOf, LastingOutage } from "../../state/errors.js";
import { onFirstUse } from "../on-first-use.js";
import type { MakeProvider } from "./provider.js";

/** An optional peer dependency, so its types may be missing: these are the parts in use. */
const PACKAGE: string = "@huggingface/transformers";
type Extractor = (texts: string[], options: { pooling: "mean" }) => Promise<{ tolist(): unknown }>;
interface Transformers {
  pipeline(task: "feature-extraction", model: string, options: object): Promise<Extractor>;
}

async function load(id: string, cache: string, offline: boolean): Promise<Extractor> {
  const { pipeline }: Transformers = await import(PACKAGE).catch((cause: unknown) => {
    const advice = `Install it beside Assay: npm install --ignore-scripts ${PACKAGE}@4`;
    throw new AssayError("bad_setting", `local:${id} needs ${PACKAGE}, which did not load. ${advice}`, { cause });
  });
  const saved = [resolve(id), resolve(cache, id)].find((folder) => existsSync(resolve(folder, "onnx/model.onnx")));
  if (!saved && (/^[./]/.test(id) || existsSync(id))) {
    throw new AssayError("bad_setting", `${id} holds no onnx/model.onnx. Correct the folder after "local:".`);
  }
  if (!saved && offline) {
    throw new LastingOutage(`local:${id} is not downloaded while offline. Run once without offline, or name a folder.`);
  }
  // Given a folder, the library makes no request at all.
  const options = { dtype: "fp32", cache_dir: cache, local_files_only: Boolean(saved) };
  return pipeline("feature-extraction", saved ?? id, options).catch((cause: unknown) => {
    const advice = saved ? `Check or delete ${saved}.` : "Name an ONNX model on Hugging Face, or a folder.";
    throw new AssayError("unavailable", `local:${id} did not load (${faultOf(cause).message}). ${advice}`, { cause });
  });
}

export const local: MakeProvider = (id, { home, offline }) => {
  const extractor = onFirstUse(() => load(id, resolve(home, "models"), offline));
  return {
    name: `local:${id}`,
    local: true,
    keyAdvice: "Check HF_TOKEN.",
    // The process does nothing else while a batch runs.
    batch: 8,
    async embed(texts) {
      const extract = await extractor.get();
      return (await extract(texts, { pooling: "mean" })).tolist();
    },
  };
};
