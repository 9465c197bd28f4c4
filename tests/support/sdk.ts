import { Client } from "@langchain/langgraph-sdk";

/** With `apiKey: null` the SDK looks for no key in the environment. */
export const sdkClient = (apiUrl, apiKey = null) => new Client({ apiUrl, apiKey, callerOptions: { maxRetries: 0 } });

export async function collect(stream) {
  const parts = [];
  for await (const part of stream) parts.push(part);
  return parts;
}

export const dataOf = (events, kind) => events.filter(({ event }) => event === kind).map(({ data }) => data);

/** Starts a background run that lasts until it is cancelled (see stall.mjs), and gives its id once it is under way. */
export async function stall(client, thread) {
  const payload = { input: { query: "Stall" }, streamMode: ["custom"], streamResumable: true };
  const { run_id } = await client.runs.create(thread, "assay", payload);
  for await (const { data } of client.runs.joinStream(thread, run_id, { lastEventId: "-1" }))
    if (data.type === "step_start") return run_id;
  throw new Error("The run ended before its step began.");
}
