import { OpenAIClient } from "@langchain/openai";

export interface Account {
  baseURL: string;
  apiKey?: string;
  /** False for another company's server, which is not told the OpenAI organisation and project. */
  ownAccount: boolean;
}

export const openAiClient = ({ baseURL, apiKey, ownAccount }: Account): OpenAIClient =>
  new OpenAIClient({
    baseURL,
    maxRetries: 0,
    // The SDK insists on a key, and would otherwise send OpenAI's to any server.
    ...(apiKey ? { apiKey } : { apiKey: "unused", defaultHeaders: { Authorization: null } }),
    ...(!ownAccount && { organization: null, project: null }),
  });
