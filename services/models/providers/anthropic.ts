import { AssayError } from "../../../state/errors.js";
import { isLoopback, parseAddress, variable } from "../../http/address.js";
import { callOptions, messagesOf, type Provider, replyOf } from "../provider.js";

/** Without a time limit of its own the SDK refuses a large `max_tokens`. `Resilience` sets the real one. */
const CLIENT_TIMEOUT_MS = 3_600_000;

export const anthropic: Provider = (id, env) => {
  const name = `anthropic:${id}`;
  const address = parseAddress(
    variable(env, "ANTHROPIC_BASE_URL") ?? "https://api.anthropic.com",
    "ANTHROPIC_BASE_URL",
  );
  const apiKey = variable(env, "ANTHROPIC_API_KEY");
  return {
    name,
    identity: `${name} ${address}`,
    local: isLoopback(address),
    keyAdvice: "Check ANTHROPIC_API_KEY.",
    async send(call) {
      if (!apiKey) throw new AssayError("bad_key", `${name} needs a key. Set ANTHROPIC_API_KEY.`);
      const { ChatAnthropic } = await import("@langchain/anthropic");
      const chat = new ChatAnthropic({
        model: id,
        apiKey,
        anthropicApiUrl: address.href,
        clientOptions: { authToken: null, timeout: CLIENT_TIMEOUT_MS },
        temperature: call.temperature,
        maxTokens: call.maxTokens,
        maxRetries: 0,
      });
      // The constructor ignores the option of this name.
      chat.disableStreaming = true;
      const schema = call.format?.schema;
      const outputConfig = schema && { format: { type: "json_schema" as const, schema } };
      return replyOf(await chat.invoke(messagesOf(call), { ...callOptions(call), outputConfig }));
    },
  };
};
