import { isAbsolute } from "node:path";
import { AssayError } from "../../state/errors.js";
import type { McpServer } from "../../state/mcp-servers.js";
import { rememberSecrets } from "../../state/redact.js";
import { hideSecrets } from "../http/body.js";

const VARIABLE = /\$\{(?:env:)?([A-Za-z_]\w*)(?::-([^}]*))?\}/g;
const SECRET_NAME = /key|token|secret|password|auth|cookie/i;
const SHORTEST_SECRET = 8;

export interface Expanded extends McpServer {
  /** Removes this server's secrets from what it says. */
  hide(text: string): string;
}

/** Fills in each `${NAME}`. Its value is a secret unless it is a path, as is one written out under a secret's name. */
export function expand(name: string, server: McpServer, env: NodeJS.ProcessEnv = process.env): Expanded {
  const found: string[] = [];
  const fill = (text: string) =>
    text.replace(VARIABLE, (_, variable: string, otherwise?: string) => {
      const value = env[variable];
      if (value) found.push(value);
      const filled = value || (otherwise ?? value);
      if (filled !== undefined) return filled;
      throw new AssayError("bad_setting", `The MCP server ${name} needs the variable ${variable}. Set it.`);
    });
  const fillEach = (texts: Record<string, string>) =>
    Object.fromEntries(Object.entries(texts).map(([key, text]) => [key, fill(text)]));
  const [command, cwd, url] = [server.command, server.cwd, server.url].map((text) => text && fill(text));
  const filled = { args: server.args.map(fill), env: fillEach(server.env), headers: fillEach(server.headers) };
  const written = [...Object.entries(filled.env), ...Object.entries(filled.headers)]
    .filter(([key]) => SECRET_NAME.test(key))
    .map(([, text]) => text.replace(/^(Bearer|Basic|Token) /i, ""));
  const secrets = [...found, ...written]
    .filter((text) => text.length >= SHORTEST_SECRET && !isAbsolute(text))
    .sort((a, b) => b.length - a.length);
  rememberSecrets({ serverToken: secrets, url });
  const hide = (text: string) => hideSecrets(text, secrets);
  return { ...server, ...filled, command, cwd, url, hide };
}
