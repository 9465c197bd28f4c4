import { ChatOpenAICompletions, type OpenAIClient } from "@langchain/openai";
import { z } from "zod";
import { type Call, callOptions, messagesOf, type Reply, replyOf } from "../provider.js";
import { type Account, openAiClient } from "./openai-client.js";

type Streaming = OpenAIClient.Chat.ChatCompletionCreateParamsStreaming;
type Whole = OpenAIClient.Chat.ChatCompletionCreateParamsNonStreaming;
type Options = OpenAIClient.RequestOptions;
type Completion = OpenAIClient.Chat.ChatCompletion;
type Chunks = AsyncIterable<OpenAIClient.Chat.ChatCompletionChunk>;

/**
 * Sends the request itself. LangChain picks the token limit's name from a list of model ids, and has the SDK parse a
 * `json_schema` reply, which throws away one that is fenced or cut short.
 */
class Completions extends ChatOpenAICompletions {
  readonly #client: OpenAIClient;
  readonly #limit: Pick<Whole, "max_tokens" | "max_completion_tokens">;

  constructor(client: OpenAIClient, model: string, { temperature, maxTokens, olderLimit }: Call) {
    super({ model, temperature, disableStreaming: true, __includeRawResponse: true });
    this.#client = client;
    this.#limit = olderLimit ? { max_tokens: maxTokens } : { max_completion_tokens: maxTokens };
  }

  override completionWithRetry(request: Streaming, options?: Options): Promise<Chunks>;
  override completionWithRetry(request: Whole, options?: Options): Promise<Completion>;
  override async completionWithRetry(request: Streaming | Whole, options?: Options): Promise<Chunks | Completion> {
    return this.#client.chat.completions.create({ ...request, ...this.#limit }, options);
  }
}

const Refusal = z.object({ choices: z.tuple([z.object({ message: z.object({ refusal: z.string().min(1) }) })]) });

/** Groq answers 400 when its own check of the JSON fails, and includes what the model wrote. */
const FailedGeneration = z.object({ status: z.literal(400), error: z.object({ failed_generation: z.string() }) });

function responseFormat({ format }: Call) {
  if (!format) return undefined;
  if (!format.schema) return { type: "json_object" as const };
  const name = format.name.replace(/[^\w-]/g, "_").slice(0, 64);
  return { type: "json_schema" as const, json_schema: { name, strict: true, schema: format.schema } };
}

export async function complete({ id, ...account }: Account & { id: string }, call: Call): Promise<Reply> {
  const chat = new Completions(openAiClient(account), id, call);
  try {
    const message = await chat.invoke(messagesOf(call), {
      ...callOptions(call),
      response_format: responseFormat(call),
    });
    const refusal = Refusal.safeParse(message.additional_kwargs.__raw_response).data?.choices[0].message.refusal;
    return refusal ? { ...replyOf(message), text: refusal, end: "refused" } : replyOf(message);
  } catch (error) {
    const failed = FailedGeneration.safeParse(error);
    if (!failed.success || !call.format) throw error;
    return { text: failed.data.error.failed_generation, end: "complete", tokens: { input: 0, output: 0 } };
  }
}
