import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { AssayError } from "../../state/errors.js";
import type { Settings } from "../../state/settings.js";
import type { Endpoint, Provider } from "./provider.js";
import { anthropic } from "./providers/anthropic.js";
import { groq, ollama, openai } from "./providers/openai-compatible.js";
import { vertex } from "./providers/vertex.js";

const PROVIDERS = new Map<string, Provider>(Object.entries({ openai, groq, ollama, vertex, anthropic }));

/** A chain's entries in order, each once. */
export function entriesOf(chain: Settings["modelName"]): (string | BaseChatModel)[] {
  const entries = [chain ?? []].flat().flatMap<string | BaseChatModel>((entry) => {
    return typeof entry === "string" ? entry.split(",").map((part) => part.trim()) : entry;
  });
  return [...new Set(entries)].filter((entry) => entry !== "");
}

/** Splits at the first colon, as an id may hold more. `setting` names the chain in the message. */
export function namedEndpoint(entry: string, setting: string, env: NodeJS.ProcessEnv): Endpoint {
  const [, name = "", id] = /^([^:\s]+):(\S+)$/.exec(entry) ?? [];
  const provider = PROVIDERS.get(name.toLowerCase());
  if (provider && id) return provider(id, env);
  // Text this long with no provider may be a key in the wrong variable.
  const shown = entry.length > 32 ? `${entry.slice(0, 6)}…` : entry;
  const fault = id ? `names the unknown provider "${name}"` : `has the malformed entry "${shown}"`;
  const form = `Write provider:id, with commas between models. The providers are ${[...PROVIDERS.keys()].join(", ")}.`;
  throw new AssayError("bad_setting", `${setting} ${fault}. ${form}`);
}
