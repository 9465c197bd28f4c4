import type { EmbeddingsInterface } from "@langchain/core/embeddings";
import { z } from "zod";
import { AssayError, faultOf, LastingOutage } from "../../state/errors.js";
import { EMBEDDER_NAME } from "../../state/search-settings.js";
import type { Settings } from "../../state/settings.js";
import { mayPass, messageOf, statusOf } from "../models/failure.js";
import type { Resilience } from "../resilience.js";
import { local } from "./local.js";
import { jina, openai } from "./openai-compatible.js";
import type { MakeProvider, Provider, Purpose } from "./provider.js";
import { vertex } from "./vertex.js";

export interface Embedder {
  name: string;
  /** The most texts in one call. */
  batch: number;
  /** A vector for each text, of length 1 or all zeros. A request that is turned down as such throws `refused`. */
  embed(texts: string[], purpose: Purpose, signal?: AbortSignal): Promise<number[][]>;
}

const PROVIDERS: Record<string, MakeProvider> = { local, openai, vertex, jina };

/** Within every provider's limit. The rest of a longer text is found by keyword alone. */
const TEXT_CHARACTERS = 2000;

const Vectors = z.array(z.array(z.number()).min(1));

function passedIn(embeddings: EmbeddingsInterface): Provider {
  const id = "model" in embeddings && typeof embeddings.model === "string" ? `:${embeddings.model}` : "";
  return {
    name: `${embeddings.constructor.name}${id}`,
    local: true,
    keyAdvice: "Check the key that it was made with.",
    batch: 64,
    embed: (texts, purpose) =>
      purpose === "query"
        ? Promise.all(texts.map((text) => embeddings.embedQuery(text)))
        : embeddings.embedDocuments(texts),
  };
}

/** The provider's error is not kept as a cause, since it holds the request's key. */
function failureOf(error: unknown, { name, keyAdvice }: Provider): AssayError {
  if (error instanceof AssayError) return error;
  const status = statusOf(error);
  const detail = faultOf(messageOf(error)).message.slice(0, 200);
  if (status === 401 || status === 403) {
    return new AssayError("bad_key", `${name} did not accept the credentials. ${keyAdvice}`);
  }
  if (status === 404) {
    return new AssayError("bad_setting", `${name} is not a model that its server knows. Check AGENT_EMBEDDER.`);
  }
  return mayPass(status)
    ? new AssayError("unavailable", `${name} did not answer (${detail}).`)
    : new AssayError("refused", `${name} turned the request down (${detail}).`);
}

function ofUnitLength(vector: number[]): number[] {
  const length = Math.hypot(...vector) || 1;
  return vector.map((value) => value / length);
}

export function openEmbedder(
  chosen: string | EmbeddingsInterface,
  { settings, resilience, env }: { settings: Settings; resilience: Resilience; env: NodeJS.ProcessEnv },
): Embedder {
  const [, kind = "", id = ""] = (typeof chosen === "string" && EMBEDDER_NAME.exec(chosen)) || [];
  const provider = typeof chosen === "string" ? PROVIDERS[kind]?.(id, { ...settings, env }) : passedIn(chosen);
  if (!provider) throw new AssayError("bad_setting", "AGENT_EMBEDDER names no known provider.");
  const { name, batch } = provider;
  return {
    name,
    batch,
    async embed(texts, purpose, signal) {
      if (settings.offline && !provider.local) throw new LastingOutage(`${name} is not used while offline.`);
      const cut = texts.map((text) => text.slice(0, TEXT_CHARACTERS).replace(/\p{Cs}/gu, ""));
      const attempt = (limit: AbortSignal) =>
        provider.embed(cut, purpose, limit).catch((error: unknown) => Promise.reject(failureOf(error, provider)));
      // Someone waits for a query, and keywords can serve at once.
      const reply = await resilience.call(name, attempt, { signal, repeatable: purpose === "document" });
      const vectors = Vectors.length(texts.length).safeParse(reply).data;
      if (vectors) return vectors.map(ofUnitLength);
      throw new AssayError(
        "unavailable",
        `${name} did not give one vector for each text. Check that it is an embedder.`,
      );
    },
  };
}
