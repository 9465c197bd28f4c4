import { z } from "zod";
import type { ChatServices } from "../../../services/chat/contract.js";
import { defineTool, type Tool } from "../../../state/specialist.js";
import { NAMES_CHAT } from "./wording.js";

export const ChatQuestion = z.object({
  question: z.string().min(1).max(8000).describe("one question, with its speaker, period and #channel if it names any"),
  about: z.string().max(400).optional().describe('what "it" or "that" in the question stands for'),
  route: z
    .enum(["search", "graph", "both"])
    .optional()
    .describe("search: what was said; graph: decisions, owners and dependencies"),
  depth: z
    .enum(["overview", "topic", "detail"])
    .optional()
    .describe("overview: whole channels; topic: a summary of one subject"),
});
export type ChatQuestion = z.infer<typeof ChatQuestion>;

/** A chat store that cannot be read must not stop other questions. */
export const hasChat = async ({ chat }: ChatServices): Promise<boolean> =>
  Boolean(await chat.version().catch(() => ""));

export const askChat = (services: ChatServices): Tool =>
  defineTool({
    name: "ask_chat",
    description:
      "Finds the messages of the team's chat (Slack, Discord, Teams) that answer a question, to cite. Use it for what was said, decided or happened in the team, and for its people, projects and plans, where no table holds that. Give each part of a complex question its own step, at most 4, and leave what lies outside the team to a web search. It reports by itself whether a decision has changed.",
    input: ChatQuestion,
    effect: "read",
    untrusted: true,
    suits: async (topic) => NAMES_CHAT.test(topic) || hasChat(services),
    async run(input, { channels, signal, model }) {
      const { answerFromChat } = await import("./answer.js");
      return answerFromChat(services, input, { channels, signal, lenient: model !== undefined });
    },
  });
