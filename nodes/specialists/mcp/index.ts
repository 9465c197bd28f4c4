import { Link } from "../../../services/mcp/link.js";
import type { Settings } from "../../../state/settings.js";
import type { Specialist } from "../../../state/specialist.js";
import { prefixOf } from "./names.js";
import { renderReply } from "./render.js";
import { byName } from "./workflow.js";

/** One for each of `mcpServers`. Making them starts nothing. */
export function mcpSpecialists(settings: Settings, taken: string[] = []): Specialist[] {
  const enabled = Object.entries(settings.mcpServers).filter(([, { disabled }]) => !disabled);
  return enabled.map(([given, server]) => {
    const name = taken.includes(given) ? `${given}-mcp` : given;
    const link = new Link(name, server, settings);
    return {
      name,
      description: server.description ?? `The tools of the MCP server ${name}.`,
      prefix: prefixOf(name),
      tools: async () => (await import("./tools.js")).toolsOf(name, server, link),
      workflows: [byName(name, link)],
      render: (result, context) => renderReply(name, result, context),
      close: () => link.close(),
    };
  });
}
