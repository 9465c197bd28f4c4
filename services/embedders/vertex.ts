import { z } from "zod";
import { AssayError } from "../../state/errors.js";
import { variable } from "../http/address.js";
import { jsonPost } from "../models/providers/google-request.js";
import { vertex as chatModel } from "../models/providers/vertex.js";
import type { MakeProvider } from "./provider.js";

const Reply = z.object({ predictions: z.array(z.object({ embeddings: z.object({ values: z.unknown() }) })) });

/** It takes the same variables as a chat model on Vertex, and never GOOGLE_API_KEY. */
export const vertex: MakeProvider = (id, { env }) => {
  const { name, local, keyAdvice } = chatModel(id, env);
  const project = variable(env, "GOOGLE_CLOUD_PROJECT");
  const location = variable(env, "GOOGLE_CLOUD_LOCATION") ?? "global";
  const host =
    variable(env, "VERTEX_ENDPOINT") ?? `${location === "global" ? "" : `${location}-`}aiplatform.googleapis.com`;
  return {
    name,
    local,
    keyAdvice,
    // A Gemini embedding model takes one text in a request, and the others 20,000 tokens.
    batch: /^gemini/i.test(id) ? 1 : 32,
    async embed(texts, purpose, signal) {
      if (!project) throw new AssayError("bad_setting", `${name} needs a project. Set GOOGLE_CLOUD_PROJECT.`);
      const { googleCredentials } = await import("../models/providers/google-credentials.js");
      const client = await googleCredentials(project, variable(env, "VERTEX_ACCESS_TOKEN"));
      const path = `/v1/projects/${project}/locations/${location}/publishers/google/models/${id}:predict`;
      const instances = texts.map((content) => ({ content, task_type: `RETRIEVAL_${purpose.toUpperCase()}` }));
      const { data } = await client.request({
        url: new URL(path, host.includes("://") ? host : `https://${host}`),
        ...jsonPost({ instances, parameters: { autoTruncate: true } }),
        retry: false,
        signal,
      });
      return Reply.safeParse(data).data?.predictions.map(({ embeddings }) => embeddings.values);
    },
  };
};
