import { AIMessage } from "@langchain/core/messages";
import { ChatVertexAI, type ChatVertexAIInput } from "@langchain/google-vertexai";
import { GoogleAuth } from "google-auth-library";
import { z } from "zod";
import type { Schema } from "../portable-schema.js";
import { type Call, callOptions, endOf, messagesOf, type Reply } from "../provider.js";
import { googleCredentials } from "./google-credentials.js";
import { jsonPost } from "./google-request.js";

interface Server {
  id: string;
  project: string;
  location: string;
  token?: string;
  endpoint?: string;
}

/** Vertex takes OpenAPI 3.0: `nullable` for a null branch, and enums of text only. Unless told, it sorts properties. */
function openApi(schema: Schema): Record<string, unknown> {
  const { anyOf, properties, items, enum: values, additionalProperties: _, ...rest } = schema;
  const branches = anyOf?.filter((branch) => branch.type !== "null").map(openApi) ?? [];
  return {
    ...(branches.length > 1 ? { anyOf: branches } : branches[0]),
    ...(anyOf && branches.length < anyOf.length && { nullable: true }),
    ...rest,
    ...(values && rest.type === "string" && { enum: values }),
    ...(items && { items: openApi(items) }),
    ...(properties && {
      properties: Object.fromEntries(Object.entries(properties).map(([key, value]) => [key, openApi(value)])),
      propertyOrdering: Object.keys(properties),
    }),
  };
}

const Ending = z.object({
  finish_reason: z.string(),
  usage_metadata: z.object({ input_tokens: z.number(), output_tokens: z.number() }).optional(),
});

/** Keeps why the reply ended, which LangChain drops, and which is all that a reply with no text holds. */
class Gemini extends ChatVertexAI {
  ending?: z.infer<typeof Ending>;
  // The constructor ignores the option of this name.
  override disableStreaming = true;

  /** LangChain's own client reads replies as streams, and so loses the text of every error. */
  override buildAbstractedClient(fields?: ChatVertexAIInput): ReturnType<ChatVertexAI["buildAbstractedClient"]> {
    const auth = new GoogleAuth(fields?.authOptions);
    return {
      clientType: "gauth",
      getProjectId: () => auth.getProjectId(),
      request: ({ url, headers, data, signal }) => auth.request({ url, signal, ...jsonPost(data, headers) }),
    };
  }

  override async _generate(...input: Parameters<ChatVertexAI["_generate"]>) {
    const result = await super._generate(...input);
    this.ending = Ending.safeParse(result.llmOutput).data;
    return result.generations.length > 0 ? result : { generations: [{ text: "", message: new AIMessage("") }] };
  }
}

export async function generate(server: Server, call: Call): Promise<Reply> {
  const chat = new Gemini({
    model: server.id,
    location: server.location,
    endpoint: server.endpoint,
    // Left unset, GOOGLE_API_KEY would be picked up, and the call would go to another Google service.
    apiKey: "",
    authOptions: { projectId: server.project, authClient: await googleCredentials(server.project, server.token) },
    temperature: call.temperature,
    maxOutputTokens: call.maxTokens,
    maxRetries: 0,
    // The default handler throws away a refused reply, with its token counts.
    safetyHandler: { handle: (response) => response },
    // The default handler prints the whole request, with its token.
    onFailedAttempt: () => undefined,
  });
  const schema = call.format?.schema;
  const options = {
    ...callOptions(call),
    responseMimeType: call.format && ("application/json" as const),
    responseSchema: schema && { ...openApi(schema), type: "object" as const },
  };
  const { text } = await chat.invoke(messagesOf(call), options);
  const { input_tokens: input = 0, output_tokens: output = 0 } = chat.ending?.usage_metadata ?? {};
  // A blocked prompt has no candidate, and so no reason.
  const end = chat.ending || text ? endOf(chat.ending?.finish_reason) : "refused";
  return { text, end, tokens: { input, output } };
}
