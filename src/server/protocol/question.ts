import { type BaseMessageLike, coerceMessageLikeToMessage } from "@langchain/core/messages";
import { z } from "zod";
import type { Question } from "../../../state/run.js";

const SPEAKERS = ["human", "ai", "system"];

/** In any of the forms that LangChain reads. */
const Message = z.custom<BaseMessageLike>().transform((given, context) => {
  const refuse = (message: string) => {
    context.addIssue({ code: "custom", message });
    return z.NEVER;
  };
  try {
    const { type, content, text, id } = coerceMessageLikeToMessage(given);
    if (!SPEAKERS.includes(type)) return refuse(`a message's type is one of ${SPEAKERS.join(", ")}`);
    if (typeof content !== "string" && content.some((block) => block.type !== "text"))
      return refuse("a message holds only text");
    return { type, content: text, ...(typeof id === "string" && { id }) };
  } catch {
    return refuse('write a message as {"role": "user", "content": "..."}');
  }
});

export const Input: z.ZodType<Question> = z
  .strictObject({
    query: z.string().optional(),
    messages: z.preprocess((given) => (Array.isArray(given) ? given : [given]), z.array(Message)).optional(),
  })
  // Otherwise the graph would take up whatever message the thread ended with.
  .refine(
    ({ query, messages }) => query || messages?.at(-1)?.type === "human",
    "give a query, or messages that end with the user's",
  );
