// The three peers, each as its own docs set it up: short prompts, default options and no checkpointer.
import { createReactAgent } from "@langchain/langgraph/prebuilt";
import { createSupervisor } from "@langchain/langgraph-supervisor";
import { ChatOpenAI } from "@langchain/openai";
import { createAgent, tool } from "langchain";
import { z } from "zod";

/** A table goes to the model in its shortest JSON, with the column names once. */
function asTool({ name, description, input, run }) {
  const { $schema: _, ...schema } = z.toJSONSchema(input, { io: "input", unrepresentable: "any" });
  const call = async (args) => {
    const { columns, rows } = (await run(args)).table;
    return JSON.stringify([columns.map((column) => column.name), ...rows]);
  };
  return tool(call, { name, description, schema });
}

const asking = (agent) => async (content) => {
  const { messages } = await agent.invoke({ messages: [{ role: "user", content }] });
  return messages.at(-1).text;
};

/** By name, a function from a question to its answer. */
export function peersWith(specialists, baseURL) {
  const model = new ChatOpenAI({ model: "scripted", apiKey: "unused", maxRetries: 0, configuration: { baseURL } });
  const teams = specialists.map(({ name, description, tools }) => ({
    name,
    description,
    tools: tools.map(asTool),
    prompt: `You are the ${name} expert. Use your tools, and put every result in your reply.`,
  }));
  const flat = createAgent({ model, tools: teams.flatMap(({ tools }) => tools), systemPrompt: "Use your tools." });
  const subagents = teams.map(({ name, description, tools, prompt }) => {
    const ask = asking(createAgent({ model, tools, systemPrompt: prompt }));
    const schema = z.object({ request: z.string() });
    return tool(({ request }) => ask(request), { name: `ask_${name}`, description, schema });
  });
  const prompt = "You lead a team of experts. Give each the work that suits it.";
  const agents = teams.map((team) => createReactAgent({ llm: model, ...team }));
  return {
    flat: asking(flat),
    subagents: asking(createAgent({ model, tools: subagents, systemPrompt: prompt })),
    supervisor: asking(createSupervisor({ agents, llm: model, prompt }).compile()),
  };
}
