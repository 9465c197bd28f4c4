import type { EmbeddingsInterface } from "@langchain/core/embeddings";
import type { VectorStoreInterface } from "@langchain/core/vectorstores";
import { z } from "zod";

const has = (value: unknown, method: string) => typeof value === "object" && value !== null && method in value;

export const EMBEDDER_NAME = /^(local|openai|vertex|jina):(\S.*)$/;

/** The settings of search by meaning. */
export const SEARCH_SETTINGS = {
  embedder: z
    .custom<string | EmbeddingsInterface>(
      (value) => (typeof value === "string" ? EMBEDDER_NAME.test(value) : has(value, "embedDocuments")),
      "Expected local:MODEL_OR_FOLDER, openai:ID, vertex:ID, jina:ID or, in code, LangChain embeddings",
    )
    .nullish(),
  /** The least cosine similarity of a hit by meaning. Unless given, it is fitted to the embedder. */
  minSimilarity: z.number().min(0).max(1).optional(),
  /** Holds the vectors. Its own embeddings serve unless there is an `embedder`. */
  vectorStore: z
    .custom<VectorStoreInterface>((value) => has(value, "addVectors"), "Expected a LangChain vector store, in code")
    .optional(),
  /** That store's filter for the documents whose `assay_space` is this. */
  vectorFilter: z
    .custom<(space: string) => VectorStoreInterface["FilterType"]>(
      (value) => typeof value === "function",
      "Expected a function, in code",
    )
    .optional(),
};
