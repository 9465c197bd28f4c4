import { z } from "zod";
import { AssayError } from "../../state/errors.js";
import { isLoopback, parseAddress, variable } from "../http/address.js";
import type { MakeProvider, Purpose } from "./provider.js";

const Reply = z.object({ data: z.array(z.object({ index: z.number().default(0), embedding: z.unknown() })) });

function compatible(service: string, origin: string, parametersFor: (purpose: Purpose) => object): MakeProvider {
  const [keyVariable, addressVariable] = [`${service.toUpperCase()}_API_KEY`, `${service.toUpperCase()}_BASE_URL`];
  return (id, { env }) => {
    const name = `${service}:${id}`;
    const address = parseAddress(variable(env, addressVariable) ?? origin, addressVariable);
    if (address.pathname === "/") address.pathname = "/v1";
    const apiKey = variable(env, keyVariable);
    return {
      name,
      local: isLoopback(address),
      keyAdvice: `${apiKey ? "Check" : "Set"} ${keyVariable}, and the account's balance.`,
      batch: 64,
      async embed(input, purpose, signal) {
        if (address.origin === origin && !apiKey) {
          throw new AssayError("bad_key", `${name} needs a key. Set ${keyVariable}.`);
        }
        const { openAiClient } = await import("../models/providers/openai-client.js");
        const client = openAiClient({ baseURL: address.href, apiKey, ownAccount: service === "openai" });
        // `embeddings.create` asks for base64, and garbles the reply of a server that sends numbers all the same.
        const reply = await client.post("/embeddings", {
          body: { model: id, input, ...parametersFor(purpose) },
          signal,
        });
        return Reply.safeParse(reply)
          .data?.data.sort((a, b) => a.index - b.index)
          .map(({ embedding }) => embedding);
      },
    };
  };
}

export const openai = compatible("openai", "https://api.openai.com", () => ({}));

export const jina = compatible("jina", "https://api.jina.ai", (purpose) => ({
  task: purpose === "query" ? "retrieval.query" : "retrieval.passage",
  truncate: true,
}));
