import { AssayError } from "../../../state/errors.js";
import { isLoopback, parseAddress, variable } from "../../http/address.js";
import type { Provider } from "../provider.js";

interface Service {
  name: string;
  defaultAddress: string;
  /** Added to an address that has no path. */
  path: string;
  /** True for a hosted service: at its own address it needs a key, and takes `max_completion_tokens`. */
  hosted: boolean;
}

function compatible({ name, defaultAddress, path, hosted }: Service): Provider {
  const keyVariable = `${name.toUpperCase()}_API_KEY`;
  const addressVariable = `${name.toUpperCase()}_BASE_URL`;
  return (id, env) => {
    const address = parseAddress(variable(env, addressVariable) ?? defaultAddress, addressVariable);
    if (address.pathname === "/") address.pathname = path;
    const apiKey = variable(env, keyVariable);
    const official = hosted && address.origin === defaultAddress;
    return {
      name: `${name}:${id}`,
      identity: `${name}:${id} ${address}`,
      local: isLoopback(address),
      keyAdvice: `${apiKey ? "Check" : "Set"} ${keyVariable}.`,
      async send(call) {
        if (official && !apiKey) throw new AssayError("bad_key", `${name}:${id} needs a key. Set ${keyVariable}.`);
        const { complete } = await import("./chat-completions.js");
        const server = { id, baseURL: address.href, apiKey, ownAccount: name === "openai" };
        return complete(server, { ...call, olderLimit: call.olderLimit && !official });
      },
    };
  };
}

export const openai = compatible({
  name: "openai",
  defaultAddress: "https://api.openai.com",
  path: "/v1",
  hosted: true,
});
export const groq = compatible({
  name: "groq",
  defaultAddress: "https://api.groq.com",
  path: "/openai/v1",
  hosted: true,
});
export const ollama = compatible({
  name: "ollama",
  defaultAddress: "http://127.0.0.1:11434",
  path: "/v1",
  hosted: false,
});
