import type { McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { PROFILES } from "../../services/research/profiles.js";
import type { Runtime } from "../../services/runtime.js";
import { AssayError } from "../../state/errors.js";
import { LIMITS } from "../../state/limits.js";
import type { Caller } from "../../state/user.js";
import { resultOf } from "./result-of.js";
import { runFor, type WhenRoom } from "./run-for.js";

const Request = z.string().min(1).max(LIMITS.questionCharacters).describe("The question, text or subject");

const GENERATE = {
  description: `Has Assay's model write, with no data and no check. Profiles: ${Object.entries(PROFILES)
    .map(([name, { description }]) => `${name}: ${description}`)
    .join(" ")}`,
  inputSchema: z.strictObject({ request: Request, profile: z.keyof(z.object(PROFILES)).default("general") }),
  outputSchema: z.object({ text: z.string(), label: z.string().describe("How far the text can be trusted") }),
  annotations: { readOnlyHint: true, destructiveHint: false, openWorldHint: true },
};

/** Each profile is a prompt for the client's model. With a model of Assay's own, `generate` runs one too. */
export function addProfiles(server: McpServer, runtime: Runtime, caller: Caller, whenRoom: WhenRoom): void {
  for (const [name, { description, system }] of Object.entries(PROFILES)) {
    server.registerPrompt(name, { description, argsSchema: z.object({ request: Request }) }, ({ request }) => ({
      messages: [system, request].map((text) => ({ role: "user", content: { type: "text", text } })),
    }));
  }
  if (!runtime.models.has("writer")) return;
  server.registerTool("generate", GENERATE, ({ request, profile }, { mcpReq: { signal } }) =>
    resultOf(async () => {
      const model = runFor(runtime, caller, signal).model("writer");
      if (!model) throw new AssayError("bad_setting", "This needs a model: set AGENT_MODEL_NAME.");
      const { system, label } = PROFILES[profile];
      const write = () => model.text({ system, messages: [{ role: "user", content: request }] });
      return { text: await whenRoom(write, signal), label };
    }),
  );
}
