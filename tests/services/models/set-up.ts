import { END, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { Models } from "../../../services/models/index.js";
import { Resilience } from "../../../services/resilience.js";
import { Settings } from "../../../state/settings.js";

export const REQUEST = { system: "Be brief.", messages: [{ role: "user" as const, content: "Hello" }] };
export const NAMES = { openai: "openai:small", anthropic: "anthropic:small", vertex: "vertex:gemini-small" };
export const PROVIDERS = ["openai", "anthropic", "vertex"] as const;

export const complaint = (status, message, more = {}) => ({ status, body: { error: { message, ...more } } });

/** `env` stands in for the process's variables. Each model is tried once unless `maxAttempts` says otherwise. */
export function setUp(options, env = {}, kept = new Map()) {
  const settings = Settings.parse({ maxAttempts: 1, backoffMs: 1, cacheSeconds: 0, ...options });
  const cache = {
    get: async (owner, key) => kept.get(`${owner} ${key}`),
    set: async (owner, key, text) => void kept.set(`${owner} ${key}`, text),
  };
  const models = new Models({ settings, resilience: new Resilience(settings), cache, env });
  const calls = [];
  const bind = (role = "planner", run = {}) =>
    models.for(role, { user: "ann", onCall: (call) => calls.push(call), ...run });
  return { models, model: bind(), bind, calls, kept };
}

/** The `messages` stream of a graph whose one node asks the model and keeps its text to itself. */
export async function streamedBy(model) {
  const graph = new StateGraph(MessagesAnnotation)
    .addNode("draft", async () => ({ messages: [{ role: "ai", content: `${(await model.text(REQUEST)).length}` }] }))
    .addEdge(START, "draft")
    .addEdge("draft", END)
    .compile();
  const streamed = [];
  for await (const [message] of await graph.stream({ messages: [] }, { streamMode: "messages" })) {
    streamed.push(message.text);
  }
  return streamed.join("");
}
